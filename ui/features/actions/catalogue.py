"""Ready-made items as a tree to pick from: skills under their parents, goods on shelves."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from rules.actions.attempt import Attempt
from rules.systems.toolkit import text
from rules.words import slug
from ui.kit import theme
from ui.kit.cards import RIGHT
from ui.kit.widgets import tip

_HEIGHT = 270
_LEAST_HEIGHT = 110  # on a small screen


class Catalogue(QTreeWidget):
    """A tree of the ready-made items that the parameter `key` of an action can name."""

    picked = Signal(str)  # an item's name
    taken = Signal()  # by a double click

    def __init__(self, attempt: Attempt, key: str) -> None:
        super().__init__()
        self._key = key
        self.rows: dict[str, QTreeWidgetItem] = {}
        field = attempt.fields[key]
        self.setAccessibleName(field.label)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(16)
        self.setIconSize(QSize(14, 14))
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.setMaximumHeight(_HEIGHT)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._add_items(attempt)
        self.currentItemChanged.connect(self._row_picked)
        self.itemDoubleClicked.connect(self._row_taken)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), _HEIGHT)

    def _add_items(self, attempt: Attempt) -> None:
        field = attempt.fields[self._key]
        shelves: dict[str, QTreeWidgetItem] = {}
        for item in attempt.options(self._key):
            shelf = text(item, field.shelf)
            if shelf not in shelves:
                shelves[shelf] = self._add_shelf(attempt.actor.game.system.choice_label(shelf))
            parent = self.rows.get(text(item, field.under)) if field.under else None
            self.rows[item.name] = QTreeWidgetItem(parent or shelves[shelf], [item.name])
            self.rows[item.name].setTextAlignment(1, RIGHT)
        self.expandAll()

    def _row_picked(self, row: QTreeWidgetItem) -> None:
        if row.parent():  # a shelf has none
            self.picked.emit(row.text(0))

    def _row_taken(self, row: QTreeWidgetItem) -> None:
        if row.parent():
            self.taken.emit()

    def display(self, attempt: Attempt) -> None:
        """Show each item's price: ticked if the actor has it, locked if the rules would object."""
        param = attempt.fields[self._key]
        owned = {slug(item.name) for item in attempt.list_owner(param).items(param.list_key)}
        for name, option in self._options(attempt).items():
            row = self.rows[name]
            unmet = option.unmet()
            mark, color = _icon_and_color(owned=slug(name) in owned, locked=bool(unmet))
            row.setIcon(0, QIcon(theme.icon(mark, color).pixmap(28)))
            row.setText(1, option.price())
            row.setForeground(0, QColor(color))
            row.setForeground(1, QColor(theme.FAINT if unmet else theme.MUTED))
            row.setToolTip(0, tip("\n".join(option.summaries() + unmet)))
        self.blockSignals(True)
        self.setCurrentItem(self.rows[attempt.picked(self._key)[0].name])
        self.blockSignals(False)

    def next_allowed(self, attempt: Attempt) -> str:
        """Return the picked item's name, or else the first after it that the rules allow."""
        options = self._options(attempt)
        now = attempt.picked(self._key)[0].name
        names = list(options)
        onward = names[names.index(now) :] + names[: names.index(now)]
        return next((name for name in onward if not options[name].unmet()), now)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if ends or event.text().isdigit():
            event.ignore()  # the card's
        else:
            super().keyPressEvent(event)

    def _options(self, attempt: Attempt) -> dict[str, Attempt]:
        """Return the attempt as it would be with each item picked, by the item's name."""
        names = (item.name for item in attempt.options(self._key) if item.name in self.rows)
        return {
            name: replace(attempt, params={**attempt.params, self._key: name}) for name in names
        }

    def _add_shelf(self, label: str) -> QTreeWidgetItem:
        shelf = QTreeWidgetItem(self, [label])
        shelf.setFlags(Qt.ItemFlag.ItemIsEnabled)
        shelf.setFont(0, theme.font(12, bold=True))
        shelf.setForeground(0, QColor(theme.MUTED))
        return shelf


def _icon_and_color(owned: bool, locked: bool) -> tuple[str, str]:
    if owned:
        return "check", theme.GOOD
    if locked:
        return "lock-outline", theme.FAINT
    return "plus", theme.TEXT
