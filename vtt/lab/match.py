"""A fight to be played many times, and what came of it. Both travel between processes."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any

from rules.errors import Refusal
from rules.numbers import Number, show_chance
from rules.sheets.sheet import Applied

MOST_FIGHTERS = 100  # on a side
MOST_RUNS = 100_000
RESULTS = {"party": "Party wins", "enemy": "Enemy wins", "draw": "Draw"}


@dataclass(frozen=True)
class Fighter:
    name: str
    hero: bool
    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    at: tuple[int, int]  # in cells


@dataclass(frozen=True)
class Match:
    system_text: str
    house_rules: dict[str, Any]
    party: tuple[Fighter, ...]
    enemies: tuple[Fighter, ...]
    span: Number = 1  # of a cell, in the game's unit

    def __post_init__(self) -> None:
        if not (self.party and self.enemies):
            raise Refusal("A fight needs someone on the party’s side, and an enemy.")
        if max(len(self.party), len(self.enemies)) > MOST_FIGHTERS:
            raise Refusal(f"The lab takes {MOST_FIGHTERS} on a side at most.")

    def with_enemies(self, count: int) -> Match:
        """More are the same ones over again, and stand beside them."""
        again = islice(cycle(self.enemies), len(self.enemies), max(count, len(self.enemies)))
        return replace(self, enemies=(*self.enemies[:count], *again))


@dataclass
class Tally:
    """Fighters are counted by their place: the party's, then the enemies'."""

    wins: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    ammunition: Counter[int] = field(default_factory=Counter)
    actions: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(getattr(self, key) + getattr(other, key) for key in vars(self)))

    @property
    def runs(self) -> int:
        return self.wins.total()

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.rounds.items()) / self.runs

    def share(self, result: str) -> float:
        return self.wins[result] / self.runs

    def bounds(self, result: str) -> tuple[float, float]:
        """Wilson's 95% interval, which holds near 0 and 1 too."""
        share = self.share(result)
        spread = 1.96**2 / self.runs
        half = math.sqrt(spread * (share * (1 - share) + spread / 4))
        low, high = ((share + spread / 2 + each) / (1 + spread) for each in (-half, half))
        return max(0, low), min(1, high)

    def margin(self, result: str) -> float:
        return max(abs(each - self.share(result)) for each in self.bounds(result))

    def in_words(self, result: str) -> str:
        return f"{show_chance(self.share(result))} ± {100 * self.margin(result):.1f}"
