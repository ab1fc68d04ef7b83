"""A scene's board as the players know it, on which their own moves are planned."""

import math
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from rules.combat.movement import move_allowance
from rules.sheets.paper import is_on_paper
from vtt.board.allowances import allowance_of
from vtt.board.board import Board, Presence
from vtt.board.shown_ways import ShownWays, Way
from vtt.board.zones import move_cost, without_secret_zones
from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.players import TurnOrderView
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Character, Token
from vtt.records.scenes import Scene
from vtt.secrecy.fights import apparently_used
from vtt.secrecy.roofs import closed_roofs, under_roofs
from vtt.secrecy.sheets import apparent_sheet
from vtt.secrecy.visibility import in_view, seen_tokens
from vtt.views.walls import walls_in_the_way


def shown_ways(
    campaign: Campaign, token: Token, cover: FogMask, turns: TurnOrderView | None
) -> ShownWays:
    """Return a hero's ways, under the fog and in the turn that the players are shown."""
    scene = campaign.get(Scene, token.scene_id)
    board = _shown_board(campaign, scene, cover).for_mover(token)
    roofs = closed_roofs(campaign, scene)

    def is_shown(points: Floats) -> Mask:
        return np.asarray(cover.shows(points) & ~under_roofs(roofs, points))

    most = _cells_left(campaign, board, token, turns)
    return ShownWays(board, token, is_shown, partial(_seeming_cost, campaign, board, token), most)


def _shown_board(campaign: Campaign, scene: Scene, cover: FogMask) -> Board:
    seen = tuple(seen_tokens(campaign, scene.id))
    characters = (campaign.get(Character, token.character_id) for token in seen)
    presences = {
        each.id: Presence.of(apparent_sheet(campaign.sheet(each.id)), each.side)
        for each in characters
    }
    return Board(scene, walls_in_the_way(campaign, scene, cover), seen, presences)


def _seeming_cost(campaign: Campaign, shown: Board, token: Token, way: Way) -> float:
    """Return a way's cost in cells. Difficult ground counts only if all of the way is in view."""
    board = without_secret_zones(campaign.board(token.scene_id))
    if any(each.slows for each in board.zones):
        board = replace(board, presences={**board.presences, **shown.presences})
        legs = pairwise(way)
        points = np.array([each for leg in legs for each in board.grid.between(*leg)])
        if not in_view(campaign, token.scene_id, points).all():
            board = replace(board, zones=())
    return move_cost(board, token, [token.at, *way[1:]])


def _cells_left(
    campaign: Campaign, board: Board, token: Token, turns: TurnOrderView | None
) -> float:
    """Return how far a hero seems able to go. Outside a fight there is no limit."""
    fight = campaign.fight(token.scene_id)
    sheet = apparent_sheet(campaign.sheet(token.character_id))
    if not (fight and turns and move_allowance(sheet)):
        return math.inf
    # While an unseen creature acts, the turn that is shown is not the fight's own.
    own = [slot for slot in fight.turns.slots if token.character_id in slot.members]
    slot = next((each for each in own if not turns.phase or each.number == turns.phase), None)
    allowance = allowance_of(sheet, board.grid, len(board.engaged_with(token)))
    if slot is None or (is_on_paper(sheet) and allowance.whole):  # its player keeps count
        return math.inf
    used = apparently_used(slot.used_by(token.character_id, turns.round))
    return allowance.cells_left(campaign.game.system.turns, used)
