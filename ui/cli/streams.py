"""Standard output and error, made to behave alike on every system."""

import errno
import io
import os
import sys

_IS_WINDOWS = sys.platform == "win32"


def prepare_streams() -> None:
    """Let any text be printed.

    On Windows a pipe or a file has the system's old code page, in which most names and the minus
    sign would turn into question marks. It gets UTF-8, unless PYTHONIOENCODING asks for another.
    """
    encoding = "utf-8" if _IS_WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")


def print_output(text: str) -> None:
    """Print a command's output, or raise `BrokenPipeError` if its reader has left."""
    try:
        print(text, flush=True)
    except OSError as error:
        if _IS_WINDOWS and error.errno == errno.EINVAL:  # which is all that Windows says of it
            raise BrokenPipeError from error
        raise
