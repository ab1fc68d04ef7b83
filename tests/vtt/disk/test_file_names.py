"""Names and paths that one system takes and another does not."""

import errno
import os
from pathlib import Path

import pytest

from rules.errors import Refusal
from vtt.disk import windows
from vtt.disk.file_names import file_stem
from vtt.disk.os_errors import reason_of
from vtt.exporters.files import export_log
from vtt.operations import notes
from vtt.session.opening import create_campaign, open_campaign
from vtt.store.backups import BackupFolder, InUse, backups_of
from vtt.store.files import free_path


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Con", "Con_"),
        ("nul.", "nul_"),
        ("AUX . Rooms", "AUX_ . Rooms"),
        ("Com1", "Com1_"),
        ("lpt²", "lpt²_"),
        ("Con game", "Con game"),
        ("Conan", "Conan"),
        ("Act 2: Who?\t", "Act 2_ Who__"),
        ("To be continued... ", "To be continued"),
        ("x" * 59 + ". y", "x" * 59),
        ("...", "Untitled"),
    ],
)
def test_a_name_becomes_one_that_windows_takes(name, stem):
    assert file_stem(name) == stem


@pytest.mark.parametrize("name", ["NUL", "con.campaign", "Act 2:Crypt.campaign", "Who?.md"])
def test_on_windows_a_forbidden_name_is_refused(campaign, tmp_path, monkeypatch, name):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(Refusal, match="was not made: Windows does not allow that name"):
        create_campaign(folder / name, "ava")
    with pytest.raises(Refusal, match="cannot be written: Windows does not allow that name"):
        export_log(campaign, folder / name, secrets=False)
    assert list(folder.iterdir()) == []


def test_a_free_name_differs_by_more_than_case_or_the_storing_of_an_accent(tmp_path):
    for name in ("demo", "DEMO 2", "Cafe\u0301"):
        (tmp_path / f"{name}.campaign").touch()
    stems = [free_path(tmp_path, stem).stem for stem in ("Demo", "Café", "Straße")]
    assert stems == ["Demo 3", "Café 2", "Straße"]


def test_a_campaign_is_played_and_backed_up_under_an_awkward_path(tmp_path):
    path = tmp_path / "OneDrive - Zoë & 100% #1" / "Склеп 竜 [old]" / "Wait... %20.campaign"
    with create_campaign(path, "ava") as campaign:
        campaign.keep()
        notes.add_note(campaign, "Kept")
    assert len(backups_of(path)) == 1


def test_a_very_long_path_works_or_is_named_as_the_cause(tmp_path):
    """Windows takes 260 characters, unless its long paths are turned on."""
    path = tmp_path.joinpath(*["a long name for a folder"] * 11, "Deep.campaign")
    try:
        create_campaign(path, "ava").close()
    except Refusal as refusal:
        assert "its path is too long for Windows" in str(refusal)
    else:
        with open_campaign(path) as campaign:
            campaign.keep().back_up()
        assert len(backups_of(path)) == 1


def test_windows_is_not_believed_that_a_long_path_does_not_exist(monkeypatch):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    assert reason_of(OSError(errno.ENOENT, "Not found", "x" * 270)).endswith("long for Windows")
    assert reason_of(OSError(errno.ENOENT, "Not found", "x" * 100)) == "not found"


def test_a_folder_that_refuses_by_its_access_list_is_known_for_read_only(
    campaign_path, home, monkeypatch
):
    """On Windows `os.access` calls every folder writable."""
    open_file = os.open

    def refusing(path, flags, *more, **options):
        if flags & os.O_CREAT and os.path.dirname(path) == str(campaign_path.parent):  # noqa: PTH120
            raise PermissionError(13, "Access is denied")
        return open_file(path, flags, *more, **options)

    monkeypatch.setattr(os, "open", refusing)
    with open_campaign(campaign_path) as campaign:
        assert "is read-only" in campaign.keep().trouble
        campaign.keep().back_up()
    assert backups_of(campaign_path)[-1].free_path().parent == home / "campaigns"


def test_a_path_typed_in_another_case_has_the_same_lock_and_backups(tmp_path, monkeypatch):
    stored = tmp_path / "Games" / "Caf\u00e9.campaign"
    typed = tmp_path / "games" / "caf\u00c9.campaign"
    create_campaign(stored, "ava").close()
    if not typed.exists():  # this disk minds case, so a second name is made and left unlisted
        typed.parent.mkdir()
        for name in (typed, stored.with_name(typed.name)):
            os.link(stored, name)
        assert BackupFolder.of(typed) != BackupFolder.of(stored)
        iterdir = Path.iterdir
        unlisted = {typed.parent, stored.with_name(typed.name)}
        monkeypatch.setattr(Path, "iterdir", lambda folder: iter({*iterdir(folder)} - unlisted))
    assert BackupFolder.of(typed) == BackupFolder.of(stored)
    first = BackupFolder.of(stored).claimed(stored)
    with first, open_campaign(typed) as second, pytest.raises(InUse):
        second.keep()
