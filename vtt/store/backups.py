"""A campaign's backups: a zip of its tables for each, and one folder of pictures for them all."""

from __future__ import annotations

import hashlib
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import sqlalchemy as sa
from filelock import FileLock, Timeout

from rules.errors import Cancelled, Refusal
from vtt import folders
from vtt.pictures import Watch, unwatched
from vtt.store.copying import Meanwhile, copy_tables
from vtt.store.database import Database, Write
from vtt.store.files import files_in, new_file, path_beside
from vtt.store.pictures import CHUNK, Pictures
from vtt.store.thinning import worth_keeping

ROOM = 1_000_000_000  # for what the older backups add to the newest
_UNREADABLE = OSError, KeyError, EOFError, zipfile.BadZipFile, zlib.error, msgspec.MsgspecError
_SUMMARY = sa.text(
    "SELECT (SELECT count(*) FROM scenes) AS scenes,"
    " (SELECT count(*) FROM characters WHERE role != 'copy') AS characters,"
    " coalesce((SELECT label FROM steps WHERE NOT undone ORDER BY id DESC), '') AS last_change"
)


class InUse(Refusal):
    """Another copy of the program has the campaign open."""


class About(msgspec.Struct, frozen=True):
    time: float
    campaign: str  # where its file was
    upgrade: bool
    pictures: tuple[str, ...]
    scenes: int
    characters: int
    last_change: str


@dataclass(frozen=True)
class Backup:
    file: Path
    about: About

    @property
    def pictures(self) -> set[Path]:
        return {self.file.parent / "pictures" / key for key in self.about.pictures}

    def free_path(self) -> Path:
        when = time.strftime("%Y-%m-%d %H.%M", time.localtime(self.about.time))
        return path_beside(Path(self.about.campaign), f"as of {when}")

    def restore(self, path: Path, since: Sequence[Write] = (), watch: Watch = unwatched) -> None:
        """As a new campaign, with any later writes played over it."""
        with new_file(path) as work:
            try:
                with zipfile.ZipFile(self.file) as packed, work.open("wb") as file:
                    shutil.copyfileobj(packed.open("tables"), file)
            except _UNREADABLE[1:]:
                raise Refusal("That backup is damaged. Try the one before it.") from None
            with closing(Database(work)) as database:
                for done, picture in enumerate(self.pictures):
                    if not watch(done / len(self.about.pictures)):
                        raise Cancelled
                    # A picture that is lost must not take the whole campaign with it.
                    with suppress(FileNotFoundError):
                        Pictures(database).add(picture.read_bytes(), picture.name)
                database.write(since)


@dataclass(frozen=True)
class Shelf:
    """Away from the campaign, so that they outlast its folder or its USB stick."""

    folder: Path

    @classmethod
    def of(cls, campaign: Path) -> Shelf:
        where = hashlib.sha256(os.fsencode(os.path.normcase(campaign.resolve()))).hexdigest()
        return cls(folders.backups() / f"{campaign.resolve().stem[:40]} {where[:10]}")

    @classmethod
    def all(cls) -> list[Shelf]:
        return [cls(folder) for folder in files_in(folders.backups())]

    @contextmanager
    def claimed(self, campaign: Path) -> Iterator[None]:
        """One program at a time changes a campaign. The system frees the lock of one that dies."""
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
        """The oldest first, by their numbers: a clock can be wrong."""
        found = []
        for file in self._files():
            with suppress(*_UNREADABLE), zipfile.ZipFile(file) as packed:
                found.append(Backup(file, msgspec.json.decode(packed.read("about"), type=About)))
        return found

    def take(
        self,
        campaign: Path,
        meanwhile: Meanwhile = tuple,
        watch: Watch = unwatched,
        upgrade: bool = False,
    ) -> Backup:
        number = max((int(file.stem) for file in self._files()), default=0) + 1
        tables, file = self.folder / "tables.part", self.folder / f"{number:06}.zip"
        try:
            with new_file(file) as work:
                tables.write_bytes(b"")
                copy_tables(campaign, tables, False, meanwhile, watch)
                with closing(Database(tables)) as copy:
                    summary = copy.rows(_SUMMARY)[0]._asdict()
                pictures = tuple(self._take_pictures(campaign, watch))
                about = About(time.time(), str(campaign.resolve()), upgrade, pictures, **summary)
                with zipfile.ZipFile(work, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
                    packed.writestr("about", msgspec.json.encode(about))
                    with (
                        tables.open("rb") as plain,
                        packed.open("tables", "w", force_zip64=True) as to,
                    ):
                        shutil.copyfileobj(plain, to, CHUNK)
                meanwhile()  # refuses if the file was swapped under the copy
        except Refusal as refusal:
            cause = str(refusal).removeprefix(f"{file} was not made: ")
            raise Refusal(f"No backup could be made in {folders.backups()}: {cause}") from None
        finally:
            with suppress(OSError):
                tables.unlink()
        with suppress(OSError):  # only tidying
            self._thin()
        return Backup(file, about)

    def _files(self) -> list[Path]:
        return files_in(self.folder, "[0-9]" * 6 + ".zip")

    def _take_pictures(self, campaign: Path, watch: Watch) -> Iterator[str]:
        (folder := self.folder / "pictures").mkdir(exist_ok=True)
        with closing(Database(campaign)) as database:
            database.pragmas("busy_timeout=60000")
            for key in filter(str.isalnum, Pictures(database).keys()):
                if not (folder / key).exists():
                    digest, work = hashlib.sha256(), self.folder / "picture.part"
                    with work.open("wb") as file:
                        for chunk in Pictures(database).chunks(key):
                            if not watch(1):
                                raise Cancelled
                            digest.update(chunk)
                            file.write(chunk)
                            file.flush()
                            os.fsync(file.fileno())  # as it goes, or a move's flush would wait
                    if digest.hexdigest() != key:  # it is still being imported, or is damaged
                        continue
                    work.replace(folder / key)
                yield key

    def _thin(self) -> None:
        *older, newest = backups = self.backups()
        timely = worth_keeping([each.about.time for each in backups])
        kept, room = {newest.file, *newest.pictures}, ROOM
        for place, each in reversed(list(enumerate(older))):
            more = {each.file, *each.pictures} - kept
            size = sum(part.stat().st_size for part in more if part.exists())
            if each.about.upgrade:
                kept |= more
            elif place in timely and size <= room:
                kept, room = kept | more, room - size
        if len(backups) < len(self._files()):  # one that is unreadable today may need any of them
            kept.update(self.folder.glob("pictures/*"))
        parts = *self.folder.glob("pictures/*"), *self.folder.glob("*.part")
        for part in (*(each.file for each in older), *parts):
            if part not in kept:
                part.unlink()
