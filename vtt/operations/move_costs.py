"""Charging a move to the turn of whoever is acting, and logging it."""

from functools import partial

from msgspec.structs import replace

from rules.numbers import show_steps
from rules.sheets.paper import is_on_paper
from vtt.board.allowances import MoveAllowance
from vtt.board.zones import move_cost
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Way, joined
from vtt.operations.log import write_log
from vtt.queries.lengths import show_length
from vtt.records.characters import Token
from vtt.records.log import LogEntry
from vtt.records.tripwires import CutWay
from vtt.secrecy.public_names import players_wording


def pay_for_move(
    campaign: Campaign,
    before: Token,
    after: Token,
    allowance: MoveAllowance,
    public: bool,
    begun: CutWay | None = None,
    stays: bool = True,
) -> list[str]:
    """Charge a move to its token's turn, and return what the rules would object to.

    The move stands whatever they are: it is the GM's hand. `allowance` is as it was before it.
    The rest of a move that has `begun` is charged and logged as if that had never halted.
    Only one who `stays` at its end needs room there.
    """
    turns = campaign.game.system.turns
    fight = campaign.fight(before.scene_id)
    if turns.move is None or fight is None:
        return []
    board = campaign.board(before.scene_id)
    sheet = campaign.sheet(before.character_id)
    used = fight.turns.used_by(sheet.who.id)
    if used is None:
        return []
    if begun is None or not used.way:  # or it was begun in an earlier turn
        begun = CutWay(before.id, (before.at,), ())
    cells = round(move_cost(board, after, [*begun.gone, *after.way, after.at])) - begun.paid
    if cells <= 0:
        return []
    left = allowance.cells_left(turns, used)
    costs = allowance.costs_of(turns, used, cells)

    objections = []
    if cells > left and not (is_on_paper(sheet) and allowance.whole):
        length = partial(show_length, campaign, before.scene_id)
        is_slowed = cells > round(board.grid.length([before.at, *after.way, after.at]))
        took = "difficult ground made that move" if is_slowed else "moved"
        objections.append(f"{sheet.name} had {length(left)} left, and {took} {length(cells)}.")
    for name in used.lacks(costs, allowance.of_turn):
        objections.append(f"{sheet.name} had no {name} left.")
    for other in board.tokens_within(after, 0) if stays else ():
        if board.presence(other).blocks:
            name = campaign.sheet(other.character_id).name
            objections.append(f"{name} is already in that cell.")

    leg = board.grid.steps(begun.gone[0], after.at)
    legs = joined(_without(used.way, board.grid.steps(begun.gone[0], before.at)), leg)
    with campaign.step("Move") as edit:
        paid = replace(used.paid(costs), moved=used.moved + cells, way=legs)
        edit.put(replace(fight, turns=fight.turns.with_used(sheet.who.id, paid)))
        if turns.move_costs and any(leg):
            _log_move(campaign, before, used.way, legs, leg, public)
    return objections


def _without(legs: Way, end: tuple[int, int]) -> Way:
    """Return a turn's legs as they were before the last of them got this end."""
    if not any(end):
        return legs
    *earlier, (across, down) = legs
    rest = across - end[0], down - end[1]
    return (*earlier, rest) if any(rest) else tuple(earlier)


def _log_move(
    campaign: Campaign, token: Token, so_far: Way, whole: Way, leg: tuple[int, int], public: bool
) -> None:
    """Log a leg of a move. Steps in a row are one move, so its entry grows with them."""
    length = partial(show_length, campaign, token.scene_id)

    def title(legs: Way) -> str:
        directions = ", then ".join(show_steps(across, down, length) for across, down in legs)
        return f"{campaign.sheet(token.character_id).name} moves {directions}"

    with campaign.step("Move") as edit:
        # A secret entry between two steps must not show as a break in the move.
        last = next(iter(campaign.newest(LogEntry, 1, undone=False, public=public)), None)
        if last and so_far and last.title == title(so_far):
            longer = title(whole)
            reworded = players_wording(campaign)(longer)
            edit.put(replace(last, title=longer, public_title=reworded, words=longer.casefold()))
        else:
            write_log(campaign, title((leg,)), scene_id=token.scene_id, public=public)
