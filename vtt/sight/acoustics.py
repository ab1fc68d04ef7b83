"""How much a scene's walls hinder a sound on its way to a listener.

A sound takes the easiest way, round corners or through walls. Its **hindrance** is how much longer
that way is than the straight one, in cells, where each wall that it crosses counts as some cells
more. So one number covers a shut door, an open one off to the side, and a winding corridor.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask, counted
from vtt.records.scenes import WallKind
from vtt.sight.obstacles import HAIR, bounds_of, overlap_box
from vtt.sight.outline import Indices
from vtt.sight.walls import DOORS, KINDS, WallMap

_WALL = 12.0
# The cells of a detour that is as bad as going through each kind.
HINDRANCES: dict[WallKind, float] = {
    "wall": _WALL,
    "secret_door": _WALL,
    "door": 7,
    "window": 5,
    "curtain": 2,
    "terrain": 1,
    "foliage": 0.5,
    "fence": 0,
    "cut": 0,
}
_STEP = 0.5  # cells between two points of a lattice, so that one passes through any doorway
_MOST_STEPS = 160  # along a lattice's side; a larger one is coarser
_OFF_CENTRE = 0.5137, 0.4729  # steps, so that no point lies on a wall that follows the grid
_MOST_ROUNDS = 8  # of a search; each follows a way round several more bends
_SETTLED = 0.2  # cells; a round that gains less is the last
_NO_WAY = 1e4  # cells
_BLENDED = 1.5  # cells; the most by which two neighbours with nothing between them differ
_SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def sound_barriers(walls: WallMap, opened: Mask) -> Floats:
    """Return all that hinders sound when those doors are open: x1, y1, x2, y2 and hindrance.

    A gate of bars hinders nothing. A secret one looks like a window, and so must sound like one.
    """
    each = np.array([HINDRANCES[kind] for kind in KINDS], float)[walls.kinds]
    each[walls.see_through & walls.of_kind("door")] = 0
    each[walls.see_through & walls.of_kind("secret_door")] = HINDRANCES["window"]
    each[opened & walls.of_kind(*DOORS)] = 0
    seals = walls.seals
    rows = np.vstack(
        [
            np.column_stack([walls.ends, each]),
            np.column_stack([seals.ends, each[seals.joined].min(axis=1)]),
        ]
    )
    return np.asarray(rows[rows[:, 4] > 0])


def hindrances_from(
    barriers: Floats, listener: Point, sources: Sequence[Point], cell: float
) -> list[float]:
    """Return the hindrance from each source to a listener, among `sound_barriers`.

    One search serves them all, and none is made if no wall is in the way.
    """
    points = np.array([listener, *sources])
    # A way that goes farther out than this is no easier than one through a wall.
    margin = _WALL / 2 * cell
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    barriers = _in_box(barriers, low, high)
    in_line = _worst_crossed(barriers, listener, points[1:])
    if not in_line.any():
        return [0.0] * len(sources)
    lattice = _Lattice(barriers, listener, low, high, cell)
    return [
        lattice.hindrance_at(source) if crossed else 0.0
        for source, crossed in zip(sources, in_line, strict=True)
    ]


class _Lattice:
    """Points all over a box, with the hindrance from each to one listener."""

    def __init__(
        self, barriers: Floats, listener: Point, low: Floats, high: Floats, cell: float
    ) -> None:
        self._barriers = barriers
        self._step = max(_STEP * cell, (high - low).max() / _MOST_STEPS)
        steps_before = np.ceil((listener - low) / self._step) + _OFF_CENTRE
        self._corner = listener - steps_before * self._step
        self._shape = tuple(np.ceil((high - self._corner) / self._step).astype(int)[::-1] + 1)
        self._field = self._search(listener, self._step / cell)

    def hindrance_at(self, point: Point) -> float:
        """Return a blend of the hindrances round a point, less any that are beyond a wall."""
        columns, rows, shares, crossed = self._around(point)
        found = self._field[rows, columns] + crossed
        return float(np.average(found, weights=shares * (found < found.min() + _BLENDED)))

    def _around(self, point: Point) -> tuple[Indices, Indices, Floats, Floats]:
        """Return a point's four nearest: column, row, share in a blend, and what lies between."""
        place = (point - self._corner) / self._step
        places = np.floor(place) + _SQUARE
        shares = np.clip(1 - np.abs(places - place), 1e-6, 1).prod(axis=1)
        points = self._corner + places * self._step
        crossed = _worst_crossed(_in_box(self._barriers, points[0], points[-1]), point, points)
        columns, rows = places.astype(np.intp).T
        return columns, rows, shares, crossed

    def _search(self, listener: Point, step: float) -> Floats:
        """Return the hindrance at each point. `step` is in cells."""
        columns, rows, _, crossed = self._around(listener)
        costs = np.full(self._shape, _NO_WAY)
        costs[rows, columns] = crossed
        ends = (self._barriers[:, :4] - np.tile(self._corner, 2)) / self._step
        costs = _cheapest(costs, _step_costs(ends, self._barriers[:, 4], self._shape, step))
        # The lattice's own length of the straight way, so that its zigzag counts for nothing.
        down = np.abs(np.arange(self._shape[0]) - rows.mean())[:, None] - 0.5
        across = np.abs(np.arange(self._shape[1]) - columns.mean()) - 0.5
        straight = np.maximum(down, across) + (math.sqrt(2) - 1) * np.minimum(down, across)
        return np.asarray(np.maximum(costs - straight * step, 0))


def _in_box(barriers: Floats, low: Floats, high: Floats) -> Floats:
    return np.asarray(barriers[overlap_box(bounds_of(barriers[:, :4]), (*low, *high))])


def _worst_crossed(barriers: Floats, start: Point, goals: Floats) -> Floats:
    """Return the greatest hindrance on the line to each goal. A wall through `start` is none."""
    x1, y1, x2, y2 = (barriers[:, :4] - (*start, *start)).T
    dx, dy = (goals - start).T[:, :, None]
    side_of_start = x1 * y2 - y1 * x2
    side_of_goal = (x1 - dx) * (y2 - dy) - (y1 - dy) * (x2 - dx)
    is_off_wall = np.abs(side_of_start) > HAIR / 10 * np.hypot(x2 - x1, y2 - y1)
    spans_line = (dx * y1 > dy * x1) != (dx * y2 > dy * x2)
    crossed = is_off_wall & spans_line & (side_of_start * side_of_goal < 0)
    return np.asarray((crossed * barriers[:, 4]).max(axis=1, initial=0))


def _step_costs(
    ends: Floats, hindrances: Floats, shape: tuple[int, ...], step: float
) -> dict[int, Floats]:
    """Return what it costs to step on from each point of a lattice, in each of four directions.

    A direction is known by how far it goes in the flattened lattice. `ends` are in steps.
    """
    height, width = shape
    x, y = ends[:, 0::2], ends[:, 1::2]
    found = {}
    for across, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        # The lattice's lines in this direction are where `aside` is whole.
        aside, along = (x - across * y, y) if down else (y, x)
        limit = height + width
        first, last = np.floor(np.clip(np.sort(aside), -limit, limit)).astype(np.intp).T
        wall, number = counted(last - first)
        line = first[wall] + 1 + number
        share = (line - aside[wall, 0]) / (aside[wall, 1] - aside[wall, 0])
        crossing = along[wall, 0] + share * (along[wall, 1] - along[wall, 0])
        counts = _once_each(line + 1j * crossing.round(3), hindrances[wall])
        before = np.floor(crossing).astype(int)
        row, column = (before, line + across * before) if down else (line, before)
        inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
        costs = np.zeros(shape)
        np.add.at(costs, (row[inside], column[inside]), counts[inside])
        costs += step * math.hypot(across, down)
        if across:
            costs[:, -1 if across > 0 else 0] = _NO_WAY
        if down:
            costs[-1] = _NO_WAY
        found[down * width + across] = costs.ravel()
    return found


def _once_each(places: np.ndarray, hindrances: Floats) -> Floats:
    """Return hindrances with only the greatest left at each place: walls are often drawn twice."""
    order = np.argsort(-hindrances)
    greatest = order[np.unique(places[order], return_index=True)[1]]
    once = np.zeros(len(hindrances))
    once[greatest] = hindrances[greatest]
    return once


def _cheapest(start: Floats, step_costs: dict[int, Floats]) -> Floats:
    """Return the least cost of reaching each point, from the costs that some points start with.

    Along a line, that is a running minimum once the line's own costs are taken off. So each round
    sweeps all lines of all directions, both ways, until nothing gets cheaper.
    """
    size = start.size
    padding = np.full(max(step_costs), _NO_WAY)
    costs = np.append(start, padding)
    sweeps = []
    for stride, steps in step_costs.items():
        length = -(-size // stride) * stride
        steps = np.append(steps, padding)[:length].reshape(-1, stride)
        sweeps.append((costs[:length].reshape(-1, stride), steps.cumsum(axis=0) - steps))
    for _ in range(_MOST_ROUNDS):
        before = costs.copy()
        for lines, so_far in sweeps:
            lines[:] = np.minimum.accumulate(lines - so_far) + so_far
            lines[:] = np.minimum.accumulate((lines + so_far)[::-1])[::-1] - so_far
        if (before - costs).max() < _SETTLED:
            break
    return np.asarray(costs[:size].reshape(start.shape))
