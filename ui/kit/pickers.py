"""Small controls that pick one of a few: a word, or a colour."""

from collections.abc import Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QMenu, QToolButton, QWidget

from ui.kit import theme
from ui.kit.widgets import button, row, tip

T = TypeVar("T")
_COLORS = {
    "White": "#ffffff",
    "Black": "#000000",
    "Flame": "#ffa64d",
    "Red": "#ff4d4d",
    "Green": "#5cff8a",
    "Blue": "#5ca8ff",
    "Violet": "#c07aff",
}


class Picker(QWidget, Generic[T]):
    """A row of chips of which exactly one is picked. `value` is its key."""

    changed = Signal()

    def __init__(self, labels: Mapping[T, str], hints: Mapping[T, str] | None = None) -> None:
        super().__init__()
        self.chips = {
            key: button(text, partial(self.pick, key), "option", (hints or {}).get(key, ""))
            for key, text in labels.items()
        }
        self.setLayout(row(*self.chips.values(), spacing=4))
        self.pick(next(iter(labels)))

    def pick(self, value: T) -> None:
        self.value = value
        for each, chip in self.chips.items():
            chip.setCheckable(True)
            chip.setChecked(each == value)
        self.changed.emit()


class Swatch(QToolButton):
    """A button that shows a colour, and opens a menu to change it."""

    changed = Signal()

    def __init__(
        self, color: str, name: str = "Colour", offered: Mapping[str, str] = _COLORS
    ) -> None:
        super().__init__()
        self._offered = offered
        self.setProperty("role", "flat")
        self.setAccessibleName(name)
        menu = QMenu(self)
        for label, each in offered.items():
            menu.addAction(theme.icon("circle", each), label, partial(self._pick, each))
        menu.addAction("Another…", self._ask_for_another)
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.display(color)

    def display(self, color: str) -> None:
        """Show a colour without emitting `changed`."""
        self.color = color
        dark = QColor(color).lightness() < 40
        self.setIcon(theme.icon("circle-outline") if dark else theme.icon("circle", color))
        name = next((label for label, each in self._offered.items() if each == color), color)
        self.setToolTip(tip(f"{self.accessibleName()}: {name}"))

    def _pick(self, color: str) -> None:
        self.display(color)
        self.changed.emit()

    def _ask_for_another(self) -> None:
        color = QColorDialog.getColor(QColor(self.color), self)
        if color.isValid():
            self._pick(color.name())
