"""A block of a scene's cells, and the steps between them that no wall stops."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from vtt.geometry.grid import Cell, Point
from vtt.geometry.rasters import Box, Mask, counted
from vtt.records import Scene
from vtt.sight.walls import WallMap

_HAIR = 1e-4, 0.618e-4  # cells; puts a cell whose middle is on a wall to one side of it
_OVERHANG = 0.01  # cells; so that no step cuts a wall's corner


@dataclass(frozen=True)
class Walk:
    """What each cell costs to reach, the nearest first, and from which cell."""

    costs: Mapping[Cell, float]
    came_from: Mapping[Cell, Cell]

    def way_to(self, cell: Cell) -> list[Cell]:
        """Its ends and its corners."""
        way = [cell]
        while (earlier := self.came_from.get(way[-1])) is not None:
            if len(way) > 1 and _heading(way[-2], way[-1]) == _heading(way[-1], earlier):
                way.pop()
            way.append(earlier)
        return way[::-1]


def _heading(a: Cell, b: Cell) -> Cell:
    return (b[0] > a[0]) - (b[0] < a[0]), (b[1] > a[1]) - (b[1] < a[1])


class Terrain:
    def __init__(self, scene: Scene, walls: WallMap, box: Box, lean: Point = (0, 0)) -> None:
        """`lean` is the side for cells whose middle is on a wall."""
        self.grid = grid = scene.grid
        left, top = max(0, box[0]), max(0, box[1])
        right, bottom = min(scene.width, box[2]), min(scene.height, box[3])
        self._first, last = grid.cells_around(left, top, right, bottom)
        self._shape = last[0] - self._first[0] + 1, last[1] - self._first[1] + 1
        origin = np.array(grid.centre(self._first))
        basis = np.array([grid.centre((1, 0)), grid.centre((0, 1))]) - grid.centre((0, 0))
        x, y = np.moveaxis(np.moveaxis(np.indices(self._shape), 0, 2) @ basis + origin, 2, 0)
        self._ground: Mask = (x >= left) & (x < right) & (y >= top) & (y < bottom)

        more = 2 * grid.cell
        near = walls.in_box((left - more, top - more, right + more, bottom + more))
        hair = np.array(lean) + np.array(_HAIR) * min(grid.cell, 1)
        ends = walls.ends[near & walls.stop_moves].reshape(-1, 2, 2) - origin - hair
        self._open = self._open_steps(ends @ np.linalg.inv(basis))
        self._for_size: dict[float, tuple[Mask, list[Mask]]] = {}

    def walk(
        self, starts: Iterable[Cell], most: float, size: float = 1, taken: Iterable[Cell] = ()
    ) -> Walk:
        """As far as `most` cells, for a token of that size, round the cells that are taken."""
        if size not in self._for_size:
            self._for_size[size] = self._fitted(size)
        fits, steps = self._for_size[size]
        (first_i, first_j) = self._first
        (wide, high) = self._shape
        free = fits.copy()
        for i, j in ((a - c, b - d) for a, b in taken for c, d in self.grid.body(size)):
            if 0 <= i - first_i < wide and 0 <= j - first_j < high:
                free[i - first_i, j - first_j] = False
        # Of equally cheap ways, the one that is shortest on the ground looks right.
        moves = [
            (i * high + j, cost + 1e-6 * abs(i * j), (step & _shifted(free, i, j)).ravel().tolist())
            for ((i, j), cost), step in zip(self.grid.moves, steps, strict=True)
        ]
        inside = ((i - first_i, j - first_j) for i, j in starts)
        best = {i * high + j: 0.0 for i, j in inside if 0 <= i < wide and 0 <= j < high}
        queue = [(0.0, place) for place in sorted(best)]
        came_from = {}
        done = {}
        while queue:
            so_far, place = heappop(queue)
            if place in done:
                continue
            done[place] = so_far
            for by, cost, allowed in moves:
                total = so_far + cost
                if allowed[place] and total < best.get(place + by, most + 0.501):
                    best[place + by] = total
                    came_from[place + by] = place
                    heappush(queue, (total, place + by))

        def cell(place: int) -> Cell:
            return place // high + first_i, place % high + first_j

        return Walk(
            {cell(place): round(cost, 3) for place, cost in done.items()},
            {cell(place): cell(earlier) for place, earlier in came_from.items()},
        )

    def _open_steps(self, ends: np.ndarray) -> list[Mask]:
        """For each of the grid's moves. Each wall is tried against the cells around it alone."""
        a = ends[:, 0]
        run = ends[:, 1] - ends[:, 0]
        more = run * _OVERHANG / (np.hypot(*run.T)[:, None] + 1e-300)
        a = a - more
        run = run + 2 * more
        low = np.clip(np.ceil(np.minimum(a, a + run)) - 1, 0, self._shape).astype(np.intp)
        sides = np.clip(np.floor(np.maximum(a, a + run)) + 2, 0, self._shape).astype(np.intp) - low
        wall, number = counted(sides.prod(axis=1))
        i, j = (np.stack(np.divmod(number, sides[wall, 1]), axis=1) + low[wall]).T
        (x, y) = a[wall].T - (i, j)
        (dx, dy) = run[wall].T
        half = [move for move, _ in self.grid.moves[: len(self.grid.moves) // 2]]
        steps = []
        for mi, mj in half:
            astride = (mi * y - mj * x > 0) != (mi * (y + dy) - mj * (x + dx) > 0)
            crossed = astride & ((dx * y - dy * x > 0) != (dx * (y - mj) - dy * (x - mi) > 0))
            steps.append(np.ones(self._shape, bool))
            steps[-1][i[crossed], j[crossed]] = False
        return steps + [_shifted(step, -i, -j) for step, (i, j) in zip(steps, half, strict=True)]

    def _fitted(self, size: float) -> tuple[Mask, list[Mask]]:
        """Where such a token can stand, with no wall through it, and each move's own."""
        body = self.grid.body(size)

        def for_all(mask: Mask, cells: Iterable[Cell]) -> Mask:
            shifted = (_shifted(mask, *cell) for cell in cells)
            return np.asarray(math.prod(shifted, start=np.ones(self._shape, bool)))

        fits = for_all(self._ground, body)
        for ((i, j), _), step in zip(self.grid.moves, self._open, strict=True):
            fits &= for_all(step, [(a, b) for a, b in body if (a + i, b + j) in body])
        return fits, [for_all(step, body) for step in self._open]


def _shifted(mask: Mask, i: int, j: int) -> Mask:
    """What it says of the cell that many steps on."""
    (wide, high) = mask.shape
    result = np.zeros_like(mask)
    if abs(i) < wide and abs(j) < high:
        source = mask[max(0, i) : wide + min(0, i), max(0, j) : high + min(0, j)]
        result[max(0, -i) : wide - max(0, i), max(0, -j) : high - max(0, j)] = source
    return result
