"""Finds the files that a Foundry scene names, by their names, and never outside one folder."""

import os
from collections import defaultdict
from functools import cache, cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from rules.errors import Refusal
from vtt.disk.file_names import comparable
from vtt.importers.reading import ENDINGS
from vtt.text.names import storable

MAX_FILES = 200_000  # that are looked through in a module
_TWIN_ENDINGS = (*ENDINGS, ".avif", ".gif", ".tif", ".tiff")


class PictureFinder:
    """Looks for pictures in a folder: all through a module's, and else where their paths lead."""

    def __init__(self, folder: Path, is_module: bool) -> None:
        self._folder = folder
        self._is_module = is_module
        self._listing = cache(_listing)
        self._found: dict[str, list[Path]] = {}

    @property
    def where_sought(self) -> str:
        if self._is_module:
            return "in the folder"
        if self._folder.name.casefold() == "packs":
            return "beside the pack (import its module’s whole folder)"
        return "beside the file"

    def find(self, source: str) -> list[Path]:
        """Return the files that a path or an address may mean, the likeliest first.

        After the file itself come its twins, which differ from it only in their ending.
        """
        if source not in self._found:
            found = next(filter(None, map(self._find, _spellings(source))), [])
            self._found[source] = [each for each in found if self._is_inside(each)]
        return self._found[source]

    def twins_of(self, file: Path) -> list[Path]:
        """Return the pictures beside a file that differ from it only in their ending."""
        beside = self._listing(file.parent)
        names = (comparable(file.stem) + ending for ending in _TWIN_ENDINGS)
        twins = (beside[name] for name in names if name in beside)
        return [each for each in twins if each != file and self._is_inside(each)]

    def _find(self, parts: list[str]) -> list[Path]:
        *folders, name = parts
        stem = PurePosixPath(name).stem
        for wanted in (name, *(stem + ending for ending in _TWIN_ENDINGS)):
            if self._is_module:
                file = self._likeliest(folders, wanted, is_twin=wanted != name)
            else:
                found = (self._listing(each).get(wanted) for each in self._folders_by_path(folders))
                file = next(filter(None, found), None)
            if file:
                return [file, *self.twins_of(file)]
        return []

    def _folders_by_path(self, folders: list[str]) -> list[Path]:
        """Return the folders that the last parts of a path lead to from ours, the longest first."""
        found = []
        for start in range(len(folders) + 1):
            folder: Path | None = self._folder
            for part in folders[start:]:
                folder = folder and self._listing(folder).get(part)
                if folder and not self._is_inside(folder):
                    folder = None
            if folder:
                found.append(folder)
        return found

    def _likeliest(self, folders: list[str], name: str, is_twin: bool) -> Path | None:
        """Return the one file of that name whose folders agree best with those of a path.

        A twin must agree in its own folder, or a thumbnail or a token could be taken for the map.
        """

        def agreement(file: Path) -> tuple[int, bool]:
            own = [comparable(each) for each in file.relative_to(self._folder).parts[:-1]]
            agrees = map(eq, reversed(own), reversed(folders))
            count = sum(takewhile(bool, agrees))
            return count, count == len(own)

        ranked = sorted(self._by_name.get(name, []), key=agreement, reverse=True)
        if not ranked or (is_twin and not any(agreement(ranked[0]))):
            return None
        is_tied = len(ranked) > 1 and agreement(ranked[0]) == agreement(ranked[1])
        return None if is_tied else ranked[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        by_name = defaultdict(list)
        for file in files_under(self._folder):
            by_name[comparable(file.name)].append(file)
        return by_name

    def _is_inside(self, path: Path) -> bool:
        """Whether a path is in our folder, and no link to a place outside it."""
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self._folder))


def files_under(folder: Path) -> list[Path]:
    """Return the files in a module, less those in hidden folders, or refuse one of too many."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if each[0] != "." and each != "node_modules")
        files += (Path(parent, name) for name in sorted(names))
        if len(files) > MAX_FILES:
            raise Refusal(f"its folder holds over {MAX_FILES:,} files")
    return files


def name_in(source: str) -> str:
    """Return the file's name in a path or an address, for a message."""
    path = unquote(source.partition("?")[0]).replace("\\", "/")
    return storable(path.rpartition("/")[2][:80])


def _spellings(source: str) -> list[list[str]]:
    """Return the parts of a path as it stands, and as an address with its escapes undone."""
    if source.startswith("data:"):
        return []
    spellings = dict.fromkeys([source, unquote(source.partition("?")[0])])
    split = (comparable(each).replace("\\", "/").split("/")[-32:] for each in spellings)
    return [parts for parts in split if parts[-1]]


def _listing(folder: Path) -> dict[str, Path]:
    try:
        return {comparable(each.name): each for each in sorted(folder.iterdir())}
    except OSError:
        return {}
