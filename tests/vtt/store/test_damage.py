"""A campaign's file, its handle or its pictures going bad."""

import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from rules.errors import Refusal
from tests.helpers import everything
from vtt.campaign.campaign import Campaign
from vtt.campaign.integrity import problems_of
from vtt.operations import handouts, notes
from vtt.records.notes import Handout, Note
from vtt.session.opening import open_campaign
from vtt.store.backups import BackupFolder
from vtt.store.database import Damaged, Unsaved

LETTER = Random(1).randbytes(1_500_000)
PLOT = "word " * 2000 + "The butler did it."  # on a page that no later note is written to


@pytest.fixture
def played(campaign_path):
    """A campaign with a note and a picture in its backup, and a note that came after."""
    with open_campaign(campaign_path) as campaign:
        campaign.news = []
        campaign.keep().rescued = campaign.news.append
        notes.add_note(campaign, "Old", PLOT)
        handouts.add_handout(campaign, "Letter", LETTER)
        campaign.keep().back_up()
        notes.add_note(campaign, "a")
        yield campaign


def zero_half(data):
    return data[: len(data) // 2].ljust(len(data), b"\0")


def zero_tables(data):
    return data[:8192].ljust(len(data), b"\0")


def cut_to_half(data):
    return data[: len(data) // 2]


def alter_a_note(data):
    return data.replace(b"The butler did it.", b"The b\0\0\0\0\0 did it.")


def alter_a_picture(data):
    return data.replace(LETTER[5000:5020], bytes(20))


def invalidate(path, how, seconds_later=1):
    """Damage a file in place. A failing disk leaves its time as it was."""
    before = path.stat()
    data = how(path.read_bytes())
    assert data != path.read_bytes()
    with path.open("rb+") as file:
        file.write(data)
        file.truncate()
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + seconds_later * 10**9))


def assert_whole(path, *later_notes):
    with open_campaign(path) as campaign:
        assert [each.name for each in campaign.find(Note)] == ["Old", "a", *later_notes]
        assert campaign.find(Note)[0].text == PLOT
        assert list(problems_of(campaign)) == []


DAMAGE = [zero_half, zero_tables, cut_to_half, alter_a_note, alter_a_picture]


@pytest.mark.parametrize("how", DAMAGE)
def test_a_file_that_is_damaged_in_play_loses_nothing(played, how):
    path = played.path
    invalidate(path, how)
    notes.add_note(played, "b")
    played.close()
    (news,) = played.news
    assert "was damaged while open" in news
    assert played.path == path.with_stem("Test (rescued)")
    assert_whole(played.path, "b")


def test_damage_to_what_was_written_since_the_last_backup_is_found_too(played):
    notes.add_note(played, "b", "The cook saw it all.")
    invalidate(played.path, lambda data: data.replace(b"The cook saw", b"The c\0\0\0 saw"))
    played.close()
    (news,) = played.news
    assert "was damaged while open" in news
    with open_campaign(played.path) as campaign:
        assert campaign.find(Note)[-1].text == "The cook saw it all."


@pytest.mark.parametrize("how", [zero_tables, cut_to_half])
def test_a_broken_file_is_not_written_to(played, how):
    path = played.path
    invalidate(path, how)
    before = path.read_bytes()
    notes.add_note(played, "b")
    assert path.read_bytes() == before


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_gets_into_no_backup_and_no_copy(played, how, tmp_path):
    shelf = BackupFolder.of(played.path)
    invalidate(played.path, how)
    for make in (played.keep().back_up, lambda: played.keep().save_copy(tmp_path / "copy")):
        with pytest.raises(Damaged):
            make()
    assert len(shelf.backups()) == 1
    played.keep().look()
    assert_whole(played.path)


@pytest.mark.parametrize("meets_it", [Campaign.close, lambda campaign: campaign.history.read_all()])
def test_damage_that_leaves_the_files_time_alone_is_found_by_reading(played, meets_it):
    invalidate(played.path, zero_tables, seconds_later=0)
    played.database.pragmas("shrink_memory")
    meets_it(played)
    assert len(played.news) == 1
    assert_whole(played.path)


def break_the_pages_of_a_note(data):
    page = int.from_bytes(data[16:18])
    start = data.index(b"word " * (page // 5 - 2)) // page * page
    return data[:start] + b"\xff" * page + data[start + page :]


@pytest.mark.parametrize("how", [alter_a_note, break_the_pages_of_a_note])
def test_damage_that_closing_does_not_meet_stays_out_of_its_backup(played, how, tmp_path):
    invalidate(played.path, how, seconds_later=0)
    played.close()
    BackupFolder.of(played.path).backups()[-1].restore(tmp_path / "restored.campaign")
    assert_whole(tmp_path / "restored.campaign")


def test_a_broken_page_that_closing_does_not_meet_is_found_at_the_next_opening(played):
    invalidate(played.path, break_the_pages_of_a_note, seconds_later=0)
    played.close()
    with pytest.raises(Damaged):
        open_campaign(played.path)


def test_a_change_that_runs_into_damage_can_be_made_again(played):
    invalidate(played.path, zero_tables, seconds_later=0)
    played.database.pragmas("shrink_memory")
    with pytest.raises(Unsaved, match="Make it again"):
        notes.add_note(played, "b")
    notes.add_note(played, "b")
    assert_whole(played.path, "b")


def test_damage_before_the_first_backup_is_mended_from_the_last_closing(played):
    played.close()
    with open_campaign(played.path) as campaign:
        campaign.keep()
        notes.add_note(campaign, "b")
        invalidate(campaign.path, zero_tables)
        notes.add_note(campaign, "c")
    assert_whole(campaign.path, "b", "c")


def test_a_damaged_file_with_no_backup_takes_no_more_changes(campaign):
    keeper = campaign.keep()
    invalidate(campaign.path, zero_tables)
    before = campaign.path.read_bytes()
    with pytest.raises(Unsaved, match="is damaged"):
        notes.add_note(campaign, "Refused")
    assert not keeper.can_be_rescued
    assert campaign.path.read_bytes() == before


def test_a_file_that_was_only_touched_raises_no_alarm(played):
    os.utime(played.path, (1, 1))
    notes.add_note(played, "b")
    played.undo()
    played.keep().back_up()
    assert played.news == []
    assert not played.keep().backup_is_due


def test_damage_in_a_campaign_that_is_copied_from_raises_no_alarm(played, tmp_path):
    played.keep().save_copy(tmp_path / "Other.campaign")
    with open_campaign(tmp_path / "Other.campaign") as other:
        invalidate(other.path, zero_tables)
        other.database.pragmas("shrink_memory")
        with pytest.raises(Damaged), played.step("Copy"):
            other.find(Note)
    assert played.news == []


def kill_handle(path):
    """Make every descriptor of a file fail, as a share's may after sleep."""
    if sys.platform != "linux":
        pytest.skip("only Linux lists a program's open files")
    killed = 0
    dead = os.open(path, os.O_PATH)
    for link in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            if link.readlink() == path and int(link.name) != dead:
                os.dup2(dead, int(link.name))
                killed += 1
    os.close(dead)
    assert killed


def test_a_dead_handle_is_reopened_and_the_change_goes_through(played):
    path = played.path
    kill_handle(path)
    notes.add_note(played, "b")
    assert (played.path, played.news, played.keep().trouble) == (path, [], "")
    assert_whole(path, "b")


def test_play_can_go_on_in_a_copy_after_the_handle_has_died(played, tmp_path):
    before = everything(played.path)
    kill_handle(played.path)
    played.keep().go_on_in(tmp_path / "Next.campaign")
    assert everything(played.path) == before


def test_a_read_that_fails_as_on_a_dead_handle_is_tried_again_on_a_new_one(played):
    class Dead:
        def execute(self, *_):
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_READ"
            raise error

    database, old = played.database, played.database.connection
    live = type(database).driver
    with pytest.MonkeyPatch.context() as patch:
        dead = property(lambda self: Dead() if self.connection is old else live.fget(self))
        patch.setattr(type(database), "driver", dead)
        notes.add_note(played, "b")
    assert database.connection is not old
    assert_whole(played.path, "b")


def test_a_commit_is_flushed_through_to_the_drive(played):
    for _ in range(2):
        ask = played.database.driver.execute
        assert ask("PRAGMA synchronous").fetchone() == (3,)
        assert ask("PRAGMA fullfsync").fetchone() == (1,)
        played.database.reconnect(played.path)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE picture_chunks SET data = zeroblob(length(data)) WHERE place = 1",
        "DELETE FROM picture_chunks WHERE place = 0",
        "UPDATE picture_chunks SET place = 2 WHERE place = 0",
    ],
)
def test_importing_a_picture_again_mends_it(campaign_path, damage):
    with open_campaign(campaign_path) as campaign:
        key = handouts.add_handout(campaign, "Letter", LETTER).picture
    with closing(sqlite3.connect(campaign_path)) as file, file:
        file.execute(damage)
    with open_campaign(campaign_path) as campaign:
        with pytest.raises(Refusal, match=r"picture of Letter is damaged\. Import the same file"):
            campaign.files.read(key)
        handouts.add_handout(campaign, "Again", LETTER)
        assert list(problems_of(campaign)) == []


@pytest.mark.parametrize("how", [cut_to_half, zero_half])
def test_the_next_backup_mends_a_damaged_picture_of_the_backups(played, tmp_path, how):
    shelf = BackupFolder.of(played.path)
    played.keep().back_up()
    (picture,) = shelf.backups()[0].files
    invalidate(picture, how)
    assert [use.name for use in shelf.backups()[0].restore(tmp_path / "lacking.campaign")] == [
        "Letter"
    ]
    played.keep().back_up()
    for backup in shelf.backups():
        path = backup.free_path()
        assert backup.restore(path) == []
        with open_campaign(path) as restored:
            assert restored.files.read(restored.find(Handout)[0].picture) == LETTER
