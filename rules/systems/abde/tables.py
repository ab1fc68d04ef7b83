"""The game's tables, and those that the GM writes under House rules."""

import re
from functools import lru_cache

from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import Number
from rules.sheets.sheet import Game
from rules.systems.toolkit import number, text

ARMOURS = ("none", "leather", "rigid_leather", "chain", "plate")
# For each type of damage, the dice that it gains or loses against each of the ARMOURS.
DICE_AGAINST_ARMOUR = {
    "impale": (4, 0, -1, -1, -4),
    "slash": (2, 1, 0, -2, -3),
    "crush": (0, 0, 0, 0, 0),
    "energy": (0, -2, -2, -1, -1),
    "physical": (0, -1, -2, -1, -2),
}
LOCATIONS = {
    key: key.replace("_", " ").capitalize()
    for key in ("head", "chest", "abdomen", "left_arm", "right_arm", "left_leg", "right_leg")
}
# The condition that each kind puts on. The kind is also the key of the action that it repeats.
AFFLICTIONS = {"fire": "burning", "poison": "poisoned", "disease": "diseased"}
_FALLS = (5, 20, 45, 80, 125, 180)  # metres after each second
_HARMLESS_DROP = 1.5  # metres, at most
_SHORT_DROP = 3  # metres; a drop of less is level 1


def location_rows(game: Game) -> list[tuple[int, str]]:
    """Return each hit location's highest d100 and its key, as the house rules have them."""
    *first, last = LOCATIONS
    return [*((int(number(game.rules, key)), key) for key in first), (100, last)]


def fall_speed(height: Number) -> int:
    """Return the speed in metres a second at the end of a fall: 10 for each second begun."""
    return 10 * min(len(_FALLS), sum(height > row for row in (0, *_FALLS)))


def fall_level(height: Number) -> int:
    """Return the effect level of a fall: a fifth of its speed, or less for a short drop."""
    if height <= _HARMLESS_DROP:
        return 0
    if height < _SHORT_DROP:
        return 1
    return fall_speed(height) // 5


@lru_cache(maxsize=64)
def effect_dice(level: int) -> Node:
    """Return the dice of an effect: a d6 for each level."""
    return prepare(f"{max(0, level)}d6")


def written_tables(game: Game, key: str) -> dict[str, list[tuple[str, int]]]:
    """Return, by name, the tables that a house rule holds.

    Each is a line such as "Weather: Clear 45, Rain 100".
    """
    tables = {}
    for line in filter(str.strip, text(game.rules, key).splitlines()):
        name, colon, rest = line.partition(":")
        cells = [cell.strip() for cell in re.split("[,;]", rest) if cell.strip()]
        rows = [re.fullmatch(r"(.+?)[\s=]+([0-9]{1,3})", cell) for cell in cells]
        if not (colon and name.strip() and all(rows)):
            raise Refusal(
                f"Under House rules, “{line.strip()[:40]}” should be a name, a colon, "
                "then words each with a number, between commas."
            )
        tables[name.strip()] = [(row[1], int(row[2])) for row in rows if row]
    return tables
