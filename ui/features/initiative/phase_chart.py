"""The phase chart: the count along the top, and a track of marks in each combatant's row."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from rules.combat.phases import ChartAction
from ui.kit import theme
from ui.kit.cards import CENTRE, paint_text

_MARGIN = 14


@dataclass(frozen=True)
class PhaseCount:
    top: int
    now: int

    def x(self, phase: float, width: int) -> float:
        return _MARGIN + (self.top - phase + 0.5) * (width - 2 * _MARGIN) / max(1, self.top)


@dataclass(frozen=True)
class Track:
    count: PhaseCount
    marks: Sequence[ChartAction]
    building: frozenset[str]  # the conditions that are long actions
    runs_on: bool  # a long action goes on into the next round

    @property
    def words(self) -> str:
        return "phases " + ", ".join(
            f"{mark.phase}{f' ({mark.taken_by})' * bool(mark.taken_by)}" for mark in self.marks
        )


def paint_track(painter: QPainter, row: QRect, y: float, track: Track, color: str) -> None:
    """Filled marks are to come and hollow ones past. A cross is lost; squares are a long action."""
    count = track.count
    width = row.width()
    painter.setPen(QPen(QColor(theme.EDGE), 1))
    painter.drawLine(QPointF(_MARGIN, y), QPointF(width - _MARGIN, y))
    painter.setPen(QPen(QColor(theme.ACCENT), 1))
    now = count.x(count.now, width)
    painter.drawLine(QPointF(now, y - 6), QPointF(now, y + 6))
    places = []
    for place, mark in enumerate(track.marks):
        twins = [at for at, each in enumerate(track.marks) if each.phase == mark.phase]
        places.append(count.x(mark.phase, width) + 6 * (twins.index(place) - (len(twins) - 1) / 2))
    busy = [x for x, m in zip(places, track.marks, strict=True) if m.taken_by in track.building]
    if busy or track.runs_on:
        start = min([now, *busy])
        end = width - _MARGIN / 2 if track.runs_on else max(busy)
        painter.fillRect(QRectF(start, y - 1.5, end - start, 3), QColor(color))
    for x, mark in zip(places, track.marks, strict=True):
        ink = QColor({"past": theme.FAINT, "now": theme.ACCENT, "to come": color}[mark.when])
        painter.setPen(QPen(ink, 1.5))
        painter.setBrush(QColor(theme.CARD) if mark.when == "past" else ink)
        if mark.taken_by in track.building:
            painter.drawRect(QRectF(x - 3.5, y - 3.5, 7, 7))
        elif mark.taken_by:
            painter.setPen(QPen(QColor(theme.BAD), 2, c=Qt.PenCapStyle.RoundCap))
            for lean in (-4, 4):
                painter.drawLine(QPointF(x - 4, y - lean), QPointF(x + 4, y + lean))
        else:
            radius = 5 if mark.when == "now" else 3.5
            painter.drawEllipse(QPointF(x, y), radius, radius)


class PhaseScale(QWidget):
    def __init__(self, rows: QAbstractScrollArea) -> None:
        super().__init__()
        self._rows = rows
        self.count: PhaseCount | None = None
        self.setFixedHeight(16)
        self.hide()

    def show_count(self, count: PhaseCount | None) -> None:
        self.count = count
        self.setVisible(count is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (count := self.count) is None:
            return
        width = self._rows.viewport().width()
        every = int(19 * count.top // max(1, width - 2 * _MARGIN)) + 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for phase in (*range(count.top, 0, -every), count.now):
                box = QRect(round(count.x(phase, width)) - 10, 0, 20, 16)
                if phase == count.now:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.ACCENT))
                    painter.drawRoundedRect(box, 5, 5)
                    paint_text(painter, box, str(phase), theme.font(11, True), theme.INK, CENTRE)
                elif abs(phase - count.now) >= every:
                    paint_text(painter, box, str(phase), theme.font(10), theme.MUTED, CENTRE)
