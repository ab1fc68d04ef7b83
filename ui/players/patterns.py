"""What the display shows while it is being set up."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ui.kit import theme
from ui.players.lens import Lens
from ui.players.plates import unit_of

CARD_MM = 85.6, 53.98  # a bank card
GUESS = 2.0  # pixels to a millimetre, until it is measured


def bar_pixels(size: QSize) -> int:
    """Return the length of the bar that is measured with a ruler."""
    return size.width() // 2


def draw_pattern(size: QSize, lens: Lens) -> QImage:
    """Draw squares and a circle to set the corners by, and a bar and a card for the scale."""
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor("#101216"))
    whole = QRectF(image.rect())
    unit = unit_of(size)
    middle = whole.center()
    step = lens.cell or min(size.width(), size.height()) / 9
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.EDGE), 2))
        most = int(max(size.width(), size.height()) / max(step, 8))
        for number in range(-most, most):
            x, y = middle.x() + number * step, middle.y() + number * step
            painter.drawLines([QLineF(x, 0, x, whole.height()), QLineF(0, y, whole.width(), y)])
        painter.setPen(QPen(QColor("white"), 6))
        painter.drawRect(whole)
        painter.setPen(QPen(QColor("white"), 2))
        radius = min(middle.x(), middle.y()) * 0.9
        painter.drawEllipse(middle, radius, radius)
        bar = QRectF(0, 0, bar_pixels(size), unit)
        bar.moveCenter(QPointF(round(middle.x()), middle.y() * 1.55))
        painter.fillRect(bar, QColor(theme.ACCENT))
        scale = lens.pixels_a_mm or GUESS
        card = QRectF(0, 0, *(side * scale for side in CARD_MM))
        card.moveCenter(middle)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.SIDES["party"]))
        painter.drawRoundedRect(card, 3 * scale, 3 * scale)
        painter.setFont(theme.font(unit * 1.3, bold=True))
        painter.setPen(QColor(theme.INK))
        painter.drawText(card, Qt.AlignmentFlag.AlignCenter, "Bank card")
        painter.setPen(QColor("white"))
        painter.drawText(
            whole.adjusted(0, 4 * unit, 0, 0), Qt.AlignmentFlag.AlignHCenter, "This side up"
        )
    return image
