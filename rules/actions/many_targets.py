"""Aims an action that was written for one target at several, as with an area drawn by hand.

It is paid for once, so whatever it spends is spent once. Where the targets save against it, its
own dice are thrown once too. All the rest is played for each.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rules.actions.flow import Flow, flow_of, refs_in
from rules.schema.formulas import Formula
from rules.schema.steps import (
    ChangeStep,
    ChangingStep,
    EachStep,
    HappeningStep,
    LookupStep,
    NamingStep,
    RollStep,
    RunStep,
    Step,
    all_steps,
    formulas_of,
    names_of,
)
from rules.schema.system import System

_ALL_TARGETS = Formula.of_name("all the targets")
ALL_TARGETS = _ALL_TARGETS.reads[0]  # the name of their list, which no file can have taken


@lru_cache(maxsize=256)
def flow_for_many(system: System, action: str) -> Flow | None:
    """Return an action's flow for several targets, or None if nothing in it is done only once."""
    flow = flow_of(system, action)
    if flow.spec.area or flow.spec.target == "none" or flow.aimed_loop:
        return None
    before, each, after = _share_out(flow)
    once = all_steps([*before, *after])
    if not any(
        isinstance(step, ChangingStep | HappeningStep | RollStep | RunStep) for step in once
    ):
        return None
    loop = EachStep(of=_ALL_TARGETS, each="target", steps=each)
    return Flow(system, action, replace(flow.spec, steps=[*before, loop, *after]))


def _share_out(flow: Flow) -> tuple[list[Step], list[Step], list[Step]]:
    """Return the steps that come once before the targets, those for each, and those after."""
    steps = flow.spec.steps
    before: list[Step] = []
    each: list[Step] = []
    after: list[Step] = []
    varying = {"target", *flow.facts_of_target}
    for place, step in enumerate(steps):
        is_once = _is_same_for_all(step, varying, flow)
        can_come_first = not each or (isinstance(step, NamingStep) and not _is_named_in(step, each))
        if is_once and can_come_first:
            before.append(step)
        elif is_once and _can_come_last(step, steps[place + 1 :]):
            after.append(step)
        else:
            each.append(step)
            varying.update(name for within in all_steps([step]) for name in names_of(within))
    return before, each, after


def _is_same_for_all(step: Step, varying: set[str], flow: Flow) -> bool:
    is_saved_against = any(
        each.by == "target" and each.name in flow.deciding_rolls for each in flow.rolls
    )
    for each in all_steps([step]):
        if varying.intersection(_names_read_by([each])):
            return False
        if isinstance(each, RunStep) and not _only_pays(flow_of(flow.system, each.action)):
            return False
        is_roll = isinstance(each, RollStep | LookupStep)
        if is_roll and (not is_saved_against or flow.deciding_rolls.intersection(names_of(each))):
            return False
    return True


def _only_pays(flow: Flow) -> bool:
    """Return whether an action that is run has no dice and no target, as spending a slot has."""
    reads_target = not flow.words.isdisjoint(["target", *flow.facts_of_target])
    return not (flow.rolls or flow.runs or reads_target)


def _is_named_in(step: Step, others: Sequence[Step]) -> bool:
    """Return whether other steps read or give a name that this one gives."""
    within = list(all_steps(others))
    used = {*_names_read_by(within), *(name for each in within for name in names_of(each))}
    return bool(used.intersection(names_of(step)))


def _can_come_last(step: Step, later: Sequence[Step]) -> bool:
    """Return whether a step only changes things, and no later one reads a field that it sets."""
    within = list(all_steps([step]))
    if any(isinstance(each, NamingStep) for each in within):
        return False
    fields = {each.field.text for each in within if isinstance(each, ChangeStep)}
    formulas = (formula for each in all_steps(later) for formula in formulas_of(each))
    read = {key for formula in formulas for ref in refs_in(formula.tree) for key in ref.path[1:]}
    return (
        any(isinstance(each, ChangingStep | HappeningStep) for each in within) and not fields & read
    )


def _names_read_by(steps: Iterable[Step]) -> Iterable[str]:
    return (name for step in steps for formula in formulas_of(step) for name in formula.reads)
