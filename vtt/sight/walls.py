"""A scene's walls as arrays: which stop what, what a move crosses, and where they nearly meet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import get_args

import numpy as np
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


def _row(wall: Wall) -> tuple[float, ...]:
    return wall.x1, wall.y1, wall.x2, wall.y2, KINDS.index(wall.kind), wall.open, wall.locked


def _bounds_of(ends: Floats) -> tuple[Floats, ...]:
    """Return the left, top, right and bottom of each line."""
    x1, y1, x2, y2 = ends.T
    return np.minimum(x1, x2), np.minimum(y1, y2), np.maximum(x1, x2), np.maximum(y1, y2)


def _meet_box(bounds: tuple[Floats, ...], box: Box) -> Mask:
    left, top, right, bottom = bounds
    return np.asarray((right >= box[0]) & (left <= box[2]) & (bottom >= box[1]) & (top <= box[3]))


def _in_only_one(old: Floats, new: Floats) -> Floats:
    """Return the lines that are in one of the two and not in the other."""
    if np.array_equal(old, new):
        return old[:0]
    differing = set(map(tuple, old.tolist())) ^ set(map(tuple, new.tolist()))
    return np.array(list(differing), float).reshape(-1, 4)


class WallMap:
    """Immutable. Each array has a row for each wall, in the order of `walls`."""

    def __init__(
        self, walls: Sequence[Wall], before: WallMap | None = None, cell: float = 0
    ) -> None:
        """`cell` is the measure of a hairline gap. Without it, none is sealed."""
        self._cell = cell
        self.walls = walls
        if before and len(before.walls) == len(walls):  # a door opens: only its row is new
            self.table: Floats = before.table.copy()
            for place, (old, new) in enumerate(zip(before.walls, walls, strict=True)):
                if old is not new:
                    self.table[place] = _row(new)
        else:
            self.table = np.array(list(map(_row, walls)), float).reshape(-1, 7)
        self.ends = self.table[:, :4]
        self.opened = self.table[:, 5] > 0
        self._bounds = _bounds_of(self.ends)
        self._seals: Seals | None = None
        if before and self._has_layout_of(before):
            self._seals = before._seals

    def _has_layout_of(self, other: WallMap) -> bool:
        """Whether the two differ at most in which doors are open or locked."""
        return self._cell == other._cell and np.array_equal(self.table[:, :5], other.table[:, :5])

    @property
    def seals(self) -> Seals:
        if self._seals is None:
            solid = ~self.of_kind("cut") & (self._cell > 0)
            self._seals = find_seals(self.ends, solid, self._cell)
        return self._seals

    def of_kind(self, *kinds: WallKind) -> Mask:
        return np.array([kind in kinds for kind in KINDS])[self.table[:, 4].astype(np.intp)]

    @cached_property
    def stop_sight(self) -> Mask:
        return self.of_kind(*_STOP_SIGHT) & ~self.opened

    @cached_property
    def stop_moves(self) -> Mask:
        return self.of_kind(*_STOP_MOVES) & ~self.opened

    @cached_property
    def _sight_seals(self) -> Floats:
        return self.seals.between(self.stop_sight)

    @cached_property
    def _move_seals(self) -> Floats:
        return self.seals.between(self.stop_moves)

    def sight_barriers(self, box: Box) -> Floats:
        """Return the ends of all that stops sight in a box: walls, and the seals between them."""
        return self._barriers(box, self.stop_sight, self._sight_seals)

    def move_barriers(self, box: Box) -> Floats:
        """Return the ends of all that stops a move in a box: walls, and the seals between them."""
        return self._barriers(box, self.stop_moves, self._move_seals)

    def _barriers(self, box: Box, stopping: Mask, seals: Floats) -> Floats:
        walls = self.ends[self.in_box(box) & stopping]
        if not len(seals):
            return walls
        return np.concatenate([walls, seals[_meet_box(_bounds_of(seals), box)]])

    def where(self, chosen: Mask) -> list[Wall]:
        return list(compress(self.walls, chosen))

    def in_box(self, box: Box) -> Mask:
        """Those whose own box meets it."""
        return _meet_box(self._bounds, box)

    def around(self, point: Point, reach: float) -> Mask:
        return self.in_box((point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach))

    def nearest(self, point: Point, reach: float, among: Mask | None = None) -> Wall | None:
        near = self.around(point, reach)
        places = np.flatnonzero(near if among is None else near & among)
        away = distances(self.ends[places], point)
        return self.walls[places[away.argmin()]] if len(away) and away.min() <= reach else None

    def changed_from(self, before: WallMap) -> Floats:
        """The ends of the walls and seals that stop sight in only one of the two."""
        seals = _in_only_one(before._sight_seals, self._sight_seals)
        if len(before.walls) == len(self.walls):
            differ = (before.table != self.table).any(axis=1)
            walls = [each.ends[differ & each.stop_sight] for each in (before, self)]
        else:
            walls = [_in_only_one(before.ends[before.stop_sight], self.ends[self.stop_sight])]
        return np.concatenate([*walls, seals])

    def lean(self, at: Point, came_from: Point) -> Point:
        """For one who stands on a wall: a hair's step to the side that they came from."""
        near = self.ends[self.around(at, _HAIR)]
        x = y = 0.0
        for x1, y1, x2, y2 in near[distances(near, at) < _HAIR / 10].tolist():
            side = (y2 - y1) * (came_from[0] - x1) + (x1 - x2) * (came_from[1] - y1)
            scale = np.sign(side) * _HAIR / (math.hypot(x2 - x1, y2 - y1) or 1)
            x, y = x + (y2 - y1) * scale, y + (x1 - x2) * scale
        return float(x), float(y)

    def can_walk(self, start: Point, goals: Floats) -> Mask:
        """Straight to each. One may brush past a wall's end, but not slip through a joint."""
        corners = np.vstack([goals, start])
        box = (*corners.min(axis=0), *corners.max(axis=0))
        x1, y1, x2, y2 = (self.move_barriers(box) - (*start, *start)).T
        dx, dy = (goals - start).T[:, :, None]
        length = np.hypot(dx, dy) + 1e-300
        side1 = (dx * y1 - dy * x1) / length
        side2 = (dx * y2 - dy * x2) / length
        before = x1 * y2 - y1 * x2
        after = (x1 - dx) * (y2 - dy) - (y1 - dy) * (x2 - dx)
        between = (before * after < 0) & (np.abs(after) > _HAIR / 10 * np.hypot(x2 - x1, y2 - y1))
        blocked = [
            (between & ((side1 > aside) != (side2 > aside))).any(axis=1)
            for aside in (-_HAIR / 10, _HAIR / 10)
        ]
        return np.asarray(~(blocked[0] & blocked[1]))

    def is_on_a_wall(self, point: Point) -> bool:
        """Return whether a point has no side. From there a way could go on to either."""
        x, y = point
        near = self.move_barriers((x - _HAIR, y - _HAIR, x + _HAIR, y + _HAIR))
        return bool((distances(near, point) < _HAIR / 10).any())

    def way_along(self, trail: Sequence[Point]) -> list[Point] | None:
        """From its first point to its last in few legs, or None if a wall is in the way."""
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
                way = [last]
                while (earlier := came_from[way[-1]]) is not None:
                    way.append(earlier)
                return [trail[each] for each in reversed(way)]
        return None
