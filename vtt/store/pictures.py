"""Pictures inside the campaign: immutable chunks, keyed by the picture's hash."""

import hashlib

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from rules.errors import Refusal
from vtt.store import schema
from vtt.store.database import Database
from vtt.store.schema import chunks

_CHUNK = 1 << 20
_CHUNKS_A_COMMIT = 16


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, data: bytes) -> str:
        """In short transactions of its own, ahead of the operation that will use the picture."""
        key = hashlib.sha256(data).hexdigest()
        places = range(-(-len(data) // _CHUNK))
        for first in places[::_CHUNKS_A_COMMIT]:
            rows = [
                {
                    "picture": key,
                    "place": place,
                    "data": data[place * _CHUNK : (place + 1) * _CHUNK],
                }
                for place in places[first : first + _CHUNKS_A_COMMIT]
            ]
            with self._database.transaction():
                self._database.write(insert(chunks).on_conflict_do_nothing(), rows)
        return key

    def read(self, key: str) -> bytes:
        query = sa.select(chunks.c.data).where(chunks.c.picture == key).order_by(chunks.c.place)
        data = b"".join(row[0] for row in self._database.rows(query))
        if hashlib.sha256(data).hexdigest() != key:
            raise Refusal(f"A picture in {self._database.path} is damaged.")
        return data

    def sweep(self) -> None:
        """Removes the pictures that neither a record nor an undo step refers to."""
        database = self._database
        with database.transaction():
            unused = {row[0] for row in database.rows(sa.select(chunks.c.picture).distinct())}
            for table in schema.RECORDS.values():
                if "picture" in table.c:
                    unused -= {row[0] for row in database.rows(sa.select(table.c.picture))}
            for row in database.rows(sa.select(schema.steps.c.pictures)):
                unused -= set(row[0])
            if unused:
                database.write(sa.delete(chunks).where(chunks.c.picture.in_(unused)))
        if unused:
            database.shrink()
