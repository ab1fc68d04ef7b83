"""Tests on a d20, and the point of luck that moves a result by one grade.

A test's margin is the value tested less the die. It passes at 0 or more, and is critical at 10 or
more either way.
"""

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
WordsByGrade = Mapping[int, str]  # what an offer of luck calls each grade that it can reach
FUMBLE, FAILURE, SUCCESS, CRITICAL = range(4)
GRADES = ("Critical failure", "Failure", "Success", "Critical success")
_NO_WORDS: WordsByGrade = {}
_D20 = Dice(Literal(1), Literal(20))


def grade(margin: Number) -> int:
    """Return a margin's grade, from FUMBLE to CRITICAL."""
    if margin >= 0:
        return CRITICAL if margin >= 10 else SUCCESS
    return FUMBLE if margin <= -10 else FAILURE


def step_up(margin: Number) -> Number:
    """Return the nearest margin of the next better grade, if there is one."""
    return (-9, 0, 10, margin)[grade(margin)]


def step_down(margin: Number) -> Number:
    """Return the nearest margin of the next worse grade, if there is one."""
    return (margin, -10, -1, 9)[grade(margin)]


def passed(margin: Number) -> bool:
    return margin >= 0


@dataclass(frozen=True)
class Thrown:
    """What one face of the d20 comes to.

    Faces with one result are one branch of the odds. The margin is for the log and for luck.
    """

    result: Hashable
    margin: Number = field(compare=False)


@lru_cache(maxsize=256)
def face_rows(
    value: Number, result: Callable[[Number], Hashable]
) -> tuple[tuple[int, Thrown], ...]:
    """Return the rows of a `Lookup` that gives each face's result against a value."""
    return tuple((face, Thrown(result(value - face), value - face)) for face in range(1, 21))


def d20(label: str, sheet: Sheet, note: str, own: bool) -> Roll:
    return Roll(label, _noted_d20(note), sheet.who, own)


@lru_cache(maxsize=512)
def _noted_d20(note: str) -> Labelled:
    return Labelled(_D20, note)


def roll_against(sheet: Sheet, label: str, value: Number) -> Roll:
    """Return the d20 roll of a test against one of the roller's own values."""
    return d20(label, sheet, f"{label}, needs {show_number(value)}", own=True)


class Luck:
    """The offers of luck in one action, and the hero points spent on them."""

    def __init__(self) -> None:
        self._spent: Counter[Sheet] = Counter()

    def effects(self) -> tuple[Effect, ...]:
        """Return the effects that take the spent points off the sheets."""
        return tuple(
            SetValue(sheet.who.id, "hero_points", number(sheet, "hero_points") - points)
            for sheet, points in self._spent.items()
        )

    def offer(self, label: str, choices: Iterable[tuple[Sheet | None, str, T]]) -> Action[T | None]:
        """Offer luck to those who have some. Return the answer of the choice taken, or None.

        Each choice is who would spend the point, what would come of it, and the answer if they do.
        """
        options = {
            f"Use {sheet.name}’s luck: {words}": (sheet, answer)
            for sheet, words, answer in choices
            if sheet and words and self._can_spend(sheet)
        }
        if not options:
            return None
        spenders = tuple(sheet.who.id for sheet, _ in options.values())
        taken = yield Offer(label, tuple(options), takers=lambda: spenders)
        if taken is None:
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
        better: WordsByGrade,
        rival: Sheet | None = None,
        worse: WordsByGrade = _NO_WORDS,
    ) -> Action[Number]:
        """Offer the roller a grade up, and the rival a grade down. Return the margin then.

        Only the grades that have words in `better` or `worse` are offered.
        """
        step = grade(margin)
        choices = (
            (roller, better.get(step + 1, ""), step_up(margin)),
            (rival, worse.get(step - 1, ""), step_down(margin)),
        )
        swayed = yield from self.offer(label, choices)
        return margin if swayed is None else swayed

    def save(self, sheet: Sheet, key: str, saved: str) -> Action[bool]:
        """Play a test of the field `key` that is only passed or failed, and return which.

        Luck is offered, with the words `saved`, only where it would pass the test.
        """
        label = sheet.label(key)
        value = number(sheet, key)
        thrown = yield Lookup(roll_against(sheet, label, value), face_rows(value, passed))
        margin = yield from self.sway(label, thrown.margin, sheet, {SUCCESS: saved})
        passes = passed(margin)
        yield Say(lambda: f"{sheet.name} {'passes' if passes else 'fails'} the {label} test")
        return passes

    def _can_spend(self, sheet: Sheet) -> bool:
        left = number(sheet, "hero_points") - self._spent[sheet]
        return left > 0 and number(sheet, "luck") > 0
