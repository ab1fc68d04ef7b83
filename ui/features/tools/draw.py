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
from vtt.records import Drawing, DrawingKind
from vtt.views.walls import sketch_of

_KINDS: tuple[DrawingKind | None, ...] = ("pen", "line", "box", "ellipse", "text", None)
_WIDTHS = {0.08: "Medium", 0.04: "Thin", 0.2: "Thick"}  # in cells
_TEXT = 6  # line widths high
_RUBBER = 8  # screen pixels


class DrawTool(MapTool):
    hint = "Drag to draw or erase · Alt ignores the grid · Dashes and (brackets) are yours alone"
    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self, table: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(table, focus, view, leave)
        self._kind = Picker({kind: (kind or "eraser").capitalize() for kind in _KINDS})
        self._color, self._width = Swatch("#ffffff"), combo("Width", _WIDTHS)
        self._public = tick("Players see it", True)
        for each in (self._width, self._public):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.options = framed(row(self._kind, self._color, self._width, self._public))
        self._drawing: Drawing | None = None
        self._rubbed: dict[int, Drawing] = {}
        self._last: Point | None = None

    @property
    def busy(self) -> bool:
        return self._last is not None

    def press(self, pointer: Pointer) -> None:
        scene = self.scene_sight.scene
        self._last = pointer.at
        if kind := self._kind.value:
            width = self._width.currentData() * scene.grid.cell * (_TEXT if kind == "text" else 1)
            look = self._color.color, width, self._public.isChecked()
            self._drawing = Drawing(0, scene.id, kind, (self._place(pointer),), *look)
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        if self._last is None:
            return
        if (drawing := self._drawing) is None:
            self._rub(self._last, pointer.at)
        elif drawing.kind == "pen":
            if math.dist(drawing.points[-1], pointer.at) * self._view.zoom >= 2:
                self._drawing = replace(drawing, points=(*drawing.points, self._place(pointer)))
        elif drawing.kind != "text":
            self._drawing = replace(drawing, points=(drawing.points[0], self._place(pointer)))
        self._last = pointer.at
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        drawing = self._drawing
        rubbed = list(self._rubbed)
        self.cancel()
        if drawing is None:
            self._table.do(erase_drawings, rubbed)
        elif drawing.kind == "text":
            ask_text(self._view, "Write on the map", "", "Write", partial(self._write, drawing))
        elif drawing.kind == "pen" or len(set(drawing.points)) > 1:
            self._table.do(add_drawing, drawing)

    def cancel(self) -> None:
        self._drawing = None
        self._rubbed = {}
        self._last = None
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        if self._drawing and self._drawing.kind != "text":
            paint_sketches(painter, [sketch_of(self._drawing)], self._view.in_view)
        outline(painter, theme.BAD)
        for each in self._rubbed.values():
            painter.drawRect(sketch_box(sketch_of(each)))

    def _write(self, drawing: Drawing, text: str) -> None:
        add_drawing(self._table.campaign, replace(drawing, text=text))

    def _place(self, pointer: Pointer) -> Point:
        free = pointer.alt or self._kind.value in ("pen", "text")
        x, y = pointer.at if free else self.scene_sight.scene.grid.landmark(pointer.at)
        return round(x, 2), round(y, 2)

    def _rub(self, start: Point, end: Point) -> None:
        way = QPainterPath(QPointF(*start))
        stroker = QPainterPathStroker()
        way.lineTo(end[0] + 0.01, end[1])
        stroker.setWidth(2 * _RUBBER / self._view.zoom)
        rubber = stroker.createStroke(way)
        for each in self._table.campaign.find(Drawing, scene_id=self._focus.scene_id):
            sketch = sketch_of(each)
            if sketch_box(sketch).intersects(QRectF(rubber.boundingRect())):
                stroker.setWidth(each.width)
                if rubber.intersects(stroker.createStroke(sketch_path(sketch))):
                    self._rubbed[each.id] = each
