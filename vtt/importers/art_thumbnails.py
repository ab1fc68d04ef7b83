"""Small copies of the pictures on a user's disk, kept in the cache folder. Safe on any thread."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from rules.errors import Refusal
from vtt.disk import folders
from vtt.disk.os_errors import reason_of
from vtt.importers.reading import read_bytes
from vtt.media.cutouts import make_small_copy

SIDE = 144
_PNG_END = b"IEND\xae\x42\x60\x82"


def thumbnail_of(path: str) -> bytes:
    """Return a picture as a small PNG, made again only if its file has changed, or refuse it."""
    try:
        stat = Path(path).stat()
    except OSError as error:
        raise Refusal(reason_of(error)) from None
    name = hashlib.sha256(os.fsencode(f"{path} {stat.st_size} {stat.st_mtime_ns}")).hexdigest()
    cached = folders.cache() / "art" / name[:2] / f"{name}.png"
    with suppress(OSError):
        if (small := cached.read_bytes()).endswith(_PNG_END):
            return small
    small = make_small_copy(read_bytes(Path(path)), SIDE)
    with suppress(OSError):  # it is only made again
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(small)
    return small
