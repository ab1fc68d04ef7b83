"""The one way to change anything: a step is a transaction, an undo step and one notice."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from rules.combat.turn_requests import RunAction
from rules.errors import Refusal
from rules.sheets.lazy import lazy
from vtt.records.base import OnScene, Record
from vtt.records.log import LogEntry
from vtt.store.database import Database
from vtt.store.history import Change, History, UndoStep
from vtt.store.rows import Rows
from vtt.store.schema import RECORDS

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Notice:
    """What listeners are told after a step, an undo or a redo: the records that it changed."""

    label: str
    changes: tuple[Change, ...]
    step_id: int | None = None
    replayed: bool = False  # the changes are that step being undone or redone
    undone: bool = False  # it is the first of those
    is_aside: bool = False  # nothing else depends on these records

    @lazy
    def _kinds(self) -> set[type[Record]]:
        return {type(change.record) for change in self.changes}

    def touches(self, *kinds: type[Record]) -> bool:
        return any(issubclass(each, kinds) for each in self._kinds)

    def touched(self, kind: type[R]) -> list[R]:
        """Return the changed records of a kind, as they are now, or last were if they are gone."""
        if not self.touches(kind):
            return []
        records = (change.record for change in self.changes)
        return [record for record in records if isinstance(record, kind)]


class Edit:
    """A step in progress. Its writes are visible to reads at once."""

    def __init__(self, rows: Rows, next_id: int, label: str) -> None:
        self.label = label
        self.next_id = next_id
        self.set_off: list[RunAction] = []  # conditions' actions that it has yet to play
        self.spawned: list[int] = []  # ids of the creatures' tokens that its actions have made
        self._first_id = next_id
        self._rows = rows
        self._changes: dict[int, Change] = {}
        self._listed: tuple[Change, ...] | None = ()  # until the next write

    @property
    def changes(self) -> tuple[Change, ...]:
        if self._listed is None:
            self._listed = tuple(
                each for each in self._changes.values() if each.before != each.after
            )
        return self._listed

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def add(self, *records: Record) -> None:
        """Write new records."""
        for record in records:
            # Undo does not remove an entry from the log: it leaves it there, marked undone.
            absent = replace(record, undone=True) if isinstance(record, LogEntry) else None
            self._note_change(record, absent, record)
        self._rows.put(records)

    def put(self, *records: Record) -> None:
        """Write records in the place of those with the same ids, if there are any."""
        for record in records:
            is_new = record.id >= self._first_id and record.id not in self._changes
            before = None if is_new else self._rows.get(type(record), record.id)
            self._note_change(record, before, record)
        self._rows.put(records)

    def delete(self, *records: Record) -> None:
        for record in records:
            self._note_change(record, self._rows.get(type(record), record.id), None)
        self._rows.delete(records)

    def _note_change(self, record: Record, before: Record | None, after: Record | None) -> None:
        self._listed = None
        earlier = self._changes.get(record.id)
        self._changes[record.id] = Change(earlier.before if earlier else before, after)


class Editor:
    """Reads a campaign's records, and changes them in steps that can be undone."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.history = History(database)
        self.listeners: list[Callable[[Notice], None]] = []
        self._rows = Rows(database)
        self._edit: Edit | None = None
        self._version = database.version()
        self.find = self._rows.find
        self.newest = self._rows.newest
        self.revision = self._rows.revision
        self.watch_writes = self._rows.watchers.append

    def maybe(self, kind: type[R], record_id: int | None) -> R | None:
        """Return the record with that id, or None if there is none."""
        return None if record_id is None else self._rows.get(kind, record_id)

    def get(self, kind: type[R], record_id: int) -> R:
        """Return the record with that id, or refuse if it is gone."""
        record = self._rows.by_id.get(record_id)
        if type(record) is kind:
            return record
        record = self._rows.get(kind, record_id)
        if record is None:
            raise Refusal(f"That {kind.__name__.lower()} is no longer in the campaign.")
        return record

    def records_on(self, scene_id: int) -> list[OnScene]:
        """Return the records of every kind that lie on a scene."""
        kinds = (kind for kind in RECORDS if issubclass(kind, OnScene))
        return [record for kind in kinds for record in self.find(kind, scene_id=scene_id)]

    @contextmanager
    def step(self, label: str, kind: str = "") -> Iterator[Edit]:
        """Make changes as one transaction and one undo step, which the GM knows by `label`.

        Inside another step, this is part of it, and names it if it has no label. A step that
        changes nothing leaves no trace. `kind` is stored with the step, to know it again by.
        """

        def add_to_history(edit: Edit) -> int:
            step = UndoStep(edit.new_id(), edit.label, kind)
            self.history.add(step, edit.changes)
            return step.id

        with self._editing(label, add_to_history) as edit:
            yield edit

    @contextmanager
    def addendum(self) -> Iterator[Edit]:
        """Make changes that join the last step, and are undone with it."""
        with self._editing("", lambda edit: self.history.extend_last(edit.changes)) as edit:
            yield edit

    @contextmanager
    def unrecorded(self) -> Iterator[Edit]:
        """Make changes that cannot be undone. The caller must keep the history in step."""
        with self._editing("", lambda edit: None) as edit:
            yield edit

    @contextmanager
    def aside(self) -> Iterator[Edit]:
        """Change records of a kind that no step touches, with no reactions and no undo."""
        with self._editing("", lambda edit: None, is_aside=True) as edit:
            yield edit

    @contextmanager
    def _editing(
        self, label: str, record: Callable[[Edit], int | None], is_aside: bool = False
    ) -> Iterator[Edit]:
        """Run one transaction. `record` puts it in the history, and gives a new step's id."""
        if self._edit is not None:
            self._edit.label = self._edit.label or label
            yield self._edit
            return
        with self._transaction():
            edit = Edit(self._rows, self.database.recall("next_id") or 1, label)
            self._edit = edit
            try:
                yield edit
                if not is_aside:
                    self._complete(edit)
            finally:
                self._edit = None
            changes = edit.changes
            if changes:
                step_id = record(edit)
                self.database.remember("next_id", edit.next_id)
        if changes:
            self._announce(Notice(edit.label, changes, step_id, is_aside=is_aside))

    def _complete(self, edit: Edit) -> None:
        """Add what follows from any step, as part of it. A subclass fills this in."""

    def undo(self) -> Notice | None:
        return self._undo_or_redo(undo=True)

    def redo(self) -> Notice | None:
        return self._undo_or_redo(undo=False)

    def _undo_or_redo(self, undo: bool) -> Notice | None:
        with self._transaction():
            step = self.history.next(undone=not undo)
            if step is None:
                return None
            changes = self.history.mark(step, undone=undo)
            self._rows.put(change.after for change in changes if change.after)
            self._rows.delete(change.record for change in changes if change.after is None)
        notice = Notice(step.label, tuple(changes), step.id, replayed=True, undone=undo)
        self._announce(notice)
        return notice

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Run a transaction, and drop cached records that it finds or leaves out of date."""
        try:
            with self.database.transaction():
                # The command line may have written meanwhile; never build on a stale record.
                version = self.database.version()
                if version != self._version:
                    self._version = version
                    self._rows.forget()
                    self.history.forget()
                self._rows.written.clear()
                yield
        except BaseException:
            self._rows.forget(self._rows.written)
            self.history.forget()
            raise

    def _announce(self, notice: Notice) -> None:
        for listener in list(self.listeners):
            listener(notice)
