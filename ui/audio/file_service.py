"""How the sound process reads stored files: it asks the window's process for a piece at a time.

So it never opens a campaign, and holds no lock on one.
"""

import io
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import IO, Any

from rules.errors import Refusal

_PIECE = 1 << 20  # large, since a busy window answers few requests a second
_PIECES_KEPT = 8  # so that a one-shot that is played again waits for nobody
_MOST_OPEN = 12
_LOST = "A part of its file is lost. Import the same file again to mend it."

OpenFile = Callable[[str], IO[bytes] | io.RawIOBase]


class FileServer:
    """The window's end of the line."""

    def __init__(self, open_file: OpenFile) -> None:
        self._open_file = open_file
        self._files: dict[str, IO[bytes] | io.RawIOBase] = {}  # the last that was read comes last

    def serve(self, connection: Connection) -> None:
        """Answer each request, until the line closes."""
        with connection, suppress(EOFError, OSError):
            while True:
                connection.send(self._answer(*connection.recv()))
        self.close_files()

    def close_files(self) -> None:
        """Close every file, from any thread. A read that is waiting for a save then gives up."""
        for file in list(self._files.values()):
            file.close()

    def _answer(self, key: str, start: int) -> tuple[bytes, int] | str:
        """Return a piece of a file and the size of the whole, or why that cannot be had."""
        if len(self._files) > _MOST_OPEN:
            self._files.pop(next(iter(self._files))).close()
        try:
            file = self._files.pop(key) if key in self._files else self._open_file(key)
            self._files[key] = file
            size = file.seek(0, io.SEEK_END)
            file.seek(start)
            return file.read(_PIECE) or b"", size
        except (Refusal, OSError, ValueError) as error:
            if key in self._files:
                self._files.pop(key).close()
            return str(error) if isinstance(error, Refusal) else _LOST


class FileClient:
    """The sound process's end of the line, which the decoders' threads share."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self.piece = lru_cache(_PIECES_KEPT)(self._fetch)

    def open(self, key: str) -> "ServedFile":
        return ServedFile(self, key)

    def _fetch(self, key: str, start: int) -> tuple[bytes, int]:
        """Return some bytes of a stored file from `start` on, and the size of the whole."""
        answer: tuple[bytes, int] | str = "The program has closed."
        with self._lock, suppress(EOFError):
            self._connection.send((key, start))
            answer = self._connection.recv()
        if isinstance(answer, str):
            raise OSError(answer)
        return answer


class ServedFile(io.RawIOBase):
    """A stored file, of which one piece is held at a time."""

    def __init__(self, client: FileClient, key: str) -> None:
        super().__init__()
        self._client = client
        self._key = key
        self._place = 0
        self._piece_start = 0
        self._piece, self._size = client.piece(key, 0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._place = offset + (0, self._place, self._size)[whence]
        return self._place

    def readinto(self, buffer: Any, /) -> int:
        if self._place >= self._size:
            return 0
        if not 0 <= self._place - self._piece_start < len(self._piece):
            start = self._place - self._place % _PIECE
            self._piece, _ = self._client.piece(self._key, start)
            self._piece_start = start
        start = self._place - self._piece_start
        data = self._piece[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
