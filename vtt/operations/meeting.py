"""Settling the numbers of the copies that the players meet."""

from vtt.campaign.campaign import Campaign
from vtt.secrecy.numbering import dealt_numbers
from vtt.secrecy.visibility import has_hero, seen_tokens, shares_players_fight


def meet_newcomers(campaign: Campaign, scene_id: int | None) -> None:
    """Settle the numbers of the copies in view, if the players are following that scene."""
    if scene_id is None or not _is_followed(campaign, scene_id):
        return
    if changed := dealt_numbers(campaign, scene_id, seen_tokens(campaign, scene_id)):
        with campaign.step("Meet") as edit:
            edit.put(*changed.values())


def _is_followed(campaign: Campaign, scene_id: int) -> bool:
    """Return whether the players follow a scene, or a fight that has taken a hero there."""
    audience = campaign.audience
    if audience.follows_play_on(scene_id):
        return True
    is_watching = audience.state == "watching"
    return is_watching and shares_players_fight(campaign, scene_id) and has_hero(campaign, scene_id)
