"""Warnings: what a system file may mean, and more often says by a slip."""

from collections.abc import Iterator

from rules.loading.lines import Fault, Path
from rules.loading.system_files import load_system, shipped_ids
from rules.schema.steps import ChangeStep, SpawnStep, all_steps
from rules.schema.system import System


def doubts_about(system: System) -> Iterator[Fault]:
    yield from _fields_on_no_sheet(system)


def _warning(path: Path, cause: str) -> Fault:
    return Fault(path, cause, is_warning=True)


def _fields_on_no_sheet(system: System) -> Iterator[Fault]:
    reached = {key for section in system.sheet for key in section.fields} | _kept_by_rules(system)
    for key, field in system.fields.items():
        if key not in reached and not (field.formula or field.quiet):
            yield _warning(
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
