"""What comes of a move: its cost to whoever is acting, and whom it wakes."""

from functools import partial

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Way, joined, show_steps
from vtt.operations.log import write_log
from vtt.operations.sheets import save_sheet
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import show_length
from vtt.records import LogEntry, Scene, Token
from vtt.secrecy.public_names import players_wording


def pay_for_move(campaign: Campaign, before: Token, after: Token, public: bool) -> list[str]:
    """Gives what the rules would object to. The move stands: it is the GM's hand."""
    turns = campaign.game.system.turns
    fight = campaign.fight(before.scene_id)
    if turns.move is None or fight is None:
        return []
    grid = campaign.get(Scene, before.scene_id).grid
    sheet = campaign.sheet(before.character_id)
    across, down = grid.steps(before.at, after.at)
    cells = round(grid.length([before.at, *after.way, after.at]))
    if (used := fight.turns.used_by(sheet.who.key)) is None or not cells:
        return []
    objections = []
    length = partial(show_length, campaign, before.scene_id)
    if cells > (left := cells_left(campaign, before)):
        objections.append(f"{sheet.name} had {length(left)} left, and moved {length(cells)}.")
    free = allowances(campaign, before)[1]
    # Steps in a row are one move, which is paid for as it passes its free part.
    pays = used.moved <= free < used.moved + cells if free else not used.way
    costs = turns.move_costs if pays else {}
    objections += [
        f"{sheet.name} had no {name} left." for name in used.lacks(costs, turns.allowance)
    ]
    for other in campaign.board(after.scene_id).tokens_within(after, 0):
        there = campaign.sheet(other.character_id)
        objections += [f"{there.name} is already in that cell."] * there.blocks
    with campaign.step("Move") as edit:
        way = joined(used.way, (across, down))
        paid = replace(used.paid(costs), moved=used.moved + cells, way=way)
        edit.put(replace(fight, turns=fight.turns.with_used(sheet.who.key, paid)))
        if turns.move_costs and (across or down):
            _log_move(campaign, before, used.way, (across, down), public)
    return objections


def _log_move(
    campaign: Campaign, token: Token, so_far: Way, step: tuple[int, int], known: bool
) -> None:
    """Steps in a row are one move, so its entry grows with them."""

    length = partial(show_length, campaign, token.scene_id)

    def title(legs: Way) -> str:
        directions = ", then ".join(show_steps(*leg, length) for leg in legs)
        return f"{campaign.sheet(token.character_id).name} moves {directions}"

    with campaign.step("Move") as edit:
        # A secret entry between two steps must not show as a break in the move.
        last = next(iter(campaign.newest(LogEntry, 1, undone=False, public=known)), None)
        if last and so_far and last.title == title(so_far):
            longer = title(joined(so_far, step))
            public = players_wording(campaign)(longer)
            edit.put(replace(last, title=longer, public_title=public, words=longer.casefold()))
        else:
            write_log(campaign, title((step,)), (), token.scene_id, known)


def taken_along(campaign: Campaign, before: Token, after: Token) -> list[Token]:
    """Those whom the mover drags, each moved as far."""
    system = campaign.game.system
    leads = {key: each.follows for key, each in system.conditions.items() if each.follows}
    scene = campaign.get(Scene, after.scene_id)
    taken = []
    for token in campaign.tokens(after.scene_id) if leads else ():
        sheet = campaign.sheet(token.character_id)
        if any(sheet.value(k) and sheet.value(leads[k]) == str(after.character_id) for k in leads):
            moved = replace(token, x=token.x + after.x - before.x, y=token.y + after.y - before.y)
            taken.append(moved if scene.holds(moved.at) else replace(token, x=after.x, y=after.y))
    return taken


def rouse_along(campaign: Campaign, before: Token, after: Token) -> None:
    """Sets off the timers that only waited for someone to come near."""
    if campaign.sheet(after.character_id).out:
        return
    system = campaign.game.system
    grid = campaign.get(Scene, after.scene_id).grid
    waiting = {
        key: c.timer.near for key, c in system.conditions.items() if c.timer and c.timer.near
    }
    for token in campaign.tokens(after.scene_id) if waiting else ():
        sheet = campaign.sheet(token.character_id)
        for held in sheet.applied:
            if (
                held.name in waiting
                and held.due is not None
                and held.due <= campaign.settings.clock
            ):
                closest = min(
                    grid.distance(token.at, point) for point in grid.between(before.at, after.at)
                )
                if closest < waiting[held.name].number(sheet) + 0.5:
                    save_sheet(campaign, sheet.with_condition(replace(held, roused=True)))
