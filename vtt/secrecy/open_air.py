"""Which of the ground in sight is under the sky, told so that no unseen room shows by it.

Sight and a marked room each reach a sliver past their walls. Taken as they are, the rain would
stop along the wall of a secret room. So only the core of what is seen is asked whether it is
indoors, and the answer is spread back to the edge.
"""

from collections.abc import Hashable
from itertools import product

import numpy as np

from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask, FogPatch
from vtt.geometry.blocks import Block, narrowed, widened
from vtt.geometry.rasters import TILE, Levels, Mask, Tile, grown
from vtt.records.scenes import Scene
from vtt.sight.scene_sight import sliver_of

_REMEMBERED_LIFT = 150  # under both the fog and all of the night, it could not be made out
# By a lamp's level, how far it lifts the sky's colour.
_LAMP_LIFT = np.interp(np.arange(256), (100, 175, 255), (0, 175, 245)).astype(np.uint8)


def surroundings(cover: FogMask, tile: Tile) -> Hashable:
    """Return all of a fog on which the `TileUnderSky` of a tile depends."""
    across, down = tile
    near = product(range(across - 1, across + 2), range(down - 1, down + 2))
    return tuple(map(cover.patches.get, near))


class TileUnderSky:
    """One tile of a fog, divided into what is seen indoors and what is seen in the open."""

    def __init__(self, scene: Scene, cover: FogMask, tile: Tile, indoors: Mask | None) -> None:
        self._patch = cover.patches[tile]
        self._edge = edge = 2 * sliver_of(scene) + 3
        spans = (range(each * TILE - 2 * edge, (each + 1) * TILE + 2 * edge) for each in tile)
        block = Block(next(spans), next(spans), cover.step)
        self._own = np.s_[2 * edge : -2 * edge, 2 * edge : -2 * edge]

        def seen_in(other: Tile, part: tuple[slice, slice]) -> Mask | None:
            patch = cover.patches.get(other)
            return patch.level[part] > REMEMBERED_LEVEL if patch else None

        seen = block.gather(seen_in)
        self._seen = seen[self._own]
        xs, ys = block.centres
        on_map = np.outer((ys >= 0) & (ys < scene.height), (xs >= 0) & (xs < scene.width))
        self._core = core = narrowed(seen, edge) & on_map  # sight goes on past it, but no mark does
        self._sheltered = np.zeros((TILE, TILE), bool)
        if indoors is not None:
            rows, columns = indoors.shape
            covered = core & block.part_of(Block(range(columns), range(rows), cover.step), indoors)
            self._sheltered = np.where(core, covered, widened(covered, edge))[self._own]

    def open_air(self) -> FogPatch | None:
        """Return the fog's levels on the ground that weather is seen on, if there is any."""
        is_open = widened(self._core, self._edge)[self._own] & ~self._sheltered
        return FogPatch(self._patch.level * is_open) if is_open.any() else None

    def lifted(self, lamps: FogPatch | None, has_glow: bool, is_sight: bool) -> FogPatch | None:
        """Return how far roofs and lamps lift the sky's colour, if they do.

        Unless the light has been met with sight, it may lie on the sliver behind a wall.
        """
        is_remembered = (self._patch.level > 0) & ~self._seen
        level: Levels = is_remembered * np.uint8(_REMEMBERED_LIFT)
        level |= self._sheltered * np.uint8(255)
        glow = None
        if lamps:
            core = self._core[self._own]
            light = lamps.level
            if not is_sight:
                spread = grown(np.pad(light * core, self._edge), self._edge)
                light = np.where(core, light, spread)
            level = np.maximum(level, _LAMP_LIFT.take(light * self._seen))
            if has_glow and lamps.glow is not None:
                glow = lamps.glow * core
                glow = glow if glow.any() else None
        return FogPatch(level, glow) if level.any() else None
