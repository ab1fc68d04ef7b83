"""What follows from any step that changes what the players see. It is part of that step."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vtt.exploring import explore
from vtt.public_names import meet_newcomers
from vtt.records import Character, FogTile, Light, Scene, Token, Wall
from vtt.store.history import Change

if TYPE_CHECKING:
    from vtt.campaign import Campaign


def look_again(campaign: Campaign, changes: Iterable[Change]) -> None:
    records = [change.record for change in changes]
    scene_ids = {
        each.scene_id for each in records if isinstance(each, Token | Wall | Light | FogTile)
    }
    scene_ids |= {each.id for each in records if isinstance(each, Scene)}
    if characters := {each.id for each in records if isinstance(each, Character)}:
        scene_ids |= {
            each.scene_id for each in campaign.find(Token) if each.character_id in characters
        }
    for scene_id in scene_ids:
        if scene := campaign.maybe(Scene, scene_id):
            if scene.sight:
                explore(campaign, scene_id)
            meet_newcomers(campaign, scene_id)
