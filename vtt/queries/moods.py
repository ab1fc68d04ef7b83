"""A scene's mood, and which of its ground is indoors."""

from vtt.campaign.campaign import Campaign
from vtt.geometry.blocks import Block
from vtt.geometry.rasters import Mask
from vtt.records.moods import Indoors, Mood
from vtt.records.scenes import Scene
from vtt.sight.fog import raster_size


def mood_of(campaign: Campaign, scene_id: int) -> Mood:
    """Return a scene's mood. One that has none gets a clear sky, with the id 0."""
    return next(iter(campaign.find(Mood, scene_id=scene_id)), Mood(0, scene_id))


def indoors_of(campaign: Campaign, scene_id: int) -> Indoors | None:
    return next(iter(campaign.find(Indoors, scene_id=scene_id)), None)


def whole_raster(scene: Scene) -> Block:
    rows, columns = raster_size(scene)
    return Block(range(columns), range(rows), scene.fog_step)


def indoor_mask(campaign: Campaign, scene: Scene) -> Mask | None:
    """Return which points of a scene's raster are indoors, if any are. The array is shared."""
    indoors = indoors_of(campaign, scene.id)
    if indoors is None:
        return None
    return campaign.sight(scene.id).cached(
        "indoors", (indoors,), lambda: whole_raster(scene).mask_from(indoors.ground)
    )
