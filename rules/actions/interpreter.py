"""Runs an action that a system file describes, yielding the same requests as Python would."""

import math
from collections.abc import Hashable, Iterator, Sequence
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
    TallyStep,
    all_steps,
    names_of,
)
from rules.schema.system import ActionSpec
from rules.sheets.sheet import MAX_ROUNDS, Applied, Sheet
from rules.sheets.tables import Named
from rules.sheets.values import Values

MOST_REPEATS = 100
_Totals = tuple[Number, ...]  # of a `repeat`, in the order in which it names them


@dataclass
class _Run:
    """How far one play of some steps has come: what they have named and done."""

    scope: ActionScope
    effects: tuple[Effect, ...] = ()
    band: str = ""
    taken: list[Step] = field(default_factory=list)  # the steps that were not skipped

    def name(self, name: str, value: Value) -> None:
        self.scope = self.scope.with_names({name: value})


class StepsRule(Rule):
    """The rule of an action that its system file describes as steps."""

    def __init__(self, spec: ActionSpec, scope: ActionScope) -> None:
        self._spec = spec
        self._start = scope
        self._flow = flow_of(spec)
        self._dice: dict[Hashable, Node] = {}
        # What a skipped step would have named is 0, so that later ones need not ask.
        named = (name for step in all_steps(spec.steps) for name in names_of(step))
        self._scope = scope.with_names({name: 0 for name in named if scope.find(name) is None})

    def play(self) -> Action[Outcome]:
        run = _Run(self._scope)
        yield from self._play_steps(self._spec.steps, run)
        damage = as_number(run.scope.find("damage") or 0)
        outcome = Outcome(holds(self._spec.success, run.scope), damage, run.effects, run.band)
        yield from untold_outcomes(self._flow, run.taken, run.scope, outcome)
        return outcome

    def _play_steps(self, steps: Sequence[Step], run: _Run, suffix: str = "") -> Action[None]:
        """Play steps in order. `suffix` numbers the labels within a `repeat`."""
        for step in steps:
            scope = run.scope
            if not holds(step.when, scope):
                continue
            run.taken.append(step)
            match step:
                case RollStep():
                    total = yield self._roll(step, scope, suffix)
                    run.name(step.name, total)
                case LookupStep():
                    rows = _table_rows(scope, step.table)
                    row = yield Lookup(self._roll(step, scope, suffix), rows)
                    run.name(step.name, row)
                    if step.bands:
                        run.band = row.name
                case ResultStep():
                    label = (step.label or step.name.replace("_", " ").capitalize()) + suffix
                    value = yield Ruling(label, step.value.number(scope), flag=step.type == "flag")
                    run.name(step.name, value)
                case ChooseStep():
                    chooser = scope.sheet(step.by).who
                    choice = yield Choose(step.label or step.name, tuple(step.options), chooser)
                    run.name(step.name, choice)
                case SayStep():
                    for_players = partial(public_text, step.text, self._flow, scope)
                    yield Say(partial(step.text.fill, scope), step.secret, public_text=for_players)
                case BranchStep():
                    branch = step.then if holds(step.test, scope) else step.otherwise
                    yield from self._play_steps(branch, run, suffix)
                case RepeatStep():
                    totals = yield self._repeat(step, scope)
                    run.scope = scope.with_names(dict(zip(step.totals, totals, strict=True)))
                case RetryStep():
                    totals = yield Retry(partial(self._try_once, step, scope))
                    run.scope = scope.with_names(dict(totals))
                case TallyStep():
                    for effect in _tally_effects(step, scope):
                        self._record(effect, run)
                case _:
                    self._apply_change(step, run)

    def _repeat(self, step: RepeatStep, scope: ActionScope) -> Repeat[_Totals, _Totals]:
        times = math.floor(step.times.number(scope))
        if times > MOST_REPEATS:
            raise Refusal(f"That repeats {times:,} times; {MOST_REPEATS} is the most.")
        return Repeat(
            times,
            step=partial(self._repeat_once, step, scope),
            start=(0,) * len(step.totals),
            fold=_add_totals,
            done=lambda _: False,
        )

    def _roll(self, step: RollStep | LookupStep, scope: ActionScope, suffix: str) -> Roll:
        who = scope.sheet(step.by).who
        # The odds replay an action hundreds of times, and binding is most of a roll's cost.
        key = (step.dice, *map(scope.find, step.dice.reads))
        if key not in self._dice:
            self._dice[key] = prepare(step.dice.tree, scope)
        dice = self._dice[key]
        own = self._flow.own_names[step.by].issuperset(step.dice.reads)
        later_bonus = partial(find_later_bonus, self._flow, step, dice, scope)
        return Roll(roll_label(step, self._flow, scope) + suffix, dice, who, own, later_bonus)

    def _repeat_once(self, step: RepeatStep, scope: ActionScope, number: int) -> Action[_Totals]:
        """Play a `repeat`'s steps once, and return what that adds to its totals."""
        run = _Run(scope)
        yield from self._play_steps(step.steps, run, f" {number}")
        if run.effects:
            raise Refusal("A repeat only adds up totals: changes go after it.")
        yield from untold_tries(self._flow, run.taken, run.scope)
        return tuple(each.number(run.scope) for each in step.totals.values())

    def _try_once(
        self, step: RetryStep, scope: ActionScope
    ) -> Action[tuple[tuple[str, Value], ...] | None]:
        """Play a `retry`'s steps once. Return what they named, or None if that decides nothing."""
        run = _Run(scope)
        yield from self._play_steps(step.steps, run)
        totals = tuple((each.name, member(run.scope, each.name)) for each in step.steps)
        return totals if holds(step.until, run.scope) else None

    def _apply_change(self, step: ChangeStep | ConditionStep, run: _Run) -> None:
        effect: Effect | None
        if isinstance(step, ConditionStep):
            effect = _condition_effect(step, run.scope)
        elif step.who in self._flow.items:
            effect = self._item_effect(step, run.scope)
        else:
            effect = _field_effect(step, run.scope)
        if effect is not None:
            self._record(effect, run)

    def _record(self, effect: Effect, run: _Run) -> None:
        """Record an effect, and let the later steps see it: on the sheets and the picked items."""
        run.effects += (effect,)
        run.scope = run.scope.with_effect(effect)
        if effect.who != self._start.sheet("actor").who.id:
            return
        for key in self._flow.items:
            picked = self._start.find(key)
            if isinstance(picked, tuple):
                run.name(key, tuple(self._as_it_is_now(item, run) for item in picked))
            elif picked is not None:
                run.name(key, self._as_it_is_now(picked, run))

    def _as_it_is_now(self, item: Value, run: _Run) -> Value:
        """Return a picked item as the steps have left it. A stand-in never changes."""
        found = _place_of(item, self._start.sheet("actor"))
        if found is None:
            return item
        list_key, place = found
        return run.scope.sheet("actor").items(list_key)[place]

    def _item_effect(self, step: ChangeStep, scope: ActionScope) -> SetItemValue | None:
        """Return the change to a picked item, or None for a stand-in, which is on no sheet."""
        actor = scope.sheet("actor")
        item = cast(Values, scope.find(step.who))
        if (found := _place_of(item, actor)) is None:
            return None
        value = _within_limits(item, step.field, step.to.number(scope))
        return SetItemValue(actor.who.id, *found, step.field, value)


def _place_of(item: Value, sheet: Sheet) -> tuple[str, int] | None:
    """Return the key of the list that an item is in, and its place there, if it is on the sheet."""
    for key, spec in sheet.specs.items():
        if spec.type == "list":
            for place, each in enumerate(sheet.items(key)):
                if each is item:
                    return key, place
    return None


def _tally_effects(step: TallyStep, scope: ActionScope) -> Iterator[SetItemValue]:
    """Yield the change to each item whose count changes."""
    actor = scope.sheet("actor")
    chosen = step.items.value(scope)
    for item in chosen if isinstance(chosen, tuple) else (chosen,):
        count = as_number(member(item, step.field))
        if step.where and not member(item, step.where):
            continue
        found = _place_of(item, actor)
        wanted = 0 if step.clear else count + 1
        if found and wanted != count:
            yield SetItemValue(actor.who.id, *found, step.field, wanted)


def _table_rows(scope: ActionScope, table: str) -> tuple[tuple[int, Named], ...]:
    """Return a table's rows, each with the highest total that gives it."""
    rows = cast(tuple[Named, ...], member(member(scope, "table"), table))
    return tuple((math.floor(as_number(member(row, "upto"))), row) for row in rows)


def _condition_effect(step: ConditionStep, scope: ActionScope) -> Effect:
    who = scope.sheet(step.who).who.id
    name = step.name.fill(scope)
    rounds = min(max(int(step.rounds.number(scope)), 0), MAX_ROUNDS) if step.rounds else 0
    if step.remove:
        return ClearCondition(who, name)
    actor = scope.sheet("actor")
    system = actor.game.system
    holds_another = system.condition(system.condition_name(name)).hold and who != actor.who.id
    by = (actor.who.id,) if holds_another else ()
    return SetCondition(who, Applied(name, rounds or None, by=by))


def _field_effect(step: ChangeStep, scope: ActionScope) -> Effect:
    sheet = scope.sheet(step.who)
    if step.field not in sheet.specs:
        raise Refusal(f"There is no field @{step.field}.{suggest(step.field, sheet.specs, '@')}")
    value = step.to.value(scope)
    if isinstance(value, str):
        return SetText(sheet.who.id, step.field, value)
    return SetValue(sheet.who.id, step.field, _within_limits(sheet, step.field, as_number(value)))


def _within_limits(values: Values, key: str, wanted: Number) -> Number:
    """Return a field's new value, held between its least and its most.

    One that the GM has set beyond its limits is not pulled back.
    """
    spec = values.specs[key]
    if spec.min:
        least = spec.min.number(values)
        if wanted < least:
            current = as_number(member(values, key))
            return max(wanted, min(least, current))
    if spec.max:
        most = spec.max.number(values)
        if wanted > most:
            current = as_number(member(values, key))
            return min(wanted, max(most, current))
    return wanted


def _add_totals(totals: _Totals, more: _Totals) -> _Totals:
    return tuple(map(add, totals, more))
