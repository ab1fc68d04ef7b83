"""The opportunities that are open in a scene's fight, as the GM is offered them."""

from dataclasses import replace as replace_fields

import msgspec

from rules.actions.attempt import Attempt
from rules.actions.occasions import params_with
from rules.combat.opportunities import can_take, left_for
from rules.combat.opportunity import Opportunity
from rules.combat.order import Order
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall

_HEADINGS = {
    "leaving": "{about} leaves {who}’s reach",
    "hurt": "{about} hurts {who}",
    "turn_end": "{who}, after {about}’s turn",
    "unmade": "{who} has attacks left",
}


class OpenOpportunity(msgspec.Struct, frozen=True):
    """An opportunity that can be taken, and the words that offer it."""

    opportunity: Opportunity
    heading: str  # the same for its alternatives
    name: str
    costs: tuple[tuple[str, int], ...]
    left: tuple[tuple[str, int], ...]  # of the parts that it costs

    @property
    def needs_aiming(self) -> bool:
        """Whether the GM has yet to say at whom."""
        return self.opportunity.on in ("turn_end", "unmade")


def open_opportunities(campaign: Campaign, scene_id: int | None) -> list[OpenOpportunity]:
    """Return those of a fight's opportunities that the rules still allow."""
    fight = campaign.fight(scene_id)
    if fight is None or scene_id is None:
        return []
    offered = (
        offer_of(campaign, scene_id, fight.turns, each) for each in fight.turns.opportunities
    )
    return [each for each in offered if each]


def offer_of(
    campaign: Campaign, scene_id: int, order: Order, opportunity: Opportunity
) -> OpenOpportunity | None:
    """Return an opportunity as it is offered, or None if it cannot be taken as things stand."""
    try:
        attempt = _attempt_for(campaign, scene_id, opportunity)
    except Refusal:
        return None  # as when its item has gone
    if attempt is None or opportunity.who not in order.members:
        return None
    left = left_for(order, attempt.actor, opportunity)
    if not can_take(attempt, left):
        return None
    about = "" if opportunity.about is None else campaign.sheet(opportunity.about).name
    priced = replace_fields(attempt, target=attempt.target or attempt.actor)
    costs = {part: cost for part, cost in priced.costs.items() if cost}
    return OpenOpportunity(
        opportunity,
        _HEADINGS[opportunity.on].format(who=attempt.actor.name, about=about),
        opportunity.item or attempt.spec.label,
        tuple(costs.items()),
        tuple((part, left[part]) for part in costs),
    )


def call_for(campaign: Campaign, scene_id: int, opportunity: Opportunity) -> ActionCall:
    """Return the call that takes an opportunity. It is at whoever gave it, if that is settled."""
    spec = campaign.game.system.actions[opportunity.action]
    strikes_back = opportunity.on in ("leaving", "hurt")
    target = opportunity.about if strikes_back and spec.target != "none" else None
    call = ActionCall(
        opportunity.action, opportunity.who, target, params_with(spec, opportunity.item)
    )
    return call_on_map(campaign, scene_id, call, opportunity)


def _attempt_for(campaign: Campaign, scene_id: int, opportunity: Opportunity) -> Attempt | None:
    """Return the attempt that an opportunity is for, or None if its time has passed."""
    named = filter(None, (opportunity.who, opportunity.about))
    if not all(campaign.locate(each, scene_id) for each in named):
        return None
    if opportunity.action not in campaign.game.system.actions:
        return None
    call = call_for(campaign, scene_id, opportunity)
    attempt = replace_fields(attempt_of(campaign, call), trusted=False)
    if attempt.target and attempt.target.out:
        return None
    if opportunity.on == "leaving" and attempt.target and attempt.target.stopped_by:
        return None  # it fell before it got this far
    return attempt
