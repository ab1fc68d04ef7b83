"""Says what came of an action, where the `say` steps of its system file have not."""

from collections.abc import Iterator, Sequence
from functools import partial

from rules.actions.flow import Flow
from rules.actions.public_text import is_own_roll, roll_label
from rules.actions.requests import Outcome, Say
from rules.actions.scope import ActionScope
from rules.dice.values import as_number, member, show_value
from rules.schema.steps import GM, LookupStep, LoopStep, RollStep, SayStep, Step, names_of
from rules.sheets.sheet import Sheet
from rules.words import mid_sentence

FAILURES = {"Success": "Failure", "Hit": "Miss", "Hits": "Misses"}


def untold_outcomes(
    flow: Flow,
    taken: Sequence[Step],
    scope: ActionScope,
    outcome: Outcome,
    names_actor: bool,
) -> Iterator[Say]:
    """Yield a line for each test that the steps taken left untold.

    `names_actor` is for an action that is run for another, whose bare "Failure" would be taken for
    that of the action which ran it.
    """
    told = _rolls_told(flow, taken)
    deciding = flow.deciding_rolls - flow.names_for_each
    tells_success = bool(flow.spec.success_label and deciding and not deciding & told)
    for step in _untold_tests(flow, taken):
        # The action's own success says as much of the actor's test, but not of a target's save.
        if not (tells_success and step.name in deciding and step.by == "actor"):
            yield Say(partial(_test_outcome, step, flow, scope))
    if tells_success and names_actor:
        yield Say(partial(_own_success, flow, scope.sheet("actor"), outcome.success))
    elif tells_success:
        yield Say(partial(_success_words, flow.spec.success_label, outcome.success))


def untold_damage(
    flow: Flow, taken: Sequence[Step], scope: ActionScope, outcome: Outcome
) -> Iterator[Say]:
    """Yield a line for an action's damage, if the steps taken left it untold."""
    if outcome.damage <= 0 or is_damage_told(flow, taken):
        return
    if flow.is_damage_action:
        yield Say(partial(_damage_taken, scope.sheet("actor"), show_value(outcome.damage)))
    elif flow.has_own_damage and "damage" not in flow.names_for_each:
        yield Say(lambda: f"{show_value(outcome.damage)} damage")


def untold_in_round(
    flow: Flow, loop: LoopStep, taken: Sequence[Step], scope: ActionScope
) -> Iterator[Say]:
    """Yield a line for each test that one round of a loop left untold, and for its damage."""
    for step in _untold_tests(flow, taken):
        # The players read all of a hero's own roll, and that says how it went.
        if not (is_own_roll(step, flow, scope) and scope.sheet(step.by).who.open):
            yield Say(partial(_test_outcome, step, flow, scope))
    subject = scope.find(loop.each)
    names_damage = any("damage" in names_of(step) for step in taken)
    if isinstance(subject, Sheet) and names_damage and not is_damage_told(flow, taken):
        damage = as_number(member(scope, "damage"))
        if damage > 0:
            yield Say(partial(_damage_taken, subject, show_value(damage)))


def _damage_taken(sheet: Sheet, damage: str) -> str:
    return f"{sheet.name} takes {damage} damage"


def _public_says(taken: Sequence[Step]) -> list[SayStep]:
    return [step for step in taken if isinstance(step, SayStep) and not step.secret]


def is_damage_told(flow: Flow, taken: Sequence[Step]) -> bool:
    """Return whether a public `say` among the steps taken has given the action's damage."""
    shown = (formula.reads for say in _public_says(taken) for formula in say.text.formulas)
    return any(map(flow.damage_names.intersection, shown))


def _rolls_told(flow: Flow, taken: Sequence[Step]) -> set[str]:
    return {name for say in _public_says(taken) for name in flow.tells[say]}


def _untold_tests(flow: Flow, taken: Sequence[Step]) -> list[RollStep | LookupStep]:
    told = _rolls_told(flow, taken)
    return [test for test in flow.tests if test.name not in told and test in taken]


def _test_outcome(step: RollStep | LookupStep, flow: Flow, scope: ActionScope) -> str:
    value = member(scope, step.name)
    whose = roll_label(step, flow, scope)
    if step.by != GM:
        whose = f"{scope.sheet(step.by).name}, {whose}"
    if isinstance(step, LookupStep):
        return f"{whose}: {show_value(value)}"
    return f"{whose}: {'success' if value else 'failure'}"


def _own_success(flow: Flow, actor: Sheet, success: bool) -> str:
    words = _success_words(flow.spec.success_label, success)
    return f"{actor.name}, {mid_sentence(flow.spec.label)}: {mid_sentence(words)}"


def _success_words(label: str, success: bool) -> str:
    """Return an action's word for success, or its opposite."""
    if success:
        return label
    return FAILURES.get(label, f"{label}: no")
