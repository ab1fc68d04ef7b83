"""Words over the GM's map."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from ui.kit import theme


def paint_banner(painter: QPainter, screen: QRect, text: str) -> None:
    """Draw a short notice in the top right corner."""
    painter.resetTransform()
    painter.setFont(theme.font(12, bold=True))
    plate = painter.fontMetrics().boundingRect(text).adjusted(-10, -4, 10, 4)
    plate.moveTopRight(screen.topRight())
    painter.fillRect(plate, QColor(theme.ACCENT))
    painter.setPen(QColor(theme.INK))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def paint_message(painter: QPainter, screen: QRect, text: str) -> None:
    """Draw words in the middle of the screen."""
    painter.resetTransform()
    painter.setFont(theme.font(15))
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(screen, Qt.AlignmentFlag.AlignCenter, text)
