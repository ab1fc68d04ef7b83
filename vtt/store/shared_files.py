"""The folder of pictures that all of a campaign's backups share. Each is named by its hash."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from rules.errors import Cancelled
from vtt.media.pictures import Watch, key_of
from vtt.store.flushing import flush_file, flush_folder


@dataclass(frozen=True)
class SharedFiles:
    """A folder of pictures, each in a file that is named by its key."""

    folder: Path

    def has(self, key: str) -> bool:
        """Say whether that picture is here and undamaged."""
        path = self.folder / key
        try:
            status = path.stat()
            return _hash_of(path, status.st_size, status.st_mtime_ns) == key
        except OSError:
            return False

    def read(self, key: str) -> bytes | None:
        """Return a picture, or None if it is missing or damaged."""
        try:
            data = (self.folder / key).read_bytes()
        except OSError:
            return None
        return data if key_of(data) == key else None

    def add(self, key: str, chunks: Iterable[bytes], watch: Watch) -> bool:
        """Store a picture in place of any damaged copy, and say whether it was whole."""
        self.folder.mkdir(exist_ok=True)
        work = self.folder.parent / "picture.part"
        digest = hashlib.sha256()
        with work.open("wb") as file:
            for chunk in chunks:
                if not watch(1):
                    raise Cancelled
                digest.update(chunk)
                file.write(chunk)
                file.flush()
                os.fsync(file.fileno())  # as it goes, or a move's flush would wait
        if digest.hexdigest() != key:
            return False
        flush_file(work)
        work.replace(self.folder / key)
        flush_folder(self.folder)
        return True


@lru_cache(maxsize=10_000)
def _hash_of(path: Path, size: int, modified: int) -> str:
    """Return a file's hash. It is read again only when its size or its time has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
