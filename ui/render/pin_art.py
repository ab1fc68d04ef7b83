"""How a note's pin is drawn, on the GM's map and on paper."""

import re

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from ui.kit import theme
from ui.kit.cards import CENTRE

PIN_RADIUS = 10  # screen pixels


def paint_pin(painter: QPainter, middle: QPointF, name: str, radius: float = PIN_RADIUS) -> None:
    """Draw a pin. It bears the number that starts its note's name, or else the first letter."""
    box = QRectF(middle.x() - radius, middle.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(QColor(theme.INK), radius / 7))
    painter.setBrush(QColor("#f3e6c4"))
    painter.drawRoundedRect(box, radius / 3, radius / 3)
    painter.setFont(theme.font(radius * 1.1, True))
    painter.drawText(box, CENTRE, re.findall(r"^(?:[0-9]{1,3}|.)", name)[0])
