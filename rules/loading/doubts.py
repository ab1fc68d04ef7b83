"""Warnings: what a system file may mean, and more often says by a slip."""

from collections import Counter
from collections.abc import Collection, Iterator

from rules.errors import suggest
from rules.loading.known_names import check_optional, near_miss
from rules.loading.lines import Fault, Path, warning
from rules.loading.step_doubts import step_doubts
from rules.loading.system_files import load_system, shipped_ids
from rules.schema.steps import ChangeStep, SpawnStep, all_steps
from rules.schema.system import System, Table

_MOST_COLUMNS = 50  # that a stray one is compared with


def doubts_about(system: System, written: Collection[Path]) -> Iterator[Fault]:
    """Yield the warnings about a system. `written` has the paths of the keys in its file."""
    yield from _fields_on_no_sheet(system)
    yield from _empty_groups(system)
    yield from _unknown_shelves(system)
    for key, table in system.tables.items():
        yield from _stray_columns(table, ("tables", key, "rows"))
    yield from step_doubts(system, written)


def _empty_groups(system: System) -> Iterator[Fault]:
    groups = {each.group for each in system.actions.values()}
    for place, section in enumerate(system.sheet):
        if section.group and section.group not in groups:
            cause = f"No action is in the group “{section.group}”.{suggest(section.group, groups)}"
            yield warning(("sheet", place, "group"), cause)


def _unknown_shelves(system: System) -> Iterator[Fault]:
    """Warn of a list whose `shelf` is no field of its items. Its presets then have no headings."""
    for home, fields in (("fields",), system.fields), (("shared", "fields"), system.shared.fields):
        for key, field in fields.items():
            path = (*home, key, "shelf")
            for fault in check_optional(path, field.shelf, "item field", field.fields):
                yield warning(path, fault.cause)


def _stray_columns(table: Table, path: Path) -> Iterator[Fault]:
    """Warn of a column that one row alone has, in place of one that is spelt nearly the same."""
    uses = Counter(column for row in table.rows for column in row)
    usual = [column for column, rows in uses.most_common(_MOST_COLUMNS) if rows > 1]
    for place, row in enumerate(table.rows):
        lacking = [column for column in usual if column not in row]
        for column in row:
            if uses[column] == 1 and (meant := near_miss(column, lacking)):
                yield warning(
                    (*path, place), f"Only this row has “{column}”. Did you mean {meant}?"
                )


def _fields_on_no_sheet(system: System) -> Iterator[Fault]:
    reached = {key for section in system.sheet for key in section.fields} | _kept_by_rules(system)
    for key, field in system.fields.items():
        if key not in reached and not (field.formula or field.quiet):
            yield warning(
                ("fields", key),
                f"“{field.label}” is on no sheet, so nobody can see or set it. Add "
                f'"{key}" to the fields of a [[sheet]], or say quiet = true if that is meant.',
            )


def _kept_by_rules(system: System) -> set[str]:
    """Return the fields that the game's own rules write, which need no place on a sheet."""
    kept = {key for each in system.conditions.values() for key in each.sets}
    for action in system.actions.values():
        for step in all_steps(action.steps):
            if isinstance(step, ChangeStep):
                kept.add(step.field.text)
            elif isinstance(step, SpawnStep):
                kept.update(step.values)
    base = system.based_on or system.id
    if base in shipped_ids() and not all(each.steps for each in system.actions.values()):
        kept.update(load_system(base).fields)  # its Python may write any of them
    return kept
