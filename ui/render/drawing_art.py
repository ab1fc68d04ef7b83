"""Draws what the GM has drawn. What is for the GM alone is dashed, or slanted."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ui.kit import theme
from vtt.drawables.gm import PrivateSketch
from vtt.drawables.values import Sketch

_SHAPING_SIZE = 100  # text is shaped at this size, and then scaled
_STRETCH = 12  # legs of a pen stroke that are drawn at once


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
    return sketch_path(sketch).boundingRect().adjusted(-margin, -margin, margin, margin)


@lru_cache(maxsize=4096)
def _stretches(sketch: Sketch) -> list[tuple[QRectF, QPolygonF]]:
    """Return a pen stroke in short stretches, each with a box around what it paints.

    Qt smooths those several times quicker than one long line, and those out of view are left out.
    """
    points = [QPointF(*each) for each in sketch.points]
    starts = range(0, len(points) - 1, _STRETCH)
    lines = [QPolygonF(points[start : start + _STRETCH + 1]) for start in starts]
    margin = sketch.width
    return [
        (each.boundingRect().adjusted(-margin, -margin, margin, margin), each) for each in lines
    ]


@lru_cache(maxsize=4096)
def _legs(sketch: Sketch) -> list[QLineF]:
    return [QLineF(*start, *end) for start, end in pairwise(sketch.points)]


def _is_long_and_solid(sketch: Sketch) -> bool:
    """Return whether a sketch looks the same when it is drawn in pieces that overlap."""
    is_solid = not isinstance(sketch, PrivateSketch) and QColor(sketch.color).alpha() == 255
    return len(sketch.points) > _STRETCH and is_solid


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


def paint_sketches(painter: QPainter, sketches: Iterable[Sketch], seen: QRectF) -> None:
    """Draw the sketches that reach into `seen`, with a painter in the scene's pixels."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    for sketch in (each for each in sketches if sketch_box(each).intersects(seen)):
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
            for box, stretch in _stretches(sketch):
                if box.intersects(seen):
                    painter.drawPolyline(stretch)
        else:
            painter.strokePath(sketch_path(sketch), QPen(color, sketch.width, line, *ends))
