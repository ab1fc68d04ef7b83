"""Who cannot see whom for a zone that blocks sight, such as a cloud of fog."""

from collections.abc import Iterable

import numpy as np

from vtt.board.barriers import open_cells_of
from vtt.board.board import Board
from vtt.board.zones import veils_of
from vtt.records.characters import Token
from vtt.sight.veils import seen_past


def is_obscured(board: Board, a: Token, b: Token) -> bool:
    """Return whether zones cut every line between two tokens' cells. Walls and light are apart.

    `b` may stand elsewhere than the board has it.
    """
    veils = veils_of(board, moved=b) if a.id != b.id else ()
    if not veils:
        return False
    ours, theirs = (open_cells_of(board.walls, board.grid, each) for each in (a, b))
    return not any(seen_past(veils, eye, np.array(theirs)).any() for eye in ours)


def obscured_from(board: Board, actor: Token, others: Iterable[Token]) -> tuple[int, ...]:
    """Return the character ids of those others whom zones keep an actor from seeing."""
    return tuple(each.character_id for each in others if is_obscured(board, actor, each))
