"""Undo steps. Each holds the before and after of every record that it touched."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa

from vtt.records import Record
from vtt.store.database import Damaged, Database
from vtt.store.schema import RECORDS, steps

KEPT_STEPS = 1000
_KINDS = {str(table.name): kind for kind, table in RECORDS.items()}

# Built once: building a statement takes longer than running it.
_OLDEST = (
    sa.select(steps.c.id)
    .where(~steps.c.undone)
    .order_by(steps.c.id.desc())
    .offset(sa.bindparam("kept"))
    .limit(1)
)
_STALE = sa.select(steps.c.id).where(steps.c.undone | (steps.c.id <= _OLDEST.scalar_subquery()))
_NEXT = {
    undone: sa.select(steps.c.id, steps.c.label, steps.c.kind)
    .where(steps.c.undone == undone)
    .order_by(steps.c.id if undone else steps.c.id.desc())
    .limit(1)
    for undone in (False, True)
}


@dataclass(frozen=True, slots=True)
class Change:
    before: Record | None
    after: Record | None

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record is not None
        return record


@dataclass(frozen=True)
class UndoStep:
    id: int
    label: str
    kind: str


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, step: UndoStep, changes: Iterable[Change]) -> None:
        self._database.put(steps, [{**vars(step), "undone": False, **_packed(changes)}])
        self._forget(_STALE, kept=KEPT_STEPS)

    def extend_last(self, changes: Iterable[Change]) -> None:
        """Add changes to the step that undo would take back, if there is one."""
        if (step := self.next(undone=False)) is None:
            return
        row = self._database.rows(sa.select(steps).filter_by(id=step.id))[0]
        earlier = (Change(*pair) for pair in self._unpacked(row.changes))
        merged = {change.record.id: change for change in earlier}
        for change in changes:
            first = merged.get(change.record.id, change)
            merged[change.record.id] = Change(first.before, change.after)
        self._database.put(steps, [{**row._asdict(), **_packed(merged.values())}])

    def rewrite(self, convert: Callable[[Record], Record]) -> None:
        """Convert each record in every step, as after a change that is itself no step."""
        for row in self._database.rows(sa.select(steps)):
            pairs = self._unpacked(row.changes)
            converted = [[side and convert(side) for side in pair] for pair in pairs]
            if converted != pairs:
                changes = (Change(*pair) for pair in converted)
                self._database.put(steps, [{**row._asdict(), **_packed(changes)}])

    def next(self, undone: bool) -> UndoStep | None:
        """What redo would bring back if `undone`; else what undo would take back."""
        rows = self._database.rows(_NEXT[undone])
        return UndoStep(rows[0].id, rows[0].label, rows[0].kind) if rows else None

    def flip(self, step: UndoStep, undone: bool) -> list[Change]:
        """Marks a step, and gives the changes that make it so."""
        row = self._database.rows(sa.select(steps).filter_by(id=step.id))[0]
        self._database.put(steps, [{**row._asdict(), "undone": undone}])
        return [
            Change(*(reversed(pair) if undone else pair)) for pair in self._unpacked(row.changes)
        ]

    def fit_the_records(self) -> bool:
        """Return whether every step can be read as today's records with no field left over."""
        try:
            self.read_all()
        except (Damaged, KeyError):
            return False
        for row in self._database.rows(sa.select(steps.c.changes)):
            for name, *sides in msgspec.json.decode(zlib.decompress(row.changes)):
                known = set(_KINDS[name].__struct_fields__)
                if not all(known >= side.keys() for side in sides if side):
                    return False
        return True

    def read_all(self) -> None:
        for row in self._database.rows(sa.select(steps.c.changes)):
            self._unpacked(row[0])

    def _unpacked(self, blob: bytes) -> list[list[Record | None]]:
        try:
            return [
                [
                    None if side is None else msgspec.convert(side, _KINDS[name], str_keys=True)
                    for side in sides
                ]
                for name, *sides in msgspec.json.decode(zlib.decompress(blob))
            ]
        except (zlib.error, msgspec.MsgspecError):
            raise self._database.damaged() from None

    def clear(self) -> None:
        self._forget(sa.select(steps.c.id))

    def _forget(self, query: sa.Executable, **values: int) -> None:
        self._database.delete(steps, (row[0] for row in self._database.rows(query, **values)))


def _packed(changes: Iterable[Change]) -> dict[str, object]:
    """Return the columns of a step that hold its changes."""
    rows = [(str(RECORDS[type(c.record)].name), c.before, c.after) for c in changes]
    pictures = {getattr(record, "picture", None) for row in rows for record in row[1:]}
    return {
        "pictures": sorted(filter(None, pictures)),
        "changes": zlib.compress(msgspec.json.encode(rows), 1),
    }
