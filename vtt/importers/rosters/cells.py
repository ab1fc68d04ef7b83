"""Reads CSV as rows of cells, and writes such rows as CSV or XLSX.

Text that a spreadsheet would take for a formula is written with a guard, so that it stays text.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from rules.errors import Refusal
from vtt.importers.rosters.rows import (
    MOST_COLUMNS,
    MOST_ROWS_ABOVE_HEADER,
    TOO_MANY_CELLS,
    BrokenRow,
    CellAllowance,
    CellRows,
    CellSheet,
    CellValue,
)
from vtt.media.pictures import Watch

_MOST_LINES = 1_100_000  # a spreadsheet has fewer rows
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_CONTROL = re.compile("[\0-\b\v\f\x0e-\x1f]")
_UTF_8 = "ascii", "utf-8", "utf-8-sig"
# A few names are too little to tell one single-byte encoding from another, so there is only one.
_ENCODINGS = *_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "cp1252"

HeaderFit = Callable[[Sequence[CellValue]], int]  # how like a header a row is; 0 for not at all


def read_csv(data: bytes, fit: HeaderFit, watch: Watch) -> tuple[list[CellSheet], list[str]]:
    """Return a text file as one sheet, or as none if no row fits as a header, and remarks on it.

    `fit` also decides what separates the cells.
    """
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = found["encoding"]
    if encoding is None:  # it is not text
        return [], []
    text = data.decode(encoding, "replace").replace("\0", "")
    lines = list(islice(io.StringIO(text, newline=None), _MOST_LINES + 1))
    fits = {delimiter: _best_fit(lines, delimiter, fit) for delimiter in ",;\t|"}
    delimiter = max(fits, key=lambda each: fits[each])
    if not fits[delimiter]:
        return [], []
    if len(lines) > _MOST_LINES:
        raise Refusal(TOO_MANY_CELLS)
    rows = CellAllowance(watch, len(lines)).take(_split_rows(lines, delimiter))
    remarks = []
    if encoding.lower() not in _UTF_8:
        remarks.append(
            f"it was read as {encoding}. If letters look wrong, undo, and save it as UTF-8"
        )
    return [CellSheet("", rows, is_text=True)], remarks


def _best_fit(lines: list[str], delimiter: str, fit: HeaderFit) -> int:
    """Return the fit of the best header near the top, if that delimiter separates its cells."""
    best = 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        for row in islice(reader, MOST_ROWS_ABOVE_HEADER):
            best = max(best, fit(row[:MOST_COLUMNS]))
    return best


def _split_rows(lines: list[str], delimiter: str) -> Iterator[list[CellValue]]:
    """Yield the rows of lines whose cells are separated by that delimiter.

    A quote that is never closed breaks only the line on which it opens.
    """
    start = 0
    number = 0
    while start < len(lines):
        number += 1
        if lines[start] == "\n":  # quickly: there can be a million
            yield []
            start += 1
            continue
        try:
            row, length = _row_at(lines, start, delimiter)
        except csv.Error:
            yield [BrokenRow("a quote that is never closed, or a cell of enormous length")]
            start += 1
            continue
        if any(row[MOST_COLUMNS:]):
            raise Refusal(f"row {number} has over {MOST_COLUMNS} columns")
        yield [_without_guard(cell) for cell in row[:MOST_COLUMNS]] if any(row) else []
        start += length


def _row_at(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """Return the row that begins at a line, and how many lines it takes, or raise `csv.Error`."""
    rest = (lines[index] for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
    row = next(reader)
    end = start + reader.line_num
    if reader.line_num > 1 or end == len(lines):
        # An open quote swallows all after it. Only a strict reader tells, and that would also
        # refuse words after a closing quote, which are harmless within one line.
        spanned = [re.sub(r'" +(?=[,;\t|]|$)', '"', line) for line in lines[start:end]]
        if reader.line_num > 1 or spanned[0].count('"') % 2:
            list(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
    return row, reader.line_num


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
