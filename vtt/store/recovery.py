"""Looks after a campaign in play: backs it up, and saves it anew if its file is lost or damaged.

It holds every write since the last backup. That backup and those writes are the whole campaign,
so it needs nothing of a file that has been damaged, written over or pulled out.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt.disk import folders
from vtt.media.pictures import Watch, unwatched
from vtt.store.backups import Backup, BackupFolder, Origin
from vtt.store.copying import copy_tables
from vtt.store.database import Damaged, Database, Guard, Unsaved, Write, is_corrupt, is_io_error
from vtt.store.files import FileHeader, header_of, new_file, path_beside
from vtt.store.formats import open_database
from vtt.store.schema import chunks
from vtt.store.stored_files import describe_missing, key_added_by
from vtt.store.verifying import verify

BACKUP_EVERY = 300  # seconds
_SOON = 10  # while a new picture is held in memory, or the file is in doubt

# What can befall the file, in the words that the GM reads.
_REMOVED = "removed or renamed"
_REPLACED = "replaced"
_DAMAGED = "damaged"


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
        self._former_backup: Backup | None = None  # the last one of a file that play had to leave
        self._begin_with(database.path)
        database.guard = self

    def close(self) -> None:
        """Make the last backup, and rescue the campaign if that finds it damaged."""
        try:
            self.look()
            if (self._writes or self._in_doubt) and not self._lost:
                with suppress(Refusal, Cancelled):
                    self.back_up()
                self.look()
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
        for place in _places_for_rescue(path, loss):
            with suppress(Refusal):
                missing = self._rescue(place)
                self.rescued(_news_of_rescue(path, loss, place, missing))
                return
        if loss == _DAMAGED and not self.can_be_rescued:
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
        new_picture = any(each.table is chunks for each in self._writes)
        new_doubt = self._in_doubt and not self._doubted_in_vain
        urgent = (new_picture or new_doubt) and not self._last_failed
        return time.monotonic() - self._last_tried >= (_SOON if urgent else BACKUP_EVERY)

    def back_up(self, watch: Watch = unwatched) -> None:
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
                self._settle_doubt(copy, base, played, watch)
                return Origin(stamp, earlier)

            backup = backups.take(path, meanwhile, watch, vouch=vouch)
            with self._writing:
                if writes is self._writes:
                    copied, _ = states[0]
                    self._base = backup
                    self._writes = _chunks_left_out(copied, backup) + writes[len(copied) :]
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
            copy_tables(self._database.path, work, meanwhile, watch, pictures=True)

    def go_on_in(self, path: Path) -> None:
        """Leave a file that takes no changes for a new one."""
        with suppress(Refusal):
            self._prepare_file()
        self._rescue(path)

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
        self, copy: Path, base: Backup | None, played: list[Write], watch: Watch
    ) -> None:
        """Verify a file that is in doubt, before its backup takes the place of the held writes."""
        if not self._in_doubt:
            return
        self._in_doubt = False
        if base is None or not base.is_whole():
            return
        try:
            verify(self._database.path, copy, base, played, watch)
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
            return "" if os.access(path, os.F_OK) else _REMOVED
        if header.stamp != self._database.stamp:
            return _REPLACED
        if header != self._seen and not self._damaged:
            self._examine(header)
        return _DAMAGED if self._damaged else ""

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

    def _rescue(self, path: Path) -> list[str]:
        """Go on in a new file. Return the names of what has no picture in it."""
        base = self._backup_to_build_on()
        missing: list[str] = []
        if not self._copy_open_file(path, base):
            if base is None:
                raise Refusal("Its content is gone. See File > Restore a backup.")
            missing = base.restore(path, self._writes)
        self._former_backup = base or self._former_backup
        with self._writing:
            self._claim.close()
            self._database.reconnect(path)
            self._begin_with(path)
        return missing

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


def _chunks_left_out(writes: list[Write], backup: Backup) -> list[Write]:
    """Return the writes of pictures that were half imported, of which a backup has nothing."""
    return [
        write
        for write in writes
        if key_added_by(write) and key_added_by(write) not in backup.about.pictures
    ]


def _places_for_rescue(path: Path, loss: str) -> Iterator[Path]:
    """Yield the names to try for a rescued campaign, the best first."""
    if loss == _REMOVED and os.access(path.parent, os.W_OK):
        yield path
    yield path_beside(path, "rescued")
    yield path_beside(folders.campaigns() / path.name, "rescued")


def _news_of_rescue(old: Path, loss: str, new: Path, missing: list[str]) -> str:
    where = "It has been put back" if new == old else f"Your game goes on in {new}"
    news = f"{old} was {loss} while open. {where}"
    if missing:
        news += f". {describe_missing(missing)}"
    else:
        news += ", and nothing is lost."
    if loss == _REMOVED:
        news += " If you renamed or moved it, that file is now an old copy."
    return news
