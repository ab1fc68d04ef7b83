"""What the GM is told on putting characters on the map, from wherever they come."""

from collections.abc import Sequence

from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.text.key_names import native_keys

NO_MAP = "There is no map yet. Drop a picture here, or press +."


def news_of(placed: Sequence[Token]) -> str:
    """Return the message for tokens that have just been placed."""
    first = "reveals them and " if any(token.hidden for token in placed) else ""
    return f"{len(placed)} placed. {native_keys('Shift+I')} {first}brings them into the fight."


def how_to_uncover(scene: Scene) -> str:
    """Return the message for a scene that the players cannot see yet."""
    if not scene.sight:
        how = "Press R to reveal, or W to draw walls"
    elif scene.ambient == "dark":
        how = native_keys("It is dark, so it needs a hero with a light or dark vision (Shift+L)")
    else:
        how = "Put a hero on it"
    return f"It is covered for the players. {how}."
