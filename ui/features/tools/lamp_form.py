"""The make of a light, for one on the map or one that is carried."""

from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from rules.errors import Refusal
from ui.kit.forms import number_entry, tick, typed_number
from ui.kit.pickers import Swatch
from ui.kit.widgets import Label, LayoutPart
from vtt.records.characters import Lamp
from vtt.sight.flames import flickers

LAMPS = {
    "Candle": Lamp(bright=1, dim=2, color="#ffc46e"),
    "Torch": Lamp(bright=4, dim=8, color="#ffa64d"),
    "Lantern": Lamp(bright=6, dim=12, color="#ffd9a0"),
    "Flashlight": Lamp(bright=8, dim=14, color="#ffffff", cone=50),
}


class LampForm(QObject):
    """The entries for a lamp's make. Its owner lays out `parts` and `flicker`."""

    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.bright = number_entry("Bright")
        self.dim = number_entry("Dim")
        self.cone = number_entry("Cone")
        self.bright.setToolTip("How far its bright light goes, in cells")
        self.dim.setToolTip("How far its dim light goes, in cells")
        self.cone.setToolTip("In degrees: 360 shines all round")
        self._swatch = Swatch("#ffffff")
        self._swatch.changed.connect(self.changed)
        self._chosen_flicker: bool | None = None
        self.flicker = tick("Flickers")
        self.flicker.setToolTip("Unless you say, a warm light that shines all round does")
        self.flicker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.flicker.clicked.connect(self._choose_flicker)
        self.changed.connect(self._show_flicker)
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
        self._chosen_flicker = lamp.flicker if lamp else None
        self._show_flicker()

    def lamp(self) -> Lamp:
        """Return the lamp as it is typed. Text that is not a number is refused."""
        cone = typed_number(self.cone, 360)
        return Lamp(
            bright=typed_number(self.bright),
            dim=typed_number(self.dim),
            color=self._swatch.color,
            cone=cone,
            flicker=self._chosen_flicker,
        )

    def _choose_flicker(self, flicker: bool) -> None:
        self._chosen_flicker = flicker
        self.changed.emit()

    def _show_flicker(self) -> None:
        with suppress(Refusal):  # whoever takes the lamp says what is wrong with it
            self.flicker.setChecked(flickers(self.lamp()))
