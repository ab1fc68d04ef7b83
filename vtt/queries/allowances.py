"""How far a token of a campaign may still move this turn."""

from rules.combat.order import Used
from vtt.board.allowances import MoveAllowance, allowance_of
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Token


def used_by(campaign: Campaign, token: Token) -> Used | None:
    """Return what a token has used of its turn, or None if it is not its turn in a fight."""
    fight = campaign.fight(token.scene_id)
    return fight.turns.used_by(token.character_id) if fight else None


def cells_left(campaign: Campaign, token: Token) -> int:
    """Return how far a token may still move. Out of its turn, that is its whole move."""
    turns = campaign.game.system.turns
    return allowances(campaign, token).cells_left(turns, used_by(campaign, token))


def allowances(campaign: Campaign, token: Token) -> MoveAllowance:
    """Return a token's whole move and the free part of it, from where it stands."""
    if campaign.game.system.turns.move is None:
        return MoveAllowance(whole=0, free=0, of_turn={})
    board = campaign.board(token.scene_id)
    engaged = len(board.engaged_with(token))
    return allowance_of(campaign.sheet(token.character_id), board.grid, engaged)
