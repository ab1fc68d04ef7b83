"""The driver for thousands of fights: random dice, first options, and no log."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import apply_outcome
from rules.actions.requests import Choose, Happening, Offer, Request, Roll, Ruling, Say
from rules.dice.nodes import Node
from rules.dice.odds import exact_distribution
from rules.dice.roll import Roller, random_faces, roll
from rules.dice.spread import TooLarge, Work
from rules.numbers import Number
from rules.sheets.sheet import Sheet

Throw = Callable[[Random], Any]  # draws one roll's answer: its total, or that and its faces
_Result = tuple[list[Sheet], list[Happening]]  # the actor's sheet is the first


@lru_cache(maxsize=4096)
def _thrower(dice: Node) -> Throw:
    """Return a function that draws a roll's total: from its exact odds, if quick to find."""
    try:
        odds = exact_distribution(dice, Work(20_000))
    except TooLarge:
        return lambda rng: Roller(random_faces(rng)).number(dice)
    totals = odds.values
    limits = list(accumulate(odds.chances.tolist()))[:-1]
    return lambda rng: totals[bisect(limits, rng.random())]


def _throw_faces(dice: Node, rng: Random) -> tuple[Number, tuple[int, ...]]:
    rolled = roll(dice, random_faces(rng))
    return rolled.total, rolled.faces


class SamplingCup(Cup):
    """A cup that draws each roll's total at random, takes first options and keeps no log.

    The totals in `thrown` are used first. `throws` holds every roll that was made.
    """

    def __init__(self, rng: Random, thrown: Iterator[Number] | None = None) -> None:
        super().__init__(random_faces(rng))
        self._rng = rng
        self._thrown = thrown or iter(())
        self.throws: list[tuple[Throw, Number]] = []

    def _answer(self, request: Request) -> Any:
        if isinstance(request, Say | Offer):
            return None
        if isinstance(request, Ruling):
            return request.value
        if isinstance(request, Choose):
            return request.options[0]
        return super()._answer(request)

    def _roll(self, request: Roll) -> Number:
        total: Number = self._draw(_thrower(request.dice))
        return total

    def _roll_faces(self, request: Roll) -> Any:
        return self._draw(partial(_throw_faces, request.dice))

    def _draw(self, throw: Throw) -> Any:
        answer = next(self._thrown, None)
        if answer is None:
            answer = throw(self._rng)
        self.throws.append((throw, answer))
        return answer


class CachedAction:
    """An attempt that remembers what came of each run of dice, and plays only new ones."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        # By the totals thrown so far: the next roll, or what came of them all.
        self._next: dict[tuple[Number, ...], Throw | _Result] = {}

    def play(self, rng: Random) -> _Result:
        """Throw the attempt's dice, and return the sheets afterwards and the happenings."""
        thrown: tuple[Number, ...] = ()
        known = self._next.get(thrown)
        while callable(known):
            thrown += (known(rng),)
            known = self._next.get(thrown)
        return self._play_anew(rng, thrown) if known is None else known

    def _play_anew(self, rng: Random, first_totals: tuple[Number, ...]) -> _Result:
        """Play the rule from the totals thrown so far, and remember each roll and the result."""
        cup = SamplingCup(rng, iter(first_totals))
        outcome = cup.play(self._attempt.play())
        sheets, happenings = apply_outcome(self._attempt, outcome, cup.emitted)
        thrown: tuple[Number, ...] = ()
        for throw, total in cup.throws:
            self._next[thrown] = throw
            thrown += (total,)
        result = (list(sheets.values()), happenings)
        self._next[thrown] = result
        return result
