"""What can befall a campaign's file while it is open."""

import shutil
from random import Random

import pytest

from rules.errors import Refusal
from tests.helpers import contents, everything, fill_the_disk, picture, read_only_copy
from tests.platforms import (
    WINDOWS,
    needs_links,
    not_under_wine,
    only_on_windows,
    takes_an_open_file_away,
)
from vtt.campaign.campaign import Campaign
from vtt.campaign.integrity import problems_of
from vtt.media.pictures import key_of
from vtt.media.portraits import Portrait
from vtt.operations import characters, handouts, notes
from vtt.operations.portraits import set_portrait
from vtt.records.notes import Note
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import InUse


@pytest.fixture
def played(campaign_path, tmp_path):
    """Some of it is in a backup and some came after. `other` parted from it a change ago."""
    (folder := tmp_path / "stick").mkdir()
    with open_campaign(campaign_path.rename(folder / "Ours.campaign")) as campaign:
        campaign.news, kept = [], campaign.keep()
        kept.rescued = campaign.news.append
        hero = characters.add_character(campaign, "hero", "Mara")
        set_portrait(campaign, hero.id, Portrait(picture()))
        kept.back_up()
        handouts.add_handout(campaign, "Letter", Random(1).randbytes(1_500_000))
        notes.add_note(campaign, "Taken back")
        campaign.undo()
        campaign.other = shutil.copy(campaign.path, tmp_path / "other.campaign")
        with open_campaign(campaign.other) as other:
            notes.add_note(other, "Theirs")
        notes.add_note(campaign, "Ours!!")
        yield campaign


def pull_out(campaign):
    """The folder is gone, and nothing can be read through the handle."""
    campaign.path.write_bytes(b"")
    if WINDOWS:  # which keeps the folder for as long as the handle lives
        (nothing := campaign.other.with_name("nothing")).touch()
        campaign.database.close()
        campaign.database._connect(nothing)
    shutil.rmtree(campaign.path.parent)


def taken(*values):
    return pytest.param(*values, marks=takes_an_open_file_away)


@pytest.mark.parametrize(
    ("befall", "says", "goes_on_in"),
    [
        taken(lambda c: c.path.unlink(), "removed", "stick/Ours.campaign"),
        taken(
            lambda c: c.path.rename(c.other.with_stem("moved")), "removed", "stick/Ours.campaign"
        ),
        taken(
            lambda c: shutil.rmtree(c.path.parent),
            "removed",
            "home/campaigns/Ours (rescued).campaign",
        ),
        (pull_out, "removed", "home/campaigns/Ours (rescued).campaign"),
        taken(lambda c: c.other.replace(c.path), "replaced", "stick/Ours (rescued).campaign"),
        (lambda c: shutil.copy(c.other, c.path), "replaced", "stick/Ours (rescued).campaign"),
        (lambda c: c.path.write_text("oops"), "replaced", "stick/Ours (rescued).campaign"),
    ],
)
def test_a_file_that_is_taken_away_is_saved_anew(played, tmp_path, befall, says, goes_on_in):
    path, before = played.path, everything(played.path)
    befall(played)
    intruder = path.read_bytes() if says == "replaced" else None
    played.keep().look()
    assert played.path == tmp_path / goes_on_in
    assert everything(played.path) == before
    notes.add_note(played, "Afterwards")
    (news,) = played.news
    assert f"was {says}" in news
    assert ("that file is now an old copy" in news) == (says == "removed")
    with open_campaign(played.path) as reopened:
        assert [each.name for each in reopened.find(Note)] == ["Ours!!", "Afterwards"]
        assert list(problems_of(reopened)) == []
    assert intruder is None or path.read_bytes() == intruder


@pytest.mark.parametrize(
    "then", [lambda c: notes.add_note(c, "More"), Campaign.undo, Campaign.close]
)
def test_the_loss_is_noticed_by_whatever_comes_next(played, then):
    path = played.path
    shutil.copy(played.other, path)
    then(played)
    assert path.read_bytes() == played.other.read_bytes()
    assert everything(played.path)["handouts"]
    assert not any("Theirs" in row for row in everything(played.path)["notes"])


@takes_an_open_file_away
def test_a_file_swapped_for_its_twin_raises_no_alarm(played, tmp_path):
    path = played.path
    shutil.copy(path, tmp_path / "twin").replace(path)
    notes.add_note(played, "Afterwards")
    assert (played.news, played.path, len(everything(path)["notes"])) == ([], path, 2)


def test_a_picture_that_was_half_imported_at_the_last_backup_is_rescued_whole(played):
    data = Random(2).randbytes(9_500_000)
    next(played.files.adding(key := key_of(data), data))
    played.keep().back_up()
    handouts.add_handout(played, "Large", data)
    played.path.write_text("oops")
    assert played.files.read(key) == data


def test_with_nowhere_to_save_it_anew_it_waits_for_the_gm_to_choose(played, home, tmp_path):
    before = everything(played.path)
    (home / "campaigns").write_text("in the way")
    pull_out(played)
    with pytest.raises(Refusal, match="could not be saved anew"):
        notes.add_note(played, "Refused")
    played.keep().go_on_in(tmp_path / "chosen.campaign")
    assert everything(tmp_path / "chosen.campaign") == before
    assert notes.add_note(played, "Taken") in played.find(Note)


def test_a_full_disk_refuses_a_change_whole_and_takes_the_next_once_there_is_room(played):
    before, kept = (contents(played), everything(played.path)), played.keep()
    fill_the_disk(played)
    with pytest.raises(Refusal, match="cannot be saved: the disk is full"):
        notes.add_note(played, "Long", "words " * 9000)
    assert (contents(played), everything(played.path)) == before
    assert "the disk is full" in kept.trouble
    fill_the_disk(played, False)
    notes.add_note(played, "Long", "words " * 9000)
    assert kept.trouble == ""


@not_under_wine("it lets root write to a read-only file")
def test_a_read_only_campaign_opens_says_so_and_goes_on_in_a_copy(played):
    with read_only_copy(played.path) as path, open_campaign(path) as campaign:
        before = path.read_bytes()
        assert "is read-only" in campaign.keep().trouble
        with pytest.raises(Refusal, match="cannot be saved: it is read-only"):
            notes.add_note(campaign, "Refused")
        campaign.keep().go_on_in(path.with_stem("Copy"))
        notes.add_note(campaign, "Taken")
        assert (len(everything(campaign.path)["notes"]), path.read_bytes()) == (2, before)


def by_a_link(path):
    (link := path.with_stem("link")).symlink_to(path)
    return link


def by_another_case(path):
    return path.with_name(path.name.upper())


def by_a_detour(path):
    return path.parent / ".." / path.parent.name / path.name


@pytest.mark.parametrize(
    "reached",
    [
        pytest.param(by_a_link, marks=needs_links),
        pytest.param(
            by_another_case, marks=only_on_windows("only Windows gives a path's true case")
        ),
        by_a_detour,
    ],
)
def test_only_one_program_at_a_time_keeps_a_campaign(played, reached):
    with open_campaign(reached(played.path)) as second:
        with pytest.raises(InUse, match="open in another Lantern Table"):
            second.keep()
        played.close()
        second.keep()


def test_a_new_campaign_is_not_spoilt_by_the_journal_of_a_dead_namesake(played, tmp_path):
    played.database.pragmas("cache_size=1")  # so that the journal is written at once
    with played.step("Cut off"):
        notes.add_note(played, "Long", "words " * 15_000)
        shutil.copy(f"{played.path}-journal", tmp_path / "New.campaign-journal")
    with create_campaign(tmp_path / "New.campaign", "ava") as campaign:
        assert (campaign.settings.name, list(problems_of(campaign))) == ("New", [])
