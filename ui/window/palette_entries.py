"""What the palette can find: commands, and the records of the campaign."""

from collections.abc import Iterator
from functools import partial

from ui.controls.deed_chips import begin_deed
from ui.kit.commands import Commands
from ui.kit.keys import first_key_of
from ui.state.focus import Focus
from ui.window.palette import PaletteEntry
from vtt.campaign.campaign import Campaign
from vtt.queries.repertoire import deeds_on_paper, has_powers, repertoire
from vtt.records.characters import Character, Token
from vtt.records.notes import Handout, Note, RollTable
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist


def command_entries(commands: Commands) -> Iterator[PaletteEntry]:
    """Yield an entry for each command that is enabled."""
    for action in commands:
        if action.isEnabled():
            keys = first_key_of(action)
            yield PaletteEntry(action.text(), keys, action.trigger, action.data())


def deed_entries(campaign: Campaign, focus: Focus) -> Iterator[PaletteEntry]:
    """Yield the powers and actions of the selected character, and then of whoever is acting."""
    if not has_powers(campaign.game.system):
        return
    selected = focus.selected_characters
    actors = dict.fromkeys([*(selected if len(selected) == 1 else []), focus.acting])
    for actor in filter(None, actors):
        name = campaign.sheet(actor).name
        for deed in (*repertoire(campaign, actor), *deeds_on_paper(campaign, actor)):
            kind = f"{name} · {deed.remaining}" if deed.remaining else name
            yield PaletteEntry(deed.name, kind, partial(begin_deed, campaign, focus, actor, deed))


def campaign_entries(campaign: Campaign, focus: Focus) -> Iterator[PaletteEntry]:
    """Yield the scenes, the characters (those on this scene first), and all else with a name."""
    for scene in campaign.find(Scene):
        yield PaletteEntry(scene.name, "scene", partial(focus.open, scene), scene.folder)
    scene_of = {token.character_id: token.scene_id for token in campaign.find(Token)}
    for each in sorted(campaign.find(Character), key=lambda each: not focus.token_of(each.id)):
        kind = campaign.get(Scene, scene_of[each.id]).name if each.role == "copy" else each.role
        yield PaletteEntry(each.name, kind, partial(focus.open, each), each.alias)
    for note in campaign.find(Note):
        kind = f"note in {note.folder.rpartition('/')[2]}" if note.folder else "note"
        yield PaletteEntry(note.name, kind, partial(focus.open, note), note.text)
    for table in campaign.find(RollTable):
        kind = "encounter" if table.encounter else "table"
        yield PaletteEntry(table.name, kind, partial(focus.open, table))
    for handout in campaign.find(Handout):
        yield PaletteEntry(handout.name, "picture", partial(focus.open, handout))
    for playlist in campaign.find(Playlist):
        yield PaletteEntry(playlist.name, "playlist", partial(focus.open, playlist))
    for sound in campaign.find(Sound):
        yield PaletteEntry(sound.name, "sound", partial(focus.open, sound), sound.folder)
