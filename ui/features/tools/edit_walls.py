"""Moving, splitting, retyping and deleting walls."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.doors import open_door_menu
from ui.features.tools.map_tool import MapTool
from ui.features.tools.snapping import MAGNET, end_near, snapped
from ui.features.tools.wall_bar import WallBar
from ui.kit import theme
from ui.kit.keys import DELETE
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point, Segment
from vtt.operations import walls
from vtt.records.scenes import Wall, WallKind
from vtt.sight.walls import DOORS


class EditWallsTool(MapTool):
    """The tool that selects walls, and drags them or their ends."""

    hint = (
        "Drag a wall or a corner · Double-click splits · Select, then pick a kind or press Delete"
    )
    shows_walls = True
    takes_delete = True
    fog = 0.25

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        bar: WallBar,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._bar = bar
        self.options = bar
        self._selected: set[int] = set()
        self._start: Point | None = None
        self._held: list[Point] = []  # the ends that are being dragged, the leading one first
        self._places: dict[int, Segment] = {}  # where the drag would put each wall, by its id
        self._box: QRectF | None = None
        self._handle: Point | None = None  # the end under the pointer
        bar.picked.connect(self._retype)
        bar.see_through_set.connect(partial(self._change, walls.set_see_through))
        bar.one_way_set.connect(partial(self._change, walls.set_one_way))
        bar.flip_wanted.connect(partial(self._change, walls.flip_walls))
        live.walls_changed.connect(self._follow_changes)

    @property
    def selected(self) -> list[Wall]:
        found = (self._live.campaign.maybe(Wall, each) for each in self._selected)
        return [wall for wall in found if wall and wall.scene_id == self._focus.scene_id]

    @property
    def busy(self) -> bool:
        return self._start is not None or bool(self._selected)

    def press(self, pointer: Pointer) -> None:
        """Select the wall under the pointer, and take hold of its end or of the whole selection."""
        wall = self._wall_at(pointer)
        end = self._end_at(pointer)
        if wall and pointer.shift:
            self._selected ^= {wall.id}
        elif not pointer.shift and not (wall and wall.id in self._selected):
            self._selected = {wall.id} if wall else set()
        if end:
            self._held = [end]
        elif wall:
            self._held = [wall.ends[0], *(point for each in self.selected for point in each.ends)]
        else:
            self._held = []
        self._start = None if wall and pointer.shift else pointer.at
        self._bar.display(self.selected)
        self._view.viewport().update()

    def move(self, pointer: Pointer) -> None:
        """Stretch the selection box or drag what is held; with no button down, find an end."""
        if self._start is None:
            if (handle := self._end_at(pointer)) == self._handle:
                return
            self._handle = handle
        elif not self._held:
            self._box = QRectF(QPointF(*self._start), QPointF(*pointer.at)).normalized()
        elif self._places or math.dist(self._start, pointer.at) * self._view.zoom > MAGNET / 2:
            self._drag(pointer, self._start)
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        """Move the dragged walls, or select those whose middles are in the box."""
        places = self._places
        box = self._box
        selected = self._selected
        self.cancel()
        self._selected = selected
        if places:
            self._live.do(walls.move_walls, places)
        elif box:
            found = self.scene_sight.walls
            x, y = ((found.ends[:, :2] + found.ends[:, 2:]) / 2).T
            inside = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
            self._selected |= {wall.id for wall in found.where(inside)}
        self._bar.display(self.selected)

    def double_click(self, pointer: Pointer) -> None:
        if wall := self._wall_at(pointer):
            self._live.do(
                walls.split_wall, wall.id, snapped(self.scene_sight, pointer, self._view.zoom)
            )

    def right_click(self, pointer: Pointer) -> None:
        if (wall := self._wall_at(pointer)) and wall.kind in DOORS:
            open_door_menu(self._live, wall, self._view)

    def key(self, key: Qt.Key) -> bool:
        if key in DELETE:
            self._live.do(walls.delete_walls, [wall.id for wall in self.selected])
            self.cancel()
            return True
        return self._bar.pick_by_key(key) or super().key(key)

    def cancel(self) -> None:
        self._start = None
        self._box = None
        self._handle = None
        self._held = []
        self._places = {}
        self._selected = set()
        self._bar.display([])
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        """Draw the gaps, the selected or dragged walls with their ends, and the box."""
        self._bar.paint_gaps(painter)
        segments = self._places.values() or [wall.ends for wall in self.selected]
        outline(painter, theme.ACCENT, 4)
        painter.drawLines([QLineF(*start, *end) for start, end in segments])
        outline(painter, "white")
        handles = [point for each in segments for point in each][:200]
        if self._handle and self._start is None:
            handles.append(self._handle)
        for point in handles:
            painter.drawEllipse(QPointF(*point), 5 / self._view.zoom, 5 / self._view.zoom)
        if self._box:
            painter.drawRect(self._box)

    def _wall_at(self, pointer: Pointer) -> Wall | None:
        return self.scene_sight.walls.nearest(pointer.at, MAGNET / self._view.zoom)

    def _end_at(self, pointer: Pointer) -> Point | None:
        """Return the wall's end under the pointer.

        Its reach shrinks for a wall that is short on the screen, or that would be all ends.
        """
        wall = self._wall_at(pointer)
        reach = min(MAGNET / self._view.zoom, math.dist(*wall.ends) / 3) if wall else 0
        return end_near(self.scene_sight, pointer.at, reach)

    def _drag(self, pointer: Pointer, start: Point) -> None:
        """Work out where the held ends go.

        Walls that meet a dragged end stretch with it, so that no gap opens.
        """
        found = self.scene_sight.walls
        x, y = self._held[0]
        held = set(self._held)
        ends = found.ends.reshape(-1, 2) @ (1, 1j)  # as complex numbers, which `isin` can match
        touched = np.isin(ends, [complex(*point) for point in held])
        moving = touched[::2] | touched[1::2]
        lead_at = x + pointer.at[0] - start[0], y + pointer.at[1] - start[1]
        lead = Pointer(lead_at, shift=False, alt=pointer.alt)
        to = snapped(self.scene_sight, lead, self._view.zoom, ~moving)

        def moved(point: Point) -> Point:
            return (to[0] + (point[0] - x), to[1] + (point[1] - y)) if point in held else point

        dragged = found.where(moving)
        self._places = {wall.id: (moved(wall.ends[0]), moved(wall.ends[1])) for wall in dragged}

    def _retype(self, kind: WallKind) -> None:
        self._change(walls.retype_walls, kind)

    def _change(self, operation: Callable[..., None], *arguments: object) -> None:
        """Do an operation on the selected walls, if there are any."""
        if self.selected:
            self._live.do(operation, [wall.id for wall in self.selected], *arguments)
            self._bar.display(self.selected)

    def _follow_changes(self) -> None:
        if self._selected:
            self._bar.display(self.selected)
