"""How far a character may move in a turn, by its sheet."""

from rules.actions.scope import ActionScope
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.formulas import Formula
from rules.sheets.sheet import Sheet


def move_allowance(sheet: Sheet, engaged: int = 0) -> Number:
    """Return a turn's move in the game's unit: 0 if it sets none, or for the held or stopped."""
    return _length(sheet.game.system.turns.move, sheet, engaged)


def free_move(sheet: Sheet, engaged: int = 0) -> Number:
    """Return the part of a turn's move that costs nothing, in the game's unit."""
    return _length(sheet.game.system.turns.free_move, sheet, engaged)


def _length(formula: Formula | None, sheet: Sheet, engaged: int) -> Number:
    if formula is None or sheet.stopped_by or sheet.holds:
        return 0
    try:
        return max(0, formula.number(ActionScope({"engaged": engaged}, sheet)))
    except Refusal:
        return 0  # the sheet shows what is wrong with its formula
