"""Draws the areas that stay on a map. Difficult ground is hatched, and what is hidden is dashed."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from ui.kit import theme
from vtt.drawables.gm import GmZoneView
from vtt.drawables.values import Stroke, ZoneView

_RIM = 0.05  # cells
_GLOW = (0.5, 0.32, 0.16)  # cells; strokes along the rim, of which the inner halves show
_HATCH = 1 / 3  # cells between lines
_LABEL = 12  # pixels high, at the least
_WIDEST_LABEL = 22  # times its height
_LABEL_GAP = 0.12  # of its height, below another
_ROUND = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin


@lru_cache(maxsize=256)
def _path_of(strokes: tuple[Stroke, ...]) -> QPainterPath:
    path = QPainterPath()
    for stroke in strokes:
        path.addPolygon(QPolygonF([QPointF(*each) for each in stroke]))
    return path


def zone_box(zone: ZoneView, to_screen: QTransform, cell: float, ratio: float) -> QRectF:
    """Return a box on the screen around a zone, without its label. `cell` is a cell's width."""
    box = to_screen.mapRect(
        _path_of(zone.ground).boundingRect() | _path_of(zone.rim).boundingRect()
    )
    margin = _RIM * cell + 4 * ratio
    return box.adjusted(-margin, -margin, margin, margin)


def label_boxes(
    zones: Iterable[ZoneView], to_screen: QTransform, cell: float, ratio: float = 1
) -> list[tuple[GmZoneView, QRectF]]:
    """Return each zone that has a label, with that label's place on the screen.

    A label hangs from its zone's top, or else just below the labels that are in its way.
    """
    placed: list[tuple[GmZoneView, QRectF]] = []
    for zone in sorted(labelled(zones), key=lambda each: (each.label_at[1], each.id)):
        box = _usual_label_box(zone, to_screen, cell, ratio)
        for other in sorted((taken for _, taken in placed), key=QRectF.top):
            if box.intersects(other):
                box.moveTop(other.bottom() + _LABEL_GAP * box.height())
        placed.append((zone, box))
    return placed


def _usual_label_box(zone: GmZoneView, to_screen: QTransform, cell: float, ratio: float) -> QRectF:
    height = _label_height(cell, ratio)
    width = QFontMetricsF(theme.font(height, bold=True)).horizontalAdvance(_words(zone, height))
    width += 1.2 * height
    top = to_screen.map(QPointF(*zone.label_at))
    return QRectF(top.x() - width / 2, top.y() - 0.4 * height, width, 1.6 * height)


def is_on_rim(zone: ZoneView, point: QPointF, reach: float) -> bool:
    """Return whether a point of the scene is that near to a zone's edge."""
    near = QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)
    ground = _path_of(zone.ground)
    return ground.intersects(near) and not ground.contains(near)


def paint_zones(
    painter: QPainter, zones: Sequence[ZoneView], to_screen: QTransform, cell: float, ratio: float
) -> None:
    """Draw zones, with a painter in the screen's pixels."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    part = painter.clipBoundingRect() if painter.hasClipping() else None
    for zone in zones:
        if part is None or zone_box(zone, to_screen, cell, ratio).intersects(part):
            _paint_zone(painter, zone, to_screen, cell, ratio)


def paint_zones_as_one(
    painter: QPainter, zones: Sequence[ZoneView], to_screen: QTransform, cell: float, ratio: float
) -> None:
    """Draw zones on a clear image, and that within the painter's clip.

    Each translucent coat rounds its colours. So they come out the same on a layer's own image as
    straight on the map only if they are laid as one.
    """
    around = QRectF()
    for zone in zones:
        around |= zone_box(zone, to_screen, cell, ratio) & painter.clipBoundingRect()
    part = around.toAlignedRect()
    if part.isEmpty():
        return
    image = QImage(part.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as on_image:
        on_image.translate(-part.topLeft())
        on_image.setClipRect(part)
        paint_zones(on_image, zones, to_screen, cell, ratio)
    painter.drawImage(part.topLeft(), image)


def labelled(zones: Iterable[ZoneView]) -> list[GmZoneView]:
    """Return the zones that have a label, which none of the players' has."""
    return [each for each in zones if isinstance(each, GmZoneView) and each.label]


def _paint_zone(
    painter: QPainter, zone: ZoneView, to_screen: QTransform, cell: float, ratio: float
) -> None:
    hidden = isinstance(zone, GmZoneView) and zone.hidden
    ground = to_screen.map(_path_of(zone.ground))
    rim = to_screen.map(_path_of(zone.rim))
    edge = _edge_color(zone)
    painter.fillPath(ground, _with_alpha(QColor(zone.color), _density(zone)))
    painter.save()
    painter.setClipPath(ground, Qt.ClipOperation.IntersectClip)
    if zone.slows:
        hatching = _hatching(ground.boundingRect(), to_screen, cell, max(ratio, cell / 40))
        painter.fillPath(hatching, _with_alpha(edge, 70 if hidden else 120))
    for width in () if hidden else _GLOW:
        glow = QPen(_with_alpha(edge, 26), width * cell, Qt.PenStyle.SolidLine, *_ROUND)
        painter.strokePath(rim, glow)
    painter.restore()
    width = max(1.5 * ratio, _RIM * cell)
    line = Qt.PenStyle.DashLine if hidden else Qt.PenStyle.SolidLine
    if not hidden:  # so that it shows on a floor of its own colour
        painter.strokePath(rim, QPen(QColor(0, 0, 0, 110), width + 2 * ratio, line, *_ROUND))
    painter.strokePath(rim, QPen(edge, width, line, *_ROUND))


def _density(zone: ZoneView) -> int:
    """Return the alpha of a zone's ground. The GM must see through even the thickest."""
    if not isinstance(zone, GmZoneView):
        return 228 if zone.blocks_sight else 64
    if zone.hidden:
        return 30
    return 140 if zone.blocks_sight else 56


def _edge_color(zone: ZoneView) -> QColor:
    """Return a zone's colour, made light enough to show against the fog."""
    color = QColor(zone.color)
    if color.lightness() >= 90:
        return color
    return QColor.fromHsl(color.hslHue(), color.hslSaturation(), 140)


def _with_alpha(color: QColor, alpha: int) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), alpha)


def _hatching(box: QRectF, to_screen: QTransform, cell: float, width: float) -> QPainterPath:
    """Return slanting strips across a box. They lie by the scene's corner, so they never creep.

    They are shapes to fill, since Qt shades a line by where the clip has cut it.
    """
    strips = QPainterPath()
    spacing = _HATCH * cell
    if spacing < 3:
        return strips
    corner = to_screen.dx() + to_screen.dy()
    first = math.floor((box.left() + box.top() - corner) / spacing)
    last = math.ceil((box.right() + box.bottom() - corner) / spacing)
    top = math.floor(box.top()) - 2
    bottom = math.ceil(box.bottom()) + 2
    half = width / math.sqrt(2)  # of a strip, measured across the screen
    for number in range(first, last + 1):
        total = corner + number * spacing  # of x and y, all along its middle
        corners = (-half, top), (half, top), (half, bottom), (-half, bottom)
        strips.addPolygon(QPolygonF([QPointF(total - y + aside, y) for aside, y in corners]))
        strips.closeSubpath()
    return strips


def _label_height(cell: float, ratio: float) -> float:
    return max(_LABEL * ratio, cell / 8)


def _words(zone: GmZoneView, height: float) -> str:
    metrics = QFontMetricsF(theme.font(height, bold=True))
    return metrics.elidedText(zone.label, Qt.TextElideMode.ElideMiddle, _WIDEST_LABEL * height)


def paint_label(
    painter: QPainter, zone: GmZoneView, box: QRectF, cell: float, ratio: float
) -> None:
    """Draw a zone's label in its place, with a painter in the screen's pixels."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    height = _label_height(cell, ratio)
    painter.setPen(QPen(_edge_color(zone), height / 10))
    painter.setBrush(QColor(16, 18, 22))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setFont(theme.font(height, bold=True))
    painter.setPen(QColor(theme.MUTED if zone.hidden else theme.TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _words(zone, height))
