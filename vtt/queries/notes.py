"""A note's pictures and pins, and finding words in it."""

import re

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.geometry.grid import Point
from vtt.records import Character, Handout, Note, Pin
from vtt.text.note_markup import parts_of


def pictures_in(campaign: Campaign, text: str) -> dict[str, str]:
    """Return the key of each picture that a text shows, by its name as the text has it."""
    known = by_name(campaign, Handout, Character)
    keys = {}
    for part in parts_of(text):
        if part.kind == "picture":
            record = known.get(plain_name(part.text))
            if isinstance(record, Handout | Character) and record.picture:
                keys[part.text] = record.picture
    return keys


def pins_on(campaign: Campaign, scene_id: int) -> list[tuple[Point, str]]:
    """Return the place of each pin on a scene, with its note's name."""
    pins = campaign.find(Pin, scene_id=scene_id)
    return [((pin.x, pin.y), campaign.get(Note, pin.note_id).name) for pin in pins]


def matching(note: Note, words: list[str]) -> str | None:
    """Return an excerpt of a note round the first of the words, or None unless it has them all."""
    whole = f"{note.name} {note.text}".casefold()
    if not all(word in whole for word in words):
        return None
    flat = " ".join(re.sub(r"[\\*#]|%%|<!--|-->|!?\[\[|\]\]", "", note.text).split())
    start = max(0, flat.casefold().find(words[0]) - 12) if words else 0
    excerpt = flat[start : start + 80]
    return f"…{excerpt}" if start else excerpt
