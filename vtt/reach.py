"""Where a token can walk to, and where there is room for one."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from vtt.campaign import Campaign
from vtt.grid import Cell, Grid, Point
from vtt.records import Scene, Token
from vtt.terrain import Terrain, Walk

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


def terrain_around(
    campaign: Campaign, scene_id: int, points: Collection[Point], cells: float
) -> Terrain:
    lookout = campaign.lookout(scene_id)
    (xs, ys), more = zip(*points, strict=True), (cells + 1) * lookout.scene.grid.cell
    box = min(xs) - more, min(ys) - more, max(xs) + more, max(ys) + more
    return Terrain(lookout.scene, lookout.walls, box)


def filled_by(grid: Grid, tokens: Iterable[Token]) -> set[Cell]:
    standing = ((grid.cell_at(token.at, token.size), token.size) for token in tokens)
    return {(i + a, j + b) for (i, j), size in standing for a, b in grid.body(size)}


def in_the_way(campaign: Campaign, scene_id: int) -> list[Token]:
    return [each for each in campaign.tokens(scene_id) if campaign.sheet(each.character_id).blocks]


def reach_of(campaign: Campaign, token: Token, cells: int) -> Reach:
    """Round walls and other creatures."""
    lookout, cells = campaign.lookout(token.scene_id), min(cells, _FARTHEST)
    grid = lookout.scene.grid
    far = (cells + token.size) * grid.cell
    box = token.x - far, token.y - far, token.x + far, token.y + far
    others = (
        each
        for each in campaign.tokens(token.scene_id)
        if each.id != token.id
        and max(abs(each.x - token.x), abs(each.y - token.y)) < far + each.size * grid.cell
        and campaign.sheet(each.character_id).blocks
    )
    terrain, start = (
        Terrain(lookout.scene, lookout.walls, box, token.lean),
        grid.cell_at(token.at, token.size),
    )
    return Reach(token, grid, terrain.walk([start], cells, token.size, filled_by(grid, others)))


def free_places(
    campaign: Campaign,
    scene_id: int,
    near: Point,
    count: int = 1,
    size: float = 1,
    moving: Collection[int] = (),
) -> list[Point]:
    """The nearest first, on this side of the walls. In a full room some are `near` itself."""
    scene = campaign.get(Scene, scene_id)
    grid, edge = scene.grid, scene.grid.cell * max(size, 1) / 2
    x, y = (
        min(max(at, edge), side - edge)
        for at, side in zip(near, (scene.width, scene.height), strict=True)
    )
    near = (
        grid.snap((x, y), size)
        if scene.holds(grid.snap((x, y), size))
        else (scene.width / 2, scene.height / 2)
    )
    start, body = grid.cell_at(near, size), grid.body(size)
    taken = filled_by(grid, (each for each in campaign.tokens(scene_id) if each.id not in moving))
    places: list[Point] = []

    def take(cell: Cell, place: Point) -> None:
        filled = {(cell[0] + a, cell[1] + b) for a, b in body}
        if len(places) < count and taken.isdisjoint(filled):
            taken.update(filled)
            places.append(place)

    take(start, near)
    for most in (math.ceil(size * (math.sqrt(count) + 1)), _FARTHEST):
        if len(places) < count:
            costs = (
                terrain_around(campaign, scene_id, [near], most + size)
                .walk([start], most, size)
                .costs
            )
            for cell in sorted(costs, key=lambda c: (costs[c], math.dist(c, start), -c[0], -c[1])):
                take(cell, grid.centre(cell, size))
    return places + [near] * (count - len(places))
