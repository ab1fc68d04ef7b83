"""Paints a text as a QR code."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter

_QUIET_ZONE = 4  # modules of white that a reader needs around the code
_ROUNDING = 0.04  # of the white square's side


def paint_qr_code(painter: QPainter, square: QRect, text: str) -> None:
    """Fill a square with the code, black on white. Its modules are whole pixels, to stay sharp."""
    import segno

    rows = segno.make_qr(text).matrix
    module = max(1, square.width() // (len(rows) + 2 * _QUIET_ZONE))
    margin = (square.width() - module * len(rows)) // 2
    radius = square.width() * _ROUNDING
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(Qt.GlobalColor.white)
    painter.drawRoundedRect(square, radius, radius)
    for y, row in enumerate(rows):
        for x, is_dark in enumerate(row):
            if is_dark:
                left = square.left() + margin + x * module
                top = square.top() + margin + y * module
                painter.fillRect(left, top, module, module, Qt.GlobalColor.black)
