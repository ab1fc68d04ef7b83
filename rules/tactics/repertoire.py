"""What each figure may do, and what may come of it. All of it is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import BEYOND_REACH
from rules.actions.blows import Blow
from rules.actions.sampler import SamplingCup, play_out
from rules.actions.step_effects import stored_form
from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import (
    ActionChoice,
    Tactics,
    Turn,
    fits_in,
    is_allowed,
    is_kept_back,
)
from rules.errors import Cancelled, Refusal
from rules.numbers import Number
from rules.schema.formulas import holds
from rules.sheets.sheet import Game, Sheet
from rules.tactics.endings import endings_of
from rules.tactics.fight_reads import fight_reads
from rules.tactics.options import is_gms_tool, is_offered, ways_of
from rules.tactics.profiles import Figure, Profiles
from rules.tactics.prospects import Prospect, prospect_of, prospect_of_blows
from rules.tactics.role_reads import role_reads

_FAR = 2  # cells; the odds are taken to be the same at any greater distance
_MOST_ENGAGED = 2


class Option(msgspec.Struct, frozen=True, eq=False):
    """An action with its parameters."""

    choice: ActionChoice
    usual: ActionChoice | None  # it is allowed only if it succeeds less often than this
    has_area: bool  # it strikes all who are near
    is_burst: bool  # those are near the actor, and it has no target
    has_shape: bool  # its area has to be placed


class Place(NamedTuple):
    """Where and when an action is tried."""

    distance: int
    engaged: int
    turn: Turn


class Price(NamedTuple):
    """What an allowed action costs."""

    costs: Mapping[str, int]
    share: float  # of a turn


class Opening(NamedTuple):
    """Something that a fighter may do to an enemy."""

    option: Option
    prospect: Prospect
    price: Price | None  # None if only the very sheets can tell whether it is allowed


class Repertoire:
    """The actions of one game's figures, with their checks and their odds."""

    def __init__(self, game: Game, tactics: Tactics, profiles: Profiles) -> None:
        self._tactics = tactics
        self._profiles = profiles
        self._reads = fight_reads(game.system)
        self._turn_start = game.system.turns.turn_start
        self._prices: dict[Hashable, Price | None] = {}
        self._real_prices: dict[Hashable, Price | None] = {}
        self._prospects: dict[Hashable, Prospect | None] = {}
        self.is_cancelled: Callable[[], bool] = bool  # asked before any new odds are worked out
        self._option = cache(Option)
        self.options = cache(self._find_options)
        self.openings = cache(self._find_openings)
        self.aids = cache(self._find_aids)
        self.left_after = cache(self._find_left)
        self.rested = cache(self._find_rested)

    def forget_sheets(self) -> None:
        self._real_prices.clear()
        self.openings.cache_clear()
        self._prices.clear()

    def price(
        self, option: Option, kit: Figure, target: Figure | None, place: Place
    ) -> Price | None:
        """Return what an option costs one figure against another, or None if it is not allowed."""
        distance, engaged, turn = place
        if not self._reads.asks_distance(option.choice.action):
            distance = min(distance, BEYOND_REACH)
        place = Place(distance, min(engaged, _MOST_ENGAGED), turn)
        keys = self._reads.of_price[option.choice.action]
        kit = self._profiles.narrowed(kit, keys)
        target = target and self._profiles.narrowed(target, keys)
        key = option, kit, target, place
        if key not in self._prices:
            other = target.as_target if target else None
            self._prices[key] = self._price(option, kit.as_actor, other, place)
        return self._prices[key]

    def real_price(
        self, option: Option, actor: Sheet, target: Sheet | None, place: Place
    ) -> Price | None:
        """Return what an option costs with these very sheets, or None if it is not allowed."""
        key = option, actor, target, place
        if key not in self._real_prices:
            self._real_prices[key] = self._price(option, actor, target, place)
        return self._real_prices[key]

    def needs_real_sheets(self, option: Option) -> bool:
        return option.choice.action in self._reads.need_real_sheets

    def attempt(self, choice: ActionChoice, actor: Sheet, target: Sheet | None) -> Attempt:
        """Return an attempt on someone, who for an action with no target is only in its area."""
        attempt = replace(self._tactics.attempt(choice.action, actor), params=choice.params)
        if target and attempt.spec.target == "none":
            return replace(attempt, others=(target,))
        return replace(attempt, target=target)

    def attempt_like(self, attempt: Attempt, actor: Figure, target: Figure) -> Attempt:
        """Return an attempt as two figures would make it, with nothing else of its situation."""
        choice = self._tactics.choice(attempt.action, attempt.params)
        return self._between(
            choice, actor, target, self.as_far_as(attempt.action, attempt.distance)
        )

    def as_far_as(self, action: str, distance: Number) -> int:
        """Return the distance at which an action's odds are worked out, for some real one."""
        return min(int(distance), _FAR) if action in self._reads.ranging else 1

    def _between(
        self, choice: ActionChoice, actor: Figure, target: Figure | None, distance: int
    ) -> Attempt:
        attempt = self.attempt(choice, actor.as_actor, target.as_target if target else None)
        return replace(attempt, distance=distance, engaged=int(distance == 1))

    def prospect(
        self, choice: ActionChoice, actor: Figure, target: Figure | None, distance: int
    ) -> Prospect | None:
        """Return what may come of an action, or None if the rules refuse to play it."""
        distance = self.as_far_as(choice.action, distance)
        key = choice, actor, target, distance
        if key not in self._prospects:
            if self.is_cancelled():
                raise Cancelled
            found = None  # and nothing is kept if the odds of one of its blows are cancelled
            with suppress(Refusal):
                found = self._find_prospect(choice, actor, target, distance)
            self._prospects[key] = found
        return self._prospects[key]

    def _find_prospect(
        self, choice: ActionChoice, actor: Figure, target: Figure | None, distance: int
    ) -> Prospect:
        attempt = self._between(choice, actor, target, distance)
        if target and attempt.blows and all(each.action for each in attempt.blows):
            made = (self._choice_of(each, attempt) for each in attempt.blows if each.targets)
            blows = [self._narrowed_prospect(each, actor, target, distance) for each in made]
            return prospect_of_blows(attempt, list(filter(None, blows)), target)
        endings = endings_of(attempt, self._reads.of_fates)
        return prospect_of(self._profiles, attempt, endings, actor, target)

    def _choice_of(self, blow: Blow, attempt: Attempt) -> ActionChoice:
        """Return a blow as an action of its own, without the parameters that change nothing."""
        item_param = attempt.actor.game.system.actions[blow.action].item_param
        item = {item_param: [blow.item]} if item_param and blow.item else {}
        alone = replace(attempt, action=blow.action, params=item)
        usual = alone.scope.params.value
        others = {
            key: value
            for key, value in blow.params
            if value != stored_form(alone.fields[key], usual(key) or 0)
        }
        return self._tactics.choice(blow.action, item | others)

    def played(self, attempt: Attempt) -> Sheet:
        """Return the actor's sheet after one playing of an attempt, with dice of its own."""
        with suppress(Refusal):
            return play_out(attempt, SamplingCup(Random(0)))[0][0]
        return attempt.actor

    def _find_left(self, option: Option, kit: Figure, target: Figure) -> Figure:
        """Return the kit with which a fighter begins its next turn, after a trial of an option."""
        sheet = self.played(self._between(option.choice, kit, target, 1))
        return self.rested(self._profiles.after(kit, sheet).kit)

    def after_own(self, action: str, sheet: Sheet) -> Sheet:
        """Return a sheet after an action that runs by itself, if the game names one."""
        return self.played(self._tactics.attempt(action, sheet)) if action else sheet

    def _find_rested(self, kit: Figure) -> Figure:
        """Return a figure as it will be when it next can act, with its turn begun."""
        able = self._profiles.able(kit)
        return self._profiles.after(able, self.after_own(self._turn_start, able.as_actor)).kit

    def _find_options(self, form: Figure) -> tuple[Option, ...]:
        options = []
        for action, spec in self._reads.actions.items():
            if spec.target != "required" and is_gms_tool(spec):
                continue
            has_area = bool(spec.area and spec.area.struck)
            is_burst = has_area and spec.target == "none"
            if spec.target == "none" and spec.area and not is_burst:
                continue
            with suppress(Refusal):
                for params, usual in ways_of(self._tactics.attempt(action, form.as_actor)):
                    choice = self._tactics.choice(action, params)
                    plain = None if usual is None else self._tactics.choice(action, usual)
                    has_shape = self.attempt(choice, form.as_actor, None).shape is not None
                    options.append(self._option(choice, plain, has_area, is_burst, has_shape))
        return tuple(options)

    def _find_openings(
        self, kit: Figure, form: Figure, target: Figure, place: Place
    ) -> tuple[Opening, ...]:
        """Return what a fighter may do from there that could be bad for an enemy."""
        return tuple(self._openings(kit, form, target, place))

    def _openings(
        self, kit: Figure, form: Figure, target: Figure, place: Place
    ) -> Iterator[Opening]:
        for option in self.options(kit):
            if self._is_untargeted(option) and not option.is_burst:
                continue
            price = None
            if not self.needs_real_sheets(option):
                price = self.price(option, kit, target, place)
                if price is None:
                    continue
            elif not is_offered(self.attempt(option.choice, kit.as_actor, None)):
                continue
            actor = form if option in self.options(form) else kit  # its lists have changed since
            prospect = self.shared_prospect(option, actor, target, place.distance)
            if prospect and prospect.target.may_hinder:
                yield Opening(option, prospect, price)

    def shared_prospect(
        self, option: Option, actor: Figure, target: Figure | None, distance: int
    ) -> Prospect | None:
        """Return an option's prospect, unless it is no fighter's to pick."""
        prospect = self._narrowed_prospect(option.choice, actor, target, distance)
        if prospect and option.usual:
            usual = self._narrowed_prospect(option.usual, actor, target, distance)
            return prospect if usual and prospect.success < usual.success - 0.01 else None
        return prospect

    def _narrowed_prospect(
        self, choice: ActionChoice, actor: Figure, target: Figure | None, distance: int
    ) -> Prospect | None:
        """Return a prospect, worked out once for all who differ in nothing that the action reads.

        A wizard's blessing makes no difference to the odds of a troll's bite. But whether the
        target has a condition already does, to an action that would put that on.
        """
        system = actor.game.system
        if target is None or not system.actions[choice.action].steps:
            return self.prospect(choice, actor, target, distance)
        reads = role_reads(system, choice.action)
        plainer = self._profiles.narrowed(target, reads.target)
        actor = self._profiles.narrowed(actor, reads.actor)
        prospect = self.prospect(choice, actor, plainer, distance)
        left_out = set(target.applied).difference(plainer.applied)
        shifts = prospect.target.shifts if prospect else ()
        if any(left_out.intersection(shift.after.applied) for shift, _ in shifts):
            return self.prospect(choice, actor, target, distance)
        return prospect

    def _find_aids(
        self, form: Figure, patient: Figure, foe: Figure, is_self: bool
    ) -> tuple[tuple[Option, Prospect], ...]:
        """Return what a figure could do that might be good for an ally, or for itself."""
        aids = []
        for option in self.options(form):
            spec = self._reads.actions[option.choice.action]
            if is_gms_tool(spec) or not self._could_be_done(option, form):
                continue
            if spec.target == "required" and (is_self or self._is_attack(option, form, foe)):
                continue
            if is_self:
                prospect = self.shared_prospect(option, patient, None, 0)
            elif spec.target != "none" or option.is_burst:
                prospect = self.shared_prospect(option, form, patient, 1)
            else:
                continue
            fate = prospect and (prospect.actor if is_self else prospect.target)
            if prospect and fate and fate.may_help:
                aids.append((option, prospect))
        return tuple(aids)

    def _could_be_done(self, option: Option, form: Figure) -> bool:
        """Return whether an option is offered and planned, and not kept for others' turns."""
        attempt = self.attempt(option.choice, form.as_actor, None)
        with suppress(Refusal):  # its costs need a target
            if is_kept_back(attempt) or not holds(attempt.spec.planned, attempt.scope):
                return False
        return is_offered(attempt)

    def _is_attack(self, option: Option, form: Figure, foe: Figure) -> bool:
        """Return whether any way of an action would wound a foe, so that it helps no ally."""
        form, foe = self._profiles.plain(form), self._profiles.plain(foe)
        ways = (each for each in self.options(form) if each.choice.action == option.choice.action)
        prospects = (self.prospect(each.choice, form, foe, 1) for each in ways)
        return any(each and each.target.wounds for each in prospects)

    def _is_untargeted(self, option: Option) -> bool:
        return self._reads.actions[option.choice.action].target == "none"

    def _price(
        self, option: Option, actor: Sheet, target: Sheet | None, place: Place
    ) -> Price | None:
        attempt = self.attempt(option.choice, actor, target)
        attempt = replace(attempt, distance=place.distance, engaged=place.engaged)
        attempt = place.turn.telling(attempt)
        with suppress(Refusal):
            if is_offered(attempt) and fits_in(place.turn, attempt) and is_allowed(attempt):
                share = _share_of_turn(attempt)
                if sum(map(bool, attempt.costs.values())) > 1:
                    # The first of an action's several attacks pays for the action as well.
                    then = place.turn.after(option.choice, attempt.costs)
                    if fits_in(then, again := then.telling(attempt)):
                        share = min(share, _share_of_turn(again))
                return Price(attempt.costs, share)
        return None


def _share_of_turn(attempt: Attempt) -> float:
    allowance = turn_allowance(attempt.actor)
    shares = (cost / max(1, allowance[part]) for part, cost in attempt.costs.items())
    return max(shares, default=1)
