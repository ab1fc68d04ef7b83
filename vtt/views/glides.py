"""The moves that the players watch: along their real ways, and in file where those meet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vtt.board.way_finder import is_walkable
from vtt.drawables.players import Glide
from vtt.geometry.grid import Cell, Grid, Point
from vtt.records.characters import Token
from vtt.sight.walls import WallMap

_POINTS_TO_A_CELL = 4


def points_of_moves(
    grid: Grid, walls: WallMap, moves: Sequence[tuple[Token, Token]], undone: bool
) -> list[list[Point]]:
    """Return points evenly along the way of each move, or none if it went through a wall.

    A move is a token before and after it. An undone one goes back the way that it came.
    """
    starts = np.array([was.eye for was, _ in moves])
    goals = np.array([now.at for _, now in moves])
    clear = walls.against_moves.let_each_pass(starts, goals)
    found = []
    for (was, now), is_clear in zip(moves, clear, strict=True):
        corners = was.way[::-1] if undone else now.way
        way: Sequence[Point] = [was.eye, *corners, now.at]
        # Corners that have not changed may be those of an earlier move, as after a push.
        if not corners or now.way == was.way or not is_walkable(walls, way):
            way = [was.eye, now.at] if is_clear else walls.way_along(way) or []
        legs = (grid.between(*leg, _POINTS_TO_A_CELL) for leg in pairwise(way))
        found.append([*way[:1], *(point for leg in legs for point in leg[1:])])
    return found


def in_file(grid: Grid, glides: Iterable[Glide]) -> list[Glide]:
    """Return glides so timed that each comes to a cell only when those before it have gone on."""
    last_there: dict[Cell, int] = {}
    timed = []
    for glide in glides:
        cells = [grid.cell_at(point) for point in glide.points]
        ahead = ((step, cell) for step, cell in enumerate(cells) if cell != cells[0])
        waits = max([0, *(last_there.get(cell, -1) + 1 - step for step, cell in ahead)])
        last_there |= {cell: waits + step for step, cell in enumerate(cells) if cell != cells[-1]}
        timed.append(replace(glide, waits=waits))
    return timed
