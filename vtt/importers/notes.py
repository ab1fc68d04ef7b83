"""Reads Markdown and text files, or a whole Obsidian vault, as notes, tables and pictures."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from rules.errors import Cancelled, Refusal
from rules.numbers import listed, plural
from vtt.importers.note_pictures import PICTURE_ENDINGS, PictureFinder
from vtt.importers.note_tables import has_own_roller, with_table_links
from vtt.importers.reading import read_bytes, text_of_bytes
from vtt.media.pictures import Watch, key_of, make_handout
from vtt.text.digests import digest
from vtt.text.names import name_from, storable
from vtt.text.note_markup import MAX_TEXT, NotePart, readdressed, with_links_rewritten

if TYPE_CHECKING:
    from vtt.text.found_tables import FoundTable

MOST_FILES = 20_000
MOST_TEXT_BYTES = 100_000_000
MOST_PICTURE_BYTES = 1_000_000_000  # as handouts, which wait in memory until they are stored
_MOST_FILE_BYTES = 4 * MAX_TEXT
_MOST_NAMED = 5
_MOST_REMARKS = 30
_PICTURE_ENDING = re.compile("|".join(map(re.escape, PICTURE_ENDINGS)), re.IGNORECASE)

# In a text that is read but not yet stored, this stands for the name of a picture or table, by its
# place in the bundle's pictures or the file's tables. Only the campaign knows which names are free.
PENDING_NAME = re.compile(r"\x00(picture|table)(\d+)\x00")


@dataclass(frozen=True)
class NotePicture:
    """A picture that a note shows, ready to be a handout."""

    name: str
    data: bytes
    key: str


@dataclass(frozen=True)
class NoteFile:
    """What one file holds: a note, its tables, or both."""

    name: str
    folder: str
    text: str | None  # None if the file is only a table; see PENDING_NAME
    tables: list[FoundTable]
    path_digest: str  # by this and the next it is known again
    content_digest: str


@dataclass
class NoteBundle:
    """The notes, tables and pictures of files that were dropped together."""

    files: list[NoteFile] = field(default_factory=list)
    pictures: list[NotePicture] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    used: set[Path] = field(default_factory=set)  # the pictures' resolved paths


def is_vault(folder: Path) -> bool:
    """Return whether a folder is an Obsidian vault."""
    with suppress(OSError):
        return (folder / ".obsidian").is_dir()
    return False


def read_notes(root: Path, files: Sequence[Path], watch: Watch) -> NoteBundle:
    """Read files that lie under `root`, with the pictures there that they show.

    A bad file is a remark, and the rest come in. If there is no other, it is refused.
    """
    if len(files) > MOST_FILES:
        raise Refusal(f"at most {MOST_FILES:,} notes can be imported at once")
    sizes = [_size_of(path) for path in files]
    if sum(size for size in sizes if size <= _MOST_FILE_BYTES) > MOST_TEXT_BYTES:
        raise Refusal(f"at most {MOST_TEXT_BYTES // 10**6} MB of notes can be imported at once")
    reader = _Reader(root, files, watch)
    left_out = []
    for done, path in enumerate(files):
        reader.advance(done / len(files))
        try:
            reader.read(path)
        except Refusal as reason:
            if len(files) == 1:
                raise
            left_out.append(f"{storable(path.name)} was left out: {str(reason).rstrip('.')}")
    reader.bundle.remarks = [
        *_first_of(left_out, "more files were left out"),
        *_first_of(reader.doubts, "more remarks on tables are not shown"),
        *_first_of(reader.bad_pictures, "more pictures were left out"),
        *_remark_on_missing(sorted(reader.missing_pictures)),
    ]
    return reader.bundle


class _Reader:
    """Reads files into one bundle."""

    def __init__(self, root: Path, files: Sequence[Path], watch: Watch) -> None:
        self.bundle = NoteBundle()
        self.doubts: list[str] = []
        self.bad_pictures: list[str] = []
        self.missing_pictures: set[str] = set()
        self._root = Path(os.path.realpath(root))
        self._watch = watch
        self._share = 0.0
        is_tree = any(path.parent != root for path in files)
        self._is_lone_file = len(files) == 1 and not is_tree and not is_vault(root)
        self._finder = PictureFinder(self._root, thorough=is_tree or is_vault(root))
        self._picture_places: dict[Path, int | None] = {}
        self._picture_bytes = 0

    def advance(self, share: float) -> None:
        self._share = share
        if not self._watch(share):
            raise Cancelled

    def read(self, path: Path) -> None:
        from vtt.text.found_tables import table_from_text, tables_in_markdown  # slow to import

        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self._root):
            raise Refusal("it is a link to a file outside its folder")
        if path.name.lower().endswith(".excalidraw.md"):
            raise Refusal("it is an Excalidraw drawing. Export it as PNG")
        text = _text_of(real)
        name = _name_of(path.stem, "Note")
        steps = real.parent.relative_to(self._root).parts
        top = () if self._is_lone_file else (self._root.name,)
        folder = "/".join(_name_of(step, "Notes") for step in (*top, *steps))
        digests = digest(storable(str(real))), digest(f"file:{text}")
        table = table_from_text(text, name) if path.suffix.lower() == ".txt" else None
        if table:
            file = NoteFile(name, folder, None, [table], *digests)
        else:
            tables = tables_in_markdown(text, name)
            blocks = Counter(each.block_id for each in tables)  # one button rolls only one table
            unlinked = {
                f"![[\0table{place}\0]]": each
                for place, each in enumerate(tables)
                if blocks[each.block_id] > 1 or not has_own_roller(text, name, each)
            }
            if unlinked:
                text = with_table_links(text, [*unlinked.values()], [*unlinked])
            if _PICTURE_ENDING.search(text):
                within = "/".join(steps)
                text = with_links_rewritten(text, lambda part: self._take_picture(part, within))
            file = NoteFile(name, folder, text, tables, *digests)
        self.bundle.files.append(file)
        for each in file.tables:
            where = each.name if each.name == name else f"{each.name}, in {name}"
            self.doubts += [f"the table {where}: {doubt}" for doubt in each.doubts]

    def _take_picture(self, part: NotePart, folder: str) -> str:
        """Take the picture that a part names, if it does, and return the part as it is stored."""
        address = part.text.strip()
        if not address.lower().endswith(PICTURE_ENDINGS):
            address = re.sub("[#?][^#?]*$", "", address)  # as in map.png#right
        if part.leads_outside or not address.lower().endswith(PICTURE_ENDINGS):
            return part.source
        path = self._finder.find(address, folder)
        if path is None:
            self.missing_pictures.add(address)
            return part.source
        if path not in self._picture_places:
            self._picture_places[path] = self._read_picture(path)
        place = self._picture_places[path]
        return part.source if place is None else readdressed(part, f"\0picture{place}\0")

    def _read_picture(self, path: Path) -> int | None:
        """Add a picture to the bundle and return its place, or remark on why that cannot be."""
        self.advance(self._share)
        name = _name_of(path.name, "Picture")
        try:
            if self._picture_bytes > MOST_PICTURE_BYTES:
                raise Refusal(f"one import takes {MOST_PICTURE_BYTES // 10**6:,} MB of pictures")
            data = make_handout(read_bytes(path))
        except Refusal as reason:
            self.bad_pictures.append(f"the picture {name} was left out: {str(reason).rstrip('.')}")
            return None
        self._picture_bytes += len(data)
        self.bundle.pictures.append(NotePicture(name, data, key_of(data)))
        self.bundle.used.add(path)
        return len(self.bundle.pictures) - 1


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _name_of(file_name: str, otherwise: str) -> str:
    return name_from(normalize("NFC", file_name), otherwise)


def _text_of(path: Path) -> str:
    """Return a file's text, with plain line ends. An empty file is an empty note."""
    too_long = Refusal(f"a note can have {MAX_TEXT:,} characters at most. Split it in two")
    size = _size_of(path)
    if size > _MOST_FILE_BYTES:
        raise too_long
    with suppress(OSError):
        if size == 0 and path.is_file():
            return ""
    text = text_of_bytes(read_bytes(path))
    if len(text) > MAX_TEXT:
        raise too_long
    return text


def _first_of(remarks: list[str], more: str) -> list[str]:
    over = len(remarks) - _MOST_REMARKS
    return [*remarks[:_MOST_REMARKS], f"{over:,} {more}"] if over > 1 else remarks


def _remark_on_missing(names: list[str]) -> list[str]:
    if not names:
        return []
    named = names[:_MOST_NAMED]
    if len(names) > _MOST_NAMED:
        named.append(f"{len(names) - _MOST_NAMED:,} more")
    return [f"{plural(len(names), 'picture')} could not be found in the folder: {listed(named)}"]
