"""What each window draws of a scene's zones."""

from collections.abc import Callable, Sequence

import numpy as np

from vtt.board.board import Board
from vtt.board.zones import Footprint, footprint_of, is_secret, veils_of
from vtt.campaign.campaign import Campaign
from vtt.drawables.fog import FogMask
from vtt.drawables.gm import GmZoneView
from vtt.drawables.values import Stroke, ZoneView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats
from vtt.queries.zones import time_left
from vtt.records.characters import Character
from vtt.records.cutouts import Cutout
from vtt.records.scenes import FogTile, Scene
from vtt.records.zones import Zone
from vtt.secrecy.roofs import closed_roofs
from vtt.secrecy.visibility import players_vision, vision_of, watchers
from vtt.secrecy.zones import shown_zones
from vtt.sight.veils import Veil
from vtt.sight.vision import Vision


def gm_zones(campaign: Campaign, scene_id: int) -> tuple[GmZoneView, ...]:
    """Return all of a scene's zones, each with its name and the time that it has left."""
    if not campaign.find(Zone, scene_id=scene_id):
        return ()
    return labelled_zones(campaign.board(scene_id), lambda zone: time_left(campaign, zone))


def labelled_zones(board: Board, time_of: Callable[[Zone], str]) -> tuple[GmZoneView, ...]:
    """Return all of a board's zones as the GM sees them. `time_of` says how long one lasts."""
    views = []
    for zone in board.zones:
        hidden = is_secret(zone, board.tokens)
        disarmed = "disarmed" if zone.tripwire and not zone.tripwire.armed else ""
        parts = zone.name, time_of(zone), disarmed, "hidden" if hidden else ""
        label = " · ".join(filter(None, parts))
        views.append(gm_zone(board.scene, zone, footprint_of(board, zone), label, hidden))
    return tuple(views)


def gm_zone(
    scene: Scene, zone: Zone, footprint: Footprint, label: str = "", hidden: bool = False
) -> GmZoneView:
    """Return a zone on some ground. Its label stands where that comes nearest to its top middle."""
    # One of which walls leave nothing must still be there to pick up.
    corners = footprint.outline if len(footprint.outline) else footprint.shape.corners
    ring = _ring(corners)
    sides = (corners + np.roll(corners, -1, axis=0)) / 2
    on_map = np.clip(np.vstack([sides, corners]), 0, (scene.width, scene.height))
    top = (on_map[:, 0].min() + on_map[:, 0].max()) / 2, on_map[:, 1].min()
    x, y = on_map[np.hypot(*(on_map - top).T).argmin()].tolist()
    flags = zone.blocks_sight, zone.slows
    return GmZoneView(zone.color, (ring,), (ring,), *flags, zone.id, label, (x, y), hidden)


def _ring(corners: Floats) -> Stroke:
    return tuple((x, y) for x, y in np.vstack([corners, corners[:1]]).tolist())


def bare_zones(campaign: Campaign, scene_id: int) -> tuple[ZoneView, ...]:
    """Return, whole, the zones of a map with nobody on it: those that are no secret and no aura."""
    board = campaign.board(scene_id)
    views = []
    for zone in board.zones:
        if not (zone.hidden or zone.aura) and len(outline := footprint_of(board, zone).outline):
            ring = _ring(outline)
            views.append(ZoneView(zone.color, (ring,), (ring,), zone.blocks_sight, zone.slows))
    return tuple(views)


def players_zones(campaign: Campaign, scene: Scene, cover: FogMask) -> tuple[ZoneView, ...]:
    """Return what the players see of a scene's zones, under the fog that they have."""
    if not campaign.find(Zone, scene_id=scene.id):
        return ()
    scene_sight = campaign.sight(scene.id)
    board = campaign.board(scene.id)
    usual = players_vision(campaign, scene.id)
    painted = campaign.find(FogTile, scene_id=scene.id)
    roofs = closed_roofs(campaign, scene)

    def sight(veils: tuple[Veil, ...]) -> Sequence[FogMask]:
        vision, lit = usual, cover
        if veils != usual.veils:
            vision = vision_of(campaign, scene, watchers(campaign, scene), veils=veils)
            lit = scene_sight.cover(vision, painted)
        if not scene.sight:
            return [lit]
        # Ground that was revealed by hand is bright, but is not watched from behind a wall.
        return [lit, FogMask(scene_sight.in_sight(Vision("day", vision.eyes)), scene.fog_step)]

    def build() -> tuple[ZoneView, ...]:
        return shown_zones(board, usual.veils, sight, roofs)

    # An eye in a veil is the same whatever its dark vision, which does count for that veil's zone.
    looking = watchers(campaign, scene) if usual.veils else []
    eyes = (campaign.get(Character, each.character_id).eyes for each in looking)
    return scene_sight.cached("zones", (board, usual, cover, painted, roofs, *eyes), build)


def zones_in_line(
    campaign: Campaign, scene: Scene, origin: Point, roofs: Sequence[Cutout]
) -> tuple[ZoneView, ...]:
    """Return the parts of a scene's zones that are in line with a point, whatever the light."""
    scene_sight = campaign.sight(scene.id)
    board = campaign.board(scene.id)

    def sight(veils: tuple[Veil, ...]) -> Sequence[FogMask]:
        vision = Vision("day", (scene_sight.eye(origin, None, veils=veils),))
        return [FogMask(scene_sight.in_sight(vision), scene.fog_step)]

    return shown_zones(board, veils_of(board), sight, roofs)
