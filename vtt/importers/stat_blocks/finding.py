"""Finds the stat blocks in JSON or in text, by a game's formats."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rules.schema.import_texts import path_of, pattern_of
from rules.schema.imports import Format, Imports
from vtt.importers.stat_blocks.json_values import entries_of, value_at
from vtt.importers.stat_blocks.plain_text import plain_text

_DEEPEST = 6  # in JSON, where the stat blocks are looked for
_SECONDS_FOR_A_MEGABYTE = 5


@dataclass(frozen=True)
class StatBlock:
    """One character as another program or a book gives it: a JSON object, or some text."""

    format: Format
    text: str = ""
    json: Any = None
    depth: int = 0  # how far inside its file the object lies


@dataclass(frozen=True)
class Found:
    """The stat blocks of a file or a paste, and what else is there."""

    blocks: list[StatBlock]
    lines_before: int = 0  # of text, above the first
    strangers: int = 0  # entries of the same JSON lists, which are in no format


def blocks_in_json(document: Any, imports: Imports) -> Found:
    """Return the objects that are in one of the formats, wherever they lie, the outermost first."""
    formats = [each for each in imports.formats if each.has]
    blocks: list[StatBlock] = []
    strangers = 0
    waiting: deque[tuple[Any, int]] = deque([([document], 0)] if formats else [])
    while waiting:
        holder, depth = waiting.popleft()
        before = len(blocks)
        values = list(_values_in(holder))
        for value in values:
            form = next((each for each in formats if _is_in(each, value)), None)
            if form:
                blocks.append(StatBlock(form, json=value, depth=depth))
            elif isinstance(value, dict | list) and depth < _DEEPEST:
                waiting.append((value, depth + 1))
        if isinstance(holder, list) and len(blocks) > before:
            strangers += len(values) - (len(blocks) - before)
    return Found(blocks, strangers=strangers)


def _values_in(holder: Any) -> Iterator[Any]:
    """Yield the values of a list or an object. A browser's export keeps its JSON as texts."""
    for _, value in entries_of(holder):
        if isinstance(value, str) and value.startswith('{"'):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        yield value


def _is_in(form: Format, value: Any) -> bool:
    paths = map(path_of, form.has)
    return isinstance(value, dict) and all(value_at(value, each) is not None for each in paths)


def blocks_in_text(text: str, imports: Imports) -> Found:
    """Return the stat blocks of a text. Each runs as far as the next, of whichever format.

    It raises `TimeoutError` if a format's pattern takes too long.
    """
    formats = [each for each in imports.formats if each.starts]
    text = plain_text(text) if formats else ""
    seconds = 2 + _SECONDS_FOR_A_MEGABYTE * len(text) / 10**6
    starts: dict[int, Format] = {}
    for form in formats:
        for found in pattern_of(form.starts, imports).finditer(text, timeout=seconds):
            starts.setdefault(found.start(), form)
    places = sorted(starts)
    if not places:
        return Found([])
    spans = zip(places, [*places[1:], len(text)], strict=True)
    blocks = [StatBlock(starts[start], text[start:end].strip()) for start, end in spans]
    return Found(blocks, lines_before=text.count("\n", 0, places[0]))
