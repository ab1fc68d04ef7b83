"""Charging an action to its actor's turn, or to the opportunity that it takes."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.happenings import Unmade
from rules.combat.allowance import after_moves, after_paying
from rules.combat.opportunities import after_taking, opportunity_for, with_opened, without_occasion
from rules.combat.opportunity import Opportunity
from rules.combat.routines import rest_of_routine
from vtt.board.leaving import where_it_falls
from vtt.campaign.campaign import Campaign


def pay_for_action(
    campaign: Campaign, scene_id: int | None, attempt: Attempt, costs: Mapping[str, int]
) -> None:
    """Charge an action that has just been played, with what it does to the turn's move."""
    fight = campaign.fight(scene_id)
    if fight is None:
        return
    turns = campaign.game.system.turns
    who = attempt.actor.who.id
    taken = opportunity_for(fight.turns, attempt) if attempt.occasion else None
    if taken:
        order = after_taking(turns, fight.turns, taken, costs)
    else:
        order = after_paying(turns, fight.turns, who, costs)
    order = after_moves(order, who, attempt.moves)
    with campaign.step("Pay for an action") as edit:
        if order != fight.turns:
            edit.put(replace(fight, turns=order))
        mover = campaign.locate(taken.about, scene_id) if taken and taken.at else None
        if (
            taken
            and mover
            and mover.scene_id == scene_id
            and campaign.sheet(mover.character_id).stopped_by
        ):
            edit.put(where_it_falls(campaign.board(mover.scene_id), mover, taken))
        if not taken and (rest := rest_of_routine(attempt)):
            keep_unmade(campaign, scene_id, Unmade(who, rest))


def keep_unmade(campaign: Campaign, scene_id: int | None, unmade: Unmade) -> None:
    """Let a fighter make, for the rest of its turn, blows that are paid for and not made."""
    fight = campaign.fight(scene_id)
    if fight is None or not fight.turns.acts(unmade.who):
        return
    order = without_occasion(fight.turns, Opportunity("unmade", unmade.who, ""))
    order = with_opened(order, (Opportunity("unmade", unmade.who, *each) for each in unmade.blows))
    if order != fight.turns:
        with campaign.step("Keep attacks for later") as edit:
            edit.put(replace(fight, turns=order))
