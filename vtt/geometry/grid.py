"""Square and hex grids: where the cells are, and how far apart.

Positions are in the picture's pixels, so a new grid moves nothing.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Literal

import msgspec

Point = tuple[float, float]
Segment = tuple[Point, Point]
Cell = tuple[int, int]  # on hexes the axes are slanted, so that a step is the same from any cell
Way = tuple[tuple[int, int], ...]  # legs, in cells across and down
Kind = Literal["square", "hex-pointy", "hex-flat", "none"]
Diagonal = Literal["one", "alternate", "two", "exact"]

_HEX_ROW = math.sqrt(3) / 2  # cells between rows of hexes
_HEX_TIP = 1 / math.sqrt(3)  # cells from a hex's middle to a corner
_DIAGONAL_EXTRA = {"one": 0.0, "alternate": 0.5, "two": 1.0}  # beyond a straight step's cost


class Grid(msgspec.Struct, frozen=True, cache_hash=True):
    """The size, shape and position of a scene's cells, and its rule for measuring.

    Without a grid (the kind "none") nothing snaps, and a cell is only a length. A `size` is always
    a token's width in cells.
    """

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
        return self._oriented((self.cell, self.cell * (2 * _HEX_ROW if self.hexes else 1)))

    def in_cells(self, point: Point) -> Point:
        """Return a point measured in cells from the picture's top-left corner."""
        return point[0] / self.cell, point[1] / self.cell

    # Places

    def centre(self, cell: Cell, size: float = 1) -> Point:
        """Return the centre of a token at that cell: its middle, or a corner for an even size."""
        if self.kind == "square" and size < 1.5:  # a quicker way for the usual case
            half = 0.5 * self.cell
            return self.x + half + cell[0] * self.cell, self.y + half + cell[1] * self.cell
        x, y = self._to_pixels(*cell)
        origin_x, origin_y = self._origin_for(size)
        return origin_x + x, origin_y + y

    def cell_at(self, point: Point, size: float = 1) -> Cell:
        """Return the cell at which a token's centre would be nearest to a point."""
        if self.kind == "square" and size < 1.5:  # a quicker way for the usual case
            half = 0.5 * self.cell
            i = (point[0] - (self.x + half)) / self.cell
            j = (point[1] - (self.y + half)) / self.cell
            return math.floor(i + 0.5), math.floor(j + 0.5)
        origin_x, origin_y = self._origin_for(size)
        i, j = self._to_axes(point[0] - origin_x, point[1] - origin_y)
        if not self.hexes:
            return math.floor(i + 0.5), math.floor(j + 0.5)
        # Rounding on slanted axes can miss, so the four hexes around the point are compared.
        i = math.floor(i)
        j = math.floor(j)
        around = product((i, i + 1), (j, j + 1))
        return min(around, key=lambda cell: math.dist(self.centre(cell, size), point))

    def snap(self, point: Point, size: float = 1) -> Point:
        """Return the nearest place where a token's centre sits on the grid."""
        return point if self.kind == "none" else self.centre(self.cell_at(point, size), size)

    def corner(self, point: Point) -> Point:
        """Return the nearest corner of a cell."""
        if not self.hexes:
            return self.snap(point, 2)
        x, y = self.snap(point)
        return min(((x + a, y + b) for a, b in self.outline), key=lambda p: math.dist(p, point))

    def landmark(self, point: Point) -> Point:
        """Return the nearest corner, middle of a cell or middle of a side."""
        if self.kind == "none":
            return point
        x, y = self.snap(point)
        corners = self.outline
        sides = pairwise([*corners, corners[0]])
        side_middles = (((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in sides)
        landmarks = ((x + dx, y + dy) for dx, dy in ((0.0, 0.0), *corners, *side_middles))
        return min(landmarks, key=lambda each: math.dist(each, point))

    @property
    def outline(self) -> list[Point]:
        """A cell's corners, measured from its middle."""
        count = 6 if self.hexes else 4
        radius = _HEX_TIP * self.cell if self.hexes else self.cell / math.sqrt(2)
        turns = (math.tau * (place + 0.5) / count for place in range(count))
        return [self._oriented((radius * math.cos(t), radius * math.sin(t))) for t in turns]

    def body(self, size: float) -> tuple[Cell, ...]:
        """Return the cells that a token fills, as steps from the one that it stands at."""
        return _body(self.hexes, max(1, round(size)))

    def covered(self, point: Point, size: float) -> list[Point]:
        """Return the middles of the cells that a token fills, or would if it were on the grid."""
        if size < 1.5:
            return [point]
        x, y = self.centre((0, 0), size)
        middles = map(self.centre, self.body(size))
        return [(point[0] + a - x, point[1] + b - y) for a, b in middles]

    def cells_in(self, left: float, top: float, right: float, bottom: float) -> Iterator[Point]:
        """Yield the middles of cells that are in a box."""
        (i1, j1), (i2, j2) = self.cells_around(left, top, right, bottom)
        middles = (self.centre((i, j)) for j in range(j1, j2 + 1) for i in range(i1, i2 + 1))
        return ((x, y) for x, y in middles if left <= x <= right and top <= y <= bottom)

    def cells_around(
        self, left: float, top: float, right: float, bottom: float
    ) -> tuple[Cell, Cell]:
        """Return the first and last cell of a block of cells that covers a box."""
        corner_cells = [self.cell_at((x, y)) for x in (left, right) for y in (top, bottom)]
        i, j = zip(*corner_cells, strict=True)
        return (min(i) - 1, min(j) - 1), (max(i) + 1, max(j) + 1)

    # Steps and lengths

    @property
    def moves(self) -> list[tuple[Cell, float]]:
        """Each step to a neighbour, with its cost. The second half reverses the first."""
        if self.hexes:
            half = [((1, 0), 1.0), ((0, 1), 1.0), ((-1, 1), 1.0)]
        else:
            slant = math.sqrt(2) if self.exact else 1 + _DIAGONAL_EXTRA[self.diagonal]
            half = [((1, 0), 1.0), ((0, 1), 1.0), ((1, 1), slant), ((-1, 1), slant)]
        return half + [((-i, -j), cost) for (i, j), cost in half]

    def step(self, point: Point, across: int, down: int, size: float = 1) -> Point:
        """Return where a token lands after so many cells across and down.

        Across the rows of hexes it zigzags, so as to go straight.
        """
        if self.kind == "none":
            return point[0] + across * self.cell, point[1] + down * self.cell
        i, j = self.cell_at(point, size)
        along, rows = (down, across) if self.kind == "hex-flat" else (across, down)
        slant = (j + rows) // 2 - j // 2 if self.hexes else 0
        return self.centre((i + along - slant, j + rows), size)

    def steps(self, a: Point, b: Point) -> tuple[int, int]:
        """Return how many cells across and down `b` is from `a`."""
        wide, high = self._oriented((self.cell, self.cell * (_HEX_ROW if self.hexes else 1)))
        return round((b[0] - a[0]) / wide), round((b[1] - a[1]) / high)

    def distance(self, a: Point, b: Point) -> float:
        """Return the cells between two points, by this grid's rule for diagonals."""
        return self.length((a, b))

    def length(self, way: Sequence[Point]) -> float:
        """Return the length in cells of a way through these points.

        Where every second diagonal costs two, they are counted along all of it.
        """
        straight = 0.0
        diagonals = 0.0
        for a, b in pairwise(way):
            i, j = self._to_axes(b[0] - a[0], b[1] - a[1])
            if self.hexes:
                straight += max(abs(i), abs(j), abs(i + j))
            elif self.exact:
                straight += math.hypot(i, j)
            else:
                straight += max(abs(i), abs(j))
                diagonals += min(abs(i), abs(j))
        extra = diagonals * _DIAGONAL_EXTRA.get(self.diagonal, 0)
        if self.diagonal == "alternate":
            extra = math.floor(extra + 1e-6)
        return straight + extra

    def apart(self, a: Point, size_a: float, b: Point, size_b: float) -> float:
        """Return the distance between the nearest cells of two tokens.

        Neighbours are 1 apart, whatever their size.
        """
        if self.kind == "none":
            return max(0, self.distance(a, b) - (max(size_a, 1) + max(size_b, 1)) / 2 + 1)
        return min(
            self.distance(p, q) for p in self.covered(a, size_a) for q in self.covered(b, size_b)
        )

    def between(self, a: Point, b: Point, each_cell: int = 1) -> list[Point]:
        """Return evenly spaced points from `a` to `b`, both included, `each_cell` to a cell."""
        steps = max(1, *(abs(each) * each_cell for each in self.steps(a, b)))
        return [
            (a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps)
            for i in range(steps + 1)
        ]

    def lines(self, left: float, top: float, right: float, bottom: float) -> list[Segment]:
        """Return the lines that draw the grid in a box."""
        if self.kind == "none":
            return []
        if self.hexes:
            sides = list(pairwise(self.outline[:4]))  # its neighbours draw the other three
            margin = self.cell
            middles = self.cells_in(left - margin, top - margin, right + margin, bottom + margin)
            return [
                ((x + x1, y + y1), (x + x2, y + y2))
                for x, y in middles
                for (x1, y1), (x2, y2) in sides
            ]

        def crossings(origin: float, low: float, high: float) -> list[float]:
            first = math.ceil((low - origin) / self.cell - 1e-9)
            last = math.floor((high - origin) / self.cell + 1e-9)
            return [origin + index * self.cell for index in range(first, last + 1)]

        vertical = [((x, top), (x, bottom)) for x in crossings(self.x, left, right)]
        horizontal = [((left, y), (right, y)) for y in crossings(self.y, top, bottom)]
        return vertical + horizontal

    @property
    def exact(self) -> bool:
        """Whether distance is measured as the crow flies, and not by counting cells."""
        return self.kind == "none" or self.diagonal == "exact"

    def _oriented(self, point: Point) -> Point:
        """Swap across and down on flat hexes, which are pointy ones turned that way."""
        return (point[1], point[0]) if self.kind == "hex-flat" else point

    def _to_pixels(self, i: float, j: float) -> Point:
        """Convert an offset along the grid's axes to one in pixels."""
        x, y = (i + j / 2, j * _HEX_ROW) if self.hexes else (i, j)
        return self._oriented((x * self.cell, y * self.cell))

    def _to_axes(self, x: float, y: float) -> Point:
        """Convert an offset in pixels to one along the grid's axes, in fractions of cells."""
        x, y = self._oriented((x / self.cell, y / self.cell))
        return (x - y / _HEX_ROW / 2, y / _HEX_ROW) if self.hexes else (x, y)

    def _origin_for(self, size: float) -> Point:
        """Return the centre of a token that stands at cell (0, 0)."""
        on_corner = size >= 1.5 and round(size) % 2 == 0
        if self.hexes:
            x = 0.5
            y = 2 * _HEX_TIP if on_corner else _HEX_TIP
        else:
            x = y = 1.0 if on_corner else 0.5
        x, y = self._oriented((x * self.cell, y * self.cell))
        return self.x + x, self.y + y


@cache
def _body(hexes: bool, size: int) -> tuple[Cell, ...]:
    """Return the cells whose middles are inside a token at (0, 0), which on hexes is round."""
    grid = Grid(1, kind="hex-pointy" if hexes else "square")
    span = range(-size, size + 1)
    x, y = grid.centre((0, 0), size)

    def holds(cell: Cell) -> bool:
        a, b = grid.centre(cell)
        return (math.hypot(a - x, b - y) if hexes else max(abs(a - x), abs(b - y))) < size / 2

    return tuple(filter(holds, ((i, j) for j in span for i in span)))


def joined(way: Way, leg: tuple[int, int]) -> Way:
    """Return a way with one more leg. One that turns back on neither axis lengthens the last."""
    if way and way[-1][0] * leg[0] >= 0 and way[-1][1] * leg[1] >= 0:
        return (*way[:-1], (way[-1][0] + leg[0], way[-1][1] + leg[1]))
    return (*way, leg)
