"""Reads a user's file, whatever its ending says: the content decides."""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rules.errors import Refusal
from rules.sheets.sheet import Game
from vtt.importers.donjon import draft_from_donjon
from vtt.importers.draft import Draft
from vtt.importers.foundry import draft_from_foundry
from vtt.importers.one_page import draft_from_one_page
from vtt.importers.plain_picture import draft_from_picture
from vtt.importers.reading import ENDINGS, read_bytes
from vtt.importers.rosters.reading import Roster, read_roster
from vtt.importers.universal import draft_from_universal
from vtt.media.pictures import (
    Watch,
    is_picture,
    make_handout,
    make_portrait,
    read_picture,
    unwatched,
)

_MOST_FILES = 1000
_BEFORE_JSON = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and space, in UTF-8 or UTF-16
_MAP_FORMATS = "Universal VTT, Foundry, One Page Dungeon or donjon"


def files_to_import(paths: Iterable[Path]) -> list[Path]:
    """Return the files among these paths and inside these folders, in the order to import.

    A picture named like another file comes last: it may be that map's.
    """
    files: list[Path] = []
    for path in paths:
        inside: Iterable[Path] = [path]
        if path.is_dir():
            inside = filter(Path.is_file, path.rglob("[!.]*"))
        files += sorted(islice(inside, _MOST_FILES + 1)) or [path]
    if len(files) > _MOST_FILES:
        raise Refusal(f"At most {_MOST_FILES:,} files can be imported at once.")
    maps = {each.parent / each.stem for each in files if each.suffix.lower() not in ENDINGS}

    def is_named_like_a_map(file: Path) -> bool:
        return file.suffix.lower() in ENDINGS and file.parent / file.stem in maps

    return sorted(files, key=is_named_like_a_map)


def read_file(path: Path, game: Game, watch: Watch = unwatched) -> Draft | Roster:
    """Return a file as a map's draft or a roster, or refuse it by name and say why."""
    try:
        data = read_bytes(path)
        if is_picture(data):
            return draft_from_picture(path.stem, read_picture(data, watch))
        if data[:4096].lstrip(_BEFORE_JSON).startswith(b"{"):
            return _read_map(path, data)
        if roster := read_roster(data, game):
            return roster
        raise Refusal(
            f"it is not a picture (PNG, JPEG, WebP, GIF, TIFF), a map ({_MAP_FORMATS})"
            " or a roster (CSV or XLSX, with a column headed Name)"
        )
    except Refusal as reason:
        raise Refusal(f"{path.name} was not imported: {str(reason).rstrip('.')}.") from None


def _read_map(path: Path, data: bytes) -> Draft:
    """Hand a JSON file to the importer whose keys it has."""
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"it is cut short or damaged, at {where}") from None
    except UnicodeDecodeError:
        raise Refusal("it is not saved as UTF-8") from None
    except (ValueError, RecursionError):
        raise Refusal("it is damaged") from None
    if "resolution" in document:
        return draft_from_universal(path, document)
    if "rects" in document:
        return draft_from_one_page(path.stem, document)
    if "cell_bit" in document:
        return draft_from_donjon(path.stem, document)
    if "pixelsPerTile" in document:
        raise Refusal("Dungeon Alchemist wrote it for another tabletop. Export as Universal VTT")
    if {"width", "grid"} <= document.keys():
        return draft_from_foundry(path, document)
    raise Refusal(f"it is JSON, but not a map from {_MAP_FORMATS}")


def is_picture_file(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return is_picture(file.read(16))
    return False


def read_handout(path: Path) -> bytes:
    try:
        return make_handout(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be shown: {reason}.") from None


def read_portrait(path: Path) -> bytes:
    try:
        return make_portrait(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be a portrait: {reason}.") from None
