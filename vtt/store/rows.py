"""Records to rows and back, through a cache."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

import msgspec
import sqlalchemy as sa

from vtt.records.base import Record
from vtt.store.database import Database
from vtt.store.schema import RECORDS

R = TypeVar("R", bound=Record)


class _LiveQuery:
    """The records that match a filter, kept up to date, since a scene can have many thousands."""

    def __init__(self, equal: Mapping[str, Any], records: Iterable[Record]) -> None:
        self._equal = equal
        self._by_id = {record.id: record for record in records}
        self._listed: tuple[Any, ...] | None = None
        self._in_order = True

    def listed(self) -> tuple[Any, ...]:
        """Return them, the oldest first. It is the same tuple until one of them changes."""
        if self._listed is None:
            if not self._in_order:
                self._by_id = dict(sorted(self._by_id.items()))
                self._in_order = True
            self._listed = tuple(self._by_id.values())
        return self._listed

    def update(self, record: Record, present: bool) -> None:
        """Take in a record that has just been written, or deleted if not `present`."""
        if present and all(getattr(record, key) == value for key, value in self._equal.items()):
            if record.id not in self._by_id and record.id < next(reversed(self._by_id), 0):
                self._in_order = False
            self._by_id[record.id] = record
            self._listed = None
        elif self._by_id.pop(record.id, None):
            self._listed = None


class Rows:
    """Reads and writes records, and caches them and the answers to queries."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[int, Record] = {}
        self._queries: dict[type[Record], dict[Any, _LiveQuery]] = defaultdict(dict)
        self._newest: dict[type[Record], dict[Any, tuple[Any, ...]]] = defaultdict(dict)
        self.written: set[type[Record]] = set()  # to forget if the transaction fails
        self._revisions: Counter[type[Record]] = Counter()

    def revision(self, kind: type[Record]) -> int:
        """Return a number that rises whenever any record of a kind may have changed."""
        return self._revisions[kind]

    def forget(self, kinds: Iterable[type[Record]] = RECORDS) -> None:
        """Drop what is cached of those kinds."""
        kinds_gone = tuple(kinds)
        if kinds_gone:
            cached = self._by_id.values()
            self._by_id = {each.id: each for each in cached if not isinstance(each, kinds_gone)}
        self._revisions.update(kinds_gone)
        for kind in kinds_gone:
            self._queries.pop(kind, None)
            self._newest.pop(kind, None)

    def get(self, kind: type[R], record_id: int) -> R | None:
        record = self._by_id.get(record_id)
        if record is None:
            table = RECORDS[kind]
            return next(iter(self._read(kind, sa.select(table).filter_by(id=record_id))), None)
        return record if isinstance(record, kind) else None

    def find(self, kind: type[R], /, **equal: Any) -> tuple[R, ...]:
        """Return the records of a kind whose fields have those values, the oldest first."""
        key = tuple(equal.items())
        if key not in self._queries[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id)
            self._queries[kind][key] = _LiveQuery(equal, self._read(kind, query))
        return self._queries[kind][key].listed()

    def newest(
        self,
        kind: type[R],
        limit: int,
        below: int | None = None,
        words: tuple[str, ...] = (),
        **equal: Any,
    ) -> tuple[R, ...]:
        """Return up to `limit` records whose fields have those values, the newest first.

        `below` is an id to look below. `words` must all be in the record's field of that name.
        """
        key = (limit, below, words, *equal.items())
        if key not in self._newest[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id.desc()).limit(limit)
            if below is not None:
                query = query.where(table.c.id < below)
            query = query.where(*(sa.func.instr(table.c.words, each) > 0 for each in words))
            self._newest[kind][key] = self._read(kind, query)
        return self._newest[kind][key]

    def put(self, records: Iterable[Record]) -> None:
        for kind, group in self._note_writes(records, present=True):
            rows = [msgspec.to_builtins(record, builtin_types=(bytes,)) for record in group]
            self._database.put(RECORDS[kind], rows)
            self._by_id.update((record.id, record) for record in group)

    def delete(self, records: Iterable[Record]) -> None:
        for kind, group in self._note_writes(records, present=False):
            self._database.delete(RECORDS[kind], (record.id for record in group))
            for record in group:
                self._by_id.pop(record.id, None)

    def _note_writes(
        self, records: Iterable[Record], present: bool
    ) -> Iterable[tuple[type[Record], list[Record]]]:
        """Bring the cached queries up to date with records, and return those grouped by kind."""
        groups = defaultdict(list)
        for record in records:
            groups[type(record)].append(record)
            for query in self._queries[type(record)].values():
                query.update(record, present)
        for kind in groups:
            self._newest.pop(kind, None)
            self.written.add(kind)
            self._revisions[kind] += 1
        return groups.items()

    def _read(self, kind: type[R], query: sa.Executable) -> tuple[R, ...]:
        try:
            records = tuple(
                msgspec.convert(row._mapping, kind, str_keys=True)
                for row in self._database.rows(query)
            )
        except msgspec.ValidationError:
            raise self._database.damaged() from None
        # One object for each record, so that "unchanged" can be told by identity.
        return tuple(cast(R, self._by_id.setdefault(record.id, record)) for record in records)
