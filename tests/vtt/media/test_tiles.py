"""Tiles hold a picture's very pixels, damage is noticed, and the cache does not grow for ever."""

import os
import shutil
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import encode
from vtt.media import tiles
from vtt.media.pictures import vips
from vtt.media.tiles import TILE, build_pyramid, cached_pyramid


def noise(height, width):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


def array_of(pixels):
    return np.frombuffer(pixels.rgb, np.uint8).reshape(pixels.height, pixels.width, 3)


@pytest.mark.parametrize(("height", "width"), [(1, 1), (513, 1027), (1025, 3)])
def test_every_tile_is_read_as_a_tiff_decoder_reads_it(height, width):
    picture = noise(height, width)
    pyramid = build_pyramid(f"noise{height}", encode(picture))
    for level in range(pyramid.top + 1):
        side = TILE << level
        for top, left in product(range(0, height, side), range(0, width, side)):
            place = level, left // side, top // side
            read = array_of(pyramid.read(*place))
            decoded = vips().Image.new_from_file(pyramid.tile(*place)).numpy()
            assert np.array_equal(read, decoded)
            if level == 0:
                assert np.array_equal(read, picture[top : top + TILE, left : left + TILE])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:5000],
        lambda data: bytes(len(data)),
        lambda data: data[:4096].ljust(len(data), b"\0"),
    ],
)
def test_a_tile_that_a_power_cut_has_damaged_is_missing(damage):
    pyramid = build_pyramid("damaged", encode(noise(60, 60)))
    path = Path(pyramid.tile(0, 0, 0))
    path.write_bytes(damage(path.read_bytes()))
    assert pyramid.read(0, 0, 0) is None


def test_the_maps_opened_longest_ago_make_room(monkeypatch):
    data = encode(noise(50, 50))
    folders = {key: build_pyramid(key, data).folder for key in ("first", "second", "third")}
    for number, folder in enumerate(folders.values()):
        os.utime(folder, (number, number))
    cached_pyramid("first")
    monkeypatch.setattr(tiles, "_MOST_CACHED", 35_000)
    build_pyramid("fourth", data)
    assert [key for key, folder in folders.items() if folder.exists()] == ["first", "third"]
    monkeypatch.setattr(tiles, "_MOST_CACHED", 0)
    build_pyramid("fifth", data)
    assert [key for key, folder in folders.items() if folder.exists()] == ["first"]


def test_tiles_never_take_the_last_of_the_disk(monkeypatch):
    data = encode(noise(50, 50))
    old = build_pyramid("old", data).folder
    os.utime(old, (0, 0))

    def disk_usage(cache):
        """Leave room for one pyramid and a half."""
        pyramids = len(list(cache.glob("*/map_files")))
        return SimpleNamespace(free=tiles._LEFT_FREE + 15_000 - 10_000 * pyramids)

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    shown = build_pyramid("shown", data).folder
    with pytest.raises(Refusal, match="the disk is full"):
        build_pyramid("third", data)
    assert list(old.parent.iterdir()) == [shown]
