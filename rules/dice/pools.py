"""Exact odds of like dice, where each die can be followed alone or only their ranks matter."""

from dataclasses import dataclass
from math import lgamma

import numpy as np

from rules.dice import nodes as n
from rules.dice.spread import Spread, Work, mix

# What an explosion may leave unfollowed, per term: hundreds of terms stay under 1e-12 together.
LEFT_OVER = 1e-15

Modifiers = tuple[n.Modifier, ...]


@dataclass(frozen=True)
class Pool:
    count: int
    faces: range
    work: Work

    @property
    def left_over(self) -> float:
        return LEFT_OVER / max(self.count, 1)

    def rerolled(self, rule: n.Reroll) -> Spread:
        """What a die shows once the rule has thrown it again."""
        die = Spread.uniform(self.faces)
        if rule.once:
            return die
        _, stays = die.split(n.triggers(rule, self.faces, die.values))
        return stays.times(1 / stays.mass)

    def extra(self, rule: n.Explode) -> tuple[Spread, Spread]:
        """An explosion's extra die: the values that explode again, and those that stop."""
        die = Spread.uniform(self.faces)
        again, stops = die.split(n.triggers(rule, self.faces, die.values))
        loss = -int(rule.style == "!p")
        return again.shifted(loss), stops.shifted(loss)

    def chain(self, rule: n.Explode, later: Modifiers = ()) -> Spread:
        """All that one explosion adds."""
        again, link = (self.score(part, later) for part in self.extra(rule))
        links = [link]
        chance = left = again.mass
        while left > self.left_over:
            link = link.plus(again, self.work)
            links.append(link)
            left *= chance
        return mix(links, self.work)

    def score(self, die: Spread, modifiers: Modifiers) -> Spread:
        """What one die adds to the total, under modifiers that look at no other die."""
        if not modifiers:
            return die
        rule = modifiers[0]
        later = modifiers[1:]
        self.work.spend(10 + len(die.chances) / 50)
        if isinstance(rule, n.Count):
            hit, rest = die.split(_counts(rule, die))
            return Spread(0, np.array([rest.mass, hit.mass]))
        assert not isinstance(rule, n.Keep)
        hit, rest = die.split(n.triggers(rule, self.faces, die.values))
        if not hit.mass:
            return self.score(rest, later)
        if isinstance(rule, n.Reroll):
            return self.score(mix([rest, self.rerolled(rule).times(hit.mass)], self.work), later)
        if rule.style == "!!":
            grown = hit.plus(self.chain(rule), self.work)
            return self.score(mix([rest, grown], self.work), later)
        grown = self.score(hit, later).plus(self.chain(rule, later), self.work)
        return mix([self.score(rest, later), grown], self.work)

    def total(self, modifiers: Modifiers) -> Spread | None:
        """None where the dice's number varies before a keep, or they change after one."""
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
        return self._ranked(self.score(die, before), ranks, counting)

    def _ranked(self, die: Spread, ranks: range, counting: n.Count | None) -> Spread:
        """The sum of the dice at `ranks`, low to high.

        Faces are dealt out from the nearer end. Row j of `state` is "j dice have a face so far",
        and its columns are the kept dice's sum relative to the current face. That makes dealing
        a face one matrix product, and going on to the next face one shift of each row.
        """
        if not ranks:
            return Spread.point(0)
        possible = die.chances > 0
        chances = die.chances[possible]
        scores = (_counts(counting, die).astype(int) if counting else die.values)[possible]
        if self.count - ranks.start < ranks.stop:
            chances = chances[::-1]
            scores = scores[::-1]
            ranks = range(self.count - ranks.stop, self.count - ranks.start)
        rows = ranks.stop
        reach = len(ranks) * int(scores.max() - scores.min())
        width = 2 * reach + 1
        each_face = 30 + rows * (3 + self.count / 50 + width / 300 + rows * width / 10_000)
        self.work.spend(len(chances) * each_face)

        dealt = np.arange(self.count + 1)[None, :] - np.arange(rows)[:, None]
        undealt = self.count - np.arange(self.count + 1)[None, :]
        log_factorial = np.array([lgamma(k + 1) for k in range(self.count + 1)])
        ways = log_factorial[self.count - np.arange(rows)][:, None] - log_factorial[undealt]
        ways = np.where(dealt >= 0, ways - log_factorial[np.abs(dealt)], -np.inf)
        remaining = np.cumsum(chances[::-1])[::-1]

        state = np.zeros((rows + 1, width))
        state[0, reach] = 1
        deal = np.zeros((rows + 1, rows + 1))
        deal[rows, rows] = 1
        for face in range(len(chances) - 1):
            here, beyond = np.log(np.array([chances[face], remaining[face + 1]]) / remaining[face])
            binomial = np.exp(ways + dealt * here + undealt * beyond)
            deal[:rows, :rows] = binomial[:, :rows].T
            deal[rows, :rows] = binomial[:, rows:].sum(axis=1)
            state = deal @ state
            if gap := int(scores[face] - scores[face + 1]):
                for row in range(ranks.start + 1, rows + 1):
                    shift = gap * (row - ranks.start)
                    state[row] = np.concatenate((state[row, -shift:], state[row, :-shift]))
        return mix([Spread(len(ranks) * int(scores[-1]) - reach, state.sum(axis=0))], self.work)


def _counts(rule: n.Count, die: Spread) -> np.ndarray:
    return np.asarray(n.COMPARISONS[rule.test.op](die.values, float(n.fixed(rule.test.value))))
