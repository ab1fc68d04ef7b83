"""Who stands where on a stage."""

from vtt.campaign.campaign import Campaign
from vtt.geometry.stage_places import Place, cast_places, hero_places, wing_places
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene


def speaker_on(campaign: Campaign, scene: Scene) -> Token | None:
    """Return the token of whoever speaks. One who is hidden, or has left, does not."""
    token = campaign.maybe(Token, scene.stage.speaker) if scene.stage else None
    return token if token and token.scene_id == scene.id and not token.hidden else None


def cast_of(campaign: Campaign, scene: Scene) -> list[int]:
    """Return the ids of the tokens before the picture: not the hidden, nor heroes who listen."""
    speaker = speaker_on(campaign, scene)
    shown = (token for token in campaign.tokens(scene.id) if not token.hidden)
    return sorted(each.id for each in shown if each == speaker or not _is_in_bar(campaign, each))


def places_on(campaign: Campaign, scene: Scene) -> dict[int, Place]:
    """Return each token's place, by id. That of one who is shown depends on no one hidden."""
    tokens = campaign.tokens(scene.id)
    speaker = speaker_on(campaign, scene)
    heroes = [each for each in tokens if not each.hidden and _is_in_bar(campaign, each)]
    heroes.sort(key=lambda each: each.character_id)
    fight = campaign.fight(scene.id)
    fighters = fight.turns.members if fight else ()
    fighting = any(each.character_id in fighters and not each.hidden for each in tokens)
    return {
        **wing_places(sorted(each.id for each in tokens if each.hidden)),
        **hero_places([each.id for each in heroes]),
        **cast_places(cast_of(campaign, scene), speaker.id if speaker else None, fighting),
    }


def _is_in_bar(campaign: Campaign, token: Token) -> bool:
    character = campaign.get(Character, token.character_id)
    return character.role == "hero" and character.side == "party"
