"""Writes a campaign in play to a new file, when its own is lost or takes no changes."""

import sqlite3
from contextlib import closing
from pathlib import Path

from rules.errors import Refusal
from vtt.store import spare_files
from vtt.store.backups import Backup
from vtt.store.copier import Copier
from vtt.store.database import Database
from vtt.store.file_uses import FileUse
from vtt.store.files import header_of, new_file
from vtt.store.shared_files import SharedFiles
from vtt.store.watched_file import WatchedFile


def write_anew(
    path: Path, base: Backup | None, database: Database, file: WatchedFile, copier: Copier
) -> list[FileUse]:
    """Write the campaign from its open file, or else from that backup and the writes since.

    Return the uses of the stored files that are lost.
    """
    if not _backup_is_quicker(file, copier) and _copy_open_file(path, base, database, file):
        return []
    if base is None:
        raise Refusal("Its content is gone. See File > Restore a backup.")
    return base.restore(path, copier.writes, in_play=copier.spares)


def _backup_is_quicker(file: WatchedFile, copier: Copier) -> bool:
    """Say whether the file is too large to copy while the GM waits, and all is backed up."""
    base = copier.base
    if base is None or file.seen.size < 2 * spare_files.AT_ONCE:
        return False
    if copier.has_new_file():
        return False
    shared = SharedFiles(base.file.parent)
    return base.is_whole() and all(map(shared.is_trusted, base.about.files))


def _copy_open_file(path: Path, base: Backup | None, database: Database, file: WatchedFile) -> bool:
    """Copy the file through its open handle, if that can be trusted, and say whether it was.

    Where a file can be removed while open, it lives on until it is closed.
    """
    if file.damaged or (file.in_doubt and base):
        return False
    header = file.header()
    if file.lost and header and header.inode == file.seen.inode:  # written over in place
        return False
    try:
        with new_file(path) as work, closing(Database(work)) as copy, copy.plain_errors():
            database.driver.backup(copy.driver)
            if header_of(work).stamp != database.stamp:
                raise sqlite3.DatabaseError("it was written over")
    except Refusal:
        if base is None and not file.lost:
            raise
        return False
    return True
