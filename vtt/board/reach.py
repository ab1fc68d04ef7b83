"""Where a token can walk to, and where there is room for one."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from vtt.board.board import Board
from vtt.board.pathfinding import Terrain, Walk
from vtt.geometry.grid import Cell, Grid, Point
from vtt.records import Token

_FARTHEST = 60  # cells


@dataclass(frozen=True)
class Reach:
    token: Token
    grid: Grid
    walk: Walk

    @property
    def cells(self) -> tuple[Point, ...]:
        """The middles of all that it could come to fill."""
        body = self.grid.body(self.token.size)
        filled = {(i + a, j + b) for i, j in self.walk.costs for a, b in body}
        return tuple(map(self.grid.centre, sorted(filled)))

    def corners_to(self, point: Point) -> list[Point] | None:
        if (cell := self.grid.cell_at(point, self.token.size)) not in self.walk.costs:
            return None
        return [self.grid.centre(each, self.token.size) for each in self.walk.way_to(cell)[1:-1]]


def filled_by(grid: Grid, tokens: Iterable[Token]) -> set[Cell]:
    standing = ((grid.cell_at(token.at, token.size), token.size) for token in tokens)
    return {(i + a, j + b) for (i, j), size in standing for a, b in grid.body(size)}


def reach_of(board: Board, token: Token, cells: int) -> Reach:
    """Return where a token can walk with that many cells, round walls and other creatures."""
    cells = min(cells, _FARTHEST)
    grid = board.grid
    far = (cells + token.size) * grid.cell
    box = token.x - far, token.y - far, token.x + far, token.y + far
    nearby = board.tokens_in_box_around(token, cells)
    taken = filled_by(grid, (each for each in nearby if board.presence(each).blocks))
    terrain = Terrain(board.scene, board.walls, box, token.lean)
    start = grid.cell_at(token.at, token.size)
    return Reach(token, grid, terrain.walk([start], cells, token.size, taken))


def free_places(
    board: Board,
    near: Point,
    count: int = 1,
    size: float = 1,
    moving: Collection[int] = (),
) -> list[Point]:
    """The nearest first, on this side of the walls. In a full room some are `near` itself."""
    scene = board.scene
    grid = scene.grid
    edge = scene.grid.cell * max(size, 1) / 2
    x, y = (
        min(max(at, edge), side - edge)
        for at, side in zip(near, (scene.width, scene.height), strict=True)
    )
    near = (
        grid.snap((x, y), size)
        if scene.holds(grid.snap((x, y), size))
        else (scene.width / 2, scene.height / 2)
    )
    start = grid.cell_at(near, size)
    body = grid.body(size)
    taken = filled_by(grid, (each for each in board.tokens if each.id not in moving))
    places: list[Point] = []

    def take(cell: Cell, place: Point) -> None:
        filled = {(cell[0] + a, cell[1] + b) for a, b in body}
        if len(places) < count and taken.isdisjoint(filled):
            taken.update(filled)
            places.append(place)

    take(start, near)
    for most in (math.ceil(size * (math.sqrt(count) + 1)), _FARTHEST):
        if len(places) < count:
            costs = board.terrain_around([near], most + size).walk([start], most, size).costs
            for cell in sorted(costs, key=lambda c: (costs[c], math.dist(c, start), -c[0], -c[1])):
                take(cell, grid.centre(cell, size))
    return places + [near] * (count - len(places))
