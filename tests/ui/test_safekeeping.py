import shutil
import subprocess
import sys

import pytest

from tests.helpers import at, contents, fill_the_disk, put
from tests.ui.hands import Gm
from ui.kit import pause
from ui.window import safekeeping
from vtt import folders
from vtt.campaign import Campaign
from vtt.operations import characters, notes, scenes
from vtt.records import Character, Token
from vtt.store.backups import Shelf


def alert(gm):
    gm.window.safekeeping.attend()
    gm.settle()
    return gm.window.alerts.label.text() * gm.window.alerts.isVisible()


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    path = tmp_path / "Elsewhere.campaign"
    monkeypatch.setattr(safekeeping, "ask_where_to_save", lambda *_: path)
    return path


def test_a_copy_is_saved_while_the_game_goes_on(gm, elsewhere, monkeypatch):
    gm.drag((2, 2), (3, 3))
    gm.command("save a copy")
    gm.settle()
    assert gm.message == f"Saved a copy as {elsewhere}."
    with Campaign.open(elsewhere) as copy:
        assert contents(copy) == contents(gm.campaign)
    before, answers = elsewhere.read_bytes(), [elsewhere, elsewhere.with_name("Next.campaign")]
    monkeypatch.setattr(safekeeping, "ask_where_to_save", lambda *_: answers.pop(0))
    gm.drag((3, 3), (4, 4))
    gm.command("save a copy")
    gm.settle()
    assert ("Next.campaign" in gm.message, elsewhere.read_bytes()) == (True, before)


def test_a_backup_is_restored_beside_the_campaign_which_stays_as_it_is(gm, shell, qtbot):
    assert (alert(gm), len(Shelf.of(gm.campaign.path).backups())) == ("", 1)
    characters.delete_character(gm.campaign, gm.id("Mara"))
    gm.command("restore a backup")
    gm.push("Restore and open", gm.dialog())
    qtbot.waitUntil(lambda: shell.window is not gm.window)
    restored = Gm(shell.window, qtbot)
    assert restored.token("Mara") and "Test (as of " in restored.window.windowTitle()
    with Campaign.open(gm.campaign.path) as old:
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


def test_a_file_that_is_deleted_in_play_is_put_back(gm):
    gm.drag((2, 2), (3, 3))
    gm.campaign.path.unlink()
    gm.drag((3, 3), (4, 4))
    assert "was removed while open. It has been put back" in alert(gm)
    with Campaign.open(gm.campaign.path) as again:
        assert contents(again) == contents(gm.campaign)
    assert gm.token("Mara").at == at(4, 4)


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
    with Campaign.open(campaign_path) as campaign:
        put(campaign, scenes.add_blank_scene(campaign), "Mara", at(2, 2))
    command = [sys.executable, "-m", "tests.ui.faulty_program", campaign_path, other]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    *alerts, title = ran.stdout.splitlines()
    assert (ran.returncode, len(alerts), "Other.campaign" in title) == (0, 3, True)
    assert all(each.startswith("Something went wrong (ZeroDivisionError") for each in alerts)
    assert (folders.logs() / "errors.log").read_text().count("Traceback") == 3
    with Campaign.open(campaign_path) as campaign:
        assert [(each.at, each.hidden) for each in campaign.find(Token)] == [(at(3, 2), False)]
