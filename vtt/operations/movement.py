"""What comes of a move: its cost to whoever is acting, and whom it wakes."""

from msgspec.structs import replace

from rules.numbers import plural
from rules.turns import move_allowance
from vtt.campaign import Campaign
from vtt.grid import show_steps
from vtt.operations.log import write_log
from vtt.operations.sheets import save_sheet
from vtt.records import Scene, Token
from vtt.seen import is_known


def cells_left(campaign: Campaign, token: Token) -> int:
    fight = campaign.fight(token.scene_id)
    slot = fight.turns.current if fight and fight.turns.acts(str(token.character_id)) else None
    return max(0, move_allowance(campaign.sheet(token.character_id)) - (slot.moved if slot else 0))


def pay_for_move(campaign: Campaign, before: Token, after: Token) -> list[str]:
    """Gives what the rules would object to. The move stands: it is the GM's hand."""
    turns, fight = campaign.game.system.turns, campaign.fight(before.scene_id)
    if turns.move is None or fight is None or (slot := fight.turns.current) is None:
        return []
    grid, sheet = campaign.get(Scene, before.scene_id).grid, campaign.sheet(before.character_id)
    across, down = grid.steps(before.at, after.at)
    if sheet.who.key not in slot.members or not (
        cells := round(grid.distance(before.at, after.at))
    ):
        return []
    objections = []
    if cells > (left := cells_left(campaign, before)):
        objections.append(f"{sheet.name} had {plural(left, 'cell')} left, and moved {cells}.")
    costs = {} if slot.moving else turns.move_costs  # steps in a row are one move
    objections += [
        f"{sheet.name} had no {name} left." for name in slot.lacks(costs, turns.allowance)
    ]
    for other in campaign.tokens(before.scene_id):
        if other.id != after.id and grid.distance(other.at, after.at) < 0.5:
            there = campaign.sheet(other.character_id)
            objections += [f"{there.name} is already in that cell."] * there.blocks
    with campaign.step("Move") as edit:
        paid = replace(slot.paid(costs), moved=slot.moved + cells, moving=True)
        edit.put(replace(fight, turns=fight.turns.with_slot(paid)))
        if turns.move_costs:
            known = is_known(campaign, before.scene_id, before.character_id)
            write_log(
                campaign,
                f"{sheet.name} moves {show_steps(across, down)}",
                (),
                before.scene_id,
                known,
            )
    return objections


def rouse_along(campaign: Campaign, before: Token, after: Token) -> None:
    """Sets off the timers that only waited for someone to come near."""
    if campaign.sheet(after.character_id).out:
        return
    system, grid = campaign.game.system, campaign.get(Scene, after.scene_id).grid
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
