"""One SQLite file: making it, recognising it, and transactions on it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from rules.errors import Refusal
from vtt.store import schema

_MAGIC = b"SQLite format 3\0"
_TROUBLES = {
    "SQLITE_BUSY": "is in use by another program",
    "SQLITE_FULL": "cannot be saved: the disk is full",
    "SQLITE_READONLY": "cannot be saved: it is read-only, or was moved while open",
    "SQLITE_CORRUPT": "is damaged",
    "SQLITE_NOTADB": "is damaged",
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = False
        address = f"{path.resolve().as_uri()}?mode=rw"
        self._engine = sa.create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(address, uri=True, isolation_level=None, timeout=2),
            poolclass=sa.NullPool,
        )
        sa.event.listen(self._engine, "begin", self._begin)
        with self._plain_errors():
            self._connection = self._engine.connect()

    @classmethod
    def create(cls, path: Path) -> Database:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            reason = "it already exists" if path.exists() else error.strerror
            raise Refusal(f"{path} was not made: {reason}.") from None
        database = cls(path)
        try:
            database._pragmas("auto_vacuum=INCREMENTAL", f"application_id={schema.APPLICATION_ID}")
            database._migrate()
            database._pragmas("foreign_keys=ON", "synchronous=FULL")
        except BaseException:
            database.close()
            path.unlink()
            raise
        return database

    @classmethod
    def open(cls, path: Path) -> Database:
        # Read by hand, so that SQLite never gets to touch a file that is not ours.
        try:
            with path.open("rb") as file:
                header = file.read(72)
        except OSError as error:
            raise Refusal(f"{path} cannot be opened: {error.strerror}.") from None
        if not header.startswith(_MAGIC) or header[68:] != schema.APPLICATION_ID.to_bytes(4):
            raise Refusal(f"{path} is not a Lantern Table campaign.")
        database = cls(path)
        try:
            database._pragmas("foreign_keys=ON", "synchronous=FULL", "trusted_schema=OFF")
            database._check()
        except BaseException:
            database.close()
            raise
        return database

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()

    def damaged(self) -> Refusal:
        return Refusal(f"{self.path} is damaged.")

    def rows(self, query: sa.Executable) -> Sequence[sa.Row[Any]]:
        with self._plain_errors():
            try:
                return self._connection.execute(query).all()
            finally:
                if not self._writing:
                    self._connection.rollback()

    def write(self, statement: sa.Executable, rows: Sequence[dict[str, Any]] | None = None) -> None:
        assert self._writing
        self._connection.execute(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Inside another transaction, this is part of it."""
        if self._writing:
            yield
            return
        self._writing = True
        try:
            with self._plain_errors(), self._connection.begin():
                yield
        finally:
            self._writing = False
            if self._driver.in_transaction:  # SQLite keeps it open when the commit itself fails
                self._driver.rollback()

    def version(self) -> int:
        """Changes when another program writes to the file."""
        return int(self.rows(sa.text("PRAGMA data_version"))[0][0])

    def recall(self, key: str) -> Any:
        found = self.rows(sa.select(schema.memory.c.value).where(schema.memory.c.key == key))
        return json.loads(found[0][0]) if found else None

    def remember(self, key: str, value: Any) -> None:
        with self.transaction():
            self.write(
                insert(schema.memory)
                .prefix_with("OR REPLACE")
                .values(key=key, value=json.dumps(value))
            )

    def faults(self) -> list[str]:
        found = [row[0] for row in self.rows(sa.text("PRAGMA integrity_check")) if row[0] != "ok"]
        orphans = {row[0] for row in self.rows(sa.text("PRAGMA foreign_key_check"))}
        return found + [f"Some {table} belong to something that is gone." for table in orphans]

    def shrink(self) -> None:
        with self._plain_errors():
            self._driver.executescript("PRAGMA incremental_vacuum")

    @property
    def _driver(self) -> sqlite3.Connection:
        driver = self._connection.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        return driver

    def _begin(self, connection: sa.Connection) -> None:
        # Sent by us, or schema changes would escape a rollback. Reads need no lock of their own.
        if self._writing:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _pragmas(self, *settings: str) -> None:
        with self._plain_errors():
            for setting in settings:
                self._driver.execute(f"PRAGMA {setting}")

    def _check(self) -> None:
        revisions = [
            row[0] for row in self.rows(sa.text("SELECT version_num FROM alembic_version"))
        ]
        if not revisions:
            raise self.damaged()
        if revisions != [schema.REVISION]:
            raise Refusal(f"{self.path} was saved by a newer Lantern Table. Update to open it.")
        # Pictures are nearly all of a file, and are checked against their hashes when read.
        for name in schema.metadata.tables.keys() - {schema.chunks.name}:
            if self.rows(sa.text(f"PRAGMA quick_check({name})"))[0][0] != "ok":
                raise self.damaged()

    def _migrate(self) -> None:
        """Foreign keys must still be off: with them on, rebuilding a table deletes its children."""
        from alembic import command, config  # slow to import, and seldom needed

        settings = config.Config(attributes={"connection": self._connection})
        location = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", location.replace("%", "%%"))
        with self.transaction():
            command.upgrade(settings, "head")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise self.damaged() from None
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
            trouble = _TROUBLES.get(code, f"could not be used ({cause})")
            raise Refusal(f"{self.path} {trouble}.") from error
