"""Undo steps. Each holds the before and after of every record that it touched."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from vtt.records.base import Record, file_fields, files_of
from vtt.store.database import Damaged, Database
from vtt.store.schema import RECORDS, steps

KEPT_STEPS = 1000
_KINDS = {str(table.name): kind for kind, table in RECORDS.items()}

# Built once: building a statement takes longer than running it.
_ALL = sa.select(steps.c.id, steps.c.label, steps.c.kind, steps.c.undone).order_by(steps.c.id)
_ONE = sa.select(steps).where(steps.c.id == sa.bindparam("id"))


@dataclass(frozen=True, slots=True)
class Change:
    """One record before and after a step. A side is None where the record does not exist."""

    before: Record | None
    after: Record | None

    @property
    def record(self) -> Record:
        """The record as it is now, or as it last was if it is gone."""
        record = self.after or self.before
        assert record is not None
        return record

    def converted(self, convert: Callable[[Record], Record]) -> "Change":
        before = convert(self.before) if self.before else None
        after = convert(self.after) if self.after else None
        return Change(before, after)


@dataclass(frozen=True)
class UndoStep:
    """A step of the history, without its changes."""

    id: int
    label: str
    kind: str  # empty, unless the operation that made it must know it again


class History:
    """The undo steps that are kept in a campaign's file."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._stacks: tuple[list[UndoStep], list[UndoStep]] | None = None

    def forget(self) -> None:
        """Drop what is cached, since the file may hold other steps."""
        self._stacks = None

    def _stack(self, undone: bool) -> list[UndoStep]:
        """Return the steps that are undone, or else those that are not. The next one is last."""
        if self._stacks is None:
            stacks: tuple[list[UndoStep], list[UndoStep]] = [], []
            for row in self._database.rows(_ALL):
                stacks[row.undone].append(UndoStep(row.id, row.label, row.kind))
            stacks[True].reverse()
            self._stacks = stacks
        return self._stacks[undone]

    def add(self, step: UndoStep, changes: Iterable[Change]) -> None:
        """Store a new step, and delete those that are undone or too old."""
        done = self._stack(undone=False)
        undone = self._stack(undone=True)
        done.append(step)
        self._database.put(steps, [{**vars(step), "undone": False, **_packed(changes)}])
        self._database.delete(steps, (each.id for each in (*done[:-KEPT_STEPS], *undone)))
        del done[:-KEPT_STEPS]
        undone.clear()

    def extend_last(self, changes: Iterable[Change]) -> None:
        """Add changes to the step that undo would take back, if there is one."""
        step = self.next(undone=False)
        if step is None:
            return
        row = self._row_of(step)
        merged = {change.record.id: change for change in self._unpacked(row.changes)}
        for change in changes:
            first = merged.get(change.record.id, change)
            merged[change.record.id] = Change(first.before, change.after)
        self._database.put(steps, [{**row._asdict(), **_packed(merged.values())}])

    def rewrite(self, convert: Callable[[Record], Record]) -> None:
        """Convert each record in every step, as after a change that is itself no step."""
        for row in self._database.rows(sa.select(steps)):
            changes = self._unpacked(row.changes)
            converted = [change.converted(convert) for change in changes]
            if converted != changes:
                self._database.put(steps, [{**row._asdict(), **_packed(converted)}])

    def next(self, undone: bool) -> UndoStep | None:
        """Return the step that redo would bring back if `undone`, else the one for undo."""
        stack = self._stack(undone)
        return stack[-1] if stack else None

    def extendable(self) -> UndoStep | None:
        """Return the last step if changes may join it, which is while nothing waits for redo."""
        return None if self.next(undone=True) else self.next(undone=False)

    def mark(self, step: UndoStep, undone: bool) -> list[Change]:
        """Mark the `next` step as undone or as done again. Return the changes that make it so."""
        row = self._row_of(step)
        self._stack(undone).append(self._stack(not undone).pop())
        self._database.put(steps, [{**row._asdict(), "undone": undone}])
        changes = self._unpacked(row.changes)
        if undone:
            return [Change(before=change.after, after=change.before) for change in changes]
        return changes

    def fits_the_records(self) -> bool:
        """Return whether every step can be read as today's records with no field left over."""
        try:
            self.read_all()
        except (Damaged, KeyError):
            return False
        for row in self._database.rows(sa.select(steps.c.changes)):
            for table_name, *sides in msgspec.json.decode(zlib.decompress(row.changes)):
                known = set(_KINDS[table_name].__struct_fields__)
                if not all(known >= side.keys() for side in sides if side):
                    return False
        return True

    def read_all(self) -> None:
        """Read every step, and refuse if one is damaged."""
        for row in self._database.rows(sa.select(steps.c.changes)):
            self._unpacked(row.changes)

    def clear(self) -> None:
        self.forget()
        self._database.delete(steps, (row.id for row in self._database.rows(_ALL)))

    def _row_of(self, step: UndoStep) -> sa.Row[Any]:
        return self._database.rows(_ONE, id=step.id)[0]

    def _unpacked(self, blob: bytes) -> list[Change]:
        try:
            return [
                Change(_as_record(table_name, before), _as_record(table_name, after))
                for table_name, before, after in msgspec.json.decode(zlib.decompress(blob))
            ]
        except (zlib.error, msgspec.MsgspecError):
            raise self._database.damaged() from None


def _as_record(table_name: str, fields: dict[str, Any] | None) -> Record | None:
    if fields is None:
        return None
    return msgspec.convert(fields, _KINDS[table_name], str_keys=True)


def _packed(changes: Iterable[Change]) -> dict[str, object]:
    """Return the columns of a step that hold its changes, and the stored files that they use."""
    rows = []
    files: set[str] = set()
    for change in changes:
        kind = type(change.record)
        rows.append((str(RECORDS[kind].name), change.before, change.after))
        if file_fields(kind):
            for record in filter(None, (change.before, change.after)):
                files.update(files_of(record))
    return {"pictures": sorted(files), "changes": zlib.compress(msgspec.json.encode(rows), 1)}
