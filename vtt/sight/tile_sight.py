"""What some eyes see of one tile of a scene's raster."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

from vtt.drawables.fog import FogPatch
from vtt.geometry.rasters import Levels, Mask, grown, shrunk
from vtt.sight import fog
from vtt.sight.runs import Raster, painted
from vtt.sight.tile_light import TileLight

_DARK_VISION_LEVEL = 135
# A step needs a tile's level, and its colour soon afterwards.
_in_line = lru_cache(maxsize=12)(painted)


class TileSight:
    """The sight of a tile. Each form of it is worked out when first needed.

    `far` is what is in line of sight on the tile, and `near` what dark vision reaches.
    """

    def __init__(
        self, raster: Raster, far: frozenset[bytes], near: frozenset[bytes], light: TileLight
    ) -> None:
        self._raster = raster
        self._far = far
        self._near = near
        self._light = light
        self._known_in = b""  # the last stored fog that was found to have all of it

    @cached_property
    def level(self) -> Levels:
        """How brightly each point is seen.

        Light is met with sight before the sliver past a wall is added, or a torch just behind a
        wall would show through it.
        """
        level = self._light.level()
        level &= _in_line(self._far, self._raster)
        if self._near:
            np.maximum(level, painted(self._near, self._raster, _DARK_VISION_LEVEL), out=level)
        # Shrunk first, or a hairline crack between two walls would grow into a beam.
        return np.ascontiguousarray(grown(shrunk(level, 1), self._raster.border - 1))

    @cached_property
    def patch(self) -> FogPatch:
        """Its level, with the colour of the light on what is both seen and in line."""
        if not self._light.has_color:
            return FogPatch(self.level)
        in_line = _in_line(self._far, self._raster)[self._raster.inner]
        return FogPatch(self.level, self._light.glow((in_line & self.level) > 0))

    @cached_property
    def shown(self) -> Mask | None:
        """The points that are seen, if any are. The mask is shared."""
        shown = self.level > 0
        shown.flags.writeable = False
        return shown if shown.any() else None

    def news_to(self, states: bytes) -> Mask | None:
        """Return the seen points that a stored tile has as neither explored nor hidden, if any."""
        if states == self._known_in:
            return None
        new = (self.level > 0) & (fog.unpack(states) <= fog.REVEALED)
        if new.any():
            return new
        self._known_in = states
        return None
