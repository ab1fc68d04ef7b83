"""Looks after a campaign in play: backs it up, and saves it anew if its file is lost or damaged.

It holds every write since the last backup. That backup and those writes are the whole campaign,
so it needs nothing of a file that has been damaged, written over or pulled out. Of stored files it
holds only where else they can be read.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt.media.files import IncomingFile
from vtt.media.pictures import Watch, unwatched
from vtt.store import spare_files
from vtt.store.backups import Backup, BackupFolder, Origin, folders_of
from vtt.store.copying import copy_tables
from vtt.store.database import Damaged, Database, Guard, Unsaved, Write, is_corrupt, is_io_error
from vtt.store.file_uses import (
    FileUse,
    files_in_steps,
    needed_files,
    used_files,
    uses_of,
)
from vtt.store.files import FileHeader, header_of, new_file
from vtt.store.formats import open_database
from vtt.store.losses import DAMAGED, REMOVED, REPLACED, news_of_rescue, places_for_rescue
from vtt.store.shared_files import SharedFiles
from vtt.store.spare_files import SpareFiles, can_wait
from vtt.store.stored_files import StoredFiles
from vtt.store.verifying import verify

BACKUP_EVERY = 300  # seconds
_SOON = 10  # while a new file is in no backup, or the file is in doubt


class Recovery(Guard):
    """The guard of a campaign in play: it makes its backups, and rescues it into a new file."""

    _base: Backup | None  # the last one made of this file since it was opened
    _writes: list[Write]  # and all that came after
    _first_stamp: int  # the file's, when it was opened
    _seen: FileHeader  # as this program last left the file
    _in_doubt: bool  # the file may be damaged, so the next backup verifies it
    _doubted_in_vain: bool  # as on a share whose times lag, where haste would never end
    _damaged: bool  # the file is known to be
    _lost: bool  # the file is gone or damaged, and no new one could be made
    _last_tried: float  # when a backup was last begun
    _last_failed: bool  # that backup was not finished

    def __init__(self, database: Database) -> None:
        self.trouble = ""  # why no change can be saved just now
        # Called with the news for the GM, when play has gone on in a new file.
        self.rescued: Callable[[str], object] = lambda news: None
        self._database = database
        self._writing = threading.RLock()  # backups and copies run on other threads
        self._copying = threading.Lock()
        self._claim = ExitStack()
        self._spares = SpareFiles()
        self._owed: dict[str, int] = {}  # media that have yet to come back, with their sizes
        self._former_backup: Backup | None = None  # the last one of a file that play had to leave
        self._begin_with(database.path)
        database.guard = self

    def close(self) -> None:
        """Make the last backup, and rescue the campaign if that finds it damaged."""
        try:
            self.look()
            if (self._writes or self._in_doubt) and not self._lost:
                with suppress(Refusal, Cancelled):
                    self.back_up(hurried=True)
                self.look()
            if (self._owed or self._spares.new) and not self._lost:
                with suppress(Refusal, Cancelled):
                    # A closed campaign is whole, however long that takes.
                    if list(self.returning_media()):
                        self.back_up(hurried=True)
        finally:
            self._database.guard = Guard()
            self._claim.close()

    def look(self) -> None:
        """Check on the file, and go on in a new one if it is lost or damaged."""
        if self._lost:
            return
        loss = self._loss()
        if not loss:
            return
        self._lost = True
        path = self._database.path
        for place in places_for_rescue(path, loss):
            with suppress(Refusal):
                missing = self._rescue(place)
                self.rescued(news_of_rescue(path, loss, place, missing))
                return
        if loss == DAMAGED and not self.can_be_rescued:
            self.trouble = f"{path} is damaged, so nothing more is written to it."
        else:
            self.trouble = f"{path} was {loss} while open, and could not be saved anew."

    def recover(self, refusal: Refusal) -> bool:
        """Rescue a corrupt file or reopen a dead handle, and return whether that worked."""
        if self._lost:
            return False
        if is_corrupt(refusal, self._database.path):
            self._damaged = True
            self.look()
            return not self._lost
        if is_io_error(refusal):  # a handle can die while its file is sound, as after sleep
            with suppress(Refusal), self._writing:
                self._database.reconnect(self._database.path)
                return True
        return False

    def doubt(self) -> None:
        self._in_doubt = True

    def hold(self, file: IncomingFile) -> None:
        self._spares.new[file.key] = file
        self._spares.lost.discard(file.key)

    def spares(self, key: str) -> list[IncomingFile]:
        return self._spares.of(key)

    def returning_media(self) -> Generator[float, None, list[FileUse]]:
        """Put back the media that a rescue left for later, even one before this opening.

        It yields the share that is done, and returns the uses of what could not come back.
        """
        owed = self._spares.owed_to(self._database)
        self._owed = owed
        yield from self._spares.returning(self._database, owed)
        if self._owed is owed:  # and not those of a second rescue
            self._owed = {}
        lost = owed.keys() & self._spares.lost
        return uses_of(self._database, lost) if lost else []

    @contextmanager
    def writing(self, writes: list[Write]) -> Iterator[None]:
        """Refuse a transaction if there is no file for it, and else hold on to its writes."""
        self._prepare_file()
        if self._lost:
            raise Unsaved(self.trouble)
        try:
            with self._writing:
                try:
                    yield
                finally:
                    self._note_own_write()
                if writes:
                    self._writes += writes
                    self.trouble = ""
        except Refusal as refusal:
            recovered = self.recover(refusal)
            if isinstance(refusal, Unsaved):
                self.trouble = str(refusal)
            elif recovered:
                raise Unsaved("That change ran into damage in the file. Make it again.") from None
            raise

    @property
    def has_no_file(self) -> bool:
        return self._lost

    @property
    def can_be_rescued(self) -> bool:
        """Whether a copy saved elsewhere would be the whole campaign."""
        return not self._damaged or self._backup_to_build_on() is not None

    @property
    def backup_is_due(self) -> bool:
        """Whether there is something to back up, and the last try is long enough ago."""
        if self._lost:
            return False
        if self._base and not self._writes and not self._in_doubt:
            return False
        new_doubt = self._in_doubt and not self._doubted_in_vain
        urgent = (self._has_new_file() or new_doubt) and not self._last_failed
        return time.monotonic() - self._last_tried >= (_SOON if urgent else BACKUP_EVERY)

    def back_up(self, watch: Watch = unwatched, hurried: bool = False) -> None:
        """Make a backup, on any thread. If it finds damage, the next `look` deals with that."""
        with self._copying, self._noting_damage():
            self._last_tried = time.monotonic()
            self._last_failed = True
            with self._writing:
                path = self._database.path
                backups = self._backups
                base = self._base
                writes = self._writes
                already_written = len(writes)
                known_stamp = base.about.origin.stamp if base else self._first_stamp
            earlier = (
                self._former_backup.lineage if self._former_backup else backups.lineage(known_stamp)
            )
            self._spares.look_in(*folders_of(earlier))
            # The held writes and the file's stamp at each asking. The first is what was copied.
            states: list[tuple[list[Write], int]] = []

            def meanwhile() -> list[Write]:
                with self._writing:
                    played = self._writes_so_far(writes)
                    states.append((played, self._database.stamp))
                if self._in_doubt and base:
                    # Playing the earlier ones over the copy would hide damage to their rows.
                    return played[already_written:]
                return played

            def vouch(copy: Path) -> Origin:
                played, stamp = states[0]
                self._settle_doubt(copy, base, played, watch, hurried)
                return Origin(stamp, earlier)

            backup = backups.take(path, meanwhile, watch, vouch=vouch, hurried=hurried)
            with self._writing:
                if writes is self._writes:
                    copied, _ = states[0]
                    self._base = backup
                    self._writes = writes[len(copied) :]
                    for key in backup.about.files:
                        self._spares.new.pop(key, None)
            self._last_failed = False

    def save_copy(self, path: Path, watch: Watch = unwatched) -> None:
        """Write the whole campaign to a new file, on any thread."""
        if self._in_doubt:  # or damage could be copied unnoticed
            with suppress(Refusal):
                self.back_up(watch)
        if self._damaged:
            raise Damaged(self._database.path)
        with self._copying, self._noting_damage(), new_file(path) as work:
            writes = self._writes
            meanwhile = partial(self._writes_so_far, writes)
            copy_tables(self._database.path, work, meanwhile, watch, files=True)
            self._complete_files(work, watch)

    def go_on_in(self, path: Path) -> None:
        """Leave a file that takes no changes for a new one."""
        with suppress(Refusal):
            self._prepare_file()
        self._rescue(path)

    def _has_new_file(self) -> bool:
        """Say whether a step since the last backup uses a file that is in no backup."""
        return not files_in_steps(self._writes).isdisjoint(list(self._spares.new))

    def _complete_files(self, copy: Path, watch: Watch) -> None:
        """Give a copy the files that came in while it was made, or have yet to come back."""
        source = StoredFiles(self._database)
        with closing(Database(copy)) as database:
            for key in needed_files(database) & {*self._spares.new, *self._owed}:
                file = source.to_copy(key)
                if StoredFiles(database).size_of(key) != file.size:
                    for _ in StoredFiles(database).adding_file(file):
                        if not watch(1):
                            raise Cancelled

    def _prepare_file(self) -> None:
        """Read from the file, which mends what can be mended before a change depends on it."""
        self.look()
        if not self._lost:
            self._database.version()

    def _writes_so_far(self, writes: list[Write]) -> list[Write]:
        """Return all writes since the last backup, of which a copy under way lacks only some."""
        with self._writing:
            header = self._header()
            if writes is not self._writes or self._lost or header is None:
                raise Cancelled
            if header.inode != self._seen.inode or header.stamp != self._database.stamp:
                raise Cancelled
            if header != self._seen:
                self.doubt()
            return list(writes)

    def _settle_doubt(
        self, copy: Path, base: Backup | None, played: list[Write], watch: Watch, hurried: bool
    ) -> None:
        """Verify a file that is in doubt, before its backup takes the place of the held writes."""
        if not self._in_doubt:
            return
        self._in_doubt = False
        if base is None or not base.is_whole():
            return
        try:
            with closing(Database(copy)) as tables:
                files = used_files(tables) & {*base.about.files, *self._spares.new}
                files -= {*self._owed, *self._spares.lost}
                if hurried:
                    files -= can_wait(tables, files, self._spares.size_of)
            verify(self._database.path, copy, base, played, files, watch)
        except BaseException:
            self.doubt()
            raise
        self._doubted_in_vain = True

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        """Remember that the file is damaged, if the work inside finds it so."""
        try:
            yield
        except Damaged as damage:
            with self._writing:
                if damage.path == self._database.path:
                    self._damaged = True
            raise

    def _header(self) -> FileHeader | None:
        try:
            return header_of(self._database.path)
        except OSError:
            return None

    def _note_own_write(self) -> None:
        """Take the file as it now is for this program's own doing."""
        header = self._header()
        if header and header.inode == self._seen.inode:
            self._seen = header

    def _loss(self) -> str:
        """Return what has befallen the file, if anything has."""
        path = self._database.path
        header = self._header()
        if header is None:
            return "" if os.access(path, os.F_OK) else REMOVED
        if header.stamp != self._database.stamp:
            return REPLACED
        if header != self._seen and not self._damaged:
            self._examine(header)
        return DAMAGED if self._damaged else ""

    def _examine(self, header: FileHeader) -> None:
        """Check a file that another program has written to, though it bears this one's stamp.

        It may be its very twin, as programs that sync folders make. This check is the quick one
        of opening a campaign, and the next backup makes the thorough one.
        """
        path = self._database.path
        self.doubt()
        try:
            open_database(path).close()
            if header.inode != self._seen.inode:
                with self._writing:
                    self._database.reconnect(path)
        except Damaged:
            self._damaged = True
        except Refusal:
            if header.inode != self._seen.inode:  # nothing may go into the file that is gone
                raise
        self._seen = header

    def _backup_to_build_on(self) -> Backup | None:
        """Return the backup that the held writes follow. It may be from the last closing."""
        return self._base or self._backups.find(self._first_stamp)

    def _rescue(self, path: Path) -> list[FileUse]:
        """Go on in a new file. Return the uses of the stored files that are lost."""
        base = self._backup_to_build_on()
        missing: list[FileUse] = []
        if self._backup_is_quicker() or not self._copy_open_file(path, base):
            if base is None:
                raise Refusal("Its content is gone. See File > Restore a backup.")
            missing = base.restore(path, self._writes, in_play=self._spares)
        self._former_backup = base or self._former_backup
        with self._writing:
            self._claim.close()
            self._database.reconnect(path)
            self._begin_with(path)
        self._owed = self._spares.owed_to(self._database)
        return missing

    def _backup_is_quicker(self) -> bool:
        """Say whether the file is too large to copy while the GM waits, and all is backed up."""
        base = self._base
        if base is None or self._seen.size < 2 * spare_files.AT_ONCE:
            return False
        if self._has_new_file():
            return False
        shared = SharedFiles(base.file.parent)
        return base.is_whole() and all(map(shared.is_trusted, base.about.files))

    def _copy_open_file(self, path: Path, base: Backup | None) -> bool:
        """Copy the file through its open handle, if that can be trusted, and say whether it was.

        Where a file can be removed while open, it lives on until it is closed.
        """
        if self._damaged or (self._in_doubt and base):
            return False
        header = self._header()
        if self._lost and header and header.inode == self._seen.inode:  # written over in place
            return False
        try:
            with new_file(path) as work, closing(Database(work)) as copy, copy.plain_errors():
                self._database.driver.backup(copy.driver)
                if header_of(work).stamp != self._database.stamp:
                    raise sqlite3.DatabaseError("it was written over")
        except Refusal:
            if base is None and not self._lost:
                raise
            return False
        return True

    def _begin_with(self, path: Path) -> None:
        """Begin to look after that file."""
        self._backups = BackupFolder.of(path)
        self._claim.enter_context(self._backups.claimed(path))
        self._spares.look_in(self._backups.folder)
        self._seen = header_of(path)
        self._first_stamp = self._seen.stamp or 0
        self._database.stamp = self._first_stamp
        self._base = None
        self._writes = []
        self._last_tried = -float("inf")
        self._last_failed = False
        self._in_doubt = False
        self._doubted_in_vain = False
        self._damaged = False
        self._lost = False
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        self.trouble = "" if writable else f"{path} is read-only, so nothing in it can be changed."
