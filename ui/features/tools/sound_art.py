"""How a placed sound is drawn on the GM's map: its range, its badge, and how it is heard."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QRadialGradient

from ui.kit import theme
from ui.kit.cards import CENTRE
from ui.render.wall_art import badge
from vtt.records.placed_sounds import PlacedSound
from vtt.views.hearing import Heard

BADGE_RADIUS = 13  # screen pixels
_COLOR = "#7cc4ff"
_CLEAR = 0.25  # the most muffling that is not worth a word
_WIDEST_NAME = 150


def how_heard(placed: PlacedSound, heard: Heard | None) -> str:
    """Return a few words on how the party hears a sound. `heard` is None if nobody listens."""
    if not placed.on:
        return "off"
    if heard is None:
        return "no hero to hear it"
    if not (heard.share and placed.volume):
        return "not heard"
    loudness = f"{max(heard.share, 0.01):.0%}"
    return f"{loudness}, muffled" if heard.muffling > _CLEAR else loudness


def paint_range(painter: QPainter, placed: PlacedSound, is_selected: bool) -> None:
    """Ring the ground on which a sound is heard. The selected one's is tinted too."""
    middle = QPointF(*placed.at)
    color = QColor(_COLOR if placed.on else theme.FAINT)
    color.setAlpha(255 if is_selected else 150)
    pen = QPen(color, 2 if is_selected else 1)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if is_selected:
        glow = QRadialGradient(middle, placed.reach)
        for place, alpha in ((0, 100), (0.5, 40), (1, 8)):
            color.setAlpha(alpha)
            glow.setColorAt(place, color)
        painter.setBrush(glow)
    painter.drawEllipse(middle, placed.reach, placed.reach)


def paint_badge(
    painter: QPainter, middle: QPointF, placed: PlacedSound, heard: Heard | None, ratio: float
) -> None:
    """Draw a sound's badge in screen pixels, with an arc round it as long as it is loud."""
    icon, color = ("volume-high", _COLOR) if placed.on else ("volume-off", theme.FAINT)
    box = QRectF(0, 0, 2 * BADGE_RADIUS, 2 * BADGE_RADIUS)
    box.moveCenter(middle)
    painter.drawPixmap(box.toRect(), badge(icon, color, round(BADGE_RADIUS * ratio)))
    if placed.on and heard and heard.share:
        ring = box.adjusted(-2, -2, 2, 2)
        painter.setPen(QPen(QColor(theme.INK), 6))
        painter.drawArc(ring, 0, 360 * 16)
        painter.setPen(QPen(QColor(theme.GOOD), 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawArc(ring, 90 * 16, -round(heard.share * 360 * 16))


def paint_caption(painter: QPainter, middle: QPointF, name: str, words: str) -> None:
    """Write a sound's name, and how it is heard, under its badge."""
    font = theme.font(12)
    metrics = QFontMetrics(font)
    text = f"{metrics.elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)} · {words}"
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 2)
    box.moveCenter(middle + QPointF(0, BADGE_RADIUS + 8 + box.height() / 2))
    plate = QColor(theme.INK)
    plate.setAlpha(220)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(plate)
    painter.drawRoundedRect(box, 5, 5)
    painter.setFont(font)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(box, CENTRE, text)
