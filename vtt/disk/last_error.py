"""The last error and the last crash, told by where in the code they were and by nothing else.

They are meant to be posted in public. A message can hold a campaign's words and a path can hold
its owner's name, so neither is ever copied: only names of code and numbers are.
"""

import errno
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from traceback import walk_tb

from vtt.disk import folders

_MOST_FRAMES = 25
_MOST_CAUSES = 4
_CRASH_TAIL = 200_000  # bytes
_CRASH = re.compile(r"^(?:Fatal Python error|Windows fatal exception): (.*)$", re.MULTILINE)
_CRASH_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (<?\w+>?)$', re.MULTILINE)
_KINDS_OF_CRASH = (
    *("Segmentation fault", "Aborted", "Bus error", "Illegal instruction", "Floating"),
    *("access violation", "stack overflow", "page error"),
)


def crash_log() -> Path:
    """Return the file to which Python writes where it was as the program crashed."""
    return folders.logs() / "crashes.log"


def _error_file() -> Path:
    return folders.logs() / "last-error.txt"


def keep_error(error: BaseException) -> None:
    """Note an error for this run's report, or a later one's."""
    with suppress(OSError):  # it may be that the disk is full
        _error_file().write_text("\n".join(_error_lines(error)), encoding="utf-8")


def last_error() -> str:
    """Return the time and the place of the last unexpected error, or "" if there was none."""
    try:
        told = _error_file().read_text(encoding="utf-8", errors="replace")
        return told and f"{_time_of(_error_file())}\n{told}"
    except OSError:
        return ""


def last_crash() -> str:
    """Return the time and the place of the last crash, or "" if there was none."""
    try:
        text = crash_log().read_bytes()[-_CRASH_TAIL:].decode("ascii", "replace")
        time = _time_of(crash_log())
    except OSError:
        return ""
    *earlier, threads = _CRASH.split(text.replace("\r\n", "\n"))
    if not earlier:
        return ""
    kind = next((each for each in _KINDS_OF_CRASH if earlier[-1].startswith(each)), "Fatal error")
    # A thread of Qt's own is not listed, and then the window's is the last.
    thread = threads.partition("Current thread")[2] or threads.rpartition("Thread 0x")[2]
    frames = _CRASH_FRAME.findall(thread.partition("\n\n")[0])[:_MOST_FRAMES]
    return "\n".join([time, kind, *(_frame_line(*each) for each in frames)])


def _error_lines(error: BaseException) -> Iterator[str]:
    """Yield the kind of an error and its frames, the innermost first, and then its causes."""
    for number in range(_MOST_CAUSES):
        code = errno.errorcode.get(error.errno or 0, "") if isinstance(error, OSError) else ""
        yield f"{'from ' if number else ''}{type(error).__name__} {code}".rstrip()
        for frame, line in list(walk_tb(error.__traceback__))[::-1][:_MOST_FRAMES]:
            yield _frame_line(frame.f_code.co_filename, line, frame.f_code.co_name)
        cause = error.__cause__ or error.__context__
        if cause is None:
            return
        error = cause


def _frame_line(path: str, line: int | str, function: str) -> str:
    module = _module_at(path)
    return f"  {module}:{line} in {function}" if module else "  (other code)"


def _module_at(path: str) -> str:
    """Return the name of the installed module that a path ends in, or "" if it ends in none."""
    parts = re.split(r"[\\/]+", path.removesuffix(".py"))
    roots = [str(Path(__file__).parents[2]), *map(sysconfig.get_path, ("purelib", "stdlib"))]
    for start in range(len(parts)):
        ending = parts[start:]
        if all(map(str.isidentifier, ending)):
            name = ".".join(ending).removesuffix(".__init__")
            files = (Path(root, *ending).with_suffix(".py") for root in roots)
            # A desktop bundle has no source files.
            if name in sys.modules or any(each.is_file() for each in files):
                return name
    return ""


def _time_of(path: Path) -> str:
    return f"{datetime.fromtimestamp(path.stat().st_mtime, UTC):%Y-%m-%d %H:%M} UTC"
