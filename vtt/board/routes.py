"""The way by which a token closes on the nearest of its enemies, round walls and creatures."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from vtt.board.board import Board
from vtt.board.drag_ways import standing_at
from vtt.board.narrows import Narrows
from vtt.board.pathfinding import Distances, Terrain, WalkCosts
from vtt.board.reach import filled_by
from vtt.board.zones import FIRM, Footing
from vtt.geometry.grid import Cell, Point
from vtt.geometry.rasters import Box
from vtt.records.characters import Token

_DETOUR = 15  # cells beyond the box around both sides, at the least
_BLOCK = 16  # cells; that box grows to whole blocks, so that one terrain serves for many turns
FARTHEST = 80  # cells; no way round walls is looked for from farther off
_REMEMBERED = 20_000
_BESIDE = 1.45  # cells; a diagonal neighbour is nearer on most grids


class Route(NamedTuple):
    """A token's move."""

    way: tuple[Point, ...]  # where it starts, each corner, and where it ends
    cells: int  # of the mover's move that it takes
    arrived: Token


class Approach(NamedTuple):
    """Where a group is bound, and the part of the scene in which ways there are looked for."""

    box: Box
    enemy_cells: frozenset[Cell]
    through_doors: bool = False  # a way may lead to a shut door, as if it were open


class RouteFinder:
    """Finds routes on one scene with its walls, and remembers them. Who stands where may change."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._terrain = lru_cache(16)(self._make_terrain)
        self._distances = lru_cache(64)(self._find_distances)
        self._route = lru_cache(_REMEMBERED)(self._find_route)
        self._narrows = lru_cache(16)(Narrows)
        self._to_narrows = lru_cache(_REMEMBERED)(self._find_narrows)
        self._cells_of = lru_cache(_REMEMBERED)(self._find_cells)

    def approach(self, movers: Sequence[Token], enemies: Sequence[Token]) -> Approach:
        """Return what is needed to lead these movers to those enemies."""
        return Approach(self._box_around([*movers, *enemies]), self._filled(enemies))

    def cells_away(self, approach: Approach, token: Token) -> float:
        """Return how far a token is from an enemy, round walls but through creatures."""
        return min(map(self._distances(approach).at, self._cells_of(token)))

    def route(
        self,
        approach: Approach,
        token: Token,
        cells: int,
        others: Iterable[Token],
        footing: Footing = FIRM,
    ) -> Route:
        """Return the shortest move of at most that many cells that ends nearest to an enemy.

        It keeps out of perilous zones, unless that gets it no nearer and going through them does.
        """
        taken = self._filled(others)
        direct = self._route(approach, token, cells, taken, footing.slow)
        if not footing.perilous:
            return direct
        wary = self._route(approach, token, cells, taken | footing.perilous, footing.slow)
        now, warily, directly = (
            self.cells_away(approach, each) for each in (token, wary.arrived, direct.arrived)
        )
        misses_a_blow = directly < _BESIDE < warily
        return direct if misses_a_blow or directly < now <= warily else wary

    def wander(
        self,
        token: Token,
        cells: int,
        others: Iterable[Token],
        rng: Random,
        footing: Footing = FIRM,
    ) -> Route:
        """Return a move to any one of the places that are at most that many cells' walk away."""
        start = self._board.grid.cell_at(token.at, token.size)
        terrain = self._terrain(self._box_around([token]), False)
        taken = self._filled(others) | footing.perilous
        walk = terrain.walk([start], cells, token.size, taken, slow=footing.slow)
        return self._along(token, walk, rng.choice(list(walk.costs)[1:] or [start]))

    def away(
        self,
        approach: Approach,
        token: Token,
        cells: int,
        others: Iterable[Token],
        footing: Footing = FIRM,
    ) -> Route:
        """Return the move of at most that many cells that ends farthest from any enemy."""
        start = self._board.grid.cell_at(token.at, token.size)
        terrain = self._terrain(approach.box, False)
        taken = self._filled(others) | footing.perilous
        walk = terrain.walk([start], cells, token.size, taken, slow=footing.slow)
        goal = max(walk.costs, key=self._distances(approach).at, default=start)
        return self._along(token, walk, goal)

    def to_narrows(
        self,
        approach: Approach,
        token: Token,
        cells: int,
        others: Iterable[Token],
        allies: Iterable[Token],
        footing: Footing = FIRM,
    ) -> Route | None:
        """Return the move to the nearest cell that enemies must come at one by one, if any.

        It leaves no ally outside. It has no length if the token stands in such a cell already.
        """
        foremost = min((self.cells_away(approach, each) for each in allies), default=math.inf)
        taken = self._filled(others) | footing.perilous
        return self._to_narrows(approach, token, cells, taken, foremost, footing.slow)

    def _find_narrows(
        self,
        approach: Approach,
        token: Token,
        cells: int,
        taken: frozenset[Cell],
        foremost: float,
        slow: frozenset[Cell],
    ) -> Route | None:
        terrain = self._terrain(approach.box, False)
        narrows = self._narrows(terrain)
        distance_at = self._distances(approach).at

        def is_post(cell: Cell) -> bool:
            return distance_at(cell) < foremost and narrows.shields(cell, distance_at)

        start = self._board.grid.cell_at(token.at, token.size)
        walk = terrain.walk([start], cells, token.size, taken, until=is_post, slow=slow)
        last = next(reversed(list(walk.costs)), None)
        return self._along(token, walk, last) if last and is_post(last) else None

    def _box_around(self, tokens: Sequence[Token]) -> Box:
        scene = self._board.scene
        block = _BLOCK * scene.grid.cell
        margin = (_DETOUR + 1) * scene.grid.cell
        xs = [token.x for token in tokens]
        ys = [token.y for token in tokens]
        left = max(0, (min(xs) - margin) // block * block)
        top = max(0, (min(ys) - margin) // block * block)
        right = min(scene.width, math.ceil((max(xs) + margin) / block) * block)
        bottom = min(scene.height, math.ceil((max(ys) + margin) / block) * block)
        return left, top, right, bottom

    def _filled(self, tokens: Iterable[Token]) -> frozenset[Cell]:
        return frozenset[Cell]().union(*map(self._cells_of, tokens))

    def _find_cells(self, token: Token) -> set[Cell]:
        return filled_by(self._board.grid, [token])

    def _make_terrain(self, box: Box, through_doors: bool) -> Terrain:
        walls = self._board.walls
        return Terrain(self._board.scene, walls.with_doors_open if through_doors else walls, box)

    def _find_distances(self, approach: Approach) -> Distances:
        terrain = self._terrain(approach.box, approach.through_doors)
        return terrain.distances_from(approach.enemy_cells, FARTHEST)

    def _find_route(
        self,
        approach: Approach,
        token: Token,
        cells: int,
        taken: frozenset[Cell],
        slow: frozenset[Cell],
    ) -> Route:
        grid = self._board.grid
        body = grid.body(token.size)
        distance_at = self._distances(approach).at
        gaps: dict[Cell, float] = {}  # from each cell reached to the enemy, the cheapest cell first

        def is_next_to_enemy(cell: Cell) -> bool:
            gap = min([distance_at((cell[0] + i, cell[1] + j)) for i, j in body])
            gaps[cell] = gap if gap == math.inf else round(gap)
            return gaps[cell] <= 1

        start = grid.cell_at(token.at, token.size)
        terrain = self._terrain(approach.box, False)
        walk = terrain.walk([start], cells, token.size, taken, until=is_next_to_enemy, slow=slow)
        return self._along(token, walk, goal=min(gaps, key=gaps.__getitem__, default=start))

    def _along(self, token: Token, walk: WalkCosts, goal: Cell) -> Route:
        grid = self._board.grid
        way = (token.at, *(grid.centre(cell, token.size) for cell in walk.way_to(goal)[1:]))
        if len(way) == 1:
            return Route(way, cells=0, arrived=token)
        arrived = standing_at(self._board, token, way[-1], came_from=way[-2])
        cost = math.ceil(walk.costs[goal] - 0.501)  # as a walk counts it against its limit
        return Route(way, cells=cost, arrived=arrived)
