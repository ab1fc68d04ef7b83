"""Finding ways over a block of a scene's cells, by the steps that no wall stops."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from heapq import heappop, heappush
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Cell, Point
from vtt.geometry.rasters import Box, Floats, Mask, counted
from vtt.records.scenes import Scene
from vtt.sight.walls import WallMap

_HAIR = 1e-4, 0.618e-4  # cells; puts a cell whose middle is on a wall to one side of it
_OVERHANG = 0.01  # cells; so that no step cuts a wall's corner
_MOST_KINDS_OF_STEPS = 32  # by a mover's size, and the cells that slow it
_SLANT = 1e-3  # cells; these two only settle which of two equal ways is taken
_TURN = 1e-4
_SLACK = 0.501  # cells by which a walk may pass its limit, since its cost is rounded
_TAKEN = -1.0  # as a cell's best cost so far, which no way can beat


class WalkCosts(msgspec.Struct, frozen=True):
    """What each cell costs to reach, the nearest first, and from which cell."""

    costs: Mapping[Cell, float]
    came_from: Mapping[Cell, Cell]

    def way_to(self, cell: Cell) -> list[Cell]:
        """Return the cheapest way to a cell: its two ends, and the corners between them."""
        way = [cell]
        while (earlier := self.came_from.get(way[-1])) is not None:
            if len(way) > 1 and _heading(way[-2], way[-1]) == _heading(way[-1], earlier):
                way.pop()
            way.append(earlier)
        return way[::-1]


def _heading(a: Cell, b: Cell) -> Cell:
    """Return the sign of the way from one cell to another, on each axis."""
    return (b[0] > a[0]) - (b[0] < a[0]), (b[1] > a[1]) - (b[1] < a[1])


class Distances:
    """How far each cell of a terrain is from the nearest of some cells, round walls."""

    def __init__(self, first: Cell, cells: NDArray[np.float32]) -> None:
        self._first = first
        self._cells = cells

    def at(self, cell: Cell) -> float:
        """Return a cell's distance, which is infinite if there is no way."""
        i = cell[0] - self._first[0]
        j = cell[1] - self._first[1]
        wide, high = self._cells.shape
        return self._cells.item(i, j) if 0 <= i < wide and 0 <= j < high else math.inf


class _Step(NamedTuple):
    """One of the grid's moves to a neighbour. A place is a cell's index in the flattened block."""

    offset: int  # in places
    cost: float
    allowed_from: list[bool]  # by place


class Terrain:
    """The cells in a box of a scene, and which steps between them are open."""

    def __init__(self, scene: Scene, walls: WallMap, box: Box, lean: Point | None = (0, 0)) -> None:
        """`lean` is the side for cells whose middle is on a wall. With None they are on neither."""
        grid = scene.grid
        self.grid = grid
        left = max(0, box[0])
        top = max(0, box[1])
        right = min(scene.width, box[2])
        bottom = min(scene.height, box[3])
        self._first, last = grid.cells_around(left, top, right, bottom)
        self._shape = last[0] - self._first[0] + 1, last[1] - self._first[1] + 1
        origin = np.array(grid.centre(self._first))
        basis = np.array([grid.centre((1, 0)), grid.centre((0, 1))]) - grid.centre((0, 0))
        middles = np.moveaxis(np.indices(self._shape), 0, 2) @ basis + origin
        self.middles: Floats = middles.reshape(-1, 2)  # by place
        x, y = np.moveaxis(middles, 2, 0)
        self._ground: Mask = (x >= left) & (x < right) & (y >= top) & (y < bottom)

        margin = 2 * grid.cell
        around = left - margin, top - margin, right + margin, bottom + margin
        lines, _ = walls.against_moves.in_box(around)
        hair = np.array(_HAIR) * min(grid.cell, 1)
        shifts = [100 * hair, -100 * hair] if lean is None else [np.array(lean) + hair]
        ends = np.concatenate([lines.reshape(-1, 2, 2) - origin - shift for shift in shifts])
        self._has_walls = len(ends) > 0
        self._open = self._open_steps(ends @ np.linalg.inv(basis))
        self._known_steps: dict[tuple[float, frozenset[Cell]], list[_Step]] = {}

    def walk(
        self,
        starts: Iterable[Cell],
        most: float,
        size: float = 1,
        taken: Iterable[Cell] = (),
        until: Callable[[Cell], bool] | None = None,
        slow: frozenset[Cell] = frozenset(),
    ) -> WalkCosts:
        """Return where a token of that size can get within `most` cells, round those `taken`.

        `until` is asked about each cell as it is reached, the cheapest first, and can end the walk.
        A step onto any of the `slow` cells costs double.
        """
        steps = self._steps(size, slow)
        body = self.grid.body(size)
        overlapping = ((i - a, j - b) for i, j in taken for a, b in body)
        best = [most + _SLACK] * self._ground.size
        for place in self._places(overlapping):
            best[place] = _TAKEN
        queue = _begun(best, self._places(starts))
        first_i, first_j = self._first
        high = self._shape[1]
        came_from: dict[int, Cell] = {}
        costs = {}
        previous = {}
        while queue:
            so_far, place = heappop(queue)
            if so_far > best[place]:
                continue
            cell = place // high + first_i, place % high + first_j
            costs[cell] = round(so_far, 3)
            if place in came_from:
                previous[cell] = came_from[place]
            if until and until(cell):
                break
            for offset, cost, allowed_from in steps:
                if allowed_from[place]:
                    onto = place + offset
                    total = so_far + cost
                    if total < best[onto]:
                        best[onto] = total
                        came_from[onto] = cell
                        heappush(queue, (total, onto))
        return WalkCosts(costs, previous)

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the cells that are one open step from a cell."""
        moves = zip(self.grid.moves, self._steps(1, frozenset()), strict=True)
        return [
            (cell[0] + i, cell[1] + j)
            for ((i, j), _), step in moves
            if any(step.allowed_from[place] for place in self._places([cell]))
        ]

    def spread(
        self, starts: Mapping[Cell, float], size: float = 1, tolls: Sequence[float] = ()
    ) -> Iterator[tuple[Cell, float, Cell | None]]:
        """Yield each cell in reach, the cheapest first, with its cost and the cell before it.

        Unlike a walk it can be taken up again, and of equal ways it takes one with few turns.
        `starts` have their costs. `tolls` are added for a step onto each of the `middles`.
        """
        slants = (_SLANT * abs(i * j) * (not self.grid.hexes) for (i, j), _ in self.grid.moves)
        steps = list(zip(self._steps(size, frozenset()), slants, strict=True))
        best = {place: cost for cell, cost in starts.items() for place in self._places([cell])}
        queue = sorted((cost, place, 0) for place, cost in best.items())
        came_from: dict[int, Cell] = {}
        first_i, first_j = self._first
        high = self._shape[1]
        while queue:
            so_far, place, heading = heappop(queue)
            if so_far > best[place]:
                continue
            cell = place // high + first_i, place % high + first_j
            yield cell, so_far, came_from.get(place)
            for (offset, cost, allowed_from), slant in steps:
                if allowed_from[place]:
                    onto = place + offset
                    total = so_far + cost + slant + _TURN * (offset != heading)
                    if tolls:
                        total += tolls[onto]
                    if total < best.get(onto, math.inf):
                        best[onto] = total
                        came_from[onto] = cell
                        heappush(queue, (total, onto, offset))

    def distances_from(self, starts: Collection[Cell], most: float) -> Distances:
        """Return each cell's distance from the nearest start. Among walls it looks `most` far."""
        cells = np.full(self._shape, np.inf, np.float32)
        if self._has_walls:
            limit = most + _SLACK
            costs = np.array(self._costs_from(starts, limit)).reshape(self._shape)
            np.copyto(cells, costs.round(3), where=costs < limit)
        else:
            for start in starts:
                np.minimum(cells, self._straight_distances(start), out=cells)
        return Distances(self._first, cells)

    def _costs_from(self, starts: Collection[Cell], limit: float) -> list[float]:
        """Return the cost of each place, or the limit. It is a walk that keeps no ways."""
        steps = self._steps(1, frozenset())
        best = [limit] * self._ground.size
        queue = _begun(best, self._places(starts))
        while queue:
            so_far, place = heappop(queue)
            if so_far > best[place]:
                continue
            for offset, cost, allowed_from in steps:
                if allowed_from[place] and (total := so_far + cost) < best[place + offset]:
                    best[place + offset] = total
                    heappush(queue, (total, place + offset))
        return best

    def _straight_distances(self, start: Cell) -> NDArray[np.float64]:
        """Return what a walk from a cell would cost to each other, where no wall is in the way."""
        i = np.arange(self._shape[0])[:, None] + self._first[0] - start[0]
        j = np.arange(self._shape[1]) + self._first[1] - start[1]
        longer = np.maximum(abs(i), abs(j))
        if self.grid.hexes:
            return np.asarray(np.maximum(longer, abs(i + j)), float)
        diagonal = dict(self.grid.moves)[1, 1]
        return np.asarray(longer + (diagonal - 1) * np.minimum(abs(i), abs(j)))

    def _places(self, cells: Iterable[Cell]) -> list[int]:
        """Return the index in the flattened block of each of these cells that is in it."""
        first_i, first_j = self._first
        wide, high = self._shape
        inside = ((i - first_i, j - first_j) for i, j in cells)
        return [i * high + j for i, j in inside if 0 <= i < wide and 0 <= j < high]

    def _open_steps(self, ends: np.ndarray) -> list[Mask]:
        """Return, for each of the grid's moves, the cells from which it crosses no wall.

        `ends` are the walls, measured in cells. Each is tried against the cells around it alone.
        """
        start = ends[:, 0]
        run = ends[:, 1] - ends[:, 0]
        overhang = run * _OVERHANG / (np.hypot(*run.T)[:, None] + 1e-300)
        start = start - overhang
        run = run + 2 * overhang
        low = np.ceil(np.minimum(start, start + run)) - 1
        high = np.floor(np.maximum(start, start + run)) + 2
        low = np.clip(low, 0, self._shape).astype(np.intp)
        sides = np.clip(high, 0, self._shape).astype(np.intp) - low
        wall, number = counted(sides.prod(axis=1))
        i, j = (np.stack(np.divmod(number, sides[wall, 1]), axis=1) + low[wall]).T
        x, y = start[wall].T - (i, j)
        dx, dy = run[wall].T
        forward = [move for move, _ in self.grid.moves[: len(self.grid.moves) // 2]]
        mi, mj = np.array(forward).T[:, :, None]  # a row for each move
        astride = (mi * y - mj * x > 0) != (mi * (y + dy) - mj * (x + dx) > 0)
        crossed = astride & ((dx * y - dy * x > 0) != (dx * (y - mj) - dy * (x - mi) > 0))
        move, pair = np.nonzero(crossed)
        masks = np.ones((len(forward), *self._shape), bool)
        masks[move, i[pair], j[pair]] = False
        backward = [_shifted(mask, -i, -j) for mask, (i, j) in zip(masks, forward, strict=True)]
        return [*masks, *backward]

    def _steps(self, size: float, slow: frozenset[Cell]) -> list[_Step]:
        steps = self._known_steps.get((size, slow))
        if steps is None:
            if len(self._known_steps) > _MOST_KINDS_OF_STEPS:
                self._known_steps.clear()
            steps = self._slowed_steps(size, slow) if slow else self._steps_for(size)
            self._known_steps[size, slow] = steps
        return steps

    def _slowed_steps(self, size: float, slow: frozenset[Cell]) -> list[_Step]:
        """Return each step twice: from where it ends on firm ground, and from where it does not."""
        overlapping = ((i - a, j - b) for i, j in slow for a, b in self.grid.body(size))
        places = set(self._places(overlapping))
        count = self._ground.size
        steps = []
        for offset, cost, allowed_from in self._steps(size, frozenset()):
            firm = list(allowed_from)
            slowed = [False] * count
            for start in (place - offset for place in places):
                if 0 <= start < count:
                    slowed[start] = firm[start]
                    firm[start] = False
            steps += [_Step(offset, cost, firm), _Step(offset, 2 * cost, slowed)]
        return steps

    def _steps_for(self, size: float) -> list[_Step]:
        """Return the steps of a token of that size, which cannot stand with a wall through it."""
        body = self.grid.body(size)

        def for_all(mask: Mask, cells: Iterable[Cell]) -> Mask:
            return reduce(np.logical_and, (_shifted(mask, *cell) for cell in cells))

        moves = list(zip(self.grid.moves, self._open, strict=True))
        fits = for_all(self._ground, body)
        for ((i, j), _), is_open in moves:
            if inner := [(a, b) for a, b in body if (a + i, b + j) in body]:
                fits = fits & for_all(is_open, inner)
        steps = []
        for ((i, j), cost), is_open in moves:
            allowed = for_all(is_open, body) & _shifted(fits, i, j)
            # Of equally cheap ways, the one that is shortest on the ground looks right.
            cost += 1e-6 * abs(i * j)
            steps.append(_Step(i * self._shape[1] + j, cost, allowed.ravel().tolist()))
        return steps


def _begun(best: list[float], starts: list[int]) -> list[tuple[float, int]]:
    """Give these places a cost of nothing, and return the queue of a walk from them."""
    for place in starts:
        best[place] = 0.0
    return [(0.0, place) for place in sorted(starts)]


def _shifted(mask: Mask, i: int, j: int) -> Mask:
    """Return, for each cell, what the mask says of the cell that many steps on."""
    if i == j == 0:
        return mask
    wide, high = mask.shape
    result = np.zeros(mask.shape, bool)
    if abs(i) < wide and abs(j) < high:
        source = mask[max(0, i) : wide + min(0, i), max(0, j) : high + min(0, j)]
        result[max(0, -i) : wide - max(0, i), max(0, -j) : high - max(0, j)] = source
    return result
