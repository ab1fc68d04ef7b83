"""The numbers of copies, dealt in the order that the players meet them, so none tells of more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token
from vtt.text.names import unnumbered


def copy_number(character: Character) -> int:
    """Return the number that ends a copy's name, or 0 if it has none."""
    if character.role != "copy" or character.thing:
        return 0
    digits = character.name[len(unnumbered(character.name)) :]
    return int(digits) if digits else 0


def dealt_numbers(campaign: Campaign, scene_id: int, seen: Iterable[Token]) -> dict[int, Character]:
    """Return, by id, the characters that would change if the players met these tokens now.

    A newcomer takes the next number of its kind. It trades with the unseen copy that had that
    number, so that the GM's names and the players' agree.
    """
    characters = (campaign.get(Character, token.character_id) for token in seen)
    newcomers = [each.id for each in characters if not each.met and copy_number(each)]
    if not newcomers:
        return {}
    present = {
        token.character_id: campaign.get(Character, token.character_id)
        for token in campaign.tokens(scene_id)
    }
    holders = {each.name: each.id for each in present.values()}
    names_met = {each.name for each in present.values() if each.met}
    highest: dict[str, int] = defaultdict(int)
    for each in present.values():
        if each.met:
            highest[_kind(each)] = max(highest[_kind(each)], copy_number(each))
    changed = {}
    for character_id in newcomers:
        newcomer = present[character_id]
        stem = unnumbered(newcomer.name)
        number = highest[_kind(newcomer)] + 1
        while f"{stem} {number}" in names_met:
            number += 1
        name = f"{stem} {number}"
        holder = holders.get(name)
        if holder is not None and holder != character_id:
            present[holder] = replace(present[holder], name=newcomer.name)
            changed[holder] = present[holder]
            holders[newcomer.name] = holder
        else:
            holders.pop(newcomer.name, None)
        present[character_id] = replace(newcomer, name=name, met=True)
        changed[character_id] = present[character_id]
        holders[name] = character_id
        names_met.add(name)
        highest[_kind(newcomer)] = number
    return changed


def _kind(character: Character) -> str:
    """Return what the players call those who share a run of numbers."""
    return character.alias or unnumbered(character.name)
