"""Exact odds by following every hand of dice: slower than `pools`, but for any modifiers.

A hand is one way in which the dice can lie, without their order. To keep the hands few, a die is
forgotten, or added to a banked sum, as soon as the next keep can no longer pick it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rules.dice import nodes as n
from rules.dice.pools import Modifiers, Pool
from rules.dice.spread import Spread, mix
from rules.dice.work import Work
from rules.numbers import Number, exact

# The banked sum of the dice that are sure to count, and the other dice, from low to high.
Hand = tuple[Number, tuple[Number, ...]]
Hands = dict[Hand, float]  # each with its chance
_NEGLIGIBLE = 1e-19  # a whole work budget of these is 1e-13


def pool_total(pool: Pool, modifiers: Modifiers) -> Spread:
    """Return the odds of a pool's total, under modifiers of which at least one is a keep.

    The modifiers between keeps work on single dice, and each keep on the hands that those make.
    """
    hands: Hands | None = None
    pending: Modifiers = ()  # those since the last keep
    for place, rule in enumerate(modifiers, 1):
        if not isinstance(rule, n.Keep):
            pending += (rule,)
            continue
        joiner = _HandJoiner(rule, last=place == len(modifiers), work=pool.work)
        outcomes = _DieOutcomes(pool, joiner)
        if hands is None:
            one_die = outcomes.of_spread(Spread.uniform(pool.faces), pending)
            hands = joiner.join([one_die] * pool.count)
        else:
            hands = _merge(
                (joiner.join([outcomes.of_value(int(value), pending) for value in dice]), chance)
                for (_, dice), chance in hands.items()
            )
        hands = _keep(hands, rule)
        pending = ()
    assert hands is not None
    if pending:
        return _score_hands(pool, hands, pending)
    points = (Spread.point(int(total), chance) for total, chance in _totals(hands).items())
    return mix(points, pool.work)


def _score_hands(pool: Pool, hands: Hands, modifiers: Modifiers) -> Spread:
    """Return the odds of the total when the modifiers after the last keep work on each die."""
    values = {value for _, dice in hands for value in dice}
    scores = {value: pool.score(Spread.point(int(value)), modifiers) for value in values}
    totals = []
    for (_, dice), chance in hands.items():
        total = Spread.point(0, chance)
        for value in dice:
            total = total.plus(scores[value], pool.work)
        totals.append(total)
    return mix(totals, pool.work)


def group_total(
    items: list[dict[Number, float]], modifiers: Modifiers, work: Work
) -> dict[Number, float]:
    """Return the odds of a group's total, from those of its items, each taken as one die."""
    first_keep = modifiers[0] if isinstance(modifiers[0], n.Keep) else None
    parts: list[Hands] = [
        {(0, (value,)): chance for value, chance in item.items()} for item in items
    ]
    hands = _HandJoiner(first_keep, last=len(modifiers) == 1, work=work).join(parts)
    for rule in modifiers:
        if isinstance(rule, n.Keep):
            hands = _keep(hands, rule)
        elif isinstance(rule, n.Count):
            holds = n.COMPARISONS[rule.test.op]
            threshold = n.fixed(rule.test.value)
            hands = _merge(
                ({(sum(holds(value, threshold) for value in dice), ()): 1.0}, chance)
                for (_, dice), chance in hands.items()
            )
    return _totals(hands)


@dataclass(frozen=True)
class _HandJoiner:
    """Joins hands that a keep is waiting for, and lets go early of what cannot matter to it."""

    keep: n.Keep | None
    last: bool  # nothing follows the keep, so dice that are safe from a drop can be added up
    work: Work

    @cached_property
    def _contested(self) -> slice:
        """The dice of a sorted hand that the keep could still pick."""
        if self.keep is None or (self.keep.drops and not self.last):
            return slice(None)
        count = int(n.fixed(self.keep.count))
        return slice(-count, None) if self.keep.from_highest and count else slice(count)

    def join(self, parts: list[Hands]) -> Hands:
        """Return the hands that independent parts make together, by adding one part at a time.

        A die that is no longer contested is banked if the rule drops, and else forgotten.
        """
        hands: Hands = {(0, ()): 1.0}
        contested = self._contested
        banks = self.keep is not None and self.keep.drops
        for part in parts:
            joined: Hands = defaultdict(float)
            for (banked, dice), chance in hands.items():
                likely = [item for item in part.items() if item[1] * chance > _NEGLIGIBLE]
                self.work.spend(1 + len(part) / 20 + len(likely) * (1 + len(dice) / 20))
                for (other_banked, other_dice), other_chance in likely:
                    both = sorted(dice + other_dice)
                    held = tuple(both[contested])
                    safe = banked + other_banked + sum(both) - sum(held) if banks else 0
                    joined[safe, held] += chance * other_chance
            hands = joined
        return hands


class _DieOutcomes:
    """The hands that a single die can become under the modifiers before a keep."""

    def __init__(self, pool: Pool, joiner: _HandJoiner) -> None:
        self._pool = pool
        self._joiner = joiner

    def of_spread(self, die: Spread, modifiers: Modifiers) -> Hands:
        """Return the hands of a die that may show any of the spread's values."""
        self._pool.work.spend(2 * len(die.chances))
        return _merge((self.of_value(value, modifiers), chance) for value, chance in die.items())

    def of_value(self, value: int, modifiers: Modifiers) -> Hands:
        """Return the hands of a die that shows this value."""
        if not modifiers:
            return {(0, (value,)): 1.0}
        pool = self._pool
        rule = modifiers[0]
        later = modifiers[1:]
        if isinstance(rule, n.Limit):
            return self.of_value(rule.applied(value), later)
        assert isinstance(rule, n.Explode | n.Reroll)
        if not n.triggers(rule, pool.faces, value):
            return self.of_value(value, later)
        if isinstance(rule, n.Reroll):
            return self.of_spread(pool.rerolled(rule), later)
        if rule.style == "!!":
            return self.of_spread(pool.explosion(rule).shifted(value), later)
        if rule.once:
            extra = self.of_spread(Spread.uniform(pool.faces), later)
            return self._joiner.join([self.of_value(value, later), extra])
        # As in `Pool.explosion`, but each extra die stays apart, for the keep to choose among.
        again, stops = (self.of_spread(part, later) for part in pool.extra_die(rule))
        chains = [self._joiner.join([self.of_value(value, later), stops])]
        chance_again = sum(again.values())
        chance_longer = chance_again
        while chance_longer > pool.negligible:
            chains.append(self._joiner.join([chains[-1], again]))
            chance_longer *= chance_again
        return _merge((chain, 1.0) for chain in chains)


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
    """Return the hands of some alternatives together, each scaled by its weight."""
    merged: Hands = defaultdict(float)
    for hands, weight in weighted:
        for hand, chance in hands.items():
            merged[hand] += chance * weight
    return merged
