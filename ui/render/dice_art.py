"""Draws dice as dice, alike in the tray, in the log and on the players' screen.

A dropped die is dimmed and struck out, an exploded one has a !, and a counted one is green, with
a tick.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from ui.kit import theme
from ui.kit.cards import CENTRE
from ui.render.die_shapes import Face, shape_of
from ui.render.kept_pixmaps import kept
from vtt.drawables.dice import DieView

IVORY = "#e9e2d0"
_RADIUS = 0.47  # of the width of its box
_SMALL = 40  # pixels; under that a number takes more than its face, or it could not be read


@dataclass(frozen=True)
class DiceGrid:
    """How some dice are laid out. If they do not all fit, the last place counts the rest."""

    size: float
    across: int
    places: int

    @classmethod
    def fitted(cls, count: int, room: QSizeF, largest: float, smallest: float) -> "DiceGrid":
        """Return the layout in which the dice are as large as the room allows."""
        sizes = (
            min(largest, room.height() / rows, room.width() / math.ceil(max(count, 1) / rows))
            for rows in range(1, 9)
        )
        size = max(smallest, *sizes)
        across = max(1, int(room.width() / size + 1e-6))
        places = min(count, across * max(1, int(room.height() / size + 1e-6)))
        rows = max(1, math.ceil(places / across))
        return cls(size, max(1, math.ceil(places / rows)), places)

    @property
    def width(self) -> float:
        return self.size * min(self.across, self.places)

    @property
    def height(self) -> float:
        return self.size * math.ceil(self.places / self.across)


def paint_dice(
    painter: QPainter, corner: QPointF, grid: DiceGrid, dice: Sequence[DieView], color: str = IVORY
) -> None:
    """Draw dice in rows, from the top left corner."""
    for place, die in enumerate(dice[: grid.places]):
        down, over = divmod(place, grid.across)
        box = QRectF(corner + QPointF(over, down) * grid.size, QSizeF(grid.size, grid.size))
        if place == grid.places - 1 and len(dice) > grid.places:
            painter.setFont(theme.font(grid.size * 0.42, bold=True))
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(box, CENTRE, f"+{len(dice) - place}")
        else:
            _paint_thrown(painter, box, die, color)


def paint_die(painter: QPainter, box: QRectF, sides: int, text: str, color: str) -> None:
    """Draw a die of so many sides, lit from the top left, with text on it."""
    shape = shape_of(sides)
    radius = box.width() * _RADIUS
    box = QRectF(QPointF(box.topLeft().toPoint()), box.size())  # so that the text is in the middle
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(box.topLeft(), _blank_die(sides, box.width(), color, ratio))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    is_small = box.width() < _SMALL
    height = max(shape.text_height, 0.95) if is_small else shape.text_height
    painter.setFont(theme.font(radius * height * min(1, 2.2 / max(len(text), 1)), bold=True))
    painter.setPen(QColor(theme.INK if QColor(color).lightness() > 110 else theme.TEXT))
    painter.drawText(box.translated(0, radius * shape.text_drop), CENTRE, text)


@kept(megabytes=4)
def _blank_die(sides: int, size: float, color: str, ratio: float) -> QPixmap:
    """Draw a die with no number, in a square of that size."""
    shape = shape_of(sides)
    radius = size * _RADIUS
    middle = QPointF(size, size) / 2
    body = QColor(color)
    is_small = size < _SMALL
    pixmap = QPixmap(math.ceil(size * ratio), math.ceil(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)

    def paint_face(face: Face, fill: QColor) -> None:
        edge = fill if is_small else body.lighter(125)
        painter.setPen(QPen(edge, max(0.6, radius / 45), j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(fill)
        painter.drawPolygon([middle + QPointF(*corner) * radius for corner in face])

    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for face in shape.around:
            shade = 0.55 + sum(0.25 * x + 0.5 * y for x, y in face) / len(face)
            paint_face(face, body.darker(round(108 + shade * (30 if is_small else 75))))
        paint_face(shape.top, body)
    return pixmap


def _paint_thrown(painter: QPainter, box: QRectF, die: DieView, color: str) -> None:
    text = str(die.face) if die.sides else ("−", "", "+")[die.face + 1]
    if not die.kept:
        opacity = painter.opacity()
        painter.setOpacity(opacity * 0.55)
        paint_die(painter, box, die.sides, text, theme.EDGE)
        inset = box.width() / 6
        painter.setPen(QPen(QColor(theme.MUTED), max(1, box.width() / 40)))
        inner = box.adjusted(inset, inset, -inset, -inset)
        painter.drawLine(inner.bottomLeft(), inner.topRight())
        painter.setOpacity(opacity)
        return
    paint_die(painter, box, die.sides, text, theme.GOOD if die.counted else color)
    mark = QRectF(QPointF(), box.size() * (0.4 if box.width() < _SMALL else 0.3))
    if die.exploded:
        mark.moveTopRight(box.topRight())
        _paint_mark(painter, mark, "exclamation-thick", theme.ACCENT)
    if die.counted:
        mark.moveBottomRight(box.bottomRight())
        _paint_mark(painter, mark, "check-bold", theme.TEXT)


def _paint_mark(painter: QPainter, box: QRectF, icon: str, color: str) -> None:
    painter.setPen(QPen(QColor(theme.INK), box.width() / 12))
    painter.setBrush(QColor(color))
    painter.drawEllipse(box)
    inset = box.width() / 10
    theme.icon(icon, theme.INK).paint(painter, box.adjusted(inset, inset, -inset, -inset).toRect())
