"""What the map and the turn order tell an action."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.flow import flow_of
from rules.combat.allowance import spent_by
from rules.combat.opportunities import opportunity_for
from rules.combat.opportunity import Opportunity
from rules.combat.order import Order
from rules.combat.order_kinds import card_held
from rules.errors import Refusal
from rules.numbers import exact
from rules.schema.formulas import holds
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import SHARED_ID, Identity
from vtt.board.aiming import strike_of
from vtt.board.board import Board
from vtt.board.effects import others_in_area
from vtt.board.leaving import as_it_left
from vtt.board.melee import allies_beside
from vtt.board.obscuring import obscured_from
from vtt.board.seizing import token_on
from vtt.board.spares import spare_targets
from vtt.board.templates import tokens_in
from vtt.campaign.campaign import Campaign
from vtt.queries.floors import board_for, cells_between_floors
from vtt.queries.lengths import cell_span
from vtt.queries.turn_costs import objections_to_costs
from vtt.queries.zones import withheld_params
from vtt.records.characters import Character, Token
from vtt.records.log import ActionCall


def call_on_map(
    campaign: Campaign, scene_id: int | None, call: ActionCall, taken: Opportunity | None = None
) -> ActionCall:
    """Return a call with what the table knows filled in: the clock, distance, and who is near.

    It takes any open opportunity that it fits, unless one is given. One who has left its actor's
    reach is then found where they last were in it.
    """
    scene_id = campaign.floor_of(call.actor, scene_id)
    fight = campaign.fight(scene_id)
    fighting = fight is not None and call.actor in fight.turns.members
    if fight and taken is None:
        taken = _opportunity_taken(campaign, fight.turns, call)
    occasion = taken.on if taken else ""
    call = replace(call, clock=campaign.settings.clock, fighting=fighting, occasion=occasion)
    spec = campaign.game.system.actions[call.action]
    around = None
    actor = None
    if scene_id is not None and (actor := campaign.token_of(call.actor, scene_id)):
        board = board_for(campaign, scene_id, taken)
        target = token_on(board, call.target)
        centre = target or actor
        if taken and taken.at:
            board = as_it_left(board, centre, taken)
            centre = board.token(centre.id)
        if spec.aimed_loop:
            call = replace(call, spares=spare_targets(board, actor, centre))
        around = board, centre
        call = replace(
            call,
            distance=round(board.distance(actor, centre)),
            engaged=len(board.engaged_with(actor)),
            barrier=board.barrier(actor, centre),
            span=float(cell_span(campaign, scene_id)),
        )
        if target is None and (aloft := campaign.locate(call.target, scene_id)):
            apart = cells_between_floors(campaign, actor, aloft)
            call = replace(call, distance=apart, barrier="floor", spares=())
            around = None
        if spec.at_door and (door := board.door_beside(actor)):
            call = replace(call, door=door.door_state)

    def party_heroes() -> list[int]:
        return [hero.id for hero in campaign.find(Character, role="hero", side="party")]

    others: tuple[int, ...] = ()
    if spec.area:
        attempt = attempt_of(campaign, call)
        if (
            actor
            and (around or call.area)
            and (placed := _with_victims(campaign, actor, attempt, call))
        ):
            call = placed
            others = call.others
        else:
            call = replace(call, area=None)
            others = others_in_area(attempt, campaign.sheet, party_heroes, around)
    call = _with_others(campaign, actor, call, others)
    return _with_turn(campaign, scene_id, call, around[0] if around else None)


def _opportunity_taken(campaign: Campaign, order: Order, call: ActionCall) -> Opportunity | None:
    if all(each.who != call.actor for each in order.opportunities):
        return None
    try:
        return opportunity_for(order, attempt_of(campaign, call))
    except Refusal:
        return None  # its card says why


def _with_victims(
    campaign: Campaign, actor: Token, attempt: Attempt, call: ActionCall
) -> ActionCall | None:
    """Return a call with those whom its shape strikes, the first as its target, if it has one."""
    board = campaign.board(actor.scene_id)
    target = campaign.token_of(call.target, actor.scene_id)
    strike = strike_of(board, actor, attempt, call.area, target, campaign.sheet)
    if strike is None:
        return None
    area, catch = strike
    victims = [each for each in catch.victims if each not in call.spared]
    return replace(
        call,
        area=area,
        target=next(iter(victims), None),
        others=tuple(victims[1:]),
        distance=catch.distance,
        barrier=catch.barrier,
    )


def _with_turn(
    campaign: Campaign, scene_id: int | None, call: ActionCall, board: Board | None = None
) -> ActionCall:
    """Return a call with what those in it have spent, hold, see and stand beside, if that is read.

    A `board` has them where the call finds them, if that may not be where they are.
    """
    system = campaign.game.system
    words = flow_of(system, call.action).words
    fight = campaign.fight(scene_id)
    spent = {}
    cards = {}
    if fight and "spent" in words:
        spent = {each: spent_by(fight.turns, each) for each in call.cast}
    if fight and "card" in words:
        cards = {each: card_held(system.turns, fight.turns, each) for each in call.cast}
    beside = _allies_beside(campaign, scene_id, call) if "allies_beside" in words else {}
    obscured: tuple[int, ...] = ()
    if "obscured" in words and scene_id is not None:
        obscured = _obscured(board or campaign.board(scene_id), call)
    return replace(call, spent=spent, cards=cards, allies_beside=beside, obscured=obscured)


def _obscured(board: Board, call: ActionCall) -> tuple[int, ...]:
    """Return those in a call whom a zone keeps its actor from seeing."""
    if not any(each.blocks_sight for each in board.zones):
        return ()
    tokens = {each.character_id: each for each in board.tokens if each.character_id in call.cast}
    actor = tokens.get(call.actor)
    return obscured_from(board, actor, tokens.values()) if actor else ()


def _allies_beside(
    campaign: Campaign, scene_id: int | None, call: ActionCall
) -> dict[int, tuple[int, ...]]:
    """Return, for each in a call who has some, the actor's allies who are next to that one."""
    if scene_id is None:
        return {}
    actor, *others = (campaign.token_of(each, scene_id) for each in call.cast)
    board = campaign.board(scene_id)
    found = {
        each.character_id: allies_beside(board, actor, each) for each in others if actor and each
    }
    return {who: allies for who, allies in found.items() if allies}


def _with_others(
    campaign: Campaign, actor: Token | None, call: ActionCall, others: tuple[int, ...]
) -> ActionCall:
    """Return a call in which these others take part, and whoever their sheets name."""
    call = replace(call, others=others, linked=(), offsets={}, distances={})
    aimed = (each for each in (*call.aims, *call.spares) if each not in (call.actor, call.target))
    named = dict.fromkeys([*attempt_of(campaign, call).named_characters, *filter(None, aimed)])
    call = replace(call, linked=tuple(each for each in named if campaign.maybe(Character, each)))
    placed = (call.target,) if call.area and call.target is not None else ()
    if actor is None or not (others or call.linked or placed):
        return call
    board = campaign.board(actor.scene_id)
    found = (campaign.token_of(each, actor.scene_id) for each in (*placed, *others, *call.linked))
    tokens = {token.character_id: token for token in found if token}
    return replace(
        call,
        offsets={each: board.grid.steps(actor.at, token.at) for each, token in tokens.items()},
        distances={each: round(board.distance(actor, token)) for each, token in tokens.items()},
    )


def calls_on_each(
    campaign: Campaign, scene_id: int | None, call: ActionCall, also: Sequence[int]
) -> list[ActionCall]:
    """Return a call for its target, and one for each who is `also` in an area drawn by hand.

    An action that takes many at once stays one call, which strikes those in place of its own area.
    So does one that has several blows, which go to them in turn.
    """
    spec = campaign.game.system.actions[call.action]
    if spec.aimed_loop and also:
        return [call_on_map(campaign, scene_id, _with_aims(campaign, call, also))]
    first = call_on_map(campaign, scene_id, call)
    if also and attempt_of(campaign, first).takes_many_at_once:
        drawn = (call.target, *also) if spec.target == "none" and call.target else also
        where = spec.area.where if spec.area else None
        struck = tuple(each for each in drawn if holds(where, campaign.sheet(each)))
        actor = None if scene_id is None else campaign.token_of(call.actor, scene_id)
        named = replace(first, area=None)
        return [_with_turn(campaign, scene_id, _with_others(campaign, actor, named, struck))]
    if spec.target == "none" or not also:
        return [first]
    more = (call_on_map(campaign, scene_id, replace(call, target=each)) for each in also)
    return [replace(each, in_area=True) for each in (first, *more)]


def _with_aims(campaign: Campaign, call: ActionCall, also: Sequence[int]) -> ActionCall:
    """Return a call whose first blow is at its target, and the next at each who is `also` named.

    The last of those gets all the rest.
    """
    rest = len(attempt_of(campaign, call).blows) - 1 - len(also)
    return replace(call, aims=(call.target, *also, *[also[-1]] * rest))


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
        withheld=withheld_params(campaign, call),
        aims=call.aims,
        spares=call.spares,
        occasion=call.occasion,
        trusted=is_on_paper(campaign.sheet(call.actor)),
        placed=call.area is not None,
        offsets=call.offsets,
        distances=call.distances,
        allies_beside=call.allies_beside,
        obscured=call.obscured,
        spent=call.spent,
        cards=call.cards,
        linked=tuple(map(campaign.sheet, call.linked)),
        shared=campaign.sheet(SHARED_ID),
    )


def objections(campaign: Campaign, scene_id: int | None, call: ActionCall) -> list[str]:
    """Return why the rules or the turn order would not allow a call. The GM may go ahead anyway."""
    attempt = attempt_of(campaign, call)
    found = attempt.objections() + attempt.unmet()
    for each in () if attempt.spec.area else call.others:  # each is a target in its own right
        alone = attempt_of(campaign, call_on_map(campaign, scene_id, replace(call, target=each)))
        found += [objection for objection in alone.unmet() if objection not in found]
    if not call.barrier:
        found += _objections_to_shape(campaign, scene_id, call)
    found += [each for each in _objections_to_aims(campaign, scene_id, call) if each not in found]
    return found + objections_to_costs(campaign, scene_id, attempt)


def _objections_to_aims(campaign: Campaign, scene_id: int | None, call: ActionCall) -> list[str]:
    """Return what the blows lack that are given to others, such as a clear line."""
    found: list[str] = []
    for place, aim in enumerate(call.aims):
        if aim and aim != call.target:
            alone = call_on_map(campaign, scene_id, replace(call, target=aim, aims=()))
            for blow in attempt_of(campaign, alone).blows[place : place + 1]:
                found += blow.unmet
    return list(dict.fromkeys(found))


def _objections_to_shape(campaign: Campaign, scene_id: int | None, call: ActionCall) -> list[str]:
    """Object to a target that the shape which was laid on it does not reach."""
    target = None if scene_id is None else campaign.token_of(call.target, scene_id)
    if call.area is None or target is None:
        return []
    if target in tokens_in(campaign.board(target.scene_id), call.area, the_dead=True):
        return []
    return [f"{campaign.sheet(target.character_id).name} is outside the area."]
