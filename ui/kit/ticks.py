"""A whole number drawn as a segmented clock or a row of boxes: on a sheet, a screen or paper."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ui.kit import theme

_MOST_PARTS = 40  # more could not be told apart, so they are drawn as one
_BOX = 0.8  # of the distance from one box to the next
_TURN = 360 * 16  # as Qt measures angles


@dataclass(frozen=True)
class Ticks:
    """So many parts filled out of `most`, and the shape that they are drawn in."""

    style: str  # "clock" or "boxes"
    filled: int
    most: int

    def width(self, height: float) -> float:
        """Return the width that suits a height. Boxes make do with less."""
        return height if self.style == "clock" else height * min(max(self.most, 1), 12) / _BOX

    def paint(
        self, painter: QPainter, rect: QRectF, fill: str = theme.ACCENT, line: str = theme.MUTED
    ) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(QColor(line), max(1.0, rect.height() / 24))
        rect = rect.adjusted(pen.widthF(), pen.widthF(), -pen.widthF(), -pen.widthF())
        paint = self._paint_clock if self.style == "clock" else self._paint_boxes
        paint(painter, rect, QColor(fill), pen)
        painter.restore()

    def part_at(self, point: QPointF, rect: QRectF) -> int:
        """Return the number of the part that is drawn at a point, counting from 1."""
        if self.style == "clock":
            offset = point - rect.center()
            share = math.atan2(offset.x(), -offset.y()) / math.tau % 1
        else:
            share = (point.x() - rect.left()) / rect.width()
        return min(self.most, max(1, math.floor(share * self.most) + 1))

    @property
    def _share(self) -> float:
        return min(1.0, max(0.0, self.filled / self.most)) if self.most > 0 else 0.0

    def _paint_clock(self, painter: QPainter, rect: QRectF, fill: QColor, pen: QPen) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawPie(rect, _TURN // 4, -round(_TURN * self._share))
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(rect)
        for part in range(self.most if 1 < self.most <= _MOST_PARTS else 0):
            if 0 < part < self.filled:  # a pale line would be lost between two filled parts
                painter.setPen(QPen(QColor(theme.INK), pen.widthF()))
            else:
                painter.setPen(pen)
            angle = math.tau * part / self.most
            spoke = QPointF(math.sin(angle), -math.cos(angle)) * (rect.height() / 2)
            painter.drawLine(rect.center(), rect.center() + spoke)

    def _paint_boxes(self, painter: QPainter, rect: QRectF, fill: QColor, pen: QPen) -> None:
        painter.setPen(pen)
        if self.most > _MOST_PARTS:
            painter.fillRect(rect.adjusted(0, 0, (self._share - 1) * rect.width(), 0), fill)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect)
            return
        for part in range(self.most):
            step = rect.width() / self.most
            left = rect.left() + step * (part + (1 - _BOX) / 2)
            painter.setBrush(fill if part < self.filled else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(left, rect.top(), step * _BOX, rect.height()), 2, 2)
