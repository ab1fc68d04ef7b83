"""Tests on a d20, and the point of luck that moves one a step."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from rules.actions.requests import Action, Effect, Lookup, Offer, Roll, Say, SetValue
from rules.dice.nodes import Dice, Labelled, Literal
from rules.numbers import Number, show_number
from rules.sheets.sheet import Sheet
from rules.systems.toolkit import number

T = TypeVar("T")
WordsByRoll = Mapping[int, str]  # by grade
FUMBLE, FAILURE, SUCCESS, CRITICAL = range(4)
GRADES = ("Critical failure", "Failure", "Success", "Critical success")
_NONE: WordsByRoll = {}
_D20 = Dice(Literal(1), Literal(20))


def grade(margin: Number) -> int:
    return (margin > -10) + (margin >= 0) + (margin >= 10)


def step_up(margin: Number) -> Number:
    """The nearest margin of the next grade."""
    return (-9, 0, 10, margin)[grade(margin)]


def step_down(margin: Number) -> Number:
    return (margin, -10, -1, 9)[grade(margin)]


def passed(margin: Number) -> bool:
    return margin >= 0


@dataclass(frozen=True)
class Thrown:
    """Faces with one result are one branch of the odds. The margin is for the log and for luck."""

    result: Hashable
    margin: Number = field(compare=False)


@lru_cache(maxsize=256)
def faces(value: Number, result: Callable[[Number], Hashable]) -> tuple[tuple[int, Thrown], ...]:
    return tuple((face, Thrown(result(value - face), value - face)) for face in range(1, 21))


def d20(label: str, sheet: Sheet, note: str, own: bool) -> Roll:
    return Roll(label, Labelled(_D20, note), sheet.who, own)


def testing(sheet: Sheet, label: str, value: Number) -> Roll:
    return d20(label, sheet, f"{label}, needs {show_number(value)}", own=True)


class Luck:
    """What is spent in one action."""

    def __init__(self) -> None:
        self._spent: Counter[Sheet] = Counter()

    def effects(self) -> tuple[Effect, ...]:
        return tuple(
            SetValue(sheet.who.key, "hero_points", number(sheet, "hero_points") - points)
            for sheet, points in self._spent.items()
        )

    def offer(self, label: str, choices: Iterable[tuple[Sheet | None, str, T]]) -> Action[T | None]:
        """Each is who would spend the point, what would come of it, and the answer if they do."""
        options = {
            f"Use {sheet.name}’s luck: {words}": (sheet, answer)
            for sheet, words, answer in choices
            if sheet and words and self._has_some(sheet)
        }
        if not options or (taken := (yield Offer(label, tuple(options)))) is None:
            return None
        spender, answer = options[taken]
        self._spent[spender] += 1
        yield Say(lambda: f"{spender.name} spends a point of luck")
        return answer

    def sway(
        self,
        label: str,
        margin: Number,
        roller: Sheet,
        better: WordsByRoll,
        rival: Sheet | None = None,
        worse: WordsByRoll = _NONE,
    ) -> Action[Number]:
        """A step up for the roller or down for the rival, to the grades that have words."""
        step = grade(margin)
        choices = (
            (roller, better.get(step + 1, ""), step_up(margin)),
            (rival, worse.get(step - 1, ""), step_down(margin)),
        )
        swayed = yield from self.offer(label, choices)
        return margin if swayed is None else swayed

    def save(self, sheet: Sheet, key: str, saved: str) -> Action[bool]:
        """A test that is only passed or failed, so luck is offered where it would pass it."""
        label = sheet.label(key)
        value = number(sheet, key)
        thrown = yield Lookup(testing(sheet, label, value), faces(value, passed))
        passes = passed((yield from self.sway(label, thrown.margin, sheet, {SUCCESS: saved})))
        yield Say(lambda: f"{sheet.name} {'passes' if passes else 'fails'} the {label} test")
        return passes

    def _has_some(self, sheet: Sheet) -> bool:
        left = number(sheet, "hero_points") - self._spent[sheet]
        return left > 0 and number(sheet, "luck") > 0
