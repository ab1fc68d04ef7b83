"""Doorways and corridors: the cells at which only one at a time can come from a given side."""

from collections.abc import Callable
from functools import lru_cache

from vtt.board.pathfinding import Terrain
from vtt.geometry.grid import Cell

_WAYS_ROUND = 3, 12  # cells; a short look settles most cells, and beyond the long one none counts


class Narrows:
    """Finds the narrow places of one terrain, and remembers them."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._sides = lru_cache(None)(self._find_sides)

    def shields(self, cell: Cell, distance_at: Callable[[Cell], float]) -> bool:
        """Return whether those who come from where the distance is 0 reach a cell one at a time."""
        own = distance_at(cell)
        facing = [side for side in self._sides(cell) if min(map(distance_at, side)) < own]
        return sum(map(len, facing)) == 1

    def _find_sides(self, cell: Cell) -> list[set[Cell]]:
        """Return a cell's neighbours, in groups between which the only near way is through it."""
        beside = set(self._terrain.neighbours(cell))
        sides: list[set[Cell]] = []
        for most in _WAYS_ROUND:
            sides = []
            left = set(beside)
            while left:
                start = min(left)
                sides.append(left & {start, *self._terrain.walk([start], most, taken=[cell]).costs})
                left -= sides[-1]
            if len(sides) == 1:
                break
        return sides
