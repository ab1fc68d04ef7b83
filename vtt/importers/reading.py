"""A user's file as bytes, within the size limit, and the picture that lies beside a map."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from rules.errors import Refusal
from vtt.media.pictures import Picture, read_picture

MAX_FILE = 900_000_000
ENDINGS = (".png", ".jpg", ".jpeg", ".webp")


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


def picture_beside(path: Path, named: str) -> Picture | None:
    """Only a name is taken from a path or an address: a map must not lead out of its folder."""
    names = (PureWindowsPath(each).name for each in (named, unquote(named.partition("?")[0])))
    wanted = [*names, *(path.stem + ending for ending in ENDINGS)]
    beside = {file.name.casefold(): file for file in path.parent.glob("*")}
    twin = next((beside[name.casefold()] for name in wanted if name.casefold() in beside), None)
    try:
        return replace(read_picture(read_bytes(twin)), path=twin) if twin else None
    except Refusal as reason:
        raise Refusal(f"its picture cannot be read from {twin and twin.name}: {reason}") from None
