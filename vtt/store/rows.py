"""Records to rows and back, through a cache."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

import msgspec
import sqlalchemy as sa

from vtt.records import Record
from vtt.store.database import Database
from vtt.store.schema import RECORDS

R = TypeVar("R", bound=Record)


class _Found:
    """The records that match a filter, kept up to date, since a scene can have many thousands."""

    def __init__(self, equal: Mapping[str, Any], records: Iterable[Record]) -> None:
        self._equal = equal
        self._by_id = {record.id: record for record in records}
        self._listed: tuple[Any, ...] | None = None
        self._in_order = True

    def listed(self) -> tuple[Any, ...]:
        """The same tuple until one of them changes."""
        if self._listed is None:
            if not self._in_order:
                self._by_id = dict(sorted(self._by_id.items()))
                self._in_order = True
            self._listed = tuple(self._by_id.values())
        return self._listed

    def note(self, record: Record, present: bool) -> None:
        if present and all(getattr(record, key) == value for key, value in self._equal.items()):
            if record.id not in self._by_id and record.id < next(reversed(self._by_id), 0):
                self._in_order = False
            self._by_id[record.id] = record
            self._listed = None
        elif self._by_id.pop(record.id, None):
            self._listed = None


class Rows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[int, Record] = {}
        self._found: dict[type[Record], dict[Any, _Found]] = defaultdict(dict)
        self._newest: dict[type[Record], dict[Any, tuple[Any, ...]]] = defaultdict(dict)
        self.written: set[type[Record]] = set()
        self._revisions: Counter[type[Record]] = Counter()

    def revision(self, kind: type[Record]) -> int:
        """Return a number that rises whenever any record of a kind may have changed."""
        return self._revisions[kind]

    def forget(self, kinds: Iterable[type[Record]] = RECORDS) -> None:
        gone = tuple(kinds)
        if gone:
            self._by_id = {key: r for key, r in self._by_id.items() if not isinstance(r, gone)}
        self._revisions.update(gone)
        for kind in gone:
            self._found.pop(kind, None)
            self._newest.pop(kind, None)

    def get(self, kind: type[R], record_id: int) -> R | None:
        if (record := self._by_id.get(record_id)) is None:
            table = RECORDS[kind]
            return next(iter(self._read(kind, sa.select(table).filter_by(id=record_id))), None)
        return record if isinstance(record, kind) else None

    def find(self, kind: type[R], /, **equal: Any) -> tuple[R, ...]:
        """Oldest first."""
        key = tuple(equal.items())
        if key not in self._found[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id)
            self._found[kind][key] = _Found(equal, self._read(kind, query))
        return self._found[kind][key].listed()

    def newest(
        self,
        kind: type[R],
        limit: int,
        below: int | None = None,
        words: tuple[str, ...] = (),
        **equal: Any,
    ) -> tuple[R, ...]:
        """With `words`, those whose field of that name has them all."""
        key = (limit, below, words, *equal.items())
        if key not in self._newest[kind]:
            table = RECORDS[kind]
            query = sa.select(table).filter_by(**equal).order_by(table.c.id.desc()).limit(limit)
            query = query if below is None else query.where(table.c.id < below)
            query = query.where(*(sa.func.instr(table.c.words, each) > 0 for each in words))
            self._newest[kind][key] = self._read(kind, query)
        return self._newest[kind][key]

    def put(self, records: Iterable[Record]) -> None:
        for kind, group in self._noted(records, present=True):
            rows = [msgspec.to_builtins(record, builtin_types=(bytes,)) for record in group]
            self._database.put(RECORDS[kind], rows)
            self._by_id.update((record.id, record) for record in group)

    def delete(self, records: Iterable[Record]) -> None:
        for kind, group in self._noted(records, present=False):
            self._database.delete(RECORDS[kind], (record.id for record in group))
            for record in group:
                self._by_id.pop(record.id, None)

    def _noted(
        self, records: Iterable[Record], present: bool
    ) -> Iterable[tuple[type[Record], list[Record]]]:
        groups = defaultdict(list)
        for record in records:
            groups[type(record)].append(record)
            for found in self._found[type(record)].values():
                found.note(record, present)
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
