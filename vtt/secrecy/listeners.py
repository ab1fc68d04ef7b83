"""Through whose ears the players hear the sounds on a map."""

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import seen_tokens, tokens_in_view, watchers


def listeners(campaign: Campaign, scene: Scene) -> list[Token]:
    """Return those whose sight the players have, or without sight the living party that they see.

    One who is under the fog hears nothing for them, since that would tell where it is.
    """
    if scene.sight:
        in_view = tokens_in_view(campaign, scene.id)
        return [token for token in watchers(campaign, scene) if token.id in in_view]
    party = {each.id for each in campaign.find(Character, side="party")}
    seen = (token for token in seen_tokens(campaign, scene.id) if token.character_id in party)
    return [token for token in seen if not campaign.sheet(token.character_id).out]
