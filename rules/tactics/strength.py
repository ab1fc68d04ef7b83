"""The one measure of all that a fighter can do: how much harm it spares its own side.

A fight is taken as a race. Each side wears the other down at the rate of its threats, so it has
about so many rounds to go. Felling an enemy spares its threat for those rounds, and a wound is that
share of felling it. A cure spares what it heals, and a turn is worth what it shortens the race by.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from rules.combat.attack_choice import Turn
from rules.tactics.profiles import Figure, Profile, Profiles
from rules.tactics.prospects import Fate, Shift
from rules.tactics.repertoire import Option, Place, Repertoire

_PLACES = Place(1, 1, Turn()), Place(2, 0, Turn())  # hand to hand, and at a distance
_LEAST_THREAT = 0.002  # of a life in a round, so that the harmless too are worth felling
_CLEARLY = 1.1  # times the harm, for which a fighter leaves its place
_FALLEN = 0.01  # what the threat of one who is down counts for
_NO_DANGER = 0.25  # what healing counts for, for one who should last the fight anyway


class Threats:
    """How much of one figure's life another takes in a round, by its best attack."""

    def __init__(self, repertoire: Repertoire, profiles: Profiles) -> None:
        self._repertoire = repertoire
        self._profiles = profiles
        self.of = cache(self._find)
        self.rested = cache(self._find_rested)
        self.given_up = cache(self._find_given_up)
        self.is_greater_closer = cache(self._find_greater_closer)
        self.of_shift = cache(self._find_of_shift)

    def in_a_turn(
        self, kit: Figure, form: Figure, victim: Figure, but: Option | None = None
    ) -> float:
        """Return the mean harm of a turn of the best attack that a fighter has now."""
        return victim.life * max(self._share(kit, form, victim, each, but) for each in _PLACES)

    def _share(
        self, kit: Figure, form: Figure, victim: Figure, place: Place, but: Option | None
    ) -> float:
        """Return the share of a victim's life that a turn takes, from one place.

        The attack is picked as if neither had any condition. Each that they have then scales it by
        as much as it would alone: odds for every mix of conditions would never all be known.
        """
        profiles = self._profiles
        plain = profiles.plain(form)
        plain_victim = profiles.plain(victim)
        openings = self._repertoire.openings(kit, plain, plain_victim, place)
        shares = {
            option: prospect.target.toll(victim.life)[0] / ((price and price.share) or 1)
            for option, prospect, price in openings
            if option is not but
        }
        if not any(shares.values()):
            return 0
        best = max(shares, key=shares.__getitem__)
        if best not in self._repertoire.options(plain):  # its lists have changed since
            return shares[best]

        def toll(actor: Figure, target: Figure) -> float:
            prospect = self._repertoire.shared_prospect(best, actor, target, place.distance)
            return prospect.target.toll(victim.life)[0] if prospect else 0

        tolls = [toll(each, plain_victim) for each in profiles.traits(form)]
        tolls += [toll(plain, each) for each in profiles.traits(victim)]
        usual = toll(plain, plain_victim)
        return shares[best] * math.prod(each / usual for each in tolls)

    def _find(self, kit: Figure, form: Figure, victim: Figure) -> float:
        harm = self.in_a_turn(self._repertoire.rested(kit), self.rested(form), victim)
        return max(harm * form.turns_a_round, _LEAST_THREAT * victim.life)

    def _find_greater_closer(
        self, kit: Figure, form: Figure, victim: Figure, distance: int
    ) -> bool:
        """Return whether one that does harm from that far would do clearly more from close by."""
        from_afar = self._share(kit, form, victim, Place(distance, 0, Turn()), None)
        return 0 < _CLEARLY * victim.life * from_afar < self.in_a_turn(kit, form, victim)

    def _find_given_up(self, option: Option, kit: Figure, form: Figure, victim: Figure) -> float:
        """Return the harm in a turn that an option takes from the others, as a thrown axe does."""
        left = self._repertoire.left_after(option, kit, victim)
        if left is kit:
            return 0
        others = self.in_a_turn(kit, form, victim, but=option)
        return max(0, others - self.in_a_turn(left, form, victim))

    def _find_rested(self, form: Figure) -> Figure:
        return self._profiles.form_after(form, self._repertoire.rested(form).as_actor)

    def _find_of_shift(self, shift: Shift, foe: Figure) -> tuple[float, float, float]:
        """Return the shares by which a shift raises the harm dealt and taken, and its rounds."""
        before, after, rounds = shift
        dealt = self.of(after, after, foe) / self.of(before, before, foe)
        taken = self.of(foe, foe, after) / self.of(foe, foe, before)
        if self.rested(after) is self.rested(before):
            rounds = 1 / before.turns_a_round
        return dealt - 1, taken - 1, rounds


class Stakes:
    """A fight as one side sees it, which sets what each change is worth to that side.

    Threats are measured against the first of the other side who still stands.
    """

    __slots__ = ("_friend", "_our_rate", "_share", "_their_rate", "_threats", "foe", "rounds")

    def __init__(
        self, threats: Threats, ours: Sequence[Profile], theirs: Sequence[Profile]
    ) -> None:
        ours = [each for each in ours if not each.is_down] or ours
        theirs = [each for each in theirs if not each.is_down] or theirs
        threat = threats.of
        self._threats = threats
        self._friend = friend = threats.rested(ours[0].form)
        self.foe = foe = threats.rested(theirs[0].form)
        self._our_rate = sum([threat(each.kit, each.form, foe) for each in ours])
        self._their_rate = sum([threat(each.kit, each.form, friend) for each in theirs])
        self._share = self._their_rate / len(ours)  # of that harm, for each of ours
        self.rounds = max(1.0, sum([each.life for each in theirs]) / self._our_rate)

    def of_turn(self, friend: Profile) -> float:
        """Return what one of our turns is worth, spent on its best attack."""
        return self._of_round(friend) / friend.form.turns_a_round

    def of_giving_up(self, option: Option, friend: Profile) -> float:
        """Return what it costs us in the rest of the fight that an option uses something up."""
        harm = self._threats.given_up(option, friend.kit, friend.form, self.foe)
        turns = (self.rounds - 1) * friend.form.turns_a_round
        return harm * turns * self._their_rate / self._our_rate

    def for_enemy(self, fate: Fate, enemy: Profile) -> float:
        """Return what it is worth to us that this should happen to an enemy."""
        threat = self._threats.of(enemy.kit, enemy.form, self._friend)
        if enemy.is_down:
            threat *= _FALLEN
        share, falls = fate.toll(enemy.life)
        worth = share * threat * self.rounds
        if not (fate.cures or fate.delays or fate.shifts or fate.rises):
            return worth
        of_life = self._their_rate / self._our_rate
        missing = enemy.form.life - enemy.life
        besides = -fate.rises * threat * self.rounds
        for gained, chance in fate.cures:
            besides -= chance * min(gained, missing) * of_life
        for turns, chance in fate.delays:
            more = max(0, turns - max(0, enemy.turns_lost)) if turns > 0 else turns
            besides += chance * threat * min(more / enemy.form.turns_a_round, self.rounds)
        for shift, chance in fate.shifts:
            dealt, taken, rounds = self._threats.of_shift(shift, self._friend)
            rounds = min(rounds, enemy.life / self._our_rate, self.rounds - 1)
            besides += chance * rounds * (taken * self._their_rate - dealt * threat)
        return worth + besides * (1 - falls)

    def for_friend(self, fate: Fate, friend: Profile) -> float:
        """Return what it is worth to us that this should happen to one of ours."""
        if fate.is_empty:
            return 0
        of_round = self._of_round(friend)
        share, falls = fate.toll(friend.life)
        worth = -share * max(1, friend.life) - falls * of_round * self.rounds / 2
        if friend.is_down:
            healed = sum(chance * gained for gained, chance in fate.cures)
            lasts = max(1, (friend.life + healed) / self._share)
            return worth + fate.rises * (self._share + of_round * min(lasts, self.rounds))
        if fate.cures:
            missing = friend.form.life - friend.life
            healed = sum(chance * min(gained, missing) for gained, chance in fate.cures)
            is_in_danger = friend.life < self._share * self.rounds
            worth += healed * (1 if is_in_danger else _NO_DANGER)
        for turns, chance in fate.delays:
            worth -= chance * of_round * min(turns / friend.form.turns_a_round, self.rounds)
        for shift, chance in fate.shifts:
            dealt, taken, rounds = self._threats.of_shift(shift, self.foe)
            rounds = min(rounds, friend.life / self._share, self.rounds - 1)
            worth += chance * rounds * (dealt * of_round - taken * self._share)
        return worth

    def _of_round(self, friend: Profile) -> float:
        threat = self._threats.of(friend.kit, friend.form, self.foe)
        return self._their_rate * threat / self._our_rate
