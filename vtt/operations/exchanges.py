"""A melee that is resolved all at once, and is the round's turn of everyone in it."""

from collections.abc import Sequence

from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from vtt.board.exchanges import ExchangeRow
from vtt.campaign.campaign import Campaign
from vtt.operations.applying import apply_action
from vtt.operations.meeting import meet_newcomers
from vtt.operations.turns import pass_turn_if_taken, take_turns_early
from vtt.queries.exchanges import blows_among, call_instead, exchange_calls
from vtt.queries.situations import attempt_of


def resolve_exchange(
    campaign: Campaign, scene_id: int, rows: Sequence[ExchangeRow], modifier: int, cup: Cup
) -> None:
    """Play an exchange, and pass the turn to the next who has one left.

    Those in `rows` who cannot act lose this turn, and those who die as it starts do not strike.
    What is done instead of a blow, such as healing, comes first.
    """
    with campaign.step("Melee exchange"):
        able = [row for row in rows if not campaign.sheet(row.actor).stopped_by]
        take_turns_early(campaign, scene_id, [row.actor for row in rows], cup)
        acting = [row for row in able if not campaign.sheet(row.actor).out]
        blows = blows_among(campaign, acting)
        for row in acting:
            if row not in blows:
                call = call_instead(campaign, scene_id, row)
                apply_action(campaign, scene_id, call, cup, campaign.rolls_in_secret)
        if campaign.audience.is_at(scene_id):
            meet_newcomers(campaign, scene_id)
        # All blows fall at once, so each is played even if an earlier one has felled its striker.
        for call in exchange_calls(campaign, scene_id, blows, modifier):
            overruled = [Line(f"Overruled: {each}") for each in attempt_of(campaign, call).unmet()]
            apply_action(campaign, scene_id, call, cup, campaign.rolls_in_secret, remarks=overruled)
        pass_turn_if_taken(campaign, scene_id, cup)
