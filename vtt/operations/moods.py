"""Setting a scene's weather and tint, marking what is indoors, and saying the time of day."""

import re
from typing import Any

import numpy as np
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.blocks import Block
from vtt.geometry.rasters import Mask
from vtt.operations.timers import move_clock
from vtt.queries.moods import indoor_mask, indoors_of, mood_of, whole_raster
from vtt.queries.timers import seconds_until
from vtt.records.moods import WEATHER_KINDS, Indoors
from vtt.records.scenes import Scene
from vtt.sight.fog import Shape


def change_mood(campaign: Campaign, scene_id: int, **changes: Any) -> None:
    """Replace those fields of a scene's `Mood`."""
    before = mood_of(campaign, scene_id)
    mood = replace(before, **changes)
    if not all(0 <= getattr(mood, name) <= 1 for name in (*WEATHER_KINDS, "wind", "tint_strength")):
        raise Refusal("A strength is from 0 to 100%.")
    if not re.fullmatch("#[0-9a-fA-F]{6}", mood.tint_color):
        raise Refusal("A colour is written as in #5cff8a.")
    if mood == before:
        return
    is_tint = all(name.startswith("tint") for name in changes)
    with campaign.step("Change the tint" if is_tint else "Change the weather") as edit:
        edit.put(replace(mood, id=mood.id or edit.new_id()))


def pass_time_until(campaign: Campaign, scene_id: int, time_of_day: int, cup: Cup) -> None:
    """Move the clock on until it is next so many seconds past midnight."""
    if seconds := seconds_until(campaign, time_of_day):
        move_clock(campaign, scene_id, seconds, cup)


def mark_indoors(campaign: Campaign, scene_id: int, shape: Shape, is_indoors: bool) -> None:
    """Mark a shape of the map as indoors, or as in the open."""
    scene = campaign.get(Scene, scene_id)
    xs, ys = zip(*shape.points, strict=True)
    reach = shape.radius
    box = min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
    on_map = np.clip(box, 0, (scene.width, scene.height) * 2).tolist()
    block = Block.around(on_map, scene.fog_step, margin=1)
    marked = whole_raster(scene).part_of(block, shape.contains(*block.centres))
    _mark(campaign, scene, marked, is_indoors)


def mark_all_indoors(campaign: Campaign, scene_id: int, is_indoors: bool) -> None:
    scene = campaign.get(Scene, scene_id)
    _mark(campaign, scene, np.ones(whole_raster(scene).shape, bool), is_indoors)


def mark_enclosed_indoors(campaign: Campaign, scene_id: int) -> None:
    """Mark as indoors all that walls and doors cut off from the map's edge."""
    enclosed = campaign.sight(scene_id).rooms.enclosed()
    if not enclosed.any():
        raise Refusal("No room on this map has walls all round. Drag a box over it instead.")
    _mark(campaign, campaign.get(Scene, scene_id), enclosed, True)


def _mark(campaign: Campaign, scene: Scene, marked: Mask, is_indoors: bool) -> None:
    before = indoor_mask(campaign, scene)
    if before is None:
        before = np.zeros_like(marked)
    mask = before | marked if is_indoors else before & ~marked
    if np.array_equal(mask, before):
        return
    record = indoors_of(campaign, scene.id)
    with campaign.step("Mark as indoors" if is_indoors else "Mark as outdoors") as edit:
        if record and not mask.any():
            edit.delete(record)
        else:
            ground = whole_raster(scene).pack(mask)
            edit.put(Indoors(record.id if record else edit.new_id(), scene.id, ground))
