"""What of a campaign the palette finds."""

from collections.abc import Iterator
from functools import partial

from ui.focus import Focus
from ui.window.palette import Find
from vtt.campaign import Campaign
from vtt.records import Character, Scene, Token


def campaign_finds(campaign: Campaign, focus: Focus) -> Iterator[Find]:
    for scene in campaign.find(Scene):
        yield Find(scene.name, "scene", partial(focus.show_scene, scene.id))
    homes = {token.character_id: token.scene_id for token in campaign.find(Token)}
    for each in campaign.find(Character):
        kind = campaign.get(Scene, homes[each.id]).name if each.role == "copy" else each.role
        yield Find(each.name, kind, partial(focus.go_to, each.id), each.alias)
