"""What all overlays are made of: a size of type that suits the screen, and a clear image."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

from ui.kit.theme import health_color
from ui.render.themes import Theme

_SMALLEST_SHARE = 0.72  # of its size, to which a name shrinks before it is cut
_TRACK = QColor(255, 255, 255, 46)


def unit_of(size: QSize) -> int:
    """Return the height of text that can be read from across a table, on a screen of that size."""
    return max(12, min(size.width(), size.height()) // 46)


@dataclass(frozen=True)
class Room:
    """The space that an overlay may take, as one who sits at its side sees it, and its look."""

    size: QSize
    unit: int
    theme: Theme


def new_image(width: int, height: int, paint: Callable[[QPainter, QRect], None]) -> QImage:
    """Return a clear image of that size, once `paint` has drawn on it."""
    image = QImage(max(1, width), max(1, height), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        paint(painter, image.rect())
    return image


def width_of(text: str, font: QFont) -> int:
    """Return the width that a line needs, not to be cut."""
    return QFontMetrics(font).horizontalAdvance(text) + 2 if text else 0


def shrunk(font: QFont, text: str, width: float) -> QFont:
    """Return a font made smaller, within reason, so that a line fits a width."""
    fitted = QFont(font)
    least = font.pixelSize() * _SMALLEST_SHARE
    while width_of(text, fitted) > width and fitted.pixelSize() - 1 >= least:
        fitted.setPixelSize(fitted.pixelSize() - 1)
    return fitted


def paint_health_bar(painter: QPainter, bar: QRectF, health: float, theme: Theme) -> None:
    """Paint a bar filled to `health`, from 0 to 1, on a track that shows against a plate."""
    radius = bar.height() * min(0.5, theme.rounding)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_TRACK)
    painter.drawRoundedRect(bar, radius, radius)
    if health > 0:
        painter.setBrush(health_color(health))
        width = max(bar.height(), bar.width() * min(1, health))
        painter.drawRoundedRect(QRectF(bar.x(), bar.y(), width, bar.height()), radius, radius)
