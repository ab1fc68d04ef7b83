"""Areas that stay on a scene, such as a web, a cloud of darkness or a patch of mud."""

from __future__ import annotations

from typing import Any

import msgspec

from rules.sheets.applied import Tie
from vtt.geometry.areas import AreaTemplate
from vtt.records.base import OnScene
from vtt.records.characters import Side
from vtt.records.tripwires import Tripwire

MAX_ZONE_CELLS = 100  # of a radius, a length or a side


class Trigger(msgspec.Struct, frozen=True):
    """The action that a zone runs on a creature, who is its actor, and when it does."""

    action: str
    params: dict[str, Any] = {}
    on_enter: bool = True
    on_turn: bool = True  # as the creature's turn starts in it


class Struck(msgspec.Struct, frozen=True):
    """Those on whom a zone has acted in one turn."""

    turn: tuple[int, int] | None  # the round and the slot's id; None outside a fight
    character_ids: tuple[int, ...]


class Zone(OnScene, frozen=True):
    """An area that stays on the map, and what it does there."""

    name: str  # the players are not told it
    color: str
    shape: AreaTemplate  # for an aura, as it lies when its caster is at (0, 0)
    hidden: bool = False  # the players get nothing of it, so it hides nothing from them either
    blocks_sight: bool = False
    slows: bool = False  # a step into it costs double
    trigger: Trigger | None = None
    caster: int | None = None  # a character, who may since have been deleted
    aura: bool = False  # it goes with its caster, whom it spares
    spared: Side | None = None  # it neither slows this side nor acts on it
    until: int | None = None  # when it runs out, on the campaign clock
    tie: Tie | None = None
    struck: Struck | None = None
    tripwire: Tripwire | None = None  # with one, it is a place that acts, such as a trap

    def cast_by(self, caster: int) -> Zone:
        """Return the zone as another's, who also keeps it up."""
        tie = self.tie and Tie(self.tie.condition, caster)
        return msgspec.structs.replace(self, caster=caster, tie=tie)
