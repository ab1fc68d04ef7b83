"""The options of the tool for sounds: those of the selected one, or of the next to be placed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from ui.kit.forms import combo, number_entry, tick, typed_number
from ui.kit.widgets import Label, row
from vtt.operations.placed_sounds import USUAL_RANGE
from vtt.records.placed_sounds import PlacedSound
from vtt.records.sounds import Sound


class SoundBar(QWidget):
    """A row of controls. Each signal comes only from what the GM does to one."""

    sound_chosen = Signal()
    range_typed = Signal()
    volume_set = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._listed: tuple[Sound, ...] | None = None
        self.sound = combo("Sound", {})
        self.sound.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.sound.setMinimumContentsLength(13)
        self.sound.setPlaceholderText("No sounds yet")
        self.sound.activated.connect(self.sound_chosen)
        self.range = number_entry("Range")
        self.range.setToolTip("How far it is heard, in cells")
        self.range.display(str(USUAL_RANGE))
        self.range.committed.connect(self.range_typed)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setValue(100)
        self.slider.setTracking(False)
        self.slider.setAccessibleName("Volume")
        self.slider.setFixedWidth(70)
        self.slider.valueChanged.connect(self.volume_set)
        self.muffled = tick("Walls muffle", on=True)
        self.on = tick("On", on=True)
        for each in (self.sound, self.slider, self.muffled, self.on):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the map
        ranges = row(Label("Range", "muted"), self.range)
        volumes = row(Label("Volume", "muted"), self.slider)
        self.setLayout(row(self.sound, ranges, volumes, self.muffled, self.on, spacing=12))

    @property
    def sound_id(self) -> int | None:
        chosen: int | None = self.sound.currentData()
        return chosen

    @property
    def cells(self) -> float:
        """The range as it is typed. Text that is not a number is refused."""
        return typed_number(self.range, USUAL_RANGE)

    @property
    def volume(self) -> float:
        return self.slider.value() / 100

    def list_sounds(self, sounds: tuple[Sound, ...]) -> None:
        """Offer the library's sounds, ambience first, and keep the choice if it is there."""
        if sounds == self._listed:
            return
        self._listed = sounds
        chosen = self.sound_id
        self.sound.clear()
        for each in sorted(
            sounds, key=lambda each: (each.kind != "ambience", each.name.casefold())
        ):
            self.sound.addItem(each.name, each.id)
        self.sound.setCurrentIndex(max(0, self.sound.findData(chosen)))

    def display(self, placed: PlacedSound | None, cell: float) -> None:
        """Show the selected sound's options. With none, they stay for the next one."""
        self.on.setEnabled(placed is not None)
        self.on.setChecked(placed is None or placed.on)
        if placed is None:
            return
        self.sound.setCurrentIndex(self.sound.findData(placed.sound_id))
        self.range.setModified(False)
        self.range.display(f"{round(placed.reach / cell, 2):g}")
        self.muffled.setChecked(placed.muffled)
        self.slider.blockSignals(True)
        self.slider.setValue(round(placed.volume * 100))
        self.slider.blockSignals(False)
