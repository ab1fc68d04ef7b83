"""The ground that a picture lies on, as points of a scene's fog raster."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vtt.geometry.blocks import Block, narrowed, widened
from vtt.geometry.pose import Pose
from vtt.geometry.rasters import Levels, Mask, Tile
from vtt.geometry.silhouettes import CLEAR, SIDE, SOLID, densities
from vtt.records.cutouts import Laid
from vtt.records.scenes import Scene
from vtt.sight.scene_sight import sliver_of

Ground = Mapping[Tile, Mask]  # some points of a scene; a tile that has none may be missing

_EAVES = 0.25  # cells from a roof within which sight finds it, so that it need not overhang a wall
_FOG_MARGIN = 3  # points of darkness that are drawn around what is covered
_ROWS_AT_ONCE = 256


class Known(NamedTuple):
    """What a memory holds of the ground around its picture."""

    seen: Mask
    unseen: Mask  # too far from that to be within the sliver that the fog opened


class Imprint:
    """Where a picture lies. Its masks are worked out when they are first needed."""

    def __init__(self, scene: Scene, silhouette: bytes, pose: Pose) -> None:
        self._silhouette = silhouette
        self._pose = pose.moved(0, 0)  # a copy, or this would keep its own key alive
        self._eaves = math.ceil(_EAVES * scene.grid.cell / scene.fog_step)
        self.sliver = sliver_of(scene) + 1  # points by which the fog opens beyond what is seen
        left, top, right, bottom = pose.box
        left, right = (min(max(each, 0), scene.width) for each in (left, right))
        top, bottom = (min(max(each, 0), scene.height) for each in (top, bottom))
        margin = self._eaves + 2 * self.sliver + 1
        self._known: tuple[bytes, Known] | None = None
        self.block = Block.around((left, top, right, bottom), scene.fog_step, margin)

    @cached_property
    def _densities(self) -> Levels:
        xs, ys = self.block.centres
        bands = np.array_split(ys, len(ys) // _ROWS_AT_ONCE + 1)
        return np.vstack([densities(self._silhouette, self._pose, xs, y[:, None]) for y in bands])

    @cached_property
    def drawn(self) -> Mask:
        """The points on which any of it is drawn."""
        return np.asarray(self._densities > CLEAR)

    @cached_property
    def solid(self) -> Mask:
        return np.asarray(self._densities == SOLID)

    @cached_property
    def near(self) -> Mask:
        """The points that a roof is seen from having seen."""
        return widened(self.drawn, self._eaves + self.sliver)

    @cached_property
    def well_inside(self) -> Mask:
        """The points that can be put under fog with no darkness showing around the picture."""
        coarseness = max(self._pose.width, self._pose.height) / SIDE / self.block.step
        return narrowed(self.solid, math.ceil(coarseness) + _FOG_MARGIN)

    def known(self, packed: bytes) -> Known:
        """Return the ground that a memory's `seen` stands for. The latest is kept."""
        if self._known is None or self._known[0] != packed:
            seen = self.block.mask_from(packed) if packed else self.drawn
            self._known = packed, Known(seen, ~widened(seen, self.sliver + 1))
        return self._known[1]

    def meets(self, ground: Ground) -> bool:
        """Return whether any point of its block is among some."""
        return any(
            tile in ground and np.count_nonzero(ground[tile][in_tile])
            for tile, (in_tile, _) in self.block.parts.items()
        )

    def on(self, ground: Ground) -> Mask | None:
        """Return which points of its block are among some, or None if none is."""
        if ground.keys().isdisjoint(self.block.parts):
            return None
        found = self.block.gather(lambda tile, part: ground[tile][part] if tile in ground else None)
        return found if np.count_nonzero(found) else None  # quicker than `any` on a small mask


# An imprint lasts as long as any record has its pose.
_IMPRINTS: WeakKeyDictionary[Pose, dict[object, Imprint]] = WeakKeyDictionary()


def imprint_of(scene: Scene, laid: Laid) -> Imprint:
    """Return where a cutout, or a memory of one, lies on its scene."""
    known = _IMPRINTS.setdefault(laid.pose, {})
    key = laid.silhouette, scene.width, scene.height, scene.grid.cell, scene.fog_step
    if key not in known:
        known[key] = Imprint(scene, laid.silhouette, laid.pose)
    return known[key]


def not_under(ground: Ground, roofs: Iterable[Imprint]) -> Ground:
    """Return some ground without the points on which any of these is solid."""
    left = dict(ground)
    for roof in roofs:
        for tile, (in_tile, in_block) in roof.block.parts.items():
            if tile in left and left[tile][in_tile].any():
                left[tile] = left[tile].copy()
                left[tile][in_tile] &= ~roof.solid[in_block]
    return left
