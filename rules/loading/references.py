"""Checks each @name in a system's formulas against what can be read where the formula stands."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from rules.dice.nodes import Compare, Literal, Node, Ref, has_dice, walk
from rules.errors import suggest
from rules.loading.lines import Fault, Path
from rules.loading.soundness import placed_steps
from rules.numbers import listed
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.steps import (
    ChooseStep,
    LookupStep,
    RepeatStep,
    RetryStep,
    Step,
    all_steps,
    names_of,
)
from rules.schema.system import ActionSpec, Field, System, Table

NameTree = dict[str, Any]  # each name that can be read, to the names that can follow its dot
_KEYS_THAT_ROLL = ("dice", "initiative", "die")
_ACTION_FACTS = ("targeted", "distance", "length", "engaged", "fighting", "modifier")


class _FixedTexts(NameTree):
    """The names within a value that is always one of some texts, as a choice is."""

    def __init__(self, texts: Iterable[object], within: NameTree | None = None) -> None:
        super().__init__(within or {})
        self.texts = [each for each in texts if isinstance(each, str)]


def _texts_of(names: NameTree | None) -> list[str]:
    """Return the texts that a value is limited to, or none if it is not limited."""
    return names.texts if isinstance(names, _FixedTexts) else []


def _row_names(table: Table) -> NameTree:
    names = {"upto", *(name for row in table.rows for name in row)}
    columns: NameTree = {name: _FixedTexts(row.get(name) for row in table.rows) for name in names}
    return _FixedTexts((row.get("name") for row in table.rows), columns)


def _field_names(fields: Mapping[str, Field]) -> NameTree:
    return {key: _FixedTexts(field.choices) for key, field in fields.items()}


def _sheet_names(system: System) -> NameTree:
    """Return all that a formula on a character's sheet can read."""
    sheet: NameTree = {key: {} for key in (*system.conditions, *system.budgets, "id", "hero")}
    sheet["rule"] = _field_names(system.house_rules)
    sheet["table"] = {key: _row_names(table) for key, table in system.tables.items()}
    for key, field in system.fields.items():
        if field.fields:
            sheet[key] = _field_names(field.fields) | {"owner": sheet}
        else:
            sheet[key] = _FixedTexts(field.choices)
    return sheet


def unknown_names(system: System) -> Iterator[Fault]:
    """Yield each @name that cannot be read, misplaced roll, and test for an impossible text."""
    sheet = _sheet_names(system)
    for key, field in system.fields.items():
        yield from _check_field(field, ("fields", key), sheet, sheet[key])
    yield from _check_part(system.house_rules, ("house_rules",), _field_names(system.house_rules))
    yield from _check_part(system.turns, ("turns",), sheet | {"engaged": {}}, but=("idle_seconds",))
    yield from _check_part(
        system.turns.idle_seconds, ("turns", "idle_seconds"), {"rule": sheet["rule"]}
    )
    in_changes: NameTree = {"value": {}, "owner": sheet}
    for key, condition in system.conditions.items():
        yield from _check_part(condition, ("conditions", key), sheet, but=("changes", "sets"))
        yield from _check_part(condition.sets, ("conditions", key, "sets"), sheet | {"clock": {}})
        yield from _check_part(condition.changes, ("conditions", key, "changes"), in_changes)
    yield from _check_part(system.budgets, ("budgets",), sheet)
    yield from _check_part(system.senses, ("senses",), sheet)
    yield from _check_part(system.resources, ("resources",), sheet)
    yield from _check_part(system.creation, ("creation",), sheet)
    yield from _check_part(system.ammunition, ("ammunition",), sheet)
    for key, action in system.actions.items():
        yield from _check_action(action, ("actions", key), sheet)


def _check_field(field: Field, path: Path, around: NameTree, item: NameTree) -> Iterator[Fault]:
    """Check a field's formulas: its own read what is `around` it, and the others an item."""
    about_items = {
        "fields": field.fields,
        "checks": field.checks,
        "summary": field.summary,
        "where": field.where,
        "prefer": field.prefer,
    }
    yield from _check_part(field, path, around, but=tuple(about_items))
    for key, part in about_items.items():
        yield from _check_part(part, (*path, key), item)


def _check_action(action: ActionSpec, path: Path, sheet: NameTree) -> Iterator[Fault]:
    """Check an action's formulas. Each step can read what the steps before it have named."""
    known = _action_names(action, sheet)
    yield from _check_part(action.when, (*path, "when"), sheet)
    yield from _check_part(action, path, known, but=("when", "params", "steps", "success", "area"))
    for key, param in action.params.items():
        yield from _check_field(param, (*path, "params", key), known, known[key])
    for step, here in placed_steps(action.steps, (*path, "steps")):
        checked_later = ("steps", "then", "otherwise", "until", "totals")
        yield from _check_part(step, here, known, but=checked_later)
        _add_step_names(step, known, sheet["table"])
        if isinstance(step, RepeatStep | RetryStep):
            # `until` and `totals` are worked out after the steps within, and so can read them.
            for inner in all_steps(step.steps):
                _add_step_names(inner, known, sheet["table"])
        if isinstance(step, RetryStep):
            yield from _check_part(step.until, (*here, "until"), known)
        elif isinstance(step, RepeatStep):
            yield from _check_part(step.totals, (*here, "totals"), known)
    yield from _check_part(action.success, (*path, "success"), known)


def _action_names(action: ActionSpec, sheet: NameTree) -> NameTree:
    """Return all that an action's formulas can read before its first step."""
    known: NameTree = {key: {} for key in _ACTION_FACTS}
    known |= {"rule": sheet["rule"], "table": sheet["table"], "actor": sheet}
    if action.target != "none":
        known["target"] = sheet
    for key, param in action.params.items():
        known[key] = sheet.get(param.of, _FixedTexts(param.choices))
    return known


def _add_step_names(step: Step, known: NameTree, tables: NameTree) -> None:
    within: NameTree = {}
    if isinstance(step, LookupStep):
        within = tables.get(step.table, {})
    elif isinstance(step, ChooseStep):  # two branches may each offer their own options
        within = _FixedTexts([*step.options, *_texts_of(known.get(step.name))])
    known.update(dict.fromkeys(names_of(step), within))


def _check_part(
    value: Any, path: Path, known: NameTree, but: tuple[str, ...] = ()
) -> Iterator[Fault]:
    """Check every formula in a part of the file, however deep, except under the keys `but`."""
    if isinstance(value, Formula):
        yield from _check_formula(value, path, known)
    elif isinstance(value, TextTemplate):
        for formula in value.formulas:
            yield from _check_formula(formula, path, known)
    elif isinstance(value, msgspec.Struct | Mapping | list):
        value = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        for key, part in enumerate(value) if isinstance(value, list) else value.items():
            if key not in but:
                yield from _check_part(part, (*path, key), known)


def _check_formula(formula: Formula, path: Path, known: NameTree) -> Iterator[Fault]:
    if path[-1] not in _KEYS_THAT_ROLL and has_dice(formula.tree):
        yield Fault(path, f"“{formula.text[:40]}” rolls dice, which only a roll or a lookup can.")
    for node in walk(formula.tree):
        if isinstance(node, Compare):
            yield from _check_comparison(node.left, node.right, path, known)
            yield from _check_comparison(node.right, node.left, path, known)
        elif isinstance(node, Ref):
            yield from _check_reference(node, path, known)


def _check_reference(ref: Ref, path: Path, known: NameTree) -> Iterator[Fault]:
    within = known
    for place, name in enumerate(ref.path):
        if name not in within:
            start = "@" + "".join(f"{each}." for each in ref.path[:place])
            # The usual slip is to leave out whose it is.
            holder = next((key for key in within if name in within[key]), None)
            if holder:
                hint = f" Did you mean {start}{holder}.{name}?"
            else:
                hint = suggest(name, within, start)
            yield Fault(path, f"There is no {start}{name} here.{hint}")
            return
        within = within[name]


def _check_comparison(one: Node, other: Node, path: Path, known: NameTree) -> Iterator[Fault]:
    """Yield a fault if `one` is a reference, and `other` a text that it can never be."""
    if isinstance(one, Ref) and isinstance(other, Literal) and isinstance(other.value, str):
        for name in one.path:
            known = known.get(name, {})
        texts = _texts_of(known)
        if texts and other.value not in ("", *texts):
            hint = suggest(other.value, texts) or f" It is {listed(texts[:6], 'or')}."
            yield Fault(path, f"@{'.'.join(one.path)} is never “{other.value}”.{hint}")
