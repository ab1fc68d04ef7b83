"""Where a shape goes when nobody has said."""

from msgspec.structs import replace

from vtt.board.placements import exposed_to, placements
from vtt.board.surroundings import enemies_left
from vtt.campaign.campaign import Campaign
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall


def on_most_enemies(campaign: Campaign, scene_id: int | None, call: ActionCall) -> ActionCall:
    """Return a call with its shape where it catches most enemies and nobody else, if it can."""
    attempt = attempt_of(campaign, call_on_map(campaign, scene_id, call))
    actor = None if scene_id is None else campaign.token_of(call.actor, scene_id)
    area = attempt.spec.area
    if not (attempt.shape and area and actor and campaign.board(actor.scene_id).has_places):
        return call
    board = campaign.board(actor.scene_id)
    exposed = exposed_to(board, actor, attempt.shape, area, campaign.sheet)
    enemies = [each for each in enemies_left(board, actor) if each in exposed]
    side = board.presence(actor).side
    others = [each for each in exposed if board.presence(each).side in (side, "neutral")]
    found = placements(board, actor, attempt.shape, enemies, others)
    return replace(call, area=found[0].area) if found else call
