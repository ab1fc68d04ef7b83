"""A scene's walls as arrays: which stop what, what a move crosses, and where they nearly meet."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from operator import is_not
from typing import get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.records.scenes import Wall, WallKind
from vtt.sight.obstacles import HAIR, Bounds, Obstacles, bounds_of, overlap_box
from vtt.sight.outline import distances
from vtt.sight.seals import Seals, find_seals

KINDS: tuple[WallKind, ...] = get_args(WallKind)
DOORS: tuple[WallKind, ...] = ("door", "secret_door")
_OPAQUE: tuple[WallKind, ...] = ("wall", "curtain", *DOORS)
_SEEN_PAST: tuple[WallKind, ...] = ("terrain", "foliage")
_STOP_MOVES: tuple[WallKind, ...] = ("wall", "window", "fence", "terrain", *DOORS)
# The columns of `WallMap.table` that follow x1, y1, x2 and y2.
_KIND_COLUMN = 4
_OPEN_COLUMN = 5
_LOCKED_COLUMN = 6
_BARRED_COLUMN = 7
_SEE_THROUGH_COLUMN = 8
_ONE_WAY_COLUMN = 9
_COLUMNS = 10


def _table_row(wall: Wall) -> tuple[float, ...]:
    place = wall.x1, wall.y1, wall.x2, wall.y2
    state = wall.open, wall.locked, wall.barricade > 0
    return *place, KINDS.index(wall.kind), *state, wall.see_through, wall.one_way


def _in_only_one(old: Floats, new: Floats) -> Floats:
    """Return the ends of the rows that one of the two has more often than the other."""
    if np.array_equal(old, new):
        return old[:0, :4]
    counts = Counter(map(tuple, old.tolist()))
    counts.subtract(Counter(map(tuple, new.tolist())))
    return np.array([row[:4] for row, more in counts.items() if more], float).reshape(-1, 4)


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
        like = None  # an earlier one, with walls of the same kinds in the same places
        if before and len(before.walls) == len(walls):  # a door opens: only its row is new
            self.table: Floats = before.table.copy()
            places = list(compress(range(len(walls)), map(is_not, before.walls, walls)))
            for place in places:
                self.table[place] = _table_row(walls[place])
            layout = np.s_[places, :_OPEN_COLUMN]
            if cell == before._cell and np.array_equal(self.table[layout], before.table[layout]):
                like = before
        else:
            self.table = np.array(list(map(_table_row, walls)), float).reshape(-1, _COLUMNS)
        self.ends = self.table[:, :4]
        self.opened = self.table[:, _OPEN_COLUMN] > 0
        self.locked = self.table[:, _LOCKED_COLUMN] > 0
        self.barred = self.table[:, _BARRED_COLUMN] > 0
        self.see_through = self.table[:, _SEE_THROUGH_COLUMN] > 0
        self.one_way = self.table[:, _ONE_WAY_COLUMN] > 0
        self._bounds: Bounds = like._bounds if like else bounds_of(self.ends)
        self._seals: Seals | None = like._seals if like else None

    @cached_property
    def with_windows_open(self) -> WallMap:
        """The same walls as one meets them who can climb through a window."""
        return self.with_open(self.of_kind("window"))

    @cached_property
    def with_doors_open(self) -> WallMap:
        """The same walls as one meets them who can open any door but a locked or a secret one."""
        return self.with_open(self.of_kind("door") & ~self.locked)

    def with_open(self, chosen: Mask) -> WallMap:
        """Return the same walls with the chosen ones open."""
        walls = list(self.walls)
        for place in np.flatnonzero(chosen).tolist():
            walls[place] = replace(walls[place], open=True, locked=False)
        return self.changed_to(walls)

    def changed_to(self, walls: Sequence[Wall]) -> WallMap:
        """Return the map of these walls, which differ from its own only here and there."""
        return WallMap(walls, before=self, cell=self._cell)

    @property
    def seals(self) -> Seals:
        """The seals across hairline gaps, worked out on first use."""
        if self._seals is None:
            solid = ~self.of_kind("cut") & (self._cell > 0)
            self._seals = find_seals(self.ends, solid, self._cell)
        return self._seals

    @cached_property
    def kinds(self) -> NDArray[np.intp]:
        """The place in `KINDS` of each wall's kind."""
        return self.table[:, _KIND_COLUMN].astype(np.intp)

    def of_kind(self, *kinds: WallKind) -> Mask:
        """Return which walls are of any of these kinds."""
        wanted = np.array([kind in kinds for kind in KINDS])
        return wanted.take(self.kinds)

    @property
    def bounding_ends(self) -> Floats:
        """The ends of all that stands on the map, which is all but the cuts."""
        return self.ends[~self.of_kind("cut")]

    @cached_property
    def stop_sight(self) -> Mask:
        """Which walls have a part in stopping sight, if only from one side or as one of two."""
        return self._opaque(*_OPAQUE) | self.of_kind(*_SEEN_PAST)

    @cached_property
    def stop_moves(self) -> Mask:
        """Which walls stop a move, if only from one side."""
        return self.of_kind(*_STOP_MOVES) & ~self.opened

    @cached_property
    def against_sight(self) -> Obstacles:
        """What stops sight and light."""
        return self._obstacles(self._opaque(*_OPAQUE), *_SEEN_PAST)

    @cached_property
    def against_moves(self) -> Obstacles:
        """What stops a step or a blow."""
        return self._obstacles(self.stop_moves)

    @cached_property
    def against_blasts(self) -> Obstacles:
        """What stops a blast: all that stops a shot, with windows and see-through doors."""
        return self._obstacles(self.of_kind("wall", "window", *DOORS) & ~self.opened, "terrain")

    @cached_property
    def against_shots(self) -> Obstacles:
        return self._obstacles(self._opaque("wall", *DOORS), "terrain")

    @cached_property
    def against_shots_but_doors(self) -> Obstacles:
        """What would stop a shot if every door were open but the secret ones."""
        return self._obstacles(self._opaque("wall", "secret_door"), "terrain")

    def _opaque(self, *kinds: WallKind) -> Mask:
        return self.of_kind(*kinds) & ~self.opened & ~self.see_through

    def _obstacles(self, solid: Mask, *seen_past: WallKind) -> Obstacles:
        terrain = self.of_kind(*seen_past)
        return Obstacles(self.ends, self._bounds, self.seals, solid, terrain, self.one_way)

    def where(self, chosen: Mask) -> list[Wall]:
        """Return the walls that a mask chooses."""
        return list(compress(self.walls, chosen))

    def in_box(self, box: Box) -> Mask:
        """Return which walls have a bounding box that meets this box."""
        return overlap_box(self._bounds, box)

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
        """Return the ends of the walls and seals that stop sight differently in the two."""
        old = before.against_sight
        new = self.against_sight
        seals = _in_only_one(old.seal_rows, new.seal_rows)
        if len(before.walls) == len(self.walls):
            differ = np.zeros(len(self.walls), bool)
            differ[np.flatnonzero(before.table != self.table) // _COLUMNS] = True
            walls = [each.ends[differ & each.stop_sight] for each in (before, self)]
        else:
            walls = [_in_only_one(old.wall_rows, new.wall_rows)]
        return np.concatenate([*walls, seals])

    def differs_only_in_doors(self, other: WallMap) -> bool:
        """Return whether the two are the same but for what is open, locked or barred."""
        if self.table.shape != other.table.shape:
            return False
        columns = np.flatnonzero(self.table != other.table) % _COLUMNS
        return set(columns.tolist()) <= {_OPEN_COLUMN, _LOCKED_COLUMN, _BARRED_COLUMN}

    @cached_property
    def open_places(self) -> frozenset[int]:
        """The places among the walls of those that are open."""
        return frozenset(np.flatnonzero(self.opened).tolist())

    def lines_of(self, places: Iterable[int]) -> Floats:
        """Return the ends of the walls in some places, and of every seal that joins one of them."""
        chosen = np.zeros(len(self.walls), bool)
        chosen[list(places)] = True
        seals = self.seals.ends[chosen[self.seals.joined].any(axis=1)]
        return np.concatenate([self.ends[chosen], seals])

    def lean(self, at: Point, came_from: Point) -> Point:
        """Return a tiny offset from a point on a wall towards the side that one came from.

        It is the sum of such a step off each wall through the point, and (0, 0) if there is none.
        """
        near = self.ends[self.around(at, HAIR)]
        x = y = 0.0
        if not len(near):
            return x, y
        for x1, y1, x2, y2 in near[distances(near, at) < HAIR / 10].tolist():
            side = (y2 - y1) * (came_from[0] - x1) + (x1 - x2) * (came_from[1] - y1)
            scale = np.sign(side) * HAIR / (math.hypot(x2 - x1, y2 - y1) or 1)
            x, y = x + (y2 - y1) * scale, y + (x1 - x2) * scale
        return float(x), float(y)

    def can_walk(self, start: Point, goals: Floats) -> Mask:
        """Return which goals can be walked to from `start` in a straight line."""
        return self.against_moves.let_pass(start, goals)

    def is_on_a_wall(self, point: Point) -> bool:
        """Return whether a point is on something that stops a move.

        Such a point has no side, so from there a way could go on to either.
        """
        x, y = point
        near, _ = self.against_moves.in_box((x - HAIR, y - HAIR, x + HAIR, y + HAIR))
        return bool((distances(near, point) < HAIR / 10).any())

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
