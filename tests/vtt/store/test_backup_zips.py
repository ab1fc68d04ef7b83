"""A backup's zip file gives its tables whole, or is known to be damaged."""

from contextlib import closing

import pytest

from rules.errors import Refusal
from vtt.store import backup_zips, schema
from vtt.store.database import Database, Write


def remembered_in(tables):
    with closing(Database(tables)) as database:
        return database.driver.execute("SELECT * FROM memory").fetchall()


@pytest.fixture
def zips(tmp_path):
    """A zip file of some tables, and one that is made of it and a write."""
    tables = tmp_path / "tables"
    tables.touch()
    with closing(Database(tables)) as database:
        database.driver.execute("CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT)")
        database.remember("first", 1)
    whole, closing_one = tmp_path / "1.zip", tmp_path / "2.zip"
    backup_zips.pack_tables(whole, b"{}", tables)
    write = Write(schema.memory, [{"key": "second", "value": "2"}])
    backup_zips.pack_writes(closing_one, b"{}", whole, [write])
    return whole, closing_one


@pytest.mark.parametrize("which", [0, 1], ids=["of tables", "of writes"])
def test_whichever_byte_is_spoiled_it_is_refused_or_unharmed(zips, tmp_path, which):
    file = zips[which]
    sound = file.read_bytes()
    tables = tmp_path / "unpacked"
    expected = [("first", "1"), ("second", "2")][: which + 1]
    refused = 0
    for place in range(len(sound)):
        file.write_bytes(sound[:place] + bytes([sound[place] ^ 0xFF]) + sound[place + 1 :])
        is_whole = backup_zips.is_whole(file)
        try:
            backup_zips.unpack(file, tables)
        except Refusal:
            assert not is_whole
            refused += 1
        else:
            assert remembered_in(tables) == expected
    assert refused > len(sound) / 2
