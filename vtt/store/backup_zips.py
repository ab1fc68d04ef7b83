"""How a backup's zip file holds a campaign's tables.

Most hold them as one SQLite file. One that is made at closing holds the last backup as it stands,
and the writes since. That takes little longer for a long campaign, and needs no other file.
"""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from rules.errors import Refusal
from vtt.disk.windows import patiently
from vtt.media.files import CHUNK
from vtt.store import statements
from vtt.store.database import Database, Write

_DAMAGED = (
    KeyError,
    EOFError,
    RuntimeError,  # a spoiled header seems to ask for a password, or for a later kind of zip
    UnicodeDecodeError,
    zipfile.BadZipFile,
    zlib.error,
    msgspec.MsgspecError,
)
UNREADABLE = OSError, *_DAMAGED
_WHOLE_LISTINGS = {"about", "tables"}, {"about", "earlier.zip", "writes"}


class _SavedWrite(msgspec.Struct, frozen=True):
    """A write as SQLite was given it. It names its columns, as a later format may have others."""

    table: str
    columns: tuple[str, ...]
    rows: Sequence[dict[str, Any]]
    gone: bool

    @classmethod
    def of(cls, write: Write) -> "_SavedWrite":
        rows = write.rows if write.gone else statements.for_driver(write.table, write.rows)
        columns = tuple(str(each.name) for each in write.table.c)
        return cls(str(write.table.name), columns, rows, write.gone)

    def play(self, database: Database) -> None:
        statement = statements.replacing(self.table, self.columns)
        if self.gone:
            statement = statements.deleting(self.table, self.columns[0])
        database.driver.executemany(statement, self.rows)


def pack_tables(file: Path, about: bytes, tables: Path) -> None:
    """Write a zip file that holds a copy of the tables."""
    with _new_zip(file) as packed:
        packed.writestr("about", about)
        with tables.open("rb") as source, packed.open("tables", "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target, CHUNK)


def pack_writes(file: Path, about: bytes, earlier: Path, since: Sequence[Write]) -> None:
    """Write a zip file that holds an earlier one, and the writes since that was made."""
    writes = [_SavedWrite.of(each) for each in since if each.rows]
    with _new_zip(file) as packed:
        packed.writestr("about", about)
        packed.writestr("earlier.zip", earlier.read_bytes(), zipfile.ZIP_STORED)
        packed.writestr("writes", msgspec.msgpack.encode(writes))


def read_about(file: Path) -> bytes:
    with _opened(file) as packed:
        return packed.read("about")


def is_whole(file: Path) -> bool:
    """Say whether all of a zip file can still be read."""
    with suppress(*UNREADABLE), _opened(file) as packed:
        return packed.testzip() is None
    return False


def unpack(file: Path, tables: Path) -> None:
    """Write the tables that a zip file holds to a SQLite file."""
    try:
        _unpack(file, tables)
    except _DAMAGED:
        raise Refusal("That backup is damaged. Try the one before it.") from None


def _unpack(file: Path | IO[bytes], tables: Path) -> None:
    with _opened(file) as packed:
        if "tables" in packed.namelist():
            with patiently(lambda: tables.open("wb")) as target:
                shutil.copyfileobj(packed.open("tables"), target)
            return
        _unpack(io.BytesIO(packed.read("earlier.zip")), tables)
        writes = msgspec.msgpack.decode(packed.read("writes"), type=list[_SavedWrite])
    with closing(Database(tables)) as database, database.transaction():
        for write in writes:
            write.play(database)


@contextmanager
def _opened(file: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Open a zip file whose listing is whole.

    Damage there can drop a part unnoticed, or have the zip file inside taken for the one around it.
    """
    with zipfile.ZipFile(file) as packed:
        if set(packed.namelist()) not in _WHOLE_LISTINGS or packed.getinfo("about").header_offset:
            raise zipfile.BadZipFile
        yield packed


def _new_zip(file: Path) -> zipfile.ZipFile:
    return patiently(lambda: zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
