"""A user's file as bytes, within the size limit, and the picture that lies beside a map."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from rules.errors import Refusal
from vtt.media.pictures import Picture, read_picture

MAX_FILE = 900_000_000
ENDINGS = (".png", ".jpg", ".jpeg", ".webp")


def read_bytes(path: Path) -> bytes:
    """Return a file's content, or refuse one that is empty, too large or unreadable."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Refusal("it is not a file")
        if not 0 < size <= MAX_FILE:
            raise Refusal(f"it is over {MAX_FILE // 10**6} MB" if size else "it is empty")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(str(error.strerror).lower()) from None


def picture_beside(path: Path, named: str) -> Picture | None:
    """Return the picture in a map's folder that it names, or that is named like the map.

    Only a name is taken from a path or an address: a map must not lead out of its folder.
    """
    from_address = unquote(named.partition("?")[0])
    wanted = [PureWindowsPath(each).name for each in (named, from_address)]
    wanted += [path.stem + ending for ending in ENDINGS]
    beside = {file.name.casefold(): file for file in path.parent.glob("*")}
    found = next((beside[name.casefold()] for name in wanted if name.casefold() in beside), None)
    if found is None:
        return None
    try:
        return replace(read_picture(read_bytes(found)), path=found)
    except Refusal as reason:
        raise Refusal(f"its picture cannot be read from {found.name}: {reason}") from None
