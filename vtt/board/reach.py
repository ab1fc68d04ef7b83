"""Where a token can walk to, and where there is room for one."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable

import msgspec

from vtt.board.board import Board
from vtt.board.pathfinding import Terrain, WalkCosts
from vtt.board.zones import footing_of
from vtt.geometry.grid import Cell, Grid, Point
from vtt.records.characters import Token
from vtt.records.scenes import Scene

_FARTHEST = 60  # cells


class Reach(msgspec.Struct, frozen=True):
    """Where a token can walk to, and by which ways."""

    token: Token
    grid: Grid
    walk: WalkCosts

    @property
    def cells(self) -> tuple[Point, ...]:
        """The middles of all the cells that it could come to fill."""
        body = self.grid.body(self.token.size)
        filled = {(i + a, j + b) for a, b in body for i, j in self.walk.costs}
        return tuple(map(self.grid.centre, sorted(filled)))

    def corners_to(self, point: Point) -> list[Point] | None:
        """Return the corners of the way to a point, or None if that is out of reach."""
        cell = self.grid.cell_at(point, self.token.size)
        if cell not in self.walk.costs:
            return None
        return [self.grid.centre(each, self.token.size) for each in self.walk.way_to(cell)[1:-1]]


def filled_by(grid: Grid, tokens: Iterable[Token]) -> set[Cell]:
    """Return the cells that these tokens fill."""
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
    slow = footing_of(board, token).slow
    return Reach(token, grid, terrain.walk([start], cells, token.size, taken, slow=slow))


def free_places(
    board: Board,
    near: Point,
    count: int = 1,
    size: float = 1,
    moving: Collection[int] = (),
) -> list[Point]:
    """Return free places for tokens, the nearest first, on this side of the walls.

    The cells of the tokens that are `moving` count as free. In a full room some are `near` itself.
    """
    grid = board.grid
    near = _snapped_onto_map(board.scene, near, size)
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
            walk = board.terrain_around([near], most + size).walk([start], most, size)
            for cell in _nearest_first(walk, start):
                take(cell, grid.centre(cell, size))
    return places + [near] * (count - len(places))


def place_within_walk(board: Board, token: Token, offset: tuple[int, int]) -> Point:
    """Return the place some cells across and down from a token, if it can walk there.

    If not, it keeps the distance and comes from the other side, or failing that from a flank. In a
    room too small for any of those, it is as far off as can be, towards the place that was wanted.
    """
    grid = board.grid
    wanted = grid.step(token.at, *offset)
    away = grid.distance(token.at, wanted)
    most = min(2 * away, _FARTHEST)
    far = (most + 1) * grid.cell
    box = token.x - far, token.y - far, token.x + far, token.y + far
    walk = Terrain(board.scene, board.walls, box, token.lean).walk([grid.cell_at(token.eye)], most)
    for turned in _mirrored_and_turned(*offset):
        cell = grid.cell_at(grid.step(token.at, *turned))
        if cell in walk.costs:
            return grid.centre(cell)

    def rank(place: Point) -> tuple[float, float]:
        return abs(round(grid.distance(token.at, place) - away)), math.dist(place, wanted)

    return min(map(grid.centre, walk.costs), key=rank, default=token.at)


def _mirrored_and_turned(across: int, down: int) -> list[tuple[int, int]]:
    """Return an offset, then its mirror images, then its two quarter turns."""
    mirrored = [(across, down), (-across, down), (across, -down), (-across, -down)]
    return [*mirrored, (-down, across), (down, -across)]


def _snapped_onto_map(scene: Scene, point: Point, size: float) -> Point:
    """Return the nearest place on the grid at which a token of that size is on the map."""
    edge = scene.grid.cell * max(size, 1) / 2
    x = min(max(point[0], edge), scene.width - edge)
    y = min(max(point[1], edge), scene.height - edge)
    snapped = scene.grid.snap((x, y), size)
    return snapped if scene.holds(snapped) else (scene.width / 2, scene.height / 2)


def _nearest_first(walk: WalkCosts, start: Cell) -> list[Cell]:
    """Return a walk's cells by cost, then by straight distance, then right before left."""

    def rank(cell: Cell) -> tuple[float, ...]:
        return walk.costs[cell], math.dist(cell, start), -cell[0], -cell[1]

    return sorted(walk.costs, key=rank)
