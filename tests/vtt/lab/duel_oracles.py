"""Duels of the ready-made characters, worked out from the games' manuals and none of our code."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random

FACES = range(1, 21)


def ava_blows(bonus):
    """The chance of each damage above 0, with that much more Attack than the other has Defense."""
    margins = (ours + bonus - theirs for ours, theirs in product(FACES, FACES))
    counts = Counter(max(1, margin) for margin in margins if margin >= 0)
    return {damage: count / 400 for damage, count in counts.items()}


def ava_beats(bonus):
    """The chance of winning an opposed check whose ties are rolled again."""
    margins = [ours + bonus - theirs for ours, theirs in product(FACES, FACES)]
    return sum(each > 0 for each in margins) / sum(each != 0 for each in margins)


def artificer_beats_troll(darts):
    """The exact chance, if he has that many darts and throws each only when that is best."""
    ours = ava_blows(5 - 4)
    theirs = ava_blows(8 + 2 - 5)
    stuns = ava_beats(8 - 2)
    we_miss = 1 - sum(ours.values())
    they_miss = 1 - sum(theirs.values())

    def after_their_hit(hp, troll, left):
        return sum(p * our_turn(hp - harm, troll, left) for harm, p in theirs.items() if harm < hp)

    @cache
    def their_turn(hp, troll, left):
        if troll <= 0:
            return 1
        return after_their_hit(hp, troll, left) + they_miss * our_turn(hp, troll, left)

    @cache
    def our_turn(hp, troll, left):
        hits = sum(p * their_turn(hp, troll - harm, left) for harm, p in ours.items())
        blow = (hits + we_miss * after_their_hit(hp, troll, left)) / (1 - we_miss * they_miss)
        if not left:
            return blow
        dart = stuns * our_turn(hp, troll, left - 1) + (1 - stuns) * their_turn(hp, troll, left - 1)
        return max(blow, dart)

    first = ava_beats(3 - 0)
    return first * our_turn(18, 40, darts) + (1 - first) * their_turn(18, 40, darts)


@dataclass
class Body:
    """One side of a duel in ABDE."""

    hp: int
    health: int
    shock: int
    dazed: bool = False

    def __post_init__(self):
        self.most = self.hp

    def take(self, dice, rng):
        damage = sum(rng.randint(1, 6) for _ in range(dice))
        self.hp -= damage
        if 2 * damage >= self.most and rng.randint(1, 20) > self.shock:
            self.hp = min(self.hp, 0)

    def rattle(self, rng):
        self.dazed |= rng.randint(1, 20) > self.health


def wizard_beats_goblin(walks, runs):
    """The share of fights won with Fire Bolt, if the goblin spends that many actions walking."""
    rng = Random(1)
    return sum(_wizard_wins(walks, rng) for _ in range(runs)) / runs


def _wizard_wins(walks, rng):
    """Each has two actions a round, and the goblin's come first, so they simply alternate."""
    wizard = Body(hp=28, health=10, shock=13)
    goblin = Body(hp=19, health=6, shock=8)
    while True:
        if walks:
            walks -= 1
        elif goblin.dazed:
            goblin.dazed = False
        else:
            margin = 11 - 3 - rng.randint(1, 20)
            if margin <= -10:
                goblin.rattle(rng)
            if margin >= 0:  # never by 10, so the wizard is never dazed
                wizard.take(2 + 4, rng)
        if wizard.hp <= 0:
            return False
        if rng.randint(1, 20) <= 15:
            goblin.take(1 if 10 < rng.randint(1, 100) <= 35 else 3, rng)
        if goblin.hp <= 0:
            return True
