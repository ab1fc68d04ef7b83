"""Makes the backups and copies of a campaign in play.

It holds every write since the last backup. That backup and those writes are the whole campaign,
so a rescue needs nothing of a file that has been damaged, written over or pulled out. Of stored
files it holds only where else they can be read.
"""

import threading
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt.media.pictures import Watch, unwatched
from vtt.store.backups import Backup, BackupFolder, Lineage, Origin, folders_of
from vtt.store.copying import copy_tables
from vtt.store.database import Damaged, Database, Write
from vtt.store.file_uses import files_in_steps, needed_files, used_files
from vtt.store.files import new_file
from vtt.store.spare_files import SpareFiles, can_wait
from vtt.store.stored_files import StoredFiles
from vtt.store.verifying import verify
from vtt.store.watched_file import WatchedFile

BACKUP_EVERY = 300  # seconds
_SOON = 10  # while a new file is in no backup, or the file is in doubt


class Copier:
    """The last backup of a campaign in play and the writes since, and the making of the next."""

    _folder: BackupFolder
    base: Backup | None  # the last one made of this file since it was opened
    writes: list[Write]  # and all that came after
    _last_tried: float  # when a backup was last begun
    _last_failed: bool  # that backup was not finished

    def __init__(self, database: Database, file: WatchedFile) -> None:
        self.spares = SpareFiles()
        self.owed: dict[str, int] = {}  # media that have yet to come back, with their sizes
        self._database = database
        self._file = file
        self._copying = threading.Lock()
        self._former_backup: Backup | None = None  # the last one of a file that play had to leave

    def begin(self, former_backup: Backup | None) -> None:
        """Begin with the database's present file, given the last backup of any that it has left."""
        self._former_backup = former_backup or self._former_backup
        self._folder = BackupFolder.of(self._database.path)
        self.spares.look_in(self._folder.folder)
        self.base = None
        self.writes = []
        self._last_tried = -float("inf")
        self._last_failed = False

    @property
    def backup_is_due(self) -> bool:
        """Whether there is something to back up, and the last try is long enough ago."""
        if self._file.lost:
            return False
        if self.base and not self.writes and not self._file.in_doubt:
            return False
        new_doubt = self._file.in_doubt and not self._file.doubted_in_vain
        urgent = (self.has_new_file() or new_doubt) and not self._last_failed
        return time.monotonic() - self._last_tried >= (_SOON if urgent else BACKUP_EVERY)

    def back_up(self, watch: Watch = unwatched, hurried: bool = False) -> None:
        """Make a backup, on any thread. Damage that it finds is noted for the next look."""
        with self._copying, self._file.noting_damage():
            self._last_tried = time.monotonic()
            self._last_failed = True
            with self._file.writing:
                path = self._database.path
                backups = self._folder
                base = self.base
                writes = self.writes
                already_written = len(writes)
            earlier = self._look_up_lineage(backups, base)
            # The held writes and the file's stamp at each asking. The first is what was copied.
            states: list[tuple[list[Write], int]] = []

            def meanwhile() -> list[Write]:
                with self._file.writing:
                    played = self._writes_so_far(writes)
                    states.append((played, self._database.stamp))
                if self._file.in_doubt and base:
                    # Playing the earlier ones over the copy would hide damage to their rows.
                    return played[already_written:]
                return played

            def vouch(copy: Path) -> Origin:
                played, stamp = states[0]
                self._settle_doubt(copy, base, played, watch, hurried)
                return Origin(stamp, earlier)

            backup = backups.take(path, meanwhile, watch, vouch=vouch, hurried=hurried)
            copied, _ = states[0]
            self._build_on(backup, writes, len(copied))

    def back_up_at_closing(self) -> None:
        """Make a backup with no change to come. Only a file in doubt is read whole for it."""
        with self._copying, self._file.noting_damage():
            base = self.base
            if base and not self._file.in_doubt and base.is_whole():
                origin = Origin(self._database.stamp, self._look_up_lineage(self._folder, base))
                backup = self._folder.take_from(base, self.writes, self._database.path, origin)
                self._build_on(backup, self.writes, len(self.writes))
                return
        self.back_up(hurried=True)

    def save_copy(self, path: Path, watch: Watch = unwatched) -> None:
        """Write the whole campaign to a new file, on any thread."""
        if self._file.in_doubt:  # or damage could be copied unnoticed
            with suppress(Refusal):
                self.back_up(watch)
        if self._file.damaged:
            raise Damaged(self._database.path)
        with self._copying, self._file.noting_damage(), new_file(path) as work:
            writes = self.writes
            meanwhile = partial(self._writes_so_far, writes)
            copy_tables(self._database.path, work, meanwhile, watch, files=True)
            self._complete_files(work, watch)

    def has_new_file(self) -> bool:
        """Say whether a step since the last backup uses a file that is in no backup."""
        return not files_in_steps(self.writes).isdisjoint(list(self.spares.new))

    def backup_to_build_on(self) -> Backup | None:
        """Return the backup that the held writes follow. It may be from the last closing."""
        return self.base or self._folder.find(self._file.first_stamp)

    def _look_up_lineage(self, backups: BackupFolder, base: Backup | None) -> Lineage:
        """Return where the campaign's backups were before, and look for spares there from now."""
        stamp = base.about.origin.stamp if base else self._file.first_stamp
        earlier = self._former_backup.lineage if self._former_backup else backups.lineage(stamp)
        self.spares.look_in(*folders_of(earlier))
        return earlier

    def _build_on(self, backup: Backup, writes: list[Write], copied: int) -> None:
        """Let a finished backup stand for so many of the held writes, unless play has moved."""
        with self._file.writing:
            if writes is self.writes:
                self.base = backup
                self.writes = writes[copied:]
                for key in backup.about.files:
                    self.spares.new.pop(key, None)
        self._last_failed = False

    def _complete_files(self, copy: Path, watch: Watch) -> None:
        """Give a copy the files that came in while it was made, or have yet to come back."""
        source = StoredFiles(self._database)
        with closing(Database(copy)) as database:
            for key in needed_files(database) & {*self.spares.new, *self.owed}:
                file = source.to_copy(key)
                if StoredFiles(database).size_of(key) != file.size:
                    for _ in StoredFiles(database).adding_file(file):
                        if not watch(1):
                            raise Cancelled

    def _writes_so_far(self, writes: list[Write]) -> list[Write]:
        """Return all writes since the last backup, of which a copy under way lacks only some."""
        with self._file.writing:
            if writes is not self.writes or not self._file.is_still_ours():
                raise Cancelled
            return list(writes)

    def _settle_doubt(
        self, copy: Path, base: Backup | None, played: list[Write], watch: Watch, hurried: bool
    ) -> None:
        """Verify a file that is in doubt, before its backup takes the place of the held writes."""
        if not self._file.in_doubt:
            return
        self._file.in_doubt = False
        if base is None or not base.is_whole():
            return
        try:
            with closing(Database(copy)) as tables:
                files = used_files(tables) & {*base.about.files, *self.spares.new}
                files -= {*self.owed, *self.spares.lost}
                if hurried:
                    files -= can_wait(tables, files, self.spares.size_of)
            verify(self._database.path, copy, base, played, files, watch)
        except BaseException:
            self._file.doubt()
            raise
        self._file.doubted_in_vain = True
