"""Revealing and hiding the map by hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ui.canvas.map_view import MapView
from ui.focus import Focus
from ui.kit import theme
from ui.table import Table
from ui.tools.tool import Pointer, Tool, outline
from vtt.fog import Polygon, Shape, Stroke
from vtt.grid import Point
from vtt.operations.scenes import paint_fog

_MAGNET = 8  # screen pixels


@dataclass
class FogOptions:
    reveal: bool = True
    brush_cells: float = 2


class FogTool(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self,
        table: Table,
        focus: Focus,
        view: MapView,
        options: FogOptions,
        leave: Callable[[], None],
    ) -> None:
        self._table, self._focus, self._view = table, focus, view
        self._options, self._leave = options, leave
        self._points: list[Point] = []
        self._hover: Point | None = None

    @property
    def _color(self) -> str:
        return theme.ACCENT if self._options.reveal else theme.SIDES["party"]

    def move(self, pointer: Pointer) -> None:
        self._hover = self._aimed(pointer)
        self._view.viewport().update()

    def key(self, key: Qt.Key) -> bool:
        if key != Qt.Key.Key_Escape:
            return False
        (self.cancel if self._points else self._leave)()
        return True

    def cancel(self) -> None:
        self._points = []
        self._view.viewport().update()

    def _aimed(self, pointer: Pointer) -> Point:
        """Corners of the grid attract, since walls mostly run between them."""
        if pointer.alt or self._focus.scene is None:
            return pointer.at
        corner = self._focus.scene.grid.corner(pointer.at)
        return corner if math.dist(corner, pointer.at) * self._view.zoom <= _MAGNET else pointer.at

    def _finish(self, shape: Shape) -> None:
        self.cancel()
        if self._focus.scene_id is not None:
            self._table.do(paint_fog, self._focus.scene_id, shape, self._options.reveal)


class BrushTool(FogTool):
    hint = (
        "Drag to paint · X swaps reveal and hide · [ and ] size the brush · Esc goes back to tokens"
    )

    @property
    def _radius(self) -> float:
        return (
            self._options.brush_cells * self._focus.scene.grid.cell / 2 if self._focus.scene else 0
        )

    def _aimed(self, pointer: Pointer) -> Point:
        return pointer.at

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer.at]
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._points and math.dist(self._points[-1], pointer.at) > self._radius / 8:
            self._points.append(pointer.at)

    def release(self, pointer: Pointer) -> None:
        if self._points:
            self._finish(Stroke((*self._points, pointer.at), self._radius))

    def paint(self, painter: QPainter) -> None:
        if len(self._points) > 1:
            color = QColor(self._color)
            color.setAlpha(70)
            round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            painter.setPen(QPen(color, 2 * self._radius, Qt.PenStyle.SolidLine, *round_ends))
            painter.drawPolyline([QPointF(*point) for point in self._points])
        if self._hover:
            outline(painter, self._color)
            painter.drawEllipse(QPointF(*self._hover), self._radius, self._radius)


class RectangleTool(FogTool):
    hint = "Drag over a room · X swaps reveal and hide · Alt ignores the grid · Esc when done"

    def press(self, pointer: Pointer) -> None:
        self._points = [self._aimed(pointer)]
        self.move(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._points:
            self._finish(Polygon.box(self._points[0], self._aimed(pointer)))

    def paint(self, painter: QPainter) -> None:
        if self._points and self._hover:
            outline(painter, self._color)
            painter.drawPolygon(
                [QPointF(*p) for p in Polygon.box(self._points[0], self._hover).points]
            )


class PolygonTool(FogTool):
    hint = "Click each corner · Enter closes it · Backspace takes one back · X swaps"

    def press(self, pointer: Pointer) -> None:
        near = self._points and math.dist(self._points[0], pointer.at) * self._view.zoom <= _MAGNET
        if near and len(self._points) > 2:
            self._close()
        else:
            self._points.append(self._aimed(pointer))
            self.move(pointer)

    def double_click(self, pointer: Pointer) -> None:
        self._close()

    def key(self, key: Qt.Key) -> bool:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._close()
        elif key == Qt.Key.Key_Backspace:
            del self._points[-1:]
            self._view.viewport().update()
        else:
            return super().key(key)
        return True

    def paint(self, painter: QPainter) -> None:
        if self._points and self._hover:
            outline(painter, self._color)
            painter.drawPolygon([QPointF(*point) for point in (*self._points, self._hover)])
            size = 4 / self._view.zoom
            painter.drawEllipse(QPointF(*self._points[0]), size, size)

    def _close(self) -> None:
        if len(self._points) > 2:
            self._finish(Polygon(tuple(self._points)))
