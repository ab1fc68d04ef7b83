"""Eyes and lights: whether they show a point, and how brightly they show a tile."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vtt.drawables.values import FogPatch, Glow
from vtt.geometry.grid import Point
from vtt.geometry.rasters import TILE, Floats, Levels, Mask, Tile, grown, shrunk
from vtt.records.scenes import Ambient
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


@dataclass(frozen=True)
class Source:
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


Shine = tuple[Source, bytes]  # a light, and the part of one tile that it reaches


@dataclass(frozen=True)
class Vision:
    """All that decides what is seen: the ambient light, the eyes, and each light's area."""

    ambient: Ambient
    eyes: tuple[Eye, ...]
    beams: tuple[tuple[Source, SeenArea], ...] = ()
    veils: tuple[Veil, ...] = ()  # the eyes and beams have been stopped by them already

    def sees(self, points: Floats) -> Mask:
        """Return which points are in an eye's line of sight, and lit or within its dark vision."""
        seen = self._sees_but_for_veils(points)
        return seen & ~veiled(self.veils, points) if self.veils else seen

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
        for source, area in self.beams:
            x, y = (places - source.at).T
            if (x * x + y * y).min() <= area.radius**2:
                seen[unlit] |= area.outline.holds(places, area.radius) & source.faces(x, y)
        return seen


def lighting(tile: Tile, raster: Raster, ambient: Ambient, shines: Sequence[Shine]) -> FogPatch:
    """Return the light on a tile: at each point, that of the strongest source.

    The level covers the tile's border too. The coloured glow does not.
    """
    level = np.full((raster.size, raster.size), AMBIENT_LEVELS[ambient], np.uint8)
    glow: Glow | None = None
    xs, ys = raster.centres(tile)
    for source, part in shines:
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
        np.maximum(level[box], strength, out=level[box])
        if source.color != "#ffffff":
            if glow is None:
                glow = np.zeros(level.shape, np.uint32)
            tint = _tint_table(source.color).take(strength)
            channels = glow[box].view(np.uint8)
            np.maximum(channels, tint.view(np.uint8), out=channels)
    return FogPatch(level, None if glow is None else glow[_inner(raster)])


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
