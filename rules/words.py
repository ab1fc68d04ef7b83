"""Names and signs as people vary them."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)
def slug(name: str) -> str:
    """Hand-to-Hand Combat, "hand to hand combat" and hand_to_hand_combat are all the last."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def plain_signs(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()
