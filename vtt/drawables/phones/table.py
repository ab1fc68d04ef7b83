"""The turn order and the log, as a phone is told them. No type here has a field for a secret."""

from dataclasses import dataclass
from typing import Literal

from vtt.drawables.dice import ThrowView
from vtt.drawables.players import FateView, SharedView, Tone
from vtt.drawables.served import ServedFile


@dataclass(frozen=True)
class PhoneRow:
    """A character or a horde, in the turn order or the party."""

    name: str
    face: ServedFile | None
    health: float | None  # 0 to 1
    details: tuple[str, ...]
    conditions: tuple[str, ...]
    out: bool
    acting: bool = False
    next: bool = False


@dataclass(frozen=True)
class PhoneOrder:
    """A fight's turn order."""

    round: int
    phase: int  # 0 in a game without them
    rows: tuple[PhoneRow, ...]


@dataclass(frozen=True)
class PhoneTurns:
    """All of the Turns tab."""

    order: PhoneOrder | None
    party: tuple[PhoneRow, ...]
    shared: SharedView | None


@dataclass(frozen=True)
class OwnTurn:
    """Where a phone's own hero stands in the turn order."""

    when: Literal["now", "next", "later"]
    row: int  # its place among the order's rows
    turn: str  # while it acts, a name that differs from that of its turn before


@dataclass(frozen=True)
class PhoneLine:
    """A line of a log entry."""

    text: str
    is_outcome: bool = False


@dataclass(frozen=True)
class PhoneEntry:
    """An entry of the log."""

    kind: Literal["roll", "story", "event"]
    title: str
    lines: tuple[PhoneLine, ...]
    throws: tuple[ThrowView, ...] = ()
    verdict: str = ""
    tone: Tone = "plain"
    fates: tuple[FateView, ...] = ()
