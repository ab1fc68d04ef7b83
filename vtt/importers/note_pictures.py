"""Finds the pictures that notes name, within the folder that was dropped and nowhere else."""

import os
import posixpath
from collections import defaultdict, deque
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from unicodedata import normalize

PICTURE_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".tif", ".tiff"),
    *(".avif", ".heic", ".bmp", ".svg"),
)
_MOST_ENTRIES = 200_000
_MOST_ENTRIES_NEARBY = 3_000
_DEPTH_NEARBY = 2


def _plain(name: str) -> str:
    return normalize("NFC", name).casefold()


class PictureFinder:
    """Finds a picture by its path from the note or from the top folder, or else by its name.

    A name is sought everywhere if `thorough`, and else only close by: a lone note may lie in a
    home folder. Only what a folder lists is opened, so no address can lead out of `root`.
    """

    def __init__(self, root: Path, thorough: bool) -> None:
        self._root = root
        self._thorough = thorough
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, address: str, folder: str) -> Path | None:
        """Return the resolved path of the picture that a note in `folder`, from the top, names."""
        path = _plain(address).replace("\\", "/").strip()
        for start in (_plain(folder), ""):
            if found := self._at(posixpath.normpath(posixpath.join(start, path.lstrip("/")))):
                return found
        steps_here = _plain(folder).split("/")

        def closeness(candidate: str) -> tuple[bool, int]:
            shared = posixpath.commonprefix([candidate.split("/"), steps_here])
            return f"/{candidate}".endswith(f"/{path.lstrip('./')}"), len(shared)

        candidates = self._by_name.get(posixpath.basename(path))
        return self._at(max(candidates, key=closeness)) if candidates else None

    def _at(self, path: str) -> Path | None:
        place = self._root
        for step in path.split("/"):
            entry = self._listing(place).get(step)
            if entry is None:
                return None
            place = Path(os.path.realpath(entry))
            if not place.is_relative_to(self._root):
                return None
        with suppress(OSError):
            return place if place.is_file() else None
        return None

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            entries = _entries(folder, _MOST_ENTRIES)
            self._listings[folder] = {_plain(each.name): Path(each) for each in entries}
        return self._listings[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The paths from the top of the pictures of each name, the shallowest first."""
        by_name = defaultdict(list)
        left = _MOST_ENTRIES if self._thorough else _MOST_ENTRIES_NEARBY
        waiting = deque([(self._root, "")])
        while waiting and left > 0:
            folder, path = waiting.popleft()
            entries = _entries(folder, left)
            left -= len(entries)
            goes_deeper = self._thorough or path.count("/") < _DEPTH_NEARBY
            for entry in entries:
                name = _plain(entry.name)
                if name.endswith(PICTURE_ENDINGS):
                    by_name[name].append(path + name)
                elif goes_deeper and entry.is_dir(follow_symlinks=False) and name[0] != ".":
                    waiting.append((Path(entry), f"{path}{name}/"))
        return by_name


def _entries(folder: Path, most: int) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(islice(entries, most), key=lambda each: each.name)
    except OSError:
        return []
