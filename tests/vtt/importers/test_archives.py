"""Zip archives are read within a limit, and damage is refused."""

import io
import struct
import zipfile
from random import Random

import pytest

from rules.errors import Refusal
from vtt.importers import archives
from vtt.importers.archives import names_in, read_entry


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_entries_are_listed_and_read():
    data = zipped({"map": b"floor", "art/door.png": b""})
    assert names_in(data) == ["map", "art/door.png"]
    assert read_entry(data, "map", 5) == b"floor"
    assert read_entry(data, "art/door.png", 5) == b""
    with pytest.raises(Refusal, match="no “notes”"):
        read_entry(data, "notes", 5)


def test_an_entry_past_the_limit_is_refused_even_if_it_lies_about_its_size():
    data = zipped({"map": bytes(3_000_000)})
    with pytest.raises(Refusal, match="unpacks to over 2 MB"):
        read_entry(data, "map", 2_000_000)
    lying = data.replace(struct.pack("<I", 3_000_000), struct.pack("<I", 10))
    with pytest.raises(Refusal, match="damaged"):
        read_entry(lying, "map", 2_000_000)


def test_a_method_that_cannot_be_unpacked_piece_by_piece_is_refused():
    with pytest.raises(Refusal, match="ordinary zip"):
        read_entry(zipped({"map": b"floor"}, zipfile.ZIP_BZIP2), "map", 100)


def test_too_many_entries_are_refused(monkeypatch):
    monkeypatch.setattr(archives, "MOST_ENTRIES", 2)
    with pytest.raises(Refusal, match="over 2 files"):
        names_in(zipped(dict.fromkeys("abc", b"")))


def test_damage_is_refused_or_harmless():
    rng = Random(1)
    content = b"floor " * 20
    for _ in range(500):
        data = bytearray(zipped({"map": content}))
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            found = read_entry(bytes(data), "map", 1000)
        except Refusal:
            continue
        assert found == content
