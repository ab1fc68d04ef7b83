"""The odds chart. It paints itself, since a plotting library takes longer to load than a map."""

from collections.abc import Sequence

import msgspec
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from rules.dice.odds import Bar, Distribution
from rules.numbers import Number
from ui.kit import theme

_MOST_BARS = 60
_BAR_COLOR = "#4d566b"
_SPREAD_COLOR = QColor(255, 255, 255, 9)
_AXIS = 17  # pixels under the bars, for the numbers
_HEADROOM = 1.2  # of the tallest bar, so that the last result's mark is above it


class Curve(msgspec.Struct, frozen=True):
    """Odds that are drawn as a line over the bars, for comparison."""

    odds: Distribution
    color: str


class OddsChart(QWidget):
    """A bar chart of a roll's odds, with its mean, its spread and the last result."""

    pointed = Signal(object)  # the bar under the pointer, or None

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Odds chart")
        self.setMouseTracking(True)
        self.bars: list[Bar] = []
        self.last: Number | None = None
        self._pointed: Bar | None = None
        self.plot_odds(None, (), None)

    def plot_odds(
        self, odds: Distribution | None, pinned: Sequence[Curve], last: Number | None
    ) -> None:
        """Draw `odds` as bars and the pinned odds as curves, and mark the `last` result."""
        self._odds = odds
        self.bars = odds.bars(_MOST_BARS) if odds else []
        self.last = last
        self._pointable = list(self.bars)
        self._columns = _outline(self.bars, odds) if odds else (np.empty(0), np.empty(0))
        self._curves = []
        for each in pinned:
            bars = each.odds.bars(_MOST_BARS)
            self._pointable += bars
            self._curves.append((_outline(bars, each.odds), each.color))
        outlines = [self._columns, *(outline for outline, _ in self._curves)]
        marked = [] if last is None else [float(last)]
        values = np.concatenate([*(xs for xs, _ in outlines), marked])
        self._step = self._bar_spacing(self._columns[0])
        self._top = max((float(ys.max()) for _, ys in outlines if len(ys)), default=1.0) or 1.0
        self._ticks = _ticks(values)
        least, most = (values.min(), values.max()) if len(values) else (0, 0)
        self._left = float(least) - self._step * 0.7
        self._span = float(most - least) + self._step * 1.4
        self.update()

    def point_of(self, value: float, chance: float = 0) -> QPointF:
        """Return where a value and its chance are in the widget."""
        across = (value - self._left) / self._span
        up = chance / (self._top * _HEADROOM)
        return QPointF(across * self.width(), (1 - up) * max(1, self.height() - _AXIS))

    def paintEvent(self, event: QPaintEvent) -> None:
        odds = self._odds if len(self.bars) > 2 else None  # with a mean worth marking
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if odds:
                spread = self._upright(odds.mean, 2 * odds.deviation, self._top * _HEADROOM)
                painter.fillRect(spread, _SPREAD_COLOR)
            for bar, value, chance in zip(self.bars, *self._columns, strict=True):
                column = self._upright(value, self._step * 0.82, chance)
                painter.fillRect(column, QColor(self._color_of(bar)))
            if odds:
                foot = self.point_of(odds.mean)
                painter.setPen(QPen(QColor(theme.MUTED), 1, Qt.PenStyle.DashLine))
                painter.drawLine(foot, QPointF(foot.x(), 0))
            for outline, color in self._curves:
                painter.setPen(QPen(QColor(color), 2))
                painter.drawPolyline(list(map(self.point_of, *outline)))
            self._paint_numbers(painter)
            if self.last is not None:
                self._paint_mark(painter, self.point_of(float(self.last), self._top * 1.1))

    def _upright(self, middle: float, width: float, chance: float) -> QRectF:
        return QRectF(self.point_of(middle - width / 2, chance), self.point_of(middle + width / 2))

    def _paint_numbers(self, painter: QPainter) -> None:
        """Paint those numbers of the axis that fit whole."""
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.MUTED))
        free_from = 0.0
        for value, text in self._ticks:
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            foot = self.point_of(value)
            box = QRectF(foot.x() - width / 2, foot.y(), width, _AXIS)
            if box.left() >= free_from and box.right() <= self.width():
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                free_from = box.right()

    def _paint_mark(self, painter: QPainter, middle: QPointF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ACCENT))
        painter.drawPolygon([middle + QPointF(x, y) * 4.5 for x, y in ((-1, -1), (1, -1), (0, 1))])

    def _bar_spacing(self, middles: np.ndarray) -> float:
        """Return the usual distance between grouped bars, or the least between single ones."""
        if self.bars and self.bars[0].low != self.bars[0].high:
            return float(np.median(np.diff(middles)))
        return float(np.diff(middles).min() or 1) if len(middles) > 1 else 1.0

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        value = self._left + self._span * event.position().x() / self.width()
        self._highlight(
            min(self._pointable, key=lambda bar: abs(_middle(bar) - value), default=None)
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._highlight(None)

    def _highlight(self, bar: Bar | None) -> None:
        self._pointed = bar
        self.update()
        self.pointed.emit(bar)

    def _color_of(self, bar: Bar) -> str:
        if self.last is not None and bar.low <= self.last <= bar.high:
            return theme.ACCENT
        return theme.MUTED if bar is self._pointed else _BAR_COLOR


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
