"""Runs an action that a system file describes, yielding the same requests as Python would."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import add
from typing import cast

from rules.actions.bonus import find_later_bonus
from rules.actions.flow import flow_of
from rules.actions.outcomes import untold_outcomes, untold_tries
from rules.actions.public_text import public_text, roll_label
from rules.actions.requests import (
    Action,
    Choose,
    ClearCondition,
    Effect,
    Lookup,
    Outcome,
    Repeat,
    Retry,
    Roll,
    Rule,
    Ruling,
    Say,
    SetCondition,
    SetItemValue,
    SetText,
    SetValue,
)
from rules.actions.scope import ActionScope
from rules.dice.evaluate import Value, as_number, member
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.schema.formulas import holds
from rules.schema.steps import (
    BranchStep,
    ChangeStep,
    ChooseStep,
    ConditionStep,
    LookupStep,
    RepeatStep,
    ResultStep,
    RetryStep,
    RollStep,
    SayStep,
    Step,
    all_steps,
    names_of,
)
from rules.schema.system import ActionSpec
from rules.sheets.sheet import MAX_ROUNDS, Applied
from rules.sheets.tables import Named
from rules.sheets.values import Values

MOST_REPEATS = 100


@dataclass
class _Run:
    scope: ActionScope
    effects: tuple[Effect, ...] = ()
    band: str = ""
    taken: list[Step] = field(default_factory=list)  # the steps that were not skipped

    def name(self, name: str, value: Value) -> None:
        self.scope = self.scope.knowing({name: value})


class Steps(Rule):
    def __init__(self, spec: ActionSpec, scope: ActionScope) -> None:
        self._spec = spec
        self._start = scope
        self._flow = flow_of(spec)
        self._dice: dict[Hashable, Node] = {}
        # What a skipped step would have named is 0, so that later ones need not ask.
        named = (name for step in all_steps(spec.steps) for name in names_of(step))
        self._scope = scope.knowing({name: 0 for name in named if scope.find(name) is None})

    def play(self) -> Action[Outcome]:
        yield from self._follow(self._spec.steps, run := _Run(self._scope))
        damage = as_number(run.scope.find("damage") or 0)
        outcome = Outcome(holds(self._spec.success, run.scope), damage, run.effects, run.band)
        yield from untold_outcomes(self._flow, run.taken, run.scope, outcome)
        return outcome

    def _follow(self, steps: Sequence[Step], run: _Run, turn: str = "") -> Action[None]:
        for step in steps:
            if not holds(step.when, scope := run.scope):
                continue
            run.taken.append(step)
            match step:
                case RollStep():
                    run.name(step.name, (yield self._roll(step, scope, turn)))
                case LookupStep():
                    rows = cast(tuple[Named, ...], member(member(scope, "table"), step.table))
                    spans = tuple((math.floor(as_number(member(r, "upto"))), r) for r in rows)
                    row = yield Lookup(self._roll(step, scope, turn), spans)
                    run.name(step.name, row)
                    run.band = row.name if step.bands else run.band
                case ResultStep():
                    label = (step.label or step.name.replace("_", " ").capitalize()) + turn
                    run.name(
                        step.name,
                        (yield Ruling(label, step.value.number(scope), step.type == "flag")),
                    )
                case ChooseStep():
                    whose = scope.sheet(step.by).who
                    run.name(
                        step.name,
                        (yield Choose(step.label or step.name, tuple(step.options), whose)),
                    )
                case SayStep():
                    for_players = partial(public_text, step.text, self._flow, scope)
                    yield Say(partial(step.text.fill, scope), step.secret, public_text=for_players)
                case BranchStep():
                    yield from self._follow(
                        step.then if holds(step.test, scope) else step.otherwise, run, turn
                    )
                case RepeatStep():
                    if (times := math.floor(step.times.number(scope))) > MOST_REPEATS:
                        raise Refusal(f"That repeats {times:,} times; {MOST_REPEATS} is the most.")
                    once = partial(self._repeated, step, scope)
                    start = (0,) * len(step.totals)
                    totals = yield Repeat(times, once, start, _added, lambda _: False)
                    run.scope = scope.knowing(dict(zip(step.totals, totals, strict=True)))
                case RetryStep():
                    totals = yield Retry(partial(self._retried, step, scope))
                    run.scope = scope.knowing(dict(totals))
                case _:
                    if (effect := self._effect(step, scope)) is None:
                        continue
                    run.effects += (effect,)
                    run.scope = scope.changed(effect)
                    if isinstance(effect, SetItemValue):
                        run.name(
                            step.who, run.scope.sheet("actor").items(effect.field)[effect.place]
                        )

    def _roll(self, step: RollStep | LookupStep, scope: ActionScope, turn: str) -> Roll:
        who = scope.sheet(step.by).who
        # The odds replay an action hundreds of times, and binding is most of a roll's cost.
        key = (step.dice, *map(scope.find, step.dice.reads))
        if key not in self._dice:
            self._dice[key] = prepare(step.dice.tree, scope)
        dice = self._dice[key]
        own = self._flow.own_names[step.by].issuperset(step.dice.reads)
        later_bonus = partial(find_later_bonus, self._flow, step, dice, scope)
        return Roll(roll_label(step, self._flow, scope) + turn, dice, who, own, later_bonus)

    def _repeated(
        self, step: RepeatStep, scope: ActionScope, number: int
    ) -> Action[tuple[Number, ...]]:
        yield from self._follow(step.steps, run := _Run(scope), f" {number}")
        yield from untold_tries(self._flow, run.taken, run.scope)
        return tuple(each.number(run.scope) for each in step.totals.values())

    def _retried(
        self, step: RetryStep, scope: ActionScope
    ) -> Action[tuple[tuple[str, Value], ...] | None]:
        yield from self._follow(step.steps, run := _Run(scope))
        totals = tuple((each.name, member(run.scope, each.name)) for each in step.steps)
        return totals if holds(step.until, run.scope) else None

    def _effect(self, step: ChangeStep | ConditionStep, scope: ActionScope) -> Effect | None:
        if isinstance(step, ConditionStep):
            who = scope.sheet(step.who).who.key
            name = step.name.fill(scope)
            rounds = min(max(int(step.rounds.number(scope)), 0), MAX_ROUNDS) if step.rounds else 0
            return (
                ClearCondition(who, name)
                if step.remove
                else SetCondition(who, Applied(name, rounds or None))
            )
        if (param := self._spec.params.get(step.who)) and param.of:
            actor = self._start.sheet("actor")
            item = self._start.find(step.who)
            if item not in (items := actor.items(param.of)):  # a stand-in is on no sheet
                return None
            return SetItemValue(
                actor.who.key,
                param.of,
                items.index(cast(Values, item)),
                step.field,
                _within_limits(cast(Values, item), step.field, step.to.number(scope)),
            )
        sheet = scope.sheet(step.who)
        if step.field not in sheet.specs:
            raise Refusal(
                f"There is no field @{step.field}.{suggest(step.field, sheet.specs, '@')}"
            )
        if isinstance(value := step.to.value(scope), str):
            return SetText(sheet.who.key, step.field, value)
        return SetValue(
            sheet.who.key, step.field, _within_limits(sheet, step.field, as_number(value))
        )


def _within_limits(values: Values, key: str, wanted: Number) -> Number:
    """One that the GM has set beyond its limits is not pulled back."""
    spec = values.specs[key]
    if spec.min and wanted < (least := spec.min.number(values)):
        return max(wanted, min(least, as_number(member(values, key))))
    if spec.max and wanted > (most := spec.max.number(values)):
        return min(wanted, max(most, as_number(member(values, key))))
    return wanted


def _added(totals: tuple[Number, ...], more: tuple[Number, ...]) -> tuple[Number, ...]:
    return tuple(map(add, totals, more))
