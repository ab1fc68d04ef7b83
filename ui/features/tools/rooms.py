"""Fog a room at a time: a click reveals it, and a drag cuts it in two."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from ui.canvas.tool import Pointer, outline
from ui.features.tools.fog import FogTool
from ui.features.tools.snapping import MAGNET, snapped
from ui.kit import theme
from vtt.geometry.grid import Point
from vtt.operations.walls import add_walls, delete_walls
from vtt.sight.fog import HIDDEN
from vtt.sight.rooms import Room


class RoomTool(FogTool):
    """The tool that reveals or hides the room under the pointer, as walls and cuts bound it."""

    hint = "Click a room · Drag across one to cut it; right-click removes the cut · X swaps"
    cursor = Qt.CursorShape.PointingHandCursor
    shows_walls = True

    _room: Room | None = None
    _highlight: tuple[Room, str, QImage] | None = (
        None  # the last highlight, with its room and colour
    )
    _pressed: Point = (0.0, 0.0)

    def press(self, pointer: Pointer) -> None:
        self._points = [self._aimed(pointer)]
        self._pressed = pointer.at

    def move(self, pointer: Pointer) -> None:
        """Highlight the room under the pointer, or stretch the cut once this is a drag."""
        cutting = self._points and math.dist(self._pressed, pointer.at) * self._view.zoom > MAGNET
        room = None if cutting else self.scene_sight.rooms.at(pointer.at)
        if cutting or room is not self._room:
            self._room = room
            self._hover = self._aimed(pointer) if cutting else None
            self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        """Add the cut that was dragged, or reveal or hide the room that was clicked."""
        if not self._points:
            return
        self.move(pointer)
        start = self._points[0]
        end = self._hover
        room = self._room
        if end:
            self.cancel()
            self._live.do(add_walls, self.scene_sight.scene.id, [(start, end)], "cut")
        elif room:
            if self._bar.state == HIDDEN:
                shows = self._live.gm_views.cover(self.scene_sight.scene).shows
                self._paint_fog(self.scene_sight.rooms.apart(room, shows))
            else:
                self._paint_fog(room)
        self.cancel()

    def right_click(self, pointer: Pointer) -> None:
        walls = self.scene_sight.walls
        if cut := walls.nearest(pointer.at, MAGNET / self._view.zoom, walls.of_kind("cut")):
            self._live.do(delete_walls, [cut.id])

    def cancel(self) -> None:
        self._room = None
        self._hover = None
        super().cancel()

    def paint(self, painter: QPainter) -> None:
        """Draw the cut that is being dragged, or else tint the room under the pointer."""
        if self._points and self._hover:
            outline(painter, theme.ACCENT, 2)
            painter.drawLine(QPointF(*self._points[0]), QPointF(*self._hover))
        elif room := self._room:
            if self._highlight is None or self._highlight[:2] != (room, self._color):
                self._highlight = room, self._color, tinted(room, self._color)
            painter.drawImage(
                QRectF(*(QPointF(*point) for point in room.points)), self._highlight[2]
            )

    def _aimed(self, pointer: Pointer) -> Point:
        return snapped(self.scene_sight, pointer, self._view.zoom)


def tinted(room: Room, color: str) -> QImage:
    """Return a room's mask as a see-through picture in one colour."""
    tint = QColor(color)
    rows, columns = room.mask.shape
    tint.setAlpha(70)
    pixels = np.ascontiguousarray(room.mask * np.uint32(tint.rgba()))
    image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
