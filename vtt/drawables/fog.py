"""Fog as it is drawn: how much of each point of a map shows, and where two fogs differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.rasters import TILE, Box, Floats, Levels, Mask, Tile, box_of, by_tile

Glow = NDArray[np.uint32]  # premultiplied ARGB
REMEMBERED_LEVEL = 78  # of ground that was explored; all that is in sight is brighter


@dataclass(frozen=True, eq=False)
class FogPatch:
    """How much of one tile of the map shows, from 0 to 255, and the colour of the light on it."""

    level: Levels
    glow: Glow | None = None

    def __post_init__(self) -> None:
        self.level.flags.writeable = False

    @cached_property
    def _pooled(self) -> dict[int, Levels]:
        return {}

    @cached_property
    def _without_covered_glow(self) -> FogPatch | None:
        """A copy with no colour of light where nothing shows, or None if it has none there."""
        if self.glow is None:
            return None
        shows = self.level > 0
        glows = self.glow > 0
        if not (glows & shows).any():
            return FogPatch(self.level)
        return FogPatch(self.level, self.glow * shows) if (glows > shows).any() else None

    @cached_property
    def _compared(self) -> WeakKeyDictionary[FogPatch, Box | None]:
        """The `differences` from each living patch, which several layers of both windows ask."""
        return WeakKeyDictionary()

    def pooled(self, by: int) -> Levels:
        """Return the darkest of each square of so many points, a power of two."""
        if by > 1 and by not in self._pooled:
            finer = self.pooled(by // 2)
            rows = np.minimum(finer[::2], finer[1::2])
            self._pooled[by] = np.minimum(rows[:, ::2], rows[:, 1::2])
        return self._pooled.get(by, self.level)

    @cached_property
    def box(self) -> Box | None:
        """The box around all that shows, in the tile's points."""
        return box_of(self.level > 0)

    @cached_property
    def bright_box(self) -> Box | None:
        """The box around all that shows and is not only remembered, in the tile's points."""
        return box_of(self.level > REMEMBERED_LEVEL)

    @cached_property
    def in_sight(self) -> FogPatch:
        """A patch that is clear where this shows and is not only remembered, and else covered."""
        return FogPatch((self.level > REMEMBERED_LEVEL).view(np.uint8) * np.uint8(255))

    @cached_property
    def shown(self) -> FogPatch:
        """A patch that is clear where this shows at all, and else covered."""
        return FogPatch((self.level > 0).view(np.uint8) * np.uint8(255))

    def differences(self, other: FogPatch) -> Box | None:
        """Return the box around the points where two patches differ, if any do."""
        if other not in self._compared:
            differ = self.level != other.level
            if self.glow is not other.glow:
                own, theirs = (0 if each.glow is None else each.glow for each in (self, other))
                differ |= own != theirs
            self._compared[other] = other._compared[self] = box_of(differ)
        return self._compared[other]


@dataclass(frozen=True, eq=False)
class FogMask:
    """How much of each point of a map shows, in tiles. Where there is no patch, nothing does."""

    patches: Mapping[Tile, FogPatch]
    step: int  # pixels to one point of a patch

    @cached_property
    def open_box(self) -> Box | None:
        """The box around all that shows, in the scene's pixels."""
        return self._around({tile: patch.box for tile, patch in self.patches.items()})

    @property
    def open_boxes(self) -> list[Box]:
        """For each tile, the box around all that shows in it, in the scene's pixels."""
        patches = self.patches.items()
        return [self._in_scene(tile, patch.box) for tile, patch in patches if patch.box]

    @cached_property
    def bright_box(self) -> Box | None:
        """The box around all that shows and is not only remembered, in the scene's pixels."""
        return self._around({tile: patch.bright_box for tile, patch in self.patches.items()})

    @cached_property
    def in_sight(self) -> FogMask:
        """A fog that also covers what is only remembered, and dims nothing else."""
        return FogMask({tile: patch.in_sight for tile, patch in self.patches.items()}, self.step)

    @cached_property
    def shown(self) -> FogMask:
        """A fog that covers the same ground, and dims none."""
        return FogMask({tile: patch.shown for tile, patch in self.patches.items()}, self.step)

    def _around(self, in_tiles: Mapping[Tile, Box | None]) -> Box | None:
        boxes = [self._in_scene(tile, box) for tile, box in in_tiles.items() if box]
        if not boxes:
            return None
        left, top, right, bottom = zip(*boxes, strict=True)
        return min(left), min(top), max(right), max(bottom)

    @cached_property
    def for_players(self) -> FogMask:
        """The same fog, with nothing in it about the places that it covers."""
        shown = sorted(tile for tile, patch in self.patches.items() if patch.box)
        patches = {
            tile: self.patches[tile]._without_covered_glow or self.patches[tile] for tile in shown
        }
        return FogMask(patches, self.step)

    def changes_from(self, before: FogMask) -> list[Box]:
        """Return boxes, in the scene's pixels, around all that differs from an earlier mask."""
        boxes = []
        for tile in self.patches.keys() | before.patches.keys():
            old = before.patches.get(tile)
            new = self.patches.get(tile)
            either = new or old
            if old is new or either is None:
                continue
            box = new.differences(old) if old and new else either.box
            if box:
                boxes.append(self._in_scene(tile, box))
        return boxes

    def shows(self, points: Floats) -> Mask:
        """Return which of the points are not covered."""
        found = np.zeros(len(points), bool)
        for tile, chosen, rows, columns in by_tile(points, self.step):
            if patch := self.patches.get(tile):
                found[chosen] = patch.level[rows, columns] > 0
        return found

    def _in_scene(self, tile: Tile, box: Box) -> Box:
        x = tile[0] * TILE
        y = tile[1] * TILE
        step = self.step
        return (x + box[0]) * step, (y + box[1]) * step, (x + box[2]) * step, (y + box[3]) * step
