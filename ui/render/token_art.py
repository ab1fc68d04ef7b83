"""Draws tokens once, as pixmaps: a map redraws those many times faster than Python could paint."""

import zlib
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPainter,
    QPen,
    QPixmap,
    QRadialGradient,
    QTransform,
)

from ui.kit import theme
from ui.kit.cards import CENTRE, paint_text
from ui.render.kept_pixmaps import kept
from vtt.drawables.gm import GmTokenDecor
from vtt.drawables.values import Badge, CharacterView, TokenDecor
from vtt.text.names import unnumbered

# A token is drawn on a square of this many units, of which its cell takes 100.
CANVAS = 128
_FIGURE = 124  # the circle in which a figure turns
_BADGE_PLACES = ((36, -33), (-36, -33), (-41, 2), (0, -38))
_BADGE_COLORS = ("#ffd166", "#8ee6a8", "#8fd0ff", "#d7b3ff", "#ffa8c5", "#ffb37a", "#7fe7e0")
_BARE = TokenDecor()
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


class _Body(NamedTuple):
    """All that decides how a token looks under its hit points. Copies of a monster share it."""

    look: CharacterView  # with its initials for a name
    pixels: int
    acting: bool
    selected: bool
    hidden: bool
    facing: float | None


def token_pixmap(
    look: CharacterView,
    pixels: int,
    acting: bool = False,
    selected: bool = False,
    hidden: bool = False,
    trim: TokenDecor = _BARE,
    name: str | None = None,
) -> QPixmap:
    """Return a token's disc with all that is on it, so many pixels wide, perhaps by another name.

    It is built up in stages, each of which is kept, so a horde's members differ only in the last.
    """
    return _draw_token(look, pixels, acting, selected, hidden, trim, name or look.name)


def rim_color(look: CharacterView) -> str:
    """Return the colour by which a character is known: its own, or else its side's."""
    if look.out and not (look.icon and look.color):
        return theme.FAINT
    return look.color or theme.SIDES[look.side]


def disc_brush(look: CharacterView, disc: QRectF) -> QBrush:
    """Return the ground of a face, in its rim's hue: light behind art, which is often dark."""
    rim = QColor(rim_color(look))
    hue = max(0, rim.hsvHueF())
    saturation = min(rim.hsvSaturationF(), 0.35 if look.portrait else 0.75)
    gradient = QRadialGradient(disc.center() - QPointF(0, disc.height() / 6), disc.width() * 0.7)
    for stop, value in enumerate((0.85, 0.5) if look.portrait else (0.5, 0.16)):
        gradient.setColorAt(stop, QColor.fromHsvF(hue, saturation, value))
    return QBrush(gradient)


def _initials_and_number(look: CharacterView, name: str) -> tuple[str, str]:
    """Return what a disc shows of its name, for when there is no room for the name beneath it."""
    stem = unnumbered(name)
    words = stem.split() or [""]
    initials = words[0][:2] if len(words) == 1 else words[0][0] + words[1][0]
    if look.icon:
        return "", ""
    return "" if look.portrait or look.side == "enemy" else initials, name[len(stem) + 1 :]


def face_pixmap(look: CharacterView, size: int, ratio: float) -> QPixmap:
    """Return the disc alone, for lists and sheets."""
    pixels = round(size * ratio * CANVAS / 92)
    edge = (pixels - round(size * ratio)) // 2
    plain = replace(look, health=None, badges=(), note="", figure=None)
    face = token_pixmap(plain, pixels).copy(edge, edge, pixels - 2 * edge, pixels - 2 * edge)
    face.setDevicePixelRatio(ratio)
    return face


@kept(megabytes=48)
def _draw_token(
    look: CharacterView,
    pixels: int,
    acting: bool,
    selected: bool,
    hidden: bool,
    trim: TokenDecor,
    name: str,
) -> QPixmap:
    initials, number = _initials_and_number(look, name)
    is_down = look.down or look.health == 0
    plain = replace(look, name=initials, health=None, badges=(), note="", down=is_down)
    body = _Body(plain, pixels, acting, selected, hidden, trim.facing)
    plate = _number_plate(len(number), bool(look.note))
    health = None if look.out else look.health
    pixmap = _draw_unnumbered(body, health, len(number), bool(look.note)).copy()
    with _painter_on(pixmap) as painter:
        if number:
            painter.setFont(_bold(24))
            painter.setPen(QColor(theme.INK))
            painter.drawText(plate, CENTRE, number)
        if look.note:
            plate = QRect(-50, 9 if look.health is not None else 22, 100, 25)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(16, 18, 22, 235))
            painter.drawRoundedRect(plate, 10, 10)
            paint_text(painter, plate, look.note, _bold(20), theme.TEXT, CENTRE)
        if not look.out:
            _paint_badges(painter, look.badges)
        if trim.height:
            _paint_tag(painter, QPoint(-22, 20), trim.height)
        if isinstance(trim, GmTokenDecor) and trim.locked:
            _paint_badge(painter, 52, -2, "lock", theme.MUTED)
        if hidden and (look.portrait or look.figure):
            _paint_badge(painter, -36, 30, "eye-off")
    return pixmap


@kept(megabytes=12)
def _draw_unnumbered(body: _Body, health: float | None, digits: int, has_note: bool) -> QPixmap:
    """Return a body with its hit points, and a blank plate for the number that tells it apart."""
    pixmap = _draw_body(body).copy()
    with _painter_on(pixmap) as painter:
        if health is not None:
            _paint_health(painter, health)
        if digits:
            painter.setPen(QPen(QColor(theme.INK), 2))
            painter.setBrush(QColor(theme.MUTED if body.look.out else theme.TEXT))
            painter.drawRoundedRect(_number_plate(digits, has_note), 15, 15)
    return pixmap


@kept(megabytes=12)
def _draw_body(body: _Body) -> QPixmap:
    look, pixels, acting, selected, hidden, facing = body
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with _painter_on(pixmap) as painter:
        if acting:
            _paint_turn_ring(painter)
        if look.figure:
            _paint_figure(painter, look, look.figure, facing, hidden)
        else:
            _paint_disc(painter, look, hidden)
        if selected:
            painter.setPen(QPen(QColor("white"), 3.5))
            painter.drawEllipse(QPointF(), 55 if acting else 49, 55 if acting else 49)
        if facing is not None and not look.figure:
            _paint_spike(painter, facing, theme.TEXT, 14, 20)
    return pixmap


def _painter_on(pixmap: QPixmap) -> QPainter:
    """Return a painter whose units are the canvas's, from the middle of a token's pixmap."""
    pixels = pixmap.width()
    painter = QPainter(pixmap)
    painter.setRenderHints(_SMOOTH)
    painter.setTransform(QTransform(pixels / CANVAS, 0, 0, pixels / CANVAS, pixels / 2, pixels / 2))
    return painter


@cache
def _bold(size: int) -> QFont:
    return theme.font(size, True)


def _paint_disc(painter: QPainter, look: CharacterView, hidden: bool) -> None:
    """Draw the portrait, icon or initials, and the rim.

    The fallen are grey and lie on their side. The dead are smaller too, and crossed out.
    """
    dead = look.out and not look.icon
    fallen = dead or look.down or look.health == 0
    painter.save()
    painter.setOpacity(0.6 if hidden else 1)
    if dead:
        painter.scale(0.84, 0.84)
    # A side is told by its rim too: spiked for enemies, and double for the neutral.
    if look.side == "enemy" and not look.out:
        for degrees in (45, 135, 225, 315):
            _paint_spike(painter, degrees, rim_color(look), 9, 14)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 150))  # sets it off from a bright floor
    painter.drawEllipse(QPointF(), 47, 47)
    face = draw_face(look, max(1, round(84 * painter.transform().m11())), hidden)
    brush = QBrush(greyed(face) if fallen else face)
    turn = QTransform().rotate(-70 if fallen else 0).translate(-42, -42)
    brush.setTransform(turn.scale(84 / face.width(), 84 / face.width()))
    ring = QPen(QColor(rim_color(look)), 6)
    ring.setStyle(Qt.PenStyle.DotLine if hidden else Qt.PenStyle.SolidLine)
    painter.setPen(ring)
    painter.setBrush(brush)
    painter.drawEllipse(QPointF(), 42, 42)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if look.side == "neutral" and not look.out:
        painter.setPen(QPen(ring.color(), 2))
        painter.drawEllipse(QPointF(), 35, 35)
    if dead:
        _cross_out(painter)
    painter.restore()


def _paint_figure(
    painter: QPainter, look: CharacterView, figure: bytes, facing: float | None, hidden: bool
) -> None:
    """Draw a token as it is seen from above. A creature stands on a thin ring of its colour."""
    dead = look.out and not look.icon
    painter.save()
    painter.setOpacity(0.6 if hidden else 1)
    if not look.out:
        line = Qt.PenStyle.DotLine if hidden else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(rim_color(look)), 3, line))
        painter.setBrush(QColor(0, 0, 0, 50))
        painter.drawEllipse(QPointF(), 44, 44)
    side = _FIGURE * (0.84 if dead else 1)
    image = _scaled_portrait(figure, max(1, round(side * painter.transform().m11())))
    if dead or look.down or look.health == 0:
        grey = greyed(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
        grey.setAlphaChannel(image.convertToFormat(QImage.Format.Format_Alpha8))
        image = grey
    painter.save()
    painter.rotate(0 if facing is None else facing - 90)  # its art faces down
    painter.drawImage(QRectF(-side / 2, -side / 2, side, side), image)
    painter.restore()
    if dead:
        _cross_out(painter)
    painter.restore()


def _cross_out(painter: QPainter) -> None:
    painter.setPen(QPen(QColor(theme.BAD).darker(135), 7, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(-24, -24, 24, 24)
    painter.drawLine(-24, 24, 24, -24)


def draw_face(look: CharacterView, side: int, hidden: bool) -> QImage:
    """Return the square, so many pixels wide, that shows inside the rim."""
    face = QImage(side, side, QImage.Format.Format_RGB32)
    square = QRect(-42, -42, 84, 84)
    with QPainter(face) as painter:
        painter.setRenderHints(_SMOOTH)
        painter.fillRect(face.rect(), disc_brush(look, QRectF(face.rect())))
        if look.portrait:
            painter.drawImage(0, 0, _scaled_portrait(look.portrait, side))
            return face
        painter.setWindow(square)
        if hidden or look.icon or look.side == "enemy":
            icon = theme.icon(
                "eye-off" if hidden else look.icon or look.emblem or "skull", theme.TEXT
            )
            icon.paint(painter, QRect(-26, -28, 52, 52))
        else:
            initials = look.name.partition(" ")[0]
            paint_text(painter, square, initials, _bold(34), "white", CENTRE)
    return face


@lru_cache(maxsize=128)
def _scaled_portrait(portrait: bytes, side: int) -> QImage:
    fit = Qt.AspectRatioMode.IgnoreAspectRatio
    smooth = Qt.TransformationMode.SmoothTransformation
    return QImage.fromData(portrait).scaled(side, side, fit, smooth)


def greyed(face: QImage) -> QImage:
    grey = face.convertToFormat(QImage.Format.Format_Grayscale8).convertToFormat(face.format())
    with QPainter(grey) as painter:
        painter.fillRect(grey.rect(), QColor(0, 0, 0, 95))
    return grey


def _paint_turn_ring(painter: QPainter) -> None:
    """Draw the ring of the one who acts, with a glow that fades outwards."""
    glow = QRadialGradient(QPointF(), CANVAS / 2)
    color = QColor(theme.GLOW)
    for stop, alpha in ((0.68, 0), (0.72, 230), (1, 0)):
        color.setAlpha(alpha)
        glow.setColorAt(stop, color)
    painter.fillRect(QRectF(-CANVAS / 2, -CANVAS / 2, CANVAS, CANVAS), glow)
    painter.setPen(QPen(QColor(theme.GLOW), 5))
    painter.drawEllipse(QPointF(), 50, 50)


def _paint_health(painter: QPainter, health: float) -> None:
    """Draw hit points as an arc along the foot of the rim, which empties towards the left."""
    circle = QRectF(-44, -44, 88, 88)
    painter.setPen(QPen(QColor(theme.INK), 13, c=Qt.PenCapStyle.RoundCap))
    painter.drawArc(circle, 215 * 16, 110 * 16)
    if health > 0:
        painter.setPen(QPen(theme.health_color(health), 8, c=Qt.PenCapStyle.RoundCap))
        painter.drawArc(circle, 215 * 16, max(16, round(110 * 16 * health)))


def _number_plate(digits: int, has_note: bool) -> QRect:
    width = 16 + 15 * digits
    return QRect(51 - width, -20 if has_note else 0, width, 31)


def _paint_badges(painter: QPainter, badges: tuple[Badge, ...]) -> None:
    """Draw the conditions' icons. If they are too many, the last place says that there are more."""
    overflows = len(badges) > len(_BADGE_PLACES)
    for badge, (x, y) in zip(badges, _BADGE_PLACES, strict=False):
        if overflows and (x, y) == _BADGE_PLACES[-1]:
            _paint_badge(painter, x, y, "dots-horizontal")
            continue
        _paint_badge(painter, x, y, badge.icon, _badge_color(badge.icon))
        if badge.rounds:
            outward = 16 if x >= 0 else -16  # clear of the face
            _paint_tag(painter, QPoint(round(x * 0.92) + outward, y - 19), str(badge.rounds))


def _badge_color(icon: str) -> str:
    """Return a colour that is always the same for an icon. From afar, it is seen first."""
    return _BADGE_COLORS[zlib.crc32(icon.encode()) % len(_BADGE_COLORS)]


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
    font = _bold(21)
    plate = QRect(0, 0, min(80, QFontMetrics(font).horizontalAdvance(text) + 10), 24)
    plate.moveCenter(middle)
    plate.moveLeft(max(-CANVAS // 2, min(plate.left(), CANVAS // 2 - plate.width())))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(plate, 9, 9)
    paint_text(painter, plate, text, font, theme.TEXT, CENTRE)


def _paint_badge(painter: QPainter, x: int, y: int, icon: str, color: str = theme.ACCENT) -> None:
    painter.setPen(QPen(QColor(theme.INK), 2))
    painter.setBrush(QColor(color))
    painter.drawEllipse(QPointF(x * 0.92, y), 17, 17)
    theme.icon(icon, theme.INK).paint(painter, QRect(round(x * 0.92) - 13, y - 13, 26, 26))
