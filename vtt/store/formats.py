"""Opening a campaign of any format: this one as it is, an older one upgraded, a newer one not."""

from contextlib import closing
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from rules.errors import Refusal
from vtt.disk.scratch import can_be_changed
from vtt.disk.windows import may_be_held, patiently
from vtt.store import schema
from vtt.store.backups import BackupFolder
from vtt.store.database import Database
from vtt.store.files import header_of
from vtt.store.history import History

MIGRATIONS = Path(__file__).with_name("migrations")
_MOST_CHECKED = 20_000  # rows
_QUICK_CHECK = sa.text("SELECT * FROM pragma_quick_check(:name)")
_EMPTY_FILES: dict[Path, bytes] = {}  # by the migrations that make one, which so run only once


def create_tables(path: Path) -> None:
    """Make a campaign's tables in an empty file."""
    if empty := _EMPTY_FILES.get(MIGRATIONS):
        patiently(lambda: path.write_bytes(empty))
        return
    with closing(Database(path)) as database:
        database.pragmas(*schema.NEW_FILE_PRAGMAS)
        _migrate(database)
    _EMPTY_FILES[MIGRATIONS] = path.read_bytes()


def open_database(path: Path) -> Database:
    """Open a campaign's file, check it, and upgrade it after a backup if it is older."""
    try:
        header = patiently(lambda: header_of(path))
    except OSError as error:
        if may_be_held(error) and path.is_file():
            raise Refusal(
                f"{path} is open in another program, or this account may not read it."
            ) from None
        raise Refusal(f"{path} cannot be opened: {error.strerror}.") from None
    if header.stamp is None:
        raise Refusal(f"{path} is not a Lantern Table campaign.")
    is_read_only = not can_be_changed(path, wait=True)
    database = Database(path)
    database.is_read_only = is_read_only
    try:
        database.pragmas("trusted_schema=OFF")
        revision = _revision(database)
        _check_quickly(database)
        if revision != schema.REVISION:
            backups = BackupFolder.of(path)
            with backups.claimed(path):
                backups.take(path, upgrade=True)
                _migrate(database)
        database.pragmas(*schema.PLAY_PRAGMAS)
    except BaseException:
        database.close()
        raise
    return database


def back_up_before_upgrade(path: Path) -> None:
    """Keep a backup that is never thinned away. Refuses if the campaign is open elsewhere."""
    backups = BackupFolder.of(path)
    with backups.claimed(path):
        backups.take(path, upgrade=True)


def _revision(database: Database) -> str:
    """Return the number of a file's format, or refuse one that this version does not know."""
    found = database.rows(sa.text("SELECT version_num FROM alembic_version"))
    if len(found) != 1:
        raise database.damaged()
    revision = str(found[0][0])
    known = map(str, range(1, int(schema.REVISION) + 1))
    if revision not in known:
        raise Refusal(f"{database.path} was saved by a newer Lantern Table. Update to open it.")
    return revision


def _check_quickly(database: Database) -> None:
    """Refuse a file whose tables are damaged, leaving out pictures and very long tables.

    Those would make opening slow. Pictures are checked against their hashes when read, and the
    backup that follows reads everything, and tells of damage.
    """
    for (name,) in database.rows(sa.text("SELECT name FROM sqlite_master WHERE type = 'table'")):
        is_checked = name != schema.chunks.name and not database.rows(_row_beyond_checking(name))
        if is_checked and database.rows(_QUICK_CHECK, name=name)[0][0] != "ok":
            raise database.damaged()


@lru_cache(maxsize=64)
def _row_beyond_checking(table: str) -> sa.Executable:
    return sa.select(1).select_from(sa.table(table)).offset(_MOST_CHECKED).limit(1)


def _migrate(database: Database) -> None:
    """Bring a file's tables up to this format, in one transaction.

    Foreign keys must still be off: with them on, rebuilding a table deletes its children.
    """
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": database.connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with database.transaction():
        command.upgrade(settings, "head")
        # Undo steps hold records of the old format, which serve if fields were only added.
        history = History(database)
        if not history.fits_the_records():
            history.clear()
        if database.orphans():
            raise Refusal(f"{database.path} could not be upgraded, and is as it was.")
