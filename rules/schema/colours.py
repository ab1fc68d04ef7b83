"""The colours that a system file or a sheet can name."""

import re

COLOURS = {
    "white": "#f2f2ec",
    "grey": "#9aa1ab",
    "black": "#14101f",
    "red": "#ff4d4d",
    "orange": "#ff8a2b",
    "yellow": "#ffd94d",
    "green": "#5cd97a",
    "blue": "#5ca8ff",
    "purple": "#b07aff",
    "pink": "#ff8ac7",
    "brown": "#a9743f",
}
USUAL_COLOUR = COLOURS["blue"]
_SYNONYMS = {"gray": "grey", "silver": "grey", "violet": "purple", "gold": "yellow"}


def colour_named(text: str) -> str | None:
    """Return the #rrggbb of a colour's name or code, or None if the text is neither.

    A shade, such as "light blue" or "orangered", is the colour that its name ends in.
    """
    plain = text.strip().casefold()
    if code := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", plain):
        return "#" + (code[1] or "".join(digit * 2 for digit in code[2]))
    name = next((each for each in (*COLOURS, *_SYNONYMS) if plain.endswith(each)), "")
    return COLOURS.get(_SYNONYMS.get(name, name))
