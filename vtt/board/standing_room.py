"""Which places are still free, as tokens take theirs one after another."""

import math
from collections.abc import Iterable

from vtt.geometry.grid import Cell, Grid, Point
from vtt.records.characters import Token

_OVERLAP = 0.95  # of the distance at which two tokens touch, on a map without a grid


class StandingRoom:
    """The ground that tokens fill: whole cells, or without a grid their own circles."""

    def __init__(self, grid: Grid, tokens: Iterable[Token] = ()) -> None:
        self._grid = grid
        self._filling: dict[Cell, list[tuple[Point, float]]] = {}  # places and sizes
        for token in tokens:
            self.take(token.at, token.size)

    def take(self, place: Point, size: float) -> None:
        for cell in self._cells(place, size):
            self._filling.setdefault(cell, []).append((place, size))

    def is_free(self, place: Point, size: float) -> bool:
        """Return whether a token of that size would overlap nobody there."""
        grid = self._grid
        others = [each for cell in self._cells(place, size) for each in self._filling.get(cell, ())]
        if grid.kind != "none":
            return not others
        return all(
            math.dist(place, at) >= _OVERLAP * grid.cell * (size + width) / 2
            for at, width in others
        )

    def _cells(self, place: Point, size: float) -> list[Cell]:
        grid = self._grid
        if grid.kind != "none":
            i, j = grid.cell_at(place, size)
            return [(i + a, j + b) for a, b in grid.body(size)]
        half = size * grid.cell / 2
        left, top = grid.cell_at((place[0] - half, place[1] - half))
        right, bottom = grid.cell_at((place[0] + half, place[1] + half))
        return [(i, j) for i in range(left, right + 1) for j in range(top, bottom + 1)]
