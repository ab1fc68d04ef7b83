"""Sounds and videos are too large to hold, and still nothing of them is lost."""

import hashlib
import io
import itertools
import shutil
import threading
import tracemalloc
from contextlib import closing, suppress
from random import Random

import pytest

from rules.errors import Refusal
from tests.platforms import takes_an_open_file_away
from tests.vtt.format_samples import FOLDER
from vtt.campaign.integrity import problems_of
from vtt.media.files import CHUNK, IncomingFile
from vtt.operations.copy_records import bringing_files, copy_records
from vtt.operations.notes import add_note
from vtt.operations.sound_imports import add_sound
from vtt.records.sounds import Sound
from vtt.session.opening import open_campaign
from vtt.store import file_reader, spare_files
from vtt.store.backups import BackupFolder
from vtt.store.file_uses import FileUse, describe_missing, needed_files
from vtt.store.schema import chunks

SONG = Random(0).randbytes(5 * CHUNK + 123)


@pytest.fixture(autouse=True)
def all_media_are_large(monkeypatch):
    monkeypatch.setattr(spare_files, "AT_ONCE", 1000)
    monkeypatch.setattr(file_reader, "PATIENCE", 0.02)


@pytest.fixture
def song(tmp_path):
    (tmp_path / "song").write_bytes(SONG)
    return IncomingFile.at(tmp_path / "song")


def problems_in(path):
    with open_campaign(path) as campaign:
        assert campaign.find(Sound)
        return list(problems_of(campaign))


def test_no_file_is_ever_whole_in_memory(campaign, tmp_path):
    other_path = shutil.copy(campaign.path, tmp_path / "other.campaign")
    (tmp_path / "long").write_bytes(SONG * 4)
    kept = campaign.keep()
    with open_campaign(other_path) as other:
        tracemalloc.start()
        try:
            sound = add_sound(campaign, "Long", IncomingFile.at(tmp_path / "long"), 60)
            kept.back_up()
            kept.save_copy(tmp_path / "copy.campaign")
            BackupFolder.of(campaign.path).backups()[-1].restore(tmp_path / "restored.campaign")
            copy_records(other, campaign, [sound])
            campaign.path.write_text("oops")
            kept.look()
            list(kept.returning_media())
            for path in (campaign.path, other_path, *tmp_path.glob("[cr]*.campaign")):
                assert problems_in(path) == []
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < len(SONG) * 4 / 2


def test_a_reader_reads_and_seeks_as_a_file_does(campaign, song):
    rng = Random(1)
    plain = io.BytesIO(SONG)
    with campaign.files.reader(campaign.files.add_file(song)) as reader:
        assert reader.seek(0, io.SEEK_END) == len(SONG)
        for _ in range(30):
            place = max(0, rng.randrange(7) * CHUNK + rng.randrange(-200, 200))
            size = rng.choice([0, 1, 300, CHUNK + 7])
            assert reader.seek(place) == plain.seek(place)
            assert reader.read(size) == plain.read(size)


def test_readers_and_saves_do_not_disturb_each_other(campaign, song):
    add_sound(campaign, "Song", song, 60)
    done = threading.Event()
    heard = []

    def play():
        while not (heard and done.is_set()):
            with campaign.files.reader(song.key) as reader:
                heard.append(hashlib.file_digest(reader, "sha256").hexdigest())

    player = threading.Thread(target=play)
    player.start()
    try:
        for number in range(30):
            add_note(campaign, f"Note {number}")
    finally:
        done.set()
        player.join()
    assert set(heard) == {song.key}


@pytest.mark.parametrize("backed_up", [True, False])
@pytest.mark.parametrize(
    "mishap",
    [
        "written over",
        *(pytest.param(each, marks=takes_an_open_file_away) for each in ("removed", "swapped")),
    ],
)
def test_a_sound_plays_on_through_a_rescue_and_a_closing(
    campaign_path, tmp_path, song, mishap, backed_up
):
    stranger = shutil.copy(campaign_path, tmp_path / "stranger")
    with open_campaign(campaign_path) as campaign:
        kept = campaign.keep()
        kept.back_up()
        add_sound(campaign, "Song", song, 60)
        if backed_up:
            kept.back_up()
            (tmp_path / "song").unlink()
        reader = campaign.files.reader(song.key)
        heard = reader.read(CHUNK)
        if mishap == "removed":
            campaign_path.unlink()
        elif mishap == "swapped":
            stranger.replace(campaign_path)
        else:
            campaign_path.write_text("oops")
        heard += reader.read(CHUNK)
        kept.look()
        if backed_up:  # the GM was not kept waiting for it
            assert campaign.files.size_of(song.key) == 0
        with campaign.files.reader(song.key) as second:
            assert second.read() == SONG
        heard += reader.read(CHUNK)
    with closing(reader):
        assert heard + reader.read() == SONG
    assert problems_in(campaign.path) == []


def test_media_come_back_at_the_next_opening_if_a_crash_followed_the_rescue(
    campaign, song, tmp_path
):
    kept = campaign.keep()
    add_sound(campaign, "Song", song, 60)
    kept.back_up()
    campaign.path.write_text("oops")
    kept.look()
    kept.save_copy(tmp_path / "copy.campaign")
    assert problems_in(tmp_path / "copy.campaign") == []
    kept.back_up()
    crashed = shutil.copy(campaign.path, tmp_path / "crashed.campaign")
    assert problems_in(crashed) == [describe_missing([FileUse("", "sound", "Song")])]
    with open_campaign(crashed) as reopened:
        reopened.keep().back_up()
        list(reopened.keep().returning_media())
    assert problems_in(crashed) == []


def test_a_rescue_in_the_middle_of_an_import_leaves_no_hole(campaign, song):
    campaign.keep().back_up()
    adding = campaign.files.adding_file(song)
    next(adding)
    campaign.path.write_text("oops")
    list(adding)
    add_sound(campaign, "Song", song, 60)
    assert problems_in(campaign.path) == []


def test_a_copy_has_the_sound_that_came_in_as_it_was_finished(campaign, song, tmp_path):
    pauses = []
    campaign.keep().save_copy(tmp_path / "trial.campaign", lambda share: pauses.append(share) or 1)
    count = itertools.count(1)

    def import_late(share):
        if next(count) == len(pauses):
            add_sound(campaign, "Song", song, 60)
        return True

    campaign.keep().save_copy(tmp_path / "copy.campaign", import_late)
    assert problems_in(tmp_path / "copy.campaign") == []


def test_a_file_that_changes_while_it_is_imported_is_refused(campaign, song, tmp_path):
    (tmp_path / "song").write_bytes(SONG[::-1])
    with pytest.raises(Refusal, match="changed while it was being read"):
        add_sound(campaign, "Song", song, 60)
    assert not campaign.find(Sound)


def test_closing_leaves_large_media_to_the_next_backup_which_reads_them_once(
    campaign_path, song, monkeypatch
):
    folder = BackupFolder.of(campaign_path)
    with open_campaign(campaign_path) as campaign:
        campaign.keep()
        add_sound(campaign, "Song", song, 60)
    assert folder.backups()[-1].about.files == ()
    for _ in range(2):
        with open_campaign(campaign_path) as campaign:
            campaign.keep().back_up()
        monkeypatch.setattr(IncomingFile, "at", None)
        assert folder.backups()[-1].about.files == (song.key,)
    assert folder.backups()[0].restore(campaign_path.with_stem("restored")) == []


def test_what_a_closing_has_no_time_to_sweep_goes_in_play(campaign_path, song):
    empty = campaign_path.stat().st_size
    with open_campaign(campaign_path) as campaign:
        campaign.files.add_file(song)
        assert not list(campaign.files.sweeping())  # its step may be yet to come
        campaign.files.sweep(most_pieces=1)
        assert empty + CHUNK < campaign_path.stat().st_size < empty + len(SONG)
        list(campaign.files.sweeping())
    assert campaign_path.stat().st_size < empty + CHUNK / 10


def test_a_damaged_sound_is_named_when_it_is_read_or_copied(campaign, song, tmp_path):
    other_path = shutil.copy(campaign.path, tmp_path / "other.campaign")
    sound = add_sound(campaign, "Song", song, 60)
    campaign.database.put(chunks, [{"picture": song.key, "place": 2, "data": bytes(CHUNK)}])
    with open_campaign(other_path) as other, pytest.raises(Refusal, match="The sound Song is dam"):
        list(bringing_files(other, campaign, [sound]))
    campaign.database.delete(chunks, [song.key])
    with pytest.raises(Refusal, match="The sound Song is damaged"):
        campaign.files.reader(song.key)


def test_a_damaged_copy_from_another_campaign_does_not_spoil_the_whole_one(
    campaign, song, tmp_path
):
    add_sound(campaign, "Song", song, 60)
    with open_campaign(shutil.copy(campaign.path, tmp_path / "other.campaign")) as other:
        other.database.driver.execute("DELETE FROM picture_chunks WHERE place > 1")
        with suppress(Refusal):
            campaign.files.add_file(other.files.to_copy(song.key))
    assert problems_in(campaign.path) == []


def test_the_last_backup_of_a_moved_campaign_has_the_media_of_its_earlier_ones(
    campaign_path, song, tmp_path
):
    with open_campaign(campaign_path) as campaign:
        add_sound(campaign, "Song", song, 60)
        campaign.keep().back_up()
    moved = campaign_path.rename(tmp_path / "moved.campaign")
    with open_campaign(moved) as campaign:
        campaign.keep()
        add_note(campaign, "Closed in a hurry")
    (last,) = BackupFolder.of(moved).backups()
    assert last.about.files == ()
    assert last.restore(tmp_path / "restored.campaign") == []
    assert problems_in(tmp_path / "restored.campaign") == []


def test_each_kind_of_lost_file_is_called_by_its_name():
    lost = [
        FileUse("a", "video", "Cave"),
        FileUse("b", "sound", "Rain"),
        FileUse("c", "sound", "X"),
    ]
    assert describe_missing(lost) == (
        "The video of Cave is damaged. The sounds Rain and X are damaged."
        " Import the same files again to mend them."
    )


def test_the_backup_of_a_first_format_campaign_is_restored_with_its_files(tmp_path):
    path = shutil.copy(FOLDER / "1" / "ava.campaign", tmp_path / "old.campaign")
    with open_campaign(path) as upgraded:
        keys = needed_files(upgraded.database)
    before_upgrade = BackupFolder.of(path).backups()[0]
    assert before_upgrade.restore(tmp_path / "restored.campaign") == []
    with open_campaign(tmp_path / "restored.campaign") as restored:
        assert keys and all(map(restored.files.is_whole, keys))
