"""The tool that marks what is indoors, with its bar."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool, outline
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.pickers import Picker
from ui.kit.widgets import framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Mask
from vtt.operations.moods import mark_indoors
from vtt.queries.moods import indoor_mask
from vtt.sight.fog import Polygon, Shape, Stroke
from vtt.sight.rooms import Room

_NEAR = 8  # screen pixels: a shorter drag is a click, and a corner of the grid draws a box to it
_BRUSH_RADIUS = 0.75  # cells
_FINEST = 1024  # points along a mask's picture
_STRIPES = 90  # across the map


class IndoorsTool(Tool):
    """Marks a room, a box or a stroke as indoors or outdoors, and hatches all that is indoors."""

    hint = "Click a room, or drag a box · Shift does the opposite · Esc when done"
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True
    fog = 0.15

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, leave: Callable[[], object]
    ) -> None:
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._leave = leave
        self._points: list[Point] = []
        self._hover: Point | None = None
        self._room: Room | None = None
        self._pictures: dict[str, tuple[Mask, QImage]] = {}  # the latest, by their colours
        self._marks_indoors = Picker({True: "Indoors", False: "Outdoors"})
        self._paints = Picker({False: "Room or box", True: "Brush"})
        self.bar = framed(row(self._marks_indoors, None, self._paints, margins=(8, 6)), "floating")

    def add_buttons(self, commands: Commands, texts: dict[str, str]) -> None:
        """Put those commands on its bar."""
        layout = self.bar.layout()
        assert layout is not None
        for command_id, text in texts.items():
            layout.addWidget(commands.button(command_id, text, "option"))

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer.at]
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        self._hover = pointer.at
        before = self._room
        self._room = None
        if self._paints.value:
            self._points += [pointer.at] if self._points else []
        elif self._focus.map and not self._is_drag:
            self._room = self._live.campaign.sight(self._focus.map.id).rooms.at(pointer.at)
        if self._paints.value or self._points or self._room is not before:
            self._canvas.viewport().update()

    def release(self, pointer: Pointer) -> None:
        if not (self._points and (scene := self._focus.scene)):
            return
        self.move(pointer)
        shape: Shape | None = self._room
        if self._paints.value:
            shape = Stroke(tuple(self._points), _BRUSH_RADIUS * scene.grid.cell)
        elif self._is_drag:
            shape = self._box()
        self.cancel()
        if shape:
            self._live.do(mark_indoors, scene.id, shape, self._marks_indoors.value != pointer.shift)

    def key(self, key: Qt.Key) -> bool:
        if key != Qt.Key.Key_Escape:
            return False
        if self._points:
            self.cancel()
        else:
            self._leave()
        return True

    def leave(self) -> None:
        if not self._points:
            self.cancel()

    def cancel(self) -> None:
        self._points = []
        self._hover = None
        self._room = None
        self._canvas.viewport().update()

    def paint(self, painter: QPainter) -> None:
        """Hatch what is indoors, and show what the gesture would mark."""
        scene = self._focus.scene
        assert scene is not None
        if (mask := indoor_mask(self._live.campaign, scene)) is not None:
            place = QRectF(0, 0, scene.width, scene.height)
            painter.drawImage(place, self._picture(mask, theme.ACCENT, is_hatched=True))
        if room := self._room:
            place = QRectF(*(QPointF(*point) for point in room.points))
            painter.drawImage(place, self._picture(room.mask, theme.TEXT, is_hatched=False))
        outline(painter, theme.TEXT)
        if self._paints.value and self._hover:
            radius = _BRUSH_RADIUS * scene.grid.cell
            painter.drawEllipse(QPointF(*self._hover), radius, radius)
            round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            painter.setPen(QPen(painter.brush(), 2 * radius, Qt.PenStyle.SolidLine, *round_ends))
            painter.drawPolyline([QPointF(*point) for point in self._points])
        elif self._is_drag:
            painter.drawPolygon([QPointF(*point) for point in self._box().points])

    @property
    def _is_drag(self) -> bool:
        if not (self._points and self._hover):
            return False
        return math.dist(self._points[0], self._hover) * self._canvas.zoom > _NEAR

    def _box(self) -> Polygon:
        assert self._hover is not None
        return Polygon.box(self._snapped(self._points[0]), self._snapped(self._hover))

    def _snapped(self, point: Point) -> Point:
        corner = self._focus.map.grid.corner(point) if self._focus.map else point
        return corner if math.dist(corner, point) * self._canvas.zoom <= _NEAR else point

    def _picture(self, mask: Mask, color: str, is_hatched: bool) -> QImage:
        """Return a mask as a see-through picture."""
        if color not in self._pictures or self._pictures[color][0] is not mask:
            every = math.ceil(max(mask.shape) / _FINEST)
            coarse = mask[::every, ::every]
            rows, columns = coarse.shape
            alpha = np.full(coarse.shape, 56, np.uint32)
            if is_hatched:
                period = max(6, max(rows, columns) // _STRIPES)
                alpha[np.add.outer(np.arange(rows), np.arange(columns)) % period < period / 3] = 150
            pixels = (alpha << 24 | QColor(color).rgb() & 0xFFFFFF) * coarse
            image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32)
            premultiplied = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            self._pictures[color] = mask, premultiplied
        return self._pictures[color][1]
