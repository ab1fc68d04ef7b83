"""Looks after a campaign in play: it is backed up, and saved anew if its file is lost or damaged.

`WatchedFile` notices the trouble, `Copier` makes backups and copies, and `write_anew` rescues.
This module decides when each of them acts.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rules.errors import Cancelled, Refusal
from vtt.disk import windows
from vtt.disk.scratch import can_be_changed, is_writable
from vtt.media.files import IncomingFile
from vtt.media.pictures import Watch, unwatched
from vtt.store.backups import Backup, BackupFolder
from vtt.store.copier import Copier
from vtt.store.database import Database, Guard, Unsaved, Write, is_corrupt, is_io_error
from vtt.store.file_uses import FileUse, uses_of
from vtt.store.losses import DAMAGED, news_of_rescue, places_for_rescue
from vtt.store.rescuing import write_anew
from vtt.store.watched_file import WatchedFile


class Recovery(Guard):
    """The guard of a campaign in play: it has it backed up, and rescued into a new file."""

    can_redo = True

    def __init__(self, database: Database) -> None:
        self.trouble = ""  # why no change can be saved just now
        # Called with the news for the GM, when play has gone on in a new file.
        self.rescued: Callable[[str], object] = lambda news: None
        self._database = database
        self._claim = ExitStack()
        self._file = WatchedFile(database)
        self._copier = Copier(database, self._file)
        self._begin(former_backup=None)
        database.guard = self

    def close(self) -> None:
        """Make the last backup, and rescue the campaign if that finds it damaged."""
        try:
            self.look()
            if (self._copier.writes or self._file.in_doubt) and not self._file.lost:
                with suppress(Refusal, Cancelled):
                    self._copier.back_up_at_closing()
                self.look()
            if (self._copier.owed or self._copier.spares.new) and not self._file.lost:
                with suppress(Refusal, Cancelled):
                    # A closed campaign is whole, however long that takes.
                    if list(self.returning_media()):
                        self._copier.back_up_at_closing()
        finally:
            self._database.guard = Guard()
            self._claim.close()

    def look(self) -> None:
        """Check on the file, and go on in a new one if it is lost or damaged."""
        if self._file.lost:
            return
        loss = self._file.loss()
        if not loss:
            self._leave_read_only()
            return
        self._file.lost = True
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
        if self._file.lost:
            return False
        if is_corrupt(refusal, self._database.path):
            self._file.damaged = True
            self.look()
            return not self._file.lost
        if is_io_error(refusal):  # a handle can die while its file is sound, as after sleep
            with suppress(Refusal), self._file.writing:
                self._database.reconnect(self._database.path)
                return True
        return False

    def doubt(self) -> None:
        self._file.doubt()

    def hold(self, file: IncomingFile) -> None:
        self._copier.spares.new[file.key] = file
        self._copier.spares.lost.discard(file.key)

    def spares(self, key: str) -> list[IncomingFile]:
        return self._copier.spares.of(key)

    def returning_media(self) -> Generator[float, None, list[FileUse]]:
        """Put back the media that a rescue left for later, even one before this opening.

        It yields the share that is done, and returns the uses of what could not come back.
        """
        owed = self._copier.spares.owed_to(self._database)
        self._copier.owed = owed
        yield from self._copier.spares.returning(self._database, owed)
        if self._copier.owed is owed:  # and not those of a second rescue
            self._copier.owed = {}
        lost = owed.keys() & self._copier.spares.lost
        return uses_of(self._database, lost) if lost else []

    @contextmanager
    def writing(self, writes: list[Write]) -> Iterator[None]:
        """Refuse a transaction if there is no file for it, and else hold on to its writes."""
        self._prepare_file()
        if self._file.lost:
            raise Unsaved(self.trouble)
        try:
            with self._file.writing:
                try:
                    yield
                finally:
                    self._file.note_own_write()
                if writes:
                    self._copier.writes += writes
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
        return self._file.lost

    @property
    def can_be_rescued(self) -> bool:
        """Whether a copy saved elsewhere would be the whole campaign."""
        return not self._file.damaged or self._copier.backup_to_build_on() is not None

    @property
    def backup_is_due(self) -> bool:
        return self._copier.backup_is_due

    def back_up(self, watch: Watch = unwatched) -> None:
        """Make a backup, on any thread. If it finds damage, the next `look` deals with that."""
        self._copier.back_up(watch)

    def save_copy(self, path: Path, watch: Watch = unwatched) -> None:
        """Write the whole campaign to a new file, on any thread."""
        self._copier.save_copy(path, watch)

    def go_on_in(self, path: Path) -> None:
        """Leave a file that takes no changes for a new one."""
        with suppress(Refusal):
            self._prepare_file()
        self._rescue(path)

    def _leave_read_only(self) -> None:
        """Open the file anew if it has become writable, as when a sync program has let go."""
        database = self._database
        if database.is_read_only and can_be_changed(database.path):
            with suppress(Refusal), self._file.writing:
                database.reconnect(database.path)
                self._note_whether_writable()

    def _prepare_file(self) -> None:
        """Read from the file, which mends what can be mended before a change depends on it."""
        self.look()
        if not self._file.lost:
            self._database.version()

    def _rescue(self, path: Path) -> list[FileUse]:
        """Go on in a new file. Return the uses of the stored files that are lost."""
        base = self._copier.backup_to_build_on()
        missing = write_anew(path, base, self._database, self._file, self._copier)
        with self._file.writing:
            self._claim.close()
            self._database.reconnect(path)
            self._begin(former_backup=base)
        self._copier.owed = self._copier.spares.owed_to(self._database)
        return missing

    def _begin(self, former_backup: Backup | None) -> None:
        """Begin to look after the file that the database has open."""
        path = self._database.path
        self._claim.enter_context(BackupFolder.of(path).claimed(path))
        self._file.begin()
        self._copier.begin(former_backup)
        self._note_whether_writable()

    def _note_whether_writable(self) -> None:
        path = self._database.path
        writable = not self._database.is_read_only and is_writable(path.parent)
        why = "is read-only or held by another program" if windows.IS_WINDOWS else "is read-only"
        self.trouble = "" if writable else f"{path} {why}, so nothing in it can be changed."
