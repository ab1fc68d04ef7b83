"""Circles, cones, lines, boxes and polygons that lie on a map, and which points each holds."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask

AreaKind = Literal["circle", "cone", "line", "box"]
CONE = math.atan(0.5)  # to each side: a cone is as wide at its end as it is long
_SLACK = 1e-4  # pixels: a point on an edge stays on it, whatever the rounding
_CIRCLE_CORNERS = 96
_CONE_CORNERS = 16


class AreaTemplate(msgspec.Struct, frozen=True):
    """A shape at one place on a map, in the scene's pixels. Campaigns save it.

    A circle has its middle at `start` and its rim at `end`. A cone and a line run from `start` to
    `end`, and a box has them as opposite corners. A polygon goes from `start` by `via` to `end`,
    and back; only a convex one can be `cut`.
    """

    kind: AreaKind | Literal["polygon"]
    start: Point
    end: Point
    width: float = 0  # of a line
    cut: bool = False  # by walls, windows and shut doors
    source: Point | None = None  # from where it spreads, if not from the usual point
    heights: tuple[float, float] | None = None  # the elevations that it spans; None for all
    via: tuple[Point, ...] = ()

    @property
    def middle(self) -> Point:
        if self.kind == "circle":
            return self.start
        if self.kind == "polygon":
            x, y = self.corners.mean(axis=0).tolist()
            return x, y
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    @property
    def origin(self) -> Point:
        """The point from which it spreads: its source, a cone's or line's start, or its middle."""
        return self.source or (self.start if self.kind in ("cone", "line") else self.middle)

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def radius(self) -> float:
        """A distance from its origin within which all of it lies."""
        return float(np.hypot(*(self.corners - self.origin).T).max()) * 1.01 + 1

    @property
    def bounds(self) -> Box:
        """A box around all of it."""
        corners = self.corners
        left, top = corners.min(axis=0).tolist()
        right, bottom = corners.max(axis=0).tolist()
        margin = self.length / 100 + _SLACK  # an arc bulges between its corners
        return left - margin, top - margin, right + margin, bottom + margin

    @property
    def corners(self) -> Floats:
        """The corners of its outline, whatever walls there are. An arc has many."""
        if self.kind == "polygon":
            return np.array([self.start, *self.via, self.end], float)
        (x, y), (to_x, to_y) = self.start, self.end
        if self.kind == "box":
            return np.array([(x, y), (to_x, y), (to_x, to_y), (x, to_y)], float)
        heading = math.atan2(to_y - y, to_x - x)
        if self.kind == "line":
            aside = np.array([-math.sin(heading), math.cos(heading)]) * self.width / 2
            ends = np.array([self.start, self.end])
            return np.vstack([ends - aside, ends[::-1] + aside])
        if self.kind == "circle":
            return self._arc(np.linspace(0, math.tau, _CIRCLE_CORNERS, endpoint=False))
        arc = self._arc(np.linspace(heading - CONE, heading + CONE, _CONE_CORNERS))
        return np.vstack([self.start, arc])

    def _arc(self, angles: Floats) -> Floats:
        around = np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(around * self.length + self.start)

    def moved(self, across: float, down: float) -> AreaTemplate:
        """Return the same shape so many pixels away."""

        def shifted(point: Point) -> Point:
            return point[0] + across, point[1] + down

        return self.mapped(shifted)

    def mapped(self, to: Callable[[Point], Point]) -> AreaTemplate:
        """Return the shape with each of its points put elsewhere. A box must stay upright."""
        source = self.source and to(self.source)
        via = tuple(map(to, self.via))
        return replace(self, start=to(self.start), end=to(self.end), via=via, source=source)

    def raised(self, by: float) -> AreaTemplate:
        """Return the same shape so much higher."""
        if self.heights is None:
            return self
        return replace(self, heights=(self.heights[0] + by, self.heights[1] + by))

    def spans(self, elevation: float) -> bool:
        """Return whether it reaches someone who is that high."""
        return self.heights is None or self.heights[0] <= elevation <= self.heights[1]

    def holds(self, points: Floats) -> Mask:
        """Return which of the points are in it, whatever walls there are."""
        if self.kind == "polygon":
            return _within(self.corners, points)
        run = np.subtract(self.end, self.start)
        if self.kind == "box":
            return np.asarray(
                (np.abs(points - self.middle) <= np.abs(run) / 2 + _SLACK).all(axis=1)
            )
        x, y = (points - self.start).T
        length = self.length or 1e-9
        along = (x * run[0] + y * run[1]) / length
        aside = (x * run[1] - y * run[0]) / length
        if self.kind == "line":
            # Along a grid line it takes the cells of one side, and not of both.
            between_ends = (along > _SLACK) & (along <= length + _SLACK)
            return np.asarray(between_ends & (np.abs(aside + _SLACK) < self.width / 2))
        inside = np.hypot(x, y) <= length + _SLACK
        if self.kind == "cone":
            inside &= (along > _SLACK) & (np.abs(aside) <= along * math.tan(CONE) + _SLACK)
        return np.asarray(inside)


def _within(corners: Floats, points: Floats) -> Mask:
    """Return which points have an odd number of a polygon's sides to their right."""
    x, y = (points + _SLACK).T[:, :, None]
    x1, y1 = corners.T
    x2, y2 = np.roll(corners, -1, axis=0).T
    is_level = (y1 > y) != (y2 > y)
    is_to_the_right = ((x1 - x) * (y2 - y1) + (y - y1) * (x2 - x1)) * (y2 - y1) > 0
    return np.asarray((is_level & is_to_the_right).sum(axis=1) % 2 == 1)
