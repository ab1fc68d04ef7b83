"""The rooms that walls, doors and cuts divide a scene into, for fog that a click reveals."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask, counted, grown
from vtt.media.pictures import vips
from vtt.records.scenes import Scene
from vtt.sight import fog
from vtt.sight.outline import Indices
from vtt.sight.walls import WallMap

Window = tuple[slice, slice]  # rows and columns of the raster
_HIDDEN_PAST_WALLS = 0.2  # cells, so that no outline of a hidden room is left


@dataclass(frozen=True, eq=False)
class Room:
    """One room of a scene, as a shape that fog can be painted with."""

    mask: Mask
    points: tuple[Point, Point]  # its box
    step: float
    radius = 0.0

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        """Return which points of a lattice are in the room, by looking each up in its mask."""
        left, top = self.points[0]
        rows, columns = self.mask.shape
        across = ((xs - left) // self.step).astype(int)
        down = ((ys - top) // self.step).astype(int)
        inside = self.mask.take(down, axis=0, mode="clip").take(across, axis=1, mode="clip")
        in_box = ((down >= 0) & (down < rows))[:, None] & (across >= 0) & (across < columns)
        return np.asarray(inside & in_box)


def _widened(mask: Mask, by: int) -> Mask:
    """Return a mask of the same size, with all that is within so many points of this one."""
    return grown(np.pad(mask, by).view(np.uint8), by) > 0


def _points_along(walls: Floats) -> tuple[Indices, Floats]:
    """Return pairs of a wall and a raster point on it, close enough to draw it unbroken."""
    along = walls[:, 2:] - walls[:, :2]
    counts = np.ceil(np.abs(along).max(axis=1, initial=0) * 1.5).astype(np.intp) + 2
    wall, number = counted(counts)
    share = number / (counts[wall] - 1)
    return wall, np.floor(walls[wall, :2] + along[wall] * share[:, None])


class Rooms:
    """A scene's rooms, found by drawing its walls on a raster and labelling the regions left.

    It is the fog's own raster: on a coarser one, a room would reach past its walls.
    """

    def __init__(self, scene: Scene, walls: WallMap, sliver: int) -> None:
        """A room takes in `sliver` points past its walls, as sight does."""
        self._sliver = sliver
        self._step = scene.fog_step
        self._hidden_past_walls = math.ceil(_HIDDEN_PAST_WALLS * scene.grid.cell / self._step)
        size = np.array(fog.raster_size(scene)[::-1])
        bounding = ~walls.of_kind("fence")
        ends = np.concatenate([walls.ends[bounding], walls.seals.between(bounding)]) / self._step
        wall, points = _points_along(ends)
        on_map = ((points >= 0) & (points < size)).all(axis=1)
        x, y = points[on_map].astype(np.intp).T
        self._on_wall = np.zeros(size[::-1], np.uint8)
        self._on_wall[y, x] = 1
        self._labels = vips().Image.new_from_array(self._on_wall).labelregions().numpy().copy()
        self._give_walls_to_rooms(x, y, ends[wall[on_map]])
        self._last: tuple[int, Room] | None = None  # the room last asked for, by its label

    def _give_walls_to_rooms(self, x: Indices, y: Indices, walls: Floats) -> None:
        """Give each point that a wall passes through to the room its middle is in.

        That is the room of its neighbour one step away from the wall, on the same side.
        """
        x1, y1, x2, y2 = walls.T
        side = np.where((x + 0.5 - x1) * (y2 - y1) > (y + 0.5 - y1) * (x2 - x1), 1, -1)
        scale = side / (np.hypot(x2 - x1, y2 - y1) + 1e-300)
        rows, columns = self._on_wall.shape
        next_x = (x + np.round((y2 - y1) * scale).astype(np.intp)).clip(0, columns - 1)
        next_y = (y + np.round((x1 - x2) * scale).astype(np.intp)).clip(0, rows - 1)
        is_floor = self._on_wall[next_y, next_x] == 0
        self._labels[y[is_floor], x[is_floor]] = self._labels[next_y, next_x][is_floor]

    def at(self, point: Point) -> Room | None:
        """Return the room around a point, or None on a wall or off the map."""
        column, row = (int(each // self._step) for each in point)
        rows, columns = self._on_wall.shape
        if not (0 <= row < rows and 0 <= column < columns) or self._on_wall[row, column]:
            return None
        label = int(self._labels[row, column])
        if self._last is None or self._last[0] != label:
            self._last = label, self._room_of(self._labels == label)
        return self._last[1]

    def enclosed(self) -> Mask:
        """Return the points of the raster that walls cut off from the map's edge."""
        labels = self._labels
        is_floor = self._on_wall == 0
        edges = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
        is_enclosed = np.zeros(labels.max() + 1, bool)
        is_enclosed[labels[is_floor]] = True
        for edge in edges:
            is_enclosed[labels[edge][is_floor[edge]]] = False
        return _widened(is_enclosed[labels], self._sliver)

    def apart(self, room: Room, shows: Callable[[Floats], Mask]) -> Room:
        """Return the shape that hides a room and its walls, but nothing of the rooms that show."""
        reach = self._hidden_past_walls
        window, own = self._window_around(room, 2 * reach)
        labels = self._labels[window]
        on_wall = self._on_wall[window] > 0
        hidden = _widened(own, reach)
        # A neighbouring room shows if most of its floor in a band around the hidden part does.
        down, across = np.nonzero(_widened(hidden, reach) & ~hidden & ~on_wall)
        places = np.column_stack([across + window[1].start, down + window[0].start])
        seen = shows((places + 0.5) * self._step)
        around = labels[down, across]
        shown = [each for each in np.unique(around) if seen[around == each].mean() > 0.5]
        spared = _widened(np.isin(labels, shown), self._sliver)
        return self._room_in_window(hidden & ~spared, window)

    def _window_around(self, room: Room, margin: int) -> tuple[Window, Mask]:
        """Return the part of the raster within a margin of a room, and the room's mask in it."""
        left, top = (round(each / self._step) for each in room.points[0])
        rows, columns = room.mask.shape
        window = self._window(top, top + rows, left, left + columns, margin)
        mask = np.zeros(self._on_wall[window].shape, bool)
        down = top - window[0].start
        across = left - window[1].start
        mask[down : down + rows, across : across + columns] = room.mask
        return window, mask

    def _room_of(self, inside: Mask) -> Room:
        """Return the room of these points, with the sliver around it."""
        columns, rows = (np.flatnonzero(inside.any(axis=axis)) for axis in (0, 1))
        window = self._window(rows[0], rows[-1] + 1, columns[0], columns[-1] + 1, self._sliver)
        return self._room_in_window(_widened(inside[window], self._sliver), window)

    def _window(self, top: int, bottom: int, left: int, right: int, margin: int) -> Window:
        rows = slice(max(0, top - margin), bottom + margin)
        columns = slice(max(0, left - margin), right + margin)
        return rows, columns

    def _room_in_window(self, mask: Mask, window: Window) -> Room:
        left = float(window[1].start * self._step)
        top = float(window[0].start * self._step)
        far = left + mask.shape[1] * self._step, top + mask.shape[0] * self._step
        return Room(mask, ((left, top), far), self._step)
