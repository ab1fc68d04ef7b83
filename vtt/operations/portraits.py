"""Giving a character a portrait, and cropping it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.geometry.crop import Crop
from vtt.media.portraits import Portrait, cropped
from vtt.records.characters import Character
from vtt.text.names import unnumbered


class StoredPortrait(NamedTuple):
    """A portrait whose pictures are in the campaign, as the fields of a character hold it."""

    picture: str
    original: str | None
    crop: Crop | None


def store_portrait(campaign: Campaign, portrait: Portrait) -> StoredPortrait:
    face = campaign.files.add(portrait.face)
    original = campaign.files.add(portrait.original) if portrait.original else None
    return StoredPortrait(face, original, portrait.crop)


def with_portrait(campaign: Campaign, character: Character, portrait: Portrait | None) -> Character:
    """Store a portrait's pictures, and return the character as it is with them."""
    if portrait is None:
        return replace(character, picture=None, original=None, crop=None)
    return replace(character, **store_portrait(campaign, portrait)._asdict())


def set_portrait(campaign: Campaign, character_id: int, portrait: Portrait | None) -> None:
    character = with_portrait(campaign, campaign.get(Character, character_id), portrait)
    with campaign.step(f"Change {character.name}’s portrait") as edit:
        edit.put(character)


def set_portraits(campaign: Campaign, portraits: Mapping[int, StoredPortrait]) -> int:
    """Give portraits to those of some characters who are still there, and return how many are.

    A monster's copies on the maps get its new portrait, unless they have one of their own.
    """
    characters = [each for each in campaign.find(Character) if each.id in portraits]
    by_kind = {(c.name, c.picture): portraits[c.id] for c in characters if c.role == "monster"}
    with campaign.step("Set portraits") as edit:
        edit.put(*(replace(each, **portraits[each.id]._asdict()) for each in characters))
        for copy in campaign.find(Character, role="copy"):
            if portrait := by_kind.get((unnumbered(copy.name), copy.picture)):
                edit.put(replace(copy, **portrait._asdict()))
    return len(characters)


def crop_portrait(campaign: Campaign, character_id: int, crop: Crop) -> None:
    """Cut a character's face anew from its whole portrait.

    Monsters and copies that had the same face get it too, so a horde is cropped at once.
    """
    character = campaign.get(Character, character_id)
    assert character.whole_picture is not None
    portrait = cropped(campaign.files.read(character.whole_picture), crop)
    cut = with_portrait(campaign, character, portrait)
    alike = [
        each
        for each in campaign.find(Character)
        if each.picture == character.picture and "hero" not in (each.role, character.role)
    ]
    with campaign.step(f"Crop {character.name}’s portrait") as edit:
        for each in alike or [character]:
            edit.put(replace(each, picture=cut.picture, original=cut.original, crop=cut.crop))
