"""Reads a user's file, whatever its ending says: the content decides.

The readers of documents are imported when one comes, so that a plain picture waits for none.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from rules.errors import Refusal
from rules.sheets.sheet import Game
from vtt.importers.draft import Draft
from vtt.importers.media_files import MediaFile, media_file_at
from vtt.importers.moving_maps import read_still_or_animation, read_video
from vtt.importers.notes import NoteBundle
from vtt.importers.pdfs import Pdf, is_pdf, open_pdf
from vtt.importers.plain_picture import draft_from_picture
from vtt.importers.reading import not_imported, read_bytes
from vtt.importers.rosters.reading import Roster
from vtt.importers.rosters.tables import RosterFile
from vtt.importers.sounds import SOUND_ENDINGS, SoundDraft, read_sound
from vtt.importers.sources import Source
from vtt.media.files import opener_of
from vtt.media.picture_kinds import kind_of
from vtt.media.pictures import Picture, Watch, is_picture, make_handout, unwatched
from vtt.media.portraits import Portrait, make_portrait
from vtt.media.probing import Prober

# What a source can hold. A roster's file and a PDF leave the GM something to choose.
Content = Draft | NoteBundle | Roster | RosterFile | Pdf | SoundDraft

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
            from vtt.importers.documents import contents_of_notes

            yield from contents_of_notes(source, game, watch)
        elif source.kind == "pack":
            from vtt.importers.foundry_packs import drafts_of_pack

            yield from drafts_of_pack(source.path, watch, prober)
        elif source.path.is_dir():
            raise Refusal("there is nothing in it to import")
        elif media := media_file_at(source.path):
            yield _content_of_media(source, media, prober, watch)
        else:
            yield from _contents_of_file(source.path, game, prober, watch, glimpse)
    except Refusal as reason:
        raise not_imported(source.name, reason) from None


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
    else:
        from vtt.importers.documents import contents_of_document

        yield from contents_of_document(path, data, game, prober, watch)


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
