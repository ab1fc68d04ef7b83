"""Reads lists of JSON objects as tables, with a column for each value however deep it lies."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rules.errors import Refusal
from vtt.importers.rosters.rows import (
    MOST_COLUMNS,
    MOST_ROWS,
    TOO_MANY_ROWS,
    CellAllowance,
    CellValue,
    ItemsCell,
    go_on,
)
from vtt.importers.rosters.tables import RosterTable, TableRow, as_heading
from vtt.media.pictures import Watch

_PADDING = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and space, in UTF-8 or UTF-16
_START = re.compile(rb'\{["}]|\[[{\]]')
_DEEPEST = 6
_MOST_LISTS = 100
_GAITS = {"walk", "land", "fly", "swim", "burrow", "climb"}


def is_json(data: bytes) -> bool:
    """Return whether a file begins as a JSON object does, or a list of them."""
    return bool(_START.match(data[:4096].translate(None, _PADDING)))


def lists_in(document: Any, title: str = "", depth: int = 2) -> dict[str, list[Any]]:
    """Return a document's lists of objects, by the key that holds each.

    An object of like objects is such a list too, and its keys name those that have no name.
    """
    if isinstance(document, list):
        return {title: document} if any(isinstance(each, dict) for each in document) else {}
    if not isinstance(document, dict) or not document:
        return {}
    found: dict[str, list[Any]] = {}
    if depth and not _is_keyed_list(document):
        for key, value in document.items():
            found |= lists_in(value, as_heading(key), depth - 1)
    if not found and all(isinstance(each, dict) for each in document.values()):
        return {title: [_named(each, key) for key, each in document.items()]}
    if len(found) > _MOST_LISTS:
        raise Refusal(f"it has over {_MOST_LISTS} lists")
    return found


def _is_keyed_list(document: dict[str, Any]) -> bool:
    """Return whether an object's values are all objects with a plain value of the same key."""
    if not all(isinstance(each, dict) for each in document.values()):
        return False
    plain_keys = [
        {key for key, value in each.items() if isinstance(value, str | int | float)}
        for each in document.values()
    ]
    shared = set.intersection(*plain_keys)
    return bool(shared) and (len(document) > 1 or "name" in map(str.casefold, shared))


def _named(entry: dict[str, Any], name: str) -> dict[str, Any]:
    return entry if "name" in map(str.casefold, entry) else {"name": name, **entry}


def table_of_list(
    title: str, entries: list[Any], allowance: CellAllowance, watch: Watch
) -> RosterTable:
    """Return a list of objects as a table."""
    if len(entries) > MOST_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    flat: list[dict[str, CellValue]] = []
    for entry in entries:
        go_on(watch, len(flat) / len(entries))
        flat.append(dict(_cells_of(entry, ())) if isinstance(entry, dict) else {})
        allowance.spend(len(flat[-1]))
    counts = Counter(heading for cells in flat for heading in cells)
    commonest = dict(counts.most_common(MOST_COLUMNS))
    headings = [heading for heading in counts if heading in commonest]
    rows = []
    for number, (entry, cells) in enumerate(zip(entries, flat, strict=True), 1):
        fault = "" if isinstance(entry, dict) else "no keys and values"
        rows.append(TableRow(number, [cells.get(each, "") for each in headings], fault))
    remarks = []
    if len(counts) > MOST_COLUMNS:
        remarks.append(f"only the {MOST_COLUMNS} commonest of its {len(counts):,} keys were read")
    return RosterTable(title, headings, rows, "entry", remarks=remarks)


def _cells_of(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, CellValue]]:
    """Yield a heading and a cell for each plain value within a JSON value."""
    if value is None or len(path) > _DEEPEST:
        return
    heading = ".".join(path)
    if isinstance(value, list):
        yield from _cells_of_list(value, path)
    elif not isinstance(value, dict):
        yield heading, _plain(value)
    elif path and _GAITS.intersection(map(str.casefold, value)):
        yield heading, _speeds(value)
    else:
        for key, inner in value.items():
            yield from _cells_of(inner, (*path, as_heading(key)))


def _cells_of_list(values: list[Any], path: tuple[str, ...]) -> Iterator[tuple[str, CellValue]]:
    """Yield the cells of a list: of words, of named things, or of variants with the usual first."""
    if not values:
        return
    if all(isinstance(each, str | int | float) for each in values):
        yield ".".join(path), ", ".join(str(_plain(each)) for each in values)
    elif all(isinstance(each, dict) and each.keys() == {"name", "value"} for each in values):
        yield from _cells_of({str(each["name"]): each["value"] for each in values}, path)
    elif all(isinstance(each, dict) and "name" in map(str.casefold, each) for each in values):
        yield ".".join(path), ItemsCell(values)
    elif not isinstance(values[0], list):
        yield from _cells_of(values[0], path)


def _plain(value: str | int | float) -> CellValue:
    return str(value).lower() if isinstance(value, bool) else value


def _speeds(speeds: dict[str, Any]) -> str:
    """Return speeds by gait as a stat block has them, since not every creature can walk."""
    parts = []
    for gait, speed in speeds.items():
        if isinstance(speed, dict):
            speed = speed.get("number", speed.get("value"))
        if gait.casefold() in _GAITS and type(speed) in (str, int, float):
            parts.append(f"{gait} {speed}")
    return ", ".join(parts)
