"""Runs an action that a system file describes, yielding the same requests as Python would."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from rules.actions.requests import (
    Action,
    ClearCondition,
    Effect,
    Outcome,
    Retry,
    Roll,
    Ruling,
    Say,
    SetCondition,
    SetValue,
)
from rules.dice.evaluate import Scope, Value, as_number
from rules.dice.prepare import prepare
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.sheet import Applied, Sheet, Values, item_problems, item_summary
from rules.spec import (
    ActionSpec,
    ChangeStep,
    ConditionStep,
    Field,
    ResultStep,
    RetryStep,
    RollStep,
    SayStep,
    holds,
)

MODIFIER = Field(label="modifier", help="A one-off bonus or penalty for this action.")


@dataclass(frozen=True, eq=False)
class Attempt:
    """An action's inputs. With the answers to its requests, they settle all that happens."""

    action: str
    actor: Sheet
    target: Sheet | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    _rolls: dict[Hashable, Roll] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def spec(self) -> ActionSpec:
        actions = self.actor.game.system.actions
        if self.action not in actions:
            offered = [key for key, action in actions.items() if action.offered]
            hint = suggest(self.action, offered) or f" Its actions are: {', '.join(offered)}."
            raise Refusal(f"{self.actor.game.system.name} has no action “{self.action}”.{hint}")
        return actions[self.action]

    @property
    def fields(self) -> dict[str, Field]:
        return {**self.spec.params, "modifier": MODIFIER}

    @cached_property
    def cast(self) -> dict[str, Sheet]:
        """Who takes part, by role."""
        if self.spec.target == "required" and self.target is None:
            raise Refusal(f"{self.spec.label} needs a target.")
        target = self.target or (self.actor if self.spec.target == "self" else None)
        if target is None or self.spec.target == "none":
            return {"actor": self.actor}
        return {"actor": self.actor, "target": target}

    @cached_property
    def scope(self) -> _Names:
        names: dict[str, Value] = {**self.cast, "rule": self.actor.game.rules}
        names["targeted"] = int("target" in self.cast)
        for key, param in self.fields.items():
            if param.type == "items":
                names[key] = tuple(self.picked(key))
            elif param.type == "item":
                if not (picked := self.picked(key)):
                    raise Refusal(f"{self.actor.name} has no {param.label.lower()} to use.")
                names[key] = picked[0]
        return _Names(names, Values(self.fields, self.params, {}))

    @property
    def title(self) -> str:
        return self.spec.title.fill(self.scope)

    def options(self, key: str) -> list[Values]:
        """The actor's items that a parameter can pick from."""
        param = self.fields[key]
        return [item for item in self.actor.items(param.of) if holds(param.where, item)]

    def picked(self, key: str) -> list[Values]:
        options = self.options(key)
        if not (wanted := self.params.get(key)):
            return options[:1] if self.fields[key].type == "item" else []
        by_name = {item.name.casefold(): item for item in reversed(options)}
        picked = []
        for name in [wanted] if isinstance(wanted, str) else wanted:
            if (item := by_name.get(name.casefold())) is None:
                item = by_name.get(name.casefold().replace("_", " "))
            if item is None:
                raise Refusal(f"{self.actor.name} has no “{name}” for {self.spec.label}.")
            picked += [item] * (item not in picked)
        return picked

    def summaries(self) -> list[str]:
        """What each picked item does."""
        lists = {key: self.actor.specs[param.of] for key, param in self.fields.items() if param.of}
        return [
            f"{item.name}: {item_summary(lists[key], item)}"
            for key in lists
            for item in self.picked(key)
        ]

    def objections(self) -> list[str]:
        """Why the rules would not allow it. The GM may go ahead anyway."""
        found = []
        if stopped := self.actor.stopped_by:
            found.append(f"{self.actor.name} is {stopped.lower()} and cannot act.")
        for key, param in self.fields.items():
            for item in self.picked(key) if param.of else ():
                found += item_problems(self.actor.specs[param.of], item)
        return found + [problem.message for problem in self.scope.params.field_problems()]

    def play(self) -> Action[Outcome]:
        scope = self.scope
        effects: list[Effect] = []
        for step in self.spec.steps:
            if not holds(step.when, scope):
                continue
            match step:
                case RollStep():
                    scope = scope.knowing({step.name: (yield self._roll(step, scope))})
                case ResultStep():
                    ruling = Ruling(step.label, step.value.number(scope), step.type == "flag")
                    scope = scope.knowing({step.name: (yield ruling)})
                case RetryStep():
                    scope = scope.knowing(dict((yield Retry(partial(self._retried, step, scope)))))
                case SayStep():
                    yield Say(partial(step.text.fill, scope))
                case _:
                    effects.append(_effect(step, scope))
                    scope = scope.changed(effects[-1])
        damage = as_number(scope.find("damage") or 0)
        return Outcome(holds(self.spec.success, scope), damage, tuple(effects))

    def _roll(self, step: RollStep, scope: _Names) -> Roll:
        # The odds replay an action hundreds of times, and binding is most of a roll's cost.
        who, label = scope.sheet(step.by).who, step.label.fill(scope)
        key = (step.dice, who.key, label, *map(scope.find, step.dice.reads))
        if key not in self._rolls:
            self._rolls[key] = Roll(label, prepare(step.dice.tree, scope), who)
        return self._rolls[key]

    def _retried(
        self, step: RetryStep, scope: _Names
    ) -> Action[tuple[tuple[str, Number], ...] | None]:
        totals = {}
        for each in step.steps:
            if holds(each.when, scope):
                totals[each.name] = yield self._roll(each, scope)
                scope = scope.knowing(totals)
        return tuple(totals.items()) if holds(step.until, scope) else None


class _Names(Scope):
    """What the steps so far have named, over the action's parameters. Immutable."""

    def __init__(self, names: Mapping[str, Value], params: Values) -> None:
        self._names = names
        self.params = params

    def find(self, key: str) -> Value | None:
        return self._names[key] if key in self._names else self.params.find(key)

    def keys(self) -> Iterable[str]:
        return [*self._names, *self.params.keys()]

    def label(self, key: str) -> str:
        return self.params.label(key)

    def sheet(self, role: str) -> Sheet:
        if not isinstance(found := self._names.get(role), Sheet):
            raise Refusal(f"This action has no {role}.")
        return found

    def knowing(self, more: Mapping[str, Value]) -> _Names:
        return _Names({**self._names, **more}, self.params)

    def changed(self, effect: Effect) -> _Names:
        # By key, not by role: a healer may be their own target.
        sheets = ((role, each) for role, each in self._names.items() if isinstance(each, Sheet))
        return self.knowing({r: effect.apply(s) for r, s in sheets if s.who.key == effect.who})


def _effect(step: ChangeStep | ConditionStep, scope: _Names) -> Effect:
    sheet = scope.sheet(step.who)
    if isinstance(step, ConditionStep):
        if step.remove:
            return ClearCondition(sheet.who.key, step.name.fill(scope))
        rounds = int(step.rounds.number(scope)) if step.rounds else 0
        return SetCondition(sheet.who.key, Applied(step.name.fill(scope), max(rounds, 0) or None))
    if step.field not in sheet.specs:
        raise Refusal(f"There is no field @{step.field}.{suggest(step.field, sheet.specs, '@')}")
    return SetValue(sheet.who.key, step.field, step.to.number(scope))
