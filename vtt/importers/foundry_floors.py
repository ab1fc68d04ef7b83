"""The floors of a Foundry scene, and what lies on each.

Version 14 has levels of its own. Before that, the Levels module kept them in flags, by height.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rules.errors import Refusal
from vtt.importers.foundry_format import (
    FoundryLevel,
    FoundryScene,
    FoundryTile,
    FoundryWall,
    Placed,
    Texture,
    value_at,
)

MAX_LEVELS = 100
_ROOF_HEIGHT = 4  # cells, where a scene does not say how high its foreground is


@dataclass(frozen=True)
class Floor:
    """One floor of a scene, which becomes a scene here."""

    name: str = ""
    background: str = ""  # the path of its picture
    tint: str | int | None = None
    color: str | int | None = None  # behind its picture
    fitting: Texture = field(default_factory=Texture)
    foreground: str = ""
    bottom: float = 0
    top: float = math.inf
    level_id: str | None = None
    sorted_by: Literal["nothing", "level", "height"] = "nothing"  # how things are found to be on it

    @property
    def background_height(self) -> float:
        """How high its picture lies. Tiles that are lower lie under it."""
        return 0 if self.sorted_by == "height" else self.bottom

    def holds(self, thing: Placed) -> bool:
        """Return whether a wall, light, note or tile is on this floor."""
        if self.sorted_by == "level":
            return not thing.levels or self.level_id in thing.levels
        if self.sorted_by == "nothing":
            return True
        if isinstance(thing, FoundryWall):
            return self._is_crossed_by(thing)
        height = height_of(thing)
        if height is None:
            return not (isinstance(thing, FoundryTile) and self.top <= 0)
        if isinstance(thing, FoundryTile):  # lower floors show round an upper one
            return height < self.top
        return self.bottom <= height < self.top

    def is_roofed_by(self, tile: FoundryTile) -> bool:
        """Return whether a tile hangs over those who stand on this floor."""
        height = height_of(tile)
        if height is None or (self.sorted_by == "nothing" and tile.overhead is not None):
            return bool(tile.roof if tile.overhead is None else tile.overhead)
        return height >= self.top or (height > self.bottom and tile.acts_as_roof)

    def _is_crossed_by(self, wall: FoundryWall) -> bool:
        """Whether a wall stands at the height halfway up this floor."""
        heights = value_at(wall.flags, "wall-height")
        old_heights = value_at(wall.flags, "wallHeight")
        bottom = number_in(value_at(heights, "bottom"), value_at(old_heights, "wallHeightBottom"))
        top = number_in(value_at(heights, "top"), value_at(old_heights, "wallHeightTop"))
        eyes = (self.bottom + self.top) / 2
        return (bottom is None or bottom <= eyes) and (top is None or eyes <= top)


def floors_of(scene: FoundryScene, span: float) -> list[Floor]:
    """Return a scene's floors, the one that it opens on first. `span` is a cell's length."""
    floors = _own_levels(scene) or _module_levels(scene) or [_only_floor(scene, span)]
    if len(floors) > MAX_LEVELS:
        raise Refusal(f"it has over {MAX_LEVELS} levels")
    return floors


def lowest_first(scene: FoundryScene, floors: Sequence[Floor]) -> list[Floor]:
    """Return floors by height, and those of one height as the scene lists them."""
    listed = {each.id: (each.sort or 0, place) for place, each in enumerate(scene.levels or [])}
    return sorted(floors, key=lambda each: (each.bottom, listed.get(each.level_id, (0, 0))))


def height_of(thing: Placed) -> float | None:
    """Return how high something lies, if its file says."""
    return number_in(thing.elevation, value_at(thing.flags, "levels", "rangeBottom"))


def _only_floor(scene: FoundryScene, span: float) -> Floor:
    return _with_scenes_pictures(scene, "", 0, scene.foreground_elevation or _ROOF_HEIGHT * span)


def _own_levels(scene: FoundryScene) -> list[Floor]:
    def order(level: FoundryLevel) -> tuple[bool, float]:
        return level.id != scene.initial_level, level.sort or 0

    floors = []
    for number, level in enumerate(sorted(scene.levels or [], key=order), 1):
        background = level.background or Texture()
        top = number_in(value_at(level.elevation, "top"))
        floors.append(
            Floor(
                name=(level.name or "").strip() or f"level {number}",
                background=background.src or "",
                tint=background.tint,
                color=background.color,
                fitting=level.textures or Texture(),
                foreground=(level.foreground or Texture()).src or "",
                bottom=number_in(value_at(level.elevation, "bottom")) or 0,
                top=math.inf if top is None else top,
                level_id=level.id,
                sorted_by="level" if len(scene.levels or []) > 1 else "nothing",
            )
        )
    return floors


def _module_levels(scene: FoundryScene) -> list[Floor]:
    """Return the floors of the Levels module, which lists each as its bottom, top and name."""
    listed = value_at(scene.flags, "levels", "sceneLevels")
    floors = []
    for entry in listed if isinstance(listed, list) else []:
        if not (isinstance(entry, list) and len(entry) >= 2):
            continue
        bottom = number_in(entry[0])
        top = number_in(entry[1])
        if bottom is not None and top is not None and bottom < top:
            name = str(entry[2] or "").strip() if len(entry) > 2 else ""
            name = name or f"{bottom:g} to {top:g}"
            floors.append(_with_scenes_pictures(scene, name, bottom, top, by_height=True))
    if len(floors) < 2:
        return []
    return sorted(floors, key=lambda floor: (floor.top <= 0, abs(floor.bottom)))


def _with_scenes_pictures(
    scene: FoundryScene, name: str, bottom: float, top: float, by_height: bool = False
) -> Floor:
    """Return a floor of a scene that has one picture for all. A cellar lies under that."""
    background = scene.background or Texture()
    foreground = scene.foreground
    is_cellar = by_height and top <= 0
    return Floor(
        name=name,
        background="" if is_cellar else background.src or scene.img or "",
        tint=background.tint,
        color=scene.background_color,
        foreground=(foreground.src if isinstance(foreground, Texture) else foreground) or "",
        bottom=bottom,
        top=top,
        sorted_by="height" if by_height else "nothing",
    )


def number_in(*values: Any) -> float | None:
    """Return the first of some values that is a finite number, or the text of one."""
    for value in values:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            continue
        if math.isfinite(number):
            return number
    return None
