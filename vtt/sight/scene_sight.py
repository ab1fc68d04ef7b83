"""What is seen of one scene, kept so that a move or a door redoes only what it touches."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from vtt.drawables.values import FogMask, FogPatch
from vtt.geometry.grid import Point
from vtt.geometry.rasters import TILE, Tile
from vtt.records import FogTile, Scene, Wall
from vtt.sight import fog
from vtt.sight.gaps import find_gaps
from vtt.sight.outline import look
from vtt.sight.rooms import Rooms
from vtt.sight.runs import Raster, SeenArea
from vtt.sight.vision import Eye, Vision, in_sight, lighting, without_border
from vtt.sight.walls import WallMap

T = TypeVar("T")
# How far past a wall the cover is open, in cells. It makes up for the dark margin that the cover
# is drawn with. Any more, and the floor behind a thin wall would show.
SLIVER = 0.035
_FEW = 16  # changed walls; after more, it is quicker to look at everything afresh
_REMEMBERED = 78
_LEAST_REVEALED = 135


class _Memo:
    """Keeps what was used in this round or the one before."""

    def __init__(self) -> None:
        self.now: dict[Any, Any] = {}
        self._before: dict[Any, Any] = {}

    @property
    def is_empty(self) -> bool:
        return not (self.now or self._before)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.now:
            self.now[key] = self._before[key] if key in self._before else make()
        found: T = self.now[key]
        return found

    def age(self, keep: int) -> None:
        """Starts a new round once this one holds more than `keep`."""
        if len(self.now) > keep:
            self.now, self._before = {}, self.now

    def drop(self, stale: Callable[[Any], bool]) -> None:
        for kept in (self.now, self._before):
            for key in [key for key, value in kept.items() if stale(value)]:
                del kept[key]


def _by_tile(areas: Iterable[SeenArea | None]) -> dict[Tile, frozenset[bytes]]:
    parts = defaultdict(set)
    for area in filter(None, areas):
        for tile, part in area.parts.items():
            parts[tile].add(part)
    return {tile: frozenset(each) for tile, each in parts.items()}


class SceneSight:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._sliver = min(40, int(SLIVER * scene.grid.cell / scene.fog_step))
        self._raster = Raster(scene.fog_step, *fog.raster_size(scene), self._sliver + 2)
        self.walls = WallMap(())
        self._areas = _Memo()
        self._tiles = _Memo()
        self._of_walls = _Memo()
        self._latest: dict[str, tuple[Sequence[object], Any]] = {}
        self._patches: Mapping[Tile, FogPatch] = {}

    def follow(self, walls: Sequence[Wall]) -> None:
        if walls is self.walls.walls:
            return
        before = self.walls
        self.walls = WallMap(walls, before, self.scene.grid.cell)
        self._of_walls = _Memo()
        if self._areas.is_empty:
            return
        changed = self.walls.changed_from(before)
        boxes = [
            (min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d in changed[:_FEW].tolist()
        ]

        def touched(area: SeenArea) -> bool:
            left, top, right, bottom = area.outline.box
            return len(changed) > _FEW or any(
                a <= right + 1
                and c >= left - 1
                and b <= bottom + 1
                and d >= top - 1
                and area.outline.meets(wall)
                for (a, b, c, d), wall in zip(boxes, changed, strict=True)
            )

        self._areas.drop(touched)

    def latest(self, name: str, inputs: Sequence[object], make: Callable[[], T]) -> T:
        """Made again only when one of the inputs is another object."""
        had, value = self._latest.get(name, ((), None))
        if len(had) != len(inputs) or any(a is not b for a, b in zip(had, inputs, strict=True)):
            value = make()
            self._latest[name] = inputs, value
        found: T = value
        return found

    @property
    def rooms(self) -> Rooms:
        return self._of_walls.get("rooms", partial(Rooms, self.scene, self.walls, self._sliver))

    @property
    def gaps(self) -> list[tuple[Point, Point]]:
        return self._of_walls.get("gaps", partial(find_gaps, self.walls, self.scene.grid.cell))

    def area(self, origin: Point, radius: float | None) -> SeenArea:
        """Without a radius, as far as the scene goes."""
        width, height = self.scene.width, self.scene.height
        whole = math.hypot(abs(origin[0]) + width, abs(origin[1]) + height)
        reach = max(1e-3, min(whole, whole if radius is None else radius))

        def work_out() -> SeenArea:
            x, y = origin
            barriers = self.walls.sight_barriers((x - reach, y - reach, x + reach, y + reach))
            return SeenArea(look(barriers, origin, reach), reach, self._raster)

        return self._areas.get((origin, reach), work_out)

    def eye(self, origin: Point, radius: float | None, in_the_dark: float = 0) -> Eye:
        far = self.area(origin, radius)
        reach = min(in_the_dark, far.radius)
        near = partial(SeenArea, far.outline, reach, self._raster)
        return Eye(far, self._areas.get((far, reach), near) if reach > 0 else None)

    def in_sight(self, vision: Vision) -> dict[Tile, FogPatch]:
        far = _by_tile(eye.far for eye in vision.eyes)
        near = _by_tile(e.in_the_dark for e in vision.eyes)
        lights = self._lights(vision)
        return {
            tile: self._seen(parts, near.get(tile, frozenset()), lights(tile))
            for tile, parts in far.items()
        }

    def all_lit(self, vision: Vision) -> dict[Tile, FogPatch]:
        sides = (math.ceil(each / TILE) for each in (self._raster.columns, self._raster.rows))
        lights = self._lights(vision)
        whole = frozenset([self._raster.whole])
        return {
            (x, y): self._seen(whole, frozenset(), lights((x, y))) for x, y in np.ndindex(*sides)
        }

    def cover(self, vision: Vision, painted: Iterable[FogTile]) -> FogMask:
        """What is in sight, with what is remembered and the fog painted by hand."""
        patches = self.in_sight(vision)
        # With sight on, a lamp that moves in a room revealed by hand must not show from afar.
        lights = partial(self._light_on, Vision(vision.ambient, ()) if self.scene.sight else vision)
        for each in painted:
            tile = each.across, each.down
            inputs = (
                patches.pop(tile, None),
                lights(tile) if fog.has_hand(each.states) else None,
                each.states,
            )
            if patch := self._tiles.get(inputs, partial(self._with_fog, *inputs)):
                patches[tile] = patch
        # What looks the same stays the same object, and so is not drawn again.
        for tile, patch in patches.items():
            if (old := self._patches.get(tile)) and old is not patch and old.looks_like(patch):
                patches[tile] = old
        self._patches = patches
        return FogMask(patches, self.scene.fog_step)

    def _seen(self, far: frozenset[bytes], near: frozenset[bytes], light: FogPatch) -> FogPatch:
        far = frozenset([self._raster.whole]) if self._raster.whole in far else far
        return self._tiles.get(
            (far, near, light), partial(in_sight, self._raster, far, near, light)
        )

    def _lights(self, vision: Vision) -> Callable[[Tile], FogPatch]:
        self._tiles.age(keep=4 * self._raster.rows * self._raster.columns // TILE**2 + 50)
        self._areas.age(keep=2 * len(vision.beams) + 200)
        return partial(self._light_on, vision)

    def _light_on(self, vision: Vision, tile: Tile) -> FogPatch:
        shines = tuple((s, area.parts[tile]) for s, area in vision.beams if tile in area.parts)
        make = partial(lighting, tile, self._raster, vision.ambient, shines)
        return self._tiles.get((shines and tile, vision.ambient, shines), make)

    def _with_fog(
        self, seen: FogPatch | None, light: FogPatch | None, packed: bytes
    ) -> FogPatch | None:
        states = fog.unpack(packed)
        level = (states >= fog.EXPLORED).view(np.uint8) * np.uint8(_REMEMBERED * self.scene.sight)
        glow = seen.glow if seen else None
        if seen:
            np.maximum(level, seen.level, out=level)
        if light:
            hand = states & np.uint8(fog.BY_HAND)
            revealed = hand == fog.REVEALED
            lit = np.maximum(without_border(light, self._raster), np.uint8(_LEAST_REVEALED))
            level = np.maximum(level, lit * revealed) * (hand != fog.HIDDEN)
            if light.glow is not None:
                glow = np.where(revealed, light.glow, np.uint32(0) if glow is None else glow)
        return FogPatch(level, glow) if level.any() else None
