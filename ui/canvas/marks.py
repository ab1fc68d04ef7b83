"""What is drawn over the GM's map, and never on the players'."""

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ui.kit import theme
from vtt.grid import Point


def _dashed(painter: QPainter, color: str) -> None:
    pen = QPen(QColor(color), 2, Qt.PenStyle.DashLine)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def paint_aim(painter: QPainter, actor: Point, target: Point, radius: float) -> None:
    _dashed(painter, theme.ACCENT)
    painter.drawEllipse(QPointF(*target), radius, radius)
    line = QLineF(*actor, *target)
    if line.length() > 2 * radius:
        gap = radius / line.length()
        painter.drawLine(line.pointAt(gap), line.pointAt(1 - gap))


def paint_reach(painter: QPainter, reach: QRectF) -> None:
    _dashed(painter, theme.GOOD)
    painter.drawRect(reach)


def paint_banner(painter: QPainter, screen: QRect, text: str) -> None:
    painter.resetTransform()
    painter.setFont(theme.font(12, bold=True))
    plate = painter.fontMetrics().boundingRect(text).adjusted(-10, -4, 10, 4)
    plate.moveTopRight(screen.topRight())
    painter.fillRect(plate, QColor(theme.ACCENT))
    painter.setPen(QColor(theme.INK))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def paint_message(painter: QPainter, screen: QRect, text: str) -> None:
    painter.resetTransform()
    painter.setFont(theme.font(15))
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(screen, Qt.AlignmentFlag.AlignCenter, text)
