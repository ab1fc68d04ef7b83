"""What came of some fights of the lab. It travels between processes."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Literal, NamedTuple

from rules.numbers import show_chance

Result = Literal["party", "enemy", "draw"]
RESULTS: dict[Result, str] = {"party": "Party wins", "enemy": "Enemy wins", "draw": "Draw"}
_WIDE_MARGIN = 0.05
_Z_95 = 1.96  # standard deviations that hold 95%


class Toll(NamedTuple):
    """How badly a fight went for the party. The greater is the worse."""

    setback: int  # 0 for a win, 1 for a draw, 2 for a defeat
    dead: int
    down: int
    hurt: int  # tenths of its health that the party lacks at the end


@dataclass
class Tally:
    """What came of some fights. A fighter is counted by its index in `Match.fighters`."""

    wins: Counter[Result] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)  # fights, by how long they lasted
    # By fighter, the fights in which it was down at some point, was dead at the end, or fled.
    downs: Counter[int] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    fled: Counter[int] = field(default_factory=Counter)
    uses: Counter[tuple[int, str]] = field(default_factory=Counter)  # by fighter and action id
    spent: Counter[tuple[int, str]] = field(default_factory=Counter)  # by fighter and label
    ammunition: Counter[int] = field(default_factory=Counter)  # as the game's formula counts it
    tolls: Counter[Toll] = field(default_factory=Counter)
    examples: dict[Toll, int] = field(default_factory=dict)  # the first fight's number for each
    actions: int = 0

    def __add__(self, other: Tally) -> Tally:
        total = Tally(actions=self.actions + other.actions)
        for part in (self, other):
            for each in fields(part):
                if isinstance(counts := getattr(part, each.name), Counter):
                    getattr(total, each.name).update(counts)
            for toll, number in part.examples.items():
                total.keep_example(toll, number)
        return total

    def keep_example(self, toll: Toll, number: int) -> None:
        self.examples[toll] = min(number, self.examples.get(toll, number))

    @property
    def typical_fight(self) -> int:
        """The number of a fight than which half went better, and half worse."""
        return self.examples[sorted(self.tolls.elements())[self.runs // 2]]

    @property
    def worst_fight(self) -> int:
        """The number of the fight that went worst for the party."""
        return self.examples[max(self.tolls)]

    def mean_uses(self, fighter: int) -> dict[str, float]:
        """Return how often a fighter uses each action in a fight, by id, the most used first."""
        return self._means(self.uses, fighter)

    def mean_spent(self, fighter: int) -> dict[str, float]:
        """Return how much of each thing a fighter uses up in a fight, by label, the most first."""
        return self._means(self.spent, fighter)

    def _means(self, counts: Counter[tuple[int, str]], fighter: int) -> dict[str, float]:
        own = sorted((-total, name) for (who, name), total in counts.items() if who == fighter)
        return {name: -total / self.runs for total, name in own}

    @property
    def runs(self) -> int:
        return self.wins.total()

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * fights for rounds, fights in self.rounds.items()) / self.runs

    def share(self, result: Result) -> float:
        return self.wins[result] / self.runs

    def bounds(self, result: Result) -> tuple[float, float]:
        """Return Wilson's 95% interval for a result's share, which holds near 0 and 1 too."""
        share = self.share(result)
        spread = _Z_95**2 / self.runs
        middle = share + spread / 2
        half = math.sqrt(spread * (share * (1 - share) + spread / 4))
        return max(0, (middle - half) / (1 + spread)), min(1, (middle + half) / (1 + spread))

    def margin(self, result: Result) -> float:
        """Return how far the farther end of that interval is from the share."""
        return max(abs(bound - self.share(result)) for bound in self.bounds(result))

    def in_words(self, result: Result) -> str:
        """Return a share with its margin, or its interval while that is wide and so lopsided."""
        if self.margin(result) > _WIDE_MARGIN:
            low, high = self.bounds(result)
            return f"{100 * low:.0f} to {high:.0%}"
        return f"{show_chance(self.share(result))} ± {100 * self.margin(result):.1f}"
