"""What the steps that reach beyond the sheets ask of the tabletop."""

import math

from rules.actions.requests import Happening, Lure, OpenDoor, SetBarricade, SetSide, Spawn, Wait
from rules.actions.scope import ActionScope
from rules.actions.step_effects import stored_values
from rules.actions.step_values import listed_in
from rules.schema.formulas import Formula
from rules.schema.steps import DoorStep, HappeningStep, LureStep, SideStep, SpawnStep, WaitStep
from rules.sheets.sheet import SHARED_ID, Sheet


def happening_of(step: HappeningStep, scope: ActionScope) -> Happening | None:
    """Return what a step has happen, or None if it is about nobody."""

    def whole(formula: Formula | None, otherwise: int = 0) -> int:
        return math.floor(formula.number(scope)) if formula else otherwise

    if isinstance(step, WaitStep):
        return Wait(max(0, whole(step.seconds)))
    someone = scope.someone(_about(step))
    if someone is None or someone.who.id == SHARED_ID:
        return None
    who = someone.who.id
    match step:
        case SideStep():
            return SetSide(who, step.to)
        case DoorStep():
            return (
                SetBarricade(who, max(0, whole(step.barricade)))
                if step.barricade
                else OpenDoor(who)
            )
        case LureStep():
            lured = listed_in(step.of, scope)
            return Lure(who, tuple(each.who.id for each in lured if isinstance(each, Sheet)))
    return Spawn(
        who,
        kind=step.monster.key(scope),
        count=max(0, whole(step.count, 1)),
        offset=(whole(step.across), whole(step.down)),
        name=step.called.fill(scope) if step.called else "",
        values=stored_values(step.values, someone.specs, scope),
    )


def _about(step: SpawnStep | SideStep | DoorStep | LureStep) -> str:
    if isinstance(step, SpawnStep):
        return step.near
    return step.to if isinstance(step, LureStep) else step.who
