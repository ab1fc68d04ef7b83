"""What an action may do to those in it, boiled down to what decides a fight."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.happenings import Happening, Place
from rules.actions.sampler import SamplingCup, play_out
from rules.combat.allowance import turn_allowance
from rules.sheets.sheet import Sheet
from rules.tactics.endings import Ending, endings_of
from rules.tactics.fight_reads import fight_reads
from rules.tactics.profiles import Figure, Profiles, life_of, turns_lost

T = TypeVar("T")
Chances = tuple[tuple[T, float], ...]
_WOUND = 1 / 3  # of a life, in a game without hit points, for harm that does not fell


class Shift(NamedTuple):
    """A change of form, such as a blessing or a lowered guard."""

    before: Figure
    after: Figure
    rounds: float  # that it lasts, if it says so


@dataclass(frozen=True, eq=False)
class Fate:
    """The chances of what an action does to one fighter."""

    wounds: tuple[tuple[float, float], ...] = ()  # life lost, infinite if it falls, with its chance
    cures: tuple[tuple[float, float], ...] = ()  # life gained
    rises: float = 0  # the chance that one who is down can act again
    delays: tuple[tuple[float, float], ...] = ()  # turns lost, or won if negative
    shifts: tuple[tuple[Shift, float], ...] = ()
    _tolls: dict[float, tuple[float, float]] = field(default_factory=dict)

    @cached_property
    def is_empty(self) -> bool:
        return not (self.wounds or self.cures or self.rises or self.delays or self.shifts)

    @cached_property
    def may_hinder(self) -> bool:
        return bool(self.wounds or self.shifts) or any(turns > 0 for turns, _ in self.delays)

    @cached_property
    def wins_turns(self) -> bool:
        return any(turns < 0 for turns, _ in self.delays)

    @cached_property
    def may_help(self) -> bool:
        return bool(self.cures or self.rises or self.shifts) or self.wins_turns

    def toll(self, life: float) -> tuple[float, float]:
        """Return the mean share that it takes of that much life, and the chance that it is all."""
        toll = self._tolls.get(life)
        if toll is None:
            left = max(life, 1e-6)
            share = sum(chance * min(1, lost / left) for lost, chance in self.wounds)
            toll = share, sum(chance for lost, chance in self.wounds if lost >= left)
            self._tolls[life] = toll
        return toll


class Prospect(msgspec.Struct, frozen=True, eq=False):
    """What may come of an action, for the one who does it and the one to whom it is done."""

    actor: Fate
    target: Fate  # empty if that is the actor
    success: float
    damage: float  # the mean
    uses_up: bool  # it leaves the actor with other things to fight with than it had
    usual: Sheet  # the actor's, after one trial


def prospect_of(
    profiles: Profiles,
    attempt: Attempt,
    endings: Sequence[Ending],
    actor: Figure,
    target: Figure | None,
) -> Prospect:
    """Sum up the endings of an attempt by one figure on another, or on nobody else."""
    own = attempt.actor
    (usual, *_), happenings = play_out(attempt, SamplingCup(Random(0)))
    fate = _fate(profiles, target, target.as_target, endings, True) if target else Fate()
    harms = endings
    if target and fate.is_empty and (later := _first_strike(target.as_target, happenings)):
        fate = _fate(profiles, target, target.as_target, later, True)
        harms = later
    return Prospect(
        actor=_fate(profiles, actor, own, endings, is_aimed_at=False),
        target=fate,
        success=sum(each.chance for each in endings if each.outcome.success),
        damage=sum(each.chance * float(each.outcome.damage) for each in harms),
        uses_up=_uses_up(own, usual),
        usual=usual,
    )


def prospect_of_blows(attempt: Attempt, blows: Sequence[Prospect], target: Figure) -> Prospect:
    """Sum up an attempt from the prospects of its blows, as if none bore on the next.

    Weighing them as one would take far longer, and most of them are known already.
    """
    (usual, *_), _ = play_out(attempt, SamplingCup(Random(0)))
    return Prospect(
        actor=_together([each.actor for each in blows], life_of(attempt.actor)),
        target=_together([each.target for each in blows], target.life),
        success=1 - math.prod(1 - each.success for each in blows),
        damage=sum(each.damage for each in blows),
        uses_up=_uses_up(attempt.actor, usual),
        usual=usual,
    )


def _uses_up(before: Sheet, after: Sheet) -> bool:
    means = fight_reads(before.game.system).of_checks - {"hp"}
    return any(after.stored.get(key) != before.stored.get(key) for key in means)


def _together(fates: Sequence[Fate], life: float) -> Fate:
    """Return the fate of one with that much life, who meets all of these."""
    return Fate(
        wounds=_sums([each.wounds for each in fates], life),
        cures=_sums([each.cures for each in fates], math.inf),
        rises=1 - math.prod(1 - each.rises for each in fates),
        delays=_at_least_once(pair for each in fates for pair in each.delays),
        shifts=_at_least_once(pair for each in fates for pair in each.shifts),
    )


def _sums(parts: Iterable[Chances[float]], most: float) -> Chances[float]:
    """Return the chances of each sum above 0. From `most` on, a sum is infinite."""
    sums = {0.0: 1.0}
    for part in parts:
        amounts = [*part, (0, 1 - sum(chance for _, chance in part))]
        later: dict[float, float] = defaultdict(float)
        for (before, chance), (amount, share) in product(sums.items(), amounts):
            later[before + amount if before + amount < most else math.inf] += chance * share
        sums = later
    return tuple((total, chance) for total, chance in sums.items() if total and chance > 0)


def _at_least_once(tries: Iterable[tuple[T, float]]) -> Chances[T]:
    never: dict[T, float] = {}
    for what, chance in tries:
        never[what] = never.get(what, 1) * (1 - chance)
    return tuple((what, 1 - chance) for what, chance in never.items())


def _first_strike(victim: Sheet, happenings: Iterable[Happening]) -> list[Ending]:
    """Return how it ends for one who starts a turn in the area that an action leaves, if any."""
    for each in happenings:
        if isinstance(each, Place) and each.action and each.on_turn:
            strike = Attempt(each.action, victim, params=each.params, fighting=True)
            return endings_of(strike, fight_reads(victim.game.system).of_fates)
    return []


def _fate(
    profiles: Profiles, figure: Figure, before: Sheet, endings: Iterable[Ending], is_aimed_at: bool
) -> Fate:
    wounds: dict[float, float] = defaultdict(float)
    cures: dict[float, float] = defaultdict(float)
    delays: dict[float, float] = defaultdict(float)
    shifts: dict[Shift, float] = defaultdict(float)
    rises = 0.0
    lost_before = turns_lost(before)
    form = profiles.form_after(figure, before)
    has_hit_points = before.game.system.has_hit_points
    for after, is_turned, is_hit, chance in _alike(before.who.id, endings):
        if after is before and not (is_turned or is_hit):
            continue
        lost = math.inf if is_turned else turns_lost(after)
        gained = life_of(after) - life_of(before)
        if lost == math.inf:
            if lost_before < math.inf or gained < 0 or after.out != before.out:
                wounds[math.inf] += chance
            elif gained > 0:
                cures[gained] += chance
            continue
        if not is_aimed_at and after.applied != before.applied:
            lost -= _turns_added(before, after)
        if is_aimed_at and is_hit and not has_hit_points:
            gained = -_WOUND
        if gained:
            (cures if gained > 0 else wounds)[abs(gained)] += chance
        if lost_before == math.inf:
            rises += chance
        elif lost != lost_before:
            delays[lost - lost_before] += chance
        if after.taking_turns:
            continue  # its lost turn is most of what such a condition does
        changed = profiles.form_after(figure, after)
        if changed is not form:
            shifts[Shift(form, changed, _rounds_of_change(before, after))] += chance
    return Fate(
        tuple(wounds.items()),
        tuple(cures.items()),
        rises,
        tuple(delays.items()),
        tuple(shifts.items()),
    )


def _turns_added(before: Sheet, after: Sheet) -> float:
    """Return how much of a turn a greater allowance is worth, by the part that has grown least."""
    any_time = before.game.system.turns.any_time
    now = turn_allowance(after)
    parts = ((part, most) for part, most in turn_allowance(before).items() if part not in any_time)
    return min((now[part] / most - 1 for part, most in parts if 0 < most < now[part]), default=0)


def _alike(who: int, endings: Iterable[Ending]) -> list[tuple[Sheet, bool, bool, float]]:
    """Merge the endings for one fighter: its sheet, whether it is turned, and whether it is hit."""
    sheets: dict[Hashable, Sheet] = {}
    chances: dict[tuple[Hashable, bool, bool], float] = defaultdict(float)
    for ending in endings:
        sheet = ending.sheets[who]
        sheets.setdefault(sheet.state, sheet)
        chances[sheet.state, who in ending.turned, ending.outcome.damage > 0] += ending.chance
    return [
        (sheets[state], turned, hit, chance) for (state, turned, hit), chance in chances.items()
    ]


def _rounds_of_change(before: Sheet, after: Sheet) -> float:
    """Return how long the conditions last that were put on or taken off, if they all say so."""
    changed = set(after.applied) ^ set(before.applied)
    system = after.game.system
    lengths = (
        held.rounds or (1 if system.condition(held.name).takes_turns else math.inf)
        for held in changed
    )
    return max(lengths, default=math.inf)
