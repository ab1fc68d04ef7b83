"""What the steps that reach beyond the sheets ask of the tabletop."""

import math

from rules.actions.happenings import (
    Happening,
    Lure,
    OpenDoor,
    Place,
    Push,
    SetBarricade,
    SetSide,
    Spawn,
    Wait,
)
from rules.actions.scope import ActionScope
from rules.actions.step_effects import keeping_condition, stored_values
from rules.actions.step_values import listed_in
from rules.schema.colours import USUAL_COLOUR, colour_named
from rules.schema.fields import Field
from rules.schema.formulas import Formula, holds
from rules.schema.steps import (
    DoorStep,
    HappeningStep,
    LureStep,
    PlaceStep,
    PushStep,
    SideStep,
    SpawnStep,
    WaitStep,
)
from rules.sheets.sheet import SHARED_ID, Sheet

_LONGEST = 10**10  # seconds that an area can last
_LONGEST_NAME = 80


def happening_of(step: HappeningStep, scope: ActionScope) -> Happening | None:
    """Return what a step has happen, or None if it is about nobody."""

    def whole(formula: Formula | None, otherwise: int = 0) -> int:
        return math.floor(formula.number(scope)) if formula else otherwise

    if isinstance(step, WaitStep):
        return Wait(max(0, whole(step.seconds)))
    if isinstance(step, PlaceStep):
        round_seconds = scope.sheet("actor").game.system.turns.round_seconds
        seconds = whole(step.rounds) * round_seconds + whole(step.seconds)
        return _place(step, scope, min(max(0, seconds), _LONGEST))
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
        case PushStep():
            source = scope.someone(step.away_from)
            return Push(who, source.who.id, float(step.length.number(scope))) if source else None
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


def _place(step: PlaceStep, scope: ActionScope, seconds: int) -> Place:
    """Return the area that a step leaves. A colour that a sheet has misspelt stops no spell."""

    def is_set(flag: Formula | None) -> bool:
        return flag is not None and holds(flag, scope)

    actor = scope.sheet("actor")
    params = actor.game.system.actions[step.action].params if step.action else {}
    return Place(
        actor.who.id,
        name=" ".join(step.name.fill(scope).split())[:_LONGEST_NAME] or "Area",
        color=(step.colour and colour_named(step.colour.key(scope))) or USUAL_COLOUR,
        seconds=seconds,
        kept_by=keeping_condition(step.kept_by, scope),
        blocks_sight=is_set(step.blocks_sight),
        slows=is_set(step.slows),
        aura=is_set(step.aura),
        spares_allies=is_set(step.spares_allies),
        action=step.action,
        params=stored_values(step.given, {"modifier": Field(label=""), **params}, scope),
        on_enter=holds(step.on_enter, scope),
        on_turn=holds(step.on_turn, scope),
    )


def _about(step: SpawnStep | SideStep | DoorStep | LureStep | PushStep) -> str:
    if isinstance(step, SpawnStep):
        return step.near
    return step.to if isinstance(step, LureStep) else step.who
