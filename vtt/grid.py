"""All cell arithmetic. Positions are in the picture's pixels, so a new grid moves nothing."""

import math
from collections.abc import Callable, Iterator
from itertools import count

import msgspec

Point = tuple[float, float]
Way = tuple[tuple[int, int], ...]  # legs, in cells across and down


class Grid(msgspec.Struct, frozen=True):
    cell: float = 100.0
    x: float = 0.0  # where a line crosses the picture's edges
    y: float = 0.0
    kind: str = "square"
    drawn: bool = True
    span: float = 1.0  # of a cell, for a game that has a unit of length

    def in_cells(self, point: Point) -> Point:
        """From the picture's top-left corner."""
        return point[0] / self.cell, point[1] / self.cell

    def snap(self, point: Point, size: float = 1) -> Point:
        """The nearest centre for a token: a cell's middle, or a corner for an even size."""
        half = (round(size) % 2 or size < 1) / 2
        return (
            self.x + (math.floor((point[0] - self.x) / self.cell - half + 0.5) + half) * self.cell,
            self.y + (math.floor((point[1] - self.y) / self.cell - half + 0.5) + half) * self.cell,
        )

    def corner(self, point: Point) -> Point:
        return self.snap(point, 2)

    def halved(self) -> "Grid":
        return msgspec.structs.replace(self, cell=self.cell / 2)

    def step(self, point: Point, across: int, down: int) -> Point:
        return point[0] + across * self.cell, point[1] + down * self.cell

    def distance(self, a: Point, b: Point) -> float:
        """In cells; a diagonal counts as one."""
        return max(abs(a[0] - b[0]), abs(a[1] - b[1])) / self.cell

    def steps(self, a: Point, b: Point) -> tuple[int, int]:
        """Cells across and down."""
        return round((b[0] - a[0]) / self.cell), round((b[1] - a[1]) / self.cell)

    def between(self, a: Point, b: Point) -> list[Point]:
        """A point for each cell of the straight way, both ends included."""
        steps = max(1, round(self.distance(a, b)))
        return [
            (a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps)
            for i in range(steps + 1)
        ]

    def within(self, point: Point, cells: int) -> tuple[float, float, float, float]:
        """Left, top, width and height of the cells that many steps away or fewer."""
        half = (cells + 0.5) * self.cell
        return point[0] - half, point[1] - half, 2 * half, 2 * half

    def around(self, point: Point, size: float = 1) -> Iterator[Point]:
        """Places for a token, nearest first, without end."""
        centre = self.snap(point, size)
        for ring in count():
            span = range(-ring, ring + 1)
            steps = [(x, y) for x in span for y in span if ring in (abs(x), abs(y))]
            for across, down in sorted(steps, key=lambda s: (math.hypot(*s), -s[0], -s[1])):
                yield self.step(centre, across, down)

    def lines(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Point, Point]]:
        def crossings(origin: float, low: float, high: float) -> list[float]:
            first = math.ceil((low - origin) / self.cell - 1e-9)
            last = math.floor((high - origin) / self.cell + 1e-9)
            return [origin + index * self.cell for index in range(first, last + 1)]

        uprights = [((x, top), (x, bottom)) for x in crossings(self.x, left, right)]
        return uprights + [((left, y), (right, y)) for y in crossings(self.y, top, bottom)]


def joined(way: Way, leg: tuple[int, int]) -> Way:
    """A leg that turns back on neither axis lengthens the last."""
    if way and way[-1][0] * leg[0] >= 0 and way[-1][1] * leg[1] >= 0:
        return (*way[:-1], (way[-1][0] + leg[0], way[-1][1] + leg[1]))
    return (*way, leg)


def show_steps(across: int, down: int, length: Callable[[int], str]) -> str:
    legs = ((down, "down", "up"), (across, "right", "left"))
    return ", ".join(f"{length(abs(n))} {on if n > 0 else back}" for n, on, back in legs if n)
