"""The light on one tile of a scene's raster.

A pass over a tile's bytes is cheap. A lookup in a table costs twenty times as much, and so does
memory that is kept. So lookups are made only in the box that needs them, and little is kept.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from vtt.drawables.fog import FogPatch, Glow
from vtt.geometry.rasters import TILE, Levels, Mask, Tile, box_of
from vtt.records.scenes import Ambient
from vtt.sight.runs import Raster, box_of_part, painted
from vtt.sight.vision import Source

AMBIENT_LEVELS: dict[Ambient, int] = {"day": 255, "dusk": 150, "dark": 0}
_DIM_LEVEL = 170
_FAINTEST_LEVEL = 100
_TINT_OPACITY = 0.2
_STEPS = 1024  # of a light's fall, by the square of the distance


class Shine:
    """One light on the part of a tile that it reaches."""

    def __init__(self, tile: Tile, raster: Raster, source: Source, part: bytes) -> None:
        self._tile = tile
        self._raster = raster
        self._source = source
        self._part = part
        self.color = source.color

    @cached_property
    def strength(self) -> Levels:
        """Its level at each point of the tile and its border."""
        source = self._source
        rows, columns = box_of_part(self._part, self._raster)
        xs, ys = self._raster.centres(self._tile)
        x = (xs[columns] - source.at[0]) / source.dim
        y = (ys[rows] - source.at[1]) / source.dim
        x_squared = np.minimum(x * x * _STEPS, _STEPS).astype(np.intp)
        y_squared = np.minimum(y * y * _STEPS, _STEPS).astype(np.intp)
        falloff = _falloff_table(source.bright / source.dim)
        in_box = falloff.take(x_squared + y_squared[:, None], mode="wrap")  # the quickest mode
        if source.cone < 360:
            in_box *= source.faces(x, y[:, None])
        strength = painted([self._part], self._raster)
        strength[rows, columns] &= in_box
        return strength


class TileLight:
    """All the light on a tile: at each point, that of the strongest source."""

    def __init__(self, raster: Raster, ambient: Ambient, shines: Sequence[Shine]) -> None:
        self._raster = raster
        self._ambient = ambient
        self._shines = shines

    @cached_property
    def patch(self) -> FogPatch:
        """The light whoever looks, with no sliver past the walls."""
        level = np.ascontiguousarray(self.level()[self._raster.inner])
        return FogPatch(level, self.glow(np.ones((TILE, TILE), bool)))

    def level(self) -> Levels:
        """Return a new array of its levels, on the tile and its border."""
        level = np.full((self._raster.size,) * 2, AMBIENT_LEVELS[self._ambient], np.uint8)
        for shine in self._shines:
            np.maximum(level, shine.strength, out=level)
        return level

    def glow(self, shown: Mask) -> Glow | None:
        """Return its colour on some points of the tile, or None if it has none there.

        The colour rises with the level, so it is looked up once for all the lights that share it.
        """
        by_color = defaultdict(list)
        for shine in self._shines:
            if shine.color != "#ffffff":
                by_color[shine.color].append(shine.strength)
        glow: Glow | None = None
        for color, strengths in by_color.items():
            strength = reduce(np.maximum, strengths)[self._raster.inner] * shown.view(np.uint8)
            box = box_of(strength > _FAINTEST_LEVEL)
            if box is None:
                continue
            left, top, right, bottom = map(int, box)
            tint = _tint_table(color).take(strength[top:bottom, left:right], mode="wrap")
            if glow is None:
                glow = np.zeros((TILE, TILE), np.uint32)
                glow[top:bottom, left:right] = tint
            else:
                channels = glow[top:bottom, left:right].view(np.uint8)
                np.maximum(channels, tint.view(np.uint8), out=channels)
        return glow

    @property
    def has_color(self) -> bool:
        return any(shine.color != "#ffffff" for shine in self._shines)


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
