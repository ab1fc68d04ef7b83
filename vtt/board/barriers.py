"""What stands between two tokens: a wall, a shut door, a window or a fence."""

import math
from itertools import compress

import numpy as np

from rules.actions.barrier_kinds import Barrier
from vtt.geometry.grid import Grid, Point
from vtt.records import Token, WallKind
from vtt.sight.walls import WallMap

# Each barrier, the strongest first, with the kinds of wall that are at least as strong.
_STRONGEST_FIRST: dict[Barrier, tuple[WallKind, ...]] = {
    "wall": ("wall", "secret_door"),
    "door": ("wall", "secret_door", "door"),
    "window": ("wall", "secret_door", "door", "window"),
}


def barrier_between(walls: WallMap, grid: Grid, a: Token, b: Token) -> Barrier:
    """Return the weakest barrier on any straight line between the cells of two tokens.

    It is none only if a line between their nearest cells is clear, as a blow would need.
    """
    ours = _cells_of(walls, grid, a)
    theirs = _cells_of(walls, grid, b)
    apart = np.array([[math.dist(one, other) for other in theirs] for one in ours])
    nearest = apart < apart.min() + grid.cell / 2
    goals = np.array(theirs)
    if (np.array([walls.can_walk(one, goals) for one in ours]) & nearest).any():
        return ""
    for barrier, kinds in _STRONGEST_FIRST.items():
        if not any(walls.can_pass(one, goals, kinds).any() for one in ours):
            return barrier
    return "fence"


def _cells_of(walls: WallMap, grid: Grid, token: Token) -> list[Point]:
    """Return the middles of a token's cells, less any that overhang a wall."""
    middles = grid.covered(token.eye, token.size)
    if len(middles) == 1:
        return middles
    return list(compress(middles, walls.can_walk(token.eye, np.array(middles)))) or [token.eye]
