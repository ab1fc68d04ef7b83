"""A dungeon that comes as cells with no picture, and the walls that follow from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from rules.errors import Refusal
from vtt.geometry.grid import Cell, Point, Segment

MOST_CELLS = 400  # on a side
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
DoorwayKind = Literal["arch", "door", "bars", "secret", "stairs"]
_ARC_PIECES = 8  # straight pieces to a quarter of a circle


@dataclass(frozen=True)
class Doorway:
    """A cell of floor that holds a door, an arch or stairs."""

    cell: Cell
    way: Cell  # one passes through it in this direction; stairs go down in it
    kind: DoorwayKind
    locked: bool = False


@dataclass(frozen=True)
class Rotunda:
    """A round room, given by the top-left cell and the side of the square that it fills."""

    corner: Cell
    size: int

    @property
    def cells(self) -> set[Cell]:
        x, y = self.corner
        return {(x + i, y + j) for i in range(self.size) for j in range(self.size)}

    def gate(self, side: Cell) -> Cell:
        """Return the cell just outside the middle of a side."""
        half = self.size // 2
        x = self.corner[0] + half + side[0] * (half + 1)
        y = self.corner[1] + half + side[1] * (half + 1)
        return x, y

    def rim(self) -> Iterator[tuple[Cell | None, list[Point]]]:
        """Yield the room's outline in stretches of points, clockwise.

        Each side's gap, a cell wide, comes with that side. The arc on to the next gap comes with
        None.
        """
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
            yield None, [at(start + sweep * step / _ARC_PIECES) for step in range(_ARC_PIECES + 1)]


@dataclass
class FloorPlan:
    """A dungeon's floor and what stands on it, in cells from the picture's corner."""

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

    def add_rotunda(self, room: Rotunda) -> None:
        """Make a square room round, unless a way leaves it off the middle of a side."""
        cells = room.cells
        around = {(x + i, y + j) for x, y in cells for i, j in SIDES} - cells
        if room.size % 2 and around & self.floor <= set(map(room.gate, SIDES)):
            self.rotundas.append(room)

    @property
    def square_floor(self) -> set[Cell]:
        """The floor that is outside every rotunda."""
        return self.floor.difference(*(each.cells for each in self.rotundas))

    def walls(self) -> list[Segment]:
        """Return the walls between floor and rock, with edges in a line joined into one."""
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
        """Return the sides of its cell on which a secret door stands.

        It lies flush with each wall in which it would otherwise leave a niche: where the cell
        beyond that side has floor to its left or right.
        """
        x, y = door.cell
        i, j = door.way
        sides = []
        for dx, dy in ((i, j), (-i, -j)):
            flanks = {(x + dx + dy, y + dy + dx), (x + dx - dy, y + dy - dx)}
            if not self.floor.isdisjoint(flanks):
                sides.append((dx, dy))
        return sides or [door.way]

    def without_pockets(self) -> "FloorPlan":
        """Return the plan with rock for each cell that a secret door shuts on both sides."""
        pockets = set[Cell]()
        for door in self.doorways:
            x, y = door.cell
            i, j = door.way
            is_in_rock = self.floor.isdisjoint({(x + j, y + i), (x - j, y - i)})
            if door.kind == "secret" and is_in_rock and len(self.secret_sides(door)) == 2:
                pockets.add(door.cell)
        doorways = [door for door in self.doorways if door.cell not in pockets]
        return replace(self, floor=self.floor - pockets, doorways=doorways)


def edge(cell: Cell, side: Cell, out: float = 0.5, half: float = 0.5) -> Segment:
    """Return a line parallel to a cell's side, `out` from its middle and twice `half` long.

    By default it is that side itself.
    """
    x, y = cell[0] + 0.5 + side[0] * out, cell[1] + 0.5 + side[1] * out
    wide = abs(side[1]) * half
    high = abs(side[0]) * half
    return (x - wide, y - high), (x + wide, y + high)
