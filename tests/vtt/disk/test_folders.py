"""Folders that cannot be written to, and scratch files."""

import os
import stat
import sys
from pathlib import Path

import platformdirs
import pytest

from rules.errors import Refusal
from vtt.disk import folders
from vtt.exporters.files import export_log
from vtt.store.flushing import flush_file


@pytest.fixture
def documents(tmp_path, monkeypatch):
    monkeypatch.delenv("LANTERN_TABLE_HOME")
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "Documents"


def test_new_campaigns_go_into_documents(documents):
    assert folders.campaigns() == documents / "Lantern Table"
    assert list(folders.campaigns().iterdir()) == []


def test_without_a_documents_folder_they_go_among_the_programs_data(documents, tmp_path):
    documents.write_text("in the way")
    assert folders.campaigns() == tmp_path / "data" / "campaigns"


def test_an_export_into_a_forbidden_folder_is_refused_at_the_first_try(campaign, monkeypatch):
    tries = []

    def forbid(path, *_, **__):
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", forbid)
    with pytest.raises(Refusal, match="cannot be written: access is denied"):
        export_log(campaign, campaign.path.with_name("log.md"), secrets=False)


def test_an_export_is_made_in_a_folder_as_open_as_any_other(campaign, tmp_path, monkeypatch):
    """On Windows a file keeps the access rights of the folder that it was made in."""
    modes = []
    replace = Path.replace

    def noting_the_mode(path, target):
        modes.append(stat.S_IMODE(path.parent.stat().st_mode))
        return replace(path, target)

    (tmp_path / "out").mkdir()
    monkeypatch.setattr(Path, "replace", noting_the_mode)
    export_log(campaign, tmp_path / "out" / "log.md", secrets=False)
    assert modes == [stat.S_IMODE((tmp_path / "out").stat().st_mode)]
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["log.md"]


def test_on_macos_a_new_file_is_flushed_past_the_drives_cache(campaign_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl", reason="Windows has no fcntl to stand in for macOS's")
    asked = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, command: asked.append(command))
    flush_file(campaign_path)
    assert asked == [51]
