"""All cell arithmetic. Positions are in the picture's pixels, so a new grid moves nothing."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Literal

import msgspec

Point = tuple[float, float]
Cell = tuple[int, int]  # on hexes the axes are slanted, so that a step is the same from any cell
Way = tuple[tuple[int, int], ...]  # legs, in cells across and down
Kind = Literal["square", "hex-pointy", "hex-flat", "none"]
Diagonal = Literal["one", "alternate", "two", "exact"]

_ROW = math.sqrt(3) / 2  # between rows of hexes
_TIP = 1 / math.sqrt(3)  # from a hex's middle
_EXTRA = {"one": 0.0, "alternate": 0.5, "two": 1.0}  # for a diagonal


class Grid(msgspec.Struct, frozen=True):
    """Without a grid nothing snaps, and a cell is only a length."""

    cell: float = 100.0  # from a cell's middle to its neighbour's
    x: float = 0.0  # the top left of the box around some cell
    y: float = 0.0
    kind: Kind = "square"
    drawn: bool = True
    span: float = 1.0  # of a cell, in the game's unit, or else in `unit`
    unit: str = ""
    color: str = "#000000"
    diagonal: Diagonal = "one"

    @property
    def hexes(self) -> bool:
        return self.kind.startswith("hex")

    @property
    def period(self) -> Point:
        """How far across and down the pattern repeats."""
        return self._upright((self.cell, self.cell * (2 * _ROW if self.hexes else 1)))

    def in_cells(self, point: Point) -> Point:
        """From the picture's top-left corner."""
        return point[0] / self.cell, point[1] / self.cell

    # Places

    def centre(self, cell: Cell, size: float = 1) -> Point:
        """Of a token that stands at that cell: its middle, or a corner for an even size."""
        (x, y) = self._along(*cell)
        (first_x, first_y) = self._first(size)
        return first_x + x, first_y + y

    def cell_at(self, point: Point, size: float = 1) -> Cell:
        first_x, first_y = self._first(size)
        i, j = self._lattice(point[0] - first_x, point[1] - first_y)
        if not self.hexes:
            return math.floor(i + 0.5), math.floor(j + 0.5)
        near = product(*((math.floor(each), math.floor(each) + 1) for each in (i, j)))
        a, b = min(near, key=lambda cell: math.dist(self.centre((cell[0], cell[1]), size), point))
        return a, b

    def snap(self, point: Point, size: float = 1) -> Point:
        return point if self.kind == "none" else self.centre(self.cell_at(point, size), size)

    def corner(self, point: Point) -> Point:
        if not self.hexes:
            return self.snap(point, 2)
        x, y = self.snap(point)
        return min(((x + a, y + b) for a, b in self.outline), key=lambda p: math.dist(p, point))

    def landmark(self, point: Point) -> Point:
        """The nearest corner, or middle of a cell or of a side."""
        if self.kind == "none":
            return point
        (x, y) = self.snap(point)
        ring = self.outline
        sides = (((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise([*ring, ring[0]]))
        found = ((x + a, y + b) for a, b in ((0.0, 0.0), *ring, *sides))
        return min(found, key=lambda each: math.dist(each, point))

    @property
    def outline(self) -> list[Point]:
        """A cell's corners, from its middle."""
        count, radius = (6, _TIP * self.cell) if self.hexes else (4, self.cell / math.sqrt(2))
        turns = (math.tau * (place + 0.5) / count for place in range(count))
        return [self._upright((radius * math.cos(t), radius * math.sin(t))) for t in turns]

    def body(self, size: float) -> tuple[Cell, ...]:
        """The cells that a token fills, as steps from the one that it stands at."""
        return _body(self.hexes, max(1, round(size)))

    def covered(self, point: Point, size: float) -> list[Point]:
        """The middles of the cells that a token fills, or would if it were on the grid."""
        if size < 1.5:
            return [point]
        x, y = self.centre((0, 0), size)
        middles = map(self.centre, self.body(size))
        return [(point[0] + a - x, point[1] + b - y) for a, b in middles]

    def cells_in(self, left: float, top: float, right: float, bottom: float) -> Iterator[Point]:
        """The middles that are in that box."""
        (i1, j1), (i2, j2) = self.cells_around(left, top, right, bottom)
        middles = (self.centre((i, j)) for j in range(j1, j2 + 1) for i in range(i1, i2 + 1))
        return ((x, y) for x, y in middles if left <= x <= right and top <= y <= bottom)

    def cells_around(
        self, left: float, top: float, right: float, bottom: float
    ) -> tuple[Cell, Cell]:
        """The first and last of a block that has all of that box."""
        i, j = zip(
            *(self.cell_at((x, y)) for x in (left, right) for y in (top, bottom)), strict=True
        )
        return (min(i) - 1, min(j) - 1), (max(i) + 1, max(j) + 1)

    # Steps and lengths

    @property
    def moves(self) -> list[tuple[Cell, float]]:
        """Each step to a neighbour, with its cost. The second half reverses the first."""
        if self.hexes:
            half = [((1, 0), 1.0), ((0, 1), 1.0), ((-1, 1), 1.0)]
        else:
            slant = math.sqrt(2) if self.exact else 1 + _EXTRA[self.diagonal]
            half = [((1, 0), 1.0), ((0, 1), 1.0), ((1, 1), slant), ((-1, 1), slant)]
        return half + [((-i, -j), cost) for (i, j), cost in half]

    def step(self, point: Point, across: int, down: int, size: float = 1) -> Point:
        """Across the rows of hexes it zigzags, so as to go straight."""
        if self.kind == "none":
            return point[0] + across * self.cell, point[1] + down * self.cell
        i, j = self.cell_at(point, size)
        along, rows = (down, across) if self.kind == "hex-flat" else (across, down)
        slant = ((j + rows) // 2 - j // 2) * self.hexes
        return self.centre((i + along - slant, j + rows), size)

    def steps(self, a: Point, b: Point) -> tuple[int, int]:
        """Cells across and down."""
        wide, high = self._upright((self.cell, self.cell * (_ROW if self.hexes else 1)))
        return round((b[0] - a[0]) / wide), round((b[1] - a[1]) / high)

    def distance(self, a: Point, b: Point) -> float:
        """In cells."""
        return self.length((a, b))

    def length(self, way: Sequence[Point]) -> float:
        """In cells. Where every second diagonal costs two, they are counted along all of it."""
        straight = slants = 0.0
        for a, b in pairwise(way):
            i, j = self._lattice(b[0] - a[0], b[1] - a[1])
            if self.hexes:
                straight += max(abs(i), abs(j), abs(i + j))
            elif self.exact:
                straight += math.hypot(i, j)
            else:
                straight = straight + max(abs(i), abs(j))
                slants = slants + min(abs(i), abs(j))
        extra = slants * _EXTRA.get(self.diagonal, 0)
        return straight + (math.floor(extra + 1e-6) if self.diagonal == "alternate" else extra)

    def apart(self, a: Point, size_a: float, b: Point, size_b: float) -> float:
        """Between the nearest cells of two tokens: neighbours are 1 apart whatever their size."""
        if self.kind == "none":
            return max(0, self.distance(a, b) - (max(size_a, 1) + max(size_b, 1)) / 2 + 1)
        return min(
            self.distance(p, q) for p in self.covered(a, size_a) for q in self.covered(b, size_b)
        )

    def between(self, a: Point, b: Point, each_cell: int = 1) -> list[Point]:
        """Points along the straight way, both ends included."""
        steps = max(1, *(abs(each) * each_cell for each in self.steps(a, b)))
        return [
            (a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps)
            for i in range(steps + 1)
        ]

    def lines(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Point, Point]]:
        if self.hexes:
            sides = list(pairwise(self.outline[:4]))
            more = self.cell
            middles = self.cells_in(left - more, top - more, right + more, bottom + more)
            return [
                ((x + a, y + b), (x + c, y + d)) for x, y in middles for (a, b), (c, d) in sides
            ]

        def crossings(origin: float, low: float, high: float) -> list[float]:
            first = math.ceil((low - origin) / self.cell - 1e-9)
            last = math.floor((high - origin) / self.cell + 1e-9)
            return [origin + index * self.cell for index in range(first, last + 1)]

        uprights = [((x, top), (x, bottom)) for x in crossings(self.x, left, right)]
        lines = uprights + [((left, y), (right, y)) for y in crossings(self.y, top, bottom)]
        return [] if self.kind == "none" else lines

    @property
    def exact(self) -> bool:
        return self.kind == "none" or self.diagonal == "exact"

    def _upright(self, point: Point) -> Point:
        """Flat hexes are pointy ones with across and down swapped."""
        return (point[1], point[0]) if self.kind == "hex-flat" else point

    def _along(self, i: float, j: float) -> Point:
        x, y = (i + j / 2, j * _ROW) if self.hexes else (i, j)
        return self._upright((x * self.cell, y * self.cell))

    def _lattice(self, x: float, y: float) -> Point:
        x, y = self._upright((x / self.cell, y / self.cell))
        return (x - y / _ROW / 2, y / _ROW) if self.hexes else (x, y)

    def _first(self, size: float) -> Point:
        even = size >= 1.5 and round(size) % 2 == 0
        x, y = (0.5, _TIP * (1 + even)) if self.hexes else (0.5 * (1 + even),) * 2
        x, y = self._upright((x * self.cell, y * self.cell))
        return self.x + x, self.y + y


@cache
def _body(hexes: bool, size: int) -> tuple[Cell, ...]:
    grid = Grid(1, kind="hex-pointy" if hexes else "square")
    span = range(-size, size + 1)
    x, y = grid.centre((0, 0), size)

    def holds(cell: Cell) -> bool:
        a, b = grid.centre(cell)
        return (math.hypot(a - x, b - y) if hexes else max(abs(a - x), abs(b - y))) < size / 2

    return tuple(filter(holds, ((i, j) for j in span for i in span)))


def joined(way: Way, leg: tuple[int, int]) -> Way:
    """A leg that turns back on neither axis lengthens the last."""
    if way and way[-1][0] * leg[0] >= 0 and way[-1][1] * leg[1] >= 0:
        return (*way[:-1], (way[-1][0] + leg[0], way[-1][1] + leg[1]))
    return (*way, leg)


def show_steps(across: int, down: int, length: Callable[[int], str]) -> str:
    legs = ((down, "down", "up"), (across, "right", "left"))
    return ", ".join(f"{length(abs(n))} {on if n > 0 else back}" for n, on, back in legs if n)
