"""Eyes and lights: whether they show a point."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.records.scenes import Ambient
from vtt.sight.outline import SightOutline
from vtt.sight.runs import SeenArea
from vtt.sight.veils import Veil, veiled


@dataclass(frozen=True)
class Eye:
    """What one viewer has in line of sight, and the part of it that needs no light."""

    far: SeenArea
    in_the_dark: SeenArea | None = None


class Source(msgspec.Struct, frozen=True, cache_hash=True):
    """A light's place, reach and colour, before any wall is reckoned with."""

    at: Point
    bright: float
    dim: float
    color: str
    cone: float = 360  # degrees
    direction: float = 0  # clockwise from the right
    flickers: bool = False  # which changes nothing of what it lights

    def faces(self, x: Floats, y: Floats) -> Mask:
        """Return which offsets from the light are within its cone."""
        turn = math.radians(self.direction)
        half = math.radians(self.cone / 2)
        ahead = x * math.cos(turn) + y * math.sin(turn)
        return np.greater_equal(ahead, math.cos(half) * np.sqrt(x * x + y * y) - 1e-6)


@dataclass(frozen=True)
class Vision:
    """All that decides what is seen: the ambient light, the eyes, and each light's area."""

    ambient: Ambient
    eyes: tuple[Eye, ...]
    beams: tuple[tuple[Source, SeenArea], ...] = ()
    veils: tuple[Veil, ...] = ()  # the eyes and beams have been stopped by them already

    @property
    def outlines(self) -> set[SightOutline]:
        """Those of its eyes and lights."""
        return {eye.far.outline for eye in self.eyes} | {area.outline for _, area in self.beams}

    def with_eyes(self, more: Sequence[Eye]) -> Vision:
        """Return it with more eyes. With none it is itself, so what is cached for it holds."""
        return replace(self, eyes=(*self.eyes, *more)) if more else self

    def sees(self, points: Floats) -> Mask:
        """Return which points are in an eye's line of sight, and lit or within its dark vision."""
        xs, ys = points.T
        left, top, right, bottom = self._box
        near = np.flatnonzero((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom))
        seen = np.zeros(len(points), bool)
        if len(near):
            seen[near] = self._sees_but_for_veils(points[near])
        return seen & ~veiled(self.veils, points) if self.veils else seen

    @cached_property
    def _box(self) -> Box:
        """A box that has all that is in line of sight well inside it."""
        if not self.eyes:
            return 0, 0, -1, -1
        lefts, tops, rights, bottoms = zip(*(eye.far.outline.box for eye in self.eyes), strict=True)
        return min(lefts) - 1, min(tops) - 1, max(rights) + 1, max(bottoms) + 1

    def _sees_but_for_veils(self, points: Floats) -> Mask:
        in_line = np.zeros(len(points), bool)
        seen = np.zeros(len(points), bool)
        for eye in self.eyes:
            held = eye.far.outline.holds(points, eye.far.radius)
            in_line |= held
            if near := eye.in_the_dark:
                seen |= held & (((points - near.outline.origin) ** 2).sum(axis=1) <= near.radius**2)
        if self.ambient != "dark":
            return in_line
        unlit = np.flatnonzero(in_line & ~seen)
        if not len(unlit):
            return seen
        places = points[unlit]
        (left, top), (right, bottom) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        for source, area in self.beams:
            x, y = source.at
            reach = area.radius + 1
            if left - reach < x < right + reach and top - reach < y < bottom + reach:
                lit = area.outline.holds(places, area.radius)
                if source.cone < 360:
                    lit &= source.faces(*(places - source.at).T)
                seen[unlit] |= lit
        return seen
