"""Taking in the characters of a pasted text, and putting them on the map."""

from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.importers.rosters.reading import Roster
from vtt.operations.rosters import store_roster
from vtt.operations.tokens import place_character
from vtt.records.characters import Character, Token

MOST_PLACED = 12  # more than this is a bestiary, and no encounter


def paste_characters(
    campaign: Campaign, roster: Roster, scene_id: int | None, near: Point
) -> tuple[list[Character], list[Token], str]:
    """Put characters into the library and, given a scene, its monsters onto that, in one step.

    It returns the characters, their tokens, and what the library gained, in words.
    """
    entries = roster.entries
    label = entries[0].own["name"] if len(entries) == 1 else f"{len(entries):,} stat blocks"
    with campaign.step(f"Paste {label}"):
        characters, said = store_roster(campaign, roster)
        if scene_id is None or len(characters) > MOST_PLACED:
            return characters, [], said
        monsters = (each for each in characters if each.role == "monster")
        tokens = [place_character(campaign, scene_id, each.id, near) for each in monsters]
    return characters, tokens, said
