"""Reads the KEY=VALUE words of `vtt sheet` and `vtt act`."""

import json
from collections.abc import Mapping
from typing import Any

from rules.combat.timers import settled
from rules.errors import Refusal, suggest
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.applied import Applied
from rules.sheets.fields import from_presets, read_field, read_flag, read_items
from rules.sheets.sheet import Sheet

_ROLE = "role"
_ROLES = ("hero", "monster")


def group_by_prefix(pairs: list[str], prefixes: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """Sort `PREFIX.KEY=VALUE` words by prefix, then key. Those with no prefix go under ""."""
    given: dict[str, dict[str, str]] = {prefix: {} for prefix in ("", *prefixes)}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        prefix, _, key = name.strip().lower().rpartition(".")
        if not equals:
            raise Refusal(f"“{pair}” should be KEY=VALUE.")
        if prefix not in given:
            raise Refusal(f"“{name}” cannot start with “{prefix}.”.{suggest(prefix, prefixes)}")
        if given[prefix].setdefault(key, text) != text:
            raise Refusal(f"{name} is given twice.")
    return given


def read_fields(specs: Mapping[str, Field], given: Mapping[str, str], kind: str) -> dict[str, Any]:
    """Read typed text as the values of fields. `kind` is what a message calls one of them."""
    for key in given.keys() - specs.keys():
        hint = suggest(key, specs) or f" There are: {', '.join(specs) or 'none'}."
        raise Refusal(f"“{key}” is not a {kind}.{hint}")
    return {key: _read_value(specs[key], text) for key, text in given.items()}


def _read_value(field: Field, text: str) -> Any:
    """Read a field's text. A list's may be JSON: one item or several, each over its preset."""
    if field.type != "list" or not text.lstrip().startswith(("[", "{")):
        return read_field(field, text)
    try:
        data = json.loads(text)
        items = read_items(field, [data] if isinstance(data, dict) else data)
    except (ValueError, RecursionError):
        example = '[{"name": "Rope"}]'
        raise Refusal(f"{field.label} needs presets’ names, or JSON such as {example}.") from None
    for item in items:  # which refuses a misspelt key, and a text that is no dice or no choice
        texts = {key: value for key, value in item.items() if isinstance(value, str)}
        unknown = dict.fromkeys(item.keys() - field.fields.keys(), "")
        item.update(read_fields(field.fields, texts | unknown, f"field of {field.label}"))
    return from_presets(field, items)


def with_shared_given(shared: Sheet, given: Mapping[str, str]) -> Sheet:
    """Return the shared sheet with values set."""
    if given and not shared.specs:
        raise Refusal("This game has no shared sheet.")
    return _with_values(shared, read_fields(shared.specs, given, "field of the shared sheet"))


def given_role(system: System, given: Mapping[str, str]) -> str | None:
    """Return "hero" or "monster", or None if no role is given. A game's own `role` comes first."""
    if _ROLE not in given or _ROLE in system.fields or _ROLE in system.conditions:
        return None
    role = given[_ROLE].strip().lower()
    if role not in _ROLES:
        raise Refusal(f"A role is hero or monster, not “{given[_ROLE]}”.")
    return role


def with_given(sheet: Sheet, given: Mapping[str, str], clock: int = 0) -> Sheet:
    """Return a sheet with values and conditions set, and all that follows from them.

    A value that is given stands, even where a condition that begins would set it.
    """
    system = sheet.game.system
    values = {}
    conditions = {}
    for key, text in given.items():
        if key in system.fields:
            values[key] = _read_value(system.fields[key], text)
        elif (name := system.condition_name(key)) in system.conditions:
            conditions[name] = read_flag(text, system.conditions[name].label)
        elif key != _ROLE:
            known = [*system.fields, *system.conditions, _ROLE]
            hint = suggest(key, known) or f" There are: {', '.join(known)}."
            raise Refusal(f"“{key}” is not a field of the sheet, or a condition.{hint}")
    changed = _with_values(sheet, values)
    for name, is_on in conditions.items():
        if not is_on:
            changed = changed.without_condition(name)
        elif not changed.value(name):
            changed = changed.with_condition(Applied(name))
    return _with_values(settled(changed, sheet, clock, mid_turn=False), values)


def _with_values(sheet: Sheet, values: Mapping[str, Any]) -> Sheet:
    return Sheet(sheet.game, sheet.who, {**sheet.stored, **values}, sheet.applied)
