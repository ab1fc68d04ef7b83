"""Drawing creatures towards someone, as a noise does."""

from rules.actions.happenings import Lure
from vtt.board.arrivals import lured_tokens
from vtt.campaign.campaign import Campaign
from vtt.queries.allowances import allowances


def lure(campaign: Campaign, scene_id: int | None, wanted: Lure) -> None:
    """Move each of the lured as far as a turn's move takes it, round walls, the nearest first."""
    goal = None if scene_id is None else campaign.token_of(wanted.who, scene_id)
    if goal is None:
        return
    board = campaign.board(goal.scene_id)
    moved = lured_tokens(board, goal, wanted.lured, lambda each: allowances(campaign, each).whole)
    with campaign.step("Move") as edit:
        edit.put(*moved)
