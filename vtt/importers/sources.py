"""Sorting dropped files and folders into what is read in one go: a file, some notes, or a pack."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rules.errors import Refusal
from vtt.disk.windows import open_patiently
from vtt.importers.moving_maps import VIDEO_ENDINGS
from vtt.importers.sounds import SOUND_ENDINGS
from vtt.media.pictures import unwatched

if TYPE_CHECKING:
    from vtt.importers.rosters.rows import CellValue

NOTE_ENDINGS = (".md", ".markdown", ".txt")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".tif", ".tiff")
_READ_LAST = (*PICTURE_ENDINGS, *VIDEO_ENDINGS)
_MOST_FILES = 1000  # that are not notes, unless there are notes for them to be the pictures of
_MOST_IN_ALL = 50_000
_START = 2048  # bytes of a text file that tell what it holds
_JSON_START = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*(\[\s*)?\{\s*"')
_DIE_HEADING = re.compile(r"\d*d(\d+|%)|roll|die|dice")
# What systems and other programs leave in a folder, in lower case.
_LITTER = {
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"),
    *("__macosx", "$recycle.bin", "system volume information", "node_modules"),
}
_LITTER_STARTS = (".", "~$")
_LITTER_ENDS = ("~", ".tmp", ".bak", ".lnk", ".url", ".crdownload", ".part", ":zone.identifier")
# What comes with an album, and is no map or note.
_BESIDE_SOUNDS = re.compile(
    r"(cover|folder|front|back|albumart.*)\.(jpe?g|png)|.*\.(m3u8?|pls|cue|nfo|log|asd|reapeaks)",
    re.IGNORECASE,
)
# The papers that come with a pack of sounds.
_PACK_PAPER = re.compile(
    r".*(read.?me|licen[cs]|eula|credits|attribution|track.?list).*\.(txt|md|pdf|rtf|html?|docx?)"
    r"|.*(readme|licen[cs]e)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """What one reader is given, and what one part of the report is about."""

    path: Path  # a file, or the folder of some notes or of a Foundry pack
    kind: Literal["file", "notes", "pack"] = "file"
    notes: tuple[Path, ...] = ()
    folder: str = ""  # the way to it from the folder that was chosen, such as "Music/Taverns"

    @property
    def name(self) -> str:
        return self.notes[0].name if len(self.notes) == 1 else self.path.resolve().name


def sources_in(paths: Iterable[Path]) -> list[Source]:
    """Return all that there is to read in these files and folders, in the order to read it.

    Pictures come last, since a map or a note may take them for its own.
    """
    sources: list[Source] = []
    loose_notes: dict[Path, list[Path]] = {}
    for path in paths:
        if path.is_dir():
            sources += _sources_in_folder(path)
        elif _is_note(path):
            loose_notes.setdefault(path.parent, []).append(path)
        else:
            sources.append(Source(path))
    sources += [Source(folder, "notes", tuple(files)) for folder, files in loose_notes.items()]
    has_notes = any(len(each.notes) > 1 for each in sources)
    if len(sources) > _MOST_FILES and not has_notes:
        raise Refusal(f"At most {_MOST_FILES:,} files can be imported at once, apart from notes.")
    return sorted(sources, key=lambda each: each.path.suffix.lower() in _READ_LAST)


def _sources_in_folder(folder: Path) -> list[Source]:
    """Return a folder's sources. Its notes are one, so that they can link to each other."""
    found = list(islice(_walk(folder), _MOST_IN_ALL + 1))
    if len(found) > _MOST_IN_ALL:
        raise Refusal(f"{folder.name} holds over {_MOST_IN_ALL:,} files. Import a part of it.")
    found = _without_pack_papers(found)
    notes = tuple(each.path for each in found if each.kind == "notes")
    sources = [each for each in found if each.kind != "notes"]
    if notes:
        sources.insert(0, Source(folder, "notes", notes))
    return sources or [Source(folder)]


def _without_pack_papers(found: list[Source]) -> list[Source]:
    """Return sources less each readme or licence that is under a folder of nothing but sounds."""
    papers = {each.path for each in found if _PACK_PAPER.fullmatch(each.path.name)}
    rest = {each.path for each in found} - papers
    sounds = {path for path in rest if path.suffix.lower() in SOUND_ENDINGS}
    packs = _folders_above(sounds) - _folders_above(rest - sounds)
    passed_over = {path for path in papers if not packs.isdisjoint(path.parents)}
    return [each for each in found if each.path not in passed_over]


def _folders_above(paths: set[Path]) -> set[Path]:
    folders = {path.parent for path in paths}
    return folders.union(*(folder.parents for folder in folders))


def _walk(top: Path) -> Iterator[Source]:
    """Yield what is in a folder, less litter. Of a module or a vault, only its scenes or notes."""
    from vtt.importers.foundry_packs import scene_files_of
    from vtt.importers.notes import is_vault

    vaults: list[Path] = []
    for place, folders, names in os.walk(top):
        folder = Path(place)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        if (packs := scene_files_of(folder)) is not None:
            folders.clear()
            yield from (Source(pack, "pack") for pack in packs)
            continue
        if is_vault(folder):
            vaults.append(folder)
        is_in_vault = any(folder.is_relative_to(vault) for vault in vaults)
        if any(name.lower().endswith(SOUND_ENDINGS) for name in names):
            names = [name for name in names if not _BESIDE_SOUNDS.fullmatch(name)]
        way = "/".join((top.resolve().name, *folder.relative_to(top).parts))
        for path in (folder / name for name in sorted(names) if not is_litter(name)):
            if _is_note(path):
                yield Source(path, "notes")
            elif not is_in_vault:
                yield Source(path, folder=way)


def _is_note(path: Path) -> bool:
    ending = path.suffix.lower()
    return ending in NOTE_ENDINGS and not (ending == ".txt" and _holds_data(path))


def _holds_data(path: Path) -> bool:
    """Return whether a text file is JSON or a roster. Notepad and Excel give those this ending."""
    from vtt.importers.rosters.cells import read_csv

    try:
        with open_patiently(path) as file:
            start = file.read(_START)
        if _JSON_START.match(start.replace(b"\0", b"")):
            return True
        sheets, _ = read_csv(start, _heads_roster, unwatched)
    except (OSError, Refusal):
        return False
    return bool(sheets)


def _heads_roster(row: Sequence[CellValue]) -> bool:
    """Return whether a row has the heading Name and others, and none that is a table's die."""
    from vtt.importers.rosters.rows import is_filled, text_of

    headings = [text_of(cell).strip().lower() for cell in row if is_filled(cell)]
    return "name" in headings and len(headings) > 1 and not _DIE_HEADING.fullmatch(headings[0])


def is_litter(name: str) -> bool:
    """Return whether a file or folder is one that a system or another program has left."""
    name = name.lower()
    return name in _LITTER or name.startswith(_LITTER_STARTS) or name.endswith(_LITTER_ENDS)
