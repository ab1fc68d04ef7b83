"""Watches the file of a campaign in play, for signs that it is lost, swapped or damaged."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rules.errors import Refusal
from vtt.store.database import Damaged, Database
from vtt.store.files import FileHeader, header_of
from vtt.store.formats import open_database
from vtt.store.losses import DAMAGED, REMOVED, REPLACED


class WatchedFile:
    """What is known of the state of the file that a database has open."""

    first_stamp: int  # the file's, when it was opened
    seen: FileHeader  # as this program last left the file
    in_doubt: bool  # the file may be damaged, so the next backup verifies it
    doubted_in_vain: bool  # as on a share whose times lag, where haste would never end
    damaged: bool  # the file is known to be
    lost: bool  # the file is gone or damaged, and no new one could be made

    def __init__(self, database: Database) -> None:
        self._database = database
        self.writing = threading.RLock()  # held for each write, as backups run on other threads

    def begin(self) -> None:
        """Take the database's file as it now is for sound."""
        self.seen = header_of(self._database.path)
        self.first_stamp = self.seen.stamp or 0
        self._database.stamp = self.first_stamp
        self.in_doubt = False
        self.doubted_in_vain = False
        self.damaged = False
        self.lost = False

    def doubt(self) -> None:
        self.in_doubt = True

    def loss(self) -> str:
        """Return what has befallen the file, if anything has."""
        path = self._database.path
        header = self.header()
        if header is None:
            return "" if os.access(path, os.F_OK) else REMOVED
        if header.stamp != self._database.stamp:
            return REPLACED
        if header != self.seen and not self.damaged:
            self._examine(header)
        return DAMAGED if self.damaged else ""

    def is_still_ours(self) -> bool:
        """Say whether the file at the path is the one in play, and doubt it if it was touched."""
        header = self.header()
        if self.lost or header is None:
            return False
        if header.inode != self.seen.inode or header.stamp != self._database.stamp:
            return False
        if header != self.seen:
            self.doubt()
        return True

    def note_own_write(self) -> None:
        """Take the file as it now is for this program's own doing."""
        header = self.header()
        if header and header.inode == self.seen.inode:
            self.seen = header

    @contextmanager
    def noting_damage(self) -> Iterator[None]:
        """Remember that the file is damaged, if the work inside finds it so."""
        try:
            yield
        except Damaged as damage:
            with self.writing:
                if damage.path == self._database.path:
                    self.damaged = True
            raise

    def header(self) -> FileHeader | None:
        try:
            return header_of(self._database.path)
        except OSError:
            return None

    def _examine(self, header: FileHeader) -> None:
        """Check a file that another program has written to, though it bears this one's stamp.

        It may be its very twin, as programs that sync folders make. This check is the quick one
        of opening a campaign, and the next backup makes the thorough one.
        """
        path = self._database.path
        self.doubt()
        try:
            open_database(path).close()
            if header.inode != self.seen.inode:
                with self.writing:
                    self._database.reconnect(path)
        except Damaged:
            self.damaged = True
        except Refusal:
            if header.inode != self.seen.inode:  # nothing may go into the file that is gone
                raise
        self.seen = header
