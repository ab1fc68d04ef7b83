"""How far a token may still move this turn."""

from rules.combat.order import free_move, move_allowance
from vtt.campaign.campaign import Campaign
from vtt.queries.lengths import cell_span
from vtt.records import Token


def cells_left(campaign: Campaign, token: Token) -> int:
    fight = campaign.fight(token.scene_id)
    turns = campaign.game.system.turns
    most, free = allowances(campaign, token)
    if (used := fight.turns.used_by(str(token.character_id)) if fight else None) is None:
        return most
    spent_elsewhere = free and used.moved <= free and used.lacks(turns.move_costs, turns.allowance)
    return 0 if used.lost else max(0, (min(most, free) if spent_elsewhere else most) - used.moved)


def allowances(campaign: Campaign, token: Token) -> tuple[int, int]:
    """The whole move and its free part, in cells."""
    if campaign.game.system.turns.move is None:
        return 0, 0
    sheet = campaign.sheet(token.character_id)
    span = cell_span(campaign, token.scene_id)
    engaged = len(campaign.board(token.scene_id).engaged_with(token))
    return move_allowance(sheet, engaged) // span, free_move(sheet, engaged) // span
