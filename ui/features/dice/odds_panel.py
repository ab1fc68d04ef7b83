"""The odds of what is being typed, beside those of the rolls pinned for comparison."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from rules.dice.odds import Bar, Distribution
from rules.numbers import Number, show_chance, show_number
from ui.controls.odds_chart import Curve, OddsChart
from ui.kit import theme
from ui.kit.widgets import Label, button, column, empty, growing, no_mnemonic, row

PIN_COLORS = (theme.SIDES["party"], theme.GOOD, "#e88ac8", "#5fd0d8")


@dataclass(frozen=True)
class PinnedOdds:
    """A roll whose odds stay on the chart, in a colour of their own."""

    text: str
    odds: Distribution
    color: str


class OddsPanel(QWidget):
    """The odds chart, with a readout above it and a chip for each pinned roll below."""

    def __init__(self) -> None:
        super().__init__()
        self.chart = OddsChart()
        self.chart.setMinimumHeight(26)
        self.chart.pointed.connect(self._read_out)
        self.odds: Distribution | None = None
        self.pins: list[PinnedOdds] = []
        self._last: Number | None = None
        self.readout = Label(role="accent")
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.readout.setStyleSheet("font-size: 12px")
        self.chips: list[QPushButton] = []
        self.legend = row(spacing=3)
        self._is_test = False
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        layout = column(self.readout, self.chart, self.legend, spacing=0)
        self.setLayout(layout)
        layout.setStretchFactor(self.chart, 1)

    def show_odds(
        self, odds: Distribution | None, last: Number | None = None, tests: bool = False
    ) -> None:
        """Chart a roll, and mark its `last` result. `tests` says that it only succeeds or fails."""
        self._is_test = tests
        self.odds = odds
        self._last = last if odds else None
        self._plot()

    def pin(self, text: str, odds: Distribution) -> None:
        """Keep a roll's odds on the chart. A fifth takes the place of the oldest."""
        kept = [pin for pin in self.pins if pin.text != text][1 - len(PIN_COLORS) :]
        color = next(each for each in PIN_COLORS if each not in {pin.color for pin in kept})
        self._set_pins([*kept, PinnedOdds(text, odds, color)])

    def _set_pins(self, pins: list[PinnedOdds]) -> None:
        self.pins = pins
        empty(self.legend)
        self.chips = []
        for pin in pins:
            unpin = partial(self._set_pins, [other for other in pins if other is not pin])
            chip = button("", unpin, "chip", f"{pin.text}: {pin.odds.summary()}. Click to unpin.")
            chip.setStyleSheet(
                f"QPushButton {{ color: {pin.color}; font-size: 11px; padding: 2px 0 }}"
            )
            self.legend.addWidget(growing(chip))
            self.chips.append(chip)
        self._plot()

    def _plot(self) -> None:
        self.chart.plot_odds(
            self.odds, [Curve(pin.odds, pin.color) for pin in self.pins], self._last
        )
        self._read_out(None)

    def _read_out(self, bar: Bar | None) -> None:
        """Write the chances at the bar under the pointer, or else at the last result."""
        if bar is None and self._last is not None:
            bar = Bar(self._last, self._last, 0)
        text = ""
        if self.odds and self._is_test:
            text = f"Success {show_chance(self.odds.at_least(1), self.odds.exact)}"
        elif self.odds and bar:
            least = self.odds.at_least(bar.low)
            most = self.odds.at_most(bar.high)
            text = f"At least {_short_number(bar.low)}: {show_chance(least, self.odds.exact)} · "
            text += f"at most {_short_number(bar.high)}: {show_chance(most, self.odds.exact)}"
        self.readout.setText(text)
        self._label_pins(bar)

    def _label_pins(self, bar: Bar | None) -> None:
        """Write on each chip its roll's chance of reaching the bar, or else its mean."""
        for pin, chip in zip(self.pins, self.chips, strict=True):
            mean = f"{'' if pin.odds.exact else '≈'}{pin.odds.mean:.3g}"
            figure = show_chance(pin.odds.at_least(bar.low), pin.odds.exact) if bar else mean
            metrics = chip.fontMetrics()
            room = self.width() // len(self.pins) - metrics.horizontalAdvance(figure) - 16
            name = metrics.elidedText(pin.text, Qt.TextElideMode.ElideRight, room)
            chip.setText(no_mnemonic(f"{name}  {figure}"))


def _short_number(value: Number) -> str:
    return show_number(value) if value.denominator == 1 else f"{float(value):.4g}"
