"""What a Foundry scene's file holds, from version 0.7 to 14. A missing key has Foundry's default.

Many files have no version stamp, so the keys decide.
"""

from typing import Annotated, Any

import msgspec

from vtt.importers.draft import Finite
from vtt.records.scenes import WallKind

_GridType = Annotated[int, msgspec.Meta(ge=0, le=5)]
# What a wall does to sight or light. Until version 9 terrain was 2. 30 is clear to whoever is
# near, which is how Foundry makes a window.
_CLEAR = (0, 30)
_TERRAIN = (2, 10)


def value_at(data: Any, *keys: str) -> Any:
    """Return what lies under some keys in data of no fixed shape, such as flags, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


class _CamelCase(msgspec.Struct, rename="camel", kw_only=True):
    pass


class Placed(_CamelCase, kw_only=True):
    """Anything that lies on a scene."""

    levels: list[str] | None = None  # from version 14; with none, it is on all
    elevation: Finite | None = None  # from version 12
    flags: Any = None


class FoundryGrid(_CamelCase):
    size: Finite = 100
    type: _GridType = 1
    distance: Finite | None = None
    units: str | None = None


class Texture(_CamelCase):
    """A picture, and how it is fitted to its place."""

    src: str | None = None
    tint: str | int | None = None
    color: str | int | None = None  # behind a level's picture
    offset_x: Finite | None = None
    offset_y: Finite | None = None
    scale_x: Finite | None = None
    scale_y: Finite | None = None
    anchor_x: Finite | None = None
    anchor_y: Finite | None = None
    rotation: Finite | None = None
    fit: str | None = None


class FoundryLevel(_CamelCase):
    id: str | None = msgspec.field(default=None, name="_id")
    name: str | None = None
    sort: Finite | None = None
    elevation: Any = None  # its `bottom` and `top`, which can be endless
    background: Texture | None = None
    foreground: Texture | None = None
    textures: Texture | None = None  # how those two are fitted


class FoundryWall(Placed):
    c: tuple[Finite, Finite, Finite, Finite]  # x1, y1, x2, y2
    move: int | None = 20  # 0 lets a token through
    sense: int | None = None  # `sight` and `light` until version 9
    sight: int | None = None
    light: int | None = None
    sound: int | None = None  # from version 0.8
    door: int | None = 0  # 1 is a door, and 2 a secret one
    ds: int | None = 0  # a door's state: 1 is open, and 2 locked
    dir: int | None = 0  # on the screen, 1 stops only what comes from its left, and 2 its right

    @property
    def _sight(self) -> int | None:
        return self.sense if self.sight is None else self.sight

    @property
    def is_seen_past(self) -> bool:
        return self._sight in (*_CLEAR, *_TERRAIN)

    @property
    def treats_light_otherwise(self) -> bool:
        """Whether it stops sight and not light, or light and not sight."""
        if self.light is None:
            return False
        return (self.light in (*_CLEAR, *_TERRAIN)) != self.is_seen_past

    @property
    def kind(self) -> WallKind | None:
        """Our kind for it, or None if it stops neither sight nor steps."""
        stops_steps = self.move != 0
        if self.door:
            return "secret_door" if self.door == 2 else "door"
        if self._sight in _CLEAR:
            return "window" if stops_steps else None
        if self._sight in _TERRAIN:
            return "terrain" if stops_steps else "foliage"
        return "wall" if stops_steps else "curtain"


class _Occlusion(_CamelCase):
    mode: int | None = None
    modes: list[int] | None = None  # from version 14


class FoundryTile(Placed):
    x: Finite = 0
    y: Finite = 0
    width: Finite | None = None  # negative for a mirrored one, until version 10
    height: Finite | None = None
    texture: Texture | None = None
    img: str | None = None  # until version 10, as is its tint
    tint: str | int | None = None
    rotation: Finite | None = None
    alpha: Finite | None = None
    z: float | None = None  # `sort` until version 12
    sort: float | None = None
    hidden: bool | None = False
    overhead: bool | None = None  # until version 12
    roof: bool | None = None
    occlusion: _Occlusion | None = None
    restrictions: Any = None

    @property
    def source(self) -> str:
        return (self.texture.src if self.texture else self.img) or ""

    @property
    def acts_as_roof(self) -> bool:
        """Whether it fades over a token, or keeps off light or weather."""
        if self.occlusion and (self.occlusion.mode or any(self.occlusion.modes or ())):
            return True
        return any(value_at(self.restrictions, each) for each in ("light", "weather"))


class FoundryNote(Placed):
    x: Finite
    y: Finite
    text: str | None = None
    entry_id: str | None = None
    page_id: str | None = None


class FoundryScene(_CamelCase):
    """A scene, less its light. Version 10 gathered keys under `grid` and `background`."""

    width: Finite
    height: Finite
    grid: FoundryGrid | Finite
    name: str | None = None
    grid_type: _GridType | None = None
    grid_distance: Finite | None = None
    grid_units: str | None = None
    padding: Finite | None = 0.25
    shift_x: Finite | None = 0
    shift_y: Finite | None = 0
    img: str | None = None
    background: Texture | None = None
    background_color: str | int | None = None
    foreground: str | Texture | None = None
    foreground_elevation: Finite | None = None
    levels: list[FoundryLevel] | None = None
    initial_level: str | None = None
    walls: list[FoundryWall] | None = None
    tiles: list[FoundryTile] | None = None
    notes: list[FoundryNote] | None = None
    flags: Any = None
