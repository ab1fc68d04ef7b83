"""Looks after a campaign in play: backs it up, and saves it anew if its file is taken away.

It holds every write since the last backup. That backup and those writes are the whole campaign,
so it needs nothing of a file that has been written over or pulled out.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt import folders
from vtt.pictures import Watch, unwatched
from vtt.store.backups import Backup, Shelf
from vtt.store.copying import copy_tables
from vtt.store.database import Database, Guard, Unsaved, Write
from vtt.store.files import Header, header_of, new_file, path_beside
from vtt.store.schema import chunks

BACKUP_EVERY = 300  # seconds
_AFTER_A_PICTURE = 10  # sooner, since until then the picture is held in memory


class Keeper(Guard):
    _base: Backup | None  # the last one made of this file since it was opened
    _writes: list[Write]  # and all that came after
    _lost: bool
    _inode: int

    def __init__(self, database: Database) -> None:
        self.trouble = ""  # why no change can be saved just now
        self.rescued: Callable[[str], object] = lambda news: None
        self._database = database
        self._writing = threading.RLock()  # backups and copies run on other threads
        self._copying = threading.Lock()
        self._claim = ExitStack()
        self._settle(database.path)
        database.guard = self

    def close(self) -> None:
        try:
            self.look()
            if self._writes and not self._lost:
                with suppress(Refusal, Cancelled):  # the campaign itself is saved
                    self.back_up()
        finally:
            self._database.guard = Guard()
            self._claim.close()

    def look(self) -> None:
        if self._lost or not (loss := self._loss()):
            return
        path, self._lost = self._database.path, True
        names = [path] * (loss == "removed" and os.access(path.parent, os.W_OK))
        names += [path_beside(each, "rescued") for each in (path, folders.campaigns() / path.name)]
        for name in dict.fromkeys(names):
            with suppress(Refusal):
                self._rescue(name)
                where = "It has been put back" if name == path else f"Your game goes on in {name}"
                self.rescued(f"{path} was {loss} while open. {where}, and nothing is lost.")
                return
        self.trouble = f"{path} was {loss} while open, and could not be saved anew."

    @contextmanager
    def writing(self, writes: list[Write]) -> Iterator[None]:
        self.look()
        if self._lost:
            raise Unsaved(self.trouble)
        with self._writing:
            try:
                yield
            except Unsaved as refusal:
                self.trouble = str(refusal)
                raise
            if writes:
                self._writes += writes
                self.trouble = ""

    @property
    def has_no_file(self) -> bool:
        return self._lost

    @property
    def backup_is_due(self) -> bool:
        waited = time.monotonic() - self._tried
        if self._lost or (self._base and not self._writes):
            return False
        pictures = not self._failed and any(each.table is chunks for each in self._writes)
        return waited >= (_AFTER_A_PICTURE if pictures else BACKUP_EVERY)

    def back_up(self, watch: Watch = unwatched) -> None:
        """On any thread."""
        with self._copying:
            self._tried, self._failed = time.monotonic(), True
            with self._writing:
                path, writes, shelf = self._database.path, self._writes, self._shelf
            ends: list[int] = []

            def meanwhile() -> list[Write]:
                ends.append(len(played := self._played(writes)))
                return played

            backup = shelf.take(path, meanwhile, watch)
            with self._writing:
                if writes is self._writes:
                    # Of a picture that was half imported, the backup has nothing.
                    loose = [
                        each
                        for each in writes[: ends[0]]
                        if each.table is chunks
                        and not each.gone
                        and each.rows[0]["picture"] not in backup.about.pictures
                    ]
                    self._base, self._writes = backup, loose + writes[ends[0] :]
            self._failed = False

    def save_copy(self, path: Path, watch: Watch = unwatched) -> None:
        """On any thread."""
        with self._copying, new_file(path) as work:
            writes = self._writes
            copy_tables(self._database.path, work, True, lambda: self._played(writes), watch)

    def go_on_in(self, path: Path) -> None:
        """Leaves a file that takes no changes for a new one."""
        self.look()
        if self._lost:
            self._rescue(path)
        else:
            self._copy_whole(path)
            self._move(path)

    def _played(self, writes: list[Write]) -> list[Write]:
        """All since the last backup, of which a copy that began later lacks only some."""
        with self._writing:
            if writes is not self._writes or self._lost or self._header() != self._expected():
                raise Cancelled
            return list(writes)

    def _header(self) -> Header | None:
        try:
            return header_of(self._database.path)
        except OSError:
            return None

    def _expected(self) -> Header:
        return Header(self._inode, self._database.stamp)

    def _loss(self) -> str:
        header, path = self._header(), self._database.path
        if header is None:
            return "" if os.access(path, os.F_OK) else "removed"
        if header.stamp != self._database.stamp:
            return "replaced"
        if header.inode != self._inode:  # by its very twin, as programs that sync folders do
            with self._writing:
                self._database.reconnect(path)
                self._inode = header.inode
        return ""

    def _rescue(self, path: Path) -> None:
        header = self._header()
        if header is None or header.inode != self._inode:
            # Where a file can be removed while open, it lives on until it is closed.
            with suppress(Refusal):
                self._copy_whole(path)
                self._move(path)
                return
        if self._base is None:
            raise Refusal("Its content is gone. See File > Restore a backup.")
        self._base.restore(path, self._writes)
        self._move(path)

    def _copy_whole(self, path: Path) -> None:
        with new_file(path) as work, closing(Database(work)) as copy, copy.plain_errors():
            self._database.driver.backup(copy.driver)
            if header_of(work).stamp != self._database.stamp:
                raise sqlite3.DatabaseError("it was written over")

    def _move(self, path: Path) -> None:
        with self._writing:
            self._claim.close()
            self._database.reconnect(path)
            self._settle(path)

    def _settle(self, path: Path) -> None:
        self._shelf = Shelf.of(path)
        self._claim.enter_context(self._shelf.claimed(path))
        header = header_of(path)
        self._inode, self._database.stamp = header.inode, header.stamp or 0
        self._base, self._writes = None, []
        self._tried, self._failed, self._lost = -float("inf"), False, False
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        self.trouble = "" if writable else f"{path} is read-only, so nothing in it can be changed."
