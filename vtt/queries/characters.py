"""Which characters a campaign has."""

from collections.abc import Sequence

from rules.numbers import plural
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token


def library(campaign: Campaign) -> list[Character]:
    """Return the heroes and then the monsters, each kind by name."""
    listed = (each for each in campaign.find(Character) if each.role != "copy")
    return sorted(listed, key=lambda each: (each.role != "hero", each.name.casefold()))


def in_play(campaign: Campaign) -> list[Character]:
    """Return those for whom time passes: all on a map, and the heroes of a game that uses none."""
    heroes = {each.id for each in campaign.find(Character, role="hero")}
    placed = {token.character_id for token in campaign.find(Token)}
    playing = placed if placed & heroes else placed | heroes
    return [each for each in campaign.find(Character) if each.id in playing]


def name_of_tokens(campaign: Campaign, token_ids: Sequence[int]) -> str:
    """Return the name of a single token's character, or else a count such as "3 tokens"."""
    if len(token_ids) != 1:
        return plural(len(token_ids), "token")
    return campaign.get(Character, campaign.get(Token, token_ids[0]).character_id).name


def horde_of(campaign: Campaign, tokens: Sequence[Token]) -> list[Token]:
    """Return the whole horde of a single token. Several tokens stand for themselves."""
    horde = campaign.get(Character, tokens[0].character_id).horde
    if len(tokens) > 1 or horde is None:
        return list(tokens)
    site = campaign.site(tokens[0].scene_id)
    everyone = (token for scene_id in site for token in campaign.tokens(scene_id))
    return [each for each in everyone if campaign.get(Character, each.character_id).horde == horde]


def may_fight(sheet: Sheet) -> bool:
    """Return whether a character is alive, and is no monster put out of action for good."""
    if sheet.out:
        return False
    open_ended = (held for held in sheet.applied if held.rounds is None and held.due is None)
    return sheet.who.hero or all(sheet.game.system.condition(held.name).acts for held in open_ended)


def scene_of(campaign: Campaign, character_id: int, usual: int | None) -> int | None:
    """Return the scene on which a character acts: the usual, unless it stands only on others."""
    usual = campaign.floor_of(character_id, usual)
    scene_ids = [each.scene_id for each in campaign.find(Token, character_id=character_id)]
    return scene_ids[-1] if scene_ids and usual not in scene_ids else usual
