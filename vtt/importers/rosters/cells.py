"""Reads and writes CSV and XLSX as rows of cells.

Text that a spreadsheet would take for a formula is written with a guard, so that it stays text.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rules.errors import Refusal
from vtt.importers.rosters.rows import (
    MOST_COLUMNS,
    TOO_MANY_CELLS,
    CellAllowance,
    CellRows,
    CellValue,
)
from vtt.importers.rosters.workbooks import read_workbook

_MOST_BYTES = 10_000_000
_MOST_LINES = 1_100_000  # a spreadsheet has fewer rows
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_CONTROL = re.compile("[\0-\b\v\f\x0e-\x1f]")
# A few names are too little to tell one single-byte encoding from another, so there is only one.
_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"

HeaderFit = Callable[[Sequence[CellValue]], int]  # how like a header a row is; 0 for not at all


@dataclass(frozen=True)
class Sheets:
    """The rows of a file's sheets, and the encoding in which a text file was read."""

    rows: dict[str, CellRows]  # by the title of each sheet
    encoding: str = "utf-8"


def read_sheets(data: bytes, fit: HeaderFit) -> Sheets:
    """Return the sheets of an XLSX or CSV file. Any other file has none.

    `fit` scores a row as a header, which decides what separates a text's cells.
    """
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("it is an old Excel file, or has a password. Save it as XLSX or CSV")
    if len(data) > _MOST_BYTES:
        raise Refusal(f"it is no picture or map, and a roster is at most {_MOST_BYTES // 10**6} MB")
    if data.startswith(b"PK\3\4"):
        return Sheets(read_workbook(data))
    import chardet

    encoding = chardet.detect(data, max_bytes=_MOST_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:  # it is not text
        return Sheets({})
    return Sheets(_from_text(data.decode(encoding, "replace"), fit), encoding)


def _from_text(text: str, fit: HeaderFit) -> dict[str, CellRows]:
    """Return a text as one untitled sheet, split by the delimiter that gives the best header."""
    lines = list(islice(io.StringIO(text.replace("\0", ""), newline=None), _MOST_LINES + 1))

    def best_fit(delimiter: str) -> int:
        rows = islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 50)
        return max((fit(row[:MOST_COLUMNS]) for row in rows), default=0)

    try:
        fits = {delimiter: best_fit(delimiter) for delimiter in ",;\t|"}
    except csv.Error:
        return {}
    delimiter = max(fits, key=lambda each: fits[each])
    if not fits[delimiter]:
        return {}
    if len(lines) > _MOST_LINES:
        raise Refusal(TOO_MANY_CELLS)
    return {"": CellAllowance().take(_split_rows(lines, delimiter))}


def _split_rows(lines: list[str], delimiter: str) -> Iterator[list[CellValue]]:
    """Yield the rows of lines whose cells are separated by that delimiter."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    ended = 0
    try:
        for row in reader:
            # An open quote swallows the rows after it. Only a strict reader tells, and that would
            # also refuse a space after a closing quote.
            if reader.line_num > ended + 1:
                row_lines = lines[ended : reader.line_num]
                spanned = (re.sub(r'" +(?=[,;\t|]|$)', '"', line) for line in row_lines)
                list(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(row[MOST_COLUMNS:]):
                raise Refusal(f"row {number} has over {MOST_COLUMNS} columns")
            yield [_without_guard(cell) for cell in row[:MOST_COLUMNS]] if any(row) else []
            number += 1
            ended = reader.line_num
    except csv.Error:
        raise Refusal(f"row {number} has a quote that is never closed") from None


def _without_guard(text: str) -> str:
    """Return a cell without the apostrophe that `as_csv` puts before a seeming formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_csv(rows: CellRows) -> bytes:
    """Return rows as CSV, with a byte-order mark, or Excel would guess another encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: CellRows) -> bytes:
    """Return rows as a workbook of one sheet, with its header and first column frozen."""
    import openpyxl
    from openpyxl.styles import Font

    book = openpyxl.Workbook()
    data = io.BytesIO()
    sheet: Any = book.active
    sheet.title = "Roster"
    sheet.freeze_panes = "B2"
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            cell = sheet.cell(down, across)
            if isinstance(value, str) and value:
                cell.value = _CONTROL.sub(" ", value)
                cell.data_type = "s"
                cell.quotePrefix = bool(_FORMULA.match(value))
            elif value != "":
                cell.value = value
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        width = 24 if cell.column == 1 else len(str(cell.value)) + 3
        sheet.column_dimensions[cell.column_letter].width = width
    book.save(data)
    return data.getvalue()
