"""Drawing creatures towards someone, as a noise does."""

from msgspec.structs import replace

from rules.actions.requests import Lure
from vtt.board.routes import RouteFinder
from vtt.campaign.campaign import Campaign
from vtt.queries.allowances import allowances


def lure(campaign: Campaign, scene_id: int | None, wanted: Lure) -> None:
    """Move each of the lured as far as a turn's move takes it, round walls, the nearest first."""
    goal = None if scene_id is None else campaign.token_of(wanted.who, scene_id)
    if goal is None:
        return
    board = campaign.board(goal.scene_id)
    movers = [each for each in board.tokens if each.character_id in wanted.lured]
    routes = RouteFinder(board)
    approach = routes.approach(movers, [goal])
    standing = {each.id: each for each in board.blocking()}
    with campaign.step("Move") as edit:
        for token in sorted(movers, key=lambda each: routes.cells_away(approach, each)):
            cells = 0 if token.locked else allowances(campaign, token).whole
            others = (each for each in standing.values() if each.id != token.id)
            route = routes.route(approach, token, cells, others)
            if route.cells:
                standing[token.id] = replace(route.arrived, way=route.way[1:-1])
                edit.put(standing[token.id])
