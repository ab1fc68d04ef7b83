"""Tracing walls from a sample, and putting doors in the leaks that are left."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from rules.errors import Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.first_walls import put_up_walls
from ui.features.tools.map_tool import MapTool
from ui.features.tools.rooms import tinted
from ui.features.tools.snapping import MAGNET
from ui.features.tools.trace_bar import TraceBar
from ui.features.tools.trace_preview import TracePreview
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.keys import ENTER
from ui.render.wall_art import LOOKS
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point, Segment
from vtt.operations.walls import add_traced_walls, add_walls
from vtt.sight.openings import doorway_in, span_through
from vtt.sight.outline import distances
from vtt.sight.rooms import Room
from vtt.text.key_names import native_keys
from vtt.tracing.instructions import NotHere, NotThis, Sample, check_sample

_TRACED = "#8cff4d"  # unlike any kind of wall, and unlike the grid that is being checked
_MOST_CORNERS = 600  # that are marked with a dot; more would only be clutter


class TraceWallsTool(MapTool):
    """The tool that traces walls like those dragged along, and fills an opening at a click."""

    hint = native_keys(
        "Drag along a wall · Right-click or Shift+drag takes out what is wrong · Enter accepts"
        " · Click a leak for a door"
    )
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True
    fog = 0.0

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        commands: Commands,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self.preview = TracePreview(live, focus, view)
        self._bar = TraceBar(self.preview, focus, view, commands)
        self.options = self._bar
        self._pressed: Pointer | None = None
        self._dragged_to: Point | None = None
        self._filling: Segment | None = None  # what a click would put in
        self._room: tuple[Room, QImage] | None = None  # under the pointer, with its tint
        self._accepts_when_ready = False
        self._bar.accept_wanted.connect(self._accept)
        self.preview.changed.connect(self._follow_preview)

    @property
    def busy(self) -> bool:
        return self._pressed is not None

    def press(self, pointer: Pointer) -> None:
        self._pressed = pointer

    def double_click(self, pointer: Pointer) -> None:
        """Do nothing: its first click has put a door in."""

    def move(self, pointer: Pointer) -> None:
        """Stretch a drag, or show the room under the pointer and what a click would put in."""
        before = self._dragged_to, self._filling, self._room
        pressed = self._pressed
        if pressed and math.dist(pressed.at, pointer.at) * self._view.zoom > MAGNET / 2:
            self._dragged_to = pointer.at
            self._filling = None
        elif pressed:
            self._dragged_to = None
        elif not self.preview.instructions:
            self._filling = self._filling_at(pointer.at)
            self._tint_room_at(pointer.at)
        if (self._dragged_to, self._filling) != before[:2] or self._room is not before[2]:
            self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        """Take a drag as a sample, or with Shift as a box to clear. A click fills an opening."""
        if (pressed := self._pressed) is None:
            return
        self.move(pointer)
        end = self._dragged_to
        self.cancel()
        if end is None:
            self._click(pressed.at)
        elif not pressed.shift:
            self._add_sample(Sample(pressed.at, end))
        elif self.preview.instructions:
            self.preview.add(NotHere(pressed.at, end))

    def right_click(self, pointer: Pointer) -> None:
        if wall := self._nearest(self.preview.walls, pointer.at):
            self.preview.add(NotThis(wall))

    def leave(self) -> None:
        self._filling = None
        self._room = None
        self._view.viewport().update()

    def key(self, key: Qt.Key) -> bool:
        if key in ENTER:
            self._accept()
        elif key == Qt.Key.Key_Escape and self.preview.instructions and not self.busy:
            self.preview.clear()
        else:
            return self._bar.press_by_key(key) or super().key(key)
        return True

    def cancel(self) -> None:
        """End a drag. The preview stays, so that a slip to another tool loses nothing."""
        self._pressed = None
        self._dragged_to = None
        self._accepts_when_ready = False
        self.leave()

    def paint(self, painter: QPainter) -> None:
        """Draw the room, the traced walls with their samples, the leaks, and the gesture."""
        if self._room:
            room, tint = self._room
            painter.drawImage(QRectF(*(QPointF(*point) for point in room.points)), tint)
        samples = [(each.start, each.end) for each in self.preview.samples]
        _draw_lines(painter, samples, theme.ACCENT, 7)
        _draw_lines(painter, self.preview.walls, _TRACED, 2.5)
        self._paint_corners(painter)
        self._paint_leaks(painter)
        if self._filling:
            _draw_lines(painter, [self._filling], LOOKS[self._bar.kind][0], 6)
        if self._pressed and self._dragged_to and self._pressed.shift:
            outline(painter, theme.BAD)
            painter.drawRect(QRectF(QPointF(*self._pressed.at), QPointF(*self._dragged_to)))
        elif self._pressed and self._dragged_to:
            _draw_lines(painter, [(self._pressed.at, self._dragged_to)], theme.ACCENT, 3)

    def _paint_corners(self, painter: QPainter) -> None:
        corners = {point for wall in self.preview.walls for point in wall}
        if len(corners) <= _MOST_CORNERS:
            painter.setPen(_pen("white", 5))
            painter.drawPoints([QPointF(*point) for point in corners])

    def _paint_leaks(self, painter: QPainter) -> None:
        _draw_lines(painter, self.preview.leaks, theme.BAD, 3)
        outline(painter, theme.BAD, 2)
        radius = MAGNET / self._view.zoom
        for start, end in self.preview.leaks:
            painter.drawEllipse((QPointF(*start) + QPointF(*end)) / 2, radius, radius)

    def _add_sample(self, sample: Sample) -> None:
        try:
            check_sample(self.scene_sight.scene, sample)
        except Refusal as refusal:
            self._live.refuse(refusal)
        else:
            self.preview.add(sample)

    def _click(self, at: Point) -> None:
        if self.preview.instructions:
            self._live.said.emit(
                native_keys("Drag along another wall, or press Enter to accept these first.")
            )
        elif filling := self._filling_at(at):
            self._live.do(add_walls, self.scene_sight.scene.id, [filling], self._bar.kind)
        else:
            self._live.said.emit("Drag along a wall to trace it. A click is for a leak or a wall.")

    def _filling_at(self, at: Point) -> Segment | None:
        """Return what a click would fill: a leak, else a cell of a wall, else a passage."""
        if leak := self._nearest(self.preview.leaks, at):
            return leak
        walls = self.scene_sight.walls
        grid = self.scene_sight.scene.grid
        wall = walls.nearest(at, MAGNET / self._view.zoom, ~walls.of_kind("cut"))
        if wall is None:
            return span_through(walls.bounding_ends, grid.cell, at)
        if wall.kind == self._bar.kind:
            return None
        return doorway_in(wall, grid, at) if wall.kind == "wall" else wall.ends

    def _nearest(self, segments: Sequence[Segment], at: Point) -> Segment | None:
        away = distances(np.reshape(segments, (-1, 4)), at)
        is_near = len(away) and away.min() <= MAGNET / self._view.zoom
        return segments[int(away.argmin())] if is_near else None

    def _tint_room_at(self, at: Point) -> None:
        """Tint all that is open to a point, which shows where a room leaks."""
        room = self.preview.rooms.at(at) if self.preview.rooms else None
        if room is None:
            self._room = None
        elif self._room is None or self._room[0] is not room:
            self._room = room, tinted(room, theme.SIDES["party"])

    def _accept(self) -> None:
        """Add the traced walls to the scene, as soon as the worker has them."""
        if not self.preview.instructions:
            return
        self._accepts_when_ready = self.preview.is_working
        if (walls := self.preview.walls) and not self.preview.is_working:
            scene_id = self.scene_sight.scene.id
            add = partial(add_traced_walls, scene_id=scene_id, segments=walls)
            before = self.scene_sight.walls
            put_up_walls(self._live, self._focus, scene_id, add)
            if len(self.scene_sight.walls.walls) > len(before.walls):
                self.preview.clear()

    def _follow_preview(self) -> None:
        self.leave()
        if self._accepts_when_ready and not self.preview.is_working:
            self._accepts_when_ready = False
            self._accept()


def _pen(color: str, width: float) -> QPen:
    pen = QPen(QColor(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
    pen.setCosmetic(True)
    return pen


def _draw_lines(painter: QPainter, segments: Iterable[Segment], color: str, width: float) -> None:
    """Draw lines with a dark rim, so that they show on any picture."""
    lines = [QLineF(*start, *end) for start, end in segments]
    for pen in (_pen(theme.INK, width + 2), _pen(color, width)):
        painter.setPen(pen)
        painter.drawLines(lines)
