"""The driver for thousands of fights: random dice, first options, and no log."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import landed
from rules.actions.requests import Choose, Happening, Offer, Request, Roll, Ruling, Say
from rules.dice.nodes import Node
from rules.dice.odds import exact_distribution
from rules.dice.roll import Roller, random_faces
from rules.dice.spread import TooLarge, Work
from rules.numbers import Number
from rules.sheets.sheet import Sheet

Throw = Callable[[Random], Number]
Landing = tuple[list[Sheet], list[Happening]]  # the actor's sheet is the first


@lru_cache(maxsize=4096)
def _thrower(dice: Node) -> Throw:
    """One draw from the roll's exact odds, where those are quick to find."""
    try:
        odds = exact_distribution(dice, Work(20_000))
    except TooLarge:
        return lambda rng: Roller(random_faces(rng)).number(dice)
    totals = odds.values
    limits = list(accumulate(odds.chances.tolist()))[:-1]
    return lambda rng: totals[bisect(limits, rng.random())]


class SamplingCup(Cup):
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
        return request.options[0] if isinstance(request, Choose) else super()._answer(request)

    def _roll(self, request: Roll) -> Number:
        throw = _thrower(request.dice)
        total = next(self._thrown, None)
        self.throws.append((throw, throw(self._rng) if total is None else total))
        return self.throws[-1][1]


class CachedAction:
    """An attempt that remembers what came of each run of dice, and plays only new ones."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._next: dict[tuple[Number, ...], Throw | Landing] = {}

    def play(self, rng: Random) -> Landing:
        thrown: tuple[Number, ...] = ()
        while callable(known := self._next.get(thrown)):
            thrown += (known(rng),)
        if known is None:
            cup = SamplingCup(rng, iter(thrown))
            thrown = ()
            sheets, happenings = landed(self._attempt, cup.play(self._attempt.play()), cup.emitted)
            for throw, total in cup.throws:
                self._next[thrown] = throw
                thrown = (*thrown, total)
            known = self._next[thrown] = list(sheets.values()), happenings
        return known
