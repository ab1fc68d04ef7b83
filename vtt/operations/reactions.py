"""What the players learn from a step that they are watching. It is part of that step."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.operations.exploring import explore
from vtt.operations.meeting import meet_newcomers
from vtt.records.base import OnScene
from vtt.records.characters import Character
from vtt.records.scenes import Light, Scene, Wall
from vtt.store.history import Change


def update_what_players_know(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Number the copies that the players now see, and add the ground to their memory."""
    scene = campaign.maybe(Scene, campaign.audience.scene_id)
    if not changes or scene is None or not campaign.audience.watches(scene.id):
        return
    altering = [change for change in changes if _alters_sight(campaign, scene, change)]
    if altering and not any(map(_edits_the_map, altering)):
        explore(campaign, scene.id)
    meet_newcomers(campaign, scene.id)


def _alters_sight(campaign: Campaign, scene: Scene, change: Change) -> bool:
    """Return whether a change can alter what is seen of the scene. A mere wound cannot."""
    record = change.record
    if isinstance(record, OnScene):
        return record.affects_sight and record.scene_id == scene.id
    before = change.before
    after = change.after
    if not (isinstance(before, Character) and isinstance(after, Character)):
        return record.id == scene.id  # the scene itself
    if campaign.token_of(after.id, scene.id) is None:
        return False
    if (
        replace(before, inputs=after.inputs, conditions=after.conditions, idle_turn=after.idle_turn)
        != after
    ):
        return True
    return campaign.sheet_of(before).out != campaign.sheet(after.id).out


def _edits_the_map(change: Change) -> bool:
    """Return whether a change is to the map itself, as against a door or a lamp being used.

    Half-finished walls show what the heroes never could see, so such a change explores nothing.
    """
    before = change.before
    after = change.after
    if isinstance(before, Wall) and isinstance(after, Wall):
        return (
            replace(before, open=after.open, locked=after.locked, barricade=after.barricade)
            != after
        )
    if isinstance(before, Light) and isinstance(after, Light):
        return replace(before, on=after.on) != after
    if isinstance(before, Scene) and isinstance(after, Scene):
        return (before.grid, before.sight) != (after.grid, after.sight)
    return isinstance(change.record, Wall | Light)
