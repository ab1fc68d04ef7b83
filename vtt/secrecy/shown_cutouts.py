"""Cutting remembered pictures down to what the players are shown, and fogging what roofs hide."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask, FogPatch
from vtt.drawables.values import CutoutView
from vtt.geometry.blocks import Block, narrowed, widened
from vtt.geometry.rasters import Mask, Tile
from vtt.records.cutouts import CutoutMemory
from vtt.records.scenes import Ambient, Scene
from vtt.sight.imprints import Ground, Imprint, imprint_of

T = TypeVar("T")
_BRIGHTEST_ROOF: dict[Ambient, int] = {"day": 255, "dusk": 170, "dark": 125}


class _Answer(NamedTuple, Generic[T]):
    """What was worked out for a picture, with the points that showed then, as packed bits."""

    on_tiles: tuple[bytes | None, ...]  # on each tile that it reaches, which is quick to compare
    on_block: bytes
    value: T


class CutoutClipper:
    """Works out what shows of each picture, again only when other ground shows around it.

    Most moves change how bright the ground is, and little of which ground shows.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._before: dict[Hashable, Any] = {}

    def clip(
        self, scene: Scene, memories: Sequence[CutoutMemory], cover: FogMask, barred: Ground | None
    ) -> tuple[FogMask, tuple[CutoutView, ...]]:
        """Return the fog with all that is under these roofs covered, and the pictures that show.

        `memories` go from the top down. A roof is drawn over the fog, but not on `barred` ground.
        None bars all that the fog covers.
        """
        self._before, self._kept = self._kept, {}
        roofs = [each for each in memories if each.tier == "roof"]
        is_near_shown = self._asking(_is_near_shown, scene, cover)
        roofs = [each for each in roofs if is_near_shown(each)]
        roofed = self._under(cover, [imprint_of(scene, each) for each in roofs])
        views = [_roof_view(scene, each, cover, roofed, barred) for each in roofs]
        others = (each for each in memories if each.tier != "roof")
        shown = map(self._asking(_shown_part, scene, roofed), others)
        return roofed, tuple(reversed([*views, *filter(None, shown)]))

    def _asking(
        self, work_out: Callable[[CutoutMemory, Imprint, Mask], T], scene: Scene, cover: FogMask
    ) -> Callable[[CutoutMemory], T]:
        """Return a function that gives what `work_out` makes of a memory and the shown ground."""
        shown_on = {
            tile: self._cached(patch, partial(_shown_points, patch))
            for tile, patch in cover.patches.items()
        }

        def ask(memory: CutoutMemory) -> T:
            imprint = imprint_of(scene, memory)
            key = work_out, imprint, memory.picture, memory.tier, memory.seen
            on_tiles = tuple(map(shown_on.get, imprint.block.parts))
            answer: _Answer[T] | None = self._before.get(key)
            if answer is None or answer.on_tiles != on_tiles:
                shown = shown_in(imprint.block, cover)
                on_block = np.packbits(shown).tobytes()
                if answer and answer.on_block == on_block:
                    answer = _Answer(on_tiles, on_block, answer.value)
                else:
                    answer = _Answer(on_tiles, on_block, work_out(memory, imprint, shown))
            self._kept[key] = answer
            return answer.value

        return ask

    def _cached(self, key: Hashable, make: Callable[[], T]) -> T:
        found: T = self._before[key] if key in self._before else make()
        self._kept[key] = found
        return found

    def _under(self, cover: FogMask, roofs: Iterable[Imprint]) -> FogMask:
        """Return fog that also covers all that is well under some roofs."""
        by_tile: dict[Tile, list[Imprint]] = {}
        for roof in roofs:
            for tile in roof.block.parts.keys() & cover.patches.keys():
                by_tile.setdefault(tile, []).append(roof)
        if not by_tile:
            return cover
        patches = dict(cover.patches)
        for tile, over in by_tile.items():
            make = partial(_roofed_patch, tile, patches[tile], over)
            patches[tile] = self._cached((tile, patches[tile], *over), make)
        return FogMask(patches, cover.step).for_players


def _shown_points(patch: FogPatch) -> bytes:
    return np.packbits(patch.level > 0).tobytes()


def _roofed_patch(tile: Tile, patch: FogPatch, roofs: Iterable[Imprint]) -> FogPatch:
    level = patch.level.copy()
    for roof in roofs:
        in_tile, in_block = roof.block.parts[tile]
        level[in_tile] *= ~roof.well_inside[in_block]
    return FogPatch(level, patch.glow)


def shown_in(block: Block, cover: FogMask, above: int = 0) -> Mask:
    """Return which points of a block the fog shows at more than some level."""
    patches = cover.patches
    return block.gather(
        lambda tile, part: patches[tile].level[part] > above if tile in patches else None
    )


def _is_near_shown(memory: CutoutMemory, imprint: Imprint, shown: Mask) -> bool:
    return bool((shown & imprint.near).any())


def _shown_part(memory: CutoutMemory, imprint: Imprint, shown: Mask) -> CutoutView | None:
    """Return a picture, with gaps on shown ground where it was not seen, or None if none shows."""
    seen, unseen = imprint.known(memory.seen)
    if not (shown & seen & imprint.drawn).any():
        return None
    whole = CutoutView(memory.picture, memory.pose, memory.tier)
    missed = shown & unseen & imprint.drawn
    if not (missed.any() and (missed & narrowed(shown, imprint.sliver)).any()):
        return whole
    return CutoutView(memory.picture, memory.pose, memory.tier, imprint.block.boxes(shown & unseen))


def _roof_view(
    scene: Scene, memory: CutoutMemory, cover: FogMask, roofed: FogMask, barred: Ground | None
) -> CutoutView:
    """Return a roof, as bright as the brightest of the ground around it."""
    imprint = imprint_of(scene, memory)
    block = imprint.block
    gaps = ~shown_in(block, cover) if barred is None else imprint.on(barred)
    has_gaps = gaps is not None and (gaps & imprint.drawn).any()
    levels = (
        roofed.patches[tile].level[in_tile].max()
        for tile, (in_tile, _) in block.parts.items()
        if tile in roofed.patches
    )
    level = np.clip(max(levels, default=0), REMEMBERED_LEVEL, _BRIGHTEST_ROOF[scene.ambient])
    boxes = block.boxes(widened(gaps, 1)) if gaps is not None and has_gaps else ()
    return CutoutView(memory.picture, memory.pose, "roof", boxes, int(level))
