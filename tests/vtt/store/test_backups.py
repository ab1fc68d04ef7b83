import json
import threading
import zipfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from rules.errors import Cancelled, Refusal
from tests.helpers import contents, everything
from tests.vtt.random_work import random_operation
from vtt.campaign.integrity import problems_of
from vtt.operations import characters, handouts, notes
from vtt.records.characters import Character
from vtt.records.notes import Handout
from vtt.session.demo import create_demo
from vtt.session.opening import create_campaign, open_campaign
from vtt.store import backups, copier, copying
from vtt.store.backup_thinning import worth_keeping
from vtt.store.backups import BackupFolder, backups_of
from vtt.store.files import header_of

HOUR, DAY = 3600, 86400


def shelved(campaign):
    return BackupFolder.of(campaign.path).backups()


def spoil(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    file.write_bytes(data)


def work(campaign, rng):
    with suppress(Refusal):
        rng.choice([campaign.undo, campaign.redo, *[lambda: random_operation(campaign, rng)] * 4])()


@pytest.mark.parametrize("seed", range(3))
def test_a_backup_or_copy_made_amid_changes_is_the_campaign_row_for_row(
    tmp_path, monkeypatch, seed
):
    monkeypatch.setattr(copying, "_ROWS_A_READ", 3)
    rng = Random(seed)
    with create_demo(tmp_path / "demo.campaign") as campaign:
        kept, steps = campaign.keep(), []
        campaign.listeners.append(steps.append)

        def play_on(share):
            if share < 1:
                work(campaign, rng)
            return True

        kept.back_up(play_on)
        shelved(campaign)[-1].restore(tmp_path / "restored.campaign")
        campaign.files.sweep()  # a backup has only the files that something needs
        assert everything(tmp_path / "restored.campaign") == everything(campaign.path)
        kept.save_copy(tmp_path / "copy.campaign", play_on)
        assert everything(tmp_path / "copy.campaign") == everything(campaign.path)
        assert len(steps) > 20


@pytest.mark.parametrize("seed", range(3))
def test_the_backup_at_closing_copies_no_table_and_is_the_campaign_row_for_row(
    tmp_path, monkeypatch, seed
):
    rng = Random(seed)
    with create_demo(tmp_path / "demo.campaign") as campaign:
        campaign.keep().back_up(lambda share: share == 1 or not work(campaign, rng))
        for _ in range(40):
            work(campaign, rng)
        campaign.files.sweep()
        monkeypatch.delattr(backups, "copy_tables")
    first, last = shelved(campaign)
    first.file.unlink()
    assert last.restore(tmp_path / "restored.campaign") == []
    assert everything(tmp_path / "restored.campaign") == everything(campaign.path)
    assert BackupFolder.of(campaign.path).find(header_of(campaign.path).stamp) == last


def test_backups_at_closing_do_not_nest_over_many_nights_and_rescues(campaign_path, tmp_path):
    path = campaign_path
    for night in range(4):
        with open_campaign(path) as campaign:
            campaign.keep().back_up()
            characters.add_character(campaign, "hero")
            if night % 2:
                campaign.keep().go_on_in(tmp_path / f"rescued {night}.campaign")
                campaign.keep().back_up()
            handouts.add_handout(campaign, "Letter", Random(night).randbytes(100))
            notes.add_note(campaign, "Taken back")
            campaign.undo()
        path = campaign.path
        last = backups_of(path)[-1]
        with zipfile.ZipFile(last.file) as outer:
            assert "tables" in zipfile.ZipFile(outer.open("earlier.zip")).namelist()
        assert last.restore(restored := tmp_path / f"restored {night}.campaign") == []
        assert everything(restored) == everything(path)


@pytest.mark.parametrize("harm", [Path.unlink, spoil])
def test_the_backup_at_closing_does_not_build_on_a_lost_one(campaign_path, tmp_path, harm):
    with open_campaign(campaign_path) as campaign:
        campaign.keep().back_up()
        harm(shelved(campaign)[0].file)
        characters.add_character(campaign, "hero")
    shelved(campaign)[-1].restore(tmp_path / "restored.campaign")
    assert everything(tmp_path / "restored.campaign") == everything(campaign_path)


def test_backups_on_another_thread_each_hold_a_state_that_the_campaign_was_in(tmp_path):
    rng = Random(5)
    with create_demo(tmp_path / "demo.campaign") as campaign:
        kept, states = campaign.keep(), [contents(campaign)]
        thread = threading.Thread(target=lambda: [kept.back_up() for _ in range(5)])
        thread.start()
        while thread.is_alive():
            work(campaign, rng)
            states.append(contents(campaign))
        for backup in (found := shelved(campaign)):
            backup.restore(path := backup.free_path())
            with open_campaign(path) as restored:
                assert contents(restored) in states
                assert list(problems_of(restored)) == []
        assert len(found) == 5


def test_an_older_backup_has_the_character_that_was_deleted(campaign):
    hero, kept = characters.add_character(campaign, "hero", "Mara"), campaign.keep()
    kept.back_up()
    characters.delete_character(campaign, hero.id)
    for number in range(12):
        notes.add_note(campaign, f"Note {number}")
        kept.back_up()
    oldest = shelved(campaign)[0]
    oldest.restore(path := oldest.free_path())
    with open_campaign(path) as restored:
        assert restored.find(Character) == (hero,)
    assert (oldest.about.characters, shelved(campaign)[-1].about.characters) == (1, 0)
    assert len(shelved(campaign)) < 10


def test_a_backup_is_due_after_changes_and_one_is_made_at_closing(campaign_path, monkeypatch):
    with open_campaign(campaign_path) as campaign:
        kept = campaign.keep()
        assert kept.backup_is_due
        kept.back_up()
        notes.add_note(campaign, "Soon")
        assert not kept.backup_is_due
        monkeypatch.setattr(copier, "BACKUP_EVERY", 0)
        assert kept.backup_is_due
        kept.back_up()
        assert not kept.backup_is_due
        characters.add_character(campaign, "hero")
    assert [each.about.characters for each in shelved(campaign)] == [0, 0, 1]


def thinned(moments):
    """Return the times of the backups that are left, when one is made at each moment."""
    times = {}
    for number, time in enumerate(moments):
        times[number] = time
        times = {each: times[each] for each in sorted(worth_keeping(times))}
    return list(times.values())


def test_a_year_of_weekly_games_keeps_few_backups_and_leaves_no_long_gap():
    times = thinned(
        week * 7 * DAY + minute * 60 for week in range(52) for minute in range(0, 240, 5)
    )
    assert times[0] == 0
    assert len(times) < 90
    for earlier, later in pairwise(times):
        age = times[-1] - earlier
        assert later - earlier <= (
            300 if age < 3 * HOUR else 7 * DAY if age < 55 * DAY else 35 * DAY
        )


@pytest.mark.parametrize("days", [1, 7, 400])
def test_a_break_thins_nothing(days):
    night = [minute * 60 for minute in range(0, 150, 5)]
    next_hour = [days * DAY + minute * 60 for minute in range(0, 60, 5)]
    assert thinned(night + next_hour) == night + next_hour


def test_a_run_of_quick_backups_does_not_age_the_others():
    night = [minute * 60 for minute in range(0, 150, 5)]
    run = [night[-1] + second for second in range(10, 1000, 10)]
    assert set(night) <= set(thinned(night + run))


def test_pictures_are_shared_and_the_oldest_backups_go_when_room_runs_out(campaign, monkeypatch):
    monkeypatch.setattr(backups, "ROOM", 2_500_000)
    kept, folder = campaign.keep(), BackupFolder.of(campaign.path).folder
    handouts.add_handout(campaign, "Stays", Random(9).randbytes(3_000_000))
    for number in range(5):
        handout = handouts.add_handout(campaign, "Goes", Random(number).randbytes(1_000_000))
        kept.back_up()
        handouts.delete_handout(campaign, handout.id)
        campaign.history.clear()
        campaign.files.sweep()
    assert [each.file.stem for each in shelved(campaign)] == ["000003", "000004", "000005"]
    assert sum(each.stat().st_size for each in folder.glob("pictures/*")) == 6_000_000
    shelved(campaign)[0].restore(path := campaign.path.with_stem("old"))
    with open_campaign(path) as restored:
        assert restored.files.read(restored.find(Handout)[1].picture) == Random(2).randbytes(10**6)


def test_neither_restoring_nor_copying_overwrites_or_leaves_half_a_file(campaign, tmp_path):
    (kept := campaign.keep()).back_up()
    (taken := tmp_path / "taken.campaign").write_text("mine")
    for make in (shelved(campaign)[0].restore, kept.save_copy):
        with pytest.raises(Refusal, match="already exists"):
            make(taken)
    with pytest.raises(Cancelled):
        kept.save_copy(tmp_path / "copy.campaign", lambda share: False)
    assert taken.read_text() == "mine"
    assert {each.name for each in tmp_path.iterdir()} == {"home", campaign.path.name, taken.name}


def test_a_damaged_backup_is_named_and_the_others_still_serve(campaign, tmp_path):
    for _ in range(3):
        campaign.keep().back_up()
    cut, scribbled, whole = shelved(campaign)
    cut.file.write_bytes(cut.file.read_bytes()[:300])
    data = bytearray(scribbled.file.read_bytes())
    data[900:950] = bytes(50)
    scribbled.file.write_bytes(data)
    assert shelved(campaign) == [scribbled, whole]
    with pytest.raises(Refusal, match="backup is damaged"):
        scribbled.restore(tmp_path / "a.campaign")
    whole.restore(tmp_path / "a.campaign")
    assert everything(tmp_path / "a.campaign") == everything(campaign.path)


def test_with_nowhere_for_backups_the_game_goes_on(campaign, home):
    home.mkdir()
    (home / "backups").write_text("in the way")
    with pytest.raises(Refusal, match="No backup could be made"):
        campaign.keep().back_up()
    assert characters.add_character(campaign, "hero") in campaign.find(Character)


def play_a_night(path, note):
    with open_campaign(path) as campaign:
        campaign.keep().back_up()
        notes.add_note(campaign, note)


def places(path):
    return [Path(each.about.campaign).stem for each in backups_of(path)]


def test_a_campaign_that_is_moved_is_still_offered_its_backups(campaign_path):
    play_a_night(campaign_path, "One")
    second = campaign_path.rename(campaign_path.with_stem("Second"))
    assert places(second) == ["Test"] * 2
    play_a_night(second, "Two")
    third = second.rename(second.with_stem("Third"))
    play_a_night(third, "Three")
    with open_campaign(third) as campaign:  # as after a crash, no backup has this state
        notes.add_note(campaign, "Four")
    play_a_night(third, "Five")
    assert places(third) == ["Test"] * 2 + ["Second"] * 2 + ["Third"] * 4


def test_a_moved_campaign_is_not_offered_those_of_another_in_its_old_place(campaign_path):
    play_a_night(campaign_path, "Ours")
    moved = campaign_path.rename(campaign_path.with_stem("Moved"))
    create_campaign(campaign_path, "ava").close()
    play_a_night(campaign_path, "Theirs")
    play_a_night(moved, "Ours again")
    assert places(moved) == ["Test"] * 2 + ["Moved"] * 2


def test_a_rescued_campaign_is_still_offered_its_backups(campaign):
    campaign.keep().back_up()
    campaign.path.write_text("oops")
    campaign.keep().look()
    campaign.keep().back_up()
    assert places(campaign.path) == ["Test", "Test (rescued)"]


def test_a_backup_that_does_not_say_its_origin_is_restored(campaign, tmp_path):
    campaign.keep().back_up()
    file = shelved(campaign)[0].file
    with zipfile.ZipFile(file) as packed:
        about = json.loads(packed.read("about"))
        tables = packed.read("tables")
    del about["origin"]
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("about", json.dumps(about))
        packed.writestr("tables", tables)
    (backup,) = backups_of(campaign.path)
    backup.restore(tmp_path / "restored.campaign")
    assert everything(tmp_path / "restored.campaign") == everything(campaign.path)
