"""Ground that cannot be seen into, out of or across, such as a cloud of fog."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.geometry.reshaping import clockwise
from vtt.sight.obstacles import crossings

BLIND_REACH = 0.5  # cells; all that an eye or a light within a veil has


class Veil:
    """One such piece of ground. It is its own key in a cache, so it is never changed."""

    def __init__(self, corners: Floats, holds: Callable[[Floats], Mask]) -> None:
        """`holds` says exactly which points are in it, where `corners` only come close."""
        self.corners = corners = clockwise(corners)
        self.holds = holds
        self._sides = np.hstack([corners, np.roll(corners, -1, axis=0)])
        left, top = corners.min(axis=0).tolist()
        right, bottom = corners.max(axis=0).tolist()
        self.box: Box = left, top, right, bottom

    def meets(self, box: Box) -> bool:
        """Return whether its own box overlaps another."""
        left, top, right, bottom = self.box
        return left <= box[2] and box[0] <= right and top <= box[3] and box[1] <= bottom

    def sides_facing(self, point: Point) -> Floats:
        """Return the ends of the sides whose outer face is towards a point."""
        x1, y1, x2, y2 = (self._sides - (*point, *point)).T
        return np.asarray(self._sides[x1 * y2 - y1 * x2 < -1e-6])


def veiled(veils: Iterable[Veil], points: Floats) -> Mask:
    """Return which points are in any of the veils."""
    inside = np.zeros(len(points), bool)
    for veil in veils:
        inside |= veil.holds(points)
    return inside


def sides_facing(veils: Sequence[Veil], point: Point) -> Floats:
    """Return the lines at which these veils stop a look from a point outside them."""
    return np.vstack([np.empty((0, 4)), *(veil.sides_facing(point) for veil in veils)])


def seen_past(veils: Sequence[Veil], eye: Point, points: Floats) -> Mask:
    """Return which points an eye can see, were there nothing in the way but these veils."""
    if veiled(veils, np.array([eye]))[0]:
        return np.zeros(len(points), bool)
    is_behind = (crossings(sides_facing(veils, eye), eye, points) > 0).all(axis=0)
    return np.asarray(~(is_behind | veiled(veils, points)))
