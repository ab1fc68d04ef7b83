"""Files that another program has open, which Windows will not move, remove or replace."""

import sqlite3
from itertools import cycle
from pathlib import Path

import pytest
import sqlalchemy as sa

from rules.errors import Refusal
from tests.helpers import everything, picture
from tests.platforms import WINDOWS, only_on_windows
from tests.vtt.disk.holding import SHARE_NOTHING, SHARE_READING, hold, hold_for, scanner
from vtt.campaign.integrity import problems_of
from vtt.disk import windows
from vtt.disk.scratch import is_writable
from vtt.exporters.files import export_log
from vtt.importers.files import contents_of
from vtt.importers.sources import sources_in
from vtt.media.pictures import key_of
from vtt.media.tiles import build_pyramid, cached_pyramid, discard_pyramid
from vtt.operations import handouts, notes
from vtt.records.notes import Note
from vtt.session.opening import create_campaign, open_campaign
from vtt.store import database
from vtt.store.backups import backups_of

really_held = only_on_windows("only Windows keeps a file for a program that has it open")


def names_in(path):
    with open_campaign(path) as campaign:
        assert list(problems_of(campaign)) == []
        return [note.name for note in campaign.find(Note)]


def test_a_scanner_spoils_no_new_campaign_backup_copy_or_export(tmp_path, monkeypatch):
    path = tmp_path / "New.campaign"
    (tmp_path / "log.md").write_text("the last export")
    with scanner(monkeypatch) as held, create_campaign(path, "ava") as campaign:
        assert is_writable(tmp_path)
        assert campaign.keep().trouble == ""
        handouts.add_handout(campaign, "Letter", picture())
        campaign.keep().back_up()
        campaign.keep().save_copy(tmp_path / "Copy.campaign")
        export_log(campaign, tmp_path / "log.md", secrets=False)
        assert backups_of(path)[-1].restore(tmp_path / "Restored.campaign") == []
    assert len(held) >= 8
    assert everything(tmp_path / "Copy.campaign") == everything(path)
    assert everything(tmp_path / "Restored.campaign") == everything(path)
    assert (tmp_path / "log.md").read_bytes() != b"the last export"
    assert list(tmp_path.rglob("*.part")) == []


def test_a_scanner_spoils_no_tiles(monkeypatch):
    data = picture()
    with scanner(monkeypatch) as held:
        discard_pyramid(build_pyramid(key_of(data), data))
        assert cached_pyramid(key_of(data)) is None
        assert build_pyramid(key_of(data), data).read(0, 0, 0)
    assert len(held) == 3


@really_held
def test_tiles_are_made_again_though_one_of_the_old_is_held():
    data = picture()
    old = build_pyramid(key_of(data), data)
    timer = hold_for(0.5, old.tile(0, 0, 0))
    discard_pyramid(old)
    assert build_pyramid(key_of(data), data).read(0, 0, 0)
    timer.join()


def test_an_export_over_a_file_that_a_viewer_holds_says_so(campaign, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (shown := tmp_path / "log.md").write_text("on show")
    monkeypatch.setattr(windows, "PATIENCE", 0.05)
    if not WINDOWS:
        monkeypatch.setattr(windows, "IS_WINDOWS", True)
        monkeypatch.setattr(Path, "replace", refuse)
    with shown.open("rb"), pytest.raises(Refusal, match=r"log\.md is open in another program"):
        export_log(campaign, shown, secrets=False)
    assert (shown.read_text(), list(tmp_path.glob("*.part"))) == ("on show", [])


def fail_commits(campaign, monkeypatch, times):
    """Have commits roll back as they do on Windows while the journal cannot be removed."""
    left = [times]

    def commit(connection):
        if left[0]:
            left[0] -= 1
            campaign.database.driver.rollback()
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_DELETE"
            raise error

    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    sa.event.listen(campaign.database.connection, "commit", commit)
    return left


def test_a_change_is_made_again_until_the_journal_is_free(campaign, monkeypatch):
    kept = campaign.keep()
    left = fail_commits(campaign, monkeypatch, times=2)
    notes.add_note(campaign, "Held up")
    assert (left, kept.trouble, names_in(campaign.path)) == ([0], "", ["Held up"])
    left[0] = 1
    key = handouts.add_handout(campaign, "Letter", picture()).picture
    assert (left, campaign.files.read(key)) == ([0], picture())


@pytest.mark.parametrize("goes_through", [False, True])
def test_a_change_is_made_once_whatever_befell_its_first_commit(
    campaign, monkeypatch, goes_through
):
    campaign.keep()
    codes = ["SQLITE_IOERR_DELETE", "SQLITE_CANTOPEN", "SQLITE_BUSY"]

    def commit(connection):
        if codes:
            driver = campaign.database.driver
            driver.commit() if goes_through else driver.rollback()
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = codes.pop(0)
            raise error

    notes.add_note(campaign, "Before")
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    sa.event.listen(campaign.database.connection, "commit", commit)
    notes.add_note(campaign, "Held up")
    assert (codes, names_in(campaign.path)) == ([], ["Before", "Held up"])
    campaign.undo()
    assert names_in(campaign.path) == ["Before"]


def test_an_import_waits_for_a_file_that_is_held(campaign, tmp_path, monkeypatch):
    (tmp_path / "Cave.png").write_bytes(picture())
    (tmp_path / "Lore.md").write_text("Here be dragons.")
    (tmp_path / "Party.txt").write_text("Name,Level\nAnna,3\n")
    paths = [tmp_path / name for name in ("Cave.png", "Lore.md", "Party.txt")]

    def kinds():
        return [type(each) for at in sources_in(paths) for each in contents_of(at, campaign.game)]

    free = kinds()
    is_held = cycle([True, False])
    really_open = Path.open

    def open_at_second_try(path, *more, **options):
        if path in paths and next(is_held):
            raise PermissionError(13, "Permission denied")
        return really_open(path, *more, **options)

    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    monkeypatch.setattr(Path, "open", open_at_second_try)
    assert kinds() == free and len(set(free)) == 3


def test_a_journal_that_is_never_let_go_is_named_as_the_cause(campaign, monkeypatch):
    monkeypatch.setattr(database, "_JOURNAL_WAITS", 0)
    campaign.keep()
    fail_commits(campaign, monkeypatch, times=2)
    with pytest.raises(Refusal, match="is holding its journal"):
        notes.add_note(campaign, "Refused")
    notes.add_note(campaign, "Taken")
    assert names_in(campaign.path) == ["Taken"]


@really_held
def test_a_change_outlasts_a_scanner_that_holds_the_journal_longer_than_sqlite_waits(campaign):
    path, kept, news = campaign.path, campaign.keep(), []
    kept.rescued = news.append
    with campaign.step("Held up"):
        notes.add_note(campaign, "Held up")
        timer = hold_for(3.5, f"{path}-journal")
    timer.join()
    notes.add_note(campaign, "Next")
    kept.back_up()
    assert (campaign.path, news, kept.trouble) == (path, [], "")
    assert names_in(path) == ["Held up", "Next"]


@really_held
def test_a_journal_that_is_held_too_long_refuses_one_change_and_loses_none(campaign, monkeypatch):
    monkeypatch.setattr(database, "_JOURNAL_WAITS", 0)
    path, kept, news = campaign.path, campaign.keep(), []
    kept.rescued = news.append
    notes.add_note(campaign, "Before")
    with pytest.raises(Refusal, match="is holding its journal"), campaign.step("Refused"):
        notes.add_note(campaign, "Refused")
        let_go = hold(f"{path}-journal")
    kept.look()
    let_go()
    notes.add_note(campaign, "After")
    assert (campaign.path, news, kept.trouble) == (path, [], "")
    assert names_in(path) == ["Before", "After"]


@really_held
@pytest.mark.parametrize("sharing", [SHARE_NOTHING, SHARE_READING])
def test_a_campaign_that_is_held_for_a_moment_opens_and_takes_changes(campaign_path, sharing):
    timer = hold_for(2, campaign_path, sharing)
    with open_campaign(campaign_path) as campaign:
        assert campaign.keep().trouble == ""
        notes.add_note(campaign, "Taken")
    timer.join()
    assert names_in(campaign_path) == ["Taken"]


def test_a_campaign_that_opened_read_only_takes_changes_once_it_is_let_go(
    campaign_path, monkeypatch
):
    monkeypatch.setattr(windows, "PATIENCE", 0)
    if WINDOWS:
        let_go = hold(campaign_path, SHARE_READING)
    else:
        address = database.address
        monkeypatch.setattr(database, "address", lambda path, _: address(path, "ro"))
        monkeypatch.setattr("os.access", lambda *_: False)

        def let_go():
            monkeypatch.setattr(database, "address", address)
            monkeypatch.setattr("os.access", lambda *_: True)

    with open_campaign(campaign_path) as campaign:
        assert "is read-only" in campaign.keep().trouble
        let_go()
        campaign.keep().look()
        assert campaign.keep().trouble == ""
        notes.add_note(campaign, "Taken")
    assert names_in(campaign_path) == ["Taken"]


@really_held
def test_an_open_campaign_cannot_be_taken_away_and_a_closed_one_is_free(campaign_path, tmp_path):
    (other := tmp_path / "other").write_text("other")
    with open_campaign(campaign_path) as campaign:
        kept = campaign.keep()
        for take in (Path.unlink, lambda path: path.rename(tmp_path / "moved"), other.replace):
            with pytest.raises(PermissionError):
                take(campaign_path)
        handouts.add_handout(campaign, "Letter", picture())
        kept.back_up()
        assert (campaign.path, kept.trouble) == (campaign_path, "")
    for file in [each for each in tmp_path.rglob("*") if each.is_file()]:
        file.unlink()
