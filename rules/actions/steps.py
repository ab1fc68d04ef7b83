"""Runs an action that a system file describes, yielding the same requests as Python would."""

from collections.abc import Hashable
from functools import partial

from rules.actions.names import Names
from rules.actions.requests import (
    Action,
    ClearCondition,
    Effect,
    Outcome,
    Retry,
    Roll,
    Rule,
    Ruling,
    Say,
    SetCondition,
    SetText,
    SetValue,
)
from rules.dice.evaluate import as_number
from rules.dice.prepare import prepare
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.sheet import Applied
from rules.spec import (
    ActionSpec,
    ChangeStep,
    ConditionStep,
    ResultStep,
    RetryStep,
    RollStep,
    SayStep,
    holds,
)


class Steps(Rule):
    def __init__(self, spec: ActionSpec, scope: Names) -> None:
        self._spec, self._scope = spec, scope
        self._rolls: dict[Hashable, Roll] = {}

    def play(self) -> Action[Outcome]:
        scope = self._scope
        effects: list[Effect] = []
        for step in self._spec.steps:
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
        return Outcome(holds(self._spec.success, scope), damage, tuple(effects))

    def _roll(self, step: RollStep, scope: Names) -> Roll:
        # The odds replay an action hundreds of times, and binding is most of a roll's cost.
        who, label = scope.sheet(step.by).who, step.label.fill(scope)
        key = (step.dice, who.key, label, *map(scope.find, step.dice.reads))
        if key not in self._rolls:
            items = (k for k, each in self._spec.params.items() if each.type == "item")
            own = set(step.dice.reads) <= {
                step.by,
                "modifier",
                *(items if step.by == "actor" else ()),
            }
            self._rolls[key] = Roll(label, prepare(step.dice.tree, scope), who, own)
        return self._rolls[key]

    def _retried(
        self, step: RetryStep, scope: Names
    ) -> Action[tuple[tuple[str, Number], ...] | None]:
        totals = {}
        for each in step.steps:
            if holds(each.when, scope):
                totals[each.name] = yield self._roll(each, scope)
                scope = scope.knowing(totals)
        return tuple(totals.items()) if holds(step.until, scope) else None


def _effect(step: ChangeStep | ConditionStep, scope: Names) -> Effect:
    sheet = scope.sheet(step.who)
    if isinstance(step, ConditionStep):
        if step.remove:
            return ClearCondition(sheet.who.key, step.name.fill(scope))
        rounds = int(step.rounds.number(scope)) if step.rounds else 0
        return SetCondition(sheet.who.key, Applied(step.name.fill(scope), max(rounds, 0) or None))
    if step.field not in sheet.specs:
        raise Refusal(f"There is no field @{step.field}.{suggest(step.field, sheet.specs, '@')}")
    if isinstance(value := step.to.value(scope), str):
        return SetText(sheet.who.key, step.field, value)
    return SetValue(sheet.who.key, step.field, as_number(value))
