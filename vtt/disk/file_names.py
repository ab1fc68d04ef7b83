"""Names for files that every system takes. Windows is the strictest."""

import errno
import re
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


def _allowed(name: str) -> str:
    return _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", name))
