"""Whom a token makes room for when it is led, pushed, lured, advanced or brought by the stairs."""

from vtt.board.board import Board
from vtt.records.characters import Token


def obstacles_to(board: Board, *movers: Token) -> list[Token]:
    """Return the tokens that fill their cells, as far as these movers go.

    One who is not hidden makes no room for one who is, or the gap would show where that one stands.
    """
    are_hidden = all(each.hidden for each in movers)
    return [each for each in board.blocking() if are_hidden or not each.hidden]
