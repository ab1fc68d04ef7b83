"""What the steps that change a sheet do to it."""

import math
from collections.abc import Mapping
from typing import Any

from rules.actions.progress import Progress
from rules.actions.requests import (
    AddItem,
    ClearCondition,
    Effect,
    RemoveItem,
    SetCondition,
    SetItemValue,
    SetText,
    SetValue,
)
from rules.actions.scope import ActionScope, owner_of
from rules.dice.meanings import LARGEST
from rules.dice.values import (
    NOTHING,
    CharacterId,
    Value,
    as_list,
    as_number,
    is_true,
    member,
    show_value,
)
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.schema.fields import Field
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.steps import AddStep, ChangeStep, ChangingStep, ConditionStep, RemoveStep
from rules.sheets.applied import MAX_ROUNDS, Applied, Tie
from rules.sheets.fields import NUMERIC, from_presets, stored_number
from rules.sheets.gear import check_room, stack_like, stacked
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values


def after_change(step: ChangingStep, progress: Progress, clock: int) -> Progress:
    """Return how things stand after a step. One that is done to nobody changes nothing."""
    if isinstance(step, AddStep):
        return _after_adding(step, progress)
    if isinstance(step, RemoveStep):
        return _after_removing(step, progress)
    if isinstance(step, ConditionStep):
        effect = _condition_effect(step, progress.scope, clock)
    else:
        effect = _field_effect(step, progress.scope)
    return progress if effect is None else progress.with_effect(effect)


def stored_values(
    formulas: Mapping[str, Formula], fields: Mapping[str, Field], scope: ActionScope
) -> dict[str, Any]:
    """Return what some formulas come to, as the fields of the same keys store it."""
    return {key: stored_form(fields[key], each.value(scope)) for key, each in formulas.items()}


def stored_form(field: Field, value: Value) -> Any:
    """Return a formula's value as a field of that type stores it."""
    if field.type in NUMERIC:
        return stored_number(as_number(value))
    if field.type == "flag":
        return is_true(value)
    if field.type == "numbers":
        return [math.floor(as_number(each)) for each in as_list(value)]
    if field.type == "list":
        return [_stored_item(field, each) for each in as_list(value)]
    if field.type == "character":
        if isinstance(value, Sheet):
            return str(value.who.id)
        return str(value) if isinstance(value, CharacterId) else ""
    return show_value(value)


def _stored_item(field: Field, source: Value) -> dict[str, Any]:
    """Return a copy of an item, or a new one of that name, from its preset if there is one."""
    if isinstance(source, Values) and not isinstance(source, Sheet):
        return {**source.stored, field.held: False} if field.held else dict(source.stored)
    item: dict[str, Any] = from_presets(field, [{"name": show_value(source)}])[0]
    return item


def _condition_effect(step: ConditionStep, scope: ActionScope, clock: int) -> Effect | None:
    bearer = scope.someone(step.who)
    if bearer is None:
        return None
    who = bearer.who.id
    name = step.name.key(scope)
    rounds = min(max(int(step.rounds.number(scope)), 0), MAX_ROUNDS) if step.rounds else 0
    if step.remove:
        return ClearCondition(who, name)
    actor = scope.sheet("actor")
    system = actor.game.system
    condition = system.condition(system.condition_name(name))
    has_cause = (condition.hold or condition.remembers) and who != actor.who.id
    by = (actor.who.id,) if has_cause else ()
    due = clock + int(step.seconds.number(scope)) if step.seconds else None
    ties = (Tie(kept_by),) if (kept_by := keeping_condition(step.kept_by, scope)) else ()
    return SetCondition(who, Applied(name, rounds or None, due=due, by=by, ties=ties))


def keeping_condition(kept_by: TextTemplate | None, scope: ActionScope) -> str:
    """Return the key of the condition that a step's `while` names, or "" if it names none."""
    return scope.sheet("actor").game.system.condition_name(kept_by.key(scope)) if kept_by else ""


def _field_effect(step: ChangeStep, scope: ActionScope) -> Effect | None:
    """Return the change to a field, or None for a stand-in item, which is on no sheet."""
    holder = scope.holder(step.who)
    if holder is not NOTHING and not isinstance(holder, Values):
        raise Refusal(f"“{step.who}” is not one character or one item, so it cannot be changed.")
    owner = owner_of(holder)
    if owner is None or not isinstance(holder, Values):
        return None
    key = step.field.key(scope)
    if key not in holder.specs:
        raise Refusal(f"There is no field @{key}.{suggest(key, holder.specs, '@')}")
    value = _new_value(holder, key, step.to.value(scope))
    if isinstance(holder, Item):
        return SetItemValue(owner.who.id, holder.list_key, _place_of(holder, scope), key, value)
    if isinstance(value, str):
        return SetText(owner.who.id, key, value)
    return SetValue(owner.who.id, key, value)


def _new_value(holder: Values, key: str, wanted: Value) -> Number | str:
    field = holder.specs[key]
    if field.type == "list":
        raise Refusal(f"{field.label} is a list. Change it with the steps add and remove.")
    is_text = field.type in ("text", "notes", "dice", "choice", "character")
    if isinstance(wanted, str) or (is_text and not isinstance(wanted, Number)):
        return str(stored_form(field, wanted)) if is_text else str(wanted)
    return "" if field.type == "character" else _within_limits(holder, key, as_number(wanted))


def _within_limits(values: Values, key: str, wanted: Number) -> Number:
    """Return a field's new value, held between its least and its most.

    One that the GM has set beyond its limits is not pulled back.
    """
    spec = values.specs[key]
    if max(abs(wanted.numerator), wanted.denominator) > LARGEST:
        raise Refusal(f"{spec.label} would have too many digits.")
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


def _place_of(item: Item, scope: ActionScope) -> int:
    """Return an item's place in its list. One from before the first step may have lost it."""
    owner = owner_of(item)
    assert owner is not None
    now = scope.sheets[owner.who.id].items(item.list_key)
    if item.place >= len(now) or now[item.place].name != item.name:
        raise Refusal(f"{item.name} is no longer where it was. Name it with a find step.")
    return item.place


def _after_adding(step: AddStep, progress: Progress) -> Progress:
    scope = progress.scope
    owner = scope.someone(step.who)
    if owner is None:
        return progress
    field = owner.specs.get(step.to)
    if field is None:
        raise Refusal(f"{owner.name} has no list “{step.to}”.")
    values = stored_values(step.values, field.fields, scope)
    for item in stored_form(field, step.item.value(scope)):
        owner = progress.scope.sheets[owner.who.id]
        progress = progress.with_effect(_addition(owner, step.to, item | values))
    return progress


def _addition(owner: Sheet, list_key: str, stored: dict[str, Any]) -> Effect:
    """Return the effect that adds an item: to a stack of its like, if the list has stacks."""
    stacks = owner.specs[list_key].stacks
    if (place := stack_like(owner, list_key, stored)) is not None:
        count = stacked(owner, list_key, place, stored)
        return SetItemValue(owner.who.id, list_key, place, stacks, count)
    check_room(owner, list_key)
    return AddItem(owner.who.id, list_key, stored)


def _after_removing(step: RemoveStep, progress: Progress) -> Progress:
    """Take the items, or that many from their stacks. Those that are on no sheet stay."""
    scope = progress.scope
    wanted = step.count.number(scope) if step.count else None
    taken = []
    effects: list[Effect] = []
    for item in dict.fromkeys(as_list(step.item.value(scope))):
        owner = owner_of(item)
        if not isinstance(item, Item) or owner is None:
            continue
        stacks = owner.specs[item.list_key].stacks
        held = as_number(member(item, stacks)) if stacks else 1
        count = held if wanted is None else min(held, wanted)
        if wanted is not None:
            if count <= 0:
                continue
            wanted -= count
        taken.append(item.taken_off({stacks: stored_number(count)} if stacks else {}))
        where = owner.who.id, item.list_key, _place_of(item, scope)
        effects.append(
            SetItemValue(*where, stacks, held - count) if count < held else RemoveItem(*where)
        )
    for effect in sorted(effects, key=_last_place_first):
        progress = progress.with_effect(effect)
    return progress.naming({step.name: tuple(taken)}) if step.name else progress


def _last_place_first(effect: Effect) -> int:
    assert isinstance(effect, SetItemValue | RemoveItem)
    return -effect.place
