"""Finds damage that SQLite itself would not notice, in a file that is being played."""

from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from rules.errors import Cancelled
from vtt.disk.scratch import scratch_folder
from vtt.media.pictures import Watch
from vtt.store import schema
from vtt.store.backups import Backup
from vtt.store.database import Damaged, Database, Write, address
from vtt.store.stored_files import StoredFiles

_TABLES = [str(each.name) for each in schema.metadata.sorted_tables if each is not schema.chunks]


def verify(
    path: Path,
    copy: Path,
    base: Backup,
    since: Sequence[Write],
    files: Collection[str],
    watch: Watch,
) -> None:
    """Raise `Damaged` unless a campaign holds just what a backup and the writes since it hold.

    `copy` has the campaign's tables as they were after those writes. Of its stored files, those
    with these keys are checked.
    """
    if not (_has_rows(copy, base, since) and _is_sound(path, files, watch)):
        raise Damaged(path)


def _has_rows(copy: Path, base: Backup, since: Sequence[Write]) -> bool:
    """Return whether a copy has just the rows of a backup with those writes played over it."""
    with scratch_folder(copy.parent) as folder:
        base.unpack(folder / "expected")
        with closing(Database(folder / "expected")) as expected, expected.plain_errors():
            expected.write(each for each in since if each.table is not schema.chunks)
            expected.driver.execute("ATTACH ? AS found", [address(copy, "ro")])
            return not any(_differs(expected, table) for table in _TABLES)


def _differs(database: Database, table: str) -> bool:
    """Return whether a table differs from its namesake in the attached file."""
    for one, other in (("main", "found"), ("found", "main")):
        only_in_one = f"SELECT * FROM {one}.{table} EXCEPT SELECT * FROM {other}.{table}"
        if database.rows(sa.text(f"SELECT 1 FROM ({only_in_one}) LIMIT 1")):
            return True
    return False


def _is_sound(path: Path, files: Collection[str], watch: Watch) -> bool:
    """Check the indexes and the files, which a copy of the tables does not read."""
    check = sa.text("SELECT * FROM pragma_integrity_check(:table)")
    with closing(Database(path)) as database:
        database.pragmas("busy_timeout=60000")
        if any(database.rows(check, table=table)[0][0] != "ok" for table in _TABLES):
            return False
        for key in files:
            if not watch(1):
                raise Cancelled
            if not StoredFiles(database).is_whole(key, watch):
                return False
    return True
