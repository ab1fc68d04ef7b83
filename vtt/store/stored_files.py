"""The files stored in a campaign, pictures and media alike: immutable chunks, keyed by a hash."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import count
from typing import Any

import sqlalchemy as sa

from rules.errors import Refusal
from rules.numbers import listed
from vtt.media.files import CHUNK, IncomingFile, chunks_of
from vtt.media.pictures import key_of
from vtt.records.base import file_fields
from vtt.store import schema
from vtt.store.database import Database, Write
from vtt.store.file_reader import FileReader
from vtt.store.schema import chunks

_CHUNKS_A_COMMIT = 8
_MOST_NAMED = 5
_CHUNK_AT = sa.select(chunks.c.data).where(
    chunks.c.picture == sa.bindparam("key"), chunks.c.place == sa.bindparam("at")
)
_LAST_CHUNK = (
    sa.select(chunks.c.place, sa.func.length(chunks.c.data))
    .where(chunks.c.picture == sa.bindparam("key"))
    .order_by(chunks.c.place.desc())
    .limit(1)
)


def describe_missing(names: Sequence[str]) -> str:
    """Say that the pictures of those scenes, characters or handouts are lost, and what to do."""
    named = list(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        named.append(f"{len(names) - _MOST_NAMED} more")
    if len(names) == 1:
        return f"The picture of {named[0]} is damaged. Import the same file again to mend it."
    return f"The pictures of {listed(named)} are damaged. Import the same files again to mend them."


def key_added_by(write: Write) -> str | None:
    """Return the key of the picture that a write adds chunks to, if it is such a write."""
    if write.table is not chunks or write.gone:
        return None
    return str(write.rows[0][chunks.c.picture.name])


def _file_columns() -> list[sa.Column[Any]]:
    """Return every column in which a record holds the key of a stored file."""
    return [table.c[name] for kind, table in schema.RECORDS.items() for name in file_fields(kind)]


class StoredFiles:
    """The pictures of one campaign. A record uses one through a field of type `FileKey`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._just_added = ""

    def add(self, data: bytes, key: str = "") -> str:
        """Store a picture, and return its key.

        It takes short transactions of its own, so call it ahead of the step that will use it.
        """
        key = key or key_of(data)
        if key != self._just_added:  # or a large map would be compared again, without a pause
            for _ in self.adding(key, data):
                pass
        self._just_added = ""
        return key

    def adding(self, key: str, data: bytes) -> Iterator[int]:
        """Store a picture, pausing after every few chunks.

        Only chunks that are missing or differ are written, so this also mends a damaged picture.
        """
        view = memoryview(data)
        pieces = [view[start : start + CHUNK] for start in range(0, len(data), CHUNK)]
        if self._chunk(key, len(pieces)) is not None:  # it would be read as part of the picture
            self._database.delete(chunks, [key])
        for first in range(0, len(pieces), _CHUNKS_A_COMMIT):
            rows = [
                {"picture": key, "place": place, "data": piece}
                for place, piece in enumerate(pieces[first : first + _CHUNKS_A_COMMIT], first)
                if self._chunk(key, place) != bytes(piece)
            ]
            if rows:
                self._database.put(chunks, rows)
            yield first
        self._just_added = key

    def add_file(self, file: IncomingFile) -> str:
        """Store a file of any size, and return its key. Call it ahead of the step that uses it."""
        if file.key != self._just_added:
            for _ in self.adding_file(file):
                pass
        self._just_added = ""
        return file.key

    def adding_file(self, file: IncomingFile) -> Iterator[float]:
        """Store a file a piece at a time, and yield the share that is done after each."""
        for place, chunk in enumerate(chunks_of(file.open)):
            if self._chunk(file.key, place) != chunk:
                self._database.put(chunks, [{"picture": file.key, "place": place, "data": chunk}])
            yield place * CHUNK / file.size
        self._just_added = file.key

    def reader(self, key: str) -> FileReader:
        """Open a stored file for any thread to read and seek in. Close it when done."""
        database = self._database
        with closing(Database(database.path)) as apart:
            last = apart.rows(_LAST_CHUNK, key=key)
        if not last:
            raise Refusal(f"A file in {database.path} is damaged.")
        size = last[0][0] * CHUNK + last[0][1]
        return FileReader(key, size, lambda: database.path, lambda key: ())

    def keys(self) -> list[str]:
        return [row[0] for row in self._database.rows(sa.select(chunks.c.picture).distinct())]

    def used(self) -> set[str]:
        """Return the keys of the pictures that records refer to."""
        queries = (sa.select(column).distinct() for column in _file_columns())
        return {row[0] for query in queries for row in self._database.rows(query) if row[0]}

    def names_using(self, keys: Collection[str]) -> list[str]:
        """Return the names of the records that use those pictures."""
        queries = (
            sa.select(column.table.c.name, column.label("file")) for column in _file_columns()
        )
        rows = (row for query in queries for row in self._database.rows(query))
        return list(dict.fromkeys(row.name for row in rows if row.file in keys))

    def chunks(self, key: str) -> Iterator[bytes]:
        """Yield a picture's chunks, read one at a time so that no read holds up a write."""
        for place in count():
            chunk = self._chunk(key, place)
            if chunk is None:
                return
            yield chunk

    def is_whole(self, key: str) -> bool:
        """Return whether what is stored under a key still has that hash."""
        digest = hashlib.sha256()
        for chunk in self.chunks(key):
            digest.update(chunk)
        return digest.hexdigest() == key

    def read(self, key: str) -> bytes:
        """Return a picture's bytes, or refuse if it is missing or damaged."""
        data = b"".join(self.chunks(key))
        if key_of(data) == key:
            return data
        if names := self.names_using([key]):
            raise Refusal(describe_missing(names[:1]))
        raise Refusal(f"A picture in {self._database.path} is damaged.")

    def read_apart(self, key: str) -> bytes:
        """Read a picture on a connection of its own, as another thread must."""
        with closing(Database(self._database.path)) as database:
            return StoredFiles(database).read(key)

    def sweep(self) -> None:
        """Remove the pictures that neither a record nor an undo step refers to."""
        database = self._database
        self._just_added = ""
        with database.transaction():
            unused = set(self.keys()) - self.used()
            for row in database.rows(sa.select(schema.steps.c.pictures)):
                unused -= set(row.pictures)
            database.delete(chunks, unused)
        if unused:
            database.shrink()

    def _chunk(self, key: str, place: int) -> bytes | None:
        rows = self._database.rows(_CHUNK_AT, key=key, at=place)
        return rows[0][0] if rows else None
