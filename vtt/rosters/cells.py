"""CSV and XLSX as rows of cells, both ways. Text stays text in a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rules.errors import Refusal

MOST_ROWS = 5000
_MOST_COLUMNS = 500
_LARGEST, _LARGEST_UNPACKED = 10_000_000, 60_000_000
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_CONTROL = re.compile("[\0-\b\v\f\x0e-\x1f]")


@dataclass(frozen=True)
class Unreadable:
    what: str


Cell = str | int | float | Unreadable
Rows = list[list[Cell]]


def read_sheets(data: bytes, fit: Callable[[Sequence[Cell]], int]) -> dict[str, Rows]:
    """`fit` says how like a header a row is, which decides what separates a text's cells."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("it is an old Excel file, or has a password. Save it as XLSX or CSV")
    if len(data) > _LARGEST:
        raise Refusal(f"it is no picture or map, and a roster is at most {_LARGEST // 10**6} MB")
    return _from_workbook(data) if data.startswith(b"PK\3\4") else _from_text(data, fit)


def _from_text(data: bytes, fit: Callable[[Sequence[Cell]], int]) -> dict[str, Rows]:
    from charset_normalizer import from_bytes

    text = str(
        from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or ""
    )

    lines = list(io.StringIO(text.replace("\0", ""), newline=None))

    def rows(mark: str) -> Any:
        return csv.reader(lines, delimiter=mark, skipinitialspace=True)

    try:
        fits = {m: max(map(fit, islice(rows(m), 50)), default=0) for m in ",;\t|"}
    except csv.Error:
        return {}
    if not fits[mark := max(fits, key=lambda each: fits[each])]:
        return {}
    found, reader, ended = Rows(), rows(mark), 0
    try:
        for row in reader:
            # An open quote swallows the rows after it. Only a strict reader tells, and that would
            # also refuse a space after a closing quote.
            if reader.line_num > ended + 1:
                spanned = (
                    re.sub(r'" +(?=[,;\t|]|$)', '"', e) for e in lines[ended : reader.line_num]
                )
                list(csv.reader(spanned, delimiter=mark, skipinitialspace=True, strict=True))
            found.append([_unguarded(cell) for cell in row])
            ended = reader.line_num
    except csv.Error:
        raise Refusal(f"row {len(found) + 1} has a quote that is never closed") from None
    return {"": _bounded(found)}


def _from_workbook(data: bytes) -> dict[str, Rows]:
    import openpyxl

    try:
        if sum(e.file_size for e in zipfile.ZipFile(io.BytesIO(data)).filelist) > _LARGEST_UNPACKED:
            raise Refusal("it unpacks to more than a roster can be")
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
                for only in (True, False)
            )
            return {
                sheet.title: _bounded(_worked_out(sheet, twin))
                for sheet, twin in zip(values, formulas, strict=True)
            }
    except Refusal:
        raise
    except Exception:  # a damaged workbook can raise nearly anything
        raise Refusal("it is a damaged XLSX file, or another kind of archive") from None


def _worked_out(sheet: Any, formulas: Any) -> Iterable[list[Cell]]:
    for each in (sheet, formulas):
        each.reset_dimensions()  # which some programs write wrongly
    for row, written in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
        yield [_cell(*pair) for pair in zip(row[:_MOST_COLUMNS], written, strict=False)]


def _cell(cell: Any, written: Any) -> Cell:
    if cell.value is None:
        pending = written.data_type == "f" and cell.data_type not in ("s", "str")
        return Unreadable("a formula with no saved result") if pending else ""
    if cell.data_type == "e":
        return Unreadable(f"the error {cell.value}")
    if isinstance(cell.value, bool):
        return str(cell.value).lower()
    if isinstance(cell.value, str | int | float):
        return cell.value
    return Unreadable("a date or a time; format that cell as text")


def _bounded(rows: Iterable[list[Cell]]) -> Rows:
    found = list(islice(rows, 20 * MOST_ROWS))  # a styled sheet has many empty ones
    if sum(any(cell != "" for cell in row) for row in found) > MOST_ROWS:
        raise Refusal(f"it has over {MOST_ROWS:,} rows")
    return found


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_csv(rows: Rows) -> bytes:
    """With a byte-order mark, without which Excel takes it for another encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: Rows) -> bytes:
    import openpyxl
    from openpyxl.styles import Font

    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet: Any = book.active
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            cell = sheet.cell(down, across)
            if isinstance(value, str) and value:
                cell.value = _CONTROL.sub(" ", value)
                cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(value))
            elif value != "":
                cell.value = value
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        wide = 24 if cell.column == 1 else len(str(cell.value)) + 3
        sheet.column_dimensions[cell.column_letter].width = wide
    book.save(data)
    return data.getvalue()
