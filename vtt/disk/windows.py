"""What Windows does otherwise with files: it keeps one that is open, and limits a path's length.

A virus scanner, the search index or OneDrive opens each new or changed file for a moment. Until
it lets go, the file cannot be renamed, replaced or removed, and often not written.
"""

import errno
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TypeVar

T = TypeVar("T")

IS_WINDOWS = sys.platform == "win32"
PATIENCE = 3.0  # seconds to wait for another program to let go of a file
_PAUSE = 0.02
_LONGEST_PATH = 247  # of a folder; a file's may be 12 longer. Both hold unless long paths are on.
_NO_SUCH_PATH = errno.ENOENT, errno.EINVAL


def may_be_held(error: Exception) -> bool:
    """Say whether an error can mean that another program has the file open.

    Windows has no error for that alone: it is often the one for a forbidden file.
    """
    return IS_WINDOWS and isinstance(error, PermissionError)


def patiently(
    work: Callable[[], T],
    times_as_long: int = 1,
    is_held: Callable[[Exception], bool] = may_be_held,
) -> T:
    """Do something to a file, and try again for a while if another program may be holding it."""
    deadline = time.monotonic() + PATIENCE * times_as_long
    while True:
        try:
            return work()
        except Exception as error:
            if not is_held(error) or time.monotonic() >= deadline:
                raise
        time.sleep(_PAUSE)


def open_patiently(file: Path) -> IO[bytes]:
    """Open a file for reading, once no other program keeps it to itself."""
    # Windows refuses a folder with the same error.
    return patiently(lambda: file.open("rb"), is_held=lambda e: may_be_held(e) and file.is_file())


def read_patiently(file: Path) -> bytes:
    with open_patiently(file) as opened:
        return opened.read()


def is_too_long(error: OSError) -> bool:
    """Say whether an error is due to a path's length, though Windows says that there is none."""
    paths = str(error.filename), str(error.filename2)
    return IS_WINDOWS and error.errno in _NO_SUCH_PATH and max(map(len, paths)) > _LONGEST_PATH
