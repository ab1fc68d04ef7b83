"""A user's file as bytes, within the size limit, and the picture that lies beside a map."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from rules.errors import Refusal
from vtt.disk.file_names import comparable
from vtt.disk.windows import read_patiently
from vtt.media.pictures import Picture, read_picture
from vtt.text.names import storable

MAX_FILE = 900_000_000
ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp1250"]


def read_bytes(path: Path) -> bytes:
    """Return a file's content, or refuse one that is empty, too large or unreadable."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Refusal("it is not a file")
        if not 0 < size <= MAX_FILE:
            raise Refusal(f"it is over {MAX_FILE // 10**6} MB" if size else "it is empty")
        return read_patiently(path)
    except OSError as error:
        raise Refusal(str(error.strerror).lower()) from None


def text_of_bytes(data: bytes) -> str:
    """Return a text file's text, with plain line ends, or refuse a file that is not text."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        if data.endswith(bytes(16)):
            raise Refusal("it is damaged: it ends in empty bytes, as a file may after a crash")
        raise Refusal("it is not text")
    return storable(re.sub(r"\r\n?", "\n", data.decode(encoding, "replace")))


def picture_beside(path: Path, named: str) -> Picture | None:
    """Return the picture in a map's folder that it names, or that is named like the map.

    Only a name is taken from a path or an address: a map must not lead out of its folder.
    """
    from_address = unquote(named.partition("?")[0])
    wanted = [PureWindowsPath(each).name for each in (named, from_address)]
    wanted += [path.stem + ending for ending in ENDINGS]
    beside = {comparable(file.name): file for file in path.parent.glob("*")}
    return first_readable(beside[name] for name in map(comparable, wanted) if name in beside)


def _read_still(path: Path) -> Picture:
    return read_picture(read_bytes(path))


def first_readable(
    files: Iterable[Path], read: Callable[[Path], Picture] = _read_still
) -> Picture | None:
    """Return the first of some pictures that can be read, or None if none is given.

    If none can be read, refuse the first.
    """
    refusals = []
    for file in dict.fromkeys(files):
        try:
            return replace(read(file), path=file)
        except Refusal as reason:
            refusals.append(Refusal(f"its picture cannot be read from {file.name}: {reason}"))
    if refusals:
        raise refusals[0]
    return None


def with_full_stop(words: str) -> str:
    """Return words with one full stop at their end, unless they are a question."""
    return words if words.endswith("?") else f"{words.rstrip('.')}."


def not_imported(name: str, reason: Refusal) -> Refusal:
    """Return a reader's refusal with the name of what it is about."""
    return Refusal(with_full_stop(f"{name} was not imported: {reason}"))
