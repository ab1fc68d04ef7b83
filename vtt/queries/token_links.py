"""What refers to a token, and would be lost if a copy took its place."""

from vtt.board.upkeep import has_ties
from vtt.campaign.campaign import Campaign
from vtt.queries.floors import passage_from
from vtt.records.characters import Token
from vtt.records.zones import Zone


def has_links(campaign: Campaign, token: Token) -> bool:
    """Return whether a token fights, ends a passage, lurks for a trap, or has a part in a spell."""
    fight = campaign.fight(token.scene_id)
    return bool(
        (fight and token.character_id in fight.turns.members)
        or passage_from(campaign, token)
        or any(each.leads_to == token.id for each in campaign.find(Token))
        or any(_names(each, token) for each in campaign.find(Zone))
        or has_ties(campaign.sheet(token.character_id).applied)
    )


def _names(zone: Zone, token: Token) -> bool:
    lurkers = zone.tripwire.lurkers if zone.tripwire else ()
    return token.id in lurkers or zone.caster == token.character_id
