"""Giving a character a portrait, and cropping it."""

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.geometry.crop import Crop
from vtt.media.portraits import Portrait, cropped
from vtt.records.characters import Character


def with_portrait(campaign: Campaign, character: Character, portrait: Portrait | None) -> Character:
    """Store a portrait's pictures, and return the character as it is with them."""
    if portrait is None:
        return replace(character, picture=None, original=None, crop=None)
    face = campaign.pictures.add(portrait.face)
    original = campaign.pictures.add(portrait.original) if portrait.original else None
    return replace(character, picture=face, original=original, crop=portrait.crop)


def set_portrait(campaign: Campaign, character_id: int, portrait: Portrait | None) -> None:
    character = with_portrait(campaign, campaign.get(Character, character_id), portrait)
    with campaign.step(f"Change {character.name}’s portrait") as edit:
        edit.put(character)


def crop_portrait(campaign: Campaign, character_id: int, crop: Crop) -> None:
    """Cut a character's face anew from its whole portrait.

    Monsters and copies that had the same face get it too, so a horde is cropped at once.
    """
    character = campaign.get(Character, character_id)
    assert character.whole_picture is not None
    portrait = cropped(campaign.pictures.read(character.whole_picture), crop)
    cut = with_portrait(campaign, character, portrait)
    alike = [
        each
        for each in campaign.find(Character)
        if each.picture == character.picture and "hero" not in (each.role, character.role)
    ]
    with campaign.step(f"Crop {character.name}’s portrait") as edit:
        for each in alike or [character]:
            edit.put(replace(each, picture=cut.picture, original=cut.original, crop=cut.crop))
