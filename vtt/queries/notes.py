"""A note as the players get it, its pictures, and finding words in it."""

import re

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.geometry.grid import Point
from vtt.records import Character, Handout, Note, Pin
from vtt.text.note_markup import parts_of


def pictures_in(campaign: Campaign, text: str) -> dict[str, str]:
    """Each one's key, by its name as the text has it."""
    known = by_name(campaign, Handout, Character)
    named = (part.text for part in parts_of(text) if part.kind == "picture")
    keys = {name: getattr(known.get(plain_name(name)), "picture", None) for name in named}
    return {name: key for name, key in keys.items() if key}


def pins_on(campaign: Campaign, scene_id: int) -> list[tuple[Point, str]]:
    """Each with its note's name."""
    pins = campaign.find(Pin, scene_id=scene_id)
    return [((pin.x, pin.y), campaign.get(Note, pin.note_id).name) for pin in pins]


def matching(note: Note, words: list[str]) -> str | None:
    """The stretch of its text around the first of the words, if it has them all."""
    whole = f"{note.name} {note.text}".casefold()
    if not all(word in whole for word in words):
        return None
    flat = " ".join(re.sub(r"[\\*#]|%%|<!--|-->|!?\[\[|\]\]", "", note.text).split())
    start = max(0, flat.casefold().find(words[0]) - 12) if words else 0
    return "…" * bool(start) + flat[start : start + 80]
