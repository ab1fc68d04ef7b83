"""Each kind of die as it is seen from above: its top face, and the faces around that."""

import math
from dataclasses import dataclass

Corner = tuple[float, float]  # within a circle of radius 1
Face = tuple[Corner, ...]


@dataclass(frozen=True)
class DieShape:
    """A die's faces, and the room on the top one for its number."""

    top: Face
    around: tuple[Face, ...]
    text_height: float
    text_drop: float = 0  # from the middle: a triangle is widest at its foot


def _ring(corners: int, radius: float = 1, turned: float = 0) -> Face:
    """Return a regular polygon, clockwise from the top. It is `turned` by a share of one side."""
    turns = (2 * math.pi * (corner + turned) / corners for corner in range(corners))
    return tuple((radius * math.sin(turn), -radius * math.cos(turn)) for turn in turns)


def _bevelled(outer: Face, share: float, text_height: float, text_drop: float = 0) -> DieShape:
    middle = sum(y for _, y in outer) / len(outer)
    top = tuple((x * share, middle + (y - middle) * share) for x, y in outer)
    sides = tuple((outer[at - 1], outer[at], top[at], top[at - 1]) for at in range(len(outer)))
    return DieShape(top, sides, text_height, text_drop)


def _octahedron() -> DieShape:
    rim = _ring(6)
    sides = tuple((rim[at - 2], rim[at - 1], rim[at]) for at in (0, 2, 4))
    return DieShape(rim[::2], sides, 0.8, 0.04)


def _trapezohedron() -> DieShape:
    peak, left, right, foot = (0, -1), (-0.6, 0.28), (0.6, 0.28), (0, 0.62)
    sides = (
        (peak, (-0.97, -0.12), (-0.97, 0.3), left),
        (peak, (0.97, -0.12), (0.97, 0.3), right),
        (left, (-0.97, 0.3), (0, 1), foot),
        (right, (0.97, 0.3), (0, 1), foot),
    )
    return DieShape((peak, right, foot, left), sides, 0.68, 0.06)


def _dodecahedron() -> DieShape:
    rim = _ring(10)
    top = _ring(5, 0.66)
    sides = tuple(
        (top[at - 1], rim[2 * at - 2], rim[2 * at - 1], rim[2 * at], top[at]) for at in range(5)
    )
    return DieShape(top, sides, 0.72, 0.02)


def _icosahedron() -> DieShape:
    rim = _ring(6)
    top = _ring(3, 0.72)
    sides: list[Face] = []
    for at in range(3):
        corner, between, following = rim[2 * at - 2], rim[2 * at - 1], rim[2 * at]
        sides += [
            (top[at - 1], corner, between),
            (top[at - 1], between, top[at]),
            (top[at], between, following),
        ]
    return DieShape(top, tuple(sides), 0.6, 0.06)


_CUBE = _bevelled(_ring(4, 1.13, turned=0.5), 0.84, 1.0)
_ROUND = _bevelled(_ring(16, 0.95), 0.76, 0.8)
_SHAPES = {
    0: _CUBE,
    4: _bevelled(((0, -0.95), (1, 0.8), (-1, 0.8)), 0.8, 0.8, 0.24),
    6: _CUBE,
    8: _octahedron(),
    10: _trapezohedron(),
    12: _dodecahedron(),
    20: _icosahedron(),
}


def shape_of(sides: int) -> DieShape:
    """Return a die's shape. A Fudge die has 0 sides; a coin, a d100 and any odd die are round."""
    return _SHAPES.get(sides, _ROUND)
