import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.helpers import at, fill_the_disk, picture, save, wall_up
from tests.ui.hands import RIGHT, pixels
from tests.vtt.maps import foundry, gridded, one_page
from vtt.operations import characters, notes, sheets
from vtt.operations.log import write_log
from vtt.records.characters import Character
from vtt.records.log import LogEntry
from vtt.records.notes import Note, Pin, RollTable
from vtt.records.scenes import Scene
from vtt.session.opening import create_campaign, open_campaign


def open_note(gm, text):
    note = notes.add_note(gm.campaign, "Plot", text)
    gm.command("plot")
    gm.settle()
    return note, gm.window.notes.page


def click_words(gm, view, words):
    cursor = view.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    gm.click((view.viewport(), view.cursorRect(cursor).center()))


def tabs(gm):
    bar = gm.window.scene_tabs
    return [bar.tabText(place) for place in range(bar.count())]


def test_a_folder_comes_in_with_a_report_and_is_filed(gm, tmp_path):
    (folder := tmp_path / "Downloads").mkdir()
    save(folder / "inn.json", foundry(12))
    (folder / "inn.png").write_bytes(picture())
    save(folder / "crypt.json", one_page())
    (folder / "cut.dd2vtt").write_text('{"resolution": {')
    (folder / "party.csv").write_text("Name;Attack\nZed;4")
    gm.drop_files(folder)
    gm.push("Import", gm.dialog())
    gm.settle()
    report = gm.read_dialog("Close")
    assert "3 of 4" in report and "cut short" in report and "1 wall left out" in report
    assert [(s.name, s.folder) for s in gm.campaign.find(Scene)][1:] == [
        ("Crypt", "Downloads"),
        ("Inn", "Downloads"),
    ]
    assert (gm.sheet("Zed").value("attack"), tabs(gm)) == (4, ["Blank scene", "(Inn)"])
    gm.press("Ctrl+E")
    dialog = gm.dialog()
    gm.type("cry")
    for label in ("Pin", "Duplicate", "Delete"):
        gm.push(label, dialog)
    gm.push("Rename…", dialog)
    gm.type("Tomb", "Return")
    gm.click(gm.dialog().search)
    gm.press("Ctrl+A")
    gm.type("tomb", "Return")
    assert (tabs(gm), gm.window.focus.scene.name) == (["Blank scene", "Tomb"], "Tomb")


def test_a_found_grid_shows_over_the_picture_until_it_is_accepted(gm, tmp_path):
    (path := tmp_path / "m.jpg").write_bytes(
        gridded(np.random.default_rng(0), (800, 600), 50, 0, 0, "dark")
    )
    gm.drop_files(path)

    def lit():
        return (pixels(gm.canvas) == (0, 255, 255)).all(axis=2).any()

    assert lit() and "16 × 12" in gm.window.grid_check.label.text()
    gm.undoable(lambda: gm.push("Double"))
    gm.push("Accept")
    assert (lit(), gm.window.grid_check.isVisible(), gm.window.focus.scene.grid.cell) == (
        False,
        False,
        100,
    )


@pytest.mark.parametrize("columns", ["", "20"])
def test_a_grid_that_is_set_by_hand_is_not_asked_about_again(gm, tmp_path, columns):
    (path := tmp_path / "m.jpg").write_bytes(
        gridded(np.random.default_rng(0), (800, 600), 50, 0, 0, "dark")
    )
    gm.drop_files(path)
    gm.push("Adjust…")
    gm.press("Esc")
    assert gm.window.grid_check.isVisible()
    gm.push("Adjust…")
    gm.type(columns, "Return")
    assert not gm.window.grid_check.isVisible()


def test_a_note_is_written_with_a_link_and_a_picture_and_saved_on_closing(gm):
    gm.press("Ctrl+Shift+M")
    gm.type("Plot", "Return")
    gm.type("Ask [[ma", "Return")
    gm.come_back()
    QApplication.clipboard().setImage(QImage.fromData(picture()))
    gm.press("Ctrl+V")
    gm.settle()
    gm.type("The end")
    gm.window.close()
    with open_campaign(gm.campaign.path) as campaign:
        assert [(n.name, n.text) for n in campaign.find(Note)] == [
            ("Plot", "Ask [[Mara]]![[Picture]]\nThe end")
        ]


def test_a_note_s_dice_roll_and_its_links_lead(gm):
    _, page = open_note(gm, "Take 2d1*10 or %%3d1%%\n\n[[Mara]] [[Sequel]]")
    for words in ("2d1*10", "3d1", "Mara"):
        click_words(gm, page.view, words)
    rolls = [(each.title, each.public) for each in gm.campaign.newest(LogEntry, 2)]
    assert (rolls, gm.selected) == ([("3d1: 3", False), ("2d1*10: 20", True)], ["Mara"])
    click_words(gm, page.view, "Sequel")
    assert page.note.name == "Sequel"


def test_a_note_loads_nothing_and_its_html_is_text(gm, tmp_path):
    (path := tmp_path / "red.png").write_bytes(picture(color=(255, 0, 0)))
    _, page = open_note(gm, f'![a]({path}) ![b]({path.as_uri()}) <img src="{path}"> <b>&"; DROP')
    assert '<b>&"; DROP' in page.view.toPlainText()
    assert not (pixels(page) == (255, 0, 0)).all(axis=2).any()


def test_a_handout_is_the_same_with_and_without_secrets_and_holds_still(gm):
    players = gm.open_players()
    bare, shown = pixels(players), []
    note, _ = open_note(gm, "")
    for text in ("# Wanted\nAlive", "# Wanted\nAlive%% The mayor did it.\n\n[[Ghoul]]%%"):
        notes.write_note(gm.campaign, note.id, text)
        gm.command("plot")
        gm.push("Show to players")
        shown.append(pixels(players))
    notes.write_note(gm.campaign, note.id, "Not yet marked as secret")
    assert (shown[0] == shown[1]).all() and (pixels(players) == shown[0]).all()
    assert (shown[0] != bare).any()


def test_a_pin_is_made_moved_and_opened_and_the_players_never_see_it(gm):
    players = gm.open_players()
    before = pixels(players)
    gm.click((7, 7), RIGHT)
    gm.undoable(lambda: gm.choose("Pin a new note here"))
    gm.undoable(lambda: gm.drag((7, 7), (4, 6)))
    (pin,) = gm.campaign.find(Pin)
    assert (pin.x, pin.y) == pytest.approx(at(4, 6), abs=3)
    gm.window.notes.page.leave()
    gm.click((4, 6))
    assert gm.window.notes.page.note.id == pin.note_id and (pixels(players) == before).all()


def test_notes_are_found_by_their_text_and_dragged_onto_the_map(gm):
    for name, text in (("A", "The mill"), ("B", "Under the MILL lies gold"), ("C", "gold")):
        notes.add_note(gm.campaign, name, text)
    gm.press("Ctrl+F")
    gm.type("gold mill")
    shelf = gm.window.notes.shelf
    assert [shelf.item(place).text() for place in range(shelf.count())] == ["B"]
    gm.drop(shelf.mimeData([shelf.item(0)]), gm.point(at(3, 3)))
    assert gm.campaign.get(Note, gm.campaign.find(Pin)[0].note_id).name == "B"


def test_a_pasted_table_is_checked_rolled_and_placed(gm):
    gm.command("new table")
    editor = gm.dialog()
    gm.type("Crypt", "Return")
    QApplication.clipboard().setText("1-4\t3d1 Ghouls\n4-6\t3 ghouls")
    gm.press("Ctrl+V")
    gm.qtbot.waitUntil(lambda: "Overlap: 4" in editor.problems.text())
    gm.read_dialog("Done")
    gm.push("Roll", gm.window.tables)
    gm.undoable(lambda: gm.push("Put them on the map"))
    assert [each.hidden for each in gm.window.focus.tokens[2:]] == [True] * 3


def test_a_selection_is_saved_as_an_encounter_and_comes_again(gm):
    gm.press("Ctrl+A")
    gm.command("save as an enc")
    gm.type("Lair", "Return")
    assert gm.campaign.find(RollTable)[0].text == "1 [[Ghoul]]"
    gm.command("lair")
    gm.push("Put them on the map")
    assert gm.selected == ["Ghoul 2"]


def test_the_log_is_searched_until_something_new_happens(gm):
    for number in range(60):
        write_log(gm.campaign, f"Entry {number}")
    gm.press("Ctrl+Shift+F")
    gm.type("ENTRY 3 1")
    assert [each.title for each in gm.window.log.model.entries] == ["Entry 31", "Entry 13"]
    write_log(gm.campaign, "New")
    assert [each.title for each in gm.window.log.model.entries][:2] == ["New", "Entry 59"]


def test_reopening_tells_of_the_last_night_and_the_timers(start, tmp_path):
    with create_campaign(tmp_path / "c.campaign", "outbreak") as campaign:
        timed = next(
            key
            for key, each in campaign.game.system.conditions.items()
            if each.timer and not each.when
        )
        sheets.add_condition(
            campaign, [characters.add_character(campaign, "hero", "Zed").id], timed
        )
    words = start(campaign.path).window.welcome.label.text()
    assert "Game night 1" in words and "Timers still running: Zed" in words


def test_characters_are_copied_from_another_campaign(gm, tmp_path, monkeypatch):
    with create_campaign(tmp_path / "old.campaign", "ava") as old:
        for name in ("Left", "Mara"):
            characters.add_character(old, "hero", name)
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(old.path)])
    gm.command("copy from")
    gm.dialog()
    gm.press("Down", "End", "Space")
    gm.read_dialog("Copy")
    assert [each.name for each in gm.campaign.find(Character, role="hero")] == ["Mara", "Mara 2"]


@pytest.mark.parametrize(
    ("command", "starts"),
    [
        ("print the map", b"%PDF"),
        ("print sheets", b"%PDF"),
        ("roster as xlsx", b"PK"),
        ("roster as csv", b"\xef\xbb\xbfName"),
        ("as universal", b"{"),
        ("log with its secrets", b"## Game night 1"),
    ],
)
def test_each_export_is_reached_from_the_window(gm, tmp_path, monkeypatch, command, starts):
    write_log(gm.campaign, "A secret")
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(
        QFileDialog,
        "selectedFiles",
        lambda dialog: [str(tmp_path / f"out.{dialog.defaultSuffix()}")],
    )
    gm.command(command)
    if QApplication.activePopupWidget():
        gm.press("Return")
    gm.settle()
    assert next(tmp_path.glob("out.*")).read_bytes().startswith(starts) and "Wrote" in gm.message


@pytest.mark.parametrize(
    ("command", "is_kept", "said"),
    [("as universal", False, "went out as wall"), ("vtt with its secrets", True, "keep it from")],
)
def test_secret_doors_are_exported_only_if_asked(gm, tmp_path, monkeypatch, command, is_kept, said):
    wall_up(gm.campaign, gm.window.focus.scene, (1, 1), (2, 1), kind="secret_door")
    path = tmp_path / "out.dd2vtt"
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
    gm.command(command)
    assert ("secret_door" in path.read_text()) == is_kept
    assert said in gm.message


def test_a_tabs_menu_is_of_that_tabs_scene(gm):
    first, tabs = gm.window.focus.scene_id, gm.window.scene_tabs
    gm.press("Ctrl+Shift+N")
    closer = QTimer(interval=20)  # the menu has a loop of its own
    closer.timeout.connect(lambda: (menu := QApplication.activePopupWidget()) and menu.close())
    closer.start()
    gm.click((tabs, tabs.tabRect(0).center()), RIGHT)
    closer.stop()
    assert gm.window.focus.scene_id == first


def test_a_table_that_cannot_be_saved_says_so_and_can_then_be_left(gm):
    gm.command("new table")
    (editor := gm.dialog()).text.setPlainText("rats " * 9000)
    fill_the_disk(gm.campaign)
    gm.push("Done", editor)
    gm.qtbot.wait(200)  # past the pause after typing
    assert "the disk is full" in editor.problems.text()
    gm.push("Done", editor)
    gm.settle()
    assert gm.window.findChild(type(editor)) is None
