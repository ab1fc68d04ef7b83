"""The make of a light, for one on the map or one that is carried."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ui.kit.forms import number_entry, typed_number
from ui.kit.pickers import Swatch
from ui.kit.widgets import Label, LayoutPart
from vtt.records import Lamp

LAMPS = {
    "Candle": Lamp(1, 2, "#ffc46e"),
    "Torch": Lamp(4, 8, "#ffa64d"),
    "Lantern": Lamp(6, 12, "#ffd9a0"),
    "Flashlight": Lamp(8, 14, "#ffffff", 50),
}


class LampForm(QObject):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.bright, self.dim, self.cone = map(number_entry, ("Bright", "Dim", "Cone"))
        self.bright.setToolTip("How far its bright light goes, in cells")
        self.dim.setToolTip("How far its dim light goes, in cells")
        self.cone.setToolTip("In degrees: 360 shines all round")
        self._swatch = Swatch("#ffffff")
        self._swatch.changed.connect(self.changed)
        self.parts: list[LayoutPart] = []
        for entry in (self.bright, self.dim, self.cone):
            entry.committed.connect(self.changed)
            self.parts += [Label(entry.accessibleName(), "muted"), entry]
        self.parts.append(self._swatch)

    def display(self, lamp: Lamp | None) -> None:
        self._swatch.display(lamp.color if lamp else "#ffffff")
        values = (lamp.bright, lamp.dim, lamp.cone) if lamp else (0, 0, 360)
        for entry, value in zip((self.bright, self.dim, self.cone), values, strict=True):
            entry.setModified(False)
            entry.display(f"{round(value, 2):g}")

    def lamp(self) -> Lamp:
        cone = typed_number(self.cone, 360)
        return Lamp(typed_number(self.bright), typed_number(self.dim), self._swatch.color, cone)
