"""The distribution of a bound expression: exact within a budget of work, else sampled."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from random import Random

import numpy as np

from rules.dice import nodes as n
from rules.dice.evaluate import FUNCTIONS, scale
from rules.dice.hands import group_total, pool_total
from rules.dice.nodes import Node
from rules.dice.pools import Modifiers, Pool
from rules.dice.roll import FaceSource, Roller, random_faces, shape
from rules.dice.spread import Chances, Spread, TooLarge, Work, mix
from rules.errors import Cancelled
from rules.numbers import Number, exact, show_number

_Weights = Spread | dict[Number, float]
_SAMPLES = range(100, 20_000)
_DICE_SAMPLED = 500_000


@dataclass(frozen=True)
class Bar:
    """One bar of a chart: a value, or a run of them."""

    low: Number
    high: Number
    chance: float

    @property
    def label(self) -> str:
        ends = dict.fromkeys((show_number(self.low), show_number(self.high)))
        return " to ".join(ends)


@dataclass(frozen=True, eq=False)
class Distribution:
    values: list[Number]  # ascending
    chances: Chances
    exact: bool = True

    @staticmethod
    def of(weights: Mapping[Number, float], exact: bool = True) -> Distribution:
        values = sorted(value for value, chance in weights.items() if chance > 0)
        return Distribution(values, np.array([weights[value] for value in values]), exact)

    def items(self) -> Iterator[tuple[Number, float]]:
        return zip(self.values, self.chances.tolist(), strict=True)

    @cached_property
    def _above_lowest(self) -> Chances:
        """Floats would lose a small spread that sits on a huge number."""
        return np.array([value - self.values[0] for value in self.values], dtype=float)

    @cached_property
    def mean(self) -> float:
        return float(self.values[0]) + float(self._above_lowest @ self.chances)

    @cached_property
    def deviation(self) -> float:
        away = self._above_lowest - self._above_lowest @ self.chances
        return float(np.sqrt(away**2 @ self.chances))

    def at_least(self, value: Number | float) -> float:
        return min(1.0, float(self.chances[bisect_left(self.values, value) :].sum()))

    def at_most(self, value: Number | float) -> float:
        return min(1.0, float(self.chances[: bisect_right(self.values, value)].sum()))

    def summary(self) -> str:
        if self.exact:
            return f"mean {_rounded(self.mean)} ± {_rounded(self.deviation)}"
        # Samples give about two digits of the spread, and no more of the mean than that.
        places = 1 - math.floor(math.log10(self.deviation or 1))
        mean, deviation = (_rounded(round(each, places)) for each in (self.mean, self.deviation))
        return f"estimate: mean {mean} ± {deviation}"

    def likely(self, most: int) -> tuple[int, int]:
        """The first and last value worth charting: all of a short list, else not the far tails."""
        if len(self.values) <= most:
            return 0, len(self.values) - 1
        first, last = np.searchsorted(np.cumsum(self.chances), [0.0005, 0.9995]).tolist()
        return first, min(last, len(self.values) - 1)

    def bars(self, most: int) -> list[Bar]:
        """At most that many, each as wide as the next where values must share one."""
        first, last = self.likely(most)
        starts = list(range(first, last + 1))
        if len(starts) > most:
            span = self.values[last] - self.values[first]
            width = -(-(span + 1) // most) if span >= most else Fraction(span, most - 1)
            edges = (self.values[first] + width * step for step in range(most))
            starts = sorted({bisect_left(self.values, edge, hi=last) for edge in edges})
        return [
            Bar(self.values[start], self.values[stop - 1], float(self.chances[start:stop].sum()))
            for start, stop in pairwise([*starts, last + 1])
        ]


def _rounded(value: float) -> str:
    return f"{round(value, 2) + 0:,.2f}".rstrip("0").rstrip(".")


def distribution(tree: Node, cancelled: Callable[[], bool] = lambda: False) -> Distribution:
    try:
        return exact_distribution(tree, Work(cancelled=cancelled))
    except TooLarge:
        return _sampled(tree, cancelled)


def exact_distribution(tree: Node, work: Work) -> Distribution:
    weights = _Walk(work).weights(tree)
    if not isinstance(weights, Spread):
        return Distribution.of(weights)
    places = np.flatnonzero(weights.chances)
    values: list[Number] = [weights.low + place for place in places.tolist()]
    return Distribution(values, weights.chances[places])


def _sampled(tree: Node, cancelled: Callable[[], bool]) -> Distribution:
    source = random_faces(Random(0))  # seeded, so that an estimate does not flicker
    bulk = np.random.default_rng(0)
    totals: Counter[Number] = Counter()
    cost_of_tree = sum(1 for _ in n.walk(tree))
    spent = runs = 0
    while runs < _SAMPLES.start or (runs < _SAMPLES.stop and spent < _DICE_SAMPLED):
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
        keeps = [each for each in node.modifiers if isinstance(each, n.Keep)]
        if not isinstance(node, n.Dice) or len(keeps) < len(node.modifiers):
            return super().throw(node)
        count, faces = shape(
            node, self.number(node.count), None if node.sides is None else self.number(node.sides)
        )
        dice = self._bulk.integers(faces.start, faces.stop, count)
        for keep in keeps:
            dice = np.sort(dice)[keep.window(len(dice))]
        self.bulk_cost += 10 + count // 100
        return int(dice.sum())


class _Walk:
    def __init__(self, work: Work) -> None:
        self._work = work

    def weights(self, node: Node) -> _Weights:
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
                    product = self._pairs(product, part, partial(_scale_by, factor))
                return product
            case n.Compare(op, left, right):
                gap = self._add(self.weights(left), self._negated(self.weights(right)))
                return self._map(gap, lambda value: int(n.COMPARISONS[op](value, 0)))
            case n.Call("if", (test, then, otherwise)):
                tests = self._table(self._map(self.weights(test), lambda value: int(value != 0)))
                return self._mix(
                    [(self.weights(then if v else otherwise), tests[v]) for v in tests]
                )
            case n.Call(name, args):
                function = FUNCTIONS[name]
                result = self._map(self.weights(args[0]), lambda value: function([value]))
                for arg in args[1:]:
                    result = self._pairs(result, self.weights(arg), lambda a, b: function([a, b]))
                return result
            case n.Dice():
                return self._dice(node)
            case n.Group(items, ()):
                return self.weights(n.Sum(tuple((1, item) for item in items)))
            case n.Group(items, modifiers):
                tables = [self._table(self.weights(item)) for item in items]
                forms = self._forms(modifiers)
                return self._mix([(group_total(tables, form, self._work), p) for form, p in forms])
        return self._tidy({n.fixed(node): 1.0})

    def _dice(self, node: n.Dice) -> _Weights:
        counts = self._table(self.weights(node.count))
        sizes = {None: 1.0} if node.sides is None else self._table(self.weights(node.sides))
        forms = self._forms(node.modifiers)
        parts: list[tuple[_Weights, float]] = []
        for count, count_chance in counts.items():
            for sides, sides_chance in sizes.items():
                pool = Pool(*shape(node, count, sides), self._work)
                for form, chance in forms:
                    self._work.spend(10 + len(pool.faces) / 100)
                    total = pool.total(form) or pool_total(pool, form)
                    parts.append((total, count_chance * sides_chance * chance))
        return self._mix(parts)

    def _forms(self, modifiers: Modifiers) -> list[tuple[Modifiers, float]]:
        """The modifiers for each value that a count's mark, which may itself be dice, can take."""
        if not modifiers or not isinstance(last := modifiers[-1], n.Count):
            return [(modifiers, 1.0)]
        return [
            ((*modifiers[:-1], n.Count(n.FaceTest(last.test.op, n.Literal(mark)))), chance)
            for mark, chance in self._table(self.weights(last.test.value)).items()
        ]

    def _table(self, weights: _Weights) -> dict[Number, float]:
        if not isinstance(weights, Spread):
            return weights
        self._work.spend(len(weights.chances) / 4)
        return dict(weights.items())

    def _tidy(self, table: dict[Number, float]) -> _Weights:
        """Whole numbers that lie close together go back to the fast form."""
        low, high = min(table), max(table)
        if high - low > 100 * len(table) or any(value.denominator != 1 for value in table):
            return table
        chances = np.zeros(int(high - low) + 1)
        chances[[int(value - low) for value in table]] = list(table.values())
        return Spread(int(low), chances)

    def _negated(self, weights: _Weights) -> _Weights:
        return weights.negated() if isinstance(weights, Spread) else self._map(weights, _minus)

    def _add(self, a: _Weights, b: _Weights) -> _Weights:
        if isinstance(a, Spread) and isinstance(b, Spread):
            return a.plus(b, self._work)
        return self._pairs(a, b, lambda x, y: exact(x + y))

    def _map(self, weights: _Weights, function: Callable[[Number], Number]) -> _Weights:
        return self._pairs(weights, {0: 1.0}, lambda value, _: function(value))

    def _pairs(
        self, a: _Weights, b: _Weights, function: Callable[[Number, Number], Number]
    ) -> _Weights:
        left, right = self._table(a), self._table(b)
        self._work.spend(3 * len(left) * len(right))
        table: dict[Number, float] = defaultdict(float)
        for x, x_chance in left.items():
            for y, y_chance in right.items():
                table[function(x, y)] += x_chance * y_chance
        return self._tidy(table)

    def _mix(self, parts: list[tuple[_Weights, float]]) -> _Weights:
        if len(parts) == 1:
            return parts[0][0]
        spreads = [part.times(weight) for part, weight in parts if isinstance(part, Spread)]
        if len(spreads) == len(parts):
            return mix(spreads, self._work)
        table: dict[Number, float] = defaultdict(float)
        for part, weight in parts:
            for value, chance in self._table(part).items():
                table[value] += chance * weight
        return self._tidy(table)


def _scale_by(factor: n.Factor, left: Number, right: Number) -> Number:
    return scale(left, factor, right)


def _minus(value: Number) -> Number:
    return -value
