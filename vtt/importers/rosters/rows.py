"""What a roster's file is read into, and the limits on its size."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.errors import Refusal

MOST_ROWS = 5000
MOST_COLUMNS = 500
_MOST_CELLS = 3_000_000  # in a whole file, with the empty ones that a spreadsheet writes out
TOO_MANY_CELLS = "it has millions of cells or empty rows. Copy the roster alone into a new file"


@dataclass(frozen=True)
class UnreadableCell:
    """A spreadsheet's cell that holds no usable value. `what` names what it holds."""

    what: str


CellValue = str | int | float | UnreadableCell
CellRows = list[list[CellValue]]


class CellAllowance:
    """Counts down the cells that may still be read of one file, over all its sheets."""

    def __init__(self) -> None:
        self._cells = _MOST_CELLS

    def take(self, rows: Iterable[list[CellValue]]) -> CellRows:
        """Return a sheet's rows up to the last that is filled, or refuse the file."""
        found: CellRows = []
        empty: list[CellValue] = []
        filled = 0
        length = 0
        for row in rows:
            self._cells -= 1 + len(row)
            if self._cells < 0:
                raise Refusal(TOO_MANY_CELLS)
            if row.count("") == len(row):
                found.append(empty)
                continue
            found.append(row)
            length = len(found)
            filled += 1
            if filled > MOST_ROWS:
                raise Refusal(f"it has over {MOST_ROWS:,} rows")
        return found[:length]
