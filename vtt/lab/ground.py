"""Open ground, on which each fighter fills a cell."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, product

Cell = tuple[int, int]


def apart(a: Cell, b: Cell) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def spread_out(wanted: Iterable[Cell]) -> list[Cell]:
    """Each gets the free cell nearest to the one that it wants."""
    taken: dict[Cell, None] = {}
    for cell in wanted:
        taken[next(c for radius in count() for c in _ring(cell, radius) if c not in taken)] = None
    return list(taken)


def towards(start: Cell, goal: Cell, cells: int, taken: set[Cell]) -> Cell:
    """The free cell within that move that is nearest the goal. Others are walked round freely."""
    for radius in range(max(1, apart(start, goal) - cells), apart(start, goal)):
        free = [c for c in _ring(goal, radius) if c not in taken and apart(c, start) <= cells]
        if free:
            return min(free, key=lambda c: (c[0] - start[0]) ** 2 + (c[1] - start[1]) ** 2)
    return start


def _ring(middle: Cell, radius: int) -> Iterator[Cell]:
    return ((middle[0] + x, middle[1] + y) for x, y in _offsets(radius))


@cache
def _offsets(radius: int) -> list[Cell]:
    along = range(-radius, radius + 1)
    return sorted({*product(along, (-radius, radius)), *product((-radius, radius), along)})
