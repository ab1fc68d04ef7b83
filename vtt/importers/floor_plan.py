"""A dungeon that comes as cells with no picture, and the walls that follow from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from rules.errors import Refusal
from vtt.geometry.grid import Cell, Point

MOST_CELLS = 400  # on a side
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
Segment = tuple[Point, Point]
_ARC = 8  # straight pieces to a quarter of a circle


@dataclass(frozen=True)
class Doorway:
    cell: Cell
    way: Cell  # one passes through it in this direction; stairs go down in it
    kind: Literal["arch", "door", "bars", "secret", "stairs"]
    locked: bool = False


@dataclass(frozen=True)
class Rotunda:
    corner: Cell
    size: int

    @property
    def cells(self) -> set[Cell]:
        x, y = self.corner
        return {(x + i, y + j) for i in range(self.size) for j in range(self.size)}

    def gate(self, side: Cell) -> Cell:
        """The cell outside the middle of a side."""
        half = self.size // 2
        return self.corner[0] + half + side[0] * (half + 1), self.corner[1] + half + side[1] * (
            half + 1
        )

    def rim(self) -> Iterator[tuple[Cell | None, list[Point]]]:
        """In turn each side's gap, a cell wide, and the arc on to the next."""
        half = self.size / 2
        radius = math.hypot(half, 0.5)
        gap = math.atan2(0.5, half)

        def at(turn: float) -> Point:
            x, y = radius * math.cos(turn), radius * math.sin(turn)
            return round(self.corner[0] + half + x, 6), round(self.corner[1] + half + y, 6)

        for quarter, side in enumerate(SIDES):
            start = quarter * math.pi / 2 + gap
            sweep = math.pi / 2 - 2 * gap
            yield side, [at(start - 2 * gap), at(start)]
            yield None, [at(start + sweep * step / _ARC) for step in range(_ARC + 1)]


@dataclass
class FloorPlan:
    """All in cells, from the picture's corner."""

    columns: int
    rows: int
    floor: set[Cell] = field(default_factory=set)
    doorways: list[Doorway] = field(default_factory=list)
    rotundas: list[Rotunda] = field(default_factory=list)
    pillars: list[Point] = field(default_factory=list)
    water: list[Cell] = field(default_factory=list)

    def __post_init__(self) -> None:
        if max(self.columns, self.rows) > MOST_CELLS:
            raise Refusal(f"it is over {MOST_CELLS} cells on a side")

    def round_off(self, room: Rotunda) -> None:
        """It stays square if a way leaves it anywhere but in the middle of a side."""
        cells = room.cells
        around = {(x + i, y + j) for x, y in cells for i, j in SIDES} - cells
        if room.size % 2 and around & self.floor <= set(map(room.gate, SIDES)):
            self.rotundas.append(room)

    @property
    def square_floor(self) -> set[Cell]:
        return self.floor.difference(*(each.cells for each in self.rotundas))

    def walls(self) -> list[Segment]:
        found = list[Segment]()
        square = self.square_floor
        for i, j in SIDES:
            edges = (edge((x, y), (i, j)) for x, y in square if (x + i, y + j) not in self.floor)
            runs: dict[Point, Point] = {}  # each one's start, by its end
            for a, b in sorted(edges):
                runs[b] = runs.pop(a, a)
            found += ((a, b) for b, a in runs.items())
        for room in self.rotundas:
            for side, points in room.rim():
                if side is None or room.gate(side) not in self.floor:
                    found += pairwise(points)
        return found

    def secret_sides(self, door: Doorway) -> list[Cell]:
        """A secret door lies flush with each wall in which it would otherwise leave a niche."""
        (x, y) = door.cell
        (i, j) = door.way
        beside = [
            (a, b)
            for a, b in ((i, j), (-i, -j))
            if not self.floor.isdisjoint({(x + a + b, y + b + a), (x + a - b, y + b - a)})
        ]
        return beside or [door.way]


def edge(cell: Cell, side: Cell, out: float = 0.5, half: float = 0.5) -> Segment:
    """Across a cell, that far from its middle towards a side."""
    x, y = cell[0] + 0.5 + side[0] * out, cell[1] + 0.5 + side[1] * out
    wide = abs(side[1]) * half
    high = abs(side[0]) * half
    return (x - wide, y - high), (x + wide, y + high)
