"""The phase chart: the count along the top, and a track of marks in each combatant's row."""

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
    """The count that runs down in a round: where it starts, and where it is."""

    top: int
    now: int

    def x(self, phase: float, width: int) -> float:
        """Return where a phase lies in a row of that width."""
        return _MARGIN + (self.top - phase + 0.5) * (width - 2 * _MARGIN) / max(1, self.top)


@dataclass(frozen=True)
class Track:
    """One combatant's line of the chart."""

    count: PhaseCount
    actions: tuple[ChartAction, ...]
    long_actions: frozenset[str]  # the conditions that stand for one
    runs_on: bool  # a long action goes on into the next round

    @property
    def words(self) -> str:
        """The track for a screen reader and a tooltip."""
        phases = (
            f"{action.phase} ({action.taken_by})" if action.taken_by else str(action.phase)
            for action in self.actions
        )
        return "phases " + ", ".join(phases)


def paint_track(painter: QPainter, row: QRect, y: float, track: Track, color: str) -> None:
    """Paint a track along a row, with a mark for each action and a bar for a long one."""
    width = row.width()
    painter.setPen(QPen(QColor(theme.EDGE), 1))
    painter.drawLine(QPointF(_MARGIN, y), QPointF(width - _MARGIN, y))
    painter.setPen(QPen(QColor(theme.ACCENT), 1))
    now = track.count.x(track.count.now, width)
    painter.drawLine(QPointF(now, y - 6), QPointF(now, y + 6))
    placed = list(zip(_places(track, width), track.actions, strict=True))
    busy = [x for x, action in placed if action.taken_by in track.long_actions]
    if busy or track.runs_on:
        start = min([now, *busy])
        end = width - _MARGIN / 2 if track.runs_on else max(busy)
        painter.fillRect(QRectF(start, y - 1.5, end - start, 3), QColor(color))
    for x, action in placed:
        _paint_mark(painter, x, y, action, color, is_long=action.taken_by in track.long_actions)


def _places(track: Track, width: int) -> list[float]:
    """Return the x of each action. Several in one phase stand side by side."""
    places = []
    for index, action in enumerate(track.actions):
        alike = [at for at, other in enumerate(track.actions) if other.phase == action.phase]
        aside = alike.index(index) - (len(alike) - 1) / 2
        places.append(track.count.x(action.phase, width) + 6 * aside)
    return places


def _paint_mark(
    painter: QPainter, x: float, y: float, action: ChartAction, color: str, is_long: bool
) -> None:
    """Paint a dot, a square for part of a long action, or a cross if lost. The past are hollow."""
    inks = {"past": theme.FAINT, "now": theme.ACCENT, "to come": color}
    ink = QColor(inks[action.when])
    painter.setPen(QPen(ink, 1.5))
    painter.setBrush(QColor(theme.CARD) if action.when == "past" else ink)
    if is_long:
        painter.drawRect(QRectF(x - 3.5, y - 3.5, 7, 7))
    elif action.taken_by:
        painter.setPen(QPen(QColor(theme.BAD), 2, c=Qt.PenCapStyle.RoundCap))
        for lean in (-4, 4):
            painter.drawLine(QPointF(x - 4, y - lean), QPointF(x + 4, y + lean))
    else:
        radius = 5 if action.when == "now" else 3.5
        painter.drawEllipse(QPointF(x, y), radius, radius)


class PhaseScale(QWidget):
    """The numbers of the count, above the rows. It is hidden in a game without phases."""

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
