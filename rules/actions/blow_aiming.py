"""Decides whom each of an action's blows may go to, by the checks of the action that it runs."""

from collections.abc import Sequence

from rules.actions.blows import NOBODY, Blow, one_by_one
from rules.actions.frames import Frame, Setting
from rules.actions.scope import ActionScope
from rules.actions.step_values import listed_in, value_of
from rules.dice.values import Value, show_value
from rules.schema.formulas import holds
from rules.schema.steps import BranchStep, EachStep, FindStep, LetStep, RepeatStep, RunStep, Step
from rules.sheets.sheet import Sheet


def aimed_blows(
    frame: Frame, loop: EachStep, aims: Sequence[int | None], spares: Sequence[int]
) -> tuple[Blow, ...]:
    """Return an action's blows. One that is given no aim is at the action's target.

    A blow is made at whom it is aimed, whatever it lacks. At the action's target, that holds only
    if every blow lacks something, for then the GM has overruled the rules. Failing those, it goes
    to the first of the `spares` against whom it lacks nothing.
    """
    steps = frame.flow.spec.steps
    scope = frame.start.scope
    for step in steps[: steps.index(loop)]:
        scope = _with_name(step, scope)
    target = scope.sheet("target")
    subjects = one_by_one(listed_in(loop.of, scope))
    known: dict[tuple[str, int], Blow] = {}

    def at(subject: Value, sheet: Sheet) -> Blow:
        key = show_value(subject), sheet.who.id
        if key not in known:
            names = {loop.each: subject, "target": sheet, **frame.setting.facts_about(sheet)}
            known[key] = _blow(
                key[0], sheet, _what_is_run(frame, loop.steps, scope.with_names(names))
            )
        return known[key]

    is_overruled = all(at(each, target).unmet for each in subjects)
    blows = []
    for place, subject in enumerate(subjects):
        aim = aims[place] if place < len(aims) else None
        if aim == NOBODY or (aim and aim not in scope.sheets):
            blows.append(Blow(show_value(subject), (), (), left_out=True))
            continue
        blow = at(subject, scope.sheets[aim] if aim else target)
        first = blow.targets if aim or is_overruled or not blow.unmet else ()
        others = (scope.sheets[each] for each in spares if each in scope.sheets)
        then = (each for each in others if each not in blow.targets and not at(subject, each).unmet)
        blows.append(blow._replace(targets=(*first, *then)))
    return tuple(blows)


def _blow(name: str, target: Sheet, run: Setting | None) -> Blow:
    if run is None:
        return Blow(name, (target,), ())
    return Blow(
        name,
        (target,),
        tuple(run.unmet()),
        run.action,
        run.item_name,
        params=tuple(run.params.items()),
    )


def _what_is_run(frame: Frame, steps: Sequence[Step], scope: ActionScope) -> Setting | None:
    """Return the first action that some steps run, as far as that can be told without dice."""
    for step in steps:
        scope = _with_name(step, scope)
        run = None
        if not holds(step.when, scope):
            continue
        if isinstance(step, RunStep):
            called = frame.called(step, scope)
            run = called.setting if called else None
        elif isinstance(step, BranchStep):
            run = _what_is_run(
                frame, step.then if holds(step.test, scope) else step.otherwise, scope
            )
        elif isinstance(step, RepeatStep):
            run = _what_is_run(frame, step.steps, scope)
        if run:
            return run
    return None


def _with_name(step: Step, scope: ActionScope) -> ActionScope:
    """Return the scope with what a step names, if it needs no dice for that."""
    if isinstance(step, LetStep | FindStep) and holds(step.when, scope):
        return scope.with_names({step.name: value_of(step, scope)})
    return scope
