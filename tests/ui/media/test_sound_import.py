"""Sounds come in by their content, decoded from end to end."""

import os
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from PySide6.QtCore import QLoggingCategory

from tests.platforms import WINDOWS, only_on_linux
from ui.media.library import multimedia
from vtt.importers.media_files import media_file_at
from vtt.importers.sounds import SoundDraft, likely_kind
from vtt.importers.sources import Source
from vtt.media.files import MAX_MEDIA_FILE, IncomingFile
from vtt.operations.imports import Batch
from vtt.operations.notes import add_note
from vtt.records.notes import Note
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.session.opening import open_campaign
from vtt.store.schema import chunks

SAMPLES = Path(__file__).with_name("samples")
TONES = Path(__file__).parents[1] / "audio" / "tones"


def write_wav(path, seconds):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(b"\x10\x20" * round(8000 * seconds))
    return path


def aac_frames(count):
    """Frames of 100 bytes, each with a false start of a long frame inside it."""
    header = bytes.fromhex("fff150800c9ffc")
    return (header + bytes.fromhex("fff15083fffffc").ljust(93, b"\1")) * count


@pytest.mark.parametrize("tag", [b"", b"TAG".ljust(128)])
def test_a_whole_aac_file_is_not_taken_for_a_cut_one(tmp_path, tag):
    (tmp_path / "whole.aac").write_bytes(aac_frames(900) + tag)
    assert media_file_at(tmp_path / "whole.aac").format == "AAC"


def test_loading_multimedia_leaves_other_warnings_of_qt_on(qapp):
    multimedia()
    assert QLoggingCategory.defaultCategory().isWarningEnabled()


def test_every_format_comes_in_whatever_it_is_called(vtt, qapp, campaign_path, tmp_path):
    folder = tmp_path / "Pack"
    write_wav(folder / "Ambience" / "Cave.wav", 20)
    for number, file in enumerate(TONES.glob("tone.*")):
        shutil.copy(file, folder / f"{file.suffix[1:]}.{'png' if number % 2 else 'bin'}")
    for name in ("voice.webm", "cover.mp3", "cover.m4a"):
        shutil.copy(SAMPLES / name, folder / name.replace(".", " "))
    came = vtt("import --json", campaign_path, folder)
    assert came["scenes"] == []
    assert came["sounds"] == vtt("info --json", campaign_path)["sounds"]
    sounds = {each.pop("name"): each for each in came["sounds"]}
    assert sounds.pop("Cave") == {"seconds": 20, "kind": "ambience", "folder": "Pack/Ambience"}
    for name in ("voice webm", "cover mp3", "cover m4a"):
        assert sounds.pop(name)["seconds"] == pytest.approx(2, abs=0.07)
    assert set(sounds) == {"mp3", "ogg", "opus", "flac", "m4a"}


def test_a_file_that_would_fail_at_the_table_is_refused_with_its_cause(
    vtt, qapp, campaign_path, tmp_path
):
    mp3 = (SAMPLES / "cover.mp3").read_bytes()
    m4a = (SAMPLES / "cover.m4a").read_bytes()
    bad = {
        "half.mp3": (mp3[: len(mp3) // 2], "cut short"),
        "half.m4a": (m4a[:-1000], "cut short"),
        "half.ogg": ((TONES / "tone.ogg").read_bytes()[:-40], "cut short"),
        "half.aac": (aac_frames(9)[:-20], "cut short"),
        "half.wav": (write_wav(tmp_path / "a.wav", 1).read_bytes()[:8000], "cut short"),
        "hollow.wav": (write_wav(tmp_path / "a.wav", 0).read_bytes(), "empty"),
        "bought.m4a": (m4a.replace(b"mp4a", b"drms"), "copy-protected"),
        "page.mp3": (b"<html>Not found</html>", "holds none"),
        "tune.mid": (b"MThd\0\0\0\6", "MIDI"),
        "huge.flac": (b"fLaC", "over 4 GB"),
    }
    for name, (data, cause) in bad.items():
        (tmp_path / name).write_bytes(data)
        if name == "huge.flac":
            if WINDOWS:  # where the file would really take that room
                continue
            os.truncate(tmp_path / name, MAX_MEDIA_FILE + 1)
        vtt("import", campaign_path, tmp_path / name, status=1)
        assert f"{name} was not imported" in vtt.err
        assert cause in vtt.err
    with open_campaign(campaign_path) as campaign:
        assert campaign.files.keys() == []


def test_the_same_file_again_is_one_sound_and_mends_it(vtt, qapp, campaign_path, tmp_path):
    file = write_wav(tmp_path / "Bell.wav", 1)
    vtt("import", campaign_path, file)
    with open_campaign(campaign_path) as campaign:
        (sound,) = campaign.find(Sound)
        campaign.database.put(chunks, [{"picture": sound.file, "place": 0, "data": b"noise"}])
    assert "Bell" in vtt("check", campaign_path, status=1) + vtt.err
    assert "Bell: already here" in vtt("import", campaign_path, file.rename(tmp_path / "B.wav"))
    vtt("check", campaign_path)
    assert len(vtt("info --json", campaign_path)["sounds"]) == 1


@pytest.mark.parametrize(
    ("name", "folders", "seconds", "kind"),
    [
        ("Track 1", ["Album"], 180, "music"),
        ("Sword", ["Music"], 1, "effect"),
        ("Dragon roar", ["Music", "SFX"], 40, "effect"),
        ("02_CaveAmbience", ["Music"], 300, "ambience"),
        ("Battle music loop", [], 60, "music"),
        ("Drips", ["Loops"], 4, "ambience"),
        ("Heavy rain", [], 120, "ambience"),
        ("Purple rain", ["Music"], 120, "music"),
    ],
)
def test_the_kind_is_guessed_from_names_and_length(name, folders, seconds, kind):
    assert likely_kind(name, folders, seconds) == kind


def test_sounds_dropped_on_the_window_come_in_without_their_albums_cover(gm, tmp_path):
    scenes = gm.campaign.find(Scene)
    gm.undoable(
        lambda: gm.drop_files(SAMPLES / "cover.m4a", becomes="Only add it to the Sound page")
    )
    assert [each.name for each in gm.campaign.find(Sound)] == ["cover"]
    write_wav(tmp_path / "Album" / "March.wav", 16)
    (tmp_path / "Album" / "Folder.jpg").write_bytes(b"\xff\xd8\xff")
    gm.drop_files(tmp_path / "Album")
    assert gm.message == "March: music, 0:16."
    assert gm.campaign.find(Scene) == scenes


def test_a_pack_comes_in_as_one_step_with_plain_names_and_without_its_papers(gm, tmp_path):
    for seconds, name in enumerate(("Doors/old_door__2", "Doors/gate", "Bells/bell"), 1):
        write_wav(tmp_path / "Pack" / f"{name}.wav", seconds / 10)
    for paper in ("README.txt", "Doors/Pack license.pdf", "Papers/Credits.html"):
        (tmp_path / "Pack" / paper).parent.mkdir(exist_ok=True)
        (tmp_path / "Pack" / paper).write_text("Thank you for buying it.")
    gm.undoable(lambda: gm.drop_files(tmp_path / "Pack"))
    assert {each.name for each in gm.campaign.find(Sound)} == {"old door 2", "gate", "bell"}
    assert gm.campaign.find(Note) == ()

    opened = []
    gm.window.focus.record_wanted.connect(opened.append)
    shutil.rmtree(tmp_path / "Pack" / "Papers")
    (tmp_path / "Pack" / "About us.txt").write_text("We record doors.")
    gm.drop_files(tmp_path / "Pack")
    assert {each.name for each in gm.campaign.find(Note)} == {"About us", "README"}
    assert opened == []


def test_what_the_gm_does_during_an_import_keeps_its_own_step(campaign):
    sources = [Source(Path(name)) for name in "ABCDE"]
    batch = Batch(campaign, sources)

    def store(name):
        draft = SoundDraft(name, IncomingFile.of_bytes(name.encode()), 1, "effect", "")
        batch.store(Source(Path(name)), draft)

    def names():
        return "".join(each.name for each in (*campaign.find(Sound), *campaign.find(Note)))

    store("A")
    add_note(campaign, "n")
    for name in "ABC":
        store(name)
    campaign.undo()
    assert names() == "An"
    store("D")
    assert campaign.redo() is None
    campaign.undo()
    assert names() == "An"


def run_import(*arguments, **environment):
    command = [sys.executable, "-m", "ui", "import", "--json", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_decoders_say_nothing_on_the_terminal(campaign_path, tmp_path):
    (tmp_path / "Half.mp3").write_bytes((SAMPLES / "cover.mp3").read_bytes()[:1200])
    done = run_import(campaign_path, tmp_path / "Half.mp3", SAMPLES / "cover.m4a")
    (line,) = done.stderr.splitlines()
    assert line.startswith("vtt: Half.mp3 was not imported")
    assert done.stdout.startswith("{")


@only_on_linux("only on Linux are the libraries for sound installed apart")
def test_without_the_systems_libraries_all_else_works(campaign_path, tmp_path):
    for library in ("libva.so.2", "libpulse.so.0"):
        (tmp_path / library).write_text("The loader finds this first, and cannot load it.")
    (tmp_path / "Inn.md").write_text("A warm place.")
    files = SAMPLES / "cover.mp3", tmp_path / "Inn.md"
    done = run_import(campaign_path, *files, LD_LIBRARY_PATH=str(tmp_path))
    assert "sudo apt install libva2 libva-drm2 libpulse0 " in done.stderr
    assert '"title": "Inn"' in done.stdout
    assert done.returncode == 1
