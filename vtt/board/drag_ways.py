"""The way that a dragged token goes, and where a wall stops it."""

from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from msgspec.structs import replace

from vtt.board.board import Board
from vtt.geometry.grid import Point
from vtt.records.characters import Token


def is_stopped_by_walls(board: Board, token: Token) -> bool:
    """Return whether the players would see what is beyond a wall, were this token to cross it."""
    in_party = board.presence(token).side == "party"
    return in_party or board.scene.watcher == token.id


def way_of(
    board: Board,
    token: Token,
    to: Point,
    trail: Sequence[Point],
    stops: Sequence[Point],
    leaders_way: Sequence[Point] = (),
) -> tuple[list[Point], bool]:
    """Return a token's way with its ends, and whether that is clear of walls.

    It passes each stop. From the last it goes straight, or round any walls as the trail does.
    Failing that, one of a group goes the way that its leader went. `trail` and `stops` count from
    the token.
    """
    walls = board.for_mover(token).walls
    fixed = [token.eye, *((token.x + x, token.y + y) for x, y in stops)]
    rest = walls.way_along([fixed[-1], *((token.x + x, token.y + y) for x, y in trail), to])
    stops_are_clear = not any(map(walls.is_on_a_wall, fixed[1:]))
    if rest and stops_are_clear and all(walls.way_along(leg) for leg in pairwise(fixed)):
        return [*fixed, *rest[1:]], True
    following = walls.way_along([token.eye, *leaders_way, to]) if leaders_way else None
    if following:
        return following, True
    return [*fixed, *(rest[1:] if rest else [to])], False


def short_of_walls(board: Board, token: Token, start: Point, goal: Point) -> Point:
    """Return the last place that a token can reach on the straight way between two."""
    grid = board.grid
    places = [grid.snap(point, token.size) for point in grid.between(start, goal)[1:]]
    walls = board.for_mover(token).walls
    clear = walls.can_walk(token.eye if start == token.at else start, np.array(places))
    last = start
    for place, is_clear in zip(places, clear, strict=True):
        if not is_clear:
            break
        if board.scene.holds(place):
            last = place
    return last


def standing_at(board: Board, token: Token, place: Point, came_from: Point) -> Token:
    """Return the token at a place. If that is on a wall, it keeps to the side that it came from."""
    lean = board.walls.lean(place, came_from) if board.walls.walls else (0.0, 0.0)
    return replace(token, x=place[0], y=place[1], lean=lean)


def resized(board: Board, token: Token, size: float) -> Token:
    """Return the token at another size, snapped to the grid on its own side of any wall."""
    grid = board.grid
    walls = board.walls
    # Growing and shrinking go opposite ways, so that one undoes the other.
    nudge = grid.cell / 4 if size > token.size else -grid.cell / 4
    corners = (1, 1), (-1, 1), (1, -1), (-1, -1)
    places = [grid.snap((token.x + x * nudge, token.y + y * nudge), size) for x, y in corners]
    if grid.kind == "none":
        places = [token.at]
    clear = walls.can_walk(token.eye, np.array(places))
    allowed = [place for place in compress(places, clear) if board.scene.holds(place)]
    place = min(allowed, key=walls.is_on_a_wall, default=token.at)
    return standing_at(board, replace(token, size=size), place, token.eye)
