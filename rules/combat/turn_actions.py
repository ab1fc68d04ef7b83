"""What the actions that a game runs every turn can undo, as far as their steps tell."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rules.actions.flow import flow_of
from rules.actions.sheet_reads import sheet_reads
from rules.combat.order_kinds import order_kind
from rules.schema.steps import ChangeStep, ConditionStep, RunStep, Step
from rules.schema.system import System
from rules.sheets.sheet import Sheet

_HIT_POINTS = {"hp", "max_hp"}


@lru_cache(maxsize=256)
def counts_its_uses(system: System, action: str) -> bool:
    """Return whether an action has its own limit for a turn, such as a count of attacks made.

    That is a field which its `requires` read, which it changes, and which each turn changes back.
    """
    flow = flow_of(system, action)
    tests = (check.that for check in flow.spec.requires)
    refs = (ref for test in tests for ref in flow.first_hand(test))
    read = sheet_reads(system).behind(refs)
    turns = system.turns
    reset = _fields_changed(system, (turns.turn_start, turns.turn_end, turns.round_start))
    return bool(read & reset & _fields_changed(system, [action]))


def may_recover(sheet: Sheet) -> bool:
    """Return whether all that stops a character runs out, or can be ended by the game's turns.

    One who has no hit points left is down, whatever a lucky roll might yet do.
    """
    lasting = sheet.with_conditions(held for held in sheet.applied if not held.rounds)
    if not lasting.stopped_by:
        return True
    system = sheet.game.system
    if lasting.out or sheet.health == 0:
        return False
    stopping = (each.name for each in lasting.conditions if not system.condition(each.name).acts)
    return _passing_conditions(system, order_kind(system.turns).takes_turns(sheet)) >= {*stopping}


@lru_cache(maxsize=32)
def _passing_conditions(system: System, has_turns: bool) -> frozenset[str]:
    """Return the conditions that are taken off, or follow from what is changed, as turns go by."""
    turns = system.turns
    actions = [turns.round_start, *((turns.turn_start, turns.turn_end) if has_turns else ())]
    passing = set()
    for step in _steps_of(system, actions):
        if isinstance(step, ConditionStep):
            name = system.condition_name(step.name.text)
            passing.update([name] if step.remove else system.condition(name).ends)
    changed = passing | _fields_changed(system, actions)
    behind = sheet_reads(system).behind_keys
    return frozenset(key for key in system.conditions if changed & behind([key]))


def _fields_changed(system: System, actions: Iterable[str]) -> set[str]:
    steps = _steps_of(system, actions)
    return {step.field.text for step in steps if isinstance(step, ChangeStep)} - _HIT_POINTS


def _steps_of(system: System, actions: Iterable[str]) -> Iterator[Step]:
    """Yield the steps of some actions, and of those that they run."""
    for action in filter(None, actions):
        for step in flow_of(system, action).steps:
            yield step
            if isinstance(step, RunStep):
                yield from _steps_of(system, [step.action])
