"""Records to rows and back, through a cache."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, cast

import msgspec
import sqlalchemy as sa

from vtt.records.base import Record
from vtt.records.log import LogEntry
from vtt.store.database import Database
from vtt.store.schema import RECORDS

R = TypeVar("R", bound=Record)
# Told at once of records of a kind that are written, and whether they are gone. With None for the
# records, any of that kind may have changed, as after a step that failed.
Watcher = Callable[[type[Record], Sequence[Record] | None, bool], None]

_MOST_NEWEST_KEPT = 200
MOST_ENTRIES_KEPT = 250  # of the log, which is the one kind that grows all night


class _LiveQuery:
    """The records that match a filter, kept up to date, since a scene can have many thousands."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._by_id = {record.id: record for record in records}
        self._in_order = True
        self.listed: tuple[Any, ...] | None = None  # the same tuple until one of them changes

    def list_anew(self) -> tuple[Any, ...]:
        """Return them, the oldest first."""
        if not self._in_order:
            self._by_id = dict(sorted(self._by_id.items()))
            self._in_order = True
        self.listed = tuple(self._by_id.values())
        return self.listed

    def put(self, record: Record) -> None:
        if record.id not in self._by_id and record.id < next(reversed(self._by_id), 0):
            self._in_order = False
        self._by_id[record.id] = record
        self.listed = None

    def remove(self, record: Record) -> None:
        if self._by_id.pop(record.id, None):
            self.listed = None


class _Newest:
    """The newest few records that match a filter, kept up to date as more are written."""

    def __init__(self, limit: int, equal: Mapping[str, Any], listed: tuple[Any, ...]) -> None:
        self._limit = limit
        self._equal = equal
        self.listed = listed

    def follow(self, record: Record, gone: bool) -> bool:
        """Take in a record that was written. Return False if only the file can say what follows."""
        is_full = len(self.listed) == self._limit
        others = [each for each in self.listed if each.id != record.id]
        if not gone and all(getattr(record, key) == value for key, value in self._equal.items()):
            ordered = sorted([record, *others], key=attrgetter("id"), reverse=True)
            self.listed = tuple(ordered[: self._limit])
        elif len(others) < len(self.listed):
            self.listed = tuple(others)
            return not is_full
        return True


class Rows:
    """Reads and writes records, and caches them and the answers to queries."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.by_id: dict[int, Record] = {}  # all that were read or written, but for old log entries
        self._entry_ids: dict[int, None] = {}  # of the log entries in it, in the order of coming
        self.watchers: list[Watcher] = []
        # By the kind, followed by each field of the filter with its value.
        self._queries: dict[tuple[Any, ...], _LiveQuery] = {}
        self._filters: dict[type[Record], set[tuple[str, ...]]] = defaultdict(set)  # their fields
        self._newest: dict[type[Record], dict[Any, _Newest]] = defaultdict(dict)
        self.written: set[type[Record]] = set()  # to forget if the transaction fails
        self._revisions: Counter[type[Record]] = Counter()

    def revision(self, kind: type[Record]) -> int:
        """Return a number that rises whenever any record of a kind may have changed."""
        return self._revisions[kind]

    def forget(self, kinds: Iterable[type[Record]] = RECORDS) -> None:
        """Drop what is cached of those kinds."""
        gone = set(kinds)
        if not gone:
            return
        self.by_id = {key: each for key, each in self.by_id.items() if type(each) not in gone}
        self._queries = {key: each for key, each in self._queries.items() if key[0] not in gone}
        self._revisions.update(gone)
        for kind in gone:
            self._newest.pop(kind, None)
            for watcher in self.watchers:
                watcher(kind, None, False)

    def get(self, kind: type[R], record_id: int) -> R | None:
        record = self.by_id.get(record_id)
        if record is not None:
            return record if isinstance(record, kind) else None
        if (kind,) in self._queries:  # all of the kind have been read
            return None
        return next(iter(self._read(kind, _select(kind, ("id",)), id=record_id)), None)

    def find(self, kind: type[R], /, **equal: Any) -> tuple[R, ...]:
        """Return the records of a kind whose fields have those values, the oldest first."""
        key = (kind, *equal.items())
        query = self._queries.get(key)
        if query is None:
            fields = tuple(equal)
            self._filters[kind].add(fields)
            query = _LiveQuery(self._read(kind, _select(kind, fields), **equal))
            self._queries[key] = query
        return query.list_anew() if query.listed is None else query.listed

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
        key = (limit, *equal.items())
        is_kept = below is None and not words and limit <= _MOST_NEWEST_KEPT
        if is_kept and key in self._newest[kind]:
            return self._newest[kind][key].listed
        table = RECORDS[kind]
        query = _select_newest(kind, tuple(equal))
        if below is not None:
            query = query.where(table.c.id < below)
        if words:
            query = query.where(*(sa.func.instr(table.c.words, each) > 0 for each in words))
        values = {"limit": limit, **equal}
        ids = [row.id for row in self._database.rows(query, **values)]
        if all(each in self.by_id for each in ids):
            found = tuple(cast(R, self.by_id[each]) for each in ids)
        else:
            found = self._read(kind, query.with_only_columns(table), **values)
        if is_kept:
            self._newest[kind][key] = _Newest(limit, equal, found)
        return found

    def put(self, records: Iterable[Record]) -> None:
        for kind, group in _by_kind(records):
            self._note_writes(kind, group, gone=False)
            self._database.put(RECORDS[kind], [msgspec.structs.asdict(each) for each in group])

    def delete(self, records: Iterable[Record]) -> None:
        for kind, group in _by_kind(records):
            self._note_writes(kind, group, gone=True)
            self._database.delete(RECORDS[kind], (record.id for record in group))

    def _note_writes(self, kind: type[Record], records: list[Record], gone: bool) -> None:
        """Bring all that is cached up to date with records of one kind."""
        self.written.add(kind)
        self._revisions[kind] += 1
        self._newest[kind] = {
            key: newest
            for key, newest in self._newest[kind].items()
            if len(records) <= _MOST_NEWEST_KEPT
            and all(newest.follow(each, gone) for each in records)
        }
        for record in records:
            before = self.by_id.pop(record.id, None)
            for fields in self._filters[kind]:
                old = self._query_with(before, fields) if before else None
                new = None if gone else self._query_with(record, fields)
                if old and old is not new:
                    old.remove(record)
                if new:
                    new.put(record)
            if not gone:
                self.by_id[record.id] = record
        self._drop_old_entries(kind, records)
        for watcher in self.watchers:
            watcher(kind, records, gone)

    def _query_with(self, record: Record, fields: tuple[str, ...]) -> _LiveQuery | None:
        """Return the query on those fields that a record matches, if it has been asked."""
        return self._queries.get((type(record), *[(key, getattr(record, key)) for key in fields]))

    def _read(self, kind: type[R], query: sa.Executable, /, **values: Any) -> tuple[R, ...]:
        rows = self._database.rows(query, **values)
        names = [str(name) for name in rows[0]._fields] if rows else []
        try:
            records = [
                msgspec.convert(dict(zip(names, row, strict=True)), kind, str_keys=True)
                for row in rows
            ]
        except msgspec.ValidationError:
            raise self._database.damaged() from None
        # One object for each record, so that "unchanged" can be told by identity.
        found = tuple(cast(R, self.by_id.setdefault(record.id, record)) for record in records)
        self._drop_old_entries(kind, found[::-1])
        return found

    def _drop_old_entries(self, kind: type[Record], fresh: Sequence[Record]) -> None:
        """Keep the cached log entries within their bound, given those that have just come.

        None goes once `find` has been asked for entries, since its answers are kept up by id.
        """
        if kind is LogEntry and not self._filters[kind]:
            self._entry_ids.update(dict.fromkeys(each.id for each in fresh))
            for entry_id in list(self._entry_ids)[:-MOST_ENTRIES_KEPT]:
                del self._entry_ids[entry_id]
                self.by_id.pop(entry_id, None)


def _by_kind(records: Iterable[Record]) -> Iterable[tuple[type[Record], list[Record]]]:
    groups = defaultdict(list)
    for record in records:
        groups[type(record)].append(record)
    return groups.items()


@cache  # building a statement takes longer than running it
def _select(kind: type[Record], fields: tuple[str, ...]) -> sa.Select[Any]:
    """Return the query for the records whose fields have the values that are given with it."""
    table = RECORDS[kind]
    tests = (table.c[key].is_not_distinct_from(sa.bindparam(key)) for key in fields)
    return sa.select(table).where(*tests).order_by(table.c.id)


@cache
def _select_newest(kind: type[Record], fields: tuple[str, ...]) -> sa.Select[Any]:
    """Return the same for the ids of the newest, up to a `limit`."""
    key = RECORDS[kind].c.id
    query = _select(kind, fields).with_only_columns(key).order_by(None).order_by(key.desc())
    return query.limit(sa.bindparam("limit"))
