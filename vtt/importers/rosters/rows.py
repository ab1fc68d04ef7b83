"""What a roster's file is read into, and the limits on its size."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rules.errors import Cancelled, Refusal
from vtt.media.pictures import Watch

MOST_ROWS = 10_000  # under the headers of a whole file
MOST_COLUMNS = 500
MOST_ROWS_ABOVE_HEADER = 50
TOO_MANY_ROWS = f"it has over {MOST_ROWS:,} rows"
TOO_MANY_CELLS = "it has millions of cells or empty rows. Copy the roster alone into a new file"
_MOST_CELLS = 3_000_000  # in a whole file, with the empty ones that a spreadsheet writes out
_ROWS_BETWEEN_LOOKS = 100  # at whether the work is cancelled


@dataclass(frozen=True)
class UnreadableCell:
    """A spreadsheet's cell that holds no usable value. `what` names what it holds."""

    what: str

    def __str__(self) -> str:
        return f"({self.what})"


class BrokenRow(UnreadableCell):
    """The only cell of a row that could not be split into cells."""


@dataclass(frozen=True)
class ItemsCell:
    """A JSON list of objects, such as a monster's weapons. As text it is a line for each."""

    items: list[dict[str, Any]]

    def __str__(self) -> str:
        parts = (
            [str(part) for part in item.values() if isinstance(part, str | int) and part]
            for item in self.items
        )
        return "\n".join(". ".join(each) for each in parts)


CellValue = str | int | float | UnreadableCell | ItemsCell
CellRows = list[list[CellValue]]


def text_of(cell: CellValue) -> str:
    """Return a cell as text, without the last digits of a float, which are noise."""
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)


def is_filled(cell: CellValue) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


@dataclass
class CellSheet:
    """The cells of one sheet of a workbook, or of a text file, before its header is known."""

    title: str
    rows: CellRows
    is_text: bool = False  # a row that is too long then has a stray separator in it
    # By a row's index, the places of its cells that are merged with the cell above.
    merged_upwards: dict[int, set[int]] = field(default_factory=dict)


def go_on(watch: Watch, share: float) -> None:
    """Report the share that is done, and raise `Cancelled` if nobody waits for the rest."""
    if not watch(share):
        raise Cancelled


class CellAllowance:
    """Counts down the cells that may still be read of one file, over all its sheets."""

    def __init__(self, watch: Watch, rows_expected: int) -> None:
        self._watch = watch
        self._rows_expected = max(1, rows_expected)
        self._cells_left = _MOST_CELLS
        self._rows_taken = 0

    def spend(self, cells: int) -> None:
        """Count cells as read, or refuse the file if they are too many."""
        self._cells_left -= cells
        if self._cells_left < 0:
            raise Refusal(TOO_MANY_CELLS)

    def take(self, rows: Iterable[list[CellValue]]) -> CellRows:
        """Return a sheet's rows up to the last that is filled, or refuse the file."""
        found: CellRows = []
        empty: list[CellValue] = []
        filled = 0
        length = 0
        for row in rows:
            self.spend(1 + len(row))
            if self._rows_taken % _ROWS_BETWEEN_LOOKS == 0:
                go_on(self._watch, min(1, self._rows_taken / self._rows_expected))
            self._rows_taken += 1
            if row.count("") == len(row):
                found.append(empty)
                continue
            found.append(row)
            length = len(found)
            filled += 1
            if filled > MOST_ROWS + MOST_ROWS_ABOVE_HEADER:
                raise Refusal(TOO_MANY_ROWS)
        return found[:length]
