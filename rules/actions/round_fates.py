"""Reads from one round of an area's loop how its victim fared."""

from collections.abc import Sequence

from rules.actions.flow import Flow
from rules.actions.frames import RunResult
from rules.actions.outcomes import FAILURES
from rules.actions.requests import Fate
from rules.actions.scope import ActionScope
from rules.dice.values import as_number, is_true, member
from rules.schema.formulas import holds
from rules.schema.steps import GM, RollStep, RunStep, Step, names_of
from rules.sheets.sheet import Sheet

Runs = Sequence[tuple[RunStep, RunResult]]


def fate_of(
    victim: Sheet, flow: Flow, taken: Sequence[Step], runs: Runs, scope: ActionScope
) -> Fate:
    """Return a victim's fate, from the steps that were taken and the actions that those ran."""
    if any("damage" in names_of(step) for step in taken):
        damage = as_number(member(scope, "damage"))
    else:
        damage = sum(result.damage for _, result in runs if result.aimed == victim.who.id)
    verdict = ""
    escapes = _passes_own_test(victim, flow, taken, runs, scope)
    if escapes is not None:
        verdict = "saves" if escapes else "fails"
    elif _is_decided_in(taken, flow):
        escapes = not holds(flow.spec.success, scope)
        label = flow.spec.success_label
        verdict = (FAILURES.get(label, "") if escapes else label).lower()
    return Fate(victim.name, verdict, bool(escapes), float(damage))


def _passes_own_test(
    victim: Sheet, flow: Flow, taken: Sequence[Step], runs: Runs, scope: ActionScope
) -> bool | None:
    """Return how the victim's first test went, be it a roll or an action, or None with no test."""
    results = dict(runs)
    for step in taken:
        if isinstance(step, RollStep) and step in flow.tests and step.by != GM:
            if scope.sheet(step.by).who == victim.who:
                return is_true(member(scope, step.name))
        elif isinstance(step, RunStep) and step in results:
            is_test = flow.system.actions[step.action].success is not None
            if is_test and scope.sheet(step.who).who == victim.who:
                return is_true(member(results[step].named, "success"))
    return None


def _is_decided_in(taken: Sequence[Step], flow: Flow) -> bool:
    """Return whether the action's success follows from this round's dice, and from no total."""
    rolled = {step.name for step in taken if isinstance(step, RollStep)}
    totals = {name for step in flow.steps for name in getattr(step, "totals", ())}
    sources = flow.all_sources(flow.spec.success.reads) if flow.spec.success else set()
    return bool(rolled & sources) and sources.isdisjoint(totals)
