"""Passing the turn on in a campaign. The rules are the turn cycle's; this saves and logs them."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.requests import Action
from rules.combat.opportunities import after_turn
from rules.combat.order import Order
from rules.combat.order_kinds import order_kind
from rules.combat.turn_cycle import TurnCycle
from rules.combat.turn_requests import (
    ArrangeRound,
    KeepOrder,
    KeepSheet,
    MeetGround,
    RunAction,
    TellLostTurn,
    TellRound,
    TurnRequest,
    TurnSteps,
    drive,
)
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import play_set_off, run_automatic
from vtt.operations.log import write_log
from vtt.operations.meeting import meet_newcomers
from vtt.operations.settings import advance_clock
from vtt.operations.sheets import save_and_log, save_sheet
from vtt.operations.upkeep import keep_up_and_log
from vtt.operations.zone_actions import start_turn_in_zones
from vtt.queries.combat_state import CampaignCombatState
from vtt.records.characters import Fight
from vtt.secrecy.prompts import public_prompts
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import is_known, may_tell_of

T = TypeVar("T")
_NEXT_TURN = "next_turn"


def fight_on(campaign: Campaign, scene_id: int | None) -> Fight:
    """Return a scene's fight, or refuse if it has none."""
    if (fight := campaign.fight(scene_id)) is None:
        raise Refusal("There is no fight on this scene. Start one in the Initiative pane.")
    return fight


def save_order(campaign: Campaign, scene_id: int | None, order: Order) -> None:
    with campaign.step("Change the turn order") as edit:
        edit.put(replace(fight_on(campaign, scene_id), turns=order))


def next_turn(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    """Pass the turn on, as a step of its own that `previous_turn` can take back."""
    with campaign.step("Next turn", f"{_NEXT_TURN} {fight_on(campaign, scene_id).id}"):
        if not pass_turn(campaign, scene_id, cup):
            raise Refusal("Nobody is left to take a turn.")


def previous_turn(campaign: Campaign, scene_id: int) -> None:
    """Go back one turn. Straight after Next, that is undone whole, bleeding and all."""
    last = campaign.history.next(undone=False)
    fight = fight_on(campaign, scene_id)
    if last and last.kind == f"{_NEXT_TURN} {fight.id}":
        campaign.undo()
        return
    order = fight.turns
    with campaign.step("Previous turn"):
        play_steps(campaign, scene_id, turn_cycle(campaign).go_back(order), Cup())


def pass_turn(campaign: Campaign, scene_id: int, cup: Cup, leaving: Collection[int] = ()) -> bool:
    """Go on to the next turn that someone can use, and return whether there is one."""
    meet_newcomers(campaign, scene_id)
    order = fight_on(campaign, scene_id).turns
    acting = order.current.members if order.opportunities and order.current else ()
    was_unseen = bool(acting) and not any(is_known(campaign, scene_id, each) for each in acting)
    goes_on = play_steps(campaign, scene_id, turn_cycle(campaign).pass_turn(order, leaving), cup)
    passed = fight_on(campaign, scene_id).turns
    offered = after_turn(campaign.game.system, order, passed, campaign.sheet, was_unseen)
    if offered != passed:
        save_order(campaign, scene_id, offered)
    return goes_on


def take_turns_early(
    campaign: Campaign, scene_id: int, character_ids: Iterable[int], cup: Cup
) -> None:
    """Begin and end these characters' turns of this round now. They are then skipped."""
    order = fight_on(campaign, scene_id).turns
    steps = turn_cycle(campaign).take_turns_early(order, set(character_ids))
    play_steps(campaign, scene_id, steps, cup)


def pass_turn_if_taken(campaign: Campaign, scene_id: int, cup: Cup) -> None:
    """Pass the turn on if those who are acting have just taken it along with others."""
    order = fight_on(campaign, scene_id).turns
    if turn_cycle(campaign).is_taken_early(order):
        pass_turn(campaign, scene_id, cup)


def turn_cycle(campaign: Campaign) -> TurnCycle:
    """Return the turn cycle of the campaign's game, reading from the campaign."""
    return TurnCycle(campaign.game.system.turns, CampaignCombatState(campaign))


def play_steps(campaign: Campaign, scene_id: int | None, steps: TurnSteps[T], cup: Cup) -> T:
    """Carry out a part of the turn cycle, within the caller's step, and return its result."""
    return drive(steps, lambda request: _carry_out(campaign, scene_id, request, cup))


def _carry_out(
    campaign: Campaign, scene_id: int | None, request: TurnRequest, cup: Cup
) -> Order | None:
    match request:
        case ArrangeRound(order):
            return _arrange_round(campaign, scene_id, order, cup)
        case RunAction():
            run_automatic(campaign, campaign.floor_of(request.character_id, scene_id), request, cup)
        case MeetGround(character_id):
            floor = campaign.floor_of(character_id, scene_id)
            start_turn_in_zones(campaign, floor, character_id, cup)
        case KeepSheet(sheet, ran_down=True):
            save_and_log(campaign, "A condition ends", [sheet])
        case KeepSheet(sheet):
            save_sheet(campaign, sheet)
        case KeepOrder(order, seconds):
            save_order(campaign, scene_id, order)
            advance_clock(campaign, seconds)
        case TellRound(order):
            known = any(may_tell_of(campaign, scene_id, member) for member in order.members)
            write_log(campaign, f"Round {order.round}", scene_id=scene_id, public=known)
        case TellLostTurn(sheet, held):
            label = campaign.game.system.condition(held.name).label
            public = may_tell_of(campaign, scene_id, sheet.who.id) and not held.secret
            title = f"{sheet.name} is {label.lower()}, and misses an action"
            write_log(campaign, title, scene_id=scene_id, public=public)
    if isinstance(request, KeepSheet | KeepOrder):
        keep_up_and_log(campaign)
        play_set_off(campaign, scene_id, cup)
    return None


def _arrange_round(campaign: Campaign, scene_id: int | None, order: Order, cup: Cup) -> Order:
    """Set the next round's order, and log whatever is rolled or dealt for it."""
    kind = order_kind(campaign.game.system.turns)
    state = CampaignCombatState(campaign)

    def among_the_known() -> Action[Order]:
        known = known_sheets(campaign, scene_id, order.members)
        unknown = set(order.members) - known.keys()
        return kind.for_next_round(order.without(unknown), known.__getitem__, state.side_of)

    with public_prompts(campaign, cup, None if campaign.rolls_in_secret else among_the_known):
        arranged = cup.play(kind.for_next_round(order, state.sheet, state.side_of))
    if cup.lines:
        write_log(campaign, f"Initiative for round {arranged.round}", cup.lines, scene_id)
    return arranged


def known_sheets(
    campaign: Campaign, scene_id: int | None, character_ids: Iterable[int]
) -> dict[int, Sheet]:
    """Return the sheets, as the players believe them, of those whom they may be told of."""
    return {
        each: apparent_sheet(campaign.sheet(each))
        for each in character_ids
        if may_tell_of(campaign, scene_id, each)
    }
