"""What an action can ask of its driver, and what it gives back. It never rolls for itself."""

from __future__ import annotations

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from rules.actions.happenings import Happening
from rules.dice.nodes import Node
from rules.dice.totals import NO_BONUS, LaterBonus
from rules.numbers import Number
from rules.sheets.applied import Applied
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Identity, Sheet

T = TypeVar("T")


def _no_bonus() -> LaterBonus:
    return NO_BONUS


@dataclass(frozen=True, slots=True)
class Roll:
    """A request to roll dice, answered with the total.

    The odds group faces by their total, so d100 <= 65 has two branches.
    """

    label: str
    dice: Node  # prepared
    who: Identity | None = None
    own: bool = False  # its numbers are all the roller's, so a hero's may be shown in full
    # What the rule goes on to add. Only a person's total needs it, so it is found on demand.
    later_bonus: Callable[[], LaterBonus] = field(default=_no_bonus, compare=False)
    with_faces: bool = False  # it is answered with its total and its faces, as a pair
    aside: bool = False  # it is not the roll that its entry's title tells of, so needs its label
    dealt: bool = False  # it picks a card, so no person rolls it and no line tells of it
    called: bool = False  # its roller's sheet is on paper, so what is typed is a total
    about: int | None = None  # the victim of an area for whom it is made
    # Of a roll that is not `own`, whether the players may know which dice count, and what its
    # dice and bonuses add up to. Only the log needs that.
    sums_openly: Callable[[], bool] = field(default=bool, compare=False)
    counts_openly: Callable[[], bool] = field(default=bool, compare=False)


@dataclass(frozen=True, slots=True)
class Lookup(Generic[T]):
    """A request to roll on a table, answered with the row, or with None past the last.

    Equal rows are one branch of the odds.
    """

    roll: Roll
    rows: tuple[tuple[int, T], ...]  # the highest total of each, ascending

    def row(self, total: Number) -> T | None:
        return next((name for highest, name in self.rows if total <= highest), None)


class Ruling(msgspec.Struct, frozen=True):
    """A value that the GM may correct from the log. Until then it is answered with `value`."""

    label: str
    value: Number
    flag: bool = False  # it is yes or no, not a number


@dataclass(frozen=True, slots=True)
class Choose:
    """A request that someone pick an option. Where nobody is there to ask, it is the first."""

    label: str
    options: tuple[str, ...]
    who: Identity
    advice: str | None = None  # what one whom nobody steers picks; then nobody is asked
    # Whether their player may be shown the options, and pick. If not, the GM does.
    is_players: Callable[[], bool] = field(default=lambda: True, compare=False)


@dataclass(frozen=True, slots=True)
class Offer:
    """A choice that nobody waits for: answered with None, until one is taken from the log."""

    label: str
    options: tuple[str, ...]
    advice: str | None = None  # what one whom nobody steers takes at once
    # Where the game says whether such a one takes the first option: the id of whose offer it is.
    planned: tuple[int, bool] | None = None
    # For each option, the id of the character whose player may take it, or None for the GM alone.
    takers: Callable[[], tuple[int | None, ...]] = field(default=tuple, compare=False)


class Fate(msgspec.Struct, frozen=True):
    """How one of an area's victims fared. The players may know all of it, and campaigns save it."""

    name: str
    verdict: str = ""  # of their test, or of the actor's against them
    escapes: bool = False  # that went their way
    damage: float = 0
    states: tuple[str, ...] = ()  # the conditions that it left them in


@dataclass(frozen=True, slots=True)
class Say:
    """A line for the log. Odds never need the text, so it is made on demand."""

    text: Callable[[], str]
    secret: bool = False
    summary: bool = False  # it heads the entry
    public_text: Callable[[], str] | None = None  # what the players read, if that is less
    about: int | None = None  # the victim of an area of whom it tells
    fate: Fate | None = None  # it ends that victim's part


@dataclass(frozen=True, slots=True)
class Retry(Generic[T]):
    """A request to try until something is decided, answered with the first result but None.

    The tries are alike and independent. A loop in the rule itself would give the odds no end to
    walk to.
    """

    attempt: Callable[[], Action[T | None]]


class Emit(msgspec.Struct, frozen=True):
    """An effect that is applied along with the outcome's, and that the odds pass over."""

    effect: Effect | Happening


Request = Roll | Lookup[Any] | Choose | Offer | Ruling | Say | Emit | Retry[Any]
Action = Generator[Request, Any, T]


class SetValue(msgspec.Struct, frozen=True):
    """An effect that sets a number on the sheet whose id is `who`."""

    who: int
    field: str
    value: Number

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_value(self.field, stored_number(self.value))


class SetCondition(msgspec.Struct, frozen=True):
    """An effect that puts a condition on someone."""

    who: int
    condition: Applied

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_condition(self.condition)


class ClearCondition(msgspec.Struct, frozen=True):
    """An effect that takes a condition off someone, or only one of its causes."""

    who: int
    name: str
    cause: int | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        if self.cause is not None:
            return sheet.without_cause(self.name, self.cause)
        return sheet.without_condition(self.name)


class SetItemValue(msgspec.Struct, frozen=True):
    """An effect that sets a number or a text of one item in a sheet's list."""

    who: int
    field: str  # the list
    place: int
    key: str
    value: Number | str

    def apply(self, sheet: Sheet) -> Sheet:
        stored = self.value if isinstance(self.value, str) else stored_number(self.value)
        return sheet.with_item(self.field, self.place, **{self.key: stored})


@dataclass(frozen=True, slots=True)
class AddItem:
    """An effect that adds an item at the end of a sheet's list."""

    who: int
    field: str  # the list
    stored: Mapping[str, Any] = dataclasses.field(hash=False)

    def apply(self, sheet: Sheet) -> Sheet:
        items = [dict(item.stored) for item in sheet.items(self.field)]
        return sheet.with_value(self.field, [*items, dict(self.stored)])


class RemoveItem(msgspec.Struct, frozen=True):
    """An effect that takes an item out of a sheet's list."""

    who: int
    field: str  # the list
    place: int

    def apply(self, sheet: Sheet) -> Sheet:
        items = [dict(item.stored) for item in sheet.items(self.field)]
        del items[self.place]
        return sheet.with_value(self.field, items)


class SetText(msgspec.Struct, frozen=True):
    """An effect that sets a text or a choice on a sheet."""

    who: int
    field: str
    value: str

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_value(self.field, self.value)


class SetList(msgspec.Struct, frozen=True):
    """An effect that replaces a whole list on a sheet.

    It is for `Emit` only: outcomes are told apart by hashing, and items have no hash.
    """

    who: int
    field: str
    items: tuple[dict[str, Any], ...]

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_value(self.field, list(self.items))


Effect = (
    SetValue
    | SetText
    | SetList
    | SetItemValue
    | AddItem
    | RemoveItem
    | SetCondition
    | ClearCondition
)


class Strike(NamedTuple):
    """How one blow of several went."""

    victim: int
    success: bool
    damage: Number


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an action came to. Equal outcomes are counted together in its odds."""

    success: bool = True
    damage: Number = 0
    effects: tuple[Effect, ...] = ()
    band: str = ""  # the degree of success, in a game that has them
    # Of an action with blows, those that were made. Only a play with a log finds them.
    strikes: tuple[Strike, ...] = field(default=(), compare=False)


def sheets_after(sheets: Iterable[Sheet], effects: Iterable[Effect]) -> Mapping[int, Sheet]:
    """Return the sheets, by character id, with the effects applied in order."""
    result = {sheet.who.id: sheet for sheet in sheets}
    for effect in effects:
        result[effect.who] = effect.apply(result[effect.who])
    return result


class Plot(msgspec.Struct, frozen=True):
    """A chart for an action's card: named lines, each with a value for 0, 1, 2… of something."""

    across: str
    up: str
    lines: Mapping[str, Sequence[Number]]


class Rule(ABC):
    """How an action is played: from a system file's steps, or by a shipped game's Python.

    It is made once for an attempt, and played as often as its odds need.
    """

    @abstractmethod
    def play(self) -> Action[Outcome]: ...

    def play_quietly(self) -> Action[Outcome]:
        """Play with the same rolls and decisions, for a driver that reads no word of it."""
        return self.play()

    def notes(self) -> list[str]:
        """Return what the GM should know before rolling."""
        return []

    def plot(self) -> Plot | None:
        return None

    def price(self) -> str:
        """Return a word or two on its cost, for its row in a catalogue."""
        return ""

    def unmet(self) -> list[str]:
        """Return what the attempt lacks that the system file's `requires` cannot say."""
        return []


def just(roll: Roll) -> Action[Number]:
    """An action that is one roll, and gives its total."""
    total: Number = yield roll
    return total
