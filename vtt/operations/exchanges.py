"""A melee that is resolved all at once, and is the round's turn of everyone in it."""

from collections.abc import Sequence

from rules.actions.cup import Cup
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import resolve_action
from vtt.operations.turns import pass_turn_if_taken, take_turns_early
from vtt.queries.exchanges import ExchangeRow, exchange_call


def resolve_exchange(
    campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow], modifier: int, cup: Cup
) -> None:
    """Play an exchange, and pass the turn to the next who has one left.

    Those in `rows` who cannot act lose this turn, and those who die as it starts do not strike.
    """
    with campaign.step("Melee exchange"):
        actors = [actor for actor, _, _ in rows]
        able = {actor for actor in actors if not campaign.sheet(actor).stopped_by}
        take_turns_early(campaign, scene_id, actors, cup)
        striking = [
            (actor, target, choice)
            for actor, target, choice in rows
            if actor in able and not campaign.sheet(actor).out
        ]
        if striking:
            resolve_action(campaign, scene_id, exchange_call(campaign, striking, modifier), cup)
        pass_turn_if_taken(campaign, scene_id, cup)
