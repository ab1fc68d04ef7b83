"""What is in line of sight of a point, as an exact outline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class SightOutline:
    """What can be seen from `origin`, as a fan of wedges.

    Wedge i runs from the angle cuts[i] to cuts[i + 1]. It ends at the wall on which u[i] x + v[i] y
    = 1, with x and y measured from the origin.
    """

    origin: Point
    radius: float
    cuts: Floats
    u: Floats
    v: Floats

    @cached_property
    def corners(self) -> Floats:
        """The corners of its polygon, two for each wedge. `radius` does not trim them."""
        angles = self.cuts.repeat(2)[1:-1]
        cos, sin = np.cos(angles), np.sin(angles)
        # A hair short, so that a point on a wall is seen from neither side.
        far = (1 - 1e-9) / (self.u.repeat(2) * cos + self.v.repeat(2) * sin)
        return np.array([far * cos + self.origin[0], far * sin + self.origin[1]]).T

    @cached_property
    def box(self) -> Box:
        xs, ys = self.corners.T.tolist()
        x, y = self.origin
        reach = self.radius
        return (
            max(min(xs), x - reach),
            max(min(ys), y - reach),
            min(max(xs), x + reach),
            min(max(ys), y + reach),
        )

    def holds(self, points: Floats, within: float = math.inf) -> Mask:
        """Return which points are seen: in range, and short of their wedge's wall."""
        x = points[:, 0] - self.origin[0]
        y = points[:, 1] - self.origin[1]
        wedge = self.cuts[1:-1].searchsorted(np.arctan2(y, x))
        short_of_wall = self.u[wedge] * x + self.v[wedge] * y < 1 - 1e-9
        return np.asarray(short_of_wall & (x * x + y * y <= min(self.radius, within) ** 2))

    def may_meet(self, wall: Sequence[float]) -> bool:
        """Return whether a wall's box is within a pixel of its own."""
        x1, y1, x2, y2 = wall
        left, top, right, bottom = self.box
        return (
            min(x1, x2) <= right + 1
            and max(x1, x2) >= left - 1
            and min(y1, y2) <= bottom + 1
            and max(y1, y2) >= top - 1
        )

    def meets(self, wall: Sequence[float]) -> bool:
        """Return whether a wall is in what is seen, or on its edge.

        It is if, in any wedge that it spans or touches, some of it is not past that wedge's wall.
        """
        x, y = self.origin
        x1, y1, x2, y2 = wall[0] - x, wall[1] - y, wall[2] - x, wall[3] - y
        dx, dy = x2 - x1, y2 - y1
        along = min(max(-(x1 * dx + y1 * dy) / (dx * dx + dy * dy + 1e-300), 0), 1)
        away = math.hypot(x1 + along * dx, y1 + along * dy)
        if away > self.radius:
            return False
        hair = self.radius * 1e-6
        if away < 10 * hair:
            return True
        if x1 * y2 < y1 * x2:  # so that the angle rises from its start to its end
            x1, y1, dx, dy = x2, y2, -dx, -dy
        start = math.atan2(y1, x1)
        span = math.atan2(abs(x1 * dy - y1 * dx), x1 * (x1 + dx) + y1 * (y1 + dy))
        slack = 2 * hair / away

        def share_at(angle: float, otherwise: float) -> float:
            """Return how far along the wall the ray at an angle crosses it."""
            cos, sin = math.cos(angle), math.sin(angle)
            if not start < angle < start + span or dx * sin == dy * cos:
                return otherwise
            return min(max((y1 * cos - x1 * sin) / (dx * sin - dy * cos), 0), 1)

        inner_cuts = self.cuts[1:-1]
        for turn in (0, math.tau, -math.tau):  # angles wrap due west
            low, high = start - slack - turn, start + span + slack - turn
            if low > math.pi or high < -math.pi:
                continue
            first, last = inner_cuts.searchsorted((low, high)).tolist()
            for wedge in range(first, last + 1):
                left, right = (self.cuts[wedge : wedge + 2] + turn).tolist()
                u, v = float(self.u[wedge]), float(self.v[wedge])
                for share in (share_at(left - slack, 0), share_at(right + slack, 1)):
                    if u * (x1 + share * dx) + v * (y1 + share * dy) <= 1 + hair * math.hypot(u, v):
                        return True
        return False


def distances(walls: Floats, point: Point) -> Floats:
    """Return the distance from a point to the nearest part of each wall."""
    return distances_from_zero((walls - (*point, *point)).T)


def distances_from_zero(ends: Floats) -> Floats:
    """Return how far from (0, 0) each wall is, of which each is a column."""
    x, y, x2, y2 = ends
    dx, dy = x2 - x, y2 - y
    along = np.minimum(np.maximum(-(x * dx + y * dy) / (dx * dx + dy * dy + 1e-300), 0), 1)
    x, y = x + along * dx, y + along * dy
    result: Floats = np.sqrt(x * x + y * y)
    return result
