"""The odds chart. This module is imported after the first paint, because pyqtgraph is slow to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from rules.dice.odds import Bar, Distribution
from rules.numbers import Number
from ui.kit import theme

_MOST_BARS = 60
_BAR_COLOR = "#4d566b"


@dataclass(frozen=True)
class Curve:
    """Odds that are drawn as a line over the bars, for comparison."""

    odds: Distribution
    color: str


class OddsChart(pg.PlotWidget):  # type: ignore[misc]
    """A bar chart of a roll's odds, with its mean, its spread and the last result."""

    pointed = Signal(object)  # the bar under the pointer, or None

    def __init__(self) -> None:
        super().__init__(background=theme.PANEL, enableMenu=False)
        self.setAccessibleName("Odds chart")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        plot = self.getPlotItem()
        plot.hideAxis("left")
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.layout.setContentsMargins(0, 0, 0, 0)
        axis = plot.getAxis("bottom")
        axis.setPen(pg.mkPen(None))
        axis.setTextPen(theme.MUTED)
        axis.setStyle(tickFont=theme.font(11), tickLength=0, maxTextLevel=0, tickTextOffset=2)
        axis.setHeight(17)
        self.bars: list[Bar] = []
        self.last: Number | None = None
        self._pointable: list[Bar] = []
        self._columns = pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(None))
        self._mean = pg.InfiniteLine(pen=pg.mkPen(theme.MUTED, style=Qt.PenStyle.DashLine))
        self._spread = pg.LinearRegionItem(
            brush=pg.mkBrush(255, 255, 255, 9), pen=pg.mkPen(None), movable=False
        )
        self._marker = pg.ScatterPlotItem(symbol="t", size=9, brush=theme.ACCENT, pen=None)
        self._curves: list[pg.PlotCurveItem] = []
        for item in (self._spread, self._columns, self._mean, self._marker):
            plot.addItem(item)

    def plot_odds(
        self, odds: Distribution | None, pinned: Sequence[Curve], last: Number | None
    ) -> None:
        """Draw `odds` as bars and the pinned odds as curves, and mark the `last` result."""
        self.bars = odds.bars(_MOST_BARS) if odds else []
        self.last = last
        self._pointable = self.bars + [bar for each in pinned for bar in each.odds.bars(_MOST_BARS)]
        x, y = _outline(self.bars, odds) if odds else (np.empty(0), np.empty(0))
        outlines = [(x, y), *self._draw_curves(pinned)]
        step = self._bar_spacing(x)
        self._columns.setOpts(x=x, height=y, width=step * 0.82, brushes=self._brushes(None))
        self._columns.setVisible(odds is not None)
        for item in (self._mean, self._spread):
            item.setVisible(odds is not None and len(x) > 2)
        if odds:
            self._mean.setPos(odds.mean)
            self._spread.setRegion((odds.mean - odds.deviation, odds.mean + odds.deviation))
        top = max((float(ys.max()) for _, ys in outlines if len(ys)), default=1.0)
        marked = [] if last is None else [float(last)]
        self._marker.setData(marked, [top * 1.1 for _ in marked])
        self._fit_axes(np.concatenate([*(xs for xs, _ in outlines), marked]), step, top)

    def _draw_curves(self, pinned: Sequence[Curve]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Replace the curves, and return the outline of each."""
        plot = self.getPlotItem()
        for curve in self._curves:
            plot.removeItem(curve)
        outlines = [_outline(each.odds.bars(_MOST_BARS), each.odds) for each in pinned]
        self._curves = [
            pg.PlotCurveItem(x, y, pen=pg.mkPen(each.color, width=2), antialias=True)
            for (x, y), each in zip(outlines, pinned, strict=True)
        ]
        for curve in self._curves:
            plot.addItem(curve)
        return outlines

    def _bar_spacing(self, middles: np.ndarray) -> float:
        """Return the usual distance between grouped bars, or the least between single ones."""
        if self.bars and self.bars[0].low != self.bars[0].high:
            return float(np.median(np.diff(middles)))
        return float(np.diff(middles).min() or 1) if len(middles) > 1 else 1.0

    def _fit_axes(self, values: np.ndarray, step: float, top: float) -> None:
        plot = self.getPlotItem()
        plot.getAxis("bottom").setTicks([_ticks(values)])
        if len(values):
            across = values.min() - step * 0.7, values.max() + step * 0.7
            plot.setRange(xRange=across, yRange=(0, top * 1.2), padding=0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at: QPointF = self.getPlotItem().vb.mapSceneToView(
            self.mapToScene(event.position().toPoint())
        )
        self._highlight(
            min(self._pointable, key=lambda bar: abs(_middle(bar) - at.x()), default=None)
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._highlight(None)

    def _highlight(self, bar: Bar | None) -> None:
        if self.bars:
            self._columns.setOpts(brushes=self._brushes(bar))
        self.pointed.emit(bar)

    def _brushes(self, pointed: Bar | None) -> list[str]:
        def color(bar: Bar) -> str:
            if self.last is not None and bar.low <= self.last <= bar.high:
                return theme.ACCENT
            return theme.MUTED if bar is pointed else _BAR_COLOR

        return [color(bar) for bar in self.bars]


def _middle(bar: Bar) -> float:
    return float(bar.low + bar.high) / 2


def _outline(bars: list[Bar], odds: Distribution) -> tuple[np.ndarray, np.ndarray]:
    """Return the bars' middles and heights.

    A height is the chance of one value, so that grouped bars compare with any curve.
    """
    whole = all(bar.low.denominator == bar.high.denominator == 1 for bar in bars)
    widths = [float(bar.high - bar.low) + 1 if whole and odds.exact else 1.0 for bar in bars]
    return np.array([_middle(bar) for bar in bars]), np.array([bar.chance for bar in bars]) / widths


def _ticks(values: np.ndarray) -> list[tuple[float, str]]:
    """Return a few round numbers for the axis, with their labels. Long ones are fewer."""
    if not len(values):
        return []
    low, high = float(values.min()), float(values.max())
    wanted = (high - low or 1) / (8 if max(-low, high) < 1e4 else 5)
    if (values == values.round()).all():
        wanted = max(wanted, 1)
    size = 10.0 ** np.floor(np.log10(wanted))
    step = next(size * each for each in (1, 2, 5, 10) if size * each >= wanted)
    first = int(np.ceil(low / step))
    last = int(np.floor(high / step))
    marks = [multiple * step for multiple in range(first, last + 1)] or [low]
    if high > 1e7:
        marks = marks[::2]
    return [(mark, f"{mark:.10g}") for mark in marks]
