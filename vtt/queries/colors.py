"""The colour by which each hero is known."""

import colorsys
from collections.abc import Iterator
from itertools import count

from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character

# In the order that they are dealt. They differ in lightness and from blue to yellow, so those who
# confuse red and green can tell them apart too, and from the enemies' red.
HERO_COLORS = {
    "Sky": "#6ab8ff",
    "Violet": "#8a4dff",
    "Mint": "#7dffb0",
    "White": "#f0fbff",
    "Pink": "#e64fa8",
    "Yellow": "#ffe94d",
    "Teal": "#0a7f78",
    "Copper": "#b86a14",
}


def hero_colors(campaign: Campaign) -> dict[int, str]:
    """Return each hero's colour by id: the chosen one, or else the next that nobody has."""
    heroes = sorted(campaign.find(Character, role="hero"), key=lambda hero: hero.id)
    chosen = {hero.color for hero in heroes}
    free = (color for color in _all_colors() if color not in chosen)
    return {hero.id: hero.color or next(free) for hero in heroes}


def color_of(campaign: Campaign, character: Character) -> str:
    """Return the colour of a character's rim, or nothing if that is its side's."""
    if character.role != "hero":
        return character.color
    return hero_colors(campaign)[character.id] if character.side == "party" else ""


def _all_colors() -> Iterator[str]:
    yield from HERO_COLORS.values()
    for number in count():
        hue = 0.15 + 0.75 * (number * 0.618 % 1)  # never the enemies' red
        parts = colorsys.hsv_to_rgb(hue, 0.6, 0.9)
        yield "#" + bytes(round(255 * part) for part in parts).hex()
