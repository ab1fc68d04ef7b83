"""Finding the way from one place to any other, round walls and over ground that is known."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise, takewhile
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from vtt.board.board import Board
from vtt.board.pathfinding import Terrain, WalkCosts
from vtt.geometry.grid import Cell, Grid, Point, Segment
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.records.scenes import Scene
from vtt.sight.walls import WallMap

Known = Callable[[Floats], Mask]  # says which points are on ground that the party knows

_FARTHEST = 64  # cells from the start, along each axis, within which a way is looked for
_BLOCK = 32  # cells; that box grows to whole blocks, so that one terrain serves for many drags
_MOST_TERRAINS = 8
_UNSEEN_TOLL = 4  # cells of known ground that are rather walked than one of unseen
_FREELY_UNSEEN = 2  # cells
_CLEARANCE = 0.35  # of a token's width; a short cut passes no nearer to a wall's end

# By walls, the terrains that were made among them. They are kept only as long as those walls.
_terrains: WeakKeyDictionary[WallMap, dict[tuple[Scene, Box], Terrain]] = WeakKeyDictionary()


def _terrain_around(board: Board, point: Point) -> Terrain:
    """Return the ground to look on. Without a grid its cells are halved, to find any doorway."""
    scene = board.scene
    block = _BLOCK * scene.grid.cell
    far = _FARTHEST * scene.grid.cell
    left, top = (max(0, (each - far) // block * block) for each in point)
    right, bottom = (math.ceil((each + far) / block) * block for each in point)
    box = left, top, min(scene.width, right), min(scene.height, bottom)
    made = _terrains.setdefault(board.walls, {})
    if (scene, box) not in made:
        if len(made) >= _MOST_TERRAINS:
            made.clear()
        grid = scene.grid
        if grid.kind == "none":
            grid = Grid(grid.cell / 2, diagonal="exact")
        made[scene, box] = Terrain(replace(scene, grid=grid), board.walls, box, lean=None)
    return made[scene, box]


class Search:
    """The cheapest ways from one point, worked out only as far as they are asked for."""

    def __init__(
        self,
        board: Board,
        start: Point,
        size: float = 1,
        known: Known | None = None,
        toll: float = 0,
    ) -> None:
        """A step onto ground that is not `known` costs `toll` more."""
        terrain = _terrain_around(board, start)
        self._walls = board.walls
        self._start = start
        self._grid = terrain.grid
        self._scale = terrain.grid.cell / board.grid.cell
        self._size = max(1, (size - 1) / self._scale + 1)
        tolls = np.where(known(terrain.middles), 0, toll).tolist() if known else ()
        self._spreading = terrain.spread(self._cells_beside(start), self._size, tolls)
        self._costs: dict[Cell, float] = {}
        self._came_from: dict[Cell, Cell] = {}
        self._reached: list[Cell] = []  # the cheapest first
        self._spent = 0.0  # on the way to the last of those

    def way_to(self, goal: Point, most: float = math.inf) -> list[Point] | None:
        """Return the way to a point with its ends, unless it costs more than `most` cells."""
        ends = self._cells_beside(goal)
        best = None
        least = most / self._scale
        for cell, rest in ends.items():
            if cell in self._costs and self._costs[cell] + rest < least:
                best, least = cell, self._costs[cell] + rest
        while ends and self._spent < least and (reached := self._reach_next()):
            if reached in ends and self._spent + ends[reached] < least:
                best, least = reached, self._spent + ends[reached]
        if best is None:
            return None
        cells = WalkCosts(self._costs, self._came_from).way_to(best)
        return joined([self._start], [self._centre(each) for each in cells], [goal])

    def places(self) -> Iterator[tuple[Point, float, Point | None]]:
        """Yield each place, the nearest first, with its cost in cells and the place before it."""
        count = 0
        while count < len(self._reached) or self._reach_next():
            cell = self._reached[count]
            before = self._came_from.get(cell)
            yield (
                self._centre(cell),
                self._costs[cell] * self._scale,
                before and self._centre(before),
            )
            count += 1

    def _reach_next(self) -> Cell | None:
        found = next(self._spreading, None)
        if found is None:
            return None
        cell, self._spent, before = found
        self._costs[cell] = self._spent
        self._reached.append(cell)
        if before:
            self._came_from[cell] = before
        return cell

    def _centre(self, cell: Cell) -> Point:
        return self._grid.centre(cell, self._size)

    def _cells_beside(self, point: Point) -> dict[Cell, float]:
        """Return the cells by which a point is come to or left, each with its distance."""
        i, j = self._grid.cell_at(point, self._size)
        cells = [(i, j)]
        if self._centre((i, j)) == point and not self._walls.is_on_a_wall(point):
            return {(i, j): 0.0}
        cells += [(i + a, j + b) for (a, b), _ in self._grid.moves]
        centres = [self._centre(each) for each in cells]
        clear = self._walls.can_walk(point, np.array(centres))
        return {
            cell: math.dist(centre, point) / self._grid.cell
            for cell, centre in compress(zip(cells, centres, strict=True), clear)
            if not self._walls.is_on_a_wall(centre)
        }


class WayFinder:
    """Finds one token's ways from a point. It passes creatures, and knows nothing of zones.

    Given the ground that is `known`, it keeps to that if it can, since to walk is to explore.
    """

    def __init__(
        self, board: Board, start: Point, size: float = 1, known: Known | None = None
    ) -> None:
        self._board = board
        self._start = start
        self._size = size
        self._known = known
        self._searches: dict[tuple[float, float], Search] = {}  # by size and toll

    def way_to(self, goal: Point) -> list[Point] | None:
        """Return the way to a point with its ends, if there is one that gives nothing away."""
        return next(filter(self.allows, self._ways_to(goal)), None)

    def has_unseen_way_to(self, goal: Point) -> bool:
        """Return whether there is a way at all, over ground that is known or not."""
        return any(self._ways_to(goal))

    def allows(self, way: Sequence[Point]) -> bool:
        """Return whether a way has no more unseen ground than its end calls for.

        That is twice as much as the end lies deep in the unseen, and a little. So a corridor can be
        followed round its bend, but a slip past a wall sends nobody off round the dungeon.
        """
        if self._known is None:
            return True
        grid = self._board.grid
        trodden = [point for leg in pairwise(way) for point in grid.between(*leg, 2)[1:]]
        unseen = ~self._known(np.array(trodden).reshape(-1, 2))
        back = ~self._known(np.array(grid.between(way[-1], way[0], 2)))
        depth = len(list(takewhile(bool, back)))
        return bool(unseen.sum() <= 2 * (depth + _FREELY_UNSEEN))  # in half cells

    def _ways_to(self, goal: Point) -> Iterator[list[Point]]:
        """Yield ways, the best first. A large token squeezes only where it has no other."""
        tolls = [0.0]
        if self._known:
            tolls = [math.inf] * bool(self._known(np.array([goal]))[0]) + [_UNSEEN_TOLL]
        for toll in tolls:
            for size in (self._size, 1) if self._size >= 1.5 else (1,):
                if (size, toll) not in self._searches:
                    search = Search(self._board, self._start, size, self._known, toll)
                    self._searches[size, toll] = search
                if way := self._searches[size, toll].way_to(goal):
                    yield way


def joined(*stretches: Sequence[Point]) -> list[Point]:
    """Return stretches as one way, with no point twice in a row. It always has two ends."""
    way: list[Point] = []
    for stretch in stretches:
        for point in stretch:
            if point not in way[-1:]:
                way.append(point)
    return way if len(way) > 1 else way * 2


def is_walkable(walls: WallMap, way: Sequence[Point]) -> bool:
    """Return whether a way crosses no wall, and turns on none."""
    if any(map(walls.is_on_a_wall, way[1:-1])):
        return False
    points = np.array(way)
    if len(way) > 2 and walls.against_moves.let_each_pass(points[:-1], points[1:]).all():
        return True  # all at once, which cannot tell the open side of a one-way wall
    return all(walls.can_walk(start, np.array([end]))[0] for start, end in pairwise(way))


def pulled_taut(board: Board, way: Sequence[Point], size: float) -> list[Point]:
    """Return a walkable way less the corners that a token of that size has room to cut.

    With a size of 0 it may brush a wall's end.
    """
    return all_pulled_taut(board, [way], size)[0]


def all_pulled_taut(
    board: Board, ways: Sequence[Sequence[Point]], size: float
) -> list[list[Point]]:
    """Return each of many ways pulled taut. They go a corner at a time together, which is quick."""
    room = _CLEARANCE * size * board.grid.cell
    kept = [[0] for _ in ways]
    is_open: dict[Segment, bool] = {}  # ways that have met try the same cuts
    while going := [number for number, way in enumerate(ways) if kept[number][-1] < len(way) - 2]:
        rests = [ways[number][kept[number][-1] :] for number in going]
        if cuts := list({(rest[0], onto) for rest in rests for onto in rest[2:]} - is_open.keys()):
            starts, goals = np.array(cuts).swapaxes(0, 1)
            passes = board.walls.against_moves.let_each_pass(starts, goals, room)
            is_open.update(zip(cuts, passes.tolist(), strict=True))
        for number, rest in zip(going, rests, strict=True):
            open_cuts = (step for step in range(2, len(rest)) if is_open[rest[0], rest[step]])
            kept[number].append(kept[number][-1] + max(open_cuts, default=1))
    return [
        [way[each] for each in dict.fromkeys([*corners, len(way) - 1])]
        for way, corners in zip(ways, kept, strict=True)
    ]
