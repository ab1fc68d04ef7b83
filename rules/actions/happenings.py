"""What an action does beyond the sheets, as data. The tabletop or the lab carries it out."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec


class Spawn(msgspec.Struct, frozen=True):
    """Copies of a monster appear, some cells across and down from someone."""

    who: int
    kind: str
    count: int = 1
    offset: tuple[int, int] = (0, 0)
    name: str = ""
    values: Mapping[str, Any] = msgspec.field(default_factory=dict)


class SetSide(msgspec.Struct, frozen=True):
    """Someone's token changes sides."""

    who: int
    side: Literal["party", "enemy", "neutral"]


class Wait(msgspec.Struct, frozen=True):
    """Time passes once the action is done, and what falls due in it is played."""

    seconds: int


class OpenDoor(msgspec.Struct, frozen=True):
    """The door beside someone opens, even if it is locked or barred."""

    who: int


class SetBarricade(msgspec.Struct, frozen=True):
    """The door beside someone is shut, and barred that strongly."""

    who: int
    strength: int


class Lure(msgspec.Struct, frozen=True):
    """Some creatures each take a move towards someone, in nobody's turn."""

    who: int
    lured: tuple[int, ...]


class Push(msgspec.Struct, frozen=True):
    """Someone is moved straight away from another, as far as there is room."""

    who: int
    away_from: int
    length: float  # in the game's unit


class Place(msgspec.Struct, frozen=True):
    """The area of someone's action stays on the map."""

    who: int
    name: str
    color: str
    seconds: int = 0  # 0 for no end
    kept_by: str = ""  # the condition of theirs that keeps it up
    blocks_sight: bool = False
    slows: bool = False
    aura: bool = False
    spares_allies: bool = False
    action: str = ""
    params: Mapping[str, Any] = msgspec.field(default_factory=dict)
    on_enter: bool = True
    on_turn: bool = True


class Unmade(msgspec.Struct, frozen=True):
    """These of an action's blows found nobody, and are kept for later in the turn."""

    who: int
    blows: tuple[tuple[str, str], ...]  # the action of each, and its item


Happening = Spawn | SetSide | Wait | OpenDoor | SetBarricade | Lure | Push | Place | Unmade
