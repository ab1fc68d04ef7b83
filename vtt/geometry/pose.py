"""Where a picture lies on a map: its box, and how that is turned."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeVar, get_args

import msgspec
from msgspec.structs import force_setattr, replace

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats

Tier = Literal["under", "over", "roof"]  # under or over the tokens; a roof is over all
TIERS: tuple[Tier, ...] = get_args(Tier)
N = TypeVar("N", float, Floats)


class Pose(msgspec.Struct, frozen=True, cache_hash=True, dict=True, weakref=True, order=True):
    """A box that is turned about its centre. Its own axes run from -1 to 1, right and down."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0  # degrees, clockwise
    flipped: bool = False  # its picture is mirrored from left to right, before it is turned

    def __post_init__(self) -> None:
        # Or the players' bytes would tell a pose that was read back from one that never was.
        for name in ("x", "y", "width", "height", "angle"):
            force_setattr(self, name, getattr(self, name) + 0.0)

    @classmethod
    def around(cls, poses: Sequence[Pose]) -> Pose:
        """Return the one pose, or the upright box around several."""
        if len(poses) == 1:
            return poses[0]
        lefts, tops, rights, bottoms = zip(*(each.box for each in poses), strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
        return cls((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)

    @property
    def at(self) -> Point:
        return self.x, self.y

    @property
    def corners(self) -> list[Point]:
        return [self.in_scene(*each) for each in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    @cached_property
    def box(self) -> Box:
        """The upright box around it."""
        cos, sin = map(abs, self._turn)
        across = (cos * self.width + sin * self.height) / 2
        down = (sin * self.width + cos * self.height) / 2
        return self.x - across, self.y - down, self.x + across, self.y + down

    @property
    def _turn(self) -> Point:
        angle = math.radians(self.angle)
        return math.cos(angle), math.sin(angle)

    def in_scene(self, right: float, down: float) -> Point:
        """Return the point of the scene that is there on its own axes."""
        cos, sin = self._turn
        x, y = right * self.width / 2, down * self.height / 2
        return self.x + x * cos - y * sin, self.y + x * sin + y * cos

    def on_axes(self, x: N, y: N) -> tuple[N, N]:
        """Return where a point of the scene is on its own axes, or where each of many is."""
        cos, sin = self._turn
        x, y = x - self.x, y - self.y
        return (x * cos + y * sin) * (2 / self.width), (y * cos - x * sin) * (2 / self.height)

    def moved(self, across: float, down: float) -> Pose:
        return replace(self, x=self.x + across, y=self.y + down)

    def turned(self, degrees: float, about: Point) -> Pose:
        """Return it turned clockwise about a point."""
        x, y = Pose(*about, 2, 2, degrees).in_scene(self.x - about[0], self.y - about[1])
        return replace(self, x=_tidy(x), y=_tidy(y), angle=_tidy(self.angle + degrees) % 360)

    def scaled(self, factor: float, about: Point) -> Pose:
        """Return it so many times as large, and as far from a point."""
        x, y = (
            _tidy(fixed + (own - fixed) * factor) for own, fixed in zip(self.at, about, strict=True)
        )
        width, height = _tidy(self.width * factor), _tidy(self.height * factor)
        return replace(self, x=x, y=y, width=width, height=height)

    def mirrored(self, about_x: float) -> Pose:
        """Return it as it would be seen in a mirror that stands along that upright line."""
        x = 2 * about_x - self.x
        return replace(self, x=x, angle=-self.angle % 360, flipped=not self.flipped)


def _tidy(value: float) -> float:
    """Round away the noise of turning, which would otherwise add up."""
    return round(value, 6)
