"""The stat blocks in text and Markdown files, which would otherwise be only notes."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rules.errors import Refusal
from rules.schema.system import System
from vtt.importers.notes import is_vault
from vtt.importers.reading import read_bytes, text_of_bytes
from vtt.importers.rosters.rows import go_on
from vtt.importers.stat_blocks.finding import Found
from vtt.importers.stat_blocks.reading import MOST_TEXT, find_in_text
from vtt.media.pictures import Watch

_MOST_LINES_OF_TITLE = 2


def blocks_and_notes(
    root: Path, files: Sequence[Path], system: System, watch: Watch
) -> tuple[Found, list[Path]]:
    """Return the stat blocks in some files, and those of the files that are notes as well.

    A file that starts with a stat block is no note, except in a vault, where notes link to it.
    """
    if not system.imports.formats:
        return Found([]), list(files)
    blocks = []
    notes = []
    keeps_all = is_vault(root)
    for path in files:
        go_on(watch, 0)
        found = _blocks_in(path, system)
        blocks += found.blocks
        if keeps_all or not found.blocks or found.lines_before > _MOST_LINES_OF_TITLE:
            notes.append(path)
    return Found(blocks), notes


def _blocks_in(path: Path, system: System) -> Found:
    """Return a file's stat blocks. The reader of notes will say what is wrong with a bad one."""
    text = ""
    with suppress(OSError, Refusal):
        if path.stat().st_size <= MOST_TEXT:
            text = text_of_bytes(read_bytes(path))
    return find_in_text(text, system)
