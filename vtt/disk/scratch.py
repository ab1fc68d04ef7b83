"""Temporary files and folders beside the place where they will end up.

`tempfile` does not serve here. On Windows it retries a forbidden folder for hours, and what is
moved out of its folders stays private to one account.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rules.errors import Refusal
from vtt.disk.file_names import check_name
from vtt.disk.os_errors import reason_of
from vtt.disk.windows import may_be_held, patiently


def scratch_path(folder: Path) -> Path:
    """Return an unused name in that folder."""
    return folder / f".{secrets.token_hex(6)}.part"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Make an empty folder in `parent`, and afterwards remove it with all that it holds."""
    folder = scratch_path(parent)
    folder.mkdir()
    try:
        yield folder
    finally:
        with suppress(OSError):
            patiently(lambda: shutil.rmtree(folder))


def discard(scratch: Path) -> None:
    """Remove a scratch file, if it is there and can be removed."""
    with suppress(OSError):
        if scratch.exists():  # or a forbidden folder would be waited for
            patiently(scratch.unlink)


def is_writable(folder: Path) -> bool:
    """Say whether files can be made in a folder, by making one.

    `os.access` knows nothing of Windows' access lists or of macOS's privacy settings.
    """
    probe = scratch_path(folder)
    try:
        probe.touch()
    except OSError:
        return False
    discard(probe)
    return True


def can_be_changed(file: Path, wait: bool = False) -> bool:
    """Say whether a file can be opened for writing: just now, or after a wait for its holder."""
    if not os.access(file, os.W_OK):
        return False
    try:
        patiently(lambda: file.open("rb+").close(), times_as_long=1 if wait else 0)
    except OSError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to write, which takes that one's place only once it is whole."""
    try:
        check_name(path)
        with scratch_folder(path.parent) as scratch:
            done = scratch / "done"
            yield done
            _replace(path, done)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {reason_of(error)}.") from None


def _replace(path: Path, new: Path) -> None:
    try:
        patiently(lambda: new.replace(path))
    except OSError as error:
        if may_be_held(error) and path.is_file():
            raise Refusal(
                f"{path} is open in another program, or is read-only."
                " Close it there, or choose another name."
            ) from None
        raise
