"""Eyes and lights: whether they show a point, and how brightly they show a tile."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from vtt.drawables.values import FogPatch, Glow
from vtt.geometry.grid import Point
from vtt.geometry.rasters import TILE, Box, Floats, Levels, Mask, Tile, grown, shrunk
from vtt.records.scenes import Ambient
from vtt.sight.outline import SightOutline
from vtt.sight.runs import Raster, SeenArea, painted
from vtt.sight.veils import Veil, veiled

AMBIENT_LEVELS: dict[Ambient, int] = {"day": 255, "dusk": 150, "dark": 0}
_DARK_VISION_LEVEL = 135
_DIM_LEVEL = 170
_FAINTEST_LEVEL = 100
_TINT_OPACITY = 0.2
_STEPS = 1024  # of a light's fall, by the square of the distance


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


class Shine(NamedTuple):
    """One light on one tile: its level in the box that it reaches."""

    box: tuple[slice, slice]
    strength: Levels
    color: str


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


def shine_of(tile: Tile, raster: Raster, source: Source, part: bytes) -> Shine:
    """Return a source's light on the part of a tile that it reaches."""
    xs, ys = raster.centres(tile)
    reached = painted([part], raster)
    columns, rows = (np.flatnonzero(reached.max(axis=axis)) for axis in (0, 1))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    x = (xs[box[1]] - source.at[0]) / source.dim
    y = (ys[box[0]] - source.at[1]) / source.dim
    x_squared = np.minimum(x * x * _STEPS, _STEPS).astype(np.intp)
    y_squared = np.minimum(y * y * _STEPS, _STEPS).astype(np.intp)
    strength = _falloff_table(source.bright / source.dim).take(x_squared + y_squared[:, None])
    strength &= reached[box]
    if source.cone < 360:
        strength *= source.faces(x, y[:, None])
    return Shine(box, strength, source.color)


def lighting(raster: Raster, ambient: Ambient, shines: Iterable[Shine]) -> FogPatch:
    """Return the light on a tile: at each point, that of the strongest source.

    The level covers the tile's border too. The coloured glow does not. It rises with the level, so
    it is looked up once for all the lights of one colour.
    """
    shape = raster.size, raster.size
    by_color: dict[str, Levels] = defaultdict(lambda: np.zeros(shape, np.uint8))
    for box, strength, color in shines:
        in_box = by_color[color][box]
        np.maximum(in_box, strength, out=in_box)
    level = np.full(shape, AMBIENT_LEVELS[ambient], np.uint8)
    glow: Glow | None = None
    for color, strength in by_color.items():
        np.maximum(level, strength, out=level)
        if color != "#ffffff":
            tint = _tint_table(color).take(strength[_inner(raster)])
            if glow is not None:
                channels = tint.view(np.uint8)
                np.maximum(channels, glow.view(np.uint8), out=channels)
            glow = tint
    return FogPatch(level, glow)


def in_sight(
    raster: Raster, far: Iterable[bytes], near: Iterable[bytes], light: FogPatch
) -> FogPatch:
    """Return how brightly each point of a tile is seen.

    `far` is what is in line of sight on the tile, and `near` what dark vision reaches. Light is met
    with sight before the sliver past a wall is added, or a torch just behind a wall would show
    through it.
    """
    in_line = painted(far, raster)
    level = np.maximum(light.level & in_line, painted(near, raster) & np.uint8(_DARK_VISION_LEVEL))
    glow = None
    if light.glow is not None:
        is_in_line = in_line[_inner(raster)] > 0
        glow = light.glow * is_in_line  # quicker than np.where
    # Shrunk first, or a hairline crack between two walls would grow into a beam.
    return FogPatch(np.ascontiguousarray(grown(shrunk(level, 1), raster.border - 1)), glow)


def without_border(light: FogPatch, raster: Raster) -> Levels:
    return light.level[_inner(raster)]


def _inner(raster: Raster) -> tuple[slice, slice]:
    inner = slice(raster.border, raster.border + TILE)
    return inner, inner


@lru_cache(maxsize=64)
def _falloff_table(bright: float) -> Levels:
    """Return a light's level by squared distance, in `_STEPS` parts of its reach squared.

    `bright` is the share of its reach that is bright.
    """
    away = np.sqrt(np.arange(2 * _STEPS + 1) / _STEPS)
    bright = min(bright, 0.95)
    marks = bright * 0.85, bright + (1 - bright) * 0.25, 1
    return np.interp(
        away, marks, (255 if bright else _DIM_LEVEL, _DIM_LEVEL, _FAINTEST_LEVEL)
    ).astype(np.uint8)


@lru_cache(maxsize=64)
def _tint_table(color: str) -> NDArray[np.uint32]:
    """Return a colour's glow at each level of light, as premultiplied ARGB."""
    share = (
        _TINT_OPACITY * np.maximum(0, np.arange(256) - _FAINTEST_LEVEL) / (255 - _FAINTEST_LEVEL)
    )
    channels = (255, *bytes.fromhex(color[1:]))
    parts = [(share * each).astype(np.uint32) << (24 - 8 * i) for i, each in enumerate(channels)]
    return np.asarray(np.sum(parts, axis=0), np.uint32)
