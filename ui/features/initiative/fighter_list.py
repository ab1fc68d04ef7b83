"""The rows of the start-fight form. Only those near the view have widgets, of hundreds."""

from collections.abc import Mapping, Set
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QWidget

from ui.kit.widgets import LineEntry, growing, no_mnemonic, row

_GAP = 4
_SPARE = 2  # rows beyond each end of the view, so that Tab has one to go to


class _Row(QFrame):
    """A tick and a field, which stand for one character after another."""

    def __init__(self, parent: QWidget, is_dealt: bool, is_numbered: bool) -> None:
        super().__init__(parent)
        self.character_id = 0
        self.setProperty("role", "card")
        self.tick = QCheckBox(self)
        self.tick.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes from total to total
        self.entry = LineEntry("Initiative", placeholder="deal" if is_dealt else "roll")
        self.entry.setFixedWidth(80 if is_dealt else 50)
        self.setLayout(row(growing(self.tick), self.entry, margins=(8, 3)))
        self.entry.setVisible(is_numbered)


class FighterList(QScrollArea):
    """A row for each creature, with a tick and a field for its initiative."""

    edited = Signal()
    confirmed = Signal()

    def __init__(self, is_dealt: bool, is_numbered: bool) -> None:
        super().__init__()
        self._page = QFrame()
        self._make_row = partial(_Row, self._page, is_dealt, is_numbered)
        self._names: Mapping[int, str] = {}
        self._ids: list[int] = []
        self._likely: Set[int] = frozenset()
        self._chosen_by_hand: dict[int, bool] = {}
        self._typed: dict[int, str] = {}
        self._rows: dict[int, _Row] = {}
        self._unused: list[_Row] = []
        self._pitch = 0  # from the top of one row to that of the next
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._page)
        self.verticalScrollBar().valueChanged.connect(self._lay_out)

    @property
    def rows(self) -> dict[int, tuple[QCheckBox, LineEntry]]:
        """The widgets of those in or near the view, by character."""
        return {key: (each.tick, each.entry) for key, each in self._rows.items()}

    @property
    def chosen(self) -> dict[int, str]:
        """Those who are to fight, each with what was typed. A typed total is as good as a tick."""
        ticked = {key for key in self._likely if self._chosen_by_hand.get(key, True)}
        ticked.update(key for key, is_chosen in self._chosen_by_hand.items() if is_chosen)
        typed = {key: text.strip() for key, text in self._typed.items() if text.strip()}
        return {key: typed.get(key, "") for key in self._ids if key in ticked or key in typed}

    def list_fighters(self, names: Mapping[int, str], likely: Set[int]) -> None:
        """List these by id, and tick the likely. What was typed or ticked by hand stays."""
        if names is self._names and likely == self._likely:
            return
        self._names = names
        self._ids = list(names)
        self._likely = likely
        self._typed = {key: text for key, text in self._typed.items() if key in names}
        self._lay_out()

    def clear(self) -> None:
        self._chosen_by_hand = {}
        if self._names:
            self.list_fighters({}, frozenset())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        """Give a row to each character near the view, and leave its own to one being typed for."""
        if self._ids and not self._pitch:
            self._unused.append(self._new_row())
            self._pitch = self._unused[0].sizeHint().height() + _GAP
        width = self.viewport().width()
        self._page.resize(width, max(0, len(self._ids) * self._pitch - _GAP))
        places = self._wanted_places()
        was = list(self._rows)
        for key in self._rows.keys() - places.keys():
            self._unused.append(self._rows.pop(key))
            self._unused[-1].entry.clearFocus()
        self._rows = {key: self._rows.get(key) or self._row_for(key) for key in places}
        for each in self._unused:
            each.hide()
        for key, each in self._rows.items():
            each.tick.setText(no_mnemonic(self._names[key]))
            each.tick.setChecked(self._chosen_by_hand.get(key, key in self._likely))
            each.entry.setAccessibleName(initiative_of(self._names[key]))
            each.setGeometry(0, places[key] * self._pitch, width, self._pitch - _GAP)
            each.show()
        if was != list(self._rows):
            for upper, lower in pairwise(self._rows.values()):
                QWidget.setTabOrder(upper.entry, lower.entry)

    def _wanted_places(self) -> dict[int, int]:
        """Return the place in the list of each character that is to have a row, from the top."""
        if not self._ids:
            return {}
        top = self.verticalScrollBar().value()
        spans = [(top // self._pitch, (top + self.viewport().height()) // self._pitch)]
        for key, each in self._rows.items():
            if key in self._names and each.entry.hasFocus():
                spans.append((self._ids.index(key),) * 2)
        near = {each for first, last in spans for each in range(first - _SPARE, last + _SPARE + 1)}
        return {self._ids[each]: each for each in sorted(near) if 0 <= each < len(self._ids)}

    def _row_for(self, character_id: int) -> _Row:
        taken = self._unused.pop() if self._unused else self._new_row()
        taken.character_id = character_id
        taken.entry.setText(self._typed.get(character_id, ""))
        return taken

    def _new_row(self) -> _Row:
        made = self._make_row()
        made.tick.clicked.connect(lambda on: self._note_tick(made.character_id, on))
        made.entry.textChanged.connect(lambda text: self._note_text(made.character_id, text))
        made.entry.returnPressed.connect(self.confirmed)
        made.ensurePolished()
        return made

    def _note_tick(self, character_id: int, is_chosen: bool) -> None:
        self._chosen_by_hand[character_id] = is_chosen
        self.edited.emit()

    def _note_text(self, character_id: int, text: str) -> None:
        if text != self._typed.get(character_id, ""):
            self._typed[character_id] = text
            self.edited.emit()


def initiative_of(name: str) -> str:
    """Return what a character's field is called."""
    return f"{name}’s initiative"
