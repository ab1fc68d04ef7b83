"""Draws tokens once, as pixmaps: a map redraws those many times faster than Python could paint."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPen, QPixmap

from ui.kit import theme
from ui.kit.cards import CENTRE, paint_health, paint_text
from vtt.drawables.gm import GmTokenDecor
from vtt.drawables.values import Badge, CharacterView, TokenDecor
from vtt.text.names import unnumbered

# A token is drawn on a square of this many units, of which its cell takes 100.
CANVAS = 128
_BADGE_PLACES = ((36, -36), (-36, -36), (0, -46), (-50, -2))
_BARE = TokenDecor()
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def token_pixmap(
    look: CharacterView,
    pixels: int,
    acting: bool = False,
    selected: bool = False,
    hidden: bool = False,
    trim: TokenDecor = _BARE,
) -> QPixmap:
    """Return a token's disc with all that is on it, so many pixels wide.

    What is not drawn is dropped first, so that tokens that look alike share a pixmap.
    """
    look = replace(look, name=_initials_and_number(look))
    trim = replace(trim, aura=None)
    return _draw_token(look, pixels, acting, selected, hidden, trim)


def _initials_and_number(look: CharacterView) -> str:
    """Return what a disc shows of its name, for when there is no room for the name beneath it."""
    stem = unnumbered(look.name)
    words = stem.split() or [""]
    initials = words[0][:2] if len(words) == 1 else words[0][0] + words[1][0]
    if look.icon:
        return ""
    number = look.name[len(stem) :]
    return number if look.portrait or look.side == "enemy" else initials + number


def face_pixmap(look: CharacterView, size: int, ratio: float) -> QPixmap:
    """Return the disc alone, for lists and sheets."""
    pixels = round(size * ratio * CANVAS / 92)
    edge = (pixels - round(size * ratio)) // 2
    plain = CharacterView(look.name, look.side, look.portrait, out=look.out, icon=look.icon)
    face = token_pixmap(plain, pixels).copy(edge, edge, pixels - 2 * edge, pixels - 2 * edge)
    face.setDevicePixelRatio(ratio)
    return face


@lru_cache(maxsize=1024)
def _draw_token(
    look: CharacterView, pixels: int, acting: bool, selected: bool, hidden: bool, trim: TokenDecor
) -> QPixmap:
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(_SMOOTH)
        painter.translate(pixels / 2, pixels / 2)
        painter.scale(pixels / CANVAS, pixels / CANVAS)
        _paint_disc(painter, look, hidden)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if acting:
            painter.setPen(QPen(QColor(theme.ACCENT), 7))
            painter.drawEllipse(QPointF(), 52, 52)
        if selected:
            painter.setPen(QPen(QColor("white"), 3.5))
            painter.drawEllipse(QPointF(), 60 if acting else 51, 60 if acting else 51)
        if trim.facing is not None:
            _paint_spike(painter, trim.facing, theme.TEXT, 14, 20)
        if look.health is not None and not look.out:
            paint_health(painter, QRectF(-38, 35, 76, 12), look.health)
        if look.note:
            plate = QRect(-50, 9 if look.health is not None else 22, 100, 25)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(16, 18, 22, 235))
            painter.drawRoundedRect(plate, 10, 10)
            paint_text(painter, plate, look.note, theme.font(20, True), theme.TEXT, CENTRE)
        _paint_badges(painter, look.badges)
        if trim.height:
            _paint_tag(painter, QPoint(-22, 20), trim.height)
        if isinstance(trim, GmTokenDecor) and trim.locked:
            _paint_badge(painter, 52, -2, "lock", theme.MUTED)
        if hidden and look.portrait:
            _paint_badge(painter, -36, 30, "eye-off")
    return pixmap


def _paint_disc(painter: QPainter, look: CharacterView, hidden: bool) -> None:
    """Draw the portrait, icon or initials, the rim, the number, and a cross if it is out."""
    initials, _, number = look.name.partition(" ")
    painter.setOpacity(0.6 if hidden or (look.out and not look.icon) else 1)
    # A side is told by its rim too: spiked for enemies, and double for the neutral.
    if look.side == "enemy" and not look.out:
        for degrees in (45, 135, 225, 315):
            _paint_spike(painter, degrees, theme.BAD, 9, 14)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.PANEL))
    painter.drawEllipse(QPointF(), 43, 43)
    if look.portrait:
        circle = QPainterPath()
        circle.addEllipse(QPointF(), 42, 42)
        side = max(1, round(84 * painter.transform().m11()))
        fit = Qt.AspectRatioMode.IgnoreAspectRatio
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.setClipPath(circle)
        painter.drawImage(
            QRectF(-42, -42, 84, 84), QImage.fromData(look.portrait).scaled(side, side, fit, smooth)
        )
        painter.setClipping(False)
    elif hidden or look.icon or look.side == "enemy":
        theme.icon("eye-off" if hidden else look.icon or "skull", theme.TEXT).paint(
            painter, QRect(-26, -28, 52, 52)
        )
    else:
        paint_text(
            painter, QRect(-40, -42, 80, 80), initials, theme.font(33, True), theme.TEXT, CENTRE
        )
    ring = QPen(QColor(theme.FAINT if look.out else theme.SIDES[look.side]), 6)
    ring.setStyle(Qt.PenStyle.DotLine if hidden else Qt.PenStyle.SolidLine)
    painter.setPen(ring)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(), 42, 42)
    if look.side == "neutral" and not look.out:
        painter.setPen(QPen(ring.color(), 2))
        painter.drawEllipse(QPointF(), 35, 35)
    painter.setOpacity(1)
    if number:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.TEXT))
        plate = QRect(0, 0, 16 + 15 * len(number), 31)
        plate.moveBottomRight(QPoint(45, 8 if look.note else 36))
        painter.drawRoundedRect(plate, 15, 15)
        paint_text(painter, plate, number, theme.font(24, True), theme.INK, CENTRE)
    if look.out and not look.icon:
        painter.setPen(QPen(QColor(theme.BAD), 7, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(-26, -26, 26, 26)
        painter.drawLine(-26, 26, 26, -26)


def _paint_badges(painter: QPainter, badges: tuple[Badge, ...]) -> None:
    """Draw the conditions' icons. If they are too many, the last place says that there are more."""
    overflows = len(badges) > len(_BADGE_PLACES)
    for badge, (x, y) in zip(badges, _BADGE_PLACES, strict=False):
        if overflows and (x, y) == _BADGE_PLACES[-1]:
            _paint_badge(painter, x, y, "dots-horizontal")
            continue
        _paint_badge(painter, x, y, badge.icon)
        if badge.rounds:
            inward = 13 if x <= 0 else -15
            _paint_tag(painter, QPoint(round(x * 0.92) + inward, y + 15), str(badge.rounds))


def _paint_spike(painter: QPainter, degrees: float, color: str, half: int, length: int) -> None:
    """Draw a triangle on the rim."""
    painter.save()
    painter.rotate(degrees)
    painter.setPen(QPen(QColor(theme.INK), 1.5))
    painter.setBrush(QColor(color))
    painter.drawPolygon([QPointF(42, -half), QPointF(42 + length, 0), QPointF(42, half)])
    painter.restore()


def _paint_tag(painter: QPainter, middle: QPoint, text: str) -> None:
    """Draw a few characters on a dark plate."""
    font = theme.font(21, True)
    plate = QRect(0, 0, min(80, QFontMetrics(font).horizontalAdvance(text) + 10), 24)
    plate.moveCenter(middle)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(plate, 9, 9)
    paint_text(painter, plate, text, font, theme.TEXT, CENTRE)


def _paint_badge(painter: QPainter, x: int, y: int, icon: str, color: str = theme.ACCENT) -> None:
    painter.setPen(QPen(QColor(theme.INK), 2))
    painter.setBrush(QColor(color))
    painter.drawEllipse(QPointF(x * 0.92, y), 17, 17)
    theme.icon(icon, theme.INK).paint(painter, QRect(round(x * 0.92) - 13, y - 13, 26, 26))


@lru_cache(maxsize=1024)
def name_pixmap(name: str, size: int, widest: int, ratio: float, dim: bool) -> QPixmap:
    """Return a name on a dark plate, in smaller type or cut short if it is wider than `widest`."""
    font = theme.font(size)
    if QFontMetrics(font).horizontalAdvance(name) > widest - 6:
        font = theme.font(size - 2)
    metrics = QFontMetrics(font)
    name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, widest - 6)
    plate = QRect(0, 0, min(metrics.horizontalAdvance(name) + size, widest), metrics.height() + 2)
    pixmap = QPixmap(plate.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(_SMOOTH)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 18, 22, 150 if dim else 225))
        painter.drawRoundedRect(plate, 5, 5)
        paint_text(
            painter,
            plate.adjusted(2, 0, -2, 0),
            name,
            font,
            theme.MUTED if dim else theme.TEXT,
            CENTRE,
        )
    return pixmap
