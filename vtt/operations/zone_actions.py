"""Having a scene's zones act on those who enter them, or start a turn in them."""

from collections.abc import Container, Sequence
from functools import partial

from rules.actions.cup import Cup
from rules.combat.turn_requests import RunAction
from vtt.board import zone_cycle
from vtt.board.board import Board
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.applying import run_automatic
from vtt.operations.meeting import meet_newcomers
from vtt.queries.zones import SceneZones, has_acting_zones
from vtt.records.characters import Token


def walk_through_zones(
    campaign: Campaign,
    token: Token,
    way: Sequence[Point],
    cup: Cup,
    company: Container[int] = (),
    lifted: bool = False,
) -> list[Point]:
    """Have zones act along a token's way, and return as much of that as it can go."""
    if not has_acting_zones(campaign, token.scene_id):
        return list(way)
    steps = zone_cycle.walk(SceneZones(campaign, token.scene_id), token, way, company, lifted)
    return list(zone_cycle.drive(steps, partial(_carry_out, campaign, token.scene_id, cup)))


def act_on_the_shifted(campaign: Campaign, before: Board | None, cup: Cup) -> None:
    """Have zones act on those who have come to be in them since a board, but not by walking."""
    if before is not None:
        for request in zone_cycle.shift(SceneZones(campaign, before.scene.id), before):
            _carry_out(campaign, before.scene.id, cup, request)


def start_turn_in_zones(
    campaign: Campaign, scene_id: int | None, character_id: int, cup: Cup
) -> None:
    """Have the zones in which a character starts its turn act on it."""
    if scene_id is None or not has_acting_zones(campaign, scene_id):
        return
    if token := campaign.token_of(character_id, scene_id):
        for request in zone_cycle.begin_turn(SceneZones(campaign, scene_id), token):
            _carry_out(campaign, scene_id, cup, request)


def _carry_out(
    campaign: Campaign, scene_id: int, cup: Cup, request: zone_cycle.ZoneRequest
) -> None:
    with campaign.step("An area acts") as edit:
        if isinstance(request, RunAction):
            if campaign.audience.is_at(scene_id):
                meet_newcomers(campaign, scene_id)
            run_automatic(campaign, scene_id, request, cup)
        else:
            edit.put(request)
