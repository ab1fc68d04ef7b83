"""Keeping the things that are dropped in one cell together, as one token."""

from typing import Any

from msgspec.structs import replace

from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.operations.sheets import set_list
from vtt.records.characters import Character, Token
from vtt.text.names import numbered, unnumbered


def things_under(campaign: Campaign, scene_id: int | None, character_id: int) -> list[int]:
    """Return the ids of the things in a character's cell, which what is dropped there may join."""
    place = None if scene_id is None else campaign.token_of(character_id, scene_id)
    tokens = campaign.board(place.scene_id).tokens_within(place, 0) if place else []
    return [each.character_id for each in tokens if campaign.sheet(each.character_id).prop]


def add_to_pile(
    campaign: Campaign, place: Token, dropped: Character, name: str, hidden: bool
) -> bool:
    """Add what a dropped thing holds to a like one in a token's cell. Return whether that is done.

    A pile that is named for one item is renamed when an item of another name joins it.
    """
    thing = campaign.sheet_of(dropped)
    lists = [key for key, field in thing.specs.items() if field.carried and thing.items(key)]
    if not (thing.prop and lists):
        return False
    with campaign.step("Drop") as edit:
        pile = _pile_at(campaign, place, thing, hidden)
        if pile is None:
            return False
        for key in lists:
            items = [item.stored for item in (*pile.items(key), *thing.items(key))]
            set_list(campaign, pile.who.id, key, items)
        stem = unnumbered(pile.name)
        if stem != name and any(stem in _item_names(pile, key) for key in lists):
            taken = (each.name for each in campaign.find(Character, role="copy"))
            edit.put(replace(campaign.get(Character, pile.who.id), name=numbered("Pile", taken)))
    return True


def _pile_at(campaign: Campaign, place: Token, thing: Sheet, hidden: bool) -> Sheet | None:
    """Return a thing in a token's cell that differs from another only in what it holds."""
    for token in campaign.board(place.scene_id).tokens_within(place, 0):
        sheet = campaign.sheet(token.character_id)
        if token.hidden == hidden and _apart_from_contents(sheet) == _apart_from_contents(thing):
            return sheet
    return None


def _apart_from_contents(sheet: Sheet) -> dict[str, Any]:
    return {key: sheet.stored.get(key) for key, field in sheet.specs.items() if not field.carried}


def _item_names(sheet: Sheet, key: str) -> set[str]:
    """Return the names of the items in a list, and of those that the game offers for it."""
    presets = {preset["name"] for preset in sheet.specs[key].presets}
    return presets | {item.name for item in sheet.items(key)}
