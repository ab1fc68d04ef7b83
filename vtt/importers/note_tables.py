"""Gives a note that is being imported a link to roll each of its die tables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vtt.text.markdown import line_starts
from vtt.text.note_markup import bare_name, without_secrets

if TYPE_CHECKING:
    from vtt.text.found_tables import FoundTable

# How Obsidian's Dice Roller rolls on a table: `dice: [[Note#^block]]`
DICE_ROLLER = re.compile(
    r"`dice(?:[-+]|-mod)?: *(?:1(?:d1)?)?"
    r"\[\[(?P<note>[^\[\]\n#^]*)#?\^(?P<block>[\w-]+)\]\][^`\n]*`(?:\]\]`)?"
)


def has_own_roller(text: str, note_name: str, table: FoundTable) -> bool:
    """Return whether a note has Dice Roller's button for its table just above it."""
    start = table.lines[0]
    above = "\n".join(text.split("\n", start)[max(0, start - 3) : start])
    return any(
        found["block"] == table.block_id
        and bare_name(found["note"]).casefold() in ("", note_name.casefold())
        for found in DICE_ROLLER.finditer(above)
    )


def with_table_links(text: str, tables: Sequence[FoundTable], links: Sequence[str]) -> str:
    """Return a note's text with each link on a line above its table.

    They go at the end instead if they would alter what is secret, as by cutting a callout in two.
    """
    starts = line_starts(text)
    linked = text
    places = (starts[min(table.lines[0], len(starts) - 1)] for table in tables)
    for start, link in sorted(zip(places, links, strict=True), reverse=True):
        line = text[start : start + 100]
        lead = line[: len(line) - len(line.lstrip(" \t>"))]
        linked = f"{linked[:start]}{lead}{link}\n{lead.rstrip()}\n{linked[start:]}"
    if _open_words(linked, links) == _open_words(text, links):
        return linked
    return "\n\n".join([text, *links])


def _open_words(text: str, links: Sequence[str]) -> list[str]:
    ignored = {">", *links}
    return [word for word in without_secrets(text).replace(">", " ").split() if word not in ignored]
