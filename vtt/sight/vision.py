"""Eyes and lights, and what they make of a point or of a tile."""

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
from vtt.records import Ambient
from vtt.sight.runs import Raster, SeenArea, painted

AMBIENT_LEVELS: dict[Ambient, int] = {"day": 255, "dusk": 150, "dark": 0}
_DARK_VISION = 135
_DIM = 170
_FAINTEST = 100
_TINT = 0.2
_STEPS = 1024  # of a light's fall, by the square of the distance


@dataclass(frozen=True)
class Eye:
    far: SeenArea
    in_the_dark: SeenArea | None = None


@dataclass(frozen=True)
class Source:
    """A light, whatever the walls."""

    at: Point
    bright: float
    dim: float
    color: str
    cone: float = 360  # degrees
    direction: float = 0  # clockwise from the right

    def faces(self, x: Floats, y: Floats) -> Mask:
        """For steps from its origin."""
        turn = math.radians(self.direction)
        half = math.radians(self.cone / 2)
        ahead = x * math.cos(turn) + y * math.sin(turn)
        return np.greater_equal(ahead, math.cos(half) * np.sqrt(x * x + y * y) - 1e-6)


Shine = tuple[Source, bytes]  # and its part of a tile


@dataclass(frozen=True)
class Vision:
    ambient: Ambient
    eyes: tuple[Eye, ...]
    beams: tuple[tuple[Source, SeenArea], ...] = ()

    def sees(self, points: Floats) -> Mask:
        in_line = np.zeros(len(points), bool)
        seen = np.zeros(len(points), bool)
        for eye in self.eyes:
            in_line |= (held := eye.far.outline.holds(points, eye.far.radius))
            if near := eye.in_the_dark:
                seen |= held & (((points - near.outline.origin) ** 2).sum(axis=1) <= near.radius**2)
        if self.ambient != "dark":
            return in_line
        unlit = np.flatnonzero(in_line & ~seen)
        places = points[unlit]
        for source, area in self.beams if len(unlit) else ():
            x, y = (places - source.at).T
            if (x * x + y * y).min() <= area.radius**2:
                seen[unlit] |= area.outline.holds(places, area.radius) & source.faces(x, y)
        return seen


def lighting(tile: Tile, raster: Raster, ambient: Ambient, shines: Sequence[Shine]) -> FogPatch:
    """Over the tile and its border."""
    level = np.full((raster.size, raster.size), AMBIENT_LEVELS[ambient], np.uint8)
    glow: Glow | None = None
    xs, ys = raster.centres(tile)
    for source, part in shines:
        reached = painted([part], raster)
        columns, rows = (np.flatnonzero(reached.max(axis=axis)) for axis in (0, 1))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        x, y = (xs[box[1]] - source.at[0]) / source.dim, (ys[box[0]] - source.at[1]) / source.dim
        squares = [np.minimum(each * each * _STEPS, _STEPS).astype(np.intp) for each in (x, y)]
        strength = _fall(source.bright / source.dim).take(squares[0] + squares[1][:, None])
        strength &= reached[box]
        if source.cone < 360:
            strength *= source.faces(x, y[:, None])
        np.maximum(level[box], strength, out=level[box])
        if source.color != "#ffffff":
            glow = np.zeros(level.shape, np.uint32) if glow is None else glow
            tint = _tints(source.color).take(strength)
            channels = glow[box].view(np.uint8)
            np.maximum(channels, tint.view(np.uint8), out=channels)
    return FogPatch(level, None if glow is None else glow[_inner(raster)])


def in_sight(
    raster: Raster, far: Iterable[bytes], near: Iterable[bytes], light: FogPatch
) -> FogPatch:
    """`far` is what is in line of sight on the tile, and `near` what dark vision reaches.

    Light is met with sight before the sliver past a wall is added, or a torch just behind a wall
    would show through it.
    """
    in_line = painted(far, raster)
    level = np.maximum(light.level & in_line, painted(near, raster) & np.uint8(_DARK_VISION))
    glow = None if light.glow is None else light.glow * (in_line[_inner(raster)] > 0)
    # Shrunk first, or a hairline crack between two walls would grow into a beam.
    return FogPatch(np.ascontiguousarray(grown(shrunk(level, 1), raster.border - 1)), glow)


def without_border(light: FogPatch, raster: Raster) -> Levels:
    return light.level[_inner(raster)]


def _inner(raster: Raster) -> tuple[slice, slice]:
    inner = slice(raster.border, raster.border + TILE)
    return inner, inner


@lru_cache(maxsize=64)
def _fall(bright: float) -> Levels:
    away = np.sqrt(np.arange(2 * _STEPS + 1) / _STEPS)
    bright = min(bright, 0.95)
    marks = bright * 0.85, bright + (1 - bright) * 0.25, 1
    return np.interp(away, marks, (255 if bright else _DIM, _DIM, _FAINTEST)).astype(np.uint8)


@lru_cache(maxsize=64)
def _tints(color: str) -> NDArray[np.uint32]:
    """Premultiplied ARGB for each strength."""
    share = _TINT * np.maximum(0, np.arange(256) - _FAINTEST) / (255 - _FAINTEST)
    channels = (255, *bytes.fromhex(color[1:]))
    parts = [(share * each).astype(np.uint32) << (24 - 8 * i) for i, each in enumerate(channels)]
    return np.asarray(np.sum(parts, axis=0), np.uint32)
