"""The make of a light, for one on the map or one that is carried."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QMenu, QWidget

from rules.fields import read_number
from ui.kit import theme
from ui.kit.widgets import Entry, Label, Part, icon_button
from vtt.records import Lamp

LAMPS = {
    "Candle": Lamp(1, 2, "#ffc46e"),
    "Torch": Lamp(4, 8, "#ffa64d"),
    "Lantern": Lamp(6, 12, "#ffd9a0"),
    "Flashlight": Lamp(8, 14, "#ffffff", 50),
}
_COLORS = {
    "White": "#ffffff",
    "Flame": "#ffa64d",
    "Red": "#ff4d4d",
    "Green": "#5cff8a",
    "Blue": "#5ca8ff",
    "Violet": "#c07aff",
}


def typed_number(entry: Entry, otherwise: float = 0) -> float:
    text = entry.text().strip()
    return float(read_number(text, entry.accessibleName(), whole=False)) if text else otherwise


def number_entry(name: str, placeholder: str = "") -> Entry:
    entry = Entry(name, placeholder=placeholder)
    entry.setFixedWidth(46)
    return entry


class LampForm(QObject):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent, self._color = parent, "#ffffff"
        self.bright, self.dim, self.cone = map(number_entry, ("Bright", "Dim", "Cone"))
        self.bright.setToolTip("How far its bright light goes, in cells")
        self.dim.setToolTip("How far its dim light goes, in cells")
        self.cone.setToolTip("In degrees: 360 shines all round")
        colors = QMenu(parent)
        for name, color in _COLORS.items():
            colors.addAction(theme.icon("circle", color), name, partial(self._set_color, color))
        colors.addAction("Another…", self._choose_color)
        self._swatch = icon_button("circle", "Colour", colors)
        self.parts: list[Part] = []
        for entry in (self.bright, self.dim, self.cone):
            entry.committed.connect(self.changed)
            self.parts += [Label(entry.accessibleName(), "muted"), entry]
        self.parts.append(self._swatch)

    def display(self, lamp: Lamp | None) -> None:
        self._show_color(lamp.color if lamp else "#ffffff")
        values = (lamp.bright, lamp.dim, lamp.cone) if lamp else (0, 0, 360)
        for entry, value in zip((self.bright, self.dim, self.cone), values, strict=True):
            entry.setModified(False)
            entry.display(f"{round(value, 2):g}")

    def lamp(self) -> Lamp:
        cone = typed_number(self.cone, 360)
        return Lamp(typed_number(self.bright), typed_number(self.dim), self._color, cone)

    def _show_color(self, color: str) -> None:
        self._color = color
        self._swatch.setIcon(theme.icon("circle", color))

    def _set_color(self, color: str) -> None:
        self._show_color(color)
        self.changed.emit()

    def _choose_color(self) -> None:
        if (color := QColorDialog.getColor(QColor(self._color), self._parent)).isValid():
            self._set_color(color.name())
