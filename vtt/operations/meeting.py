"""Settling the numbers of the copies that the players meet."""

from vtt.campaign.campaign import Campaign
from vtt.secrecy.numbering import dealt_numbers
from vtt.secrecy.visibility import seen_tokens


def meet_newcomers(campaign: Campaign, scene_id: int | None) -> None:
    """Settle the numbers of the copies in view, if the players are following that scene."""
    if scene_id is None or not campaign.audience.follows_play_on(scene_id):
        return
    if changed := dealt_numbers(campaign, scene_id, seen_tokens(campaign, scene_id)):
        with campaign.step("Meet") as edit:
            edit.put(*changed.values())
