"""What of a campaign the palette finds."""

from collections.abc import Iterator
from functools import partial

from ui.state.focus import Focus
from ui.window.palette import PaletteEntry
from vtt.campaign.campaign import Campaign
from vtt.records import Character, Note, RollTable, Scene, Token


def campaign_finds(campaign: Campaign, focus: Focus) -> Iterator[PaletteEntry]:
    for scene in campaign.find(Scene):
        yield PaletteEntry(scene.name, "scene", partial(focus.open, scene), scene.folder)
    homes = {token.character_id: token.scene_id for token in campaign.find(Token)}
    for each in sorted(campaign.find(Character), key=lambda c: focus.token_of(c.id) is None):
        kind = campaign.get(Scene, homes[each.id]).name if each.role == "copy" else each.role
        yield PaletteEntry(each.name, kind, partial(focus.open, each), each.alias)
    for note in campaign.find(Note):
        yield PaletteEntry(note.name, "note", partial(focus.open, note), note.text)
    for table in campaign.find(RollTable):
        yield PaletteEntry(
            table.name, "encounter" if table.encounter else "table", partial(focus.open, table)
        )
