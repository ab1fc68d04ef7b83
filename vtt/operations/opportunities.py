"""Taking a fight's opportunities, or passing them up."""

from collections.abc import Iterable

from rules.actions.cup import Cup
from rules.combat.opportunities import without_occasion
from rules.combat.opportunity import Opportunity
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import resolve_action
from vtt.operations.turns import fight_on, save_order
from vtt.queries.opportunities import call_for, offer_of


def take_opportunity(campaign: Campaign, scene_id: int, opportunity: Opportunity, cup: Cup) -> None:
    """Play an opportunity that needs no aiming, as one step."""
    order = fight_on(campaign, scene_id).turns
    if not (
        opportunity in order.opportunities and offer_of(campaign, scene_id, order, opportunity)
    ):
        raise Refusal("The moment for that has passed.")
    resolve_action(campaign, scene_id, call_for(campaign, scene_id, opportunity), cup)


def pass_up(campaign: Campaign, scene_id: int, opportunities: Iterable[Opportunity]) -> None:
    """Close opportunities without taking them."""
    order = fight_on(campaign, scene_id).turns
    for each in opportunities:
        order = without_occasion(order, each)
    with campaign.step("Pass up an offer"):
        save_order(campaign, scene_id, order)
