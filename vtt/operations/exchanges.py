"""A melee that is resolved all at once, and is the round's turn of everyone in it."""

from collections.abc import Sequence

from rules.actions.cup import Cup
from vtt.campaign.campaign import Campaign
from vtt.operations.actions import resolve_action
from vtt.operations.turns import pass_if_done, spend_turns
from vtt.queries.exchanges import ExchangeRow, exchange_deed


def resolve_exchange(
    campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow], modifier: int, cup: Cup
) -> None:
    """Those in `rows` who cannot act lose this turn. Then the next who has one left is up."""
    with campaign.step("Melee exchange"):
        able = [row for row in rows if not campaign.sheet(row[0]).stopped_by]
        spend_turns(campaign, scene_id, [who for who, _, _ in rows], cup)
        if able := [row for row in able if not campaign.sheet(row[0]).out]:
            resolve_action(campaign, scene_id, exchange_deed(campaign, able, modifier), cup)
        pass_if_done(campaign, scene_id, cup)
