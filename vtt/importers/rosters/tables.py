"""A roster's file as tables: rows under headings, before anyone has said what they mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from vtt.importers.rosters.cells import HeaderFit
from vtt.importers.rosters.rows import (
    MOST_ROWS_ABOVE_HEADER,
    BrokenRow,
    CellSheet,
    CellValue,
    is_filled,
    text_of,
)
from vtt.text.names import storable

_LONGEST_HEADING = 100
_FENCE = re.compile(r"(```+|~~~+)\w*")  # Markdown's, round what was pasted from a chat or a wiki
_RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,/]*")
_STRAY_SEPARATOR = "more cells than the header. Is there a stray comma in it?"


@dataclass(frozen=True)
class TableRow:
    """One row of a table, with a cell under each heading."""

    number: int  # as the GM's spreadsheet counts it, or its place in a JSON list
    cells: Sequence[CellValue]
    fault: str = ""  # what it has that keeps it from being read
    merged_upwards: frozenset[int] = frozenset()  # places of cells that are one with the row above


@dataclass(frozen=True)
class RosterTable:
    """One sheet of a workbook, a CSV file, or one list of a JSON file."""

    title: str
    headings: list[str]  # a dot joins the parts of a nested one, as in HP.Value
    rows: list[TableRow]
    row_noun: str = "row"
    has_header: bool = True  # or else its headings only number the columns
    remarks: list[str] = field(default_factory=list)

    def samples(self, place: int, most: int) -> list[CellValue]:
        """Return the first cells that are filled in a column."""
        cells = (row.cells[place] for row in self.rows if not row.fault)
        return list(islice(filter(is_filled, cells), most))


@dataclass(frozen=True)
class RosterFile:
    """A file that may hold characters: its tables, and remarks on what was left out of them."""

    name: str
    tables: list[RosterTable]
    remarks: list[str]


def is_number(cell: CellValue) -> bool:
    return bool(_NUMBER.fullmatch(text_of(cell).strip()))


def table_of(sheet: CellSheet, fit: HeaderFit) -> RosterTable | None:
    """Return the rows under the best header of a sheet, or None if no row fits as one."""
    fits = [fit(row) for row in sheet.rows[:MOST_ROWS_ABOVE_HEADER]]
    if not any(fits):
        return None
    return _table_under(sheet, fits.index(max(fits)))


def unknown_table_of(sheet: CellSheet) -> RosterTable | None:
    """Return a sheet with no heading that is known, for the GM to say what its columns are.

    Its first full row is the header, unless that has numbers in it.
    """
    widths = [sum(map(is_filled, row)) for row in sheet.rows[:MOST_ROWS_ABOVE_HEADER]]
    if not any(widths):
        return None
    first = next(index for index, width in enumerate(widths) if 2 * width > max(widths))
    if not any(map(is_number, sheet.rows[first])):
        return _table_under(sheet, first)
    headings = [_numbered(place) for place in range(max(map(len, sheet.rows)))]
    rows, remarks = _rows_from(sheet, first, len(headings))
    return RosterTable(sheet.title, headings, rows, has_header=False, remarks=remarks)


def _table_under(sheet: CellSheet, header_index: int) -> RosterTable:
    """Return the table whose header is that row, and any row that is merged with it."""
    top = header_index
    if sheet.merged_upwards.get(header_index):
        top -= 1
    elif sheet.merged_upwards.get(header_index + 1):
        header_index += 1
    tiers = zip_longest(*sheet.rows[top : header_index + 1], fillvalue="")
    headings = [".".join(dict.fromkeys(filter(None, map(as_heading, each)))) for each in tiers]
    if not sheet.is_text:
        headings += [""] * (max(map(len, sheet.rows)) - len(headings))
    rows, remarks = _rows_from(sheet, header_index + 1, len(headings))
    header = sheet.rows[header_index]
    rows = [row for row in rows if sheet.rows[row.number - 1] != header]
    headings = [heading or _numbered(place) for place, heading in enumerate(headings)]
    return RosterTable(sheet.title, headings, rows, remarks=remarks)


def as_heading(cell: CellValue) -> str:
    """Return a cell as one short line."""
    return " ".join(storable(text_of(cell)[:_LONGEST_HEADING]).split())


def _numbered(place: int) -> str:
    return f"Column {place + 1}"


def _rows_from(sheet: CellSheet, start: int, width: int) -> tuple[list[TableRow], list[str]]:
    """Return a sheet's filled rows from an index on, each of that width, and remarks on them."""
    rows: list[TableRow] = []
    for index in range(start, len(sheet.rows)):
        cells = sheet.rows[index]
        filled = list(filter(is_filled, cells))
        if all(isinstance(cell, str) and _RULE.fullmatch(cell.strip()) for cell in filled):
            continue
        if len(filled) == 1 and _FENCE.fullmatch(text_of(filled[0]).strip()):
            if any(is_filled(cell) for later in sheet.rows[index + 1 :] for cell in later):
                return rows, [f"all after the Markdown fence in row {index + 1} was left out"]
            break
        fault = ""
        if isinstance(cells[0], BrokenRow):
            fault = cells[0].what
        elif any(map(is_filled, cells[width:])):
            fault = _STRAY_SEPARATOR
        padded = cells[:width] + [""] * (width - len(cells))
        merged = frozenset(sheet.merged_upwards.get(index, ()))
        rows.append(TableRow(index + 1, padded, fault, merged))
    return rows, []
