"""The lines of the log, each with what the players may read of it."""

from __future__ import annotations

from typing import Literal

import msgspec
from msgspec.structs import replace

from rules.actions.answers import Answer, AnsweredBy
from rules.actions.requests import Fate, Roll
from rules.dice import nodes
from rules.dice.roll import Rolled

TRAY_LABEL = "roll"
_DICE_LOGGED = 100
_FACES_TOLD = 12

# Campaigns save the values of this type. One that is removed or renamed cannot be loaded.
LineKind = Literal["note", "roll", "result", "summary", "condition", "story"]
# The kinds of line that say what came of an action.
OUTCOMES: tuple[LineKind, ...] = ("result", "summary", "condition")


class LoggedDie(msgspec.Struct, frozen=True):
    """A roll's `Die` as a campaign saves it."""

    sides: int  # 0 for a Fudge die
    face: int
    kept: bool = True
    exploded: bool = False
    counted: bool = False


class Throw(msgspec.Struct, frozen=True):
    """A roll as the players are shown it: dice to draw, and the words that go with them."""

    heading: str
    dice: tuple[LoggedDie, ...]
    sum: str = ""  # only if they may know its numbers


class Line(msgspec.Struct, frozen=True):
    """One line of the log."""

    text: str
    kind: LineKind = "note"
    public: str = ""  # what the players may read of it
    dice: tuple[LoggedDie, ...] = ()
    # Only a roll's line has these:
    by: AnsweredBy | Literal[""] = ""
    sum: str = ""  # its text for beside its drawn dice, with no notation
    public_throw: Throw | None = None
    about: int | None = None  # whom it tells of, until an area's lines are folded by victim
    fate: Fate | None = None  # of the line of one of an area's victims

    @property
    def for_players(self) -> Line:
        """The line with nothing in it but what the players may know."""
        return Line(
            "",
            self.kind,
            self.public,
            by=self.by,  # they saw who threw the dice
            public_throw=self.public_throw,
            about=self.about,
            fate=self.fate,
        )


def roll_line(request: Roll, label: str, rolled: Rolled, answer: Answer) -> Line:
    """Return a roll's log line. The players read only its faces, unless its numbers are theirs."""
    faces = ", ".join(str(die.face) for die in rolled.dice[:_FACES_TOLD])
    public = f"{request.who.name} rolls {faces}" if request.who and faces else ""
    heading = request.who.name if request.who and _names_itself(request) else label
    working = rolled.working if request.label == TRAY_LABEL else rolled.told
    text = working if heading == TRAY_LABEL else f"{heading}: {working}"
    dice = tuple(
        LoggedDie(die.sides, die.face, die.kept, die.exploded, die.counted)
        for die in rolled.dice[:_DICE_LOGGED]
    )
    summed = rolled.sum()
    throw = None
    is_open = bool(request.who and request.who.open)
    if request.own and is_open:
        public = text
        throw = Throw(label, dice, summed)
    elif public:
        open_sum = rolled.sum(with_test=False) if is_open and request.sums_openly() else ""
        throw = Throw(label, _as_seen(request, dice), open_sum)
    if request.label != TRAY_LABEL:
        summed = f"{label}: {summed}"
    return Line(text, "roll", public, dice, answer.by, summed, throw, request.about)


def _as_seen(request: Roll, dice: tuple[LoggedDie, ...]) -> tuple[LoggedDie, ...]:
    """Return dice without marks on those that count, where those would tell of a secret number."""
    if request.counts_openly():
        return dice
    return tuple(replace(die, counted=False) for die in dice)


def _names_itself(request: Roll) -> bool:
    """Return whether a roll's terms say what it is for, as "+ 5 Attack" does of an attack."""
    terms = [
        part.label.casefold()
        for part in nodes.walk(request.dice)
        if isinstance(part, nodes.Labelled) and part.label and part.inner != nodes.Literal(0)
    ]
    return request.label.casefold() in terms if request.aside else bool(terms)
