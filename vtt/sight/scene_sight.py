"""What is seen of one scene, kept so that a move or a door redoes only what it touches."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from operator import is_not
from typing import Any, TypeVar

import numpy as np

from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask, FogPatch
from vtt.geometry.grid import Point, Segment
from vtt.geometry.rasters import TILE, Mask, Tile
from vtt.records.scenes import FogTile, Scene, Wall
from vtt.sight import fog
from vtt.sight.gaps import find_gaps
from vtt.sight.kept_areas import KeptAreas
from vtt.sight.looking import Lookout
from vtt.sight.memo import Memo
from vtt.sight.rooms import Rooms
from vtt.sight.runs import Raster, SeenArea
from vtt.sight.tile_light import Shine, TileLight
from vtt.sight.tile_sight import TileSight
from vtt.sight.veils import BLIND_REACH, Veil, sides_facing, veiled
from vtt.sight.vision import Eye, Vision
from vtt.sight.walls import WallMap

T = TypeVar("T")
# How far past a wall the cover is open, in cells. It makes up for the dark margin that the cover
# is drawn with. Any more, and the floor behind a thin wall would show.
SLIVER = 0.035
_LEAST_REVEALED_LEVEL = 135
_SHINES_KEPT = 100  # each is one light on one tile


def sliver_of(scene: Scene) -> int:
    """Return `SLIVER` in points of a scene's raster."""
    return min(40, int(SLIVER * scene.grid.cell / scene.fog_step))


def _parts_by_tile(areas: Iterable[SeenArea | None]) -> dict[Tile, frozenset[bytes]]:
    """Return, for each tile, the parts of these areas that lie on it."""
    parts = defaultdict(set)
    for area in filter(None, areas):
        for tile, part in area.parts.items():
            parts[tile].add(part)
    return {tile: frozenset(each) for tile, each in parts.items()}


class SceneSight:
    """Works out sight, light, fog and rooms for one scene, and caches them."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._sliver = sliver_of(scene)
        rows, columns = fog.raster_size(scene)
        self._raster = Raster(scene.fog_step, rows, columns, border=self._sliver + 2)
        self.walls = WallMap(())
        self._areas = KeptAreas(self.walls)
        self.within = self._areas.within
        self._lookout = Lookout()
        self._tiles = Memo()
        self._shines = Memo()
        self._from_walls = Memo()
        self._latest: dict[str, tuple[Sequence[object], Any]] = {}
        self._last_patches: Mapping[Tile, FogPatch] = {}
        self._last_vision: Vision | None = None

    def follow(self, walls: Sequence[Wall]) -> None:
        """Take the scene's walls as they now are, and forget the areas that they change."""
        if walls is self.walls.walls:
            return
        self.walls = WallMap(walls, self.walls, self.scene.grid.cell)
        self._from_walls = Memo()
        self._areas.follow(self.walls, self._last_vision.outlines if self._last_vision else set())

    def cached(self, name: str, inputs: Sequence[object], make: Callable[[], T]) -> T:
        """Return the value kept under a name, made again if an input is another object."""
        old_inputs, value = self._latest.get(name, ((), None))
        if len(old_inputs) != len(inputs) or any(map(is_not, old_inputs, inputs)):
            value = make()
            self._latest[name] = inputs, value
        found: T = value
        return found

    def unless_same(self, vision: Vision) -> Vision:
        """Return a vision, or the last that was given if it is equal, so that caches still hold."""
        if self._last_vision is None or self._last_vision != vision:
            self._last_vision = vision
        return self._last_vision

    @property
    def rooms(self) -> Rooms:
        return self._from_walls.get("rooms", partial(Rooms, self.scene, self.walls, self._sliver))

    @property
    def gaps(self) -> list[Segment]:
        """The gaps between walls that are too wide to be sealed, and are likely slips."""
        return self._from_walls.get("gaps", partial(find_gaps, self.walls, self.scene.grid.cell))

    def area(self, origin: Point, radius: float | None, veils: tuple[Veil, ...] = ()) -> SeenArea:
        """Return what is in line of sight of a point; with no radius, in the whole scene."""
        farthest = math.hypot(abs(origin[0]) + self.scene.width, abs(origin[1]) + self.scene.height)
        reach = farthest if radius is None else min(farthest, radius)
        reach = max(1e-3, reach)
        if veils:
            x, y = origin
            box = x - reach, y - reach, x + reach, y + reach
            veils = tuple(each for each in veils if each.meets(box))

        def work_out() -> SeenArea:
            is_blind = veils and veiled(veils, np.array([origin]))[0]
            far = min(reach, BLIND_REACH * self.scene.grid.cell) if is_blind else reach
            sides = sides_facing(veils, origin) if veils else None
            outline = self._lookout.plan(self.walls.against_sight.around(origin, far, sides))
            return SeenArea(origin, outline, far, self._raster)

        return self._areas.get((origin, reach, veils), work_out)

    def eye(
        self,
        origin: Point,
        radius: float | None,
        in_the_dark: float = 0,
        veils: tuple[Veil, ...] = (),
    ) -> Eye:
        """Return an eye that sees as far as `radius`, and `in_the_dark` without light."""
        far = self.area(origin, radius, veils)
        return Eye(far, self.within(far, in_the_dark) if in_the_dark > 0 else None)

    def tiles_in_line(self, vision: Vision) -> Mapping[Tile, TileSight]:
        """Return the sight of each tile that is in the eyes' line of sight."""
        return self.cached("tiles", (vision,), partial(self._tiles_in_line, vision))

    def _tiles_in_line(self, vision: Vision) -> dict[Tile, TileSight]:
        far = _parts_by_tile(eye.far for eye in vision.eyes)
        near = _parts_by_tile(eye.in_the_dark for eye in vision.eyes)
        lights = self._start_round(vision)
        return {
            tile: self._sight_of(parts, near.get(tile, frozenset()), lights(tile))
            for tile, parts in far.items()
        }

    def in_sight(self, vision: Vision) -> dict[Tile, FogPatch]:
        """Return how brightly the eyes see each tile that is in their line of sight."""
        return {tile: each.patch for tile, each in self.tiles_in_line(vision).items()}

    def ground_seen(self, vision: Vision) -> dict[Tile, Mask]:
        """Return the points that the eyes see, on each tile that has any. The masks are shared."""
        tiles = self.tiles_in_line(vision).items()
        return {tile: each.shown for tile, each in tiles if each.shown is not None}

    def all_lit(self, vision: Vision) -> dict[Tile, FogPatch]:
        """Return the light on every tile, as if all were in line of sight."""
        across = math.ceil(self._raster.columns / TILE)
        down = math.ceil(self._raster.rows / TILE)
        lights = self._start_round(vision)
        whole = frozenset([self._raster.whole])
        return {
            (x, y): self._sight_of(whole, frozenset(), lights((x, y))).patch
            for x, y in np.ndindex(across, down)
        }

    def light_on(self, vision: Vision, tile: Tile) -> FogPatch:
        """Return the light on one tile, whoever looks, with no sliver past the walls."""
        return self._light_on(vision, tile).patch

    def cover(self, vision: Vision, painted: Iterable[FogTile]) -> FogMask:
        """Return the fog over the scene, from sight, memory and what was painted by hand."""
        patches = self.in_sight(vision)
        # With sight on, a lamp that moves in a room revealed by hand must not show from afar.
        lit_by = Vision(vision.ambient, eyes=()) if self.scene.sight else vision
        for each in painted:
            tile = each.across, each.down
            seen = patches.pop(tile, None)
            light = self.light_on(lit_by, tile) if fog.has_hand(each.states) else None
            make = partial(self._with_fog, seen, light, each.states)
            if patch := self._tiles.get((seen, light, each.states), make):
                patches[tile] = patch
        # What looks the same stays the same object, and so is not drawn again.
        for tile, patch in patches.items():
            old = self._last_patches.get(tile)
            if old and old is not patch and patch.differences(old) is None:
                patches[tile] = old
        self._last_patches = patches
        return FogMask(patches, self.scene.fog_step)

    def _sight_of(
        self, far: frozenset[bytes], near: frozenset[bytes], light: TileLight
    ) -> TileSight:
        if self._raster.whole in far:  # the other parts add nothing, and would spoil the key
            far = frozenset([self._raster.whole])
        make = partial(TileSight, self._raster, far, near, light)
        return self._tiles.get((far, near, light), make)

    def _start_round(self, vision: Vision) -> Callable[[Tile], TileLight]:
        """Age the caches, and return a function that gives the light on a tile."""
        self._tiles.age(keep=4 * self._raster.rows * self._raster.columns // TILE**2 + 50)
        self._shines.age(keep=_SHINES_KEPT)
        self._areas.age(keep=2 * len(vision.beams) + 200)
        return partial(self._light_on, vision)

    def _light_on(self, vision: Vision, tile: Tile) -> TileLight:
        near = [beam for beam in vision.beams if tile in beam[1].tiles_in_reach]
        reaching = tuple([(each, area.parts[tile]) for each, area in near if tile in area.parts])

        def make() -> TileLight:
            shines = [
                self._shines.get((tile, *each), partial(Shine, tile, self._raster, *each))
                for each in reaching
            ]
            return TileLight(self._raster, vision.ambient, shines)

        place = tile if reaching else None  # all tiles that no lamp reaches share one light
        return self._tiles.get((place, vision.ambient, reaching), make)

    def _with_fog(
        self, seen: FogPatch | None, light: FogPatch | None, packed: bytes
    ) -> FogPatch | None:
        """Combine what is seen of a tile with its stored fog. None means all is hidden.

        `light` is given only if some of the tile was painted by hand. Arrays are multiplied by
        masks here, as that is quicker than `np.where`.
        """
        states = fog.unpack(packed)
        remembered = REMEMBERED_LEVEL if self.scene.sight else 0
        level = (states >= fog.EXPLORED).view(np.uint8) * np.uint8(remembered)
        glow = seen.glow if seen else None
        if seen:
            np.maximum(level, seen.level, out=level)
        if light:
            hand = states & np.uint8(fog.BY_HAND)
            revealed = hand == fog.REVEALED
            lit = np.maximum(light.level, np.uint8(_LEAST_REVEALED_LEVEL))
            not_hidden = hand != fog.HIDDEN
            level = np.maximum(level, lit * revealed) * not_hidden
            if light.glow is not None:
                glow = np.where(revealed, light.glow, np.uint32(0) if glow is None else glow)
        return FogPatch(level, glow) if level.any() else None
