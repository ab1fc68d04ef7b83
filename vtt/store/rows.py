"""Records to rows and back, through a cache."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from vtt.records import Record
from vtt.store.database import Database
from vtt.store.schema import RECORDS

R = TypeVar("R", bound=Record)


def _upsert(table: sa.Table) -> sa.Insert:
    statement = insert(table)
    return statement.on_conflict_do_update(index_elements=["id"], set_=dict(statement.excluded))


_UPSERTS = {kind: _upsert(table) for kind, table in RECORDS.items()}


class Rows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[int, Record] = {}
        self._found: dict[type[Record], dict[Any, tuple[Any, ...]]] = defaultdict(dict)

    def forget(self) -> None:
        self._by_id.clear()
        self._found.clear()

    def get(self, kind: type[R], record_id: int) -> R | None:
        if (record := self._by_id.get(record_id)) is None:
            return next(iter(self.find(kind, id=record_id)), None)
        return record if isinstance(record, kind) else None

    def find(self, kind: type[R], **equal: Any) -> tuple[R, ...]:
        """Oldest first."""
        key = tuple(equal.items())
        if key not in self._found[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id)
            self._found[kind][key] = self._read(kind, query)
        return self._found[kind][key]

    def newest(
        self, kind: type[R], limit: int, below: int | None = None, **equal: Any
    ) -> tuple[R, ...]:
        key = (limit, below, *equal.items())
        if key not in self._found[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id.desc()).limit(limit)
            query = query if below is None else query.where(table.c.id < below)
            self._found[kind][key] = self._read(kind, query)
        return self._found[kind][key]

    def put(self, records: Iterable[Record]) -> None:
        for kind, group in self._by_kind(records):
            rows = [msgspec.to_builtins(record, builtin_types=(bytes,)) for record in group]
            self._database.write(_UPSERTS[kind], rows)
            self._by_id.update((record.id, record) for record in group)

    def delete(self, records: Iterable[Record]) -> None:
        for kind, group in self._by_kind(records):
            table = RECORDS[kind]
            statement = sa.delete(table).where(table.c.id == sa.bindparam("gone"))
            self._database.write(statement, [{"gone": record.id} for record in group])
            for record in group:
                self._by_id.pop(record.id, None)

    def _by_kind(self, records: Iterable[Record]) -> Iterable[tuple[type[Record], list[Record]]]:
        groups = defaultdict(list)
        for record in records:
            groups[type(record)].append(record)
        for kind in groups:
            self._found.pop(kind, None)
        return groups.items()

    def _read(self, kind: type[R], query: sa.Executable) -> tuple[R, ...]:
        try:
            records = tuple(
                msgspec.convert(row._mapping, kind, str_keys=True)
                for row in self._database.rows(query)
            )
        except msgspec.ValidationError:
            raise self._database.damaged() from None
        self._by_id.update((record.id, record) for record in records)
        return records
