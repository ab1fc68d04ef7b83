"""A scene's walls as arrays: which stop what, what a move crosses, and where they nearly meet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.records import Wall, WallKind
from vtt.sight.outline import distances
from vtt.sight.seals import Seals, find_seals

KINDS: tuple[WallKind, ...] = get_args(WallKind)
DOORS: tuple[WallKind, ...] = ("door", "secret_door")
_STOP_SIGHT: tuple[WallKind, ...] = ("wall", "curtain", *DOORS)
_STOP_MOVES: tuple[WallKind, ...] = ("wall", "window", "fence", *DOORS)
_HAIR = 1e-3  # pixels
# The columns of `WallMap.table` that follow x1, y1, x2 and y2.
_KIND_COLUMN = 4
_OPEN_COLUMN = 5
_LOCKED_COLUMN = 6


def _table_row(wall: Wall) -> tuple[float, ...]:
    kind = KINDS.index(wall.kind)
    return wall.x1, wall.y1, wall.x2, wall.y2, kind, wall.open, wall.locked, wall.barricade > 0


def _bounds_of(ends: Floats) -> tuple[Floats, ...]:
    """Return the left, top, right and bottom of each line."""
    x1, y1, x2, y2 = ends.T
    return np.minimum(x1, x2), np.minimum(y1, y2), np.maximum(x1, x2), np.maximum(y1, y2)


def _overlap_box(bounds: tuple[Floats, ...], box: Box) -> Mask:
    left, top, right, bottom = bounds
    return np.asarray((right >= box[0]) & (left <= box[2]) & (bottom >= box[1]) & (top <= box[3]))


def _in_only_one(old: Floats, new: Floats) -> Floats:
    """Return the lines that are in one of the two and not in the other."""
    if np.array_equal(old, new):
        return old[:0]
    differing = set(map(tuple, old.tolist())) ^ set(map(tuple, new.tolist()))
    return np.array(list(differing), float).reshape(-1, 4)


def _trace_back(came_from: dict[int, int | None], last: int) -> list[int]:
    """Return the places by which a search reached `last`, from its start."""
    places = []
    place: int | None = last
    while place is not None:
        places.append(place)
        place = came_from[place]
    return places[::-1]


class WallMap:
    """An immutable snapshot of a scene's walls, for questions about many of them at once.

    Each array and mask has a row for each wall, in the order of `walls`.
    """

    def __init__(
        self, walls: Sequence[Wall], before: WallMap | None = None, cell: float = 0
    ) -> None:
        """Build the arrays, reusing what is unchanged since `before`.

        `cell` is the measure of a hairline gap. Without it, none is sealed.
        """
        self._cell = cell
        self.walls = walls
        if before and len(before.walls) == len(walls):  # a door opens: only its row is new
            self.table: Floats = before.table.copy()
            for place, (old, new) in enumerate(zip(before.walls, walls, strict=True)):
                if old is not new:
                    self.table[place] = _table_row(new)
        else:
            self.table = np.array(list(map(_table_row, walls)), float).reshape(-1, 8)
        self.ends = self.table[:, :4]
        self.opened = self.table[:, _OPEN_COLUMN] > 0
        self._bounds = _bounds_of(self.ends)
        self._seals: Seals | None = None
        self._shut_by_kinds: dict[tuple[WallKind, ...], tuple[Mask, Floats]] = {}
        if before and self._has_layout_of(before):
            self._seals = before._seals

    def _has_layout_of(self, other: WallMap) -> bool:
        """Whether the two differ at most in which doors are open, locked or barred."""
        layout = np.s_[:, :_OPEN_COLUMN]
        return self._cell == other._cell and np.array_equal(self.table[layout], other.table[layout])

    @cached_property
    def with_windows_open(self) -> WallMap:
        """The same walls as one meets them who can climb through a window."""
        return self._with_open(self.of_kind("window"))

    @cached_property
    def with_doors_open(self) -> WallMap:
        """The same walls as one meets them who can open any door but a locked or a secret one."""
        return self._with_open(self.of_kind("door") & (self.table[:, _LOCKED_COLUMN] == 0))

    def _with_open(self, chosen: Mask) -> WallMap:
        walls = list(self.walls)
        for place in np.flatnonzero(chosen).tolist():
            walls[place] = replace(walls[place], open=True)
        return WallMap(walls, before=self, cell=self._cell)

    @property
    def seals(self) -> Seals:
        """The seals across hairline gaps, worked out on first use."""
        if self._seals is None:
            solid = ~self.of_kind("cut") & (self._cell > 0)
            self._seals = find_seals(self.ends, solid, self._cell)
        return self._seals

    def of_kind(self, *kinds: WallKind) -> Mask:
        """Return which walls are of any of these kinds."""
        wanted = np.array([kind in kinds for kind in KINDS])
        return wanted[self.table[:, _KIND_COLUMN].astype(np.intp)]

    @cached_property
    def stop_sight(self) -> Mask:
        return self.of_kind(*_STOP_SIGHT) & ~self.opened

    @cached_property
    def stop_moves(self) -> Mask:
        return self.of_kind(*_STOP_MOVES) & ~self.opened

    @cached_property
    def _sight_seals(self) -> Floats:
        return self.seals.between(self.stop_sight)

    def _shut(self, kinds: tuple[WallKind, ...]) -> tuple[Mask, Floats]:
        """Return which walls are shut and of these kinds, and the seals between them."""
        if kinds not in self._shut_by_kinds:
            shut = self.of_kind(*kinds) & ~self.opened
            self._shut_by_kinds[kinds] = shut, self.seals.between(shut)
        return self._shut_by_kinds[kinds]

    def sight_barriers(self, box: Box) -> Floats:
        """Return the ends of all that stops sight in a box: walls, and the seals between them."""
        return self._barriers(box, self.stop_sight, self._sight_seals)

    def move_barriers(self, box: Box) -> Floats:
        """Return the ends of all that stops a move in a box: walls, and the seals between them."""
        return self._barriers(box, *self._shut(_STOP_MOVES))

    def _barriers(self, box: Box, stopping: Mask, seals: Floats) -> Floats:
        walls = self.ends[self.in_box(box) & stopping]
        if not len(seals):
            return walls
        return np.concatenate([walls, seals[_overlap_box(_bounds_of(seals), box)]])

    def where(self, chosen: Mask) -> list[Wall]:
        """Return the walls that a mask chooses."""
        return list(compress(self.walls, chosen))

    def in_box(self, box: Box) -> Mask:
        """Return which walls have a bounding box that meets this box."""
        return _overlap_box(self._bounds, box)

    def around(self, point: Point, reach: float) -> Mask:
        """Return which walls have a bounding box within reach of a point, along each axis."""
        return self.in_box((point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach))

    def nearest(self, point: Point, reach: float, among: Mask | None = None) -> Wall | None:
        """Return the wall nearest to a point, if one is within reach."""
        near = self.around(point, reach)
        places = np.flatnonzero(near if among is None else near & among)
        away = distances(self.ends[places], point)
        return self.walls[places[away.argmin()]] if len(away) and away.min() <= reach else None

    def changed_from(self, before: WallMap) -> Floats:
        """Return the ends of the walls and seals that stop sight in only one of the two."""
        seals = _in_only_one(before._sight_seals, self._sight_seals)
        if len(before.walls) == len(self.walls):
            differ = (before.table != self.table).any(axis=1)
            walls = [each.ends[differ & each.stop_sight] for each in (before, self)]
        else:
            walls = [_in_only_one(before.ends[before.stop_sight], self.ends[self.stop_sight])]
        return np.concatenate([*walls, seals])

    def lean(self, at: Point, came_from: Point) -> Point:
        """Return a tiny offset from a point on a wall towards the side that one came from.

        It is the sum of such a step off each wall through the point, and (0, 0) if there is none.
        """
        near = self.ends[self.around(at, _HAIR)]
        x = y = 0.0
        for x1, y1, x2, y2 in near[distances(near, at) < _HAIR / 10].tolist():
            side = (y2 - y1) * (came_from[0] - x1) + (x1 - x2) * (came_from[1] - y1)
            scale = np.sign(side) * _HAIR / (math.hypot(x2 - x1, y2 - y1) or 1)
            x, y = x + (y2 - y1) * scale, y + (x1 - x2) * scale
        return float(x), float(y)

    def can_walk(self, start: Point, goals: Floats) -> Mask:
        """Return which goals can be walked to from `start` in a straight line."""
        return self.can_pass(start, goals, _STOP_MOVES)

    def can_pass(self, start: Point, goals: Floats, kinds: tuple[WallKind, ...]) -> Mask:
        """Return which goals no shut wall of these kinds cuts off from `start`.

        One may brush past a wall's end, but not slip through a joint. So each line is tried a hair
        to its left and a hair to its right, and is blocked only if both cross a wall.
        """
        corners = np.vstack([goals, start])
        box = (*corners.min(axis=0), *corners.max(axis=0))
        x1, y1, x2, y2 = (self._barriers(box, *self._shut(kinds)) - (*start, *start)).T
        dx, dy = (goals - start).T[:, :, None]
        length = np.hypot(dx, dy) + 1e-300
        # A row for each goal and a column for each wall: how far its ends are aside from the line.
        aside1 = (dx * y1 - dy * x1) / length
        aside2 = (dx * y2 - dy * x2) / length
        side_of_start = x1 * y2 - y1 * x2
        side_of_goal = (x1 - dx) * (y2 - dy) - (y1 - dy) * (x2 - dx)
        goal_is_off_wall = np.abs(side_of_goal) > _HAIR / 10 * np.hypot(x2 - x1, y2 - y1)
        separates = (side_of_start * side_of_goal < 0) & goal_is_off_wall
        blocked = [
            (separates & ((aside1 > shift) != (aside2 > shift))).any(axis=1)
            for shift in (-_HAIR / 10, _HAIR / 10)
        ]
        return np.asarray(~(blocked[0] & blocked[1]))

    def is_on_a_wall(self, point: Point) -> bool:
        """Return whether a point is on something that stops a move.

        Such a point has no side, so from there a way could go on to either.
        """
        x, y = point
        near = self.move_barriers((x - _HAIR, y - _HAIR, x + _HAIR, y + _HAIR))
        return bool((distances(near, point) < _HAIR / 10).any())

    def way_along(self, trail: Sequence[Point]) -> list[Point] | None:
        """Return a way from a trail's first point to its last, or None if walls forbid it.

        It turns only at points of the trail, and a breadth-first search makes its legs few.
        """
        points = np.array(trail)
        last = len(trail) - 1
        came_from: dict[int, int | None] = {0: None}
        queue = [0]
        for place in queue:
            reached: NDArray[np.intp] = np.flatnonzero(self.can_walk(trail[place], points))
            for other in reached[::-1].tolist():
                if other not in came_from:
                    came_from[other] = place
                    if other == last or not self.is_on_a_wall(trail[other]):
                        queue.append(other)
            if last in came_from:
                return [trail[each] for each in _trace_back(came_from, last)]
        return None
