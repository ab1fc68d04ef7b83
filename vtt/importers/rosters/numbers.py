"""Numbers as stat blocks write them: "15 (natural armor)", "4d8+8", "30 ft., fly 60 ft."."""

import re
from fractions import Fraction

from rules.errors import Refusal
from rules.numbers import Number, exact
from rules.sheets.fields import read_number
from rules.words import plain_signs

_NO_VALUE = re.compile(r"[-—?]*|n/?a|none|null|nan", re.IGNORECASE)
_FIGURE = r"[-+]?\d+(?:[.,]\d+)*"
_DICE = r"(\d{0,4})d(\d{1,4})(?: ?([-+]) ?(\d{1,6}))?"
# What may follow a number without changing it. "3 d6", "2 HD" and "10 to 12" are no plain numbers.
_AFTERWORD = (
    r" ?[(\[*%].*|[,;] .*"
    r"| (?!(?:d\d+|[kx]|hd|hit dice|to|or|of|per|plus|times)\b)[^\W\d_].*"
    r"|hp|ft\.?"
)
_WITH_AFTERWORD = re.compile(rf"({_FIGURE})(?:{_AFTERWORD})", re.IGNORECASE | re.DOTALL)
_AFTER_DICE = re.compile(rf"{_DICE} ?\((\d+)(?: ?hp)?\)", re.IGNORECASE)
# As games count them: a cell is 5 feet, or a metre and a half.
_FEET_IN = {
    **dict.fromkeys(("ft", "feet", "foot", "'", "’"), Fraction(1)),
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), Fraction(10, 3)),
    **dict.fromkeys(("yd", "yard", "yards"), Fraction(3)),
    **dict.fromkeys(("", "sq", "square", "squares", "cell", "cells", "hexes"), Fraction(5)),
}
_GAIT = re.compile(
    r"(?:(?P<gait>[a-z]+):? )?(?P<far>\d{1,6}(?:[.,]\d{1,2})?)(?![\d,.]\d|\d)"
    r" ?(?P<unit>['’]|[a-z]*)"
)
_GAITS = "walk", "land", "fly", "swim", "burrow", "climb"


class Unclear(Refusal):
    """A cell is of the right kind for its column, but what it says is not certain."""


def is_no_value(text: str) -> bool:
    """Return whether a cell only says that it has no value, as a dash does."""
    return bool(_NO_VALUE.fullmatch(plain_signs(text)))


def leading_number(text: str, label: str, whole: bool) -> Number:
    """Return the number of a cell that may go on in words or brackets, or refuse it."""
    if found := _WITH_AFTERWORD.fullmatch(text) or re.fullmatch(rf"\(({_FIGURE})\)", text):
        text = found[1]
    elif found := _AFTER_DICE.fullmatch(text):
        text = found[5]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3}|\.000)", text):
        if not whole and "," not in text:
            return read_number(text, label, whole)
        if not whole or text.endswith("000"):
            raise Unclear(f"{label}: “{text}” can be read two ways. Leave out the comma or point.")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+", text):
        text = text.replace(",", "")
    if whole and "/" in text:  # 16/8 is two values, and not 2
        raise Refusal(f"{label} needs one number, not “{text[:30]}”.")
    return read_number(text, label, whole)


def average_of_dice(text: str) -> Number | None:
    """Return the average of dice such as 4d8+8, rounded down, or None for any other text."""
    dice = re.fullmatch(_DICE, text, re.IGNORECASE)
    if dice is None:
        return None
    count, sides, sign, added = dice.groups()
    return max(1, int(count or 1) * (int(sides) + 1) // 2 + int(f"{sign or ''}{added or 0}"))


def ascending_armour(text: str) -> int | None:
    """Return the 12 of "7 [12]", an armour class counted down and then up, or else None."""
    pair = re.fullmatch(r"(-?\d{1,2}) ?\[(\d{1,2})\]", text)
    return int(pair[2]) if pair and int(pair[1]) + int(pair[2]) in (19, 20) else None


def speeds_in(text: str) -> list[tuple[Fraction, str]]:
    """Return each speed in a cell with its unit, if it has one. That of walking is first."""
    gaits = list(_GAIT.finditer(text.casefold()))
    if not gaits or gaits[0].start() > 0:
        return []
    if gaits[0]["gait"] not in (None, *_GAITS) or gaits[0]["unit"] not in (*_FEET_IN, *_GAITS):
        return []
    gaits.sort(key=lambda each: each["gait"] not in ("walk", "land"))
    return [
        (Fraction(each["far"].replace(",", ".")), each["unit"] if each["unit"] in _FEET_IN else "")
        for each in gaits
    ]


def speed_in(text: str, game_unit: str, bare_unit: str) -> Number | None:
    """Return a cell's speed in the game's unit, or None if it is to be read as any other number.

    That of walking counts, unless it is nothing. A number without a unit is in `bare_unit`, or
    without that in the game's own.
    """
    speeds = speeds_in(text)
    if not speeds or (len(speeds) > 1 and re.match(r"[\d.]+ ?[-/+]", text)):
        return None
    far, unit = next((each for each in speeds if each[0]), speeds[0])
    unit = unit or bare_unit
    if not unit:
        return exact(far) if re.search("[a-z]", text.casefold()) else None
    feet_in_game_unit = _FEET_IN.get(game_unit.casefold().rstrip("."))
    if feet_in_game_unit is None:
        raise Refusal(f"“{text[:30]}” cannot be turned into {game_unit}.")
    return exact(far * _FEET_IN[unit] / feet_in_game_unit)
