"""Gets what was written onto the drive itself, so that it outlasts a flat battery."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from vtt.disk.windows import patiently


def flush_file(path: Path) -> None:
    """Wait until the drive has stored a file's content."""
    with patiently(lambda: path.open("rb+")) as file:
        _flush(file.fileno())


def flush_folder(folder: Path) -> None:
    """Wait until the drive has stored a folder's names, on systems that offer that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def hand_to_drive(path: Path) -> None:
    """Send a growing file to the drive, without waiting for the drive's own cache.

    Left to pile up, a long file would all be ahead of the next move's flush.
    """
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):  # network shares refuse it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
