"""Campaign files as the disk has them: told by their header, and made whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rules.errors import Refusal
from vtt.disk import folders
from vtt.disk.file_names import check_name, comparable
from vtt.disk.os_errors import reason_of
from vtt.disk.scratch import discard, is_writable, scratch_path
from vtt.disk.windows import patiently
from vtt.store.database import Damaged, code_of
from vtt.store.flushing import flush_file, flush_folder
from vtt.store.schema import APPLICATION_ID
from vtt.text.names import unique

SUFFIX = ".campaign"
_MAGIC = b"SQLite format 3\0"


@dataclass(frozen=True)
class FileHeader:
    """What tells one state of a campaign's file from another, without SQLite."""

    inode: int
    stamp: int | None  # which every change renews; None if it is no campaign
    size: int
    modified: int


def header_of(path: Path) -> FileHeader:
    """Read a file's header by hand, so that SQLite never touches a file that is not ours."""
    with path.open("rb", buffering=0) as file:
        data = file.read(72)
        status = os.fstat(file.fileno())
    ours = data.startswith(_MAGIC) and data[68:] == APPLICATION_ID.to_bytes(4)
    stamp = int.from_bytes(data[60:64]) if ours else None
    return FileHeader(status.st_ino, stamp, status.st_size, status.st_mtime_ns)


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    """Return a folder's files in order, or none if it cannot be read."""
    with suppress(OSError):
        return sorted(folder.glob(pattern))
    return []


def free_path(folder: Path, stem: str) -> Path:
    """Return a path for a new campaign in a folder, numbered if its name is taken.

    Most disks of Windows and macOS tell names apart neither by case nor by how accents are stored.
    """
    plain = comparable(stem)
    taken = (comparable(path.stem) for path in files_in(folder))
    number = unique(plain, taken).removeprefix(plain)
    return folder / f"{stem}{number}{SUFFIX}"


def path_beside(path: Path, remark: str) -> Path:
    """Return a free path beside a campaign, with a remark after its name.

    It is among the GM's campaigns instead if that folder is gone or read-only.
    """
    folder = path.parent if is_writable(path.parent) else folders.campaigns()
    return free_path(folder, f"{path.stem[:60]} ({remark})")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Give an empty file to fill, which gets that name once it is whole. Never overwrite."""
    work = scratch_path(path.parent)
    try:
        check_name(path)
        _must_be_free(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        work.touch()
        yield work
        flush_file(work)
        patiently(lambda: _give_name(work, path))
        flush_folder(path.parent)
    except OSError as error:
        raise Refusal(f"{path} was not made: {reason_of(error)}.") from None
    except Refusal as refusal:
        if isinstance(refusal, Damaged) and refusal.path != work:
            raise
        if code_of(refusal) == "SQLITE_FULL":
            raise Refusal(f"{path} was not made: the disk is full.") from None
        raise Refusal(str(refusal).replace(str(work), str(path))) from None
    finally:
        discard(work)


def _give_name(work: Path, path: Path) -> None:
    _must_be_free(path)
    # SQLite would play a dead namesake's journal into the new file.
    Path(f"{path}-journal").unlink(missing_ok=True)
    work.rename(path)


def _must_be_free(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, "it already exists")
