"""Reading and finding an imported vault's notes in the window."""

import pytest
from PySide6.QtGui import QTextCursor

from tests.helpers import picture
from tests.ui.hands import pixels
from tests.vtt.vaults import LOOT, import_folder
from ui.kit import theme
from vtt.operations import notes
from vtt.operations.scenes import rename_scene
from vtt.queries.notes import note_called
from vtt.records.log import LogEntry
from vtt.records.notes import Note

FILLER = "Waves.\n\n" * 80
START = f"""---
tags: [inn]
---
# The Lamp
See [[Harbour#Night watch]], [the quay](Places/Harbour.md#old-quay) or [[Port]].

![[map.png|60]]

> [!secret] The cook
> Poison: 3d1

{LOOT}
"""


@pytest.fixture
def pane(gm, tmp_path):
    harbour = f"---\nalias: Port\n---\n{FILLER}## Night watch\n{FILLER}## Old *quay*\n{FILLER}"
    files = {
        "Start.md": START,
        "Places/Harbour.md": harbour,
        "Places/Mill.md": "Flour",
        "map.png": picture(color=(255, 0, 0)),
    }
    import_folder(gm.campaign, tmp_path / "Vault", files)
    gm.press("Ctrl+F")
    return gm.window.notes


def cards(pane):
    return [pane.shelf.item(place).text() for place in range(pane.shelf.count())]


def click_words(gm, view, words):
    cursor = view.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    view.setTextCursor(cursor)
    gm.click((view.viewport(), view.cursorRect(cursor).center()))


def red_pixels(widget):
    shown = pixels(widget).astype(int)
    return abs(shown - (255, 0, 0)).sum(axis=2) < 12


def test_folders_are_opened_searched_and_left(gm, pane):
    assert cards(pane) == ["Vault /"]
    gm.click(gm.row(pane.shelf, 0))
    assert cards(pane) == ["Places /", "Start"]
    gm.press("Return")
    assert cards(pane) == ["Harbour", "Mill"]
    pane.search.setText("poison")
    assert cards(pane) == []
    gm.press("Ctrl+F")
    assert cards(pane) == ["Start · Vault"]
    gm.type("places flour", "Return")
    assert pane.page.note.name == "Mill"


def test_a_note_is_made_in_the_open_folder_moved_and_deleted_with_its_folder(gm, pane):
    gm.click(gm.row(pane.shelf, 0))
    gm.press("Ctrl+Shift+M")
    assert pane.page.note.folder == "Vault"
    gm.command("move this note")
    gm.press("Ctrl+A")
    gm.type("Vault/Places/New", "Return")
    assert note_called(gm.campaign, "New note").folder == "Vault/Places/New"
    gm.undoable(lambda: notes.delete_folder(gm.campaign, "Vault/Places"))
    assert [each.name for each in gm.campaign.find(Note)] == ["Start"]


@pytest.mark.parametrize(
    ("words", "top"), [("Night watch", "Night watch"), ("the quay", "Old quay"), ("Port", "Port")]
)
def test_a_link_opens_its_note_at_its_heading(gm, pane, words, top):
    gm.command("start")
    view = pane.page.view
    click_words(gm, view, words)
    assert pane.page.note.name == "Harbour"
    assert 0 <= view.cursorRect(view.document().find(top)).top() < 40


def test_a_note_s_table_and_a_secret_callout_s_dice_roll_for_the_gm_alone(gm, pane):
    gm.command("start")
    click_words(gm, pane.page.view, "3d1")
    click_words(gm, pane.page.view, "Roll on")
    drawn, poison = gm.campaign.newest(LogEntry, 2)
    assert (poison.title, poison.public, drawn.public) == ("3d1: 3", False, False)
    assert drawn.lines[0].text in ("Rope", "Salt", "Oil", "Tar")


def test_a_picture_has_its_width_and_waits_until_it_is_shown(gm, pane):
    players = gm.open_players()
    gm.command("start")
    assert red_pixels(pane.page).any(axis=0).sum() == pytest.approx(60, abs=2)
    assert not red_pixels(players).any()
    gm.command("map.png")
    gm.choose("Show to players")
    assert red_pixels(players).any()


def test_the_players_version_is_exported(gm, pane, vtt, tmp_path):
    notes.add_note(gm.campaign, "Mill", "> [!tip]\n> One<br>two <b> %%spy%%\n\n![[map.png]]")
    notes.add_note(gm.campaign, "Start", "%%spy%%", "Other")
    gm.window.close()
    out = tmp_path / "out.md"
    vtt("export", gm.campaign.path, out, "--note", "vault/start")
    assert [word for word in ("tags", "cook", "Poison", "[[") if word in out.read_text()] == []
    vtt("export", gm.campaign.path, out, "--note", "Mill")
    (beside,) = tmp_path.glob("out-*.jpg")
    assert out.read_text() == f"> **Tip**  \n> One  \ntwo \\<b> \n\n![]({beside.name})\n"
    for title, why in (("Start", "its folder"), ("Other/Start", "secret"), ("Mil", "No note")):
        vtt("export", gm.campaign.path, out, "--note", title, status=1)
        assert why in vtt.err


def test_an_open_note_s_link_lights_up_when_what_it_names_is_made(gm):
    gm.window.focus.open(notes.add_note(gm.campaign, "Plot", "Go to [[Blank scene 2]]."))
    view = gm.window.notes.page.view
    assert theme.ACCENT not in view.toHtml()
    rename_scene(gm.campaign, gm.window.focus.scene_id, "Blank scene 2")
    gm.settle()
    assert theme.ACCENT in view.toHtml()
