"""The log, and all that an entry keeps so that it can be corrected."""

from __future__ import annotations

from typing import Any

import msgspec

from rules.actions.answers import Answer
from rules.actions.barrier_kinds import Barrier, DoorState
from rules.actions.log_lines import Line
from rules.sheets.applied import Applied
from vtt.geometry.areas import AreaTemplate
from vtt.records.base import Record
from vtt.records.characters import (
    Side,
    Token,
)
from vtt.records.zones import Zone


class ActionCall(msgspec.Struct, frozen=True):
    """One use of an action: who does what to whom, and in what situation."""

    action: str
    actor: int
    target: int | None = None
    params: dict[str, Any] = {}
    area: AreaTemplate | None = None  # where its shape was placed on the map
    spared: tuple[int, ...] = ()  # who is in that shape, and is left out
    aims: tuple[int | None, ...] = ()  # for each of its blows, whom it is at, if not the target
    # The situation at the table when it was called:
    distance: int = 0
    engaged: int = 0
    others: tuple[int, ...] = ()
    clock: int = 0
    span: float = 1.0
    fighting: bool = False
    barrier: Barrier = ""
    door: DoorState | None = None
    offsets: dict[int, tuple[int, int]] = {}
    distances: dict[int, int] = {}
    allies_beside: dict[int, tuple[int, ...]] = {}
    obscured: tuple[int, ...] = ()
    linked: tuple[int, ...] = ()
    spent: dict[int, dict[str, int]] = {}
    cards: dict[int, int] = {}
    spares: tuple[int, ...] = ()  # those of the linked to whom its blows go if its target falls
    occasion: str = ""  # the kind of the opportunity that it takes
    in_area: bool = False  # it is one of several, at each who is in an area that was drawn
    zone: int | None = None  # the id of the zone that runs it

    @property
    def cast(self) -> tuple[int, ...]:
        """The ids of all who take part."""
        targets = () if self.target is None else (self.target,)
        return self.actor, *targets, *self.others, *self.linked


class TrayRoll(msgspec.Struct, frozen=True):
    """A roll that was typed in the dice tray, or on a phone."""

    text: str
    character: int | None = None
    secret: bool = False
    name: str = ""
    by_player: bool = False  # on a phone
    # Once it has been rolled:
    total: str = ""
    shown: str = ""  # the total, or "success" or "failure"


class Snapshot(msgspec.Struct, frozen=True):
    """The part of a character, or of the shared sheet, that an action can change, at one moment."""

    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    side: Side


class HealthChange(msgspec.Struct, frozen=True):
    """Harm or healing that the players saw."""

    who: int
    heals: bool
    amount: str = ""  # only if they may know it


class Witnessed(msgspec.Struct, frozen=True):
    """What the players saw of an action, for their screen's effects. It holds no secret."""

    aims: tuple[tuple[int, int], ...] = ()  # who, and at whom; at itself if it has no target
    attack: bool = False
    blast: bool = False  # it struck an area
    area: AreaTemplate | None = None  # that area's shape, if it had one
    verdict: str = ""  # such as "Hit"; none if it could not fail
    success: bool = True
    critical: bool = False
    changes: tuple[HealthChange, ...] = ()


class Replay(msgspec.Struct, frozen=True):
    """All that it takes to play a log entry again with one answer changed."""

    answers: tuple[Answer, ...]
    deed: ActionCall | None = None
    roll: TrayRoll | None = None
    before: dict[int, Snapshot] = {}
    after: dict[int, Snapshot] = {}
    made: tuple[Token, ...] = ()  # what it put on the map
    moved: tuple[tuple[Token, Token], ...] = ()  # those that it moved, before and after
    waited: int = 0  # how far it moved the clock
    secret: bool = False  # it was rolled in secret, or started by a secret condition
    automatic: bool = False  # a turn or a timer started it
    retold: tuple[Line, ...] | None = None  # the players' lines, where a secret had a part in it
    followed_by: tuple[int, ...] = ()  # the entries of the conditions' actions that it set off
    witnessed: Witnessed | None = None
    # By id, the zones that it made, changed or ended. None is one that was not there.
    zones_before: dict[int, Zone | None] = {}
    zones_after: dict[int, Zone | None] = {}


class LogEntry(Record, frozen=True):
    """One entry of the log, in the GM's words and in the players'."""

    time: float  # Unix time
    clock: int  # the game's time, in seconds
    title: str
    lines: tuple[Line, ...] = ()
    scene_id: int | None = None
    public: bool = False
    replay: Replay | None = None
    undone: bool = False
    corrected: bool = False  # a later entry has replaced it
    tray: bool = False  # it is a roll from the GM's dice tray
    public_title: str = ""
    night: int = 1
    words: str = ""  # all of its text in lower case, to search in
