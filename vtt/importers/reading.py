"""A user's file as bytes, within the size limit."""

from pathlib import Path

from rules.errors import Refusal

MAX_FILE = 900_000_000


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Refusal("it is not a file")
        if not 0 < size <= MAX_FILE:
            raise Refusal(f"it is over {MAX_FILE // 10**6} MB" if size else "it is empty")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(str(error.strerror).lower()) from None
