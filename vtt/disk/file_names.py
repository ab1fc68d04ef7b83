"""Names of files: those that every system takes, and those that a disk takes for the same."""

import errno
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from vtt.disk import windows

_LONGEST_STEM = 60
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))")


def file_stem(name: str) -> str:
    """Return a name as a file's name, without an ending."""
    return _allowed(name[:_LONGEST_STEM].strip(" .")) or "Untitled"


def check_name(path: Path) -> None:
    """Raise `OSError` on Windows for a name that it forbids, or takes for a device or a stream."""
    if windows.IS_WINDOWS and _allowed(path.name) != path.name:
        raise OSError(errno.EINVAL, "Windows does not allow that name")


def comparable(name: str) -> str:
    """Return a file's name without its case, and with accents stored as a Mac stores them."""
    return unicodedata.normalize("NFD", name.casefold())


def real_path(path: Path) -> Path:
    """Return the one path of a file, however it was typed.

    On a disk that ignores case, `Path.resolve` keeps the case that was typed, except on Windows.
    """
    root, *names = path.resolve().parts
    found = Path(root)
    for name in names:
        found /= _stored_name(found, name)
    return found


def _stored_name(folder: Path, name: str) -> str:
    """Return a name as a folder lists it, or as it is if the folder has no such entry."""
    with suppress(OSError):
        listed = [each.name for each in folder.iterdir()]
        if name not in listed and (folder / name).exists():
            return next((each for each in listed if comparable(each) == comparable(name)), name)
    return name


def _allowed(name: str) -> str:
    return _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", name))
