"""What depends on who stands next to whom: holds, breaking off, and blows from behind."""

from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from vtt.board.allowances import span_of
from vtt.board.board import Board
from vtt.board.causes import as_sight_allows
from vtt.records.characters import Token

_ROUNDING = 1e-6  # so that exactly beside is never behind


def is_behind(attacker: Token, target: Token, faced: Token) -> bool:
    """Return whether an attacker is at the back of a target who faces a third."""
    across = (attacker.x - target.x) * (faced.x - target.x)
    down = (attacker.y - target.y) * (faced.y - target.y)
    return across + down < -_ROUNDING


def allies_beside(board: Board, actor: Token, target: Token) -> tuple[int, ...]:
    """Return the ids of the others of an actor's side who are next to a target, and can act."""
    side = board.presence(actor).side
    return tuple(
        each.character_id
        for each in board.creatures_in_reach(target)
        if each.id not in (actor.id, target.id)
        and board.presence(each).side == side
        and board.presence(each).can_act
    )


def depends_on_neighbours(sheet: Sheet) -> bool:
    """Return whether a sheet has a condition that a move or another's fall could end."""
    return bool(sheet.applied) and (sheet.disengaged or any(held.by for held in sheet.applied))


def as_neighbours_allow(sheet: Sheet, board: Board, token: Token) -> Sheet:
    """Return a sheet without what no longer holds where its token stands."""
    near = board.creatures_in_reach(token)
    if (cells := _reach_of_holders(sheet, board)) > 1:
        near = [e for e in board.creatures_within(token, cells) if not board.barrier(token, e)]
    able = {each.character_id for each in near if board.presence(each).can_act}
    sheet = as_sight_allows(with_causes_among(sheet, able), board, token)
    if sheet.disengaged and not board.opponents_in_reach(token):
        condition = sheet.game.system.condition
        return sheet.with_conditions(
            held for held in sheet.applied if not condition(held.name).disengages
        )
    return sheet


def _reach_of_holders(sheet: Sheet, board: Board) -> float:
    """Return from how many cells away a sheet's holds last. A broken formula gives 0."""
    system = sheet.game.system
    reaches = filter(None, (system.condition(held.name).reach for held in sheet.holds))
    try:
        longest = max((each.number(sheet) for each in reaches), default=0)
    except Refusal:
        return 0
    return float(longest / span_of(board.grid, system))


def with_causes_among(sheet: Sheet, able: set[int]) -> Sheet:
    """Return a sheet on which only those characters still cause conditions. The dead have none."""
    for held in sheet.applied:
        for cause in () if sheet.game.system.condition(held.name).remembers else held.by:
            if sheet.out or cause not in able:
                sheet = sheet.without_cause(held.name, cause)
    return sheet
