"""What follows from any step that changes what the players see. It is part of that step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from vtt.exploring import explore
from vtt.public_names import meet_newcomers
from vtt.records import Character, FogTile, Light, Scene, Token, Wall
from vtt.store.history import Change

if TYPE_CHECKING:
    from vtt.campaign import Campaign


def look_again(campaign: Campaign, changes: Sequence[Change]) -> None:
    records = [change.record for change in changes]
    scene_ids = {
        each.scene_id for each in records if isinstance(each, Token | Wall | Light | FogTile)
    }
    scene_ids |= {each.id for each in records if isinstance(each, Scene)}
    if characters := {each.record.id for each in changes if _alters_sight(campaign, each)}:
        scene_ids |= {
            each.scene_id for each in campaign.find(Token) if each.character_id in characters
        }
    for scene_id in scene_ids:
        if scene := campaign.maybe(Scene, scene_id):
            if scene.sight:
                explore(campaign, scene_id)
            meet_newcomers(campaign, scene_id)


def _alters_sight(campaign: Campaign, change: Change) -> bool:
    """A wound does not, or each would cost a look at every scene where its hero has been."""
    before, after = change.before, change.after
    if not (isinstance(before, Character) and isinstance(after, Character)):
        return False  # its tokens came or went with it
    if replace(before, inputs=after.inputs, conditions=after.conditions) != after:
        return True
    return campaign.sheet_of(before).out != campaign.sheet(after.id).out
