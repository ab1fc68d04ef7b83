"""Exact odds by following every hand of dice: slower than `pools`, but for any modifiers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

from rules.dice import nodes as n
from rules.dice.pools import Modifiers, Pool
from rules.dice.spread import Spread, Work, mix
from rules.numbers import Number, exact

Hands = dict[tuple[Number, ...], float]  # each hand is sorted, low to high
_NEGLIGIBLE = 1e-20  # a whole work budget of these is under 1e-13


def pool_total(pool: Pool, modifiers: Modifiers) -> Spread:
    hands: Hands | None = None
    pending: Modifiers = ()
    for rule in modifiers:
        if not isinstance(rule, n.Keep):
            pending += (rule,)
            continue
        grower = _Grower(pool, rule)
        if hands is None:
            one = grower.spread(Spread.uniform(pool.faces), pending)
            hands = _gather([one] * pool.count, rule, pool.work)
        else:
            hands = _merge(
                (_gather([grower.die(int(v), pending) for v in hand], rule, pool.work), chance)
                for hand, chance in hands.items()
            )
        hands, pending = _keep(hands, rule), ()
    assert hands is not None
    if not pending:
        return mix((Spread.point(int(sum(hand)), p) for hand, p in hands.items()), pool.work)
    seen = {value for hand in hands for value in hand}
    scores = {value: pool.score(Spread.point(int(value)), pending) for value in seen}
    totals = (
        reduce(lambda total, v: total.plus(scores[v], pool.work), hand, Spread.point(0, chance))
        for hand, chance in hands.items()
    )
    return mix(totals, pool.work)


def group_total(
    items: list[dict[Number, float]], modifiers: Modifiers, work: Work
) -> dict[Number, float]:
    first = modifiers[0] if isinstance(modifiers[0], n.Keep) else None
    hands = _gather([{(v,): p for v, p in item.items()} for item in items], first, work)
    for rule in modifiers:
        if isinstance(rule, n.Keep):
            hands = _keep(hands, rule)
        elif isinstance(rule, n.Count):
            holds, mark = n.COMPARISONS[rule.test.op], n.fixed(rule.test.value)
            hands = _merge(
                ({(sum(holds(value, mark) for value in hand),): 1.0}, chance)
                for hand, chance in hands.items()
            )
    totals: dict[Number, float] = defaultdict(float)
    for hand, chance in hands.items():
        totals[exact(sum(hand))] += chance
    return totals


class _Grower:
    """What single dice become under the modifiers that stand before a keep."""

    def __init__(self, pool: Pool, keep: n.Keep) -> None:
        self._pool = pool
        self._keep = keep

    def spread(self, die: Spread, modifiers: Modifiers) -> Hands:
        self._pool.work.spend(2 * len(die.chances))
        return _merge((self.die(value, modifiers), chance) for value, chance in die.items())

    def die(self, value: int, modifiers: Modifiers) -> Hands:
        if not modifiers:
            return {(value,): 1.0}
        pool, rule, later = self._pool, modifiers[0], modifiers[1:]
        assert isinstance(rule, n.Explode | n.Reroll)
        if not n.triggers(rule, pool.faces, value):
            return self.die(value, later)
        if isinstance(rule, n.Reroll):
            return self.spread(pool.rerolled(rule), later)
        if rule.style == "!!":
            return self.spread(pool.chain(rule).shifted(value), later)
        again, stops = (self.spread(part, later) for part in pool.extra(rule))
        link = _gather([self.die(value, later), stops], self._keep, pool.work)
        links = [link]
        chance = left = sum(again.values())
        while left > pool.left_over:
            link = _gather([link, again], self._keep, pool.work)
            links.append(link)
            left *= chance
        return _merge((link, 1.0) for link in links)


def _gather(parts: list[Hands], keep: n.Keep | None, work: Work) -> Hands:
    """Independent parts as one hand, forgetting early the dice that `keep` cannot keep."""
    hands: Hands = {(): 1.0}
    forgets = keep if keep and keep.kind in ("kh", "kl") else None
    windows: dict[int, slice] = {}
    for part in parts:
        work.spend(1 + len(hands) * len(part) * (1 + len(next(iter(hands), ())) / 20))
        joined: Hands = defaultdict(float)
        for hand, chance in hands.items():
            for more, other in part.items():
                if chance * other > _NEGLIGIBLE:
                    both = sorted(hand + more)
                    if forgets:
                        if len(both) not in windows:
                            windows[len(both)] = forgets.window(len(both))
                        both = both[windows[len(both)]]
                    joined[tuple(both)] += chance * other
        hands = joined
    return hands


def _keep(hands: Hands, rule: n.Keep) -> Hands:
    return _merge(({hand[rule.window(len(hand))]: 1.0}, p) for hand, p in hands.items())


def _merge(weighted: Iterable[tuple[Hands, float]]) -> Hands:
    merged: Hands = defaultdict(float)
    for hands, weight in weighted:
        for hand, chance in hands.items():
            merged[hand] += chance * weight
    return merged
