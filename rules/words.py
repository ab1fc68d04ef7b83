"""Normal forms of typed text, so that different spellings of one thing compare equal."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Return a name as a key: "Hand-to-Hand Combat" becomes hand_to_hand_combat."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def without_brackets(name: str) -> str:
    """Return a name without its asides: "Bite (2/Day)" becomes "Bite"."""
    return re.sub(r"(?<!\s)\s*\([^()]*\)", "", name)


def mid_sentence(label: str) -> str:
    """Return a label as it is written within a sentence: in small letters, but STR stays STR."""
    return re.sub(r"\w+", lambda word: word[0].lower() if word[0].istitle() else word[0], label)


def plain_signs(text: str) -> str:
    """Return text trimmed, with typographic minus signs and wide characters made ordinary."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()
