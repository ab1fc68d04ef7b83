"""Draws what the GM has drawn. What is for the GM alone is dashed, or slanted."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ui.kit import theme
from vtt.drawables.values import Sketch

_TYPE = 100  # text is shaped at this size, and then scaled


@lru_cache(maxsize=4096)
def sketch_path(sketch: Sketch) -> QPainterPath:
    """In the scene's pixels."""
    points = [QPointF(*each) for each in sketch.points]
    path = QPainterPath()
    if sketch.kind == "text":
        font = theme.font(_TYPE, bold=True)
        font.setItalic(not sketch.public)
        path.addText(0, 0, font, sketch.text if sketch.public else f"({sketch.text})")
        path.translate(-path.boundingRect().center())
        scale = sketch.width / _TYPE
        return QTransform(scale, 0, 0, scale, *sketch.points[0]).map(path)
    if sketch.kind in ("box", "ellipse"):
        (path.addRect if sketch.kind == "box" else path.addEllipse)(
            QPolygonF(points).boundingRect()
        )
    else:
        path.addPolygon(QPolygonF([*points, points[-1] + QPointF(0.01, 0)]))  # a dot has no length
    return path


def sketch_box(sketch: Sketch) -> QRectF:
    return sketch_path(sketch).boundingRect().adjusted(*[-sketch.width] * 2, *[sketch.width] * 2)


def paint_sketches(painter: QPainter, sketches: Iterable[Sketch], seen: QRectF) -> None:
    """The painter is in the scene's pixels."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    for sketch in (each for each in sketches if sketch_box(each).intersects(seen)):
        path = sketch_path(sketch)
        color = QColor(sketch.color)
        if sketch.kind == "text":
            halo = QColor(theme.INK if color.lightness() > 90 else theme.TEXT)
            painter.strokePath(path, QPen(halo, sketch.width / 8, Qt.PenStyle.SolidLine, *ends))
            painter.fillPath(path, color)
        else:
            line = Qt.PenStyle.SolidLine if sketch.public else Qt.PenStyle.DashLine
            painter.strokePath(path, QPen(color, sketch.width, line, *ends))
