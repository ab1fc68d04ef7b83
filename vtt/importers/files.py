"""Reads a user's file, whatever its ending says: the content decides."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rules.errors import Refusal
from rules.sheets.sheet import Game
from vtt.importers.donjon import draft_from_donjon
from vtt.importers.draft import Draft
from vtt.importers.dungeon_scrawl import draft_from_dungeon_scrawl
from vtt.importers.foreign_files import refuse_if_foreign
from vtt.importers.foundry_packs import drafts_of_pack, foundry_drafts
from vtt.importers.json_files import parse_json
from vtt.importers.media_files import MediaFile, media_file_at
from vtt.importers.moving_maps import read_still_or_animation, read_video
from vtt.importers.notes import NoteBundle, read_notes
from vtt.importers.one_page import draft_from_one_page
from vtt.importers.pdfs import Pdf, is_pdf, open_pdf
from vtt.importers.plain_picture import draft_from_picture
from vtt.importers.reading import not_imported, read_bytes
from vtt.importers.rosters.opening import open_roster
from vtt.importers.rosters.reading import Roster
from vtt.importers.rosters.tables import RosterFile
from vtt.importers.scrawl_file import is_scrawl_archive, is_scrawl_json
from vtt.importers.sounds import SOUND_ENDINGS, SoundDraft, read_sound
from vtt.importers.sources import Source
from vtt.importers.stat_blocks.note_files import blocks_and_notes
from vtt.importers.stat_blocks.reading import find_in_json, roster_of
from vtt.importers.universal import draft_from_universal
from vtt.media.files import opener_of
from vtt.media.picture_kinds import kind_of
from vtt.media.pictures import (
    Picture,
    Watch,
    is_picture,
    make_handout,
    unwatched,
)
from vtt.media.portraits import Portrait, make_portrait
from vtt.media.probing import Prober

# What a source can hold. A roster's file and a PDF leave the GM something to choose.
Content = Draft | NoteBundle | Roster | RosterFile | Pdf | SoundDraft

_BEFORE_JSON = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and space, in UTF-8 or UTF-16
_MAP_FORMATS = "Universal VTT, Foundry, Dungeon Scrawl, One Page Dungeon or donjon"
_START = 256  # bytes; enough to tell a picture by


def contents_of(
    source: Source,
    game: Game,
    watch: Watch = unwatched,
    *,
    prober: Prober | None = None,
    glimpse: Callable[[Picture], object] = lambda picture: None,
) -> Iterator[Content | Refusal]:
    """Yield what a source holds, one piece at a time, or refuse it by name and say why.

    A refusal that is yielded is about one scene of several, and the rest still follow. Sounds and
    videos need a `prober`. `glimpse` is given a plain picture as soon as it is decoded.
    """
    try:
        if source.kind == "notes":
            yield from _contents_of_notes(source, game, watch)
        elif source.kind == "pack":
            yield from drafts_of_pack(source.path, watch, prober)
        elif source.path.is_dir():
            raise Refusal("there is nothing in it to import")
        elif media := media_file_at(source.path):
            yield _content_of_media(source, media, prober, watch)
        else:
            yield from _contents_of_file(source.path, game, prober, watch, glimpse)
    except Refusal as reason:
        raise not_imported(source.name, reason) from None


def _contents_of_notes(source: Source, game: Game, watch: Watch) -> Iterator[Content | Refusal]:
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


def _content_of_media(
    source: Source, media: MediaFile, prober: Prober | None, watch: Watch
) -> Content:
    """Read a sound or a video. Only a decoder can tell which of the two a file is."""
    if prober is None:
        raise Refusal("it is a sound or a video, which cannot be used here")
    tracks = prober.tracks_of(opener_of(media.path), watch)
    if tracks.video and media.may_be_video:
        return draft_from_picture(media.path.stem, read_video(media.path, tracks, prober, watch))
    return read_sound(media, tracks, source.folder, prober, watch)


def _contents_of_file(
    path: Path,
    game: Game,
    prober: Prober | None,
    watch: Watch,
    glimpse: Callable[[Picture], object],
) -> Iterator[Content | Refusal]:
    data = read_bytes(path)
    if is_pdf(data):
        yield open_pdf(path.stem, data)
    elif is_picture(data):
        picture = read_still_or_animation(data, prober, watch)
        glimpse(picture)
        yield draft_from_picture(path.stem, picture)
    elif is_scrawl_archive(data):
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
) -> Iterator[Content | Refusal]:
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


def is_picture_file(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(_START)
            # Many an M4A begins just as a video does.
            is_sound = kind_of(start) == "video" and path.suffix.lower() in SOUND_ENDINGS
            return is_picture(start) and not is_sound
    return False


def read_handout(path: Path) -> bytes:
    try:
        return make_handout(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be shown: {reason}.") from None


def read_portrait(path: Path) -> Portrait:
    try:
        return make_portrait(read_bytes(path))
    except Refusal as reason:
        raise Refusal(f"{path.name} cannot be a portrait: {reason}.") from None
