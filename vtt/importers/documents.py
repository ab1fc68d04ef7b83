"""Reads the files that are no picture, sound or PDF: notes, rosters and other programs' maps."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from rules.sheets.sheet import Game
from vtt.importers.donjon import draft_from_donjon
from vtt.importers.draft import Draft
from vtt.importers.dungeon_scrawl import draft_from_dungeon_scrawl
from vtt.importers.foreign_files import refuse_if_foreign
from vtt.importers.foundry_packs import foundry_drafts
from vtt.importers.json_files import parse_json
from vtt.importers.notes import NoteBundle, read_notes
from vtt.importers.one_page import draft_from_one_page
from vtt.importers.reading import not_imported
from vtt.importers.rosters.opening import open_roster
from vtt.importers.rosters.reading import Roster
from vtt.importers.rosters.tables import RosterFile
from vtt.importers.scrawl_file import is_scrawl_archive, is_scrawl_json
from vtt.importers.sources import Source
from vtt.importers.stat_blocks.note_files import blocks_and_notes
from vtt.importers.stat_blocks.reading import find_in_json, roster_of
from vtt.importers.universal import draft_from_universal
from vtt.media.pictures import Watch
from vtt.media.probing import Prober

_BEFORE_JSON = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and space, in UTF-8 or UTF-16
_MAP_FORMATS = "Universal VTT, Foundry, Dungeon Scrawl, One Page Dungeon or donjon"


def contents_of_notes(
    source: Source, game: Game, watch: Watch
) -> Iterator[NoteBundle | Roster | Refusal]:
    """Yield the characters of any stat blocks in some text files, and then the notes."""
    notes = list(source.notes)
    try:
        found, only_notes = blocks_and_notes(source.path, notes, game.system, watch)
        if found.blocks:
            yield roster_of(found, game.system, watch)
        notes = only_notes
    except Refusal as reason:  # each file then comes in as a note
        yield not_imported(f"A stat block of {source.name}", reason)
    if notes:
        yield read_notes(source.path, notes, watch)


def contents_of_document(
    path: Path, data: bytes, game: Game, prober: Prober | None, watch: Watch
) -> Iterator[Draft | Roster | RosterFile | Refusal]:
    """Yield the maps or the roster in a file, or refuse it and say what can be read."""
    if is_scrawl_archive(data):
        yield draft_from_dungeon_scrawl(path.stem, data)
    elif data[:4096].lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
        yield from _contents_of_json(path, data, game, prober, watch)
    else:
        refuse_if_foreign(path, data)
        roster = open_roster(data, path.name, game, watch)
        if roster is None and path.suffix.lower() == ".json" and b"{" in data[:4096]:
            raise Refusal("it has a comment, a Markdown fence or other text before its JSON")
        if roster is None:
            raise Refusal(
                f"it is not a picture, a sound, a PDF, a note (Markdown), a map ({_MAP_FORMATS})"
                " or a roster (CSV, XLSX or JSON, with a column of names)"
            )
        yield roster


def _contents_of_json(
    path: Path, data: bytes, game: Game, prober: Prober | None, watch: Watch
) -> Iterator[Draft | Roster | RosterFile | Refusal]:
    """Hand a JSON file to the importer whose keys it has. Foundry's may be a scene a line."""
    document = None
    problem = Refusal(f"it is JSON, but no list of characters, nor a map from {_MAP_FORMATS}")
    try:
        document = parse_json(data)
    except Refusal as refusal:
        problem = refusal
    if isinstance(document, dict) and (draft := _single_map(path, document)):
        del document
        yield draft
    elif is_scrawl_json(document):
        yield draft_from_dungeon_scrawl(path.stem, data)
    elif (found := find_in_json(document, game.system)).blocks:
        yield roster_of(found, game.system, watch)
    elif (drafts := foundry_drafts(path, data, watch, prober)) is not None:
        yield from drafts
    else:
        refuse_if_foreign(path, data)
        roster = None if document is None else open_roster(data, path.name, game, watch)
        if roster is None:
            raise problem
        yield roster


def _single_map(path: Path, document: dict[str, Any]) -> Draft | None:
    if "resolution" in document:
        return draft_from_universal(path, document)
    if "rects" in document:
        return draft_from_one_page(path.stem, document)
    if "cell_bit" in document:
        return draft_from_donjon(path.stem, document)
    if "pixelsPerTile" in document:
        raise Refusal("Dungeon Alchemist wrote it for another tabletop. Export as Universal VTT")
    return None
