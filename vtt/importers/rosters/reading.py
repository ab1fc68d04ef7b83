"""A roster's rows as characters. One bad row refuses the file, so that none is half imported."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from rules.errors import Refusal, suggest
from rules.numbers import listed
from rules.schema.system import Field
from rules.sheets.fields import NUMERIC, from_presets, read_field, read_number
from rules.sheets.sheet import Applied, Game
from rules.words import slug
from vtt.importers.rosters.cells import read_sheets
from vtt.importers.rosters.columns import Column, columns_by_name
from vtt.importers.rosters.rows import CellRows, CellValue, UnreadableCell
from vtt.records import MAX_SIZE, Side
from vtt.text.names import clean_name

_MOST_PROBLEMS_SHOWN = 6
_SUMMARY_ROWS = ("total", "totals", "average")
_UTF_8 = "ascii", "utf-8", "utf-8-sig"
_FENCE = re.compile(r"(```+|~~~+)\w*")  # Markdown's, round what was pasted from a chat or a wiki
_CHOICES = {
    "role": {
        "hero": "hero",
        "pc": "hero",
        "monster": "monster",
        "npc": "monster",
        "enemy": "monster",
    },
    "side": {each: each for each in get_args(Side)},
}


@dataclass
class RosterEntry:
    """One character of a roster, with only what its row fills in.

    `own` has the name, role and such, and `values` has fields of the sheet.
    """

    own: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)


@dataclass
class Roster:
    """The characters that were read from a file, and remarks on what was left out."""

    entries: list[RosterEntry] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_roster(data: bytes, game: Game) -> Roster | None:
    """Return the characters in a CSV or XLSX file, or None if it has no roster's header."""
    known = columns_by_name(game.system)
    roster = Roster()
    problems = list[str]()

    def fit(row: Sequence[CellValue]) -> int:
        """Return how many columns a row names, or 0 if the name's is not among them."""
        found = {known[name] for name in map(_heading, row) if name in known}
        return len(found) if any(map(_is_name_column, found)) else 0

    file = read_sheets(data, fit)
    sheets = file.rows
    has_header = False
    if file.encoding.lower() not in _UTF_8:
        roster.remarks.append(
            f"it was read as {file.encoding}. If letters look wrong, undo, and save it as UTF-8"
        )
    for title, rows in sheets.items():
        fits = [fit(row) for row in rows[:50]]
        if any(fits):
            where = f"sheet {title}, " if len(sheets) > 1 else ""
            header_index = fits.index(max(fits))
            has_header = True
            problems += (
                where + each for each in _read_rows(roster, rows, header_index, known, game)
            )
        elif any(str(cell).strip() for row in rows for cell in row):
            roster.remarks.append(f"sheet {title} was left out, having no column headed Name")
    if problems:
        shown = problems[:_MOST_PROBLEMS_SHOWN]
        if len(problems) > len(shown):
            shown.append(f"and {len(problems) - len(shown)} more")
        raise Refusal("\n".join(shown))
    if has_header and not roster.entries:
        raise Refusal("it has no rows under its header")
    for name, count in Counter(each.own["name"].casefold() for each in roster.entries).items():
        if count > 1:
            roster.remarks.append(f"{count} rows have the name “{name}”, and each is a character")
    return roster if has_header else None


def _is_name_column(column: Column) -> bool:
    return column.own and column.key == "name"


def _heading(cell: CellValue) -> str:
    return slug(str(cell)[:200])


def _read_rows(
    roster: Roster, rows: CellRows, header_index: int, known: Mapping[str, Column], game: Game
) -> list[str]:
    """Add the rows under a sheet's header to the roster, and return what is wrong in them."""
    header = rows[header_index]
    problems = []
    columns = {i: known[name] for i, name in enumerate(map(_heading, header)) if name in known}
    for column in set(columns.values()):
        twins = [f"“{header[i]}”" for i in columns if columns[i] == column]
        if len(twins) > 1:
            return [f"row {header_index + 1}: {listed(twins)} are the same column"]
    unused: dict[int, None] = {}  # an ordered set of filled columns that mean nothing
    for number, row in enumerate(rows[header_index + 1 :], header_index + 2):
        filled = [i for i, cell in enumerate(row) if str(cell).strip()]
        if not filled or row == header:
            continue
        if len(filled) == 1 and _FENCE.fullmatch(str(row[filled[0]]).strip()):
            if any(str(cell).strip() for later in rows[number:] for cell in later):
                roster.remarks.append(f"all after the Markdown fence in row {number} was left out")
            break
        if _heading(row[filled[0]]) in _SUMMARY_ROWS:
            roster.remarks.append(f"row {number} was left out, as it sums up the others")
            continue
        unused |= dict.fromkeys(i for i in filled if i not in columns)
        entry = RosterEntry()
        try:
            if filled[-1] >= len(header):
                raise Refusal("it has more cells than the header. Is there a stray comma in it?")
            for place, column in columns.items():
                _read_cell(entry, column, row[place] if place < len(row) else "", game)
            roster.entries.append(entry)
        except Refusal as reason:
            problems.append(f"row {number}: {reason}")
    roster.remarks += [_remark_on_unused(header, i, known) for i in unused if i < len(header)]
    return problems


def _remark_on_unused(header: list[CellValue], place: int, known: Mapping[str, Column]) -> str:
    name = str(header[place]).strip()[:40]
    hint = suggest(slug(name), known).rstrip("?").replace(" Did you mean", "; the nearest is")
    which = f"“{name}”" if name else place + 1
    return f"column {which} was left out, as the sheet has no such field{hint}"


def _read_cell(entry: RosterEntry, column: Column, cell: CellValue, game: Game) -> None:
    """Put a cell's value into an entry, or refuse it. Only the name may not be empty."""
    if isinstance(cell, UnreadableCell):
        raise Refusal(f"{column.title} holds {cell.what}.")
    text = f"{cell:.12g}" if isinstance(cell, float) else str(cell)
    if not text.strip() and not _is_name_column(column):
        return
    if column.own:
        entry.own[column.key] = _read_own(column, text.strip(), game)
        return
    spec = game.system.fields[column.key]
    if spec.type == "integer" and re.fullmatch(r"[-+]?[1-9]\d{0,2}\.000", text.strip()):
        raise Refusal(f"{column.title}: “{text}” can be read two ways. Leave the point out.")
    entry.values[column.key] = _read_value(spec, text)


def _read_own(column: Column, text: str, game: Game) -> Any:
    """Read a cell of a column that is no field of the sheet, such as the name or the side."""
    if column.key == "name":
        if not text:
            raise Refusal("it has no name.")
        return clean_name(text)
    if column.key == "conditions":
        names = (clean_name(each) for each in re.split("[,;]", text) if each.strip())
        return tuple(Applied(game.system.condition_name(name)) for name in names)
    if column.key == "size":
        size = float(read_number(text, column.title, whole=False))
        if not 0.25 <= size <= MAX_SIZE:
            raise Refusal(f"{column.title} is from 0.25 to {MAX_SIZE} cells.")
        return size
    words = _CHOICES.get(column.key)
    if words is None:
        return clean_name(text)
    if slug(text) not in words:
        choices = listed(list(dict.fromkeys(words.values())), "or")
        raise Refusal(f"{column.title} is {choices}, not “{text[:30]}”.")
    return words[slug(text)]


def _read_value(spec: Field, text: str) -> Any:
    """Read a field's cell. A list is either names with commas, or JSON as it is exported."""
    if spec.type != "list":
        return read_field(spec, text)
    if not text.lstrip().startswith("["):
        names = (name.strip() for name in re.split("[,;\n]", text))
        return from_presets(spec, [{"name": name} for name in names if name])
    try:
        return _read_items(spec, json.loads(text))
    except (ValueError, RecursionError):
        raise Refusal(f"{spec.label} starts with [ but is not a list as it is exported.") from None


def _read_items(spec: Field, items: Any) -> list[dict[str, Any]]:
    """Return the items of a list from its JSON, or raise `ValueError` if it is no list.

    Each value is read as if it were typed, so that none can be of the wrong type.
    """
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise ValueError

    def read(part: Field | None, value: Any) -> Any:
        if part is None:
            return value
        if part.type == "list":
            return _read_items(part, value)
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        plain = isinstance(value, str) and part.type not in (*NUMERIC, "flag", "numbers", "items")
        return value if plain else read_field(part, text)

    return [
        {key: read(spec.fields.get(key), value) for key, value in item.items()} for item in items
    ]
