"""Counting actions outside a fight, so that what happens each turn goes on happening there."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.combat.allowance import turn_allowance
from rules.combat.order import Used
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.timers import pass_idle_turn
from vtt.operations.turns import play_steps, turn_cycle
from vtt.queries.timers import idle_turn_end, idle_turn_start, used_of_idle_turn
from vtt.records.characters import Character


def pay_outside_a_fight(
    campaign: Campaign, scene_id: int | None, character_id: int, costs: Mapping[str, int], cup: Cup
) -> None:
    """Charge an action to a character's turn, after starting a new one if that is used up.

    Where turns go on by the clock, a new one is everybody's, and only a hero can bring it on.
    """
    turns = campaign.game.system.turns
    if not (turns.turn_start or turns.idle_seconds):
        return
    used = used_of_idle_turn(campaign, character_id)
    allowance = turn_allowance(campaign.sheet(character_id))
    is_used_up = used is not None and bool(used.lacks(costs, allowance))
    with campaign.step("Take a turn") as edit:
        if idle_turn_end(campaign) is None:
            if used is None or is_used_up:
                used = None
                steps = turn_cycle(campaign).begin_idle_turn(character_id)
                play_steps(campaign, scene_id, steps, cup)
        elif is_used_up and campaign.sheet(character_id).who.open:
            used = None
            _bring_on_next_turn(campaign, scene_id, character_id, cup)
        paid = (used or Used(idle_turn_start(campaign))).paid(costs)
        edit.put(replace(campaign.get(Character, character_id), idle_turn=paid))


def _bring_on_next_turn(campaign: Campaign, scene_id: int | None, hero_id: int, cup: Cup) -> None:
    """Start the next turn for a hero's action, or refuse if their sheet must be filled in first."""
    could_act = not campaign.sheet(hero_id).stopped_by
    pass_idle_turn(campaign, scene_id, cup)
    hero = campaign.sheet(hero_id)
    if could_act and hero.stopped_by and not hero.is_helpless:
        raise Refusal(f"{hero.name} must finish {hero.stopped_by.lower()} before the next turn.")
