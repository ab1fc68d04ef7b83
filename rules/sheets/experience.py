"""What a sheet says of experience: what beating its owner gives, and what a hero has earned."""

import math

from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.sheets.sheet import Game, Sheet
from rules.sheets.values import Values, applies


def gives_experience(game: Game) -> bool:
    """Return whether fights give experience, under these house rules."""
    experience = game.system.experience
    scope = Values({}, {}, {"rule": game.rules})
    return experience is not None and applies(experience.when, scope)


def worth_of(sheet: Sheet) -> int:
    """Return the experience for beating a character. A broken formula gives none."""
    experience = sheet.game.system.experience
    try:
        return max(0, math.floor(experience.worth.number(sheet))) if experience else 0
    except Refusal:
        return 0  # the sheet says what is wrong with it


def what_is_due(sheet: Sheet) -> str:
    """Return what a hero has experience enough for, such as a level, or ""."""
    experience = sheet.game.system.experience
    if not (experience and experience.due and sheet.who.hero and gives_experience(sheet.game)):
        return ""
    try:
        return experience.due.text.fill(sheet) if holds(experience.due.when, sheet) else ""
    except Refusal:
        return ""
