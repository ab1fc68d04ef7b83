"""What the players can tell of a fight."""

from msgspec.structs import replace

from rules.combat.order import Used
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Fight
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import is_known


def apparently_used(used: Used) -> Used:
    """Return what is used of a turn, less its loss: what took it may be a secret, and be over."""
    return used if used.early else replace(used, lost=False)


def known_fighters(campaign: Campaign, scene: Scene, fight: Fight) -> list[Character]:
    """Return those in a fight of whom the players on a scene know.

    A GM with no players' window has no cause to lift fog by hand. There, on a scene without
    sight, they know of all whose tokens are not hidden.
    """
    ignores_fog = campaign.audience.state == "absent" and not scene.sight

    def knows(character_id: int) -> bool:
        token = campaign.token_of(character_id, scene.id)
        if ignores_fog and token:
            return not token.hidden
        return is_known(campaign, scene.id, character_id)

    return [campaign.get(Character, each) for each in fight.turns.members if knows(each)]
