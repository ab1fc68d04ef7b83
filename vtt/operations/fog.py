"""Fog by hand, and the players' memory of a scene."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.geometry.rasters import TILE
from vtt.operations.remembering import forget_what_is_covered, remember_pictures_on
from vtt.records.scenes import FogTile, Scene
from vtt.sight import fog

_LABELS = {fog.REVEALED: "Reveal map", fog.HIDDEN: "Hide map", fog.UNSET: "Leave map to sight"}


def paint_fog(campaign: Campaign, scene_id: int, shape: fog.Shape, state: int) -> None:
    """Reveal a shape of the map, hide it, or leave it to sight.

    What is hidden is forgotten too. What is revealed shows its pictures as they are now.
    """
    with campaign.step(_LABELS[state]) as edit:
        scene = campaign.get(Scene, scene_id)
        tiles = {
            (each.across, each.down): each for each in campaign.find(FogTile, scene_id=scene_id)
        }
        xs, ys = zip(*shape.points, strict=True)
        centres = (np.arange(TILE) + 0.5) * scene.fog_step
        tile_size = TILE * scene.fog_step
        kept_bits = np.uint8(0 if state == fog.HIDDEN else fog.EXPLORED)

        def tiles_reached(along: Sequence[float], map_size: float) -> range:
            first = max(0, math.floor((min(along) - shape.radius) / tile_size))
            last = int((max(along) + shape.radius) // tile_size)
            return range(first, min(math.ceil(map_size / tile_size), last + 1))

        painted = {}
        for down in tiles_reached(ys, scene.height):
            for across in tiles_reached(xs, scene.width):
                inside = shape.contains(across * tile_size + centres, down * tile_size + centres)
                tile = tiles.get((across, down))
                if inside.any() and (tile or state != fog.UNSET):
                    before = fog.unpack(tile.states if tile else fog.BLANK)
                    states = np.where(inside, (before & kept_bits) | np.uint8(state), before)
                    tile_id = tile.id if tile else edit.new_id()
                    edit.put(FogTile(tile_id, scene_id, across, down, fog.pack(states)))
                    painted[across, down] = inside
        if state == fog.REVEALED:
            remember_pictures_on(campaign, scene, painted)
        else:
            forget_what_is_covered(campaign, scene)


def paint_all_fog(campaign: Campaign, scene_id: int, state: int) -> None:
    scene = campaign.get(Scene, scene_id)
    beyond = scene.width + TILE * scene.fog_step, scene.height + TILE * scene.fog_step
    paint_fog(campaign, scene_id, fog.Polygon.box((0, 0), beyond), state)


def forget_explored(campaign: Campaign, scene_id: int) -> None:
    """Clear the players' memory of a scene, all but what is in sight now."""
    with campaign.step("Forget what was explored") as edit:
        for tile in campaign.find(FogTile, scene_id=scene_id):
            by_hand = fog.unpack(tile.states) & np.uint8(fog.BY_HAND)
            edit.put(replace(tile, states=fog.pack(by_hand)))
        forget_what_is_covered(campaign, campaign.get(Scene, scene_id))
