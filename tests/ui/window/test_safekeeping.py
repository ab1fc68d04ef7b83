import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QDialog

from tests.helpers import at, contents, fill_the_disk, picture, put, read_map
from tests.platforms import takes_an_open_file_away
from tests.ui.hands import Gm
from tests.vtt.store.test_damage import PLOT, alter_a_note, invalidate, zero_tables
from ui.kit import pause
from ui.window import saving
from vtt.disk import folders
from vtt.operations import characters, handouts, notes, scenes
from vtt.records.characters import Character, Token
from vtt.records.notes import Note
from vtt.session.opening import open_campaign
from vtt.store.backups import BackupFolder
from vtt.store.schema import chunks


def alert(gm):
    gm.window.saving.attend()
    gm.settle()
    return gm.window.alerts.label.text() * gm.window.alerts.isVisible()


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    path = tmp_path / "Elsewhere.campaign"
    monkeypatch.setattr(saving, "ask_where_to_save", lambda *_: path)
    return path


def test_a_copy_is_saved_while_the_game_goes_on(gm, elsewhere, monkeypatch):
    gm.drag((2, 2), (3, 3))
    gm.command("save a copy")
    gm.settle()
    assert gm.message == f"Saved a copy as {elsewhere}."
    with open_campaign(elsewhere) as copy:
        assert contents(copy) == contents(gm.campaign)
    before, answers = elsewhere.read_bytes(), [elsewhere, elsewhere.with_name("Next.campaign")]
    monkeypatch.setattr(saving, "ask_where_to_save", lambda *_: answers.pop(0))
    gm.drag((3, 3), (4, 4))
    gm.command("save a copy")
    gm.settle()
    assert ("Next.campaign" in gm.message, elsewhere.read_bytes()) == (True, before)


def test_a_backup_is_restored_beside_the_campaign_which_stays_as_it_is(gm, shell, qtbot):
    assert (alert(gm), len(BackupFolder.of(gm.campaign.path).backups())) == ("", 1)
    characters.delete_character(gm.campaign, gm.id("Mara"))
    gm.command("restore a backup")
    gm.push("Restore and open", gm.dialog())
    qtbot.waitUntil(lambda: shell.window is not gm.window)
    restored = Gm(shell.window, qtbot)
    assert restored.token("Mara") and "Test (as of " in restored.window.windowTitle()
    with open_campaign(gm.campaign.path) as old:
        assert "Mara" not in [each.name for each in old.find(Character)]


def test_on_a_full_disk_a_typed_note_waits_and_goes_on_in_a_copy(gm, elsewhere):
    note = notes.add_note(gm.campaign, "Plans")
    gm.window.focus.record_wanted.emit(note)
    fill_the_disk(gm.campaign)
    gm.window.notes.page.editor.insertPlainText(text := "word " * 9000)
    gm.press("Ctrl+Q")
    assert gm.window.isVisible()
    assert "the disk is full" in alert(gm)
    assert gm.window.history.text() == "Cannot save"
    gm.push("All notes")
    assert gm.window.notes.page.editor.isVisible()
    gm.push("Save a copy…")
    assert (alert(gm), gm.campaign.path) == ("", elsewhere)
    assert gm.campaign.get(type(note), note.id).text.strip() == text.strip()


def test_a_note_is_saved_though_the_typing_never_pauses(gm, monkeypatch):
    monkeypatch.setattr(pause, "_LONGEST", 2.1)
    gm.window.focus.record_wanted.emit(note := notes.add_note(gm.campaign, "Plans"))

    def typed_and_saved():
        gm.window.notes.page.editor.insertPlainText("a")
        return bool(gm.campaign.get(type(note), note.id).text)

    gm.qtbot.waitUntil(typed_and_saved, timeout=30_000)


@takes_an_open_file_away
def test_a_file_that_is_deleted_in_play_is_put_back(gm):
    gm.drag((2, 2), (3, 3))
    gm.campaign.path.unlink()
    gm.press("Down")  # not a drag: the alert may come at any moment, and shift the map under it
    assert "was removed or renamed while open. It has been put back" in alert(gm)
    with open_campaign(gm.campaign.path) as again:
        assert contents(again) == contents(gm.campaign)
    assert gm.token("Mara").at == at(3, 4)


def test_a_second_copy_of_the_program_is_told_and_the_first_plays_on(gm):
    command = [sys.executable, "-m", "ui", gm.campaign.path]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert second.stderr.strip().endswith("Use that one, or close it first.")
    gm.drag((2, 2), (3, 3))
    assert (gm.token("Mara").at, alert(gm)) == (at(3, 3), "")


def test_an_unexpected_error_is_logged_and_shown_and_the_game_goes_on(campaign_path, tmp_path):
    """It ends by opening another campaign, as a double click does on macOS."""
    other = shutil.copy(campaign_path, tmp_path / "Other.campaign")
    with open_campaign(campaign_path) as campaign:
        put(campaign, scenes.add_blank_scene(campaign), "Mara", at(2, 2))
    command = [sys.executable, "-m", "tests.ui.faulty_program", campaign_path, other]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    *alerts, title = ran.stdout.splitlines()
    assert (ran.returncode, len(alerts), "Other.campaign" in title) == (0, 3, True)
    assert all(each.startswith("Something went wrong (ZeroDivisionError") for each in alerts)
    assert (folders.logs() / "errors.log").read_text().count("Traceback") == 3
    with open_campaign(campaign_path) as campaign:
        assert [(each.at, each.hidden) for each in campaign.find(Token)] == [(at(3, 2), False)]


def write_unsaveable_note(gm, why):
    gm.window.focus.record_wanted.emit(notes.add_note(gm.campaign, "Plans"))
    if why == "full disk":
        fill_the_disk(gm.campaign)
    gm.window.notes.page.editor.insertPlainText("word\n" * (9000 if why == "full disk" else 41_000))


@pytest.mark.parametrize("why", ["full disk", "too long"])
@pytest.mark.parametrize("way", ["quit", "open", "new", "restore", "demo"])
def test_every_way_out_warns_once_of_a_note_that_is_not_saved(gm, shell, empty_file, why, way):
    def leave():
        if way == "open":
            shell.open(Path(shutil.copy(empty_file, gm.campaign.path.with_stem("Other"))))
        else:
            gm.window.commands[way].trigger()

    def has_left():
        return shell.window is not gm.window or bool(gm.window.findChildren(QDialog))

    write_unsaveable_note(gm, why)
    leave()
    assert not has_left()
    assert "what is not saved is lost" in alert(gm)
    assert gm.window.history.text() == "Cannot save"
    leave()
    assert has_left()


def test_the_warning_goes_when_a_long_note_is_cut_and_comes_again_for_new_text(gm):
    write_unsaveable_note(gm, "too long")
    editor = gm.window.notes.page.editor
    assert not gm.window.unsaved.may_leave()
    editor.insertPlainText("more")
    assert not gm.window.unsaved.may_leave()
    editor.selectAll()
    editor.insertPlainText("Short")
    assert gm.window.unsaved.may_leave()
    assert alert(gm) == ""
    assert gm.window.history.text().startswith("Saved")


def test_an_unsaved_note_outlasts_a_change_of_the_game(gm, shell, qtbot):
    write_unsaveable_note(gm, "too long")
    text = gm.window.notes.page.unsaved_text
    gm.window.live.game_replaced.emit()
    qtbot.waitUntil(lambda: shell.window is not gm.window)
    assert shell.window.notes.page.unsaved_text == text


def test_on_a_full_disk_text_on_a_sheet_waits_with_its_character(gm):
    editors = (e for part in gm.window.sheet.parts for e in getattr(part, "editors", {}).values())
    editor = next(each for each in editors if each.field.type == "notes")
    text = "word " * 1900 + "end"
    gm.window.focus.select_character(gm.id("Mara"))
    gm.tab(gm.window.sheet.tabs, "Notes")
    fill_the_disk(gm.campaign)
    editor.widget.insertPlainText(text)
    gm.window.focus.select_character(gm.id("Ghoul 1"))
    assert editor.widget.toPlainText() == ""
    gm.window.focus.select_character(gm.id("Mara"))
    assert editor.widget.toPlainText() == text
    assert not gm.window.unsaved.may_leave()
    fill_the_disk(gm.campaign, False)
    gm.qtbot.waitUntil(lambda: gm.campaign.sheet(gm.id("Mara")).value(editor.key) == text)
    assert gm.campaign.sheet(gm.id("Ghoul 1")).value(editor.key) == ""


def test_a_file_that_is_damaged_in_play_goes_on_in_a_rescued_one(gm):
    assert alert(gm) == ""
    gm.drag((2, 2), (3, 3))
    invalidate(gm.campaign.path, zero_tables)
    gm.drag((3, 3), (4, 4))
    assert "was damaged while open. Your game goes on in" in alert(gm)
    assert "(rescued)" in gm.window.windowTitle()
    with open_campaign(gm.campaign.path) as again:
        assert contents(again) == contents(gm.campaign)
    assert gm.token("Mara").at == at(4, 4)


def test_a_rescue_at_closing_is_opened_and_told_at_the_next_start(gm, start):
    notes.add_note(gm.campaign, "Old", PLOT)
    assert alert(gm) == ""
    invalidate(gm.campaign.path, alter_a_note)
    gm.window.close()
    again = start()
    assert "was damaged while open" in alert(again)
    assert again.campaign.find(Note)[0].text == PLOT


def test_a_map_that_was_damaged_shows_again_once_it_is_imported_again(
    start, campaign_path, tmp_path
):
    file = tmp_path / "Cave.png"
    file.write_bytes(picture())
    with open_campaign(campaign_path) as campaign:
        key = scenes.add_scene(campaign, read_map(file)).picture
        campaign.database.delete(chunks, [key])
    gm = start(campaign_path)
    art = gm.window.canvas.backdrop.art
    gm.qtbot.waitUntil(lambda: key in art.broken)
    assert "The picture of Cave is damaged" in gm.message
    gm.window.importer.import_files([file])
    gm.qtbot.waitUntil(lambda: art.pyramid(key) is not None)
    assert not art.broken


def test_a_renamed_campaign_restores_an_old_backup_and_names_a_lost_picture(
    start, shell, campaign_path, tmp_path, qtbot
):
    with open_campaign(campaign_path) as campaign:
        campaign.keep()
        handouts.add_handout(campaign, "Letter", picture())
    (lost,) = BackupFolder.of(campaign_path).backups()[0].files
    lost.write_bytes(b"cut")
    gm = start(campaign_path.rename(tmp_path / "Renamed.campaign"))
    assert alert(gm) == ""
    gm.command("restore a backup")
    backups = gm.dialog().list
    assert backups.topLevelItemCount() == 2
    backups.setCurrentItem(backups.topLevelItem(1))
    gm.push("Restore and open", gm.dialog())
    qtbot.waitUntil(lambda: shell.window is not gm.window)
    assert shell.window.live.campaign.path.stem.startswith("Renamed (as of")
    assert "The picture of Letter is damaged" in shell.window.alerts.label.text()


def test_tidying_waits_for_a_lull(gm, monkeypatch):
    watch = gm.window.saving
    sweeps = []
    monkeypatch.setattr(type(gm.campaign.files), "sweeping", lambda _: sweeps.append(1) or ())
    watch._timer.stop()
    watch._tidy_is_due = True
    gm.drag((2, 2), (3, 3))
    alert(gm)
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(saving, "is_dragging", lambda: True)
        alert(gm)
    assert not sweeps
    alert(gm)
    assert sweeps
