"""The icon that the players see on an enemy with no portrait."""

from rules.sheets.sheet import Sheet
from vtt.board.arrivals import ready_characters
from vtt.board.token_looks import emblem_of
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.text.names import unnumbered


def public_emblem(campaign: Campaign, character: Character, apparent: Sheet) -> str:
    """Return an enemy's icon, or "" for the usual one.

    One who goes by another name wears the icon of the monster that really has that name, if any.
    Its own would tell what it is.
    """
    if character.side != "enemy":
        return ""
    if not character.alias:
        return emblem_of(apparent)
    name = unnumbered(character.alias)
    system = campaign.game.system
    namesakes = (
        *campaign.find(Character, role="monster", name=name, alias=""),
        *(each for each in ready_characters(system) if each.name == name),
    )
    return emblem_of(campaign.sheet_of(namesakes[0])) if namesakes else ""
