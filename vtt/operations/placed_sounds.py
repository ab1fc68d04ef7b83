"""Placing sounds on a map, and choosing the sounds of dice, blows and doors."""

from typing import get_args

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.drawables.cues import CueSound
from vtt.geometry.grid import Point
from vtt.operations import soundtrack
from vtt.records.placed_sounds import CueChoice, PlacedSound
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound

USUAL_RANGE = 10  # cells
SHORTEST_RANGE = 0.5
LONGEST_RANGE = 1000


def place_sound(
    campaign: Campaign,
    scene_id: int,
    sound_id: int,
    at: Point,
    cells: float = USUAL_RANGE,
    volume: float = 1,
    muffled: bool = True,
) -> PlacedSound:
    """Put a sound of the library on a map, to be heard from so many cells away."""
    scene = campaign.get(Scene, scene_id)
    sound = campaign.maybe(Sound, sound_id)
    if sound is None:
        raise Refusal("Only a single sound can be placed on a map, and not a playlist.")
    if scene.stage:
        raise Refusal("A stage has no map to place a sound on. Give it one on the Sound page.")
    if not scene.holds(at):
        raise Refusal("That is off the map.")
    reach = _reach(scene, cells)
    with campaign.step(f"Place the sound {sound.name}") as edit:
        placed = PlacedSound(edit.new_id(), scene_id, sound_id, *at, reach, volume, muffled=muffled)
        edit.add(placed)
    return placed


def move_sound(campaign: Campaign, placed_id: int, at: Point) -> None:
    with campaign.step("Move a sound") as edit:
        edit.put(replace(campaign.get(PlacedSound, placed_id), x=at[0], y=at[1]))


def set_range(campaign: Campaign, placed_id: int, cells: float) -> None:
    placed = campaign.get(PlacedSound, placed_id)
    reach = _reach(campaign.get(Scene, placed.scene_id), cells)
    with campaign.step("Change a sound’s range") as edit:
        edit.put(replace(placed, reach=reach))


def set_volume(campaign: Campaign, placed_id: int, volume: float) -> None:
    soundtrack.set_volume(campaign, campaign.get(PlacedSound, placed_id), volume)


def set_muffled(campaign: Campaign, placed_id: int, muffled: bool) -> None:
    with campaign.step("Change whether walls muffle a sound") as edit:
        edit.put(replace(campaign.get(PlacedSound, placed_id), muffled=muffled))


def swap_sound(campaign: Campaign, placed_id: int, sound_id: int) -> None:
    """Have another sound of the library come from the same place."""
    sound = campaign.get(Sound, sound_id)
    with campaign.step(f"Change a sound to {sound.name}") as edit:
        edit.put(replace(campaign.get(PlacedSound, placed_id), sound_id=sound_id))


def switch_sound(campaign: Campaign, placed_id: int) -> None:
    placed = campaign.get(PlacedSound, placed_id)
    with campaign.step(f"Turn a sound {'off' if placed.on else 'on'}") as edit:
        edit.put(replace(placed, on=not placed.on))


def remove_sound(campaign: Campaign, placed_id: int) -> None:
    with campaign.step("Take a sound off the map") as edit:
        edit.delete(campaign.get(PlacedSound, placed_id))


def choose_cue_sound(campaign: Campaign, cue: CueSound, sound_id: int | None) -> None:
    """Have a sound of the library, or with None silence, in the place of a default one."""
    with campaign.step("Change a default sound") as edit:
        restore_cue_sound(campaign, cue)
        edit.add(CueChoice(edit.new_id(), cue, sound_id))


def silence_cue_sounds(campaign: Campaign) -> None:
    with campaign.step("Turn the default sounds off"):
        for cue in get_args(CueSound):
            choose_cue_sound(campaign, cue, None)


def restore_cue_sound(campaign: Campaign, cue: CueSound) -> None:
    with campaign.step("Restore a default sound") as edit:
        edit.delete(*campaign.find(CueChoice, cue=cue))


def _reach(scene: Scene, cells: float) -> float:
    if not SHORTEST_RANGE <= cells <= LONGEST_RANGE:
        raise Refusal(f"A sound’s range is from {SHORTEST_RANGE:g} to {LONGEST_RANGE:,} cells.")
    return cells * scene.grid.cell
