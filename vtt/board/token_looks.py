"""A token's size, vision, light and icon, as they follow from its sheet by the game's `[token]`."""

from contextlib import suppress

from msgspec.structs import replace

from rules.errors import Refusal
from rules.schema.formulas import Formula, holds
from rules.sheets.sheet import Sheet
from vtt.records.characters import FARTHEST_SIGHT, MAX_SIZE, MIN_SIZE, Character, Lamp

_LAMP = Lamp(0, 0, "#ffd9a0")


def fitted_to_sheet(character: Character, sheet: Sheet, before: Sheet | None = None) -> Character:
    """Return a character with the size, dark vision and light that its sheet gives.

    Each is changed only if the sheet gave another `before`, so what the GM set by hand lasts.
    """
    size, dark, light = _looks_of(sheet)
    old_size, old_dark, old_light = _looks_of(before) if before else (None, None, None)
    if size is not None and size != (old_size or 1):
        character = replace(character, size=size)
    if dark is not None and dark != (old_dark or 0):
        character = replace(character, eyes=replace(character.eyes, dark=dark))
    if light is not None and light != (old_light or (0, 0)):
        bright, dim = light
        lamp = replace(character.lamp or _LAMP, bright=bright, dim=dim)
        character = replace(character, lamp=lamp if dim else None)
    return character


def emblem_of(sheet: Sheet) -> str:
    """Return the icon that the game gives a creature's token, or "" if it gives none."""
    for each in sheet.game.system.token.icons:
        with suppress(Refusal):
            if holds(each.when, sheet):
                return each.icon
    return ""


def _looks_of(sheet: Sheet) -> tuple[float | None, float | None, tuple[float, float] | None]:
    """Return a sheet's size, dark vision, and bright and dim light, in cells. None is not said."""
    system = sheet.game.system
    token = system.token

    def cells(formula: Formula | None) -> float | None:
        length = _number(formula, sheet)
        return length and min(FARTHEST_SIGHT, max(0, length / system.cell_length))

    size = _number(token.size, sheet)
    bright = cells(token.bright_light) or 0
    dim = max(bright, cells(token.dim_light) or 0)
    return (
        None if size is None else min(MAX_SIZE, max(MIN_SIZE, size)),
        cells(token.dark_vision),
        (bright, dim) if token.bright_light or token.dim_light else None,
    )


def _number(formula: Formula | None, sheet: Sheet) -> float | None:
    try:
        return float(formula.number(sheet)) if formula else None
    except Refusal:
        return None
