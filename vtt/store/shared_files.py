"""The folder of files that all of a campaign's backups share. Each is named by its hash."""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rules.errors import Cancelled
from vtt.disk.scratch import discard, scratch_path
from vtt.disk.windows import patiently
from vtt.media.files import IncomingFile, Unreadable, opener_of
from vtt.media.pictures import Watch
from vtt.store.flushing import flush_file, flush_folder

CHECK_EVERY = 7 * 24 * 3600  # seconds after which a file that looks unchanged is read again


@dataclass(frozen=True)
class SharedFiles:
    """The stored files in one folder of backups.

    Reading gigabytes at every opening would slow the laptop. So a file that was found whole gets a
    receipt with its size and time, and is trusted for as long as those stay the same.
    """

    backups: Path

    @property
    def folder(self) -> Path:
        return self.backups / "pictures"  # as the first release named it

    def spare(self, key: str) -> list[IncomingFile]:
        """Return the copy of a file that is here, unchecked, or nothing."""
        path = self.folder / key
        with suppress(OSError):
            if key.isalnum():
                return [IncomingFile(key, path.stat().st_size, opener_of(path))]
        return []

    def is_trusted(self, key: str) -> bool:
        """Say whether a file was lately found whole, and looks as it did then."""
        receipt = self._receipt(key)
        with suppress(OSError):
            is_recent = abs(time.time() - receipt.stat().st_mtime) < CHECK_EVERY
            return is_recent and receipt.read_bytes() == self._looks(key)
        return False

    def has(self, key: str, watch: Watch) -> bool:
        """Say whether that file is here and undamaged."""
        if self.is_trusted(key):
            return True
        with suppress(OSError, Unreadable):
            if (
                self.spare(key)
                and IncomingFile.at(self.folder / key, lambda _: watch(1)).key == key
            ):
                self._write_receipt(key)
                return True
        return False

    def add(self, key: str, chunks: Iterable[bytes], watch: Watch) -> bool:
        """Store a file in place of any damaged copy, and say whether it was whole."""
        self.folder.mkdir(exist_ok=True)
        work = scratch_path(self.backups)
        digest = hashlib.sha256()
        try:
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
            patiently(lambda: work.replace(self.folder / key))
        finally:
            discard(work)  # or half a video would keep the disk full
        flush_folder(self.folder)
        self._write_receipt(key)
        return True

    def drop_stale_receipts(self) -> None:
        for receipt in self.backups.glob("checked/*"):
            if not self.spare(receipt.name):
                receipt.unlink()

    def _receipt(self, key: str) -> Path:
        return self.backups / "checked" / key

    def _looks(self, key: str) -> bytes:
        status = (self.folder / key).stat()
        return f"{status.st_size} {status.st_mtime_ns}".encode()

    def _write_receipt(self, key: str) -> None:
        with suppress(OSError):  # it only saves time
            self._receipt(key).parent.mkdir(exist_ok=True)
            self._receipt(key).write_bytes(self._looks(key))
