"""Gestures in the library, the notes and the list of scenes. Only today's side plays these."""

from PySide6.QtWidgets import QApplication


def _open_library(gm):
    library = gm.parts.child("LibraryPane")
    gm.do(library.wanted.emit)
    return library


def _middle_of(gm, widget):
    return widget.mapTo(gm.window, widget.rect().center())


def _retype(gm, entry, text):
    gm.do(entry.setFocus)
    entry.selectAll()
    gm.do(gm.hands.type, text)


def rename_character(gm, number):
    if number == 0:
        _open_library(gm)
        gm.do(gm.focus.select_character, gm.character("Beast 1 of the wood").id)
    name = f"Aurochs {number} of the wood"
    _retype(gm, gm.parts.child("SheetHeader").name, name)
    gm.timed(gm.hands.key, "Return", saves=True, changes=())
    assert gm.character(name).id == gm.focus.character_id


def add_character(gm, number):
    point = _middle_of(gm, _open_library(gm).monster_button)
    before = gm.focus.character_id
    gm.timed(gm.hands.click, point, saves=True, changes=())
    assert gm.focus.character_id > before


def place(gm, number):
    library = _open_library(gm)
    gm.do(gm.focus.select_character, gm.character("Beast 1 of the wood").id)
    gm.do(library.shelf.setFocus)
    before = len(gm.focus.tokens)
    gm.timed(gm.hands.key, "Return", saves=True)
    assert len(gm.focus.tokens) == before + 1


def palette(gm, number):
    """Opening it, and the first letter."""
    gm.timed(gm.hands.key, "Ctrl+K", changes=())
    gm.timed(gm.hands.type, "b", changes=())
    assert QApplication.activePopupWidget().found
    gm.do(gm.hands.key, "Esc")


def _open_note(gm):
    from vtt.records.notes import Note

    gm.do(gm.focus.open, gm.campaign.find(Note)[1])
    return gm.parts.child("NotePage")


def save_note(gm, number):
    """Esc in its editor."""
    page = _open_note(gm)
    gm.do(page.set_editing, True)
    gm.do(gm.hands.type, f"Clue {number}. ")
    gm.timed(gm.hands.key, "Esc", saves=True, changes=())
    assert f"Clue {number}." in page.note.text


def rename_note(gm, number):
    page = _open_note(gm)
    _retype(gm, page.name, f"Crypt {number}")
    gm.timed(gm.hands.key, "Return", saves=True, changes=())
    assert page.note.name == f"Crypt {number}"


def add_scene(gm, number):
    before = gm.parts.tabs.count()
    gm.timed(gm.window.commands["blank_scene"].trigger, saves=True, changes=(), is_shown=False)
    assert gm.parts.tabs.count() == before + 1


def list_scenes(gm, number):
    gm.timed(gm.window.commands["scenes"].trigger, changes=())
    scenes = gm.parts.child("SceneList")
    assert scenes.isVisible()
    assert scenes.tree.topLevelItemCount()
    gm.do(scenes.close)
    gm.back_to_map()
