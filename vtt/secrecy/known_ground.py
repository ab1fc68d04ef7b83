"""The ground that the party knows, to which the ways that are found for it keep."""

from collections.abc import Callable

import numpy as np

from vtt.campaign.campaign import Campaign
from vtt.geometry.rasters import Floats, Mask
from vtt.records.scenes import FogTile, Scene
from vtt.sight import fog


def known_ground(campaign: Campaign, scene_id: int) -> Callable[[Floats], Mask] | None:
    """Return the test of which points the party knows, or None if a walk explores nothing there."""
    scene = campaign.get(Scene, scene_id)
    if not (scene.sight and campaign.audience.follows_play_on(scene_id)):
        return None
    tiles = campaign.find(FogTile, scene_id=scene_id)

    def is_known(points: Floats) -> Mask:
        on_map = np.clip(points, 0, (scene.width - 1, scene.height - 1))
        return fog.is_known_at(scene, tiles, on_map)

    return is_known
