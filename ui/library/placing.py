"""What the GM is told on putting characters on the map, from wherever they come."""

from collections.abc import Sequence

from vtt.records import Token

NO_MAP = "There is no map yet. Drop a picture here, or press +."


def news_of(placed: Sequence[Token]) -> str:
    first = "reveals them and " * any(token.hidden for token in placed)
    return f"{len(placed)} placed. Shift+I {first}brings them into the fight."
