"""A campaign's backups: a zip of its tables for each, and one folder of files for them all."""

from __future__ import annotations

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import sqlalchemy as sa
from filelock import FileLock, Timeout

from rules.errors import Cancelled, Refusal
from vtt.disk import folders
from vtt.disk.file_names import real_path
from vtt.disk.scratch import discard, scratch_path
from vtt.media.pictures import Watch, unwatched
from vtt.store import backup_zips
from vtt.store.backup_thinning import worth_keeping
from vtt.store.copying import Meanwhile, copy_tables
from vtt.store.database import Damaged, Database, Write
from vtt.store.file_uses import FileUse, needed_files, uses_of
from vtt.store.files import files_in, header_of, new_file, path_beside
from vtt.store.shared_files import SharedFiles
from vtt.store.spare_files import SpareFiles, can_wait
from vtt.store.stored_files import StoredFiles

ROOM = 1_000_000_000  # bytes, for what the older backups add to the newest
_SUMMARY = sa.text(
    "SELECT (SELECT count(*) FROM scenes) AS scenes,"
    " (SELECT count(*) FROM characters WHERE role != 'copy') AS characters,"
    " coalesce((SELECT label FROM steps WHERE NOT undone ORDER BY id DESC), '') AS last_change"
)


class InUse(Refusal):
    """The refusal for a campaign that another copy of the program has open."""


# Where a campaign's backups were before it moved, the oldest first: the name of each folder, and
# the number of the last backup in it that is this campaign's.
Lineage = tuple[tuple[str, int], ...]


def folders_of(lineage: Lineage) -> list[Path]:
    return [folders.backups() / name for name, _ in lineage]


class Origin(msgspec.Struct, frozen=True):
    """What a backup is a copy of. By this a file finds its backups again after it has moved."""

    stamp: int = 0  # the one in the file's header, or 0 if that is not known
    earlier: Lineage = ()


class BackupDetails(msgspec.Struct, frozen=True):
    """What a backup says of itself, which can be read without unpacking its tables."""

    time: float
    campaign: str  # where its file was
    upgrade: bool  # it was made before an upgrade, and is never thinned away
    files: tuple[str, ...] = msgspec.field(name="pictures")  # their keys
    scenes: int
    characters: int
    last_change: str
    origin: Origin = Origin()


@dataclass(frozen=True)
class Backup:
    """One backup of a campaign: a numbered zip file."""

    file: Path
    about: BackupDetails

    @property
    def files(self) -> set[Path]:
        return {SharedFiles(self.file.parent).folder / key for key in self.about.files}

    @property
    def number(self) -> int:
        return int(self.file.stem)

    @property
    def lineage(self) -> Lineage:
        """The lineage of a campaign that goes on from this backup in another file."""
        return (*self.about.origin.earlier, (self.file.parent.name, self.number))

    def free_path(self, beside: Path | None = None) -> Path:
        """Return a name to restore it under, by default beside the file that it was made of."""
        when = time.strftime("%Y-%m-%d %H.%M", time.localtime(self.about.time))
        return path_beside(beside or Path(self.about.campaign), f"as of {when}")

    def is_whole(self) -> bool:
        """Say whether its tables can still be read."""
        return backup_zips.is_whole(self.file)

    def unpack(self, path: Path) -> None:
        """Write its tables to a file, which is then a campaign without stored files."""
        backup_zips.unpack(self.file, path)

    def restore(
        self,
        path: Path,
        since: Sequence[Write] = (),
        watch: Watch = unwatched,
        in_play: SpareFiles | None = None,
    ) -> list[FileUse]:
        """Make a new campaign of it, with any later writes played over it.

        A file that is lost must not take the whole campaign with it. So it is left out, and its
        uses are returned. A campaign `in_play` has more spares, and fetches its large media later.
        """
        spares = in_play or SpareFiles()
        spares.look_in(self.file.parent, *folders_of(self.about.origin.earlier))
        with new_file(path) as work:
            self.unpack(work)
            with closing(Database(work)) as database:
                database.write(since)
                keys = needed_files(database) | set(spares.new)
                sizes = {key: spares.size_of(key) for key in keys}
                if in_play:
                    keys -= can_wait(database, [key for key in keys if sizes[key]], spares.size_of)
                for share in spares.returning(database, {key: sizes[key] for key in keys}):
                    if not watch(share):
                        raise Cancelled
                return uses_of(database, keys & spares.lost)


@dataclass(frozen=True)
class BackupFolder:
    """The folder of one campaign's backups.

    It is away from the campaign, so that they outlast its folder or its USB stick.
    """

    folder: Path

    @classmethod
    def of(cls, campaign: Path) -> BackupFolder:
        """Return the folder for the campaign at that path."""
        path = real_path(campaign)
        where = hashlib.sha256(os.fsencode(os.path.normcase(path))).hexdigest()
        return cls(folders.backups() / f"{path.stem[:40]} {where[:10]}")

    @classmethod
    def all(cls) -> list[BackupFolder]:
        return [cls(folder) for folder in files_in(folders.backups())]

    @contextmanager
    def claimed(self, campaign: Path) -> Iterator[None]:
        """Hold the lock that lets one program at a time change a campaign, or refuse.

        The system frees the lock of a program that dies.
        """
        lock = FileLock(self.folder / "lock", thread_local=False)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            raise InUse(
                f"{campaign} is open in another Lantern Table. Use that one, or close it first."
            ) from None
        except OSError:
            pass  # a campaign must open even if its backups cannot be written
        try:
            yield
        finally:
            lock.release()

    def backups(self) -> list[Backup]:
        """Return the readable backups, the oldest first by number, since a clock can be wrong."""
        found = []
        for file in self._files():
            with suppress(*backup_zips.UNREADABLE):
                about = msgspec.json.decode(backup_zips.read_about(file), type=BackupDetails)
                found.append(Backup(file, about))
        return found

    def find(self, stamp: int | None) -> Backup | None:
        """Return a backup of a file as it was when it bore that stamp, from here or elsewhere."""
        if not stamp:
            return None
        for backup_folder in dict.fromkeys([self, *BackupFolder.all()]):
            for backup in reversed(backup_folder.backups()):
                if backup.about.origin.stamp == stamp:
                    return backup
        return None

    def lineage(self, stamp: int | None) -> Lineage:
        """Return where the campaign of this folder was before, given a stamp that its file bore."""
        known = self.find(stamp) or next(reversed(self.backups()), None)
        if known is None:
            return ()
        if known.file.parent == self.folder:
            return known.about.origin.earlier
        return known.lineage

    def take(
        self,
        campaign: Path,
        meanwhile: Meanwhile = tuple,
        watch: Watch = unwatched,
        upgrade: bool = False,
        vouch: Callable[[Path], Origin] | None = None,
        hurried: bool = False,
    ) -> Backup:
        """Make a backup of a campaign.

        For one in play, `vouch` is given the copied tables, to refuse them or say what they are.
        A `hurried` one is made at closing, and leaves large media that the folder lacks to the
        next.
        """
        file = self._next_file()
        tables = scratch_path(self.folder)
        try:
            with self._adding(file) as work:
                tables.write_bytes(b"")
                copy_tables(
                    campaign, tables, meanwhile, watch, files=False, beside_play=not hurried
                )
                origin = vouch(tables) if vouch else self._origin_of(campaign)
                about = self._take_details(campaign, tables, origin, watch, hurried, upgrade)
                backup_zips.pack_tables(work, msgspec.json.encode(about), tables)
                meanwhile()  # refuses if the file was swapped under the copy
        finally:
            discard(tables)
        return Backup(file, about)

    def take_from(
        self, base: Backup, since: Sequence[Write], campaign: Path, origin: Origin
    ) -> Backup:
        """Make a hurried backup out of an earlier one, and all the writes since.

        Nothing may write to the campaign meanwhile.
        """
        file = self._next_file()
        with self._adding(file) as work:
            about = self._take_details(campaign, campaign, origin, unwatched, hurried=True)
            backup_zips.pack_writes(work, msgspec.json.encode(about), base.file, since)
        return Backup(file, about)

    def _next_file(self) -> Path:
        number = max((int(file.stem) for file in self._files()), default=0) + 1
        return self.folder / f"{number:06}.zip"

    @contextmanager
    def _adding(self, file: Path) -> Iterator[Path]:
        """Give a file to fill, which becomes that backup. Then thin the others."""
        try:
            with new_file(file) as work:
                yield work
        except Damaged:
            raise
        except Refusal as refusal:
            cause = str(refusal).removeprefix(f"{file} was not made: ")
            raise Refusal(f"No backup could be made in {folders.backups()}: {cause}") from None
        with suppress(OSError):  # only tidying
            self._thin()

    def _take_details(
        self,
        campaign: Path,
        tables: Path,
        origin: Origin,
        watch: Watch,
        hurried: bool,
        upgrade: bool = False,
    ) -> BackupDetails:
        """Take the stored files that those tables need, and return what their backup will say."""
        with closing(Database(tables)) as database:
            summary = database.rows(_SUMMARY)[0]
            files = tuple(self._take_files(campaign, database, watch, hurried))
        return BackupDetails(
            time=time.time(),
            campaign=str(real_path(campaign)),
            upgrade=upgrade,
            files=files,
            scenes=summary.scenes,
            characters=summary.characters,
            last_change=summary.last_change,
            origin=origin,
        )

    def _files(self) -> list[Path]:
        return files_in(self.folder, "[0-9]" * 6 + ".zip")

    def _origin_of(self, campaign: Path) -> Origin:
        stamp = header_of(campaign).stamp or 0
        return Origin(stamp, self.lineage(stamp))

    def _take_files(
        self, campaign: Path, tables: Database, watch: Watch, hurried: bool
    ) -> Iterator[str]:
        """Copy the files that the tables need and the folder lacks, and yield all it then has.

        One that is damaged in the campaign is left out.
        """
        shared = SharedFiles(self.folder)
        keys = sorted(filter(str.isalnum, needed_files(tables)))
        with closing(Database(campaign)) as database:
            database.pragmas("busy_timeout=60000")
            files = StoredFiles(database)
            later = set()
            if hurried:
                there = {key for key in keys if shared.is_trusted(key)}
                with suppress(Damaged):
                    later = can_wait(tables, set(keys) - there, files.size_of)
            for key in keys:
                if not watch(1):
                    raise Cancelled
                with suppress(Damaged):
                    if key in later:
                        yield from (spare.key for spare in shared.spare(key))
                    elif shared.has(key, watch) or shared.add(key, files.chunks(key), watch):
                        yield key

    def _thin(self) -> None:
        """Delete the backups that are no longer worth their room, and what only they needed."""
        backups = self.backups()
        *older, newest = backups
        timely = worth_keeping({each.number: each.about.time for each in backups})
        kept = {newest.file, *newest.files}
        room = ROOM
        for each in reversed(older):
            added = {each.file, *each.files} - kept
            size = sum(part.stat().st_size for part in added if part.exists())
            if each.about.upgrade:
                kept |= added
            elif each.number in timely and size <= room:
                kept |= added
                room -= size
        shared = SharedFiles(self.folder)
        if len(backups) < len(self._files()):  # one that is unreadable today may need any of them
            kept.update(shared.folder.glob("*"))
        parts = *shared.folder.glob("*"), *self.folder.glob("*.part")
        for part in (*(each.file for each in older), *parts):
            if part.is_dir():  # left by a check that was cut off
                shutil.rmtree(part)
            elif part not in kept:
                part.unlink()
        shared.drop_stale_receipts()


def backups_of(campaign: Path) -> list[Backup]:
    """Return a campaign's backups, the oldest first, with those from before it was moved."""
    backup_folder = BackupFolder.of(campaign)
    stamp = None
    with suppress(OSError):
        stamp = header_of(campaign).stamp
    return _joined(backup_folder.lineage(stamp), backup_folder.backups())


def with_earlier(backups: list[Backup]) -> list[Backup]:
    """Return a folder's backups, after those from before their campaign was moved."""
    return _joined(backups[-1].about.origin.earlier, backups)


def _joined(lineage: Lineage, backups: list[Backup]) -> list[Backup]:
    """Return the backups that a lineage names, followed by those given."""
    found: list[Backup] = []
    for name, last in lineage:
        earlier = BackupFolder(folders.backups() / name).backups()
        found += (each for each in earlier if each.number <= last)
    return list(dict.fromkeys(found + backups))
