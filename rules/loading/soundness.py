"""What must hold for a system to be played at all."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.schema.steps import (
    BranchStep,
    ChangeStep,
    ChooseStep,
    ConditionStep,
    LookupStep,
    RepeatStep,
    RetryStep,
    RollStep,
    Step,
)
from rules.schema.system import ActionSpec, Field, System, Table
from rules.sheets.fields import NUMERIC, fits

_MOST_STEPS = 200  # in an action
_PICKS = ("item", "items", "preset")


def placed_steps(steps: Sequence[Step], path: Path) -> Iterator[tuple[Step, Path]]:
    for place, step in enumerate(steps):
        yield step, (*path, place)
        inner = ("then", "otherwise") if isinstance(step, BranchStep) else ("steps",)
        for key in inner:
            yield from placed_steps(getattr(step, key, ()), (*path, place, key))


def unsound(system: System) -> Iterator[Fault]:
    fields = system.fields
    actions = system.actions
    turns = system.turns
    for key in ("hp", "max_hp"):
        if key not in fields or fields[key].type not in NUMERIC:
            yield Fault(("fields", key), f"Every game needs a number field {key}, under any label.")
    for name in ("fields", "house_rules"):
        yield from _fields(getattr(system, name), (name,))
    for name in ("turn_start", "on_move", "time_passes", "fight_end"):
        yield from _known(("turns", name), getattr(turns, name), "action", actions)
    yield from _all_known(("turns", "move_costs"), turns.move_costs, "allowance", turns.allowance)
    for place, section in enumerate(system.sheet):
        yield from _all_known(("sheet", place, "fields"), section.fields, "field", fields)
        yield from _all_known(
            ("sheet", place, "budgets"), section.budgets, "budget", system.budgets
        )
        yield from _known(("sheet", place, "rolls"), section.rolls, "action", actions)
    for key, each in system.conditions.items():
        here = "conditions", key
        yield from _all_known((*here, "changes"), each.changes, "field", fields)
        yield from _known((*here, "follows"), each.follows, "field", fields)
        yield from _known((*here, "then"), each.then, "action", actions)
        if each.timer:
            yield from _known(
                (*here, "timer", "then"), each.timer.then, "action", actions, needed=True
            )
    for place, step in enumerate(system.creation):
        yield from _known(("creation", place, "field"), step.field, "field", fields, needed=True)
        yield from _known(("creation", place, "action"), step.action, "action", actions)
    for place, ready in enumerate(system.ready_made):
        yield from _values(fields, ready.values, ("ready_made", place, "values"))
    for key, table in system.tables.items():
        yield from _table(table, ("tables", key, "rows"))
    for key, action in actions.items():
        yield from _action(system, action, ("actions", key))


def needing_python(system: System) -> Iterator[Fault]:
    """The parts that only a shipped game's Python rules give a meaning to."""
    if system.turns.exchange:
        yield Fault(("turns", "exchange"), "Only a shipped game can have an exchange.")
    for key, action in system.actions.items():
        if not action.steps:
            yield Fault(("actions", key), f"The action {key} has no steps.")
        for name in (each for each in ("area", "bands") if getattr(action, each)):
            yield Fault(("actions", key, name), f"Only a shipped game’s action can have {name}.")


def _known(
    path: Path, name: str, what: str, known: Iterable[str], needed: bool = False
) -> Iterator[Fault]:
    if (name or needed) and name not in known:
        yield Fault(path, f"There is no {what} “{name}”.{suggest(name, known)}")


def _all_known(
    path: Path, names: Iterable[str], what: str, known: Iterable[str]
) -> Iterator[Fault]:
    for place, name in enumerate(names):
        yield from _known(
            (*path, place if isinstance(names, list) else name), name, what, known, True
        )


def _fields(fields: Mapping[str, Field], path: Path, params: bool = False) -> Iterator[Fault]:
    for key, field in fields.items():
        here = (*path, key)
        if not re.fullmatch("[a-z][a-z0-9_]*", key):
            yield Fault(
                here, f"“{key}”: a key has small letters, digits and _, and starts with a letter."
            )
        if field.type in _PICKS and not params:
            yield Fault((*here, "type"), f"Only an action’s parameter can be of type {field.type}.")
        elif bool(field.of) != (field.type in _PICKS):
            yield Fault(here, "The types item, items and preset need “of”, and no other has it.")
        elif field.type == "choice" and not field.choices:
            yield Fault(here, "A choice needs its “choices”.")
        elif field.default is not None and not field.of:
            yield from _value(field, field.default, (*here, "default"))
        if field.type == "list" and not params:
            if path != ("fields",):
                yield Fault(here, "Only the sheet itself can have a list.")
            elif "name" not in field.fields:
                yield Fault((*here, "fields"), "A list’s items need a text field called name.")
            yield from _fields(field.fields, (*here, "fields"))
            yield from _known((*here, "held"), field.held, "item field", field.fields)
            for place, preset in enumerate(field.presets):
                yield from _values(field.fields, preset, (*here, "presets", place))


def _values(fields: Mapping[str, Field], values: Mapping[str, Any], path: Path) -> Iterator[Fault]:
    yield from _all_known(path, values, "field", fields)
    for key in values.keys() & fields.keys():
        yield from _value(fields[key], values[key], (*path, key))


def _value(field: Field, value: Any, path: Path) -> Iterator[Fault]:
    if not fits(field, value):
        yield Fault(
            path, f"{field.label} is of type {field.type}, which “{str(value)[:30]}” is not."
        )
    elif field.type == "choice":
        yield from _known(path, str(value), "choice", field.choices)
    elif field.type == "list":
        for place, item in enumerate(value):
            yield from _values(field.fields, item, (*path, place))


def _table(table: Table, path: Path) -> Iterator[Fault]:
    last = None
    for place, row in enumerate(table.rows[:-1]):
        if type(upto := row.get("upto")) is not int or (last is not None and upto <= last):
            yield Fault((*path, place), "Each row but the last needs a higher whole number “upto”.")
            return
        last = upto


def _action(system: System, action: ActionSpec, path: Path) -> Iterator[Fault]:
    lists = {key: each for key, each in system.fields.items() if each.type == "list"}
    yield from _fields(action.params, (*path, "params"), params=True)
    yield from _all_known((*path, "costs"), action.costs, "allowance", system.turns.allowance)
    for key, param in action.params.items():
        yield from _known((*path, "params", key, "of"), param.of, "list", lists)
        if param.of and not isinstance(param.default, dict | None):
            yield Fault((*path, "params", key, "default"), "A stand-in item is a table in { }.")
    roles = {"actor": system.fields} | (
        {} if action.target == "none" else {"target": system.fields}
    )
    items = {
        k: lists[p.of].fields
        for k, p in action.params.items()
        if p.type == "item" and p.of in lists
    }
    steps = list(placed_steps(action.steps, (*path, "steps")))
    if len(steps) > _MOST_STEPS:
        yield Fault(path, f"An action can have {_MOST_STEPS} steps at most.")
    for step, here in steps:
        whose = getattr(step, "who", "") or getattr(step, "by", "")
        if whose == "target" and whose not in roles:
            yield Fault(here, 'This action has no target. Give it target = "required".')
            continue
        if isinstance(step, RollStep | LookupStep | ChooseStep):
            yield from _known((*here, "by"), step.by, "role in this action", roles, True)
        if isinstance(step, LookupStep):
            yield from _known((*here, "table"), step.table, "table", system.tables, True)
        elif isinstance(step, ConditionStep):
            yield from _known((*here, "who"), step.who, "role in this action", roles, True)
            if not step.name.formulas:
                name = system.condition_name(step.name.text)
                yield from _known((*here, "name"), name, "condition", system.conditions, True)
        elif isinstance(step, ChangeStep):
            yield from _known((*here, "who"), step.who, "role in this action", roles | items, True)
            if fields := (roles | items).get(step.who):
                yield from _known((*here, "field"), step.field, "field", fields, True)
        elif isinstance(step, RepeatStep):
            for inner, there in placed_steps(step.steps, (*here, "steps")):
                if isinstance(inner, ChangeStep | ConditionStep | RepeatStep | RetryStep):
                    cause = "A repeat only adds up totals: changes and loops go after it."
                    yield Fault(there, cause)
