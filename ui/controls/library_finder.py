"""The box that finds characters in the library, with the menu that writes its filters."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu

from rules.errors import Refusal
from rules.sheets.fields import NUMERIC
from ui.kit import theme
from ui.kit.widgets import LineEntry, no_mnemonic, passing_menu, tip
from vtt.campaign.campaign import Campaign
from vtt.queries.characters import library
from vtt.queries.library_search import LibraryIndex, shown
from vtt.queries.library_terms import SORT, Search, read_search, searchable, with_term
from vtt.records.characters import Character

_MOST_VALUES = 40  # in one menu
_FIELDS_IN_A_MENU = 24
_HELP = "Type words of a name, or filters such as {key}<=2 and sort:{key}. The funnel lists them."


class LibraryFinder(LineEntry):
    """A search box for the library. Its funnel opens a menu, whose choices it shows as text."""

    def __init__(self, campaign: Campaign, name: str) -> None:
        super().__init__(name, placeholder="Find")
        self._campaign = campaign
        self._index = LibraryIndex(campaign)
        self._search = Search()
        self.problem = ""  # why the text cannot be read
        system = campaign.game.system
        numbers = (key for key, each in system.fields.items() if each.type in NUMERIC)
        example = next(iter(system.library.filters or list(numbers)), "")
        self.setToolTip(tip(_HELP.format(key=example) if example else ""))
        self.funnel = QAction(theme.icon("filter-variant"), "Filter and sort", self)
        self.funnel.triggered.connect(self._open_menu)
        self.addAction(self.funnel, QLineEdit.ActionPosition.TrailingPosition)

    @property
    def reads_values(self) -> bool:
        """Whether a change to a sheet can change what it finds."""
        return bool(self.text().strip())

    def found(self, characters: Sequence[Character]) -> list[Character]:
        """Return those that the text finds. If it cannot be read, none, and `problem` says why."""
        try:
            self._search = read_search(self.text(), self._campaign.game.system)
            self.problem = ""
            return self._index.found(characters, self._search)
        except Refusal as refusal:
            self.problem = str(refusal)
            return []

    def sorted_value(self, character: Character) -> str:
        """Return the number or choice by which a character was sorted, if there is one."""
        key = self._search.sort_key
        if not key:
            return ""
        (cell,) = self._index.cells([character], key)
        return "" if isinstance(cell, str) else shown(self._campaign.game.system.fields[key], cell)

    def _open_menu(self) -> None:
        system = self._campaign.game.system
        menu = passing_menu(self)
        for key in system.library.filters:
            self._add_field(menu, key)
        fields = searchable(system)
        others = [key for key in fields if key not in system.library.filters]
        others.sort(key=lambda key: fields[key].label.casefold())
        menu.addSeparator()
        for start in range(0, len(others), _FIELDS_IN_A_MENU):
            some = others[start : start + _FIELDS_IN_A_MENU]
            span = no_mnemonic(f"Fields {fields[some[0]].label[:3]}–{fields[some[-1]].label[:3]}")
            holder = menu if some == others else _submenu(menu, span)
            for key in some:
                self._add_field(holder, key)
        menu.addSeparator()
        menu.addAction("Show all, by name", self.clear).setEnabled(bool(self.text()))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _add_field(self, menu: QMenu, key: str) -> None:
        """Add a field's menu, which is filled only when it is opened."""
        submenu = _submenu(menu, no_mnemonic(self._campaign.game.system.fields[key].label))
        submenu.aboutToShow.connect(partial(self._fill, submenu, key))

    def _fill(self, menu: QMenu, key: str) -> None:
        if not menu.isEmpty():
            return
        spec = self._campaign.game.system.fields[key]
        counts = self._index.counts(library(self._campaign), key)
        commonest = set(sorted(counts, key=lambda each: -each[1])[:_MOST_VALUES])
        counts = [each for each in counts if each in commonest]
        menu.addAction("Sort up", partial(self._add, SORT, ":", key))
        menu.addAction("Sort down", partial(self._add, SORT, ":", f"-{key}"))
        menu.addSeparator()
        if spec.type in NUMERIC and counts:
            for label, sign in (("At most", "<="), ("At least", ">=")):
                bounds = _submenu(menu, label)
                for value, _ in counts:
                    bounds.addAction(value, partial(self._add, key, sign, value))
            menu = _submenu(menu, "Exactly")
        for value, count in counts:
            label = f"{no_mnemonic(' '.join(value[:40].split()))}\t{count:,}"
            menu.addAction(label, partial(self._add, key, "=", value))

    def _add(self, key: str, sign: str, value: str) -> None:
        self.setText(with_term(self.text(), self._campaign.game.system, key, sign, value))


def _submenu(menu: QMenu, title: str) -> QMenu:
    submenu = QMenu(title, menu)
    menu.addMenu(submenu)
    return submenu
