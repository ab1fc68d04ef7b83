"""How a character moves, by its sheet: how far in a turn, and through what."""

from rules.actions.scope import ActionScope
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.formulas import Formula
from rules.sheets.sheet import Sheet


def move_allowance(sheet: Sheet, engaged: int = 0) -> Number:
    """Return a turn's move in the game's unit: 0 if it sets none, or for the held or stopped."""
    return _if_free_to_move(sheet.game.system.turns.move, sheet, engaged)


def can_move(sheet: Sheet) -> bool:
    """Return whether a character can move at all, be it in a game that sets no limit."""
    if sheet.game.system.turns.move:
        return move_allowance(sheet) > 0
    return not (sheet.stopped_by or sheet.holds)


def free_move(sheet: Sheet, engaged: int = 0) -> Number:
    """Return the part of a turn's move that costs nothing, in the game's unit."""
    return _if_free_to_move(sheet.game.system.turns.free_move, sheet, engaged)


def passes_windows(sheet: Sheet) -> bool:
    """Return whether a character can move through a window."""
    return bool(_if_free_to_move(sheet.game.system.turns.passes_windows, sheet, engaged=0))


def notice_range(sheet: Sheet) -> Number:
    """Return how many cells off a fighter that nobody steers notices an enemy, or 0 for any."""
    return _if_free_to_move(sheet.game.system.turns.notice, sheet, engaged=0)


def _if_free_to_move(formula: Formula | None, sheet: Sheet, engaged: int) -> Number:
    """Return the value of a formula about moving, or 0 for one who cannot move at all."""
    if formula is None or sheet.stopped_by or sheet.holds:
        return 0
    try:
        return max(0, formula.number(ActionScope({"engaged": engaged}, sheet)))
    except Refusal:
        return 0  # the sheet shows what is wrong with its formula
