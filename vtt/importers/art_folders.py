"""Finding the pictures in some folders. Nothing is read but names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rules.errors import Cancelled
from vtt.importers.sources import PICTURE_ENDINGS, is_litter

MOST_PICTURES = 200_000
_MOST_FILES = 2_000_000


class ArtFile(NamedTuple):
    """A picture on the user's disk."""

    path: str
    name: str  # without its ending
    folders: str  # those that it is in, from the one that was searched down


@dataclass
class Survey:
    """What some folders hold."""

    pictures: list[ArtFile] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # the names of files that are no pictures
    missing: list[Path] = field(default_factory=list)  # folders that were given, and cannot be read
    is_cut_short: bool = False


def survey(paths: Iterable[Path], cancelled: Callable[[], bool] = lambda: False) -> Survey:
    """Return the pictures among some files, and in some folders at any depth.

    Links are followed, and a folder that is reached twice is searched once.
    """
    found = Survey()
    visited: set[str] = set()
    for path in paths:
        files: Iterable[tuple[str, str, str]] = ()
        if _entries(str(path)) is not None:
            files = _files_in(path, visited, cancelled)
        elif os.access(path, os.R_OK) and path.is_file():
            files = [(str(path), path.name, "")]
        else:
            found.missing.append(path)
        for place, name, folders in files:
            stem, dot, ending = name.rpartition(".")
            if f"{dot}{ending.lower()}" in PICTURE_ENDINGS:
                found.pictures.append(ArtFile(place, stem, folders))
            else:
                found.others.append(name)
            if len(found.pictures) >= MOST_PICTURES or len(found.others) >= _MOST_FILES:
                found.is_cut_short = True
                return found
    return found


def _files_in(
    top: Path, visited: set[str], cancelled: Callable[[], bool]
) -> Iterator[tuple[str, str, str]]:
    """Yield the path, the name and the folders of each file under a folder, less litter."""
    waiting = [(str(top), top.name)]
    while waiting:
        if cancelled():
            raise Cancelled
        place, folders = waiting.pop()
        if not _is_first_visit(place, visited):
            continue
        inner = []
        for entry in _entries(place) or ():
            try:
                if entry.is_dir():
                    inner.append((entry.path, f"{folders}/{entry.name}"))
                elif entry.is_file():
                    yield entry.path, entry.name, folders
            except OSError:  # a link that leads back to itself
                continue
        waiting += reversed(inner)


def _is_first_visit(folder: str, visited: set[str]) -> bool:
    real = os.path.realpath(folder)
    is_first = real not in visited
    visited.add(real)
    return is_first


def _entries(folder: str) -> list[os.DirEntry[str]] | None:
    """Return what is in a folder, by name, or None if it cannot be read."""
    try:
        with os.scandir(folder) as entries:
            kept = [each for each in entries if not is_litter(each.name)]
    except (OSError, ValueError):
        return None
    return sorted(kept, key=lambda each: each.name)
