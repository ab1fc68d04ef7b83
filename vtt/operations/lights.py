"""Lights, on the map or carried, and who sees how far."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.remembering import remember_revealed_ground
from vtt.records.characters import FARTHEST_SIGHT, Character, Eyes, Lamp
from vtt.records.scenes import Ambient, Light, Scene


def add_light(campaign: Campaign, scene_id: int, at: Point, lamp: Lamp) -> Light:
    with campaign.step("Add a light") as edit:
        light = Light(edit.new_id(), scene_id, x=at[0], y=at[1], reach=0, color=lamp.color)
        light = _with_lamp(campaign, light, lamp)
        edit.add(light)
    return light


def change_light(campaign: Campaign, light_id: int, lamp: Lamp) -> None:
    with campaign.step("Change a light") as edit:
        edit.put(_with_lamp(campaign, campaign.get(Light, light_id), lamp))


def move_light(campaign: Campaign, light_id: int, at: Point, direction: float) -> None:
    with campaign.step("Move a light") as edit:
        edit.put(replace(campaign.get(Light, light_id), x=at[0], y=at[1], direction=direction))


def switch_light(campaign: Campaign, light_id: int) -> None:
    light = campaign.get(Light, light_id)
    with campaign.step("Put a light out" if light.on else "Light a light") as edit:
        edit.put(replace(light, on=not light.on))


def delete_light(campaign: Campaign, light_id: int) -> None:
    with campaign.step("Delete a light") as edit:
        edit.delete(campaign.get(Light, light_id))


def set_senses(
    campaign: Campaign, character_ids: Sequence[int], eyes: Eyes, lamp: Lamp | None
) -> None:
    """Set how far characters see, and the light that they carry."""
    _check_lengths(eyes.reach or 0, eyes.dark)
    lamp = _checked(lamp) if lamp else None
    with campaign.step("Change sight and light") as edit:
        for each in character_ids:
            edit.put(replace(campaign.get(Character, each), eyes=eyes, lamp=lamp))


def set_ambient(campaign: Campaign, scene_id: int, ambient: Ambient) -> None:
    with campaign.step(f"Make it {ambient}") as edit:
        edit.put(replace(campaign.get(Scene, scene_id), ambient=ambient))


def set_sight(campaign: Campaign, scene_id: int, on: bool) -> None:
    with campaign.step(f"Turn sight {'on' if on else 'off'}") as edit:
        before = campaign.get(Scene, scene_id)
        edit.put(replace(before, sight=on, watcher=None))
        if on and not before.sight:
            remember_revealed_ground(campaign, campaign.get(Scene, scene_id))


def set_watcher(campaign: Campaign, scene_id: int, token_id: int | None) -> None:
    """Give the players the sight of one token, or with None that of the whole party."""
    with campaign.step("Change whose sight the players have") as edit:
        set_sight(campaign, scene_id, True)
        edit.put(replace(campaign.get(Scene, scene_id), watcher=token_id))


def _with_lamp(campaign: Campaign, light: Light, lamp: Lamp) -> Light:
    """Return a light with a lamp's colour, cone, ranges and flicker."""
    cell = campaign.get(Scene, light.scene_id).grid.cell
    lamp = _checked(lamp)
    return replace(
        light,
        color=lamp.color,
        reach=lamp.dim * cell,
        bright=lamp.bright * cell,
        cone=lamp.cone,
        flicker=lamp.flicker,
    )


def _checked(lamp: Lamp) -> Lamp:
    """Return a lamp whose dim light goes at least as far as its bright, or refuse a bad one."""
    _check_lengths(lamp.bright, lamp.dim)
    if max(lamp.bright, lamp.dim) == 0:
        raise Refusal("A light needs a range above 0.")
    if not 1 <= lamp.cone <= 360:
        raise Refusal("A cone is from 1 to 360 degrees.")
    return replace(lamp, dim=max(lamp.bright, lamp.dim))


def _check_lengths(*cells: float) -> None:
    if not all(0 <= each <= FARTHEST_SIGHT for each in cells):
        raise Refusal(f"A range is from 0 to {FARTHEST_SIGHT:,} cells.")
