"""Exact odds of like dice, where each die can be followed alone or only their ranks matter.

That covers nearly every roll. `hands` takes the rest.
"""

from math import lgamma

import msgspec
import numpy as np

from rules.dice import nodes as n
from rules.dice.spread import Spread, mix
from rules.dice.work import Work

# The chance that a term's explosions may leave unfollowed. Hundreds together stay under 1e-12.
_NEGLIGIBLE_PER_TERM = 1e-15

Modifiers = tuple[n.Modifier, ...]


class Pool(msgspec.Struct, frozen=True):
    """A number of like dice, whose odds under some modifiers are worked out within a budget."""

    count: int
    faces: range
    work: Work

    @property
    def negligible(self) -> float:
        """The chance below which one die's explosions are followed no further."""
        return _NEGLIGIBLE_PER_TERM / max(self.count, 1)

    def rerolled(self, rule: n.Reroll) -> Spread:
        """Return what a die shows once the rule has thrown it again.

        Rerolling until a face stays is the same as throwing once among the faces that stay.
        """
        die = Spread.uniform(self.faces)
        if rule.once:
            return die
        _, stays = die.split(n.triggers(rule, self.faces, die.values))
        return stays.weighted(1 / stays.mass)

    def extra_die(self, rule: n.Explode) -> tuple[Spread, Spread]:
        """Return an explosion's extra die in two parts: where it explodes again, and the rest."""
        die = Spread.uniform(self.faces)
        again, stops = die.split(n.triggers(rule, self.faces, die.values))
        return again.shifted(-rule.penalty), stops.shifted(-rule.penalty)

    def explosion(self, rule: n.Explode, later: Modifiers = ()) -> Spread:
        """Return all that one explosion adds, with the `later` modifiers applied to each die.

        That is a die that stops, after none, one, two… that explode again. The chains are
        lengthened until the chance of a longer one is negligible.
        """
        if rule.once:
            return self.score(Spread.uniform(self.faces), later)
        again, stops = self.extra_die(rule)
        again = self.score(again, later)
        chains = [self.score(stops, later)]
        chance_again = again.mass
        chance_longer = chance_again
        while chance_longer > self.negligible:
            chains.append(chains[-1].plus(again, self.work))
            chance_longer *= chance_again
        return mix(chains, self.work)

    def score(self, die: Spread, modifiers: Modifiers) -> Spread:
        """Return what one die adds to the total, under modifiers that look at no other die.

        The first modifier splits the die into the faces that set it off and the rest. Each part
        goes through the later modifiers, and the parts are mixed again.
        """
        if not modifiers:
            return die
        rule = modifiers[0]
        later = modifiers[1:]
        self.work.spend(10 + len(die.chances) / 50)
        if isinstance(rule, n.Count):
            hit, rest = die.split(_passes(rule, die))
            return Spread(0, np.array([rest.mass, hit.mass]))
        if isinstance(rule, n.Limit):
            limit = int(n.fixed(rule.value))
            beyond, rest = die.split(
                die.values < limit if rule.kind == "min" else die.values > limit
            )
            if beyond.mass:
                die = mix([rest, Spread.point(limit, beyond.mass)], self.work)
            return self.score(die, later)
        assert not isinstance(rule, n.Keep)
        hit, rest = die.split(n.triggers(rule, self.faces, die.values))
        if not hit.mass:
            return self.score(rest, later)
        if isinstance(rule, n.Reroll):
            replaced = self.rerolled(rule).weighted(hit.mass)
            return self.score(mix([rest, replaced], self.work), later)
        if rule.style == "!!":
            grown = hit.plus(self.explosion(rule), self.work)
            return self.score(mix([rest, grown], self.work), later)
        grown = self.score(hit, later).plus(self.explosion(rule, later), self.work)
        return mix([self.score(rest, later), grown], self.work)

    def total(self, modifiers: Modifiers) -> Spread | None:
        """Return the odds of the pool's total, or None if they need `hands.pool_total`.

        They do where the number of dice varies before a keep, or the dice change after one.
        """
        die = Spread.uniform(self.faces)
        keeps = [place for place, each in enumerate(modifiers) if isinstance(each, n.Keep)]
        if not keeps:
            return self.score(die, modifiers).repeated(self.count, self.work)
        before = modifiers[: keeps[0]]
        after = modifiers[keeps[0] :]
        if any(isinstance(each, n.Explode) and each.style != "!!" for each in before):
            return None
        ranks = range(self.count)
        counting = None
        for each in after:
            if isinstance(each, n.Keep):
                ranks = ranks[each.window(len(ranks))]
            elif isinstance(each, n.Count):
                counting = each
            else:
                return None
        return self._sum_at_ranks(self.score(die, before), ranks, counting)

    def _sum_at_ranks(self, die: Spread, ranks: range, counting: n.Count | None) -> Spread:
        """Return the odds of the sum, or the count, of the dice at `ranks` when sorted upwards.

        Rather than list every throw, it takes the faces in order, from the end nearer to the
        kept ranks, and asks how many of the dice that are left show each: a binomial chance.
        Row j of `state` is "j dice have a face so far", the last row "enough to fill the ranks",
        and the columns are the kept dice's sum relative to the current face. So dealing a face
        is one matrix product, and going on to the next face is one shift of each row.
        """
        if not ranks:
            return Spread.point(0)
        possible = die.chances > 0
        chances = die.chances[possible]
        all_scores = _passes(counting, die).astype(int) if counting else die.values
        scores = all_scores[possible]
        if self.count - ranks.start < ranks.stop:  # the high end is nearer
            chances = chances[::-1]
            scores = scores[::-1]
            ranks = range(self.count - ranks.stop, self.count - ranks.start)
        rows = ranks.stop
        reach = len(ranks) * int(scores.max() - scores.min())  # of the relative sum, either way
        width = 2 * reach + 1
        work_per_face = 30 + rows * (3 + self.count / 50 + width / 300 + rows * width / 10_000)
        self.work.spend(len(chances) * work_per_face)

        # At [j, k], for going from j dice with a face to k: how many get this face, how many are
        # still without one, and the logarithm of the number of ways to pick the former.
        dealt = np.arange(self.count + 1)[None, :] - np.arange(rows)[:, None]
        undealt = self.count - np.arange(self.count + 1)[None, :]
        log_factorial = np.array([lgamma(k + 1) for k in range(self.count + 1)])
        log_ways = log_factorial[self.count - np.arange(rows)][:, None] - log_factorial[undealt]
        log_ways = np.where(dealt >= 0, log_ways - log_factorial[np.abs(dealt)], -np.inf)
        remaining = np.cumsum(chances[::-1])[::-1]  # the chance of each face or a later one

        state = np.zeros((rows + 1, width))
        state[0, reach] = 1
        deal = np.zeros((rows + 1, rows + 1))
        deal[rows, rows] = 1
        for face in range(len(chances) - 1):  # the dice that are left all show the last face
            this_or_later = np.array([chances[face], remaining[face + 1]]) / remaining[face]
            log_this, log_later = np.log(this_or_later)
            binomial = np.exp(log_ways + dealt * log_this + undealt * log_later)
            deal[:rows, :rows] = binomial[:, :rows].T
            deal[rows, :rows] = binomial[:, rows:].sum(axis=1)
            state = deal @ state
            if gap := int(scores[face] - scores[face + 1]):
                for row in range(ranks.start + 1, rows + 1):
                    shift = gap * (row - ranks.start)  # once for each kept die so far
                    state[row] = np.concatenate((state[row, -shift:], state[row, :-shift]))
        lowest = len(ranks) * int(scores[-1]) - reach
        return mix([Spread(lowest, state.sum(axis=0))], self.work)


def _passes(rule: n.Count, die: Spread) -> np.ndarray:
    """Return, for each of a die's values, whether the rule counts it."""
    return np.asarray(n.COMPARISONS[rule.test.op](die.values, float(n.fixed(rule.test.value))))
