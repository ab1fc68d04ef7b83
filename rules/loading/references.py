"""Checks each @name in a system's formulas against what can be read where the formula stands."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from rules.loading.formula_checks import check_formula, check_text
from rules.loading.known_names import preset_names
from rules.loading.lines import Fault, Path
from rules.loading.name_trees import (
    Anything,
    Faces,
    FixedTexts,
    RunResult,
    Total,
    names_within,
    texts_of,
    without_texts,
)
from rules.loading.name_trees import Holder as Holder
from rules.loading.name_trees import NameTree as NameTree
from rules.loading.step_soundness import placed_steps
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.schema.formulas import Formula, TextTemplate, formula_of
from rules.schema.steps import (
    ChooseStep,
    EachStep,
    FindStep,
    LetStep,
    LookupStep,
    LoopStep,
    RemoveStep,
    RetryStep,
    RollStep,
    RunStep,
    Step,
    all_steps,
    blocks_of,
    characters_of,
    names_of,
)
from rules.schema.system import System, Table

_ACTION_FACTS = (
    "targeted",
    "distance",
    "length",
    "engaged",
    "allies_beside",
    "obscured",
    "fighting",
    "modifier",
    "clock",
)
_DOOR: NameTree = {"open": {}, "locked": {}, "barricade": {}}


class _Reader(NamedTuple):
    """A part of the file, and what its formulas can read, except those under the keys `but`."""

    part: Any
    path: Path
    known: NameTree
    but: tuple[str, ...] = ()


def _row_names(table: Table) -> NameTree:
    names = {"upto", *(name for row in table.rows for name in row)}
    columns: NameTree = {name: FixedTexts(row.get(name) for row in table.rows) for name in names}
    return FixedTexts((row.get("name") for row in table.rows), columns)


def _rule_names(system: System) -> NameTree:
    names = {key: FixedTexts(field.choices) for key, field in system.house_rules.items()}
    return Holder(names, ("house_rules",))


def _add_fields(sheet: Holder, fields: Mapping[str, Field], character: NameTree) -> None:
    """Add the names of a sheet's fields. `character` has those of whoever a field names."""
    for key, field in fields.items():
        if field.fields:
            sheet[key] = Holder({"owner": sheet}, (*sheet.homes[0], key, "fields"))
            sheet[key].presets = preset_names(field)
            _add_fields(sheet[key], field.fields, character)
        else:
            sheet[key] = character if field.type == "character" else FixedTexts(field.choices)


def _sheet_names(system: System, in_action: bool = False) -> NameTree:
    """Return all that can be read of a character. Only an action reads those whom it names."""
    sheet = Holder({}, ("fields",), ("conditions",), ("budgets",))
    sheet.update({key: {} for key in (*system.conditions, *system.budgets, "id", "hero")})
    sheet["rule"] = _rule_names(system)
    tables = {key: _row_names(table) for key, table in system.tables.items()}
    sheet["table"] = Holder(tables, ("tables",))
    sheet.setdefault("conditions", {})
    sheet.setdefault("due", Holder({key: {} for key in system.conditions}, ("conditions",)))
    sheet.setdefault("causes", Holder({key: {} for key in system.conditions}, ("conditions",)))
    _add_fields(sheet, system.fields, sheet if in_action else {})
    return sheet


def _shared_names(system: System, sheet: NameTree) -> NameTree:
    shared = Holder({"rule": sheet["rule"], "table": sheet["table"]}, ("shared", "fields"))
    _add_fields(shared, system.shared.fields, sheet)
    return shared


def unknown_names(system: System) -> Iterator[Fault]:
    """Yield each @name that cannot be read, misplaced roll, and test for an impossible text."""
    return (each for each in formula_faults(system) if not each.is_warning)


def formula_faults(system: System) -> Iterator[Fault]:
    """Yield the mistakes in a system's formulas and texts, and the warnings about them."""
    for reader in _readers(system):
        yield from _check_part(*reader)


def names_at(system: System, path: Path) -> NameTree:
    """Return all that a formula can read at a path of the file, whether or not one is there."""
    names: NameTree = {}
    depth = 0
    for _, start, known, but in _readers(system):
        rest = path[len(start) :]
        if path[: len(start)] == start and len(start) > depth and not (rest and rest[0] in but):
            names, depth = known | {}, len(start)  # a copy, as later steps add to it
    return names


def _readers(system: System) -> Iterator[_Reader]:
    """Yield each part of a system that may have formulas."""
    sheet = _sheet_names(system)
    yield _Reader(None, ("fields",), sheet)  # for a field that is yet to be written
    for key, field in system.fields.items():
        yield from _field_readers(field, ("fields", key), sheet, sheet[key])
    shared = _shared_names(system, sheet)
    for key, field in system.shared.fields.items():
        yield from _field_readers(field, ("shared", "fields", key), shared, shared[key])
    yield _Reader(system.house_rules, ("house_rules",), _rule_names(system))
    yield _Reader(system.turns, ("turns",), sheet | {"engaged": {}}, but=("idle_seconds",))
    yield _Reader(system.turns.idle_seconds, ("turns", "idle_seconds"), {"rule": sheet["rule"]})
    in_changes: NameTree = {"value": {}, "owner": sheet}
    for key, condition in system.conditions.items():
        yield _Reader(condition, ("conditions", key), sheet, but=("changes", "sets"))
        yield _Reader(condition.sets, ("conditions", key, "sets"), sheet | {"clock": {}})
        yield _Reader(condition.changes, ("conditions", key, "changes"), in_changes)
    yield _Reader(system.budgets, ("budgets",), sheet)
    yield _Reader(system.sheet, ("sheet",), sheet)
    yield _Reader(system.senses, ("senses",), sheet)
    yield _Reader(system.resources, ("resources",), sheet)
    yield _Reader(system.defences, ("defences",), sheet)
    yield _Reader(system.token, ("token",), sheet)
    yield _Reader(system.library, ("library",), sheet)
    yield _Reader(system.creation, ("creation",), sheet)
    yield _Reader(system.ammunition, ("ammunition",), sheet)
    house_rules: NameTree = {"rule": sheet["rule"]}
    yield _Reader(system.rests, ("rests",), house_rules)
    yield _Reader(system.coins, ("coins",), house_rules)
    yield _Reader(system.experience, ("experience",), sheet, but=("when",))
    if system.experience:
        yield _Reader(system.experience.when, ("experience", "when"), house_rules)
    in_action = _sheet_names(system, in_action=True)
    for key, action in system.actions.items():
        yield _Reader(action.when, ("actions", key, "when"), sheet)
        yield from _action_readers(system, action, ("actions", key), in_action)


def _field_readers(field: Field, path: Path, around: NameTree, item: NameTree) -> Iterator[_Reader]:
    """Yield a field's parts: its own read what is `around` it, and the others an item."""
    about_items = {
        "fields": field.fields,
        "checks": field.checks,
        "summary": field.summary,
        "headings": field.headings,
        "remaining": field.remaining,
        "where": field.where,
        "prefer": field.prefer,
    }
    if field.type != "list":
        del about_items["checks"]
    yield _Reader(field, path, around, but=tuple(about_items))
    for key, part in about_items.items():
        yield _Reader(part, (*path, key), item)


def _action_readers(
    system: System, action: ActionSpec, path: Path, sheet: NameTree
) -> Iterator[_Reader]:
    """Yield an action's parts. Each step can read what the steps before it have named."""
    known = _action_names(system, action, sheet)
    yield _Reader(
        action, path, known, but=("when", "params", "steps", "success", "area", "occasions")
    )
    means = known[action.item_param] if action.item_param else _sheet_names(system)
    for place, occasion in enumerate(action.occasions):
        here = (*path, "occasions", place)
        yield _Reader(occasion, here, known, but=("where", "reach"))
        yield _Reader(occasion.where, (*here, "where"), means)
        yield _Reader(occasion.reach, (*here, "reach"), means)
    if action.area:
        yield _Reader(action.area, (*path, "area"), known, but=("where",))
        yield _Reader(action.area.where, (*path, "area", "where"), sheet)
    for key, param in action.params.items():
        yield from _field_readers(param, (*path, "params", key), known, known[key])
    for step, here in placed_steps(action.steps, (*path, "steps")):
        yield from _step_readers(system, step, here, known)
    yield _Reader(None, (*path, "steps"), known)  # for a step that is yet to be written
    yield _Reader(action.success, (*path, "success"), known)


def _step_readers(system: System, step: Step, path: Path, known: NameTree) -> Iterator[_Reader]:
    """Yield one step's parts, and add its names to those that are known."""
    # These are worked out once the step has named something, or after the steps within it.
    later = ("where", "until", "totals")
    yield _Reader(step, path, known, but=(*blocks_of(step), *later))
    for key, who in characters_of(step).items():
        yield _Reader(Formula.of_name(who), (*path, key), known)
    if isinstance(step, LookupStep) and step.table:
        for row in system.tables[step.table].rows:
            if isinstance(upto := row.get("upto"), str):
                yield _Reader(formula_of(upto), (*path, "table"), known)
    _add_step_names(system, step, known)
    if isinstance(step, LoopStep | RetryStep):
        for inner in all_steps(step.steps):
            _add_step_names(system, inner, known)
    for key in later:
        yield _Reader(getattr(step, key, None), (*path, key), known)


def _action_names(system: System, action: ActionSpec, sheet: NameTree) -> NameTree:
    """Return all that an action's formulas can read before its first step."""
    known: NameTree = {key: {} for key in _ACTION_FACTS}
    known |= {"rule": sheet["rule"], "table": sheet["table"]}
    known |= dict.fromkeys(("actor", "targets", "others"), sheet)
    if action.target != "none":
        known["target"] = sheet
    if system.turns.allowance:
        known["spent"] = {part: {} for part in system.turns.allowance}
    if system.turns.deck:
        known["card"] = without_texts(sheet["table"][system.turns.deck])
    if action.at_door:
        known["door"] = _DOOR
    if system.shared.fields:
        known["shared"] = _shared_names(system, sheet)
    for key, param in action.params.items():
        owner = known.get("shared", {}) if param.picks_shared else sheet
        known[key] = owner.get(param.list_key, FixedTexts(param.choices))
    for key, formula in action.let.items():
        known[key] = names_within(formula.tree, known)
    return known


def _add_step_names(system: System, step: Step, known: NameTree) -> None:
    before = dict(known)
    known.update({name: {} for name in names_of(step)})
    match step:
        case RollStep():
            known[step.name] = Total()
            if step.faces:
                known[step.faces] = Faces()
        case EachStep():
            known[step.each] = names_within(step.of.tree, before)
        case LookupStep() | FindStep() | ChooseStep() if step.of:
            known[step.name] = without_texts(names_within(step.of.tree, before))
        case LookupStep():
            known[step.name] = known["table"].get(step.table, {})
        case ChooseStep():  # two branches may each offer their own options
            texts = [each if isinstance(each, str) else each.text.text for each in step.options]
            is_fixed = not any("{" in each for each in texts)
            if is_fixed:
                known[step.name] = FixedTexts([*texts, *texts_of(before.get(step.name))])
        case LetStep():
            known[step.name] = without_texts(names_within(step.value.tree, before))
        case RemoveStep() if step.name:
            known[step.name] = names_within(step.item.tree, before)
        case RunStep() if step.name:
            within = all_steps(system.actions[step.action].steps)
            names = ("success", "damage", *(name for each in within for name in names_of(each)))
            known[step.name] = RunResult(dict.fromkeys(names, Anything()))


def _check_part(
    value: Any, path: Path, known: NameTree, but: tuple[str, ...] = ()
) -> Iterator[Fault]:
    """Check every formula in a part of the file, however deep, except under the keys `but`."""
    if isinstance(value, Formula):
        yield from check_formula(value, path, known)
    elif isinstance(value, TextTemplate):
        yield from check_text(value, path, known)
    elif isinstance(value, msgspec.Struct | Mapping | list):
        value = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        for key, part in enumerate(value) if isinstance(value, list) else value.items():
            if key not in but:
                yield from _check_part(part, (*path, key), known)
