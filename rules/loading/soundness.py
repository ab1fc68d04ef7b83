"""Checks that a system's parts fit together, as they must for it to be played at all."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rules.dice.nodes import DiceError
from rules.loading.area_soundness import area_faults
from rules.loading.between_fights import between_fights_faults
from rules.loading.known_names import check_name, check_names, check_optional
from rules.loading.lines import Fault, Path
from rules.loading.step_soundness import step_faults
from rules.loading.turn_soundness import turn_faults
from rules.schema.actions import ActionSpec
from rules.schema.conditions import Condition
from rules.schema.fields import Field
from rules.schema.formulas import formula_of
from rules.schema.steps import LookupStep, all_steps
from rules.schema.system import Section, System, Table
from rules.schema.turns import Exchange
from rules.sheets.fields import NUMERIC, fits

_PICKING_TYPES = ("item", "items", "preset")
_PLAYERS_TYPES = (*NUMERIC, "flag", "choice", "list")


def soundness_faults(system: System) -> Iterator[Fault]:
    """Yield each key that names a part which is not there, or has a value that it cannot have."""
    fields = system.fields
    actions = system.actions
    yield from _check_hit_points(system)
    yield from _check_fields(system.shared.fields, ("shared", "fields"))
    yield from _check_fields(fields, ("fields",))
    yield from _check_fields(system.house_rules, ("house_rules",))
    yield from _check_turns(system)
    yield from _check_paper(system)
    for place, section in enumerate(system.sheet):
        yield from _check_section(system, section, ("sheet", place))
    for key, condition in system.conditions.items():
        yield from _check_condition(system, condition, ("conditions", key))
    for place, step in enumerate(system.creation):
        yield from check_name(("creation", place, "field"), step.field, "field", fields)
        yield from check_optional(("creation", place, "action"), step.action, "action", actions)
    yield from check_names(("library", "filters"), system.library.filters, "field", fields)
    for name, key in system.library.short_names.items():
        yield from check_name(("library", "short_names", name), key, "field", fields)
    for place, ready in enumerate(system.ready_made):
        yield from _check_values(fields, ready.values, ("ready_made", place, "values"))
    for key, table in system.tables.items():
        if key != system.turns.deck or _is_rolled_on(system, key):
            yield from _check_table(table, ("tables", key, "rows"))
    for key, action in actions.items():
        yield from _check_action(system, action, ("actions", key))
    yield from between_fights_faults(system)
    yield from step_faults(system)


def _check_hit_points(system: System) -> Iterator[Fault]:
    """Check that a game has both numbers of hit points or neither, and the actions for them."""
    fields = system.fields
    for key in ("hp", "max_hp") if fields.keys() & {"hp", "max_hp"} else ():
        if key not in fields or fields[key].type not in NUMERIC:
            message = f"A game with hit points needs a number field {key}, under any label."
            yield Fault(("fields", key), message)
    for key, name in (("damage", system.damage), ("healing", system.healing)):
        yield from check_optional((key,), name, "action", system.actions)
        if name in system.actions:
            amount = system.actions[name].params.get("amount")
            if amount is None or amount.type not in NUMERIC:
                yield Fault(("actions", name), f"The {key} action needs a number, params.amount.")
            if system.actions[name].target == "required":
                message = f"The {key} action is played by whoever takes it, and needs no target."
                yield Fault(("actions", name, "target"), message)
    yield from check_optional(("trap",), system.trap, "action", system.actions)
    if (trap := system.actions.get(system.trap)) and trap.target == "required":
        message = "The trap action is played by whoever sets it off, and needs no target."
        yield Fault(("actions", system.trap, "target"), message)


def _check_turns(system: System) -> Iterator[Fault]:
    turns = system.turns
    automatic_actions = {
        "turn_start": turns.turn_start,
        "turn_end": turns.turn_end,
        "round_start": turns.round_start,
        "on_move": turns.on_move,
        "open_door": turns.open_door,
        "time_passes": turns.time_passes,
        "fight_end": turns.fight_end,
    }
    for key, action in automatic_actions.items():
        yield from check_optional(("turns", key), action, "action", system.actions)
    yield from check_names(("turns", "move_costs"), turns.move_costs, "allowance", turns.allowance)
    yield from check_names(("turns", "any_time"), turns.any_time, "allowance", turns.allowance)
    if turns.exchange:
        yield from _check_exchange(system, turns.exchange)
    yield from check_optional(("turns", "deck"), turns.deck, "table", system.tables)
    if turns.phases and (turns.deck or turns.order != "once"):
        yield Fault(("turns", "phases"), "Phases set the order, so there can be no order or deck.")
    if turns.deck and turns.order == "sides":
        yield Fault(("turns", "deck"), "Cards are dealt to each fighter, so not to sides.")
    if deck := system.tables.get(turns.deck):
        for place, row in enumerate(deck.rows):
            if not row.get("name"):
                yield Fault(("tables", turns.deck, "rows", place), "Each card needs a name.")


def _check_paper(system: System) -> Iterator[Fault]:
    if system.paper is None:
        return
    typed = {key: each.type for key, each in system.fields.items() if not each.formula}
    flags = [key for key, kind in typed.items() if kind == "flag"]
    yield from check_name(("paper", "flag"), system.paper.flag, "flag field", flags)
    one_line = [key for key, kind in typed.items() if kind in (*NUMERIC, "text", "dice")]
    yield from check_names(("paper", "fields"), system.paper.fields, "typed field", one_line)


def _is_rolled_on(system: System, table: str) -> bool:
    steps = (step for action in system.actions.values() for step in all_steps(action.steps))
    return any(isinstance(step, LookupStep) and step.table == table for step in steps)


def _check_exchange(system: System, exchange: Exchange) -> Iterator[Fault]:
    path = "turns", "exchange"
    actions = system.actions
    yield from check_name((*path, "like"), exchange.like, "action", actions)
    yield from check_names((*path, "instead"), exchange.instead, "action", actions)
    built_in = [key for key, action in actions.items() if not action.steps]
    yield from check_optional((*path, "action"), exchange.action, "built-in action", built_in)
    if blow := actions.get(exchange.like):
        what = f"parameter of {exchange.like}"
        pickable = [key for key, each in blow.params.items() if each.type in ("choice", "item")]
        yield from check_optional(
            (*path, "choice"), exchange.choice, f"choice or item {what}", pickable
        )
        yield from check_names((*path, "off_guard"), exchange.off_guard, what, blow.params)
        if blow.target != "required":
            yield Fault(
                (*path, "like"), f'A blow needs a target. Give {exchange.like} target = "required".'
            )


def _check_section(system: System, section: Section, path: Path) -> Iterator[Fault]:
    yield from check_names((*path, "fields"), section.fields, "field", system.fields)
    if section.lines and section.style != "text":
        yield Fault((*path, "lines"), 'Only a block with style = "text" has lines.')
    yield from check_names((*path, "budgets"), section.budgets, "budget", system.budgets)
    yield from check_optional((*path, "rolls"), section.rolls, "action", system.actions)


def _check_condition(system: System, condition: Condition, path: Path) -> Iterator[Fault]:
    actions = system.actions
    yield from check_names((*path, "changes"), condition.changes, "field", system.fields)
    yield from check_names((*path, "sets"), condition.sets, "field", system.fields)
    yield from check_names((*path, "resets"), condition.resets, "field", system.fields)
    yield from check_names((*path, "ends"), condition.ends, "condition", system.conditions)
    yield from check_optional((*path, "follows"), condition.follows, "field", system.fields)
    yield from check_optional((*path, "then"), condition.then, "action", actions)
    yield from check_optional((*path, "on_start"), condition.on_start, "action", actions)
    yield from check_optional((*path, "on_end"), condition.on_end, "action", actions)
    for key in ("keeps_away", "spares", "out_of_sight"):
        if getattr(condition, key) and not condition.remembers:
            yield Fault((*path, key), f"Only a condition with remembers = true has {key}.")
    if condition.remembers and condition.hold:
        yield Fault(
            (*path, "remembers"), "A hold ends with its holders, so it cannot remember them."
        )
    flags = [key for key, each in system.fields.items() if each.type == "flag" and not each.formula]
    yield from check_optional((*path, "out_of_sight"), condition.out_of_sight, "flag", flags)
    if condition.reach and not condition.hold:
        yield Fault((*path, "reach"), "Only a condition with hold = true has a reach.")
    if condition.timer:
        yield from check_name((*path, "timer", "then"), condition.timer.then, "action", actions)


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
        elif field.type == "character" and (params or path == ("house_rules",)):
            yield Fault((*here, "type"), "Only a sheet or an item can name a character.")
        elif field.carried and path == ("shared", "fields"):
            yield Fault((*here, "carried"), "A shared list’s items change hands only by an action.")
        elif field.style and not (field.type == "integer" and field.max):
            yield Fault((*here, "style"), f"Only a whole number with a max can be {field.style}.")
        elif (field.headings or field.remaining) and field.type != "list":
            yield Fault(here, "Only a list has “headings” and “remaining”.")
        elif field.folded and (field.of or not params):
            yield Fault((*here, "folded"), "Only a parameter that picks no item can be folded.")
        elif field.needed and not (params and field.type in ("integer", "number", "dice")):
            yield Fault((*here, "needed"), "Only a parameter for a number or dice can be needed.")
        elif field.wraps and field.type != "text":
            yield Fault((*here, "wraps"), "Only a field of type text can wrap.")
        elif field.by_player is not None and not (params or path[0] == "fields"):
            message = "Only a character’s field or an action’s parameter has by_player."
            yield Fault((*here, "by_player"), message)
        elif field.by_player is not None and field.of:
            yield Fault((*here, "by_player"), "A parameter that picks items has no by_player.")
        elif field.by_player and (field.formula or field.type not in _PLAYERS_TYPES):
            message = "A player can change only a number, flag, choice or list that has no formula."
            yield Fault((*here, "by_player"), message)
        elif field.type == "choice" and not field.choices:
            yield Fault(here, "A choice needs its “choices”.")
        elif field.default is not None and not field.of:
            yield from _check_value(field, field.default, (*here, "default"))
        if field.type == "list" and not params:
            if path not in (("fields",), ("shared", "fields")):
                yield Fault(here, "Only the sheet itself can have a list.")
            elif "name" not in field.fields:
                yield Fault((*here, "fields"), "A list’s items need a text field called name.")
            yield from _check_fields(field.fields, (*here, "fields"))
            yield from check_optional((*here, "held"), field.held, "item field", field.fields)
            counts = [key for key, each in field.fields.items() if each.type in NUMERIC]
            yield from check_optional((*here, "stacks"), field.stacks, "number field", counts)
            for place, preset in enumerate(field.presets):
                yield from _check_values(field.fields, preset, (*here, "presets", place))


def _check_values(
    fields: Mapping[str, Field], values: Mapping[str, Any], path: Path
) -> Iterator[Fault]:
    """Check the values of a preset or a ready-made character against their fields."""
    yield from check_names(path, values, "field", fields)
    for key in values.keys() & fields.keys():
        yield from _check_value(fields[key], values[key], (*path, key))


def _check_value(field: Field, value: Any, path: Path) -> Iterator[Fault]:
    if not fits(field, value):
        yield Fault(
            path, f"{field.label} is of type {field.type}, which “{str(value)[:30]}” is not."
        )
    elif field.type == "choice":
        yield from check_optional(path, str(value), "choice", field.choices)
    elif field.type == "list":
        for place, item in enumerate(value):
            yield from _check_values(field.fields, item, (*path, place))


def _check_table(table: Table, path: Path) -> Iterator[Fault]:
    last = None
    for place, row in enumerate(table.rows[:-1]):
        upto = row.get("upto")
        if isinstance(upto, str) and "@" in upto:
            yield from _check_formula(upto, (*path, place, "upto"))
            continue
        if type(upto) is not int or (last is not None and upto <= last):
            yield Fault((*path, place), "Each row but the last needs a higher whole number “upto”.")
            return
        last = upto


def _check_formula(text: str, path: Path) -> Iterator[Fault]:
    try:
        formula_of(text)
    except DiceError as error:
        yield Fault(path, f"In “{text[:60]}”: {error}")


def _check_action(system: System, action: ActionSpec, path: Path) -> Iterator[Fault]:
    yield from _check_fields(action.params, (*path, "params"), params=True)
    yield from area_faults(action, path)
    yield from check_names((*path, "costs"), action.costs, "allowance", system.turns.allowance)
    for key, param in action.params.items():
        yield from check_optional((*path, "params", key, "of"), param.of, "list", system.lists)
        if param.of and not isinstance(param.default, dict | None):
            yield Fault((*path, "params", key, "default"), "A stand-in item is a table in { }.")
    yield from turn_faults(system, action, path)
    for key in action.let.keys() & action.params.keys():
        yield Fault((*path, "let", key), f"“{key}” is a parameter already.")
