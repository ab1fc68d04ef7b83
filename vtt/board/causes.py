"""What follows from where those stand whom a condition remembers, such as the source of a fear."""

from rules.actions.barrier_kinds import STOP_SHOTS
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.records.characters import Token

_ROUNDING = 1e-6


def as_sight_allows(sheet: Sheet, board: Board, token: Token) -> Sheet:
    """Return a sheet whose `out_of_sight` flags say whether its token sees any of their causes."""
    for held in sheet.applied:
        flag = sheet.game.system.condition(held.name).out_of_sight
        if flag and held.by:
            sprung = (each for each in _living_causes(board, held) if not each.hidden)
            is_unseen = all(board.barrier(token, each) in STOP_SHOTS for each in sprung)
            if is_unseen != bool(sheet.value(flag)):
                sheet = sheet.with_value(flag, is_unseen or None)
    return sheet


def shunned_by_move(
    sheet: Sheet, board: Board, before: Token, after: Token
) -> list[tuple[Applied, Token]]:
    """Return those whom a move nears although a condition keeps the mover away, each with that."""
    return [
        (held, cause)
        for held in sheet.applied
        if held.by and sheet.game.system.condition(held.name).keeps_away
        for cause in _living_causes(board, held)
        if board.distance(after, cause) < board.distance(before, cause) - _ROUNDING
    ]


def _living_causes(board: Board, held: Applied) -> list[Token]:
    causes = (each for each in board.tokens if each.character_id in held.by)
    return [each for each in causes if not board.presence(each).out]
