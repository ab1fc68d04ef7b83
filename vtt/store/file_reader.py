"""Reads a stored file from any place in it, on any thread, while its campaign is played."""

import errno
import io
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from vtt.media.files import CHUNK, IncomingFile
from vtt.store.database import address, cause_of

PATIENCE = 5.0  # seconds to wait for a lost campaign to be rescued
_PATIENCE_WITH_SAVES = 60.0
_PAUSE = 0.005
_CHUNK_AT = "SELECT data FROM picture_chunks WHERE picture = ? AND place = ?"


class FileReader(io.RawIOBase):
    """A stored file as a seekable, read-only Python file, which holds one chunk in memory.

    Each chunk is one short read on a connection of its own, so no save waits for a player. A key
    means the same bytes wherever it is found. So if the campaign's file is lost or swapped, reading
    goes on in the rescued file or in a spare copy. What is nowhere raises `OSError`.
    """

    def __init__(
        self,
        key: str,
        size: int,
        campaign_path: Callable[[], Path],
        spares: Callable[[str], Iterable[IncomingFile]],
    ) -> None:
        super().__init__()
        self.key = key
        self.size = size
        self._campaign_path = campaign_path
        self._spares = spares
        self._position = 0
        self._place = -1  # of the chunk in hand
        self._chunk = b""
        self._connection: sqlite3.Connection | None = None
        self._reading = threading.Lock()
        self._closing = threading.Event()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        start = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        if start + offset < 0:
            raise OSError(errno.EIO, "that place is before the start of the file")
        self._position = start + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        """Fill the buffer, unless the file ends first."""
        view = memoryview(buffer).cast("B")
        filled = 0
        with self._reading:
            if self._closing.is_set():
                raise OSError(errno.EIO, "the file has been closed")
            while filled < len(view) and self._position < self.size:
                place, offset = divmod(self._position, CHUNK)
                if place != self._place:
                    self._chunk = self._fetch(place)
                    self._place = place
                piece = memoryview(self._chunk)[offset : offset + len(view) - filled]
                view[filled : filled + len(piece)] = piece
                filled += len(piece)
                self._position += len(piece)
        return filled

    def close(self) -> None:
        """Close it. A read that is waiting on another thread gives up at once."""
        self._closing.set()
        with self._reading:
            self._disconnect()
            self._chunk = b""
        super().close()

    def _fetch(self, place: int) -> bytes:
        """Return a chunk from wherever it can be had, waiting out a save or a rescue."""
        length = min(CHUNK, self.size - place * CHUNK)
        began = time.monotonic()
        while True:
            saving = False
            try:
                chunk = self._from_campaign(place)
                if isinstance(chunk, bytes) and len(chunk) == length:
                    return chunk
            except (sqlite3.Error, OSError) as error:
                saving = cause_of(error)[1] == "SQLITE_BUSY"
            if not saving:
                self._disconnect()  # the next try is at the path where play goes on
                if spare := self._from_spare(place, length):
                    return spare
            patience = _PATIENCE_WITH_SAVES if saving else PATIENCE
            if self._closing.wait(_PAUSE) or time.monotonic() - began > patience:
                raise OSError(errno.EIO, "a part of the file is missing from the campaign")

    def _from_campaign(self, place: int) -> object:
        if self._connection is None:
            # Read-only, or it would play the journal of a rescued namesake into the lost file.
            where = address(self._campaign_path(), "ro")
            self._connection = sqlite3.connect(where, uri=True, timeout=0, check_same_thread=False)
        rows = self._connection.execute(_CHUNK_AT, (self.key, place)).fetchall()
        return rows[0][0] if rows else None

    def _from_spare(self, place: int, length: int) -> bytes | None:
        for spare in self._spares(self.key):
            with suppress(OSError, Refusal), spare.open() as file:
                file.seek(place * CHUNK)
                chunk = file.read(length)
                if len(chunk) == length:
                    return chunk
        return None

    def _disconnect(self) -> None:
        if self._connection is not None:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None
