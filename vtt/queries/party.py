"""Who the party is."""

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character


def party_heroes(campaign: Campaign) -> list[int]:
    return [each.id for each in campaign.find(Character, role="hero", side="party")]


def living_heroes(campaign: Campaign) -> list[int]:
    """Return the party's heroes who are not out, and so share in what is found."""
    return [each for each in party_heroes(campaign) if not campaign.sheet(each).out]


def resters(campaign: Campaign) -> list[int]:
    """Return the party's heroes, and then the creatures on its side, such as a hired guide."""
    allies = campaign.find(Character, role="copy", side="party")
    return [*party_heroes(campaign), *(each.id for each in allies if not each.thing)]
