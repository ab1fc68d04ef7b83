"""Exact odds by following every hand of dice: slower than `pools`, but for any modifiers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

from rules.dice import nodes as n
from rules.dice.pools import Modifiers, Pool
from rules.dice.spread import Spread, Work, mix
from rules.numbers import Number, exact

# The sum of the dice that are sure to count, and the others, from low to high.
Hand = tuple[Number, tuple[Number, ...]]
Hands = dict[Hand, float]
_NEGLIGIBLE = 1e-19  # a whole work budget of these is 1e-13


def pool_total(pool: Pool, modifiers: Modifiers) -> Spread:
    hands: Hands | None = None
    pending: Modifiers = ()
    for place, rule in enumerate(modifiers, 1):
        if not isinstance(rule, n.Keep):
            pending += (rule,)
            continue
        dealer = _Dealer(rule, place == len(modifiers), pool.work)
        grower = _Grower(pool, dealer)
        if hands is None:
            hands = dealer.gather([grower.spread(Spread.uniform(pool.faces), pending)] * pool.count)
        else:
            hands = _merge(
                (dealer.gather([grower.die(int(value), pending) for value in dice]), chance)
                for (_, dice), chance in hands.items()
            )
        hands = _keep(hands, rule)
        pending = ()
    assert hands is not None
    if not pending:
        return mix((Spread.point(int(t), p) for t, p in _totals(hands).items()), pool.work)
    seen = {value for _, dice in hands for value in dice}
    scores = {value: pool.score(Spread.point(int(value)), pending) for value in seen}
    totals = (
        reduce(lambda total, v: total.plus(scores[v], pool.work), dice, Spread.point(0, chance))
        for (_, dice), chance in hands.items()
    )
    return mix(totals, pool.work)


def group_total(
    items: list[dict[Number, float]], modifiers: Modifiers, work: Work
) -> dict[Number, float]:
    first = modifiers[0] if isinstance(modifiers[0], n.Keep) else None
    parts: list[Hands] = [{(0, (v,)): p for v, p in item.items()} for item in items]
    hands = _Dealer(first, len(modifiers) == 1, work).gather(parts)
    for rule in modifiers:
        if isinstance(rule, n.Keep):
            hands = _keep(hands, rule)
        elif isinstance(rule, n.Count):
            holds = n.COMPARISONS[rule.test.op]
            mark = n.fixed(rule.test.value)
            hands = _merge(
                ({(sum(holds(value, mark) for value in dice), ()): 1.0}, chance)
                for (_, dice), chance in hands.items()
            )
    return _totals(hands)


@dataclass(frozen=True)
class _Dealer:
    """Joins hands that a keep is waiting for, and lets go early of what cannot matter to it."""

    keep: n.Keep | None
    last: bool  # nothing follows the keep, so dice that are safe from a drop can be added up
    work: Work

    @cached_property
    def _contested(self) -> slice:
        """The dice of a sorted hand that the keep could still pick."""
        if self.keep is None or (self.keep.kind[0] == "d" and not self.last):
            return slice(None)
        count = int(n.fixed(self.keep.count))
        return slice(-count, None) if self.keep.kind[1] == "h" and count else slice(count)

    def gather(self, parts: list[Hands]) -> Hands:
        hands: Hands = {(0, ()): 1.0}
        contested = self._contested
        banks = self.keep is not None and self.keep.kind[0] == "d"
        for part in parts:
            joined: Hands = defaultdict(float)
            for (banked, dice), chance in hands.items():
                likely = [item for item in part.items() if item[1] * chance > _NEGLIGIBLE]
                self.work.spend(1 + len(part) / 20 + len(likely) * (1 + len(dice) / 20))
                for (more, others), other_chance in likely:
                    both = sorted(dice + others)
                    held = tuple(both[contested])
                    safe = banked + more + sum(both) - sum(held) if banks else 0
                    joined[safe, held] += chance * other_chance
            hands = joined
        return hands


class _Grower:
    """What single dice become under the modifiers that stand before a keep."""

    def __init__(self, pool: Pool, dealer: _Dealer) -> None:
        self._pool = pool
        self._dealer = dealer

    def spread(self, die: Spread, modifiers: Modifiers) -> Hands:
        self._pool.work.spend(2 * len(die.chances))
        return _merge((self.die(value, modifiers), chance) for value, chance in die.items())

    def die(self, value: int, modifiers: Modifiers) -> Hands:
        if not modifiers:
            return {(0, (value,)): 1.0}
        pool = self._pool
        rule = modifiers[0]
        later = modifiers[1:]
        assert isinstance(rule, n.Explode | n.Reroll)
        if not n.triggers(rule, pool.faces, value):
            return self.die(value, later)
        if isinstance(rule, n.Reroll):
            return self.spread(pool.rerolled(rule), later)
        if rule.style == "!!":
            return self.spread(pool.chain(rule).shifted(value), later)
        again, stops = (self.spread(part, later) for part in pool.extra(rule))
        links = [self._dealer.gather([self.die(value, later), stops])]
        chance = left = sum(again.values())
        while left > pool.left_over:
            links.append(self._dealer.gather([links[-1], again]))
            left *= chance
        return _merge((link, 1.0) for link in links)


def _keep(hands: Hands, rule: n.Keep) -> Hands:
    return _merge(
        ({(banked, dice[rule.window(len(dice))]): 1.0}, chance)
        for (banked, dice), chance in hands.items()
    )


def _totals(hands: Hands) -> dict[Number, float]:
    totals: dict[Number, float] = defaultdict(float)
    for (banked, dice), chance in hands.items():
        totals[exact(banked + sum(dice))] += chance
    return totals


def _merge(weighted: Iterable[tuple[Hands, float]]) -> Hands:
    merged: Hands = defaultdict(float)
    for hands, weight in weighted:
        for hand, chance in hands.items():
            merged[hand] += chance * weight
    return merged
