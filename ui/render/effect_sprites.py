"""The small images that effects are made of. Each is drawn once, so that a frame only copies it."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QRadialGradient,
)

from ui.kit import theme
from ui.kit.cards import CENTRE
from ui.render.themes import Theme

_GLOW_SIZE = 192


@lru_cache(maxsize=16)
def glow(color: str) -> QImage:
    """Return a soft round light, to be stretched to any size."""
    image = _clear(_GLOW_SIZE, _GLOW_SIZE)
    light = QRadialGradient(QRectF(image.rect()).center(), _GLOW_SIZE / 2)
    for at, alpha in ((0, 255), (0.45, 200), (0.75, 60), (1, 0)):
        light.setColorAt(at, _with_alpha(color, alpha))
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), light)
    return image


@lru_cache(maxsize=64)
def outlined(text: str, color: str, size: int, look: Theme) -> QImage:
    """Return bold text with a dark outline, which reads on any map."""
    path = QPainterPath()
    path.addText(0, 0, look.font(size, bold=True), text)
    edge = size / 12
    box = path.boundingRect().adjusted(-edge - 1, -edge - 1, edge + 1, edge + 1)
    image = _clear(round(box.width()), round(box.height()))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-box.topLeft())
        painter.strokePath(path, QPen(QColor("#0b0c0f"), 2 * edge, j=Qt.PenJoinStyle.RoundJoin))
        painter.fillPath(path, QColor(color))
    return image


@lru_cache(maxsize=4)
def skull(size: int) -> QImage:
    """Return a white skull with a dark edge."""
    image = _clear(size, size)
    edge = max(1, size // 28)
    inner = image.rect().adjusted(edge, edge, -edge, -edge)
    with QPainter(image) as painter:
        for across, down in ((-edge, -edge), (edge, -edge), (-edge, edge), (edge, edge)):
            theme.icon("skull", theme.INK).paint(painter, inner.translated(across, down))
        theme.icon("skull", "#f4efe4").paint(painter, inner)
    return image


@lru_cache(maxsize=4)
def banner(heading: str, text: str, unit: int, widest: int, look: Theme) -> QImage:
    """Return a dark ribbon that fades out at its ends, with a line or two on it."""
    rows = [(heading, 2.6, look.accent), (text, 1.6 if heading else 2.1, look.text)]
    lines = [(words, look.title_font(unit * size), color) for words, size, color in rows if words]
    longest = max(QFontMetrics(font).horizontalAdvance(words) for words, font, _ in lines)
    width = min(widest, longest + 12 * unit)
    image = _clear(width, sum(QFontMetrics(font).height() for _, font, _ in lines) + unit)
    rule = unit / 10
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), _fading(width, look.plate, 235))
        for top in (0, image.height() - rule):
            painter.fillRect(QRectF(0, top, width, rule), _fading(width, look.accent, 255))
        painter.translate(0, unit / 2)
        for words, font, color in lines:
            metrics = QFontMetrics(font)
            shown = metrics.elidedText(words, Qt.TextElideMode.ElideRight, width - 4 * unit)
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(QRectF(0, 0, width, metrics.height()), CENTRE, shown)
            painter.translate(0, metrics.height())
    return image


def _fading(width: int, color: str, alpha: int) -> QLinearGradient:
    gradient = QLinearGradient(QPointF(0, 0), QPointF(width, 0))
    for at, own in ((0, 0), (0.2, alpha), (0.8, alpha), (1, 0)):
        gradient.setColorAt(at, _with_alpha(color, own))
    return gradient


def _with_alpha(color: str, alpha: int) -> QColor:
    result = QColor(color)
    result.setAlpha(alpha)
    return result


def _clear(width: int, height: int) -> QImage:
    image = QImage(max(1, width), max(1, height), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image
