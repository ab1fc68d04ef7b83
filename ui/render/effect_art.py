"""What each kind of effect looks like. A frame follows from its cue and its share of time alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QRadialGradient,
    QTransform,
)

from ui.kit import theme
from ui.render import door_art, effect_sprites
from ui.render.themes import Theme
from vtt.drawables.cues import Cue, CueKind

_STEEL = "#fff6df"
_FIRE = "#ff7a2e"
_BLOOD = "#ff4a36"
_PALE = "#cfd6e4"
_SPARKS = 26
_GOLDEN_ANGLE = 137.5  # degrees; it spreads them evenly, with no pattern
IMPACT = 0.2  # seconds from the start of a stroke until it lands


@dataclass(frozen=True)
class Surface:
    """The picture that effects are drawn on, in device pixels."""

    to_screen: QTransform
    cell: float
    unit: int  # the height of text that can be read from across the table
    free: QRectF  # the part that no overlay covers
    look: Theme
    turn: int = 0  # degrees, for those who read the turn order from another side


@dataclass(frozen=True)
class Placed:
    """A cue on a surface."""

    cue: Cue
    on: Surface

    @property
    def at(self) -> QPointF:
        return self.on.to_screen.map(QPointF(*self.cue.at))

    @property
    def line(self) -> QLineF:
        return QLineF(self.on.to_screen.map(QPointF(*self.cue.source)), self.at)

    @property
    def radius(self) -> float:
        """That of its token or area, but never too small to be noticed."""
        return max(self.cue.radius * self.on.to_screen.m11(), self.on.unit * 0.9)


@dataclass(frozen=True)
class Part:
    """One of the things that an effect draws."""

    paint: Callable[[QPainter, Placed, float], None]  # given its share of time, from 0 to 1
    box: Callable[[Placed], QRectF]  # around all that it ever paints
    delay: float  # seconds
    lasts: float
    still: float | None = None  # the share that stands for it with motion reduced; None drops it
    under_tokens: bool = False


def _eased(share: float) -> float:
    return 1 - (1 - min(1, max(0, share))) ** 3


def _fade(share: float, in_by: float, out_from: float) -> float:
    return max(0, min(1, share / in_by, (1 - share) / (1 - out_from)))


def _square(middle: QPointF, half: float) -> QRectF:
    return QRectF(middle.x() - half, middle.y() - half, 2 * half, 2 * half)


def _around(radii: float, placed: Placed) -> QRectF:
    return _square(placed.at, radii * placed.radius)


def _along(placed: Placed) -> QRectF:
    return _square(placed.line.p1(), placed.radius) | _square(placed.at, placed.radius)


def _pen(color: str, width: float) -> QPen:
    return QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap)


def _paint_swing(painter: QPainter, placed: Placed, share: float) -> None:
    """Draw a crescent that sweeps across the target, bowed away from the attacker."""
    painter.translate(placed.at)
    painter.rotate(-placed.line.angle() + 20)
    painter.scale(placed.radius, placed.radius)
    painter.setOpacity(_fade(share, 0.05, 0.7))
    painter.setClipRect(
        QRectF(-2, -1.6, 4, 3.2 * _eased(share * 2)), Qt.ClipOperation.IntersectClip
    )
    blade = QPainterPath(QPointF(-0.75, -1.5))
    blade.quadTo(1.15, 0, -0.75, 1.5)
    blade.quadTo(0.15, 0, -0.75, -1.5)
    painter.setPen(QPen(QColor(0, 0, 0, 120), 0.05))
    painter.setBrush(QColor(_STEEL))
    painter.drawPath(blade)


def _paint_ray(color: str, painter: QPainter, placed: Placed, share: float) -> None:
    """Draw a bolt that flies to the target, and the line that it leaves."""
    line = placed.line
    flown = min(1, share * 3)
    head = line.pointAt(flown)
    width = min(placed.radius / 6, placed.on.unit / 2.5)
    painter.setOpacity(_fade(share, 0.05, 0.5))
    start = line.pointAt(min(flown, 0.8 * placed.radius / max(line.length(), 1)))
    for pen in (
        QPen(QColor(0, 0, 0, 90), width * 1.8),
        _pen(color, width),
        _pen(_STEEL, width / 3),
    ):
        painter.setPen(pen)
        painter.drawLine(start, head)
    painter.drawImage(_square(head, placed.radius * 0.5), effect_sprites.glow(_STEEL))


def _paint_glow(color: str, painter: QPainter, placed: Placed, share: float) -> None:
    painter.setOpacity(_fade(share, 0.1, 0.35))
    painter.drawImage(_around(1.6 + 0.8 * _eased(share), placed), effect_sprites.glow(color))


def _paint_flash(painter: QPainter, placed: Placed, share: float) -> None:
    painter.setOpacity(0.75 * (1 - share))
    painter.drawImage(_around(1.25, placed), effect_sprites.glow("#ffffff"))


def _paint_sparks(
    color: str, reach: float, painter: QPainter, placed: Placed, share: float
) -> None:
    """Draw sparks that fly out to so many radii, each at its own pace."""
    out = placed.radius * reach * (0.3 + 0.7 * _eased(share))
    width = min(placed.radius / 9, placed.on.unit / 4) * (1.2 - share)
    painter.setOpacity(_fade(share, 0.05, 0.45))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.translate(placed.at)
    for spark in range(_SPARKS):
        painter.rotate(_GOLDEN_ANGLE)
        tip = out * (1 - 0.4 * spark / _SPARKS)
        tail = tip * (0.55 + 0.35 * share)
        widest = tail + (tip - tail) * 0.7
        corners = ((tail, 0), (widest, width), (tip, 0), (widest, -width))
        painter.drawPolygon([QPointF(*corner) for corner in corners])


def _paint_fire(painter: QPainter, placed: Placed, share: float) -> None:
    grown = 0.3 + 0.95 * _eased(share * 2)
    painter.setOpacity(0.9 * _fade(share, 0.08, 0.4))
    painter.drawImage(_around(grown, placed), effect_sprites.glow(_FIRE))
    painter.drawImage(_around(grown * 0.55, placed), effect_sprites.glow("#ffe9a8"))


def _outline(placed: Placed) -> QPolygonF:
    return placed.on.to_screen.map(QPolygonF([QPointF(*each) for each in placed.cue.outline]))


def _shape_box(placed: Placed) -> QRectF:
    margin = placed.on.unit
    return _outline(placed).boundingRect().adjusted(-margin, -margin, margin, margin)


def _paint_shape(painter: QPainter, placed: Placed, share: float) -> None:
    """Draw a wave of light that runs from an area's origin out to its edge."""
    outline = _outline(placed)
    farthest = max(QLineF(placed.at, corner).length() for corner in outline.toList())
    wave = QRadialGradient(placed.at, max(1, farthest * (0.2 + 1.1 * _eased(share * 2.5))))
    wave.setColorAt(0, QColor(255, 240, 200, 200))
    wave.setColorAt(0.75, QColor(255, 170, 70, 150))
    wave.setColorAt(1, QColor(255, 140, 50, 0))
    edge = _pen(theme.GLOW, placed.on.unit / 6)
    edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setOpacity(_fade(share, 0.05, 0.5))
    painter.setPen(edge)
    painter.setBrush(wave)
    painter.drawPolygon(outline)


def _paint_skull(painter: QPainter, placed: Placed, share: float) -> None:
    painter.setOpacity(0.85 * _fade(share, 0.1, 0.65))
    painter.drawImage(_around(1.9, placed), effect_sprites.glow("#2a0508"))
    painter.setOpacity(_fade(share, 0.1, 0.65))
    half = 1.1 + 0.7 * (1 - _eased(share * 5))
    painter.drawImage(_around(half, placed), effect_sprites.skull(round(placed.on.unit * 8)))


def _words(color: str, size: float, placed: Placed, share: float) -> list[tuple[QRectF, QImage]]:
    """Return the places and images of a cue's text and heading, clear of the overlays.

    The text's middle stays on its token: any higher, it would be read as the neighbour's.
    """
    cue = placed.cue
    unit = placed.on.unit
    unit = round(min(1.4 * unit, max(unit, placed.radius / 2)))  # it grows with a large token
    rows = ((cue.text, size if cue.text[1:2].isdigit() else 1.8), (cue.heading, 1.4))
    images = [
        effect_sprites.outlined(text, color, round(unit * high), placed.on.look)
        for text, high in rows
        if text
    ]
    rise = 0.5 * placed.radius
    height = sum(image.height() for image in images)
    foot = placed.at.y() - 0.15 * placed.radius + (images[0].height() / 2 if images else 0)
    foot = max(min(foot, placed.on.free.bottom()), placed.on.free.top() + height + rise)
    foot -= rise * _eased(share)
    across = placed.at.x()
    places = []
    for image in images:
        foot -= image.height()
        places.append((QRectF(QPointF(across - image.width() / 2, foot), image.size()), image))
    return places


def _paint_words(color: str, size: float, painter: QPainter, placed: Placed, share: float) -> None:
    painter.setOpacity(_fade(share, 0.05, 0.75))
    for place, image in _words(color, size, placed, share):
        painter.drawImage(place.topLeft().toPoint(), image)


def _words_box(color: str, size: float, placed: Placed) -> QRectF:
    box = QRectF()
    for share in (0, 1):
        for place, _ in _words(color, size, placed, share):
            box |= place
    return box


def _paint_door(opens: bool, painter: QPainter, placed: Placed, share: float) -> None:
    swung = _eased(share)
    door_art.paint_door(painter, placed.line, placed.on.cell, swung if opens else 1 - swung)


def _door_box(placed: Placed) -> QRectF:
    reach = max(door_art.REACH * placed.on.cell, placed.line.length() / 2) + 6
    return _square(placed.line.p1(), reach) | _square(placed.at, reach)


def _banner(placed: Placed) -> tuple[QTransform, QImage]:
    """Return the banner's image, and what takes it to the far edge of the free room."""
    on = placed.on
    room = on.free.size().transposed() if on.turn % 180 else on.free.size()
    image = effect_sprites.banner(
        placed.cue.heading, placed.cue.text, on.unit, int(room.width()), on.look
    )
    middle = on.free.center().toPoint()
    to_screen = QTransform.fromTranslate(middle.x(), middle.y()).rotate(on.turn)
    return to_screen.translate(-(image.width() // 2), on.unit - room.height() // 2), image


def _paint_banner(painter: QPainter, placed: Placed, share: float) -> None:
    to_screen, image = _banner(placed)
    painter.setTransform(to_screen)
    painter.setOpacity(_fade(share, 0.1, 0.8))
    painter.drawImage(0, 0, image)


def _banner_box(placed: Placed) -> QRectF:
    to_screen, image = _banner(placed)
    return to_screen.mapRect(QRectF(image.rect()))


def _rising(color: str, size: float = 2.5) -> Part:
    paint = partial(_paint_words, color, size)
    return Part(paint, partial(_words_box, color, size), IMPACT, 1.7, still=0.3)


def _glowing(color: str) -> Part:
    paint = partial(_paint_glow, color)
    return Part(paint, partial(_around, 2.4), IMPACT, 0.9, still=0.3, under_tokens=True)


def _sparks(color: str, reach: float) -> Part:
    return Part(partial(_paint_sparks, color, reach), partial(_around, reach * 1.1), IMPACT, 0.7)


_FLASH = Part(_paint_flash, partial(_around, 1.25), IMPACT, 0.22)
PARTS: dict[CueKind, tuple[Part, ...]] = {
    "swing": (Part(_paint_swing, partial(_around, 1.8), 0, 0.6, still=0.5),),
    "shot": (Part(partial(_paint_ray, theme.GLOW), _along, 0, 0.65, still=0.45),),
    "link": (Part(partial(_paint_ray, "#7cc4ff"), _along, 0, 0.65, still=0.45),),
    "burst": (
        Part(_paint_fire, partial(_around, 1.25), IMPACT, 1.1, still=0.5, under_tokens=True),
        _sparks(theme.GLOW, 1.3),
    ),
    "shape": (Part(_paint_shape, _shape_box, 0, 1.6, still=0.45, under_tokens=True),),
    "hurt": (_glowing(_BLOOD), _FLASH, _rising("#fff0e6")),
    "critical": (_glowing(_FIRE), _FLASH, _sparks(theme.GLOW, 3.4), _rising("#ffd45e", 3.5)),
    "healed": (_glowing(theme.GOOD), _rising("#8cf0b4")),
    "miss": (_rising(_PALE),),
    "success": (_rising("#8cf0b4"),),
    "failure": (_rising("#ff8a75"),),
    "death": (Part(_paint_skull, partial(_around, 1.9), 0.6, 1.7, still=0.5),),
    "door opens": (Part(partial(_paint_door, True), _door_box, 0, 0.6, under_tokens=True),),
    "door shuts": (Part(partial(_paint_door, False), _door_box, 0, 0.4, under_tokens=True),),
    "banner": (Part(_paint_banner, _banner_box, 0, 2.0, still=0.5),),
}
