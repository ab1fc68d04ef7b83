"""Where someone ends up who is pushed."""

import math

from msgspec.structs import replace

from rules.actions.happenings import Push
from rules.schema.system import System
from vtt.board.allowances import span_of
from vtt.board.board import Board
from vtt.board.obstacles import obstacles_to
from vtt.geometry.grid import Grid, Point
from vtt.records.characters import Token

_FARTHEST = 200  # cells


def pushed_token(board: Board, system: System, push: Push) -> Token | None:
    """Return a token after a push, or None if it stays where it is.

    It goes a cell at a time, and stops short of a wall, an obstacle or the edge of the map.
    """
    tokens = {each.character_id: each for each in board.tokens}
    start = tokens.get(push.who)
    source = tokens.get(push.away_from)
    if not (start and source and board.has_places) or start.locked or start.at == source.at:
        return None
    cells = min(push.length / float(span_of(board.grid, system)), _FARTHEST)
    others = [each for each in obstacles_to(board, start) if each.id != start.id]
    others = [each for each in others if board.distance(start, each) >= 0.5]
    token = start
    for x, y in _places_behind(board.grid, start, source.at, cells):
        moved = replace(token, x=x, y=y, lean=(0, 0), way=())
        is_taken = any(board.distance(moved, each) < 0.5 for each in others)
        if is_taken or not board.scene.holds(moved.at) or _meets_wall(board, token, moved):
            break
        token = moved
    return None if token is start else token


def _places_behind(grid: Grid, token: Token, source: Point, cells: float) -> list[Point]:
    """Return the places on a straight line away from a source, up to so many cells."""
    across, down = token.x - source[0], token.y - source[1]
    is_square = grid.kind == "square"
    stride = grid.cell / (max(abs(across), abs(down)) if is_square else math.hypot(across, down))
    places = (
        grid.snap((token.x + step * stride * across, token.y + step * stride * down), token.size)
        for step in range(1, math.floor(cells) + 1)
    )
    # One cell is one step, even where a diagonal counts for two.
    return [
        each
        for step, each in enumerate(places)
        if not step or grid.distance(token.at, each) < cells + 0.5
    ]


def _meets_wall(board: Board, before: Token, after: Token) -> bool:
    """Return whether any part of a token would cross a wall."""
    grid = board.grid
    parts = zip(
        grid.covered(before.eye, before.size), grid.covered(after.at, after.size), strict=True
    )
    return any(board.walls.way_along(leg) is None for leg in parts)
