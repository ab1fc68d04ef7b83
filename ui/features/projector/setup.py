"""The dialog that sets a display up, while it shows a test pattern."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QSlider, QWidget

from rules.errors import Refusal
from rules.sheets.fields import read_number
from ui.features.projector.displays import WINDOWED, Displays
from ui.kit.widgets import Label, LineEntry, button, column, growing, row
from ui.players.corners import CornerHandles
from ui.players.lens import INCH, SQUARE
from ui.players.patterns import CARD_MM, GUESS, bar_pixels

_MM_IN = {"mm": 1, "cm": 10, "inches": INCH, "inch": INCH, "in": INCH, '"': INCH}
_STEPS_A_PIXEL = 10  # of the card's slider


class DisplaySetup(QDialog):
    """The form for a display's turn, brightness, corners and true scale.

    It is not modal. Each change shows at once, and is remembered for that display.
    """

    def __init__(self, displays: Displays, choose: Callable[[str], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._displays = displays
        self.setWindowTitle("Set up the display")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.display = QComboBox()
        self.turns = QComboBox()
        self.turns.addItems(["Upright", "A quarter right", "Upside down", "A quarter left"])
        self.mirror = QCheckBox("Mirror, for a picture from behind or below")
        self.brightness = QSlider(Qt.Orientation.Horizontal)
        self.card = QSlider(Qt.Orientation.Horizontal)
        self.brightness.setRange(10, 100)
        self.card.setRange(40 * _STEPS_A_PIXEL, 1200 * _STEPS_A_PIXEL)
        self.card.setSingleStep(_STEPS_A_PIXEL // 2)
        self.card.setPageStep(10 * _STEPS_A_PIXEL)
        self.corners = CornerHandles(margin=9)
        self.corners.setFixedSize(256, 150)
        self.bar = LineEntry("The bar’s length", placeholder="mm")
        self.cell = LineEntry("A cell’s size")
        self.said = Label(role="muted", wrap=True)
        self.problem = Label(role="problem", wrap=True)
        self._lay_out()
        self._connect(choose)
        displays.show_pattern(True)
        self._refresh()

    def _lay_out(self) -> None:
        form = QFormLayout()
        square = button("Square it", lambda: self._change_lens(corners=SQUARE), "option")
        how = Label("Drag them here or on the display. The arrows nudge one.", "muted", wrap=True)
        rows: tuple[tuple[str, Any], ...] = (
            ("Display", self.display),
            ("Turn", self.turns),
            ("", self.mirror),
            ("Brightness", self.brightness),
            ("Corners", row(self.corners, column(how, square, None))),
            (
                "",
                Label(
                    "True scale: measure the orange bar, or match the blue card to yours.",
                    "section",
                    wrap=True,
                ),
            ),
            ("The bar is", row(self.bar, Label("mm, or add cm or in", "muted"), None)),
            ("Bank card", self.card),
            ("A cell is", row(self.cell, growing(self.said))),
        )
        for label, part in rows:
            form.addRow(label, part)
        for entry in (self.bar, self.cell):
            entry.setFixedWidth(70)
        self.setLayout(
            column(
                form,
                self.problem,
                row(None, button("Done", self.close, "primary")),
                margins=(16, 14),
            )
        )

    def _connect(self, choose: Callable[[str], None]) -> None:
        displays = self._displays
        self.display.activated.connect(lambda place: choose(self.display.itemData(place)))
        self.turns.activated.connect(lambda turns: self._change_lens(turns=turns))
        self.mirror.clicked.connect(lambda on: self._change_lens(mirror=on))
        self.brightness.valueChanged.connect(lambda value: self._change_lens(brightness=value))
        self.card.valueChanged.connect(
            lambda wide: self._change_lens(pixels_a_mm=wide / _STEPS_A_PIXEL / CARD_MM[0])
        )
        self.corners.moved.connect(displays.set_lens)
        self.corners.picked.connect(displays.corner_picked)
        displays.corner_picked.connect(self.corners.pick)
        self.bar.committed.connect(lambda _: self._take_length(self.bar, 20, 10_000))
        self.cell.committed.connect(lambda _: self._take_length(self.cell, 5, 300))
        self.finished.connect(lambda: displays.show_pattern(False))
        displays.changed.connect(self._refresh)

    @property
    def _bar_pixels(self) -> int:
        window = self._displays.window
        return bar_pixels(window.picture.size) if window else 0

    def _change_lens(self, **changes: Any) -> None:
        self._displays.set_lens(replace(self._displays.lens, **changes))

    def _take_length(self, entry: LineEntry, least: int, most: int) -> None:
        """Read a typed length, which must be from `least` to `most` millimetres, into the lens."""
        try:
            text = entry.text().strip().lower()
            unit = next((each for each in _MM_IN if text.endswith(each)), "mm")
            number = read_number(text.removesuffix(unit), entry.accessibleName(), whole=False)
            mm = float(number) * _MM_IN[unit]
            if not least <= mm <= most:
                raise Refusal(f"{entry.accessibleName()} is from {least} to {most:,} millimetres.")
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        if entry is self.cell:
            self._change_lens(cell_mm=mm)
        else:
            self._change_lens(pixels_a_mm=self._bar_pixels / mm)

    def _refresh(self) -> None:
        displays = self._displays
        lens = displays.lens
        self.problem.setText(" ")
        self.display.clear()
        for key, screen in displays.others.items():
            size = screen.size() * screen.devicePixelRatio()
            self.display.addItem(f"{key}, {size.width()} × {size.height()}", key)
        self.display.addItem("An ordinary window", WINDOWED)
        self.display.setCurrentIndex(self.display.findData(displays.key))
        self.turns.setCurrentIndex(lens.turns)
        self.mirror.setChecked(lens.mirror)
        pixels_a_mm = lens.pixels_a_mm or GUESS
        card_width = round(pixels_a_mm * CARD_MM[0] * _STEPS_A_PIXEL)
        for slider, value in ((self.brightness, lens.brightness), (self.card, card_width)):
            slider.blockSignals(True)
            slider.setValue(value)
            slider.blockSignals(False)
        self.corners.display(lens)
        self.bar.display(f"{self._bar_pixels / lens.pixels_a_mm:.1f}" if lens.pixels_a_mm else "")
        self.cell.display(f"{lens.cell_mm:g}")
        self.said.setText(
            f"mm, which is {lens.cell:.2f} pixels" if lens.cell else "mm; not calibrated yet"
        )
