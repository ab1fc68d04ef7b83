"""Pictures inside the campaign: immutable chunks, keyed by the picture's hash."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count, takewhile

import sqlalchemy as sa

from rules.errors import Refusal
from vtt.pictures import key_of
from vtt.store import schema
from vtt.store.database import Database
from vtt.store.schema import chunks

CHUNK = 1 << 20
_CHUNKS_A_COMMIT = 8


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, data: bytes, key: str = "") -> str:
        """In short transactions of its own, ahead of the operation that will use the picture."""
        key = key or key_of(data)
        for _ in self.adding(key, data):
            pass
        return key

    def adding(self, key: str, data: bytes) -> Iterator[int]:
        """Pauses after each transaction. What is there already is not written again."""
        stored = self._database.rows(sa.select(chunks.c.place).where(chunks.c.picture == key))
        places = sorted(set(range(-(-len(data) // CHUNK))) - {row[0] for row in stored})
        for first in range(0, len(places), _CHUNKS_A_COMMIT):
            rows = [
                {"picture": key, "place": at, "data": memoryview(data)[at * CHUNK :][:CHUNK]}
                for at in places[first : first + _CHUNKS_A_COMMIT]
            ]
            self._database.put(chunks, rows)
            yield first

    def keys(self) -> list[str]:
        return [row[0] for row in self._database.rows(sa.select(chunks.c.picture).distinct())]

    def chunks(self, key: str) -> Iterator[bytes]:
        """One at a time, so that no read holds up a write."""
        query = sa.select(chunks.c.data).where(chunks.c.picture == key)
        found = (self._database.rows(query.where(chunks.c.place == place)) for place in count())
        return (rows[0][0] for rows in takewhile(bool, found))

    def read(self, key: str) -> bytes:
        data = b"".join(self.chunks(key))
        if key_of(data) != key:
            raise Refusal(f"A picture in {self._database.path} is damaged.")
        return data

    def read_apart(self, key: str) -> bytes:
        """For another thread, on a connection of its own."""
        with closing(Database(self._database.path)) as database:
            return Pictures(database).read(key)

    def sweep(self) -> None:
        """Removes the pictures that neither a record nor an undo step refers to."""
        database = self._database
        with database.transaction():
            unused = set(self.keys())
            for table in schema.RECORDS.values():
                if "picture" in table.c:
                    unused -= {row[0] for row in database.rows(sa.select(table.c.picture))}
            for row in database.rows(sa.select(schema.steps.c.pictures)):
                unused -= set(row[0])
            database.delete(chunks, unused)
        if unused:
            database.pragmas("incremental_vacuum")
