"""Reads an XLSX file as rows of cells, as its owner sees them."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from rules.errors import Cancelled, Refusal
from rules.numbers import plural
from vtt.importers.archives import names_in
from vtt.importers.rosters.rows import (
    MOST_COLUMNS,
    TOO_MANY_CELLS,
    CellAllowance,
    CellSheet,
    CellValue,
    UnreadableCell,
    go_on,
)
from vtt.media.pictures import Watch

_LARGEST_UNPACKED = 60_000_000
_MOST_ELEMENTS = 2_000_000  # a cell is up to three
_WIDEST_ROW = 16_384  # a spreadsheet has no more columns
_MOST_SHEETS = 100


def read_workbook(data: bytes, watch: Watch) -> tuple[list[CellSheet], list[str]]:
    """Return a workbook's visible sheets, and remarks on it. Any other archive has none."""
    if not any(name.startswith("xl/") and name.endswith(".xml") for name in names_in(data)):
        return [], []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            return _visible_sheets(data, watch)
    except (Refusal, Cancelled):
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise Refusal("it is a damaged XLSX file") from None


def _visible_sheets(data: bytes, watch: Watch) -> tuple[list[CellSheet], list[str]]:
    import openpyxl

    layouts = _survey(data, watch)
    values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=False)
    allowance = CellAllowance(watch, sum(each.last_row for each in layouts.values()))
    sheets = []
    remarks = []
    for source, twin in zip(values.worksheets, formulas.worksheets, strict=True):
        if source.sheet_state != "visible":
            remarks.append(f"the hidden sheet “{source.title}” was left out")
            continue
        layout = layouts[source._worksheet_path]
        sheet = CellSheet(source.title, allowance.take(_rows_of(source, twin)))
        for cells in layout.merged:
            _fill_merged(sheet, cells, allowance)
        if hidden := _empty_rows(sheet, layout.hidden_rows):
            remarks.append(f"{plural(hidden, 'hidden row')} of sheet “{sheet.title}” left out")
        sheets.append(sheet)
    return sheets, remarks


def _fill_merged(sheet: CellSheet, cells: str, allowance: CellAllowance) -> None:
    """Give each cell of a merged range, such as B2:B4, the value of its first."""
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(cells)
    first_row = sheet.rows[top - 1] if top <= len(sheet.rows) else []
    if left > len(first_row) or first_row[left - 1] == "":
        return
    value = first_row[left - 1]
    places = range(left - 1, min(right, MOST_COLUMNS))
    for index in range(top - 1, min(bottom, len(sheet.rows))):
        row = sheet.rows[index]
        padded = row + [""] * (places.stop - len(row))
        allowance.spend(len(places) + len(padded) - len(row))
        padded[places.start : places.stop] = [value] * len(places)
        sheet.rows[index] = padded
        if index >= top:
            sheet.merged_upwards.setdefault(index, set()).update(places)


def _empty_rows(sheet: CellSheet, numbers: list[int]) -> int:
    """Empty the rows with those numbers, and return how many of them held anything."""
    filled = [each for each in numbers if 0 < each <= len(sheet.rows) and sheet.rows[each - 1]]
    for number in filled:
        sheet.rows[number - 1] = []
    for number in sorted(numbers):
        # A merged range that starts in a hidden row is seen to start in the next.
        merged_in_next = sheet.merged_upwards.get(number, set())
        merged_in_next &= sheet.merged_upwards.get(number - 1, set())
    return len(filled)


@dataclass
class _Layout:
    """What openpyxl does not tell of a sheet that it reads row by row."""

    last_row: int = 0
    hidden_rows: list[int] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)


class _Surveyor:
    """Notes the layout of each part of a workbook, and refuses it as soon as it is too large."""

    def __init__(self) -> None:
        self.layout = _Layout()  # of the part that is being parsed
        self._elements = 0
        self._sheets = 0
        self._cells_in_row = 0

    def meet(self, name: str, attributes: Mapping[str, str]) -> None:
        """Take in one element, as the XML parser meets its opening tag."""
        self._elements += 1
        tag = name.rpartition(":")[2]
        if tag == "c":
            self._cells_in_row += 1
        elif tag == "row":
            self._cells_in_row = 0
            self.layout.last_row = int(float(attributes.get("r", self.layout.last_row + 1)))
            if attributes.get("hidden") in ("1", "true"):
                self.layout.hidden_rows.append(self.layout.last_row)
        elif tag == "mergeCell":
            self.layout.merged.append(attributes["ref"])
        elif tag == "sheet":
            self._sheets += 1
        if self._sheets > _MOST_SHEETS:
            raise Refusal(f"it has over {_MOST_SHEETS} sheets")
        if self._elements > _MOST_ELEMENTS or self._cells_in_row > _WIDEST_ROW:
            raise Refusal(TOO_MANY_CELLS)


def _survey(data: bytes, watch: Watch) -> dict[str, _Layout]:
    """Return the layout of each part by its path.

    It refuses a workbook that is too large, before openpyxl builds any row of it in memory.
    """
    surveyor = _Surveyor()
    layouts = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.filelist) > _LARGEST_UNPACKED:
            raise Refusal(f"it unpacks to over {_LARGEST_UNPACKED // 10**6} MB")
        for part in archive.filelist:
            go_on(watch, 0)
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # others are unpacked in one piece, however large
            if part.filename.endswith("calcChain.xml"):  # lists every formula's cell, and is unread
                continue
            surveyor.layout = _Layout()
            layouts[part.filename] = surveyor.layout
            parser = expat.ParserCreate()
            parser.StartElementHandler = surveyor.meet
            with archive.open(part) as file, suppress(expat.ExpatError):  # as for a picture
                parser.ParseFile(file)
    return layouts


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
