import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import contents, encode, picture, points, read_map, save, universal, wall_up
from vtt.campaign import campaign as campaigns
from vtt.importers import universal as reader
from vtt.importers.files import read_handout, read_portrait
from vtt.media import pictures


@pytest.mark.parametrize("read", [read_map, read_handout, read_portrait])
@pytest.mark.parametrize("size", [(50_001, 50_001), (9, 50_001)])
def test_a_picture_is_refused_by_its_header(tmp_path, read, size):
    """Its pixels are not there, so decoding would call it damaged."""
    data = picture()
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    (path := tmp_path / "vast.png").write_bytes(
        data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:]
    )
    with pytest.raises(Refusal, match=r"vast\.png .*50,000"):
        read(path)


def test_a_picture_at_the_limit_is_taken(tmp_path):
    (path := tmp_path / "road.png").write_bytes(picture(50_000, 4))
    assert read_map(path).picture.width == 50_000


@pytest.mark.parametrize("read", [read_map, read_handout, read_portrait])
def test_a_file_over_900_mb_is_refused_unread(tmp_path, monkeypatch, read):
    with (path := tmp_path / "vast.png").open("wb") as file:
        file.truncate(900_000_001)
    monkeypatch.setattr(Path, "read_bytes", lambda _: pytest.fail("it was read"))
    with pytest.raises(Refusal, match=r"vast\.png .*900 MB"):
        read(path)


def test_over_200_000_walls_are_refused_before_the_picture_is_decoded(tmp_path, monkeypatch):
    line = points(*((step % 10, step % 7) for step in range(200_002)))
    monkeypatch.setattr(reader, "read_picture", lambda *_: pytest.fail("it was decoded"))
    with pytest.raises(Refusal, match="over 200,000 walls"):
        read_map(save(tmp_path / "maze.dd2vtt", universal(line_of_sight=[line])))


def test_drawing_cannot_pass_the_limit_of_walls_either(campaign, scene, monkeypatch):
    monkeypatch.setattr(campaigns, "MAX_WALLS", 2)
    wall_up(campaign, scene, (1, 1), (2, 1), (2, 2))
    before = contents(campaign)
    with pytest.raises(Refusal, match="2 walls at most"):
        wall_up(campaign, scene, (5, 5), (6, 6))
    assert contents(campaign) == before


def test_an_interlaced_picture_that_would_fill_the_memory_is_refused_unread(monkeypatch):
    monkeypatch.setattr(pictures, "_memory_to_spare", lambda: 50_000)
    assert pictures.read_picture(picture(200, 100)).width == 200
    assert pictures.read_picture(picture(100, 100, ending=".png[interlace]")).width == 100
    with pytest.raises(Refusal, match="too large for this computer’s memory"):
        pictures.read_picture(picture(200, 100, ending=".png[interlace]"))


def refusal_under_limit(limit, amount, call, data):
    """Return what a call is refused with, in a program that the system holds to a limit."""
    script = f"""
import resource, sys
from rules.errors import Refusal
from vtt.media import pictures, tiles
data = sys.stdin.buffer.read()
pictures.vips()
resource.setrlimit(resource.{limit}, ({amount}, {amount}))
try:
    {call}
except Refusal as refusal:
    print(refusal)
"""
    ran = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True)
    return ran.stdout.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits")
def test_a_picture_for_which_memory_runs_out_is_not_called_damaged():
    data = picture(ending=".png[interlace]")
    header = b"IHDR" + struct.pack(">II", 40_000, 40_000) + data[24:29]
    vast = data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:]
    said = refusal_under_limit("RLIMIT_AS", 4 * 10**9, "pictures.read_picture(data)", vast)
    assert "too large for this computer’s memory" in said


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits")
def test_no_room_for_tiles_is_said_in_one_line():
    noise = encode(np.random.default_rng(0).integers(0, 255, (600, 600, 3), np.uint8))
    said = refusal_under_limit("RLIMIT_FSIZE", 20_000, "tiles.build_pyramid('key', data)", noise)
    (line,) = said.splitlines()
    assert line.endswith("tiles: the disk is full or has failed.")
