"""Draws rulers, templates, pings and the pointer, alike in both windows."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QRegion,
    QTransform,
)

from ui.kit import theme
from ui.render.cell_outline import region_path
from ui.render.kept_pixmaps import kept
from vtt.drawables.players import PlayersMark
from vtt.drawables.values import Mark
from vtt.geometry.areas import CONE
from vtt.geometry.grid import Point

_PING = 5.0  # its widest ring, in text heights
_AREAS = ("circle", "cone", "line", "box")
_WAYS = ("ruler", "path")
_STRETCH = 100  # pixels; a slanting line is covered by boxes that are about so thick
_MOST_STRETCHES = 8
_PLATE_TOPS = (-2.6, -4.4, -0.8, 1.0)  # below a mark's end, in text heights; the best first
AnyMark = Mark | PlayersMark


class _Paths(NamedTuple):
    """A mark on the screen. A drag's frame asks for it several times, so the last are kept."""

    shape: QPainterPath
    cells: QPainterPath
    cut_shape: QPainterPath  # what walls leave of it
    box: QRectF


def mark_parts(mark: AnyMark, to_screen: QTransform, unit: float, room: QSize) -> list[QRect]:
    """Return boxes that hold all that a mark paints. `unit` is the height of its text.

    Those of a way follow its line, since one box round a long drag would be most of the screen.
    """
    if mark.kind in _WAYS and not (mark.cells or mark.fill) and len(mark.via) < _MOST_STRETCHES:
        points = [to_screen.map(QPointF(*each)) for each in (mark.start, *mark.via, mark.end)]
        parts = _boxes_along([(each.x(), each.y()) for each in points], unit / 4 + 3)
    else:
        pad = unit * (_PING + 1 if mark.kind == "ping" else 1)
        parts = [_paths(mark, to_screen).box.adjusted(-pad, -pad, pad, pad).toAlignedRect()]
    return parts + _word_parts(mark, to_screen, unit, room)


def words_disturbed(
    marks: Iterable[AnyMark], changed: QRectF, to_screen: QTransform, unit: float, room: QSize
) -> list[QRect]:
    """Return what else to repaint when tokens change in a part of the scene.

    A mark's words keep off the tokens' names, so they may move when a name does.
    """
    near = to_screen.mapRect(changed).toAlignedRect().adjusted(-2, -2, 2, 2)
    parts = (part for mark in marks for part in _word_parts(mark, to_screen, unit, room))
    return [part for part in parts if part.intersects(near)]


def _word_parts(mark: AnyMark, to_screen: QTransform, unit: float, room: QSize) -> list[QRect]:
    """Return one box round all the places that a mark's words may have, or none without words."""
    text = _text(mark)
    if not text:
        return []
    places = _plate_places(text, to_screen.map(QPointF(*mark.end)), unit, room)
    return [reduce(QRectF.united, places).toAlignedRect().adjusted(-2, -2, 2, 2)]


def _boxes_along(points: list[Point], pad: float) -> list[QRect]:
    boxes = []
    for (x, y), (to_x, to_y) in pairwise(points):
        thickness = min(abs(to_x - x), abs(to_y - y))
        count = min(int(thickness / _STRETCH) + 1, _MOST_STRETCHES)
        across = (to_x - x) / count
        down = (to_y - y) / count
        left = x + min(across, 0) - pad
        top = y + min(down, 0) - pad
        size = abs(across) + 2 * pad, abs(down) + 2 * pad
        boxes += [
            QRectF(left + step * across, top + step * down, *size).toAlignedRect()
            for step in range(count)
        ]
    return boxes


def paint_wash(painter: QPainter, mark: AnyMark, to_screen: QTransform) -> None:
    """Tint the ground that a mark covers, with an untransformed painter. It goes under tokens."""
    if not (mark.kind in _AREAS or _cells_of(mark)):
        return
    paths = _paths(mark, to_screen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    fill = QColor(_color(mark))
    fill.setAlpha(85)
    painter.fillPath(paths.cells, fill)
    if mark.kind in _AREAS:
        fill.setAlpha(20 if _cells_of(mark) else 70 if mark.fill else 55)
        painter.fillPath(paths.cut_shape if mark.fill else paths.shape, fill)


def paint_mark(
    painter: QPainter,
    mark: AnyMark,
    to_screen: QTransform,
    unit: float,
    room: QSize,
    name_plates: Callable[[QTransform, QRectF], list[QRectF]] = lambda *_: [],
) -> None:
    """Draw a mark with an untransformed painter. A private one is grey and dashed, and says so.

    An area's outline passes behind the tokens' `name_plates`, and a mark's words keep off them.
    """
    painter.save()
    if mark.kind in _AREAS or mark.fill:
        within = _paths(mark, to_screen).box.adjusted(-unit, -unit, unit, unit)
        _keep_off(painter, name_plates(to_screen, within), room)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    color = QColor(_color(mark))
    start = to_screen.map(QPointF(*mark.start))
    line = Qt.PenStyle.DashLine if _is_private(mark) else Qt.PenStyle.SolidLine
    if mark.kind == "ping":
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ring in range(3):
            share = mark.age * 1.6 - ring * 0.3
            if 0 < share < 1:
                color.setAlphaF(1 - share * share)
                painter.setPen(QPen(color, unit / 3, line))
                painter.drawEllipse(start, share * _PING * unit, share * _PING * unit)
    elif mark.kind == "pointer":
        painter.setPen(QPen(QColor("white"), unit / 8))
        painter.setBrush(color)
        painter.drawEllipse(start, unit / 2, unit / 2)
    elif mark.fill:
        _paint_cut_shape(painter, mark, to_screen, QPen(color, unit / 6, line))
    else:
        _paint_shape(painter, mark, to_screen, unit, QPen(color, unit / 6, line))
    painter.restore()
    if text := _text(mark):
        places = _plate_places(text, to_screen.map(QPointF(*mark.end)), unit, room)
        names = name_plates(to_screen, reduce(QRectF.united, places))
        plate = min(places, key=lambda place: _area_covered(place, names))
        pixmap = _plate_pixmap(text, unit, painter.device().devicePixelRatioF())
        painter.drawPixmap(plate.topLeft().toPoint(), pixmap)


def _paths(mark: AnyMark, to_screen: QTransform) -> _Paths:
    return _kept_paths(mark, QTransform(to_screen))  # a key must not change


@lru_cache(maxsize=16)
def _kept_paths(mark: AnyMark, to_screen: QTransform) -> _Paths:
    shape = _shape(mark, to_screen)
    cells = _cells(mark, to_screen)
    cut_shape = _cut_shape(mark, to_screen)
    box = shape.boundingRect() | cells.boundingRect() | cut_shape.boundingRect()
    return _Paths(shape, cells, cut_shape, box)


def _keep_off(painter: QPainter, plates: list[QRectF], room: QSize) -> None:
    """Clip some boxes out of what a painter can draw on."""
    free = QRegion(0, 0, room.width(), room.height())
    for plate in plates:
        free -= QRegion(plate.toRect())
    painter.setClipRegion(free, Qt.ClipOperation.IntersectClip)


def _paint_shape(
    painter: QPainter, mark: AnyMark, to_screen: QTransform, unit: float, pen: QPen
) -> None:
    """Draw a ruler, a path or an area: its line, and a dot at each of its points."""
    shape = _paths(mark, to_screen).shape
    painter.strokePath(shape, QPen(QColor(0, 0, 0, 130), unit / 6 + 2))
    painter.strokePath(shape, pen)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    for point in (mark.start, *mark.via, mark.end):
        painter.drawEllipse(to_screen.map(QPointF(*point)), unit / 4, unit / 4)


def _paint_cut_shape(painter: QPainter, mark: AnyMark, to_screen: QTransform, pen: QPen) -> None:
    """Draw what walls leave of an action's shape, and faintly the whole of it."""
    faint = pen.color()
    faint.setAlpha(110)
    shape, _, cut, _ = _paths(mark, to_screen)
    painter.strokePath(shape, QPen(faint, pen.widthF() / 2))
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    dark = QPen(QColor(0, 0, 0, 130), pen.widthF() + 2, j=Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(cut, dark)
    painter.strokePath(cut, pen)


def _cut_shape(mark: AnyMark, to_screen: QTransform) -> QPainterPath:
    path = QPainterPath()
    if mark.fill and mark.fill.outline:
        path.addPolygon(to_screen.map(QPolygonF([QPointF(*each) for each in mark.fill.outline])))
        path.closeSubpath()
    return path


def _is_private(mark: AnyMark) -> bool:
    return isinstance(mark, Mark) and not mark.public


def _color(mark: AnyMark) -> str:
    if isinstance(mark, Mark) and mark.warns:
        return theme.BAD
    if _is_private(mark) and not mark.fill:
        return theme.MUTED
    return theme.BAD if mark.kind == "pointer" else theme.ACCENT


def _text(mark: AnyMark) -> str:
    parts = [mark.label]
    if isinstance(mark, Mark):
        parts.append(mark.aside)
    if _is_private(mark) and (mark.label or not (mark.kind == "path" or mark.fill)):
        parts.append("only you")
    return " · ".join(filter(None, parts))


def _cells(mark: AnyMark, to_screen: QTransform) -> QPainterPath:
    cells = _cells_of(mark)
    return to_screen.map(region_path(cells, mark.cell)) if cells else QPainterPath()


def _cells_of(mark: AnyMark) -> tuple[Point, ...]:
    return mark.fill.cells if mark.fill else mark.cells


def _plate_places(text: str, end: QPointF, unit: float, room: QSize) -> list[QRectF]:
    """Return the places for a mark's words, the best first: by its end, but kept on the screen."""
    width, height = _plate_size(text, unit)
    lefts = end.x() + unit, end.x() - unit - width
    return [
        QRectF(
            max(2, min(left, room.width() - width - 2)),
            max(2, min(end.y() + top * unit, room.height() - height - 2)),
            width,
            height,
        )
        for top in _PLATE_TOPS
        for left in lefts
    ]


def _area_covered(place: QRectF, names: list[QRectF]) -> int:
    """Return how many whole pixels of names lie under a place."""
    overlaps = (place & each for each in names)
    return round(sum(each.width() * each.height() for each in overlaps))


@lru_cache(maxsize=64)
def _plate_size(text: str, unit: float) -> tuple[int, int]:
    width = QFontMetricsF(theme.font(unit, bold=True)).horizontalAdvance(text)
    return round(width + unit), round(1.6 * unit)


@kept(megabytes=2)
def _plate_pixmap(text: str, unit: float, ratio: float) -> QPixmap:
    plate = QRect(0, 0, *_plate_size(text, unit))
    pixmap = QPixmap(plate.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 18, 22, 230))
        painter.drawRoundedRect(plate, unit / 3, unit / 3)
        painter.setFont(theme.font(unit, bold=True))
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    return pixmap


def _shape(mark: AnyMark, to_screen: QTransform) -> QPainterPath:
    start, end = (to_screen.map(QPointF(*point)) for point in (mark.start, mark.end))
    length = QLineF(start, end).length()
    path = QPainterPath(start)
    aside = QPointF(start.y() - end.y(), end.x() - start.x()) / (length or 1)
    if mark.kind == "circle":
        path.addEllipse(start, length, length)
    elif mark.kind == "box":
        path.addRect(QRectF(start, end).normalized())
    elif mark.kind == "cone":
        half = math.degrees(CONE)
        around = QRectF(start.x() - length, start.y() - length, 2 * length, 2 * length)
        path.arcTo(around, QLineF(start, end).angle() - half, 2 * half)
        path.closeSubpath()
    elif mark.kind == "line":
        side = aside * mark.width * to_screen.m11() / 2
        path.addPolygon(
            QPolygonF([start - side, end - side, end + side, start + side, start - side])
        )
    else:
        for point in mark.via:
            path.lineTo(to_screen.map(QPointF(*point)))
        path.lineTo(end + QPointF(1e-3, 1e-3))  # an empty path has no box
    return path
