"""The pen, shapes, text and eraser."""

import math
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.map_tool import MapTool
from ui.kit import theme
from ui.kit.forms import combo, tick
from ui.kit.pickers import Picker, Swatch
from ui.kit.popup import ask_text
from ui.kit.widgets import framed, row
from ui.render.drawing_art import paint_sketches, sketch_box, sketch_path
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.drawings import add_drawing, erase_drawings
from vtt.records.scenes import Drawing, DrawingKind
from vtt.text.key_names import native_keys
from vtt.views.walls import sketch_of

_KINDS: tuple[DrawingKind | None, ...] = ("pen", "line", "box", "ellipse", "text", None)
_WIDTHS = {0.08: "Medium", 0.04: "Thin", 0.2: "Thick"}  # in cells
_TEXT_HEIGHT = 6  # line widths high
_ERASER_RADIUS = 8  # screen pixels


class DrawTool(MapTool):
    """The tool that draws on the map. With no kind of drawing picked, it erases."""

    hint = native_keys(
        "Drag to draw or erase · Alt ignores the grid · Dashes and (brackets) are yours alone"
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._kind = Picker({kind: (kind or "eraser").capitalize() for kind in _KINDS})
        self._color = Swatch("#ffffff")
        self._width = combo("Width", _WIDTHS)
        self._public = tick("Players see it", True)
        for each in (self._width, self._public):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.options = framed(row(self._kind, self._color, self._width, self._public))
        self._drawing: Drawing | None = None
        self._erased: dict[int, Drawing] = {}
        self._last_point: Point | None = None

    @property
    def busy(self) -> bool:
        return self._last_point is not None

    def press(self, pointer: Pointer) -> None:
        """Start a drawing of the picked kind, or start erasing."""
        scene = self.scene_sight.scene
        self._last_point = pointer.at
        if kind := self._kind.value:
            width = self._width.currentData() * scene.grid.cell
            self._drawing = Drawing(
                id=0,
                scene_id=scene.id,
                kind=kind,
                points=(self._drawn_point(pointer),),
                color=self._color.color,
                width=width * _TEXT_HEIGHT if kind == "text" else width,
                public=self._public.isChecked(),
            )
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        """Extend the drawing to the pointer, or erase along the way there."""
        if self._last_point is None:
            return
        if (drawing := self._drawing) is None:
            self._erase_along(self._last_point, pointer.at)
        elif drawing.kind == "pen":
            if math.dist(drawing.points[-1], pointer.at) * self._view.zoom >= 2:
                self._drawing = replace(
                    drawing, points=(*drawing.points, self._drawn_point(pointer))
                )
        elif drawing.kind != "text":
            self._drawing = replace(drawing, points=(drawing.points[0], self._drawn_point(pointer)))
        self._last_point = pointer.at
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        """Save the drawing, ask for its text, or erase what the eraser touched."""
        self.move(pointer)
        drawing = self._drawing
        erased = list(self._erased)
        self.cancel()
        if drawing is None:
            self._live.do(erase_drawings, erased)
        elif drawing.kind == "text":
            ask_text(self._view, "Write on the map", "", "Write", partial(self._write, drawing))
        elif drawing.kind == "pen" or len(set(drawing.points)) > 1:
            self._live.do(add_drawing, drawing)

    def cancel(self) -> None:
        self._drawing = None
        self._erased = {}
        self._last_point = None
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        if self._drawing and self._drawing.kind != "text":
            paint_sketches(painter, [sketch_of(self._drawing)], self._view.in_view)
        outline(painter, theme.BAD)
        for each in self._erased.values():
            painter.drawRect(sketch_box(sketch_of(each)))

    def _write(self, drawing: Drawing, text: str) -> None:
        add_drawing(self._live.campaign, replace(drawing, text=text))

    def _drawn_point(self, pointer: Pointer) -> Point:
        """Return where the pointer draws: snapped to the grid, except for the pen, text or Alt."""
        free = pointer.alt or self._kind.value in ("pen", "text")
        x, y = pointer.at if free else self.scene_sight.scene.grid.landmark(pointer.at)
        return round(x, 2), round(y, 2)

    def _erase_along(self, start: Point, end: Point) -> None:
        """Mark for erasing each drawing that the eraser touches between two points."""
        way = QPainterPath(QPointF(*start))
        stroker = QPainterPathStroker()
        way.lineTo(end[0] + 0.01, end[1])
        stroker.setWidth(2 * _ERASER_RADIUS / self._view.zoom)
        eraser = stroker.createStroke(way)
        for each in self._live.campaign.find(Drawing, scene_id=self._focus.scene_id):
            sketch = sketch_of(each)
            if sketch_box(sketch).intersects(QRectF(eraser.boundingRect())):
                stroker.setWidth(each.width)
                if eraser.intersects(stroker.createStroke(sketch_path(sketch))):
                    self._erased[each.id] = each
