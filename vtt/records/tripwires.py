"""What makes a zone a place that acts, such as a trap, and the moves that wait at one."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from vtt.geometry.grid import Point
from vtt.records.base import OnScene
from vtt.records.characters import Side

Whom = Literal["heroes", "monsters", "all"]


class Harm(msgspec.Struct, frozen=True):
    """What a trap does to a creature: the game's trap action, or else a save and plain damage."""

    action: str = ""  # the creature is its actor
    params: dict[str, Any] = {}
    damage: str = ""  # as it is typed, such as "2d6 fire"; dealt unless the action succeeds
    half: bool = False  # a success takes half of it


class Tripwire(msgspec.Struct, frozen=True):
    """What a zone does to those who enter it, once the GM has sprung it."""

    whom: Whom = "heroes"
    once: bool = True  # springing disarms it
    armed: bool = True
    stops: bool = True  # the move ends there
    slows: bool = False  # its zone becomes difficult ground
    reveals: bool = False  # its zone is shown to the players
    harm: Harm | None = None
    # What these name may since have been deleted.
    note: int | None = None  # is shown to the players
    lurkers: tuple[int, ...] = ()  # hidden tokens, which join the fight
    encounter: int | None = None  # a table, whose monsters are placed and join the fight

    def is_for(self, side: Side) -> bool:
        return self.whom == "all" or (side == "party") == (self.whom == "heroes")


class Trip(msgspec.Struct, frozen=True):
    """The entering of one tripwire's zone, by some tokens at the same step."""

    zone_id: int
    token_ids: tuple[int, ...]


class CutWay(msgspec.Struct, frozen=True):
    """One token's way, in two parts that meet where it was halted."""

    token_id: int
    gone: tuple[Point, ...]
    ahead: tuple[Point, ...]
    paid: int = 0  # the cells of its move that it has been charged
    was_mobile: bool = True  # it could move by itself, and was not just carried by the GM's hand

    @property
    def stop(self) -> Point:
        return self.gone[-1]


class CutAdvance(msgspec.Struct, frozen=True):
    """A horde's turn that a halt has interrupted."""

    token_ids: tuple[int, ...]
    moved: dict[int, dict[str, int]]  # of each who has had its move, what that cost of its turn
    turn: tuple[int, int] | None  # the round and the slot's id; None outside a fight


class CutTravel(msgspec.Struct, frozen=True):
    """The taking of a passage, which a halt on the way to it has interrupted."""

    entrance_id: int
    token_ids: tuple[int, ...]


class Halt(OnScene, frozen=True):
    """A move that has stopped at tripwires, and waits for the GM to spring or pass each."""

    affects_sight = False

    trips: tuple[Trip, ...]
    ways: tuple[CutWay, ...]
    passed: tuple[int, ...] = ()  # the zones that the GM has let this move cross
    advance: CutAdvance | None = None
    travel: CutTravel | None = None
