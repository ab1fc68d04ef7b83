"""Reads an XLSX file as rows of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.parsers import expat

from rules.errors import Refusal
from vtt.importers.rosters.rows import (
    MOST_COLUMNS,
    TOO_MANY_CELLS,
    CellAllowance,
    CellRows,
    CellValue,
    UnreadableCell,
)

_LARGEST_UNPACKED = 60_000_000
_MOST_ELEMENTS = 2_000_000  # a cell is up to three
_WIDEST_ROW = 16_384  # a spreadsheet has no more columns
_MOST_SHEETS = 100


def read_workbook(data: bytes) -> dict[str, CellRows]:
    """Return each sheet's rows by its title."""
    import openpyxl

    try:
        _check_size(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=False)
            allowance = CellAllowance()
            return {
                sheet.title: allowance.take(_rows_of(sheet, twin))
                for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True)
            }
    except Refusal:
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise Refusal("it is a damaged XLSX file, or another kind of archive") from None


class _ElementCounter:
    """Counts a workbook's XML elements, and refuses it as soon as they are too many."""

    def __init__(self) -> None:
        self._elements = 0
        self._sheets = 0
        self._cells_in_row = 0

    def count(self, name: str, attributes: object) -> None:
        """Count one element, as the XML parser meets its opening tag."""
        self._elements += 1
        tag = name.rpartition(":")[2]
        if tag == "c":
            self._cells_in_row += 1
        elif tag == "row":
            self._cells_in_row = 0
        elif tag == "sheet":
            self._sheets += 1
        if self._sheets > _MOST_SHEETS:
            raise Refusal(f"it has over {_MOST_SHEETS} sheets")
        if self._elements > _MOST_ELEMENTS or self._cells_in_row > _WIDEST_ROW:
            raise Refusal(TOO_MANY_CELLS)


def _check_size(data: bytes) -> None:
    """Refuse a workbook that is too large, before openpyxl builds any row of it in memory."""
    counter = _ElementCounter()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.filelist) > _LARGEST_UNPACKED:
            raise Refusal("it unpacks to more than a roster can be")
        for part in archive.filelist:
            if part.filename.endswith("calcChain.xml"):  # lists every formula's cell, and is unread
                continue
            parser = expat.ParserCreate()
            parser.StartElementHandler = counter.count
            with archive.open(part) as file, suppress(expat.ExpatError):  # as for a picture
                parser.ParseFile(file)


def _rows_of(sheet: Any, formulas: Any) -> Iterator[list[CellValue]]:
    """Yield a sheet's rows of saved values. `formulas` is the same sheet, as it was written."""
    for each in (sheet, formulas):
        each.reset_dimensions()  # which some programs write wrongly
    for row, written in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
        if row:
            pairs = zip(row[:MOST_COLUMNS], written, strict=False)
            yield [_cell_value(cell, as_written) for cell, as_written in pairs]
        else:
            yield []  # quickly: a sheet can have a million


def _cell_value(cell: Any, written: Any) -> CellValue:
    """Return a cell's value. `written` tells an empty cell from a formula never worked out."""
    if cell.value is None:
        pending = written.data_type == "f" and cell.data_type not in ("s", "str")
        return UnreadableCell("a formula with no saved result") if pending else ""
    if cell.data_type == "e":
        return UnreadableCell(f"the error {cell.value}")
    if isinstance(cell.value, bool):
        return str(cell.value).lower()
    if isinstance(cell.value, str | int | float):
        return cell.value
    return UnreadableCell("a date or a time; format that cell as text")
