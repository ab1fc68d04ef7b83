"""Says what came of an action, where the `say` steps of its system file have not."""

from collections.abc import Iterator, Sequence
from functools import partial

from rules.actions.flow import Flow
from rules.actions.public_text import roll_label
from rules.actions.requests import Outcome, Say
from rules.actions.scope import ActionScope
from rules.dice.evaluate import member, show_value
from rules.schema.steps import LookupStep, RollStep, SayStep, Step

_FAILURES = {"Success": "Failure", "Hit": "Miss", "Hits": "Misses"}


def untold_outcomes(
    flow: Flow, taken: Sequence[Step], scope: ActionScope, outcome: Outcome
) -> Iterator[Say]:
    """Yield a line for each test, and for the damage, that the steps taken left untold."""
    told = _rolls_told(flow, taken)
    tells_success = bool(
        flow.spec.success_label and flow.deciding_rolls and not flow.deciding_rolls & told
    )
    for step in _untold_tests(flow, taken):
        # The action's own success says as much of the actor's test, but not of a target's save.
        if not (tells_success and step.name in flow.deciding_rolls and step.by == "actor"):
            yield Say(partial(_test_outcome, step, flow, scope))
    if tells_success:
        yield Say(partial(_success_words, flow.spec.success_label, outcome.success))
    if outcome.damage > 0:
        shown = (formula.reads for say in _public_says(taken) for formula in say.text.formulas)
        if not any(map(flow.damage_names.intersection, shown)):
            yield Say(lambda: f"{show_value(outcome.damage)} damage")


def untold_tries(flow: Flow, taken: Sequence[Step], scope: ActionScope) -> Iterator[Say]:
    """Yield a line for each test that one try of a `repeat` left untold."""
    for step in _untold_tests(flow, taken):
        yield Say(partial(_test_outcome, step, flow, scope))


def _public_says(taken: Sequence[Step]) -> list[SayStep]:
    return [step for step in taken if isinstance(step, SayStep) and not step.secret]


def _rolls_told(flow: Flow, taken: Sequence[Step]) -> set[str]:
    return {name for say in _public_says(taken) for name in flow.tells[say]}


def _untold_tests(flow: Flow, taken: Sequence[Step]) -> list[RollStep | LookupStep]:
    told = _rolls_told(flow, taken)
    return [test for test in flow.tests if test.name not in told and test in taken]


def _test_outcome(step: RollStep | LookupStep, flow: Flow, scope: ActionScope) -> str:
    value = member(scope, step.name)
    whose = f"{scope.sheet(step.by).name}, {roll_label(step, flow, scope)}"
    if isinstance(step, LookupStep):
        return f"{whose}: {show_value(value)}"
    return f"{whose}: {'success' if value else 'failure'}"


def _success_words(label: str, success: bool) -> str:
    """Return an action's word for success, or its opposite."""
    if success:
        return label
    return _FAILURES.get(label, f"{label}: no")
