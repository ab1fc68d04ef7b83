"""Tests on a d20, and the point of luck that moves one a step."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from rules.actions.requests import Action, Effect, Lookup, Offer, Roll, Say, SetValue
from rules.actions.rule import number
from rules.dice.nodes import Dice, Labelled, Literal
from rules.numbers import Number, show_number
from rules.sheet import Sheet

FUMBLE, FAILURE, SUCCESS, CRITICAL = range(4)
GRADES = ("Critical failure", "Failure", "Success", "Critical success")
_D20 = Dice(Literal(1), Literal(20))


def grade(margin: Number) -> int:
    return (margin > -10) + (margin >= 0) + (margin >= 10)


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


class Luck:
    """What is spent in one action."""

    def __init__(self) -> None:
        self._spent: Counter[Sheet] = Counter()

    def effects(self) -> tuple[Effect, ...]:
        return tuple(
            SetValue(sheet.who.key, "hero_points", number(sheet, "hero_points") - points)
            for sheet, points in self._spent.items()
        )

    def sway(
        self, label: str, step: int, words: Mapping[int, str], roller: Sheet, rival: Sheet | None
    ) -> Action[int]:
        """A step up for the roller or down for the rival, where `words` names where it leads."""
        options = {
            f"{sheet.name}’s luck: {words[step + by].lower()}": (sheet, step + by)
            for sheet, by in ((roller, 1), (rival, -1))
            if sheet and step + by in words and self._has_some(sheet)
        }
        if not options or (taken := (yield Offer(label, tuple(options)))) is None:
            return step
        spender, step = options[taken]
        self._spent[spender] += 1
        yield Say(lambda: f"{spender.name} spends a point of luck")
        return step

    def save(self, sheet: Sheet, key: str, saved: str) -> Action[bool]:
        """A test that is only passed or failed, so luck is offered where it would pass it."""
        label, value = sheet.label(key), number(sheet, key)
        roll = d20(label, sheet, f"{label}, needs {show_number(value)}", own=True)
        thrown = yield Lookup(roll, faces(value, passed))
        if thrown.result:
            return True
        step = yield from self.sway(label, grade(thrown.margin), {SUCCESS: saved}, sheet, None)
        return step == SUCCESS

    def test(
        self, sheet: Sheet, label: str, value: Number, rival: Sheet | None = None
    ) -> Action[Number]:
        """Gives the margin. Luck brings it to the nearest one of the next grade."""
        roll = d20(label, sheet, f"{label}, needs {show_number(value)}", own=True)
        margin: Number = value - (yield roll)
        step = yield from self.sway(label, grade(margin), dict(enumerate(GRADES)), sheet, rival)
        if step == grade(margin):
            return margin
        return (-9, 0, 10)[step - 1] if step > grade(margin) else (-10, -1, 9)[step]

    def _has_some(self, sheet: Sheet) -> bool:
        left = number(sheet, "hero_points") - self._spent[sheet]
        return left > 0 and number(sheet, "luck") > 0
