"""Revealing and hiding the map by hand."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF, QTransform

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.fog_bar import FogBar
from ui.features.tools.map_tool import MapTool
from ui.features.tools.snapping import MAGNET
from ui.kit.keys import DELETE, ENTER
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.fog import paint_fog
from vtt.sight.fog import Polygon, Shape, Stroke
from vtt.text.key_names import native_keys


class FogTool(MapTool):
    """The base of the tools that reveal or hide a shape, as their bar says."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        bar: FogBar,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._bar = bar
        self.options = bar
        self._points: list[Point] = []
        self._hover: Point | None = None

    @property
    def _color(self) -> str:
        return self._bar.color

    @property
    def busy(self) -> bool:
        return bool(self._points)

    def move(self, pointer: Pointer) -> None:
        self._hover = self._aimed(pointer)
        self._view.viewport().update()

    def cancel(self) -> None:
        self._points = []
        self._view.viewport().update()

    def _aimed(self, pointer: Pointer) -> Point:
        """Return the pointer's place, or a grid corner near it, as walls mostly join those."""
        if pointer.alt or self._focus.scene is None:
            return pointer.at
        corner = self._focus.scene.grid.corner(pointer.at)
        return corner if math.dist(corner, pointer.at) * self._view.zoom <= MAGNET else pointer.at

    def _paint_fog(self, shape: Shape) -> None:
        self.cancel()
        if self._focus.scene_id is not None:
            self._live.do(paint_fog, self._focus.scene_id, shape, self._bar.state)


class BrushTool(FogTool):
    """The tool that paints fog away, or back, with a round brush."""

    hint = (
        "Drag to paint · X swaps reveal and hide · [ and ] size the brush · Esc goes back to tokens"
    )

    _trace: tuple[QTransform, QPixmap] | None = None  # the stroke so far, on the screen
    _traced = 0  # the index of the last point that is drawn on it

    @property
    def _radius(self) -> float:
        return self._bar.brush_cells * self.scene_sight.scene.grid.cell / 2

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer.at]
        self._trace = None
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        """Extend the stroke. Only what is near the brush is drawn again, however long it is."""
        touched = [pointer.at, self._hover or pointer.at, *self._points[-1:]]
        self._hover = pointer.at
        if self._points and math.dist(self._points[-1], pointer.at) > self._radius / 8:
            self._points.append(pointer.at)
        box = QPolygonF([QPointF(*point) for point in touched]).boundingRect()
        self._view.update_around(box, math.ceil(self._radius * self._view.zoom) + 3)

    def release(self, pointer: Pointer) -> None:
        if self._points:
            self._paint_fog(Stroke((*self._points, pointer.at), self._radius))

    def paint(self, painter: QPainter) -> None:
        """Draw the stroke so far, and the brush's outline."""
        if len(self._points) > 1:
            painter.save()
            painter.resetTransform()
            painter.setOpacity(0.3)
            painter.drawPixmap(0, 0, self._traced_so_far())
            painter.restore()
        if self._hover:
            outline(painter, self._color)
            painter.drawEllipse(QPointF(*self._hover), self._radius, self._radius)

    def _traced_so_far(self) -> QPixmap:
        """Return a picture of the stroke, adding its new points. A pan or zoom starts it afresh."""
        to_screen = self._view.viewportTransform()
        if self._trace is None or self._trace[0] != to_screen:
            self._trace = (to_screen, QPixmap(self._view.viewport().size()))
            self._traced = 0
            self._trace[1].fill(Qt.GlobalColor.transparent)
        with QPainter(self._trace[1]) as painter:
            painter.setTransform(to_screen)
            round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            painter.setPen(
                QPen(QColor(self._color), 2 * self._radius, Qt.PenStyle.SolidLine, *round_ends)
            )
            painter.drawPolyline([QPointF(*point) for point in self._points[self._traced :]])
        self._traced = len(self._points) - 1
        return self._trace[1]


class RectangleTool(FogTool):
    """The tool that reveals or hides a dragged rectangle."""

    hint = native_keys(
        "Drag over a room · X swaps reveal and hide · Alt ignores the grid · Esc when done"
    )

    def press(self, pointer: Pointer) -> None:
        self._points = [self._aimed(pointer)]
        self.move(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._points:
            self._paint_fog(Polygon.box(self._points[0], self._aimed(pointer)))

    def paint(self, painter: QPainter) -> None:
        if self._points and self._hover:
            outline(painter, self._color)
            box = Polygon.box(self._points[0], self._hover)
            painter.drawPolygon([QPointF(*point) for point in box.points])


class PolygonTool(FogTool):
    """The tool that reveals or hides a shape clicked corner by corner."""

    hint = native_keys("Click each corner · Enter closes it · Backspace takes one back · X swaps")
    takes_delete = True

    def press(self, pointer: Pointer) -> None:
        near = self._points and math.dist(self._points[0], pointer.at) * self._view.zoom <= MAGNET
        if near and len(self._points) > 2:
            self._close()
        else:
            self._points.append(self._aimed(pointer))
            self.move(pointer)

    def double_click(self, pointer: Pointer) -> None:
        self._close()

    def key(self, key: Qt.Key) -> bool:
        """Close the shape on Enter, or take a corner back on Backspace."""
        if key in ENTER:
            self._close()
        elif key in DELETE:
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
            self._paint_fog(Polygon(tuple(self._points)))
