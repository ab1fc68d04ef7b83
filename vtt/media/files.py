"""A file on its way into a campaign, which may be far too large to hold in memory."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

import msgspec

from rules.errors import Cancelled, Refusal
from vtt.disk.os_errors import reason_of
from vtt.disk.windows import open_patiently
from vtt.media.pictures import Watch, key_of, unwatched

CHUNK = 1 << 20  # bytes that are read, stored or copied at once
MAX_MEDIA_FILE = 4_000_000_000  # bytes

# Opens a file's content from its start, afresh at each call and on any thread.
Opener = Callable[[], IO[bytes]]


class Unreadable(Refusal):
    """The refusal for a file whose content cannot be had from where it was found."""


class IncomingFile(msgspec.Struct, frozen=True):
    """A file whose key is known, and whose content is still where it was found."""

    key: str
    size: int
    open: Opener

    @classmethod
    def of_bytes(cls, data: bytes, key: str = "") -> "IncomingFile":
        return cls(key or key_of(data), len(data), partial(BytesIO, data))

    @classmethod
    def at(cls, path: Path, watch: Watch = unwatched) -> "IncomingFile":
        """Read a file through to learn its key. That takes a while, so do it on a worker."""
        try:
            size = path.stat().st_size
        except OSError as error:
            raise Unreadable(reason_of(error)) from None
        return cls.opened_by(opener_of(path), size, watch)

    @classmethod
    def opened_by(cls, opener: Opener, size: int, watch: Watch = unwatched) -> "IncomingFile":
        """Do the same for a file of a known size that has no path."""
        check_file_size(size)
        digest = hashlib.sha256()
        done = 0
        for chunk in chunks_of(opener):
            digest.update(chunk)
            done += len(chunk)
            check_file_size(done)
            if not watch(min(1, done / (size or 1))):
                raise Cancelled
        return cls(digest.hexdigest(), done, opener)


def opener_of(path: Path) -> Opener:
    return lambda: open_patiently(path)


def check_file_size(size: int) -> None:
    if size > MAX_MEDIA_FILE:
        raise Refusal(f"it is over {MAX_MEDIA_FILE // 10**9} GB, the most that one file may be")


def chunks_of(opener: Opener) -> Iterator[bytes]:
    """Yield a file's content a chunk at a time, or refuse if it cannot be read."""
    try:
        with opener() as file:
            while chunk := file.read(CHUNK):
                yield chunk
    except OSError as error:
        raise Unreadable(reason_of(error)) from None
