"""Reads zip archives in memory, within limits. Nothing is ever unpacked onto the disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from rules.errors import Refusal

MOST_ENTRIES = 100_000
_ENTRY_MARK = b"PK\x01\x02"  # begins each row of an archive's directory
_LOCKED = 0x1  # among an entry's flags
# Other methods are unpacked by `zipfile` in one piece, however large that turns out to be.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)


def is_archive(data: bytes) -> bool:
    """Return whether a file begins as a zip archive does."""
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def names_in(data: bytes) -> list[str]:
    """Return the names of an archive's entries, or refuse a damaged archive."""
    with _opened(data) as archive:
        return archive.namelist()


def read_entry(data: bytes, name: str, most: int) -> bytes:
    """Return one entry of an archive, or refuse it if it unpacks to over `most` bytes."""
    with _opened(data) as archive:
        if name not in archive.namelist():
            raise Refusal(f"the archive has no “{name}” in it")
        entry = archive.getinfo(name)
        if entry.file_size > most:
            raise Refusal(f"it unpacks to over {most / 10**6:,g} MB")
        if entry.flag_bits & _LOCKED:
            raise Refusal("the archive is protected by a password")
        if entry.compress_type not in _METHODS:
            raise Refusal("the archive is packed in an unusual way. Pack it as an ordinary zip")
        with archive.open(entry) as file:
            # No more than it declares is unpacked, so one that lies fails its checksum.
            return file.read(entry.file_size + 1)


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    if data.count(_ENTRY_MARK) > MOST_ENTRIES:
        raise Refusal(f"the archive holds over {MOST_ENTRIES:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except _DAMAGE:
        raise Refusal("the archive is damaged or cut short") from None
