"""What a character has to spend in a turn."""

import math

from rules.errors import Refusal
from rules.schema.formulas import Formula
from rules.sheets.sheet import Sheet


def turn_allowance(sheet: Sheet) -> dict[str, int]:
    """Return how much of each part of a turn a character has, such as one action."""
    allowance = sheet.game.system.turns.allowance
    return {name: _amount(formula, sheet) for name, formula in allowance.items()}


def _amount(formula: Formula, sheet: Sheet) -> int:
    try:
        return max(0, math.floor(formula.number(sheet)))
    except Refusal:
        return 0  # the sheet shows what is wrong with its formula
