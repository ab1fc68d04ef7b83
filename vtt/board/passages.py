"""Stairs and the like, as a board knows them: who can step onto one, and where they come out."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from vtt.board.board import Board
from vtt.board.drag_ways import is_stopped_by_walls, standing_at
from vtt.board.effects import SheetOf, dragged_by_move
from vtt.board.entering import trodden
from vtt.board.obstacles import obstacles_to
from vtt.board.pathfinding import WalkCosts
from vtt.board.reach import filled_by
from vtt.board.way_finder import Known, WayFinder, joined, pulled_taut
from vtt.geometry.grid import Cell, Point
from vtt.geometry.reshaping import scaled
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.records.zones import Zone

CELLS_TO_TAKE = 1  # of a turn's move
_BESIDE = 1.5  # cells
_SEARCHES = 4, 30  # cells of walk from an exit, within which room is looked for
_FARTHEST_FOLLOWER = 150  # cells of walk
_NOWHERE = -1e6, -1e6


class Passage(NamedTuple):
    """Stairs, a ladder, a trapdoor or a portal in one direction: a prop and the one it leads to."""

    entrance: Token
    exit: Token


def is_at(board: Board, token: Token, end: Token) -> bool:
    """Return whether a token stands on or beside a passage's end, with nothing between."""
    if token.scene_id != end.scene_id:
        return False
    on_the_ground = replace(token, elevation=end.elevation)
    return board.distance(on_the_ground, end) < _BESIDE and not board.barrier(token, end)


def able_to_reach(board: Board, tokens: Sequence[Token], end: Token) -> list[Token]:
    """Return those of the tokens that could walk to a passage's end, the nearest first."""
    grid = board.grid
    sought = {grid.cell_at(each.eye) for each in tokens}

    def has_found_all(cell: Cell) -> bool:
        sought.discard(cell)
        return not sought

    terrain = board.terrain_around([end.at], _FARTHEST_FOLLOWER)
    costs = terrain.walk([grid.cell_at(end.eye)], _FARTHEST_FOLLOWER, until=has_found_all).costs
    able = [each for each in tokens if grid.cell_at(each.eye) in costs or is_at(board, each, end)]
    return sorted(able, key=lambda each: costs.get(grid.cell_at(each.eye), 0))


def way_up_to(board: Board, token: Token, end: Token, known: Known | None) -> list[Point] | None:
    """Return a token's way until it stands beside a passage's end, found as for a drag."""
    board = board.for_mover(token)
    wary = known if is_stopped_by_walls(board, token) else None
    way = WayFinder(board, token.eye, token.size, wary).way_to(end.eye)
    if way is None:
        return None
    way = pulled_taut(board, way, token.size)
    for leg, (x, y) in trodden(board, token, way)[1:]:
        if is_at(board, replace(token, x=x, y=y), end):
            return joined(way[:leg], [(x, y)])
    return way


def come_out(board: Board, end: Token, travellers: Iterable[Token]) -> list[Token]:
    """Return tokens as they stand once they have come out at a passage's end, on its board.

    Each takes the nearest free floor that can be walked to from there. In a full room the rest
    stand on the end itself.
    """
    travellers = list(travellers)
    coming = {each.character_id for each in travellers}
    grid = board.grid
    obstacles = obstacles_to(board, *travellers)
    taken = filled_by(grid, (each for each in obstacles if each.character_id not in coming))
    arrived = []
    for token in travellers:
        places = (_free_place(board, end, token.size, taken, most) for most in _SEARCHES)
        place = next(filter(None, places), end.at)
        token = replace(token, scene_id=end.scene_id, way=(), elevation=end.elevation)
        arrived.append(standing_at(board, token, place, came_from=end.eye))
        taken |= filled_by(grid, arrived[-1:])
    return arrived


def _free_place(
    board: Board, end: Token, size: float, taken: Collection[Cell], most: int
) -> Point | None:
    """Return the nearest place within a walk of that many cells at which a token has room."""
    grid = board.grid
    walk = _walk_from(board, end, most)
    for i, j in walk.costs:
        cells = [(i + a, j + b) for a, b in grid.body(size)]
        if all(cell in walk.costs and cell not in taken for cell in cells):
            place = grid.centre((i, j), size)
            middles = np.array([grid.centre(cell) for cell in cells])
            is_whole = len(cells) == 1 or board.walls.can_walk(place, middles).all()
            if is_whole and board.scene.holds(place) and not board.walls.is_on_a_wall(place):
                return place
    return None


def _walk_from(board: Board, end: Token, most: int) -> WalkCosts:
    """Return a walk from a passage's end. The middle of its own cell may lie behind a wall."""
    grid = board.grid
    i, j = grid.cell_at(end.eye)
    around = [(i, j), *((i + a, j + b) for (a, b), _ in grid.moves)]
    clear = board.walls.can_walk(end.eye, np.array([grid.centre(cell) for cell in around]))
    starts = [
        cell
        for cell, is_clear in zip(around, clear, strict=True)
        if is_clear and not board.walls.is_on_a_wall(grid.centre(cell))
    ]
    return board.terrain_around([end.at], most).walk(starts[:1], most)


def aura_taken(aura: Zone, source: Scene, destination: Scene) -> Zone:
    """Return an aura on another scene, where it reaches as far in the game."""
    old, new = source.grid, destination.grid
    factor = (new.cell / new.span) / (old.cell / old.span)
    return replace(aura, scene_id=destination.id, shape=scaled(aura.shape, factor), struck=None)


def way_in(token: Token) -> list[Point]:
    """Return the way of one who has just come out, so that it enters all that it stands in."""
    return [_NOWHERE, token.at]


def with_the_dragged(board: Board, going: Sequence[Token], sheet_of: SheetOf) -> list[Token]:
    """Return those who go through a passage, and after them any whom they drag along."""
    creatures = [each for each in board.tokens if board.presence(each).side != "neutral"]
    dragged = (dragged_by_move(board.scene, creatures, sheet_of, each, each) for each in going)
    return list(dict.fromkeys([*going, *(token for each in dragged for token in each)]))
