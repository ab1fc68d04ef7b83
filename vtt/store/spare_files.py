"""Copies of a campaign's files outside its own file, and how they come back into it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from vtt.media.files import CHUNK, IncomingFile, Unreadable
from vtt.store.database import Database
from vtt.store.file_uses import needed_files, used_pictures
from vtt.store.shared_files import SharedFiles
from vtt.store.stored_files import StoredFiles

AT_ONCE = 32_000_000  # bytes of media that are copied while the GM waits


class SpareFiles:
    """Where else each file of a campaign in play can be read, asked on any thread.

    That is among its backups, or where it was imported from until a backup has it. Holding the
    chunks themselves, as other writes are held, would take as much memory as the file.
    """

    def __init__(self) -> None:
        self.new: dict[str, IncomingFile] = {}  # by key; added, and in no backup yet
        self.lost: set[str] = set()  # keys of which no copy turned out to be whole
        self._folders: tuple[Path, ...] = ()

    def look_in(self, *backup_folders: Path) -> None:
        self._folders = tuple(dict.fromkeys((*backup_folders, *self._folders)))

    def of(self, key: str) -> list[IncomingFile]:
        """Return a file's copies, the most trusted first. None of them is checked."""
        spares = [spare for each in self._folders for spare in SharedFiles(each).spare(key)]
        source = self.new.get(key)
        return [*spares, source] if source else spares

    def size_of(self, key: str) -> int:
        return max((spare.size for spare in self.of(key)), default=0)

    def owed_to(self, database: Database) -> dict[str, int]:
        """Return by key the sizes of the media that a campaign lacks, and that can come back."""
        stored = StoredFiles(database).sizes()
        keys = needed_files(database) - used_pictures(database) - self.lost
        # One that has not all come back ends with a whole chunk, or has none.
        sizes = {key: self.size_of(key) for key in keys if stored.get(key, 0) % CHUNK == 0}
        return {key: size for key, size in sizes.items() if stored.get(key, 0) < size}

    def returning(self, database: Database, owed: Mapping[str, int]) -> Iterator[float]:
        """Put those files back a piece at a time, and yield the share that is done."""
        total = sum(owed.values()) or 1
        done = 0
        for key, size in owed.items():
            self.lost.discard(key)
            for spare in self.of(key):
                with suppress(Unreadable):
                    for share in StoredFiles(database).adding_file(spare):
                        yield (done + share * size) / total
                    break
            else:
                self.lost.add(key)
            done += size


def can_wait(database: Database, keys: Collection[str], size_of: Callable[[str], int]) -> set[str]:
    """Return the files that a rescue or a closing leaves for later, so as not to keep the GM.

    Pictures never wait, since nothing is drawn without them. Nor do the smallest of the rest.
    """
    sizes = {key: size_of(key) for key in set(keys) - used_pictures(database)}
    later = set()
    room = AT_ONCE
    for key in sorted(sizes, key=sizes.__getitem__):
        room -= sizes[key]
        if room < 0:
            later.add(key)
    return later
