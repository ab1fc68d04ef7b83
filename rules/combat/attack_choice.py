"""How a fighter that nobody steers picks its attack: the one that does most harm on average."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from random import Random
from typing import Any, NamedTuple

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import DoorState
from rules.actions.odds import action_odds
from rules.actions.sampler import CachedAction
from rules.combat.allowance import turn_allowance
from rules.combat.turn_actions import counts_its_uses
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.formulas import holds
from rules.sheets.sheet import Sheet

_MOST_CHOICES = 12  # of weapons for one action
_FAR = 2  # cells; the odds are taken to be the same at any greater distance
_READYING_TRIALS = 4
_REACTION = "reaction"  # is kept for others' turns, even if a game does not say so


class ActionChoice(msgspec.Struct, frozen=True, eq=False):
    """An action and its parameters. A `Tactics` makes each once, so it can key a cache."""

    action: str
    params: Mapping[str, Any]


class Attack(NamedTuple):
    """The attack that a fighter would choose."""

    choice: ActionChoice
    mean_damage: float
    costs: Mapping[str, int]


class Turn(NamedTuple):
    """How a fighter's turn stands, and what else its attacks can read. It can key a cache."""

    spent: tuple[tuple[str, int], ...] = ()  # of its allowance
    last_attack: str = ""  # the action that it did last in this turn, if any
    card: int = 0
    linked: tuple[Sheet, ...] = ()
    shared: Sheet | None = None
    occasion: str = ""  # it is no turn of its own, but an opportunity of this kind

    def paid(self, costs: Mapping[str, int]) -> "Turn":
        """Return the turn once these costs are paid as well."""
        spent = dict(self.spent)
        for part, cost in costs.items():
            spent[part] = spent.get(part, 0) + cost
        return self._replace(spent=tuple(spent.items()))

    def after(self, choice: ActionChoice, costs: Mapping[str, int]) -> "Turn":
        return Turn(self.paid(costs).spent, choice.action, self.card, self.linked, self.shared)

    def telling(self, attempt: Attempt) -> Attempt:
        """Return the fighter's attempt with all this filled in."""
        who = attempt.actor.who.id
        return replace(
            attempt,
            spent={who: dict(self.spent)},
            cards={who: self.card},
            linked=self.linked,
            shared=self.shared,
            occasion=self.occasion,
        )


class Readying(NamedTuple):
    """An action that readies a weapon, such as reloading, and a sheet that it can lead to."""

    choice: ActionChoice
    ready: Sheet


class _Worth(NamedTuple):
    """How good an attack is. The greater is the better."""

    mean_damage: float
    kill_chance: float
    name: tuple[str, ...] = ()  # settles a tie the same way, whatever was asked before


_UNTRIED = _Worth(math.inf, 0)
_HARMLESS = _Worth(0, 0)


class Tactics:
    """Chooses attacks, and remembers their odds.

    Odds are slow, so they are worked out once for each kind of attacker and target, near and far.
    `stand_in` gives the one sheet that stands for all of a kind.
    """

    def __init__(self, span: Number, clock: int, stand_in: Callable[[Sheet], Sheet]) -> None:
        self._span = span
        self.clock = clock
        self._stand_in = stand_in
        self._worths: dict[Hashable, _Worth] = {}
        self._choices: dict[tuple[str, str], ActionChoice] = {}

    def choice(self, action: str, params: Mapping[str, Any]) -> ActionChoice:
        """Return the one `ActionChoice` for this action with these parameters."""
        return self._choices.setdefault((action, repr(params)), ActionChoice(action, params))

    def best_attack(
        self, actor: Sheet, target: Sheet, distance: int, engaged: int, turn: Turn
    ) -> Attack | None:
        """Return the most harmful attack that the rules and the turn allow, if any does harm."""
        situation = turn.telling(
            replace(self.attempt("", actor), target=target, distance=distance, engaged=engaged)
        )
        kinds = self._stand_in(actor), self._stand_in(target), min(distance, _FAR)
        known = {
            choice: self._worths.get((kinds, choice), _UNTRIED)
            for choice in self._attack_choices(situation)
        }
        best = None
        best_worth = _HARMLESS
        # The best so far come first, so that the rest need not be looked at.
        for choice in sorted(known, key=known.__getitem__, reverse=True):
            worth = known[choice]
            if worth <= best_worth:
                break
            attempt = replace(situation, action=choice.action, params=choice.params)
            with suppress(Refusal):
                if not (fits_in(turn, attempt) and is_allowed(attempt)):
                    continue
                if worth is _UNTRIED:
                    worth = _worth_of(attempt, *kinds)
                    self._worths[kinds, choice] = worth
                if worth > best_worth:
                    best = Attack(choice, worth.mean_damage, attempt.costs)
                    best_worth = worth
        return best

    def mean_damage(self, choice: ActionChoice, attempt: Attempt) -> float:
        """Return the harm that an attack does on average."""
        assert attempt.target is not None
        near = min(int(attempt.distance), _FAR)
        kinds = self._stand_in(attempt.actor), self._stand_in(attempt.target), near
        if (kinds, choice) not in self._worths:
            self._worths[kinds, choice] = _HARMLESS
            with suppress(Refusal):
                self._worths[kinds, choice] = _worth_of(attempt, *kinds)
        return self._worths[kinds, choice].mean_damage

    def is_spent(self, actor: Sheet, turn: Turn) -> bool:
        """Return whether it is plain, without a look at any target, that no attack can follow."""
        system = actor.game.system
        if not turn.last_attack or any(counts_its_uses(system, each) for each in system.actions):
            return False
        spent = dict(turn.spent)
        return all(spent.get(part, 0) >= most for part, most in turn_allowance(actor).items())

    def counted(
        self, choice: ActionChoice, actor: Sheet, target: Sheet | None, turn: Turn
    ) -> Sheet:
        """Return a fighter's sheet with an action counted, if the action keeps its own count."""
        if not counts_its_uses(actor.game.system, choice.action):
            return actor
        return self.after(choice, actor, target, turn)

    def after(self, choice: ActionChoice, actor: Sheet, target: Sheet | None, turn: Turn) -> Sheet:
        """Return a fighter's sheet after one trial of an action, with dice of its own."""
        attempt = replace(self.attempt(choice.action, actor), params=choice.params)
        trial = CachedAction(turn.telling(replace(attempt, target=target, distance=1)))
        with suppress(Refusal):
            return trial.play(Random(0))[0][0]
        return actor

    def readyings(self, actor: Sheet) -> list[Readying]:
        """Return what a fighter could do to ready a weapon, and what could come of it.

        Each is tried a few times with dice of its own, since it may take a roll.
        """
        found = []
        for action, spec in actor.actions().items():
            with suppress(Refusal):
                if spec.readies and is_allowed(attempt := self.attempt(action, actor)):
                    trial = CachedAction(attempt)
                    dice = Random(0)
                    results = (trial.play(dice)[0][0] for _ in range(_READYING_TRIALS))
                    choice = self.choice(action, {})
                    found += [Readying(choice, ready) for ready in dict.fromkeys(results)]
        return found

    def door_opening(self, actor: Sheet, door: DoorState) -> ActionChoice | None:
        """Return the action by which a fighter may try such a door, if the game has one."""
        action = actor.game.system.turns.open_door
        if action and is_allowed(replace(self.attempt(action, actor), door=door)):
            return self.choice(action, {})
        return None

    def costs(self, choice: ActionChoice, actor: Sheet) -> Mapping[str, int]:
        """Return what an action without a target costs."""
        return replace(self.attempt(choice.action, actor), params=choice.params).costs

    def attempt(self, action: str, actor: Sheet) -> Attempt:
        """Return an attempt in this fight, with nothing yet of its target or its parameters."""
        return Attempt(action, actor, clock=self.clock, span=self._span, fighting=True)

    def _attack_choices(self, situation: Attempt) -> Iterator[ActionChoice]:
        """Yield each action that needs a target, with each weapon that it could be made with."""
        for action, spec in situation.actor.actions().items():
            if spec.target == "required" and not (spec.area and spec.area.struck):
                weapons = _weapon_options(replace(situation, action=action))
                for picked in islice(product(*weapons.values()), _MOST_CHOICES):
                    yield self.choice(action, dict(zip(weapons, picked, strict=True)))


def _weapon_options(attempt: Attempt) -> dict[str, list[Any]]:
    """Return the values that are worth trying for each parameter that picks a weapon."""
    exchange = attempt.actor.game.system.turns.exchange
    options: dict[str, list[Any]] = {}
    for name, field in attempt.spec.params.items():
        if field.type in ("item", "items") and (items := attempt.options(name)):
            options[name] = [[item.name] for item in items]
            if field.type == "items":
                options[name].insert(0, [])
        elif (
            exchange
            and (attempt.action, name) == (exchange.like, exchange.choice)
            and field.choices
        ):
            options[name] = field.choices
    return options


def fits_in(turn: Turn, attempt: Attempt) -> bool:
    """Return whether a fighter has what an attack costs, and may make it after its last.

    An attack that nothing limits is made once. One that has no `costs` stands outside the game's
    allowance, so it is not mixed with those that have.
    """
    system = attempt.actor.game.system
    costs = {part: cost for part, cost in attempt.costs.items() if cost}
    if turn.last_attack:
        is_limited = costs or counts_its_uses(system, attempt.action)
        is_alike = bool(attempt.spec.costs) == bool(system.actions[turn.last_attack].costs)
        if not (is_limited and is_alike):
            return False
    if attempt.answered is None if turn.occasion else is_kept_back(attempt):
        return False
    allowance = turn_allowance(attempt.actor)
    spent = dict(turn.spent)
    return all(spent.get(part, 0) + cost <= allowance[part] for part, cost in costs.items())


def is_kept_back(attempt: Attempt) -> bool:
    """Return whether an attempt costs something that a fighter keeps for others' turns."""
    kept = *attempt.actor.game.system.turns.any_time, _REACTION
    return any(cost and part in kept for part, cost in attempt.costs.items())


def is_allowed(attempt: Attempt) -> bool:
    """Return whether a fighter that nobody steers may make an attempt."""
    planned = attempt.spec.planned
    if planned is not None and not holds(planned, attempt.scope):
        return False
    return not (attempt.unmet() or attempt.objections())


def _worth_of(attempt: Attempt, actor: Sheet, target: Sheet, distance: int) -> _Worth:
    engaged = 1 if distance < _FAR else 0
    usual = replace(attempt, actor=actor, target=target, distance=distance, engaged=engaged)
    odds = action_odds(replace(usual, spent={}, cards={}, linked=(), shared=None))
    if not (odds.damage.mean or odds.kill):
        return _HARMLESS
    return _Worth(odds.damage.mean, odds.kill, name=(attempt.action, repr(attempt.params)))
