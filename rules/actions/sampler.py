"""The driver for thousands of fights: random dice, choices by a policy, and no log."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.happenings import Happening
from rules.actions.report import apply_outcome
from rules.actions.requests import Choose, Lookup, Offer, Request, Roll, Ruling, Say
from rules.dice.nodes import Node, by_identity
from rules.dice.odds import exact_distribution
from rules.dice.roll import Roller, random_faces, roll
from rules.dice.totals import nearest_total
from rules.dice.work import TooLarge, Work
from rules.numbers import Number
from rules.sheets.sheet import Sheet

T = TypeVar("T")
Throw = Callable[[Random], Any]  # draws one roll's answer: its total, or that and its faces
Played = tuple[list[Sheet], list[Happening]]  # the actor's sheet is the first


@by_identity
@lru_cache(maxsize=4096)
def total_drawer(dice: Node) -> Throw | None:
    """Return a function that draws a roll's total from its exact odds, if quick to find."""
    try:
        odds = exact_distribution(dice, Work(20_000))
    except TooLarge:
        return None
    totals = odds.values
    limits = list(accumulate(odds.chances.tolist()))[:-1]
    return lambda rng: totals[bisect(limits, rng.random())]


def _total_throw(dice: Node) -> Throw:
    return total_drawer(dice) or partial(_throw_total, dice)


def _throw_row(throw: Throw, rows: Sequence[tuple[int, Any]], rng: Random) -> Number:
    """Throw a total, and return the highest that gives the same row."""
    total: Number = throw(rng)
    for highest, _ in rows:
        if total <= highest:
            return highest
    return total


def _throw_total(dice: Node, rng: Random) -> Number:
    return Roller(random_faces(rng)).number(dice)


def _throw_faces(dice: Node, rng: Random) -> tuple[Number, tuple[int, ...]]:
    rolled = roll(dice, random_faces(rng))
    return rolled.total, rolled.faces


class Decision(msgspec.Struct, frozen=True):
    """A choice or an offer that has come up in the middle of an attempt."""

    attempt: Attempt
    request: Choose | Offer
    earlier: tuple[Any, ...]  # the answers so far, to rolls and to decisions

    def trial(self, option: str | None, rng: Random) -> Played:
        """Return what comes of an option, with these dice for the rest and no more decided."""
        return play_out(self.attempt, SamplingCup(rng, (*self.earlier, option)))


# Gives the option that is taken, or None for an offer that is not. Its answers are remembered, so
# they must follow from the decision alone.
Policy = Callable[[Decision], str | None]
Decide = Callable[[Choose | Offer, tuple[Any, ...]], str | None]  # given the answers so far


def first_option(request: Choose | Offer, earlier: tuple[Any, ...] = ()) -> str | None:
    """Decide as where nobody is there to ask: as advised, or the first choice and no offer."""
    return request.advice or (request.options[0] if isinstance(request, Choose) else None)


class SamplingCup(Cup):
    """A cup that draws each roll's total at random, and keeps no log.

    The answers in `given`, to rolls and to decisions, are used first. `answers` holds all that it
    has given, and `throws` what drew each, or None for a decision.
    """

    def __init__(
        self, rng: Random, given: Sequence[Any] = (), decide: Decide = first_option
    ) -> None:
        super().__init__(random_faces(rng))
        self._rng = rng
        self._given = given
        self._decide = decide
        self.answers: list[Any] = []
        self.throws: list[Throw | None] = []

    def _answer(self, request: Request) -> Any:
        if type(request) is Roll:
            return self._roll_faces(request) if request.with_faces else self._roll(request)
        if type(request) is Lookup:
            return self._look_up(request)
        if type(request) is Say:
            return None
        if type(request) is Ruling:
            return request.value
        if isinstance(request, (Choose, Offer)):
            return self._decision(request)
        return super()._answer(request)

    def _roll(self, request: Roll) -> Number:
        total: Number = self._draw(_total_throw(request.dice))
        return total

    def _look_up(self, request: Lookup[T]) -> T | None:
        """Roll on a table. All the totals of a row are one answer, so fewer runs of dice differ."""
        dice = request.roll.dice
        total = self._draw(partial(_throw_row, _total_throw(dice), request.rows))
        row = request.row(total)
        return request.row(nearest_total(dice, total)) if row is None else row

    def _roll_faces(self, request: Roll) -> Any:
        return self._draw(partial(_throw_faces, request.dice))

    def _draw(self, throw: Throw) -> Any:
        place = len(self.answers)
        answer = self._given[place] if place < len(self._given) else throw(self._rng)
        self.answers.append(answer)
        self.throws.append(throw)
        return answer

    def _decision(self, request: Choose | Offer) -> Any:
        place = len(self.answers)
        is_given = place < len(self._given)
        answer = self._given[place] if is_given else self._decide(request, tuple(self.answers))
        self.answers.append(answer)
        self.throws.append(None)
        return answer


def deciding(attempt: Attempt, policy: Policy | None) -> Decide:
    """Return what puts an attempt's decisions to a policy."""
    if policy is None:
        return first_option
    return lambda request, earlier: policy(Decision(attempt, request, earlier))


def play_out(attempt: Attempt, cup: Cup) -> Played:
    """Play an attempt, and return the sheets afterwards and the happenings."""
    outcome = cup.play(attempt.play_quietly() if isinstance(cup, SamplingCup) else attempt.play())
    sheets, happenings = apply_outcome(attempt, outcome, cup.emitted)
    return list(sheets.values()), happenings


class CachedAction:
    """An attempt that remembers what came of each run of dice, and plays only new ones."""

    def __init__(self, attempt: Attempt, policy: Policy | None = None) -> None:
        self._attempt = attempt
        self._decide = deciding(attempt, policy)
        # By the answers so far: what gives the next, or what came of them all.
        self._next: dict[tuple[Any, ...], Throw | Played] = {}

    def play(self, rng: Random) -> Played:
        """Throw the attempt's dice, and return the sheets afterwards and the happenings."""
        answers: tuple[Any, ...] = ()
        known = self._next.get(answers)
        while callable(known):
            answers += (known(rng),)
            known = self._next.get(answers)
        return self._play_anew(rng, answers) if known is None else known

    def _play_anew(self, rng: Random, first_answers: tuple[Any, ...]) -> Played:
        """Play the rule from the answers so far, and remember each step and the result."""
        cup = SamplingCup(rng, first_answers, self._decide)
        result = play_out(self._attempt, cup)
        answers: tuple[Any, ...] = ()
        for throw, answer in zip(cup.throws, cup.answers, strict=True):
            self._next[answers] = throw or partial(_as_decided, answer)
            answers += (answer,)
        self._next[answers] = result
        return result


def _as_decided(option: str | None, rng: Random) -> str | None:
    return option
