"""How far a token may move in a turn, and what a move costs."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules.combat.allowance import turn_allowance
from rules.combat.movement import free_move, move_allowance
from rules.combat.order import Used
from rules.numbers import Number, exact
from rules.schema.system import System
from rules.schema.turns import Turns
from rules.sheets.sheet import Sheet
from vtt.geometry.grid import Grid


class MoveAllowance(NamedTuple):
    """One turn's move, in cells. It is 0 in a game that sets none."""

    whole: int
    free: int  # the first part of it, which costs nothing
    of_turn: Mapping[str, int]  # all that the turn has, from which a move is paid
    length: float = 0  # of the whole, with any part of a cell, since two moves may make that up

    def cells_left(self, turns: Turns, used: Used | None) -> int:
        """Return how far one may still move who has used that much. None is out of turn."""
        if used is None:
            return self.whole
        if used.lost:
            return 0
        most = self.with_moves(used.moves)
        if self.free and used.moved <= self.free and used.lacks(turns.move_costs, self.of_turn):
            most = min(most, self.free)
        return max(0, most - used.moved)

    def with_moves(self, moves: float) -> int:
        """Return the cells of a turn to which actions have added that many moves."""
        return math.floor(self.length * (1 + moves) + 1e-9) if moves else self.whole

    def costs_of(self, turns: Turns, used: Used, cells: int) -> Mapping[str, int]:
        """Return what it costs to move that many more cells.

        Steps in a row are one move, which is paid for as it passes its free part.
        """
        if self.free:
            pays = used.moved <= self.free < used.moved + cells
        else:
            pays = cells > 0 and not used.way
        return turns.move_costs if pays else {}


def allowance_of(sheet: Sheet, grid: Grid, engaged: int) -> MoveAllowance:
    """Return a character's move on a grid, with that many opponents next to it."""
    span = span_of(grid, sheet.game.system)
    move = move_allowance(sheet, engaged)
    return MoveAllowance(
        length=float(move / span),
        whole=move // span,
        free=free_move(sheet, engaged) // span,
        of_turn=turn_allowance(sheet),
    )


def span_of(grid: Grid, system: System) -> Number:
    """Return a cell's length in the game's unit. A game without a unit counts cells."""
    return _exact_length(grid.span) if system.unit else 1


@lru_cache(maxsize=16)
def _exact_length(length: float) -> Number:
    return exact(Fraction(str(length)))
