"""What the players can see. Every decision about a secret starts here."""

from vtt import fog
from vtt.campaign import Campaign
from vtt.records import Character, FogTile, Scene, Token


def stands_revealed(campaign: Campaign, token: Token) -> bool:
    scene = campaign.get(Scene, token.scene_id)
    return fog.is_revealed(scene, campaign.find(FogTile, scene_id=scene.id), token.at)


def is_seen(campaign: Campaign, token: Token) -> bool:
    return not token.hidden and stands_revealed(campaign, token)


def is_known(campaign: Campaign, scene_id: int | None, character_id: int) -> bool:
    """Whether a character may be named to the players: seen, or one of their own heroes."""
    token = None if scene_id is None else campaign.token_of(character_id, scene_id)
    character = campaign.get(Character, character_id)
    if character.role == "hero" and character.side == "party":
        return token is None or not token.hidden
    return token is not None and is_seen(campaign, token)
