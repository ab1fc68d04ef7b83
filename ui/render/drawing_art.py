"""Draws what the GM has drawn. What is for the GM alone is dashed, or slanted."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QRegion, QTransform

from ui.kit import theme
from vtt.drawables.gm import PrivateSketch
from vtt.drawables.values import Sketch
from vtt.geometry.grid import Point

_SHAPING_SIZE = 100  # text is shaped at this size, and then scaled
_MOST_IN_ONE = 12  # points of a stroke that is drawn whole
_STRETCH = 6  # legs of a pen stroke that are drawn at once, on average


@lru_cache(maxsize=4096)
def sketch_path(sketch: Sketch) -> QPainterPath:
    """Return a sketch's line, or the outline of its letters, in the scene's pixels."""
    points = [QPointF(*each) for each in sketch.points]
    path = QPainterPath()
    if sketch.kind == "text":
        private = isinstance(sketch, PrivateSketch)
        font = theme.font(_SHAPING_SIZE, bold=True)
        font.setItalic(private)
        path.addText(0, 0, font, f"({sketch.text})" if private else sketch.text)
        path.translate(-path.boundingRect().center())
        scale = sketch.width / _SHAPING_SIZE
        return QTransform(scale, 0, 0, scale, *sketch.points[0]).map(path)
    if sketch.kind == "box":
        path.addRect(QPolygonF(points).boundingRect())
    elif sketch.kind == "ellipse":
        path.addEllipse(QPolygonF(points).boundingRect())
    else:
        path.addPolygon(QPolygonF([*points, points[-1] + QPointF(0.01, 0)]))  # a dot has no length
    return path


@lru_cache(maxsize=4096)
def sketch_box(sketch: Sketch) -> QRectF:
    """Return a box around all that a sketch paints, in the scene's pixels."""
    margin = sketch.width
    if sketch.kind == "text":
        box = sketch_path(sketch).boundingRect()
    else:  # a long stroke's path is slow to make, and is not needed
        xs, ys = zip(*sketch.points, strict=True)
        box = QRectF(QPointF(min(xs), min(ys)), QPointF(max(xs), max(ys)))
    return box.adjusted(-margin, -margin, margin, margin)


class _Stretch(NamedTuple):
    points: tuple[Point, ...]
    line: QPolygonF
    box: QRectF  # around what it paints


@lru_cache(maxsize=4096)
def _stretches(sketch: Sketch) -> list[_Stretch]:
    """Return a pen stroke in short stretches.

    Qt smooths those several times quicker than one long line, and those out of view are left out.
    Where they end depends on the points themselves, so a stroke that grows keeps most of them.
    """
    points = sketch.points
    ends = [0]
    for place in range(1, len(points) - 1):
        if hash(points[place]) % _STRETCH == 0 or place - ends[-1] == 2 * _STRETCH:
            ends.append(place)
    spans = pairwise([*ends, len(points) - 1])
    return [_stretch(points[start : end + 1], sketch.width) for start, end in spans]


@lru_cache(maxsize=4096)
def _stretch(points: tuple[Point, ...], width: float) -> _Stretch:
    line = QPolygonF([QPointF(*each) for each in points])
    margin = width / 2 + 1
    return _Stretch(points, line, line.boundingRect().adjusted(-margin, -margin, margin, margin))


def parts_of(sketch: Sketch) -> list[tuple[Hashable, QRectF]]:
    """Return each part that a sketch is painted in: all that decides its look, and its box."""
    if not _is_long_and_solid(sketch):
        return [(sketch, sketch_box(sketch))]
    return [((each.points, sketch.color, sketch.width), each.box) for each in _stretches(sketch)]


@lru_cache(maxsize=4096)
def _legs(sketch: Sketch) -> list[QLineF]:
    return [QLineF(*start, *end) for start, end in pairwise(sketch.points)]


def _is_long_and_solid(sketch: Sketch) -> bool:
    """Return whether a sketch looks the same when it is drawn in pieces that overlap."""
    is_solid = not isinstance(sketch, PrivateSketch) and QColor(sketch.color).alpha() == 255
    return len(sketch.points) > _MOST_IN_ONE and is_solid


def draft_sketches(painter: QPainter, sketches: Iterable[Sketch], seen: QRectF) -> None:
    """Draw sketches with their long strokes as bare legs, neither smoothed nor rounded.

    That is several times quicker than `paint_sketches`.
    """
    for sketch in sketches:
        if _is_long_and_solid(sketch):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(QColor(sketch.color), sketch.width))
            painter.drawLines(_legs(sketch))
        else:
            paint_sketches(painter, [sketch], seen)


def paint_sketches(
    painter: QPainter, sketches: Iterable[Sketch], seen: QRectF, only: QRegion | None = None
) -> None:
    """Draw the sketches that reach into `seen`, with a painter in the scene's pixels.

    With `only`, the parts that lie wholly outside that are left out too.
    """

    def is_needed(box: QRectF) -> bool:
        return box.intersects(seen) and (only is None or only.intersects(box.toAlignedRect()))

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    for sketch in (each for each in sketches if is_needed(sketch_box(each))):
        color = QColor(sketch.color)
        private = isinstance(sketch, PrivateSketch)
        line = Qt.PenStyle.DashLine if private else Qt.PenStyle.SolidLine
        if sketch.kind == "text":
            halo = QColor(theme.INK if color.lightness() > 90 else theme.TEXT)
            path = sketch_path(sketch)
            painter.strokePath(path, QPen(halo, sketch.width / 8, Qt.PenStyle.SolidLine, *ends))
            painter.fillPath(path, color)
        elif _is_long_and_solid(sketch):
            painter.setPen(QPen(color, sketch.width, line, *ends))
            for stretch in _stretches(sketch):
                if is_needed(stretch.box):
                    painter.drawPolyline(stretch.line)
        else:
            painter.strokePath(sketch_path(sketch), QPen(color, sketch.width, line, *ends))
