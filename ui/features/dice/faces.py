"""Dice drawn as dice."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from rules.dice.roll import Die, write_face
from ui.kit import theme
from ui.kit.cards import CENTRE, RIGHT, paint_text
from ui.kit.widgets import tip


def _polygon(corners: int) -> list[tuple[float, float]]:
    """Return the corners of a regular polygon of radius 1, with one at the top."""
    turns = (2 * math.pi * corner / corners for corner in range(corners))
    return [(math.sin(turn), -math.cos(turn)) for turn in turns]


_KITE = [(0, -1), (0.95, -0.1), (0.95, 0.3), (0, 1), (-0.95, 0.3), (-0.95, -0.1)]
_SQUARE = [(-0.82, -0.82), (0.82, -0.82), (0.82, 0.82), (-0.82, 0.82)]
_SHAPES = {
    0: _SQUARE,
    4: [(0, -1.05), (1.05, 0.75), (-1.05, 0.75)],
    6: _SQUARE,
    8: _polygon(4),
    10: _KITE,
    12: _polygon(5),
    20: _polygon(6),
}


def paint_die(painter: QPainter, box: QRectF, sides: int, text: str, color: str, fill: str) -> None:
    """Paint the outline of a die with this many sides, with text on it. A Fate die has 0."""
    radius = box.width() / 2 - 2
    centre = box.center()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(color), 1.4, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(QColor(fill))
    corners = _SHAPES.get(sides, _polygon(10))
    painter.drawPolygon([centre + QPointF(x, y) * radius for x, y in corners])
    painter.setFont(theme.font(box.width() * min(0.42, 1.05 / max(len(text), 1)), bold=True))
    lowered = radius * 0.14 if sides == 4 else 0  # a triangle is widest at its foot
    painter.drawText(box.translated(0, lowered), CENTRE, text)


def die_icon(sides: int, ratio: float) -> QIcon:
    pixmap = QPixmap(round(28 * ratio), round(28 * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        text = "%" if sides == 100 else str(sides)
        paint_die(painter, QRectF(0, 0, 28, 28), sides, text, theme.TEXT, "transparent")
    return QIcon(pixmap)


class Faces(QWidget):
    """The dice of the last roll, and its total.

    A dropped die is struck out, an exploded one has a !, and a counted one has a bar.
    """

    def __init__(self) -> None:
        super().__init__()
        self.dice: Sequence[Die] = ()
        self.total = ""
        self._stale = False
        self.setFixedHeight(44)
        self.setAccessibleName("Last roll")

    def show_roll(self, dice: Sequence[Die], total: str, working: str, stale: bool = False) -> None:
        """Show a roll. `stale` dims it, for when the line above now holds another."""
        self.dice = dice
        self.total = total
        self._stale = stale
        self.setToolTip(tip(working))
        self.setAccessibleDescription(f"{', '.join(map(write_face, dice))}; total {total}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.35 if self._stale else 1)
            font = theme.font(28 if len(self.total) < 7 else 17, bold=True)
            total_width = paint_text(painter, self.rect(), self.total, font, theme.ACCENT, RIGHT)
            room = self.width() - 8 - total_width
            size = 42 if len(self.dice) * 42 <= room else max(22, room // len(self.dice))
            rows = 2 if size == 22 else 1
            across = max(1, room // size)
            shown = self.dice if len(self.dice) <= across * rows else self.dice[: across * rows - 1]
            top = (self.height() - size * rows) // 2
            places = len(shown) + 1 if len(shown) < len(self.dice) else len(shown)
            for place in range(places):
                box = QRect(place % across * size, top + place // across * size, size, size)
                if place < len(shown):
                    _paint_thrown(painter, QRectF(box), shown[place])
                else:
                    paint_text(painter, box, "…", theme.font(14), theme.MUTED, CENTRE)


def _paint_thrown(painter: QPainter, box: QRectF, die: Die) -> None:
    text = str(die.face) if die.sides else ("−", "", "+")[die.face + 1]
    color = theme.GOOD if die.counted else theme.TEXT
    if not die.kept:
        color = theme.FAINT
    paint_die(painter, box, die.sides, text, color, theme.RAISED if die.kept else theme.PANEL)
    inset = box.width() / 6
    inner = box.adjusted(inset, inset, -inset, -inset)
    if not die.kept:
        painter.drawLine(inner.bottomLeft(), inner.topRight())
    if die.counted:
        painter.fillRect(QRectF(inner.left(), box.bottom() - 2, inner.width(), 2), QColor(color))
    if die.exploded:
        mark = QRectF(0, 0, box.width() * 0.4, box.width() * 0.4)
        mark.moveTopRight(box.topRight())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ACCENT))
        painter.drawEllipse(mark)
        painter.setPen(QColor(theme.INK))
        painter.setFont(theme.font(mark.height() * 0.85, bold=True))
        painter.drawText(mark, CENTRE, "!")
