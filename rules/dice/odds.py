"""The distribution of a bound expression: exact within a budget of work, else sampled."""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from random import Random

import msgspec
import numpy as np

from rules.dice import nodes as n
from rules.dice.functions import NUMBER_FUNCTIONS
from rules.dice.hands import group_total, pool_total
from rules.dice.meanings import apply_factor
from rules.dice.nodes import Node
from rules.dice.pools import Modifiers, Pool
from rules.dice.roll import FaceSource, Roller, count_and_faces, random_faces
from rules.dice.spread import Chances, Spread, mix
from rules.dice.work import TooLarge, Work
from rules.errors import Cancelled
from rules.numbers import Number, exact, show_number

# Chances by value: a spread, which is fast, or a table, which can hold fractions and wide gaps.
_Weights = Spread | dict[Number, float]
_MIN_SAMPLES = 100
_MAX_SAMPLES = 20_000
_SAMPLING_BUDGET = 500_000  # in dice thrown and nodes visited


class Bar(msgspec.Struct, frozen=True):
    """One bar of a chart: a value, or a run of them."""

    low: Number
    high: Number
    chance: float

    @property
    def label(self) -> str:
        low = show_number(self.low)
        high = show_number(self.high)
        return low if low == high else f"{low} to {high}"


@dataclass(frozen=True, eq=False)
class Distribution:
    """The values that a roll can come to, and the chance of each."""

    values: list[Number]  # ascending
    chances: Chances
    exact: bool = True  # false for an estimate from samples

    @staticmethod
    def of(weights: Mapping[Number, float], exact: bool = True) -> Distribution:
        """Return the distribution of some chances by value, without the impossible values."""
        values = sorted(value for value, chance in weights.items() if chance > 0)
        return Distribution(values, np.array([weights[value] for value in values]), exact)

    def items(self) -> Iterator[tuple[Number, float]]:
        return zip(self.values, self.chances.tolist(), strict=True)

    @cached_property
    def _above_lowest(self) -> Chances:
        """Each value less the lowest, since floats would lose a small spread on a huge number."""
        return np.array([value - self.values[0] for value in self.values], dtype=float)

    @cached_property
    def mean(self) -> float:
        return float(self.values[0]) + float(self._above_lowest @ self.chances)

    @cached_property
    def deviation(self) -> float:
        """The standard deviation."""
        away = self._above_lowest - self._above_lowest @ self.chances
        return float(np.sqrt(away**2 @ self.chances))

    def at_least(self, value: Number | float) -> float:
        return min(1.0, float(self.chances[bisect_left(self.values, value) :].sum()))

    def at_most(self, value: Number | float) -> float:
        return min(1.0, float(self.chances[: bisect_right(self.values, value)].sum()))

    def summary(self) -> str:
        """Return the mean and the deviation in words, to as many digits as are known."""
        if self.exact:
            return f"mean {_rounded(self.mean)} ± {_rounded(self.deviation)}"
        # Samples give about two digits of the spread, and no more of the mean than that.
        places = 1 - math.floor(math.log10(self.deviation or 1))
        mean = _rounded(round(self.mean, places))
        deviation = _rounded(round(self.deviation, places))
        return f"estimate: mean {mean} ± {deviation}"

    def _charted_span(self, most: int) -> tuple[int, int]:
        """Return the places of the first and last value to chart.

        A list longer than `most` loses the 0.05% at each end.
        """
        if len(self.values) <= most:
            return 0, len(self.values) - 1
        first, last = np.searchsorted(np.cumsum(self.chances), [0.0005, 0.9995]).tolist()
        return first, min(last, len(self.values) - 1)

    def bars(self, most: int) -> list[Bar]:
        """Return at most that many bars for a chart, of equal width if values must share them."""
        first, last = self._charted_span(most)
        starts = list(range(first, last + 1))
        if len(starts) > most:
            span = self.values[last] - self.values[first]
            if span >= most:
                width: Number = math.ceil(Fraction(span + 1, most))
            else:  # the values are fractions, closer together than 1
                width = Fraction(span, most - 1)
            edges = (self.values[first] + width * step for step in range(most))
            starts = sorted({bisect_left(self.values, edge, hi=last) for edge in edges})
        return [
            Bar(self.values[start], self.values[stop - 1], float(self.chances[start:stop].sum()))
            for start, stop in pairwise([*starts, last + 1])
        ]


def _rounded(value: float) -> str:
    """Write a number to two places at most. Adding 0 turns a -0.0 into 0.0."""
    return f"{round(value, 2) + 0:,.2f}".rstrip("0").rstrip(".")


def distribution(tree: Node, cancelled: Callable[[], bool] = lambda: False) -> Distribution:
    """Return a prepared roll's odds: exact if that is affordable, and else an estimate."""
    try:
        return exact_distribution(tree, Work(cancelled=cancelled))
    except TooLarge:
        return _sampled_distribution(tree, cancelled)


def exact_distribution(tree: Node, work: Work) -> Distribution:
    """Return a prepared roll's exact odds, or raise `TooLarge` if the budget runs out."""
    weights = _ExactOdds(work).weights(tree)
    if not isinstance(weights, Spread):
        return Distribution.of(weights)
    places = np.flatnonzero(weights.chances)
    values: list[Number] = [weights.low + place for place in places.tolist()]
    return Distribution(values, weights.chances[places])


@lru_cache(maxsize=64)
def total_chances(tree: Node) -> list[tuple[Number, float]]:
    """Return each total of one of an action's rolls with its chance, or raise `TooLarge`."""
    return list(exact_distribution(tree, Work(100_000)).items())


def _sampled_distribution(tree: Node, cancelled: Callable[[], bool]) -> Distribution:
    """Estimate the odds by throwing the roll as often as the sampling budget allows."""
    source = random_faces(Random(0))  # seeded, so that an estimate does not flicker
    bulk = np.random.default_rng(0)
    totals: Counter[Number] = Counter()
    cost_of_tree = sum(1 for _ in n.walk(tree))
    spent = 0
    runs = 0
    while runs < _MIN_SAMPLES or (runs < _MAX_SAMPLES and spent < _SAMPLING_BUDGET):
        if cancelled():
            raise Cancelled
        roller = _Sampler(source, bulk)
        totals[roller.number(tree)] += 1
        spent += len(roller.dice) + roller.bulk_cost + cost_of_tree
        runs += 1
    return Distribution.of({total: seen / runs for total, seen in totals.items()}, exact=False)


class _Sampler(Roller):
    """Throws large pools in bulk where they are only added up or kept."""

    def __init__(self, source: FaceSource, bulk: np.random.Generator) -> None:
        super().__init__(source)
        self._bulk = bulk
        self.bulk_cost = 0

    def throw(self, node: n.Dice | n.Group) -> Number:
        """Return the total of one array of dice, if keeps are the only modifiers."""
        keeps = [each for each in node.modifiers if isinstance(each, n.Keep)]
        if not isinstance(node, n.Dice) or node.as_digits or len(keeps) < len(node.modifiers):
            return super().throw(node)
        count = self.number(node.count)
        sides = None if node.sides is None else self.number(node.sides)
        count, faces = count_and_faces(node, count, sides)
        dice = self._bulk.integers(faces.start, faces.stop, count)
        for keep in keeps:
            dice = np.sort(dice)[keep.window(len(dice))]
        self.bulk_cost += 10 + count // 100
        return int(dice.sum())


class _ExactOdds:
    """Works out a tree's odds from the leaves up.

    No die is read twice, so the parts of a node are independent.
    """

    def __init__(self, work: Work) -> None:
        self._work = work

    def weights(self, node: Node) -> _Weights:
        """Return the chance of each value that a node can come to."""
        node = n.bare(node)
        match node:
            case n.Sum(terms):
                total: _Weights | None = None
                for sign, term in terms:
                    part = self.weights(term) if sign > 0 else self._negated(self.weights(term))
                    total = part if total is None else self._add(total, part)
                assert total is not None
                return total
            case n.Product(factors):
                product: _Weights = Spread.point(1)
                for factor in factors:
                    part = self.weights(factor.node)
                    product = self._combine(product, part, partial(_apply_factor_to, factor))
                return product
            case n.Compare(op, left, right):
                gap = self._add(self.weights(left), self._negated(self.weights(right)))
                return self._map(gap, lambda value: int(n.COMPARISONS[op](value, 0)))
            case n.Call("if", (test, then, otherwise)):
                truth = self._map(self.weights(test), lambda value: int(value != 0))
                branches = [
                    (self.weights(then if holds else otherwise), chance)
                    for holds, chance in self._as_table(truth).items()
                ]
                return self._mix(branches)
            case n.Call(name, args):  # each of these can take its arguments two at a time
                function = NUMBER_FUNCTIONS[name]
                result = self._map(self.weights(args[0]), lambda value: function([value]))
                for arg in args[1:]:
                    result = self._combine(result, self.weights(arg), lambda a, b: function([a, b]))
                return result
            case n.Dice(count, as_digits=True):
                throws = list(itertools.product("123456", repeat=int(n.fixed(count))))
                return self._compact({int("".join(faces)): 1 / len(throws) for faces in throws})
            case n.Dice():
                return self._dice_weights(node)
            case n.Group(items, ()):
                return self.weights(n.Sum(tuple((1, item) for item in items)))
            case n.Group(items, modifiers):
                tables = [self._as_table(self.weights(item)) for item in items]
                totals: list[tuple[_Weights, float]] = [
                    (group_total(tables, case, self._work), chance)
                    for case, chance in self._modifier_cases(modifiers)
                ]
                return self._mix(totals)
        return self._compact({n.fixed(node): 1.0})

    def _dice_weights(self, node: n.Dice) -> _Weights:
        """Mix the odds of every pool that a term can be, since its count and sides may be dice."""
        counts = self._as_table(self.weights(node.count))
        sizes = {None: 1.0} if node.sides is None else self._as_table(self.weights(node.sides))
        cases = self._modifier_cases(node.modifiers)
        parts: list[tuple[_Weights, float]] = []
        for count, count_chance in counts.items():
            for sides, sides_chance in sizes.items():
                whole_count, faces = count_and_faces(node, count, sides)
                pool = Pool(count=whole_count, faces=faces, work=self._work)
                for modifiers, chance in cases:
                    self._work.spend(10 + len(pool.faces) / 100)
                    total = pool.total(modifiers) or pool_total(pool, modifiers)
                    parts.append((total, count_chance * sides_chance * chance))
        return self._mix(parts)

    def _modifier_cases(self, modifiers: Modifiers) -> list[tuple[Modifiers, float]]:
        """Return the modifiers, and the chance, for each value that a count's threshold can take.

        The threshold may itself be dice, as in 6d6cs>(d6).
        """
        last = modifiers[-1] if modifiers else None
        if not isinstance(last, n.Count):
            return [(modifiers, 1.0)]
        cases: list[tuple[Modifiers, float]] = []
        for threshold, chance in self._as_table(self.weights(last.test.value)).items():
            count = n.Count(n.FaceTest(last.test.op, n.Literal(threshold)))
            cases.append(((*modifiers[:-1], count), chance))
        return cases

    def _as_table(self, weights: _Weights) -> dict[Number, float]:
        if not isinstance(weights, Spread):
            return weights
        self._work.spend(len(weights.chances) / 4)
        return dict(weights.items())

    def _compact(self, table: dict[Number, float]) -> _Weights:
        """Return a table as a spread if its values are whole and lie close together."""
        low, high = min(table), max(table)
        if high - low > 100 * len(table) or any(value.denominator != 1 for value in table):
            return table
        chances = np.zeros(int(high - low) + 1)
        chances[[int(value - low) for value in table]] = list(table.values())
        return Spread(int(low), chances)

    def _negated(self, weights: _Weights) -> _Weights:
        if isinstance(weights, Spread):
            return weights.negated()
        return self._map(weights, lambda value: -value)

    def _add(self, a: _Weights, b: _Weights) -> _Weights:
        if isinstance(a, Spread) and isinstance(b, Spread):
            return a.plus(b, self._work)
        return self._combine(a, b, lambda x, y: exact(x + y))

    def _map(self, weights: _Weights, function: Callable[[Number], Number]) -> _Weights:
        """Return the odds of a function of one roll."""
        return self._combine(weights, {0: 1.0}, lambda value, _: function(value))

    def _combine(
        self, a: _Weights, b: _Weights, function: Callable[[Number, Number], Number]
    ) -> _Weights:
        """Return the odds of a function of two independent rolls, by trying every pair."""
        left, right = self._as_table(a), self._as_table(b)
        self._work.spend(3 * len(left) * len(right))
        table: dict[Number, float] = defaultdict(float)
        for x, x_chance in left.items():
            for y, y_chance in right.items():
                table[function(x, y)] += x_chance * y_chance
        return self._compact(table)

    def _mix(self, parts: list[tuple[_Weights, float]]) -> _Weights:
        """Return the odds of a roll that is one of the parts, each with the given chance."""
        if len(parts) == 1:
            return parts[0][0]
        spreads = [part.weighted(weight) for part, weight in parts if isinstance(part, Spread)]
        if len(spreads) == len(parts):
            return mix(spreads, self._work)
        table: dict[Number, float] = defaultdict(float)
        for part, weight in parts:
            for value, chance in self._as_table(part).items():
                table[value] += chance * weight
        return self._compact(table)


def _apply_factor_to(factor: n.Factor, left: Number, right: Number) -> Number:
    return apply_factor(left, factor, right)
