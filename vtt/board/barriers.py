"""What stands between two tokens: a wall, a shut door, a window or a fence."""

import math
from itertools import compress

import numpy as np

from rules.actions.barrier_kinds import Barrier
from vtt.geometry.grid import Grid, Point
from vtt.records.characters import Token
from vtt.sight.obstacles import Obstacles
from vtt.sight.walls import WallMap


def barrier_between(walls: WallMap, grid: Grid, a: Token, b: Token) -> Barrier:
    """Return the weakest barrier on any straight line from the cells of `a` to those of `b`.

    It is none only if a line between their nearest cells is clear, as a blow would need. A
    see-through door counts as a window, one wall of terrain as a fence, and two as a wall.
    """
    ours = open_cells_of(walls, grid, a)
    theirs = open_cells_of(walls, grid, b)
    apart = np.array([[math.dist(one, other) for other in theirs] for one in ours])
    nearest = apart < apart.min() + grid.cell / 2
    goals = np.array(theirs)
    if (np.array([walls.can_walk(one, goals) for one in ours]) & nearest).any():
        return ""
    strongest_first: dict[Barrier, Obstacles] = {
        "wall": walls.against_shots_but_doors,
        "door": walls.against_shots,
        "window": walls.against_blasts,
    }
    for barrier, obstacles in strongest_first.items():
        if not any(obstacles.let_pass(one, goals).any() for one in ours):
            return barrier
    return "fence"


def open_cells_of(walls: WallMap, grid: Grid, token: Token) -> list[Point]:
    """Return the middles of a token's cells, less any that overhang a wall."""
    middles = grid.covered(token.eye, token.size)
    if len(middles) == 1:
        return middles
    return list(compress(middles, walls.can_walk(token.eye, np.array(middles)))) or [token.eye]
