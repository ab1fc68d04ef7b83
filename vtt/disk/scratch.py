"""Temporary files and folders beside the place where they will end up.

`tempfile` does not serve here. On Windows it retries a forbidden folder for hours, and what is
moved out of its folders stays private to one account.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rules.errors import Refusal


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
        shutil.rmtree(folder, ignore_errors=True)


def is_writable(folder: Path) -> bool:
    """Say whether files can be made in a folder, by making one.

    `os.access` knows nothing of Windows' access lists or of macOS's privacy settings.
    """
    probe = scratch_path(folder)
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to write, which takes that one's place only once it is whole."""
    try:
        with scratch_folder(path.parent) as scratch:
            done = scratch / "done"
            yield done
            done.replace(path)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
