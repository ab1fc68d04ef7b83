"""Names as people vary them."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def slug(name: str) -> str:
    """Hand-to-Hand Combat, "hand to hand combat" and hand_to_hand_combat are all the last."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")
