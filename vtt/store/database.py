"""One connection to a SQLite file, and transactions on it."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from rules.errors import Refusal
from vtt.disk import windows
from vtt.disk.scratch import can_be_changed
from vtt.media.files import IncomingFile
from vtt.store import schema, statements

T = TypeVar("T")

_WHY_UNSAVED = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "it is read-only",
    "SQLITE_CANTOPEN": "it or its folder cannot be written to",
    "SQLITE_IOERR": "the disk is full or has failed",
}
_JOURNAL_WAITS = 5  # times as long as for any other file
_MOST_CHECKED_WHOLE = 100_000_000  # bytes
_RECALL = "SELECT value FROM memory WHERE key = ?"
_CORRUPT = "SQLITE_CORRUPT", "SQLITE_NOTADB"

# One engine serves every file, since each engine would compile the same statements again.
_NEXT_ADDRESS = ContextVar[str]("address")  # of the file that this thread is about to open
_ENGINE = sa.create_engine(
    "sqlite://",
    creator=lambda: sqlite3.connect(_NEXT_ADDRESS.get(), uri=True, isolation_level=None, timeout=2),
    poolclass=sa.NullPool,
)


class Damaged(Refusal):
    """The refusal for a file whose content makes no sense."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged.")
        self.path = path


class Unsaved(Refusal):
    """The refusal for a file that takes no change at all, whatever the change is."""


@dataclass(frozen=True)
class Write:
    """Rows that are put into one table, or deleted from it.

    They are whole rows by their keys, so that playing it twice does no harm. Backups count on that.
    """

    table: sa.Table
    rows: Sequence[dict[str, Any]]
    gone: bool = False  # the rows are deleted


class Guard:
    """The hooks that a `Database` calls at each use of its file. Here they do nothing."""

    # Whether all changes go through `write` and `change`, and so can be made a second time.
    can_redo = False

    def look(self) -> None:
        """Check on the file before it is read."""

    def doubt(self) -> None:
        """Take note that something read from the file made no sense."""

    def recover(self, refusal: Refusal) -> bool:
        """Deal with a failed use of the file, and say whether it is worth trying again."""
        return False

    def hold(self, file: IncomingFile) -> None:
        """Take note of where a file that is being added can be read again."""

    def spares(self, key: str) -> list[IncomingFile]:
        """Return the copies of a stored file that lie outside the campaign, on any thread."""
        return []

    @contextmanager
    def writing(self, writes: list[Write]) -> Iterator[None]:
        """Surround a transaction. By its end, `writes` has all that it wrote."""
        yield


class Database:
    """A connection to a SQLite file, whose errors are refusals in plain words."""

    def __init__(self, path: Path) -> None:
        self.guard = Guard()
        self.stamp = 0  # every change puts a new one in the file's header
        self.path = path
        # SQLite silently opens a file only for reading if it cannot write to it at that moment.
        self.is_read_only = False
        self._writes: list[Write] | None = None  # of the open transaction, if there is one
        self._statements: list[Callable[[], object]] = []  # with which it made them
        self._connect(path)

    def reconnect(self, path: Path) -> None:
        """Go on with a new connection, to a file with the same content."""
        old = self.connection
        is_read_only = not can_be_changed(path, wait=True)
        self._connect(path)
        self.path = path
        self.is_read_only = is_read_only
        with suppress(sa.exc.DBAPIError):  # its handle may be dead
            old.close()
        self.pragmas(*schema.PLAY_PRAGMAS)

    def close(self) -> None:
        self.connection.close()

    def damaged(self) -> Refusal:
        """Return the refusal for content that makes no sense, and tell the guard of it."""
        self.guard.doubt()
        return Damaged(self.path)

    def rows(self, query: sa.Executable, **values: Any) -> Sequence[sa.Row[Any]]:
        """Return the rows of a query."""

        def read() -> Sequence[sa.Row[Any]]:
            try:
                return self.connection.execute(query, values).all()
            finally:
                if self._writes is None:
                    self.connection.rollback()

        return self._reading(read)

    def _value(self, sql: str, *values: object) -> Any:
        """Return the one value that a query finds, or None. It is for those of every step."""
        found = self._reading(lambda: self.driver.execute(sql, values).fetchall())
        return found[0][0] if found else None

    def _reading(self, read: Callable[[], T]) -> T:
        """Read from the file. Outside a transaction, the guard may have it tried again."""
        if self._writes is None:
            self.guard.look()
            try:
                with self.plain_errors():
                    return read()
            except Refusal as refusal:
                if not self.guard.recover(refusal):
                    raise
        with self.plain_errors():
            return read()

    def put(self, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
        """Insert rows, in the place of any with the same keys."""
        self.write([Write(table, rows)])

    def delete(self, table: sa.Table, keys: Iterable[object]) -> None:
        """Delete the rows that have those keys in their first column."""
        self.write([Write(table, [{"gone": key} for key in keys], gone=True)])

    def write(self, writes: Iterable[Write]) -> None:
        with self.transaction():
            assert self._writes is not None
            for each in writes:
                if not each.rows:
                    continue
                if each.gone:
                    deleting = statements.deleting(each.table.name, each.table.c[0].name)
                    self._run(partial(self.driver.executemany, deleting, each.rows))
                else:
                    rows = statements.for_driver(each.table, each.rows)
                    self._run(
                        partial(self.driver.executemany, statements.putting(each.table), rows)
                    )
                self._writes.append(each)

    def change(
        self, table: sa.Table, statement: sa.Executable, values: Sequence[dict[str, Any]]
    ) -> None:
        """Run a statement on rows that are too heavy to hold. The guard only hears that it ran."""
        if values:
            with self.transaction():
                assert self._writes is not None
                self._run(partial(self.connection.execute, statement, values))
                self._writes.append(Write(table, ()))

    def _run(self, statement: Callable[[], object]) -> None:
        statement()
        if self.guard.can_redo:
            self._statements.append(statement)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run a transaction, which stamps the file anew if it writes.

        Inside another transaction, this is part of it.
        """
        if self._writes is not None:
            yield
            return
        writes: list[Write] = []
        with self.guard.writing(writes):
            self._writes = writes
            stamp = self.stamp
            try:
                with self.plain_errors(), self._committing():
                    yield
                    if writes:
                        stamp = secrets.randbits(31)
                        self._run(partial(self.driver.execute, f"PRAGMA user_version={stamp}"))
                self.stamp = stamp
            finally:
                self._writes = None
                self._statements = []
                if self.driver.in_transaction:  # SQLite keeps it open when the commit fails
                    with self.plain_errors():
                        self.driver.rollback()

    @contextmanager
    def _committing(self) -> Iterator[None]:
        """Begin and commit, and make the changes again for as long as the journal is held.

        A commit is the removal of the journal, which Windows refuses while another program has
        that open. SQLite tries for 1.4 seconds, and then rolls back.
        """
        is_complete = False
        try:
            with self.connection.begin():
                yield
                is_complete = True
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            if not (is_complete and self._statements and _is_journal_held(error)):
                raise
            windows.patiently(self._redo, _JOURNAL_WAITS, is_held=_is_journal_still_held)

    def _redo(self) -> None:
        """Make the open transaction's changes again. Whole rows by key can be written twice."""
        self.driver.rollback()
        with self.connection.begin():
            for statement in self._statements:
                statement()

    def shrink(self, size: int) -> None:
        """Give unused pages back to the disk: up to twice the bytes that were just freed."""
        page = self.rows(sa.text("PRAGMA page_size"))[0][0]
        with self.guard.writing([]):
            self.pragmas(f"incremental_vacuum({2 * size // page})")

    def version(self) -> int:
        """Return a number that changes when another program writes to the file."""
        return int(self._value("PRAGMA data_version"))

    def recall(self, key: str) -> Any:
        """Return the value that was remembered under a key, or None."""
        text = self._value(_RECALL, key)
        return None if text is None else json.loads(text)

    def remember(self, key: str, value: Any) -> None:
        """Store a value under a key, outside the undo history.

        One that is there already is not written, which spares the wait for the disk.
        """
        text = json.dumps(value)
        with self.transaction():
            if self._value(_RECALL, key) != text:
                self.put(schema.memory, [{"key": key, "value": text}])

    def faults(self) -> list[str]:
        """Return what SQLite's own thorough checks find wrong with the file.

        A check is one read, for which a window's saves would wait. So in a large file it leaves
        out the stored files, which have their hashes.
        """
        checks = ["PRAGMA integrity_check"]
        if self.path.stat().st_size > _MOST_CHECKED_WHOLE:
            tables = (name for name in schema.metadata.tables if name != schema.chunks.name)
            checks = [f"PRAGMA integrity_check({name})" for name in tables]
        found = [row[0] for check in checks for row in self.rows(sa.text(check))]
        return [each for each in found if each != "ok"] + self.orphans()

    def orphans(self) -> list[str]:
        """Return a sentence for each table that has rows which refer to nothing."""
        tables = {row[0] for row in self.rows(sa.text("PRAGMA foreign_key_check"))}
        return [f"Some {table} belong to something that is gone." for table in tables]

    def pragmas(self, *settings: str) -> None:
        with self.plain_errors():
            self.driver.executescript("".join(f"PRAGMA {each};" for each in settings))

    @property
    def driver(self) -> sqlite3.Connection:
        driver = self.connection.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        return driver

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        """Turn SQLite's errors into refusals that the GM can understand."""
        try:
            yield
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise self.damaged() from None
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            cause, code = cause_of(error)
            if _is_journal_held(error):
                raise Unsaved(
                    f"{self.path} cannot be saved: another program, such as a virus scanner,"
                    " is holding its journal."
                ) from error
            if code in _WHY_UNSAVED and self._writes is not None:
                raise Unsaved(f"{self.path} cannot be saved: {_WHY_UNSAVED[code]}.") from error
            if code in _CORRUPT:
                raise self.damaged() from error
            if code == "SQLITE_BUSY":
                raise Refusal(f"{self.path} is in use by another program.") from error
            raise Refusal(f"{self.path} could not be used: {cause}.") from error

    def _connect(self, path: Path) -> None:
        _NEXT_ADDRESS.set(address(path, "rw"))
        with self.plain_errors():
            self.connection = _ENGINE.connect()
        sa.event.listen(self.connection, "begin", self._begin)

    def _begin(self, connection: sa.Connection) -> None:
        # Sent by us, or schema changes would escape a rollback. Reads need no lock of their own.
        if self._writes is not None:
            self.driver.execute("BEGIN IMMEDIATE")


def address(path: Path, mode: str) -> str:
    """Return the URI by which SQLite opens a file.

    Its host is empty, which is the only way that SQLite takes a Windows network share.
    """
    uri = path.resolve().as_uri()
    if not uri.startswith("file:///"):
        uri = uri.replace("//", "////", 1)
    return f"{uri}?mode={mode}"


def cause_of(error: BaseException) -> tuple[BaseException, str]:
    """Return SQLite's own error behind an exception, and the name of its kind."""
    cause = getattr(error, "orig", error)
    return cause, "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])


def _is_journal_held(error: BaseException) -> bool:
    cause, _ = cause_of(error)
    return windows.IS_WINDOWS and getattr(cause, "sqlite_errorname", "") == "SQLITE_IOERR_DELETE"


def _is_journal_still_held(error: BaseException) -> bool:
    """Say whether an error can come of a journal that a failed commit has left behind.

    It must be played back first. Its holder may forbid that, or another connection be trying it.
    """
    return _is_journal_held(error) or cause_of(error)[1] in ("SQLITE_CANTOPEN", "SQLITE_BUSY")


def code_of(refusal: Refusal) -> str:
    """Return the name of the SQLite error behind a refusal, or nothing if there was none."""
    return cause_of(refusal.__cause__)[1] if refusal.__cause__ else ""


def is_corrupt(refusal: Refusal, path: Path) -> bool:
    """Say whether SQLite found the structure of that file broken."""
    return isinstance(refusal, Damaged) and refusal.path == path and code_of(refusal) in _CORRUPT


def is_io_error(refusal: Refusal) -> bool:
    return code_of(refusal) == "SQLITE_IOERR"
