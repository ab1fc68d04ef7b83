"""The names that a random table or an encounter can use."""

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import plain_name
from vtt.records import Character
from vtt.text.names import group_name


def monsters_by_name(campaign: Campaign) -> dict[str, int]:
    """Return the id of each monster of the library, by its plain name and by its plural."""
    monsters = campaign.find(Character, role="monster")
    plurals = {plain_name(group_name([each.name])): each.id for each in monsters}
    return plurals | {plain_name(each.name): each.id for each in monsters}
