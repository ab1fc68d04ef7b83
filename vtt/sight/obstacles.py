"""The walls that are in the way of one kind of thing, such as sight, a step or a shot."""

from functools import cached_property
from typing import Any

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.sight.looking import Viewpoint, outline_of
from vtt.sight.outline import Indices, SightOutline
from vtt.sight.seals import Seals

HAIR = 1e-3  # pixels
Bounds = tuple[Floats, ...]  # the left, top, right and bottom of each line


def bounds_of(ends: Floats) -> Bounds:
    x1, y1, x2, y2 = ends.T
    return np.minimum(x1, x2), np.minimum(y1, y2), np.maximum(x1, x2), np.maximum(y1, y2)


def overlap_box(bounds: Bounds, box: Box) -> Mask:
    left, top, right, bottom = bounds
    return np.asarray((right >= box[0]) & (left <= box[2]) & (bottom >= box[1]) & (top <= box[3]))


class Obstacles:
    """Some of a scene's walls, with the seals between them.

    A solid one stops a line, and of terrain it takes two. Each mask has a row for every wall.
    """

    def __init__(
        self, ends: Floats, bounds: Bounds, seals: Seals, solid: Mask, terrain: Mask, one_way: Mask
    ) -> None:
        self._ends = ends
        self._bounds = bounds
        self._solid = solid
        self._terrain = terrain
        self._one_way = one_way & (solid | terrain)
        self._one_way_places = np.flatnonzero(self._one_way)
        self._has_terrain = bool(terrain.any())
        self._seals = seals.among(solid | terrain)
        self._seal_bounds = bounds_of(self._seals.ends)
        # A seal is as weak as the weaker of its two walls.
        self._solid_seals = solid[self._seals.joined].all(axis=1)

    @cached_property
    def seal_rows(self) -> Floats:
        """Each seal's ends, and then all else that decides what it stops."""
        one_way = self._one_way[self._seals.joined]
        directions = self._ends[self._seals.joined] * one_way[:, :, None]
        return np.column_stack([self._seals.ends, self._solid_seals, directions.reshape(-1, 8)])

    @property
    def wall_rows(self) -> Floats:
        """Each wall's ends, and then all else that decides what it stops."""
        rows = np.column_stack([self._ends, self._solid, self._one_way])
        return np.asarray(rows[self._solid | self._terrain])

    def in_box(self, box: Box, origin: Point | None = None) -> tuple[Floats, Floats]:
        """Return the ends of the solid lines in a box, and of the terrain.

        One-way walls are left out if they let through what comes from `origin`.
        """
        walls = overlap_box(self._bounds, box)
        seals = overlap_box(self._seal_bounds, box)
        if origin is not None and len(self._one_way_places):
            passed = self._passed_from(origin)
            walls &= ~passed
            seals &= ~passed[self._seals.joined].any(axis=1)
        solid_walls = self._ends.compress(walls & self._solid, axis=0)
        solid_seals = self._seals.ends.compress(seals & self._solid_seals, axis=0)
        solid = np.concatenate([solid_walls, solid_seals])
        if not self._has_terrain:
            return solid, solid[:0]
        terrain_seals = _once_each(self._seals.ends[seals & ~self._solid_seals])
        return solid, np.concatenate([self._ends[walls & self._terrain], terrain_seals])

    def look(self, origin: Point, radius: float) -> SightOutline:
        """Return all that straight lines from a point reach."""
        return outline_of(self.around(origin, radius))

    def around(self, origin: Point, radius: float, more: Floats | None = None) -> Viewpoint:
        """Return a viewpoint among the lines near a point, and `more` lines."""
        x, y = origin
        solid, terrain = self.in_box((x - radius, y - radius, x + radius, y + radius), origin)
        if more is not None:
            solid = np.concatenate([solid, more])
        return Viewpoint(solid, origin, radius, terrain)

    def let_pass(self, start: Point, goals: Floats) -> Mask:
        """Return which goals a straight line from `start` reaches.

        One may brush past a wall's end, but not slip through a joint. So each line is tried a hair
        to its left and a hair to its right, and is stopped only if both are.
        """
        corners = np.concatenate([goals, [start]])
        box = *corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()
        solid, terrain = self.in_box(box, start)
        if not (len(solid) or len(terrain)):
            return np.ones(len(goals), bool)
        stopped = crossings(solid, start, goals) > 0
        if len(terrain):
            stopped |= crossings(terrain, start, goals) > 1
        return np.asarray(~stopped.all(axis=0))

    def let_each_pass(self, starts: Floats, goals: Floats, room: float = 0) -> Mask:
        """Return which starts have no solid line on the way to their own goal, from either side.

        Nor may any such line end nearer than `room` to the way.
        """
        low = np.minimum(starts, goals) - room
        high = np.maximum(starts, goals) + room
        solid, _ = self.in_box((*low.min(axis=0), *high.max(axis=0)))
        boxes: Any = np.hstack([low, high]).T[:, :, None]
        way, line = np.nonzero(overlap_box(bounds_of(solid), boxes))
        lines = (solid[line] - np.tile(starts[way], 2)).T
        runs = (goals - starts)[way].T
        sides = _crossed(lines, runs)
        left, right = (np.bincount(way[each], minlength=len(starts)) > 0 for each in sides)
        passes = ~(left & right)
        if room:
            clear = passes[way]
            ends = lines[:2, clear], lines[2:, clear]
            aside = np.minimum(*(_aside(each, runs[:, clear]) for each in ends))
            passes[way[clear][aside < room]] = False
        return np.asarray(passes)

    def _passed_from(self, origin: Point) -> Mask:
        """Return which walls are one-way, and have a point on the side that they let through."""
        x1, y1, x2, y2 = (self._ends[self._one_way_places] - (*origin, *origin)).T
        passed = np.zeros(len(self._ends), bool)
        passed[self._one_way_places] = x1 * y2 - y1 * x2 > 0
        return passed


def _once_each(lines: Floats) -> Floats:
    """Return lines without their doubles. A gap is sealed from both sides, but is one wall."""
    if len(lines) < 2:
        return lines
    points = np.sort(lines.round(6).reshape(-1, 2, 2) @ (1, 1j), axis=1)
    _, first = np.unique(np.hstack([points.real, points.imag]), axis=0, return_index=True)
    return np.asarray(lines[first])


def crossings(walls: Floats, start: Point, goals: Floats) -> Indices:
    """Return how many walls lie on the way to each goal: a hair to one side, and to the other."""
    # A row for each goal and a column for each wall.
    crossed = _crossed((walls - (*start, *start)).T, (goals - start).T[:, :, None])
    return np.array([each.sum(axis=1) for each in crossed])


def _crossed(walls: Floats, goals: Floats) -> list[Mask]:
    """Return whether walls lie on the way from (0, 0) to goals: a hair to each side in turn."""
    x1, y1, x2, y2 = walls
    dx, dy = goals
    length = np.hypot(dx, dy) + 1e-300
    # How far a wall's ends are aside from the line.
    aside1 = (dx * y1 - dy * x1) / length
    aside2 = (dx * y2 - dy * x2) / length
    side_of_start = x1 * y2 - y1 * x2
    side_of_goal = (x1 - dx) * (y2 - dy) - (y1 - dy) * (x2 - dx)
    goal_is_off_wall = np.abs(side_of_goal) > HAIR / 10 * np.hypot(x2 - x1, y2 - y1)
    separates = (side_of_start * side_of_goal < 0) & goal_is_off_wall
    return [separates & ((aside1 > shift) != (aside2 > shift)) for shift in (-HAIR / 10, HAIR / 10)]


def _aside(points: Floats, goals: Floats) -> Floats:
    """Return how far each point is from the way from (0, 0) to its goal. Each is a column."""
    x, y = points
    dx, dy = goals
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-300), 0, 1)
    return np.asarray(np.hypot(x - along * dx, y - along * dy))
