"""Those to whom an action's blows can go once its target has fallen."""

from itertools import islice

from vtt.board.board import Board
from vtt.board.surroundings import enemies_of, targets_among
from vtt.records.characters import Token

_MOST_SPARES = 3


def spare_targets(board: Board, actor: Token, target: Token) -> tuple[int, ...]:
    """Return the ids of the nearest other opponents who stand, with nothing at all between."""
    if not board.are_opposed(actor, target):
        return ()
    standing = [
        each
        for each in enemies_of(board, actor)
        if each.id != target.id and not board.presence(each).fallen
    ]
    clear = (each.who for each in targets_among(board, actor, standing) if not each.screened)
    return tuple(islice(clear, _MOST_SPARES))
