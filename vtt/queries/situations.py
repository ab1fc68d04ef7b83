"""What the map and the turn order tell an action."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.numbers import exact
from rules.schema.formulas import holds
from rules.sheets.sheet import Identity
from vtt.board.effects import others_in_area
from vtt.campaign.campaign import Campaign
from vtt.queries.lengths import cell_span
from vtt.records import ActionCall, Character, Token


def call_on_map(campaign: Campaign, scene_id: int | None, call: ActionCall) -> ActionCall:
    """Return a call with what the table knows filled in: the clock, distance, and who is near."""
    fight = campaign.fight(scene_id)
    fighting = fight is not None and call.actor in fight.turns.members
    call = replace(call, clock=campaign.settings.clock, fighting=fighting)
    spec = campaign.game.system.actions[call.action]
    around = None
    actor = None
    if scene_id is not None and (actor := campaign.token_of(call.actor, scene_id)):
        board = campaign.board(scene_id)
        centre = campaign.token_of(call.target, scene_id) or actor
        around = board, centre
        call = replace(
            call,
            distance=round(board.distance(actor, centre)),
            engaged=len(board.engaged_with(actor)),
            barrier=board.barrier(actor, centre),
            span=float(cell_span(campaign, scene_id)),
        )
        if spec.at_door and (door := board.door_beside(actor)):
            call = replace(call, door=door.door_state)

    def party_heroes() -> list[int]:
        return [hero.id for hero in campaign.find(Character, role="hero", side="party")]

    others = others_in_area(spec, call.actor, campaign.sheet, party_heroes, around)
    return replace(call, others=others, offsets=_offsets(campaign, actor, others) if actor else {})


def _offsets(campaign: Campaign, actor: Token, others: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Return, for each of some characters on the actor's scene, its cells across and down."""
    grid = campaign.board(actor.scene_id).grid
    tokens = (campaign.token_of(each, actor.scene_id) for each in others)
    return {token.character_id: grid.steps(actor.at, token.at) for token in tokens if token}


def calls_on_each(
    campaign: Campaign, scene_id: int | None, call: ActionCall, also: Sequence[int]
) -> list[ActionCall]:
    """Return a call for its target, and one for each who is `also` in an area drawn by hand.

    An action with a blast of its own stays one call, which strikes those in place of its own.
    """
    first = call_on_map(campaign, scene_id, call)
    spec = campaign.game.system.actions[call.action]
    if also and spec.area and spec.area.struck:
        struck = tuple(each for each in also if holds(spec.area.of, campaign.sheet(each)))
        return [replace(first, others=struck)]
    if spec.target == "none":
        return [first]
    return [first, *(call_on_map(campaign, scene_id, replace(call, target=each)) for each in also)]


def rolls_real_dice(campaign: Campaign, who: Identity | None) -> bool:
    """Return whether a person throws this character's dice, and types them in."""
    setting = campaign.settings.real_dice
    return setting == "everyone" or (setting == "heroes" and who is not None and who.hero)


def attempt_of(campaign: Campaign, call: ActionCall) -> Attempt:
    """Return a call as the rules take it, with the characters' sheets as they are now."""
    return Attempt(
        call.action,
        actor=campaign.sheet(call.actor),
        target=None if call.target is None else campaign.sheet(call.target),
        params=call.params,
        distance=call.distance,
        engaged=call.engaged,
        others=tuple(map(campaign.sheet, call.others)),
        clock=call.clock,
        span=exact(Fraction(str(call.span))),
        fighting=call.fighting,
        barrier=call.barrier,
        door=call.door,
        offsets=call.offsets,
    )


def objections(campaign: Campaign, scene_id: int | None, call: ActionCall) -> list[str]:
    """Return why the rules or the turn order would not allow a call. The GM may go ahead anyway."""
    attempt = attempt_of(campaign, call)
    found = attempt.objections() + attempt.unmet()
    actor = attempt.actor
    fight = campaign.fight(scene_id)
    if fight is None or not attempt.spec.costs or actor.free_action:
        return found
    used = fight.turns.used_by(actor.who.id)
    if used is None:
        return [*found, f"It is not {actor.name}’s turn."]
    lacking = used.lacks(attempt.spec.costs, campaign.game.system.turns.allowance)
    return found + [f"{actor.name} has no {name} left this turn." for name in lacking]
