"""Checks that a system's parts fit together, as they must for it to be played at all."""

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
from rules.schema.system import ActionSpec, Condition, Field, Section, System, Table
from rules.sheets.fields import NUMERIC, fits

_MOST_STEPS = 200  # in an action
_PICKING_TYPES = ("item", "items", "preset")


def placed_steps(steps: Sequence[Step], path: Path) -> Iterator[tuple[Step, Path]]:
    """Yield each step with its path in the file, followed by the steps within it."""
    for place, step in enumerate(steps):
        here = (*path, place)
        yield step, here
        if isinstance(step, BranchStep):
            yield from placed_steps(step.then, (*here, "then"))
            yield from placed_steps(step.otherwise, (*here, "otherwise"))
        elif isinstance(step, RepeatStep | RetryStep):
            yield from placed_steps(step.steps, (*here, "steps"))


def soundness_faults(system: System) -> Iterator[Fault]:
    """Yield each key that names a part which is not there, or has a value that it cannot have."""
    fields = system.fields
    actions = system.actions
    for key in ("hp", "max_hp"):
        if key not in fields or fields[key].type not in NUMERIC:
            yield Fault(("fields", key), f"Every game needs a number field {key}, under any label.")
    yield from _check_fields(fields, ("fields",))
    yield from _check_fields(system.house_rules, ("house_rules",))
    yield from _check_turns(system)
    for place, section in enumerate(system.sheet):
        yield from _check_section(system, section, ("sheet", place))
    for key, condition in system.conditions.items():
        yield from _check_condition(system, condition, ("conditions", key))
    for place, step in enumerate(system.creation):
        yield from _check_name(("creation", place, "field"), step.field, "field", fields)
        yield from _check_optional(("creation", place, "action"), step.action, "action", actions)
    for place, ready in enumerate(system.ready_made):
        yield from _check_values(fields, ready.values, ("ready_made", place, "values"))
    for key, table in system.tables.items():
        yield from _check_table(table, ("tables", key, "rows"))
    for key, action in actions.items():
        yield from _check_action(system, action, ("actions", key))


def python_only_faults(system: System) -> Iterator[Fault]:
    """Yield a fault for each part that only a shipped game's Python rules give a meaning to."""
    if system.turns.exchange:
        yield Fault(("turns", "exchange"), "Only a shipped game can have an exchange.")
    if system.turns.open_door:
        yield Fault(("turns", "open_door"), "Only a shipped game can have open_door.")
    for key, action in system.actions.items():
        if action.at_door:
            yield Fault(("actions", key, "at_door"), "Only a shipped game can have at_door.")
        if not action.steps:
            yield Fault(("actions", key), f"The action {key} has no steps.")
        if action.area:
            yield Fault(("actions", key, "area"), "Only a shipped game’s action can have area.")
        if action.bands:
            yield Fault(("actions", key, "bands"), "Only a shipped game’s action can have bands.")


def _check_name(path: Path, name: str, what: str, known: Iterable[str]) -> Iterator[Fault]:
    """Yield a fault unless the name is among the known ones. `what` is the word for those."""
    if name not in known:
        yield Fault(path, f"There is no {what} “{name}”.{suggest(name, known)}")


def _check_optional(path: Path, name: str, what: str, known: Iterable[str]) -> Iterator[Fault]:
    """Check a name that may be left empty."""
    if name:
        yield from _check_name(path, name, what, known)


def _check_names(
    path: Path, names: Iterable[str], what: str, known: Iterable[str]
) -> Iterator[Fault]:
    """Check each name in a list, or each key of a table."""
    for place, name in enumerate(names):
        here = (*path, place if isinstance(names, list) else name)
        yield from _check_name(here, name, what, known)


def _check_turns(system: System) -> Iterator[Fault]:
    turns = system.turns
    automatic_actions = {
        "turn_start": turns.turn_start,
        "on_move": turns.on_move,
        "open_door": turns.open_door,
        "time_passes": turns.time_passes,
        "fight_end": turns.fight_end,
    }
    for key, action in automatic_actions.items():
        yield from _check_optional(("turns", key), action, "action", system.actions)
    yield from _check_names(("turns", "move_costs"), turns.move_costs, "allowance", turns.allowance)


def _check_section(system: System, section: Section, path: Path) -> Iterator[Fault]:
    yield from _check_names((*path, "fields"), section.fields, "field", system.fields)
    yield from _check_names((*path, "budgets"), section.budgets, "budget", system.budgets)
    yield from _check_optional((*path, "rolls"), section.rolls, "action", system.actions)


def _check_condition(system: System, condition: Condition, path: Path) -> Iterator[Fault]:
    actions = system.actions
    yield from _check_names((*path, "changes"), condition.changes, "field", system.fields)
    yield from _check_names((*path, "sets"), condition.sets, "field", system.fields)
    yield from _check_names((*path, "resets"), condition.resets, "field", system.fields)
    yield from _check_names((*path, "ends"), condition.ends, "condition", system.conditions)
    yield from _check_optional((*path, "follows"), condition.follows, "field", system.fields)
    yield from _check_optional((*path, "then"), condition.then, "action", actions)
    if condition.timer:
        yield from _check_name((*path, "timer", "then"), condition.timer.then, "action", actions)


def _check_fields(fields: Mapping[str, Field], path: Path, params: bool = False) -> Iterator[Fault]:
    """Check the definitions of some fields; `params` says that they are an action's."""
    for key, field in fields.items():
        here = (*path, key)
        if not re.fullmatch("[a-z][a-z0-9_]*", key):
            yield Fault(
                here, f"“{key}”: a key has small letters, digits and _, and starts with a letter."
            )
        if field.type in _PICKING_TYPES and not params:
            yield Fault((*here, "type"), f"Only an action’s parameter can be of type {field.type}.")
        elif bool(field.of) != (field.type in _PICKING_TYPES):
            yield Fault(here, "The types item, items and preset need “of”, and no other has it.")
        elif field.type == "choice" and not field.choices:
            yield Fault(here, "A choice needs its “choices”.")
        elif field.default is not None and not field.of:
            yield from _check_value(field, field.default, (*here, "default"))
        if field.type == "list" and not params:
            if path != ("fields",):
                yield Fault(here, "Only the sheet itself can have a list.")
            elif "name" not in field.fields:
                yield Fault((*here, "fields"), "A list’s items need a text field called name.")
            yield from _check_fields(field.fields, (*here, "fields"))
            yield from _check_optional((*here, "held"), field.held, "item field", field.fields)
            for place, preset in enumerate(field.presets):
                yield from _check_values(field.fields, preset, (*here, "presets", place))


def _check_values(
    fields: Mapping[str, Field], values: Mapping[str, Any], path: Path
) -> Iterator[Fault]:
    """Check the values of a preset or a ready-made character against their fields."""
    yield from _check_names(path, values, "field", fields)
    for key in values.keys() & fields.keys():
        yield from _check_value(fields[key], values[key], (*path, key))


def _check_value(field: Field, value: Any, path: Path) -> Iterator[Fault]:
    if not fits(field, value):
        yield Fault(
            path, f"{field.label} is of type {field.type}, which “{str(value)[:30]}” is not."
        )
    elif field.type == "choice":
        yield from _check_optional(path, str(value), "choice", field.choices)
    elif field.type == "list":
        for place, item in enumerate(value):
            yield from _check_values(field.fields, item, (*path, place))


def _check_table(table: Table, path: Path) -> Iterator[Fault]:
    last = None
    for place, row in enumerate(table.rows[:-1]):
        upto = row.get("upto")
        if type(upto) is not int or (last is not None and upto <= last):
            yield Fault((*path, place), "Each row but the last needs a higher whole number “upto”.")
            return
        last = upto


def _check_action(system: System, action: ActionSpec, path: Path) -> Iterator[Fault]:
    lists = {key: each for key, each in system.fields.items() if each.type == "list"}
    yield from _check_fields(action.params, (*path, "params"), params=True)
    yield from _check_names((*path, "costs"), action.costs, "allowance", system.turns.allowance)
    roles = {"actor": system.fields}
    if action.target != "none":
        roles["target"] = system.fields
    changeable = dict(roles)
    for key, param in action.params.items():
        yield from _check_optional((*path, "params", key, "of"), param.of, "list", lists)
        if param.of and not isinstance(param.default, dict | None):
            yield Fault((*path, "params", key, "default"), "A stand-in item is a table in { }.")
        if param.type == "item" and param.of in lists:
            changeable[key] = lists[param.of].fields
    steps = list(placed_steps(action.steps, (*path, "steps")))
    if len(steps) > _MOST_STEPS:
        yield Fault(path, f"An action can have {_MOST_STEPS} steps at most.")
    for step, here in steps:
        if _role_of(step) == "target" and "target" not in roles:
            yield Fault(here, 'This action has no target. Give it target = "required".')
        else:
            yield from _check_step(system, step, here, roles, changeable)


def _role_of(step: Step) -> str:
    """Return who a step is done by or to, or "" for a step that has no such key."""
    if isinstance(step, ChangeStep | ConditionStep):
        return step.who
    if isinstance(step, RollStep | LookupStep | ChooseStep):
        return step.by
    return ""


def _check_step(
    system: System,
    step: Step,
    path: Path,
    roles: Iterable[str],
    changeable: Mapping[str, Mapping[str, Field]],
) -> Iterator[Fault]:
    """Check one step. `changeable` has the fields of each role, and of each item picked."""
    if isinstance(step, RollStep | LookupStep | ChooseStep):
        yield from _check_name((*path, "by"), step.by, "role in this action", roles)
    if isinstance(step, LookupStep):
        yield from _check_name((*path, "table"), step.table, "table", system.tables)
    elif isinstance(step, ConditionStep):
        yield from _check_name((*path, "who"), step.who, "role in this action", roles)
        if not step.name.formulas:
            name = system.condition_name(step.name.text)
            yield from _check_name((*path, "name"), name, "condition", system.conditions)
    elif isinstance(step, ChangeStep):
        yield from _check_name((*path, "who"), step.who, "role in this action", changeable)
        if fields := changeable.get(step.who):
            yield from _check_name((*path, "field"), step.field, "field", fields)
    elif isinstance(step, RepeatStep):
        for inner, there in placed_steps(step.steps, (*path, "steps")):
            if isinstance(inner, ChangeStep | ConditionStep | RepeatStep | RetryStep):
                yield Fault(there, "A repeat only adds up totals: changes and loops go after it.")
