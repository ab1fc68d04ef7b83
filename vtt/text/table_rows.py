"""A roll table's rows, and the numbers that are written before them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

OPEN_END = 10**6  # the far end of "13+"
_DASH = r"[-\u2010-\u2015−]"
# A row's numbers: "3", "3-5", "6, 7, 8", "13+", "2 or less" or "≤2".
SPAN = (
    r"(?:(?P<sign>[<>]=?|[≤≥]|[Uu]p to) ?)?(?P<low>[0-9]{1,4})"
    rf"(?:(?:\s*{_DASH}{{1,2}}\s*|\s+to\s+|\.\.|~)(?P<high>[0-9]{{1,4}})(?!\w)"
    r"|(?P<or_more> ?\+| (?:or|and) (?:more|higher|above|over|up|greater))"
    r"|(?P<or_less> (?:or|and) (?:less|lower|below|under|fewer))"
    r"|(?P<others>(?:(?:, ?| or )[0-9]{1,4})+)(?!\w))?"
)
_CELL = re.compile(rf"\(?{SPAN}[.:)]?", re.IGNORECASE)
_NEGATIVE = re.compile(rf"{_DASH}(\d{{1,2}})( or (?:less|lower))?")


@dataclass(frozen=True)
class PastedRow:
    """A row of a roll table, with the lowest and highest total that give it."""

    low: int
    high: int
    text: str

    @property
    def span(self) -> str:
        """Its totals as they are shown, such as "3–5" or "13+"."""
        if self.high == OPEN_END:
            return f"{self.low}+"
        if self.low == -OPEN_END:
            return f"≤{self.high}"
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"

    @property
    def next_numbers(self) -> set[int]:
        """The numbers at which the next row may start: in a d66 table, 21 follows 16."""
        following = {self.high + 1}
        if 10 < self.high < 666 and self.high % 10 == 6:
            following.add(self.high + (45 if self.high % 100 == 66 else 5))
        return following


@dataclass
class Reading:
    """The rows that were made of a text, with all that may tell their dice."""

    rows: list[PastedRow]
    heading: str = ""  # of the column of numbers
    titles: list[str] = field(default_factory=list)  # the lines above the headings or the rows
    columns: list[str] = field(default_factory=list)  # the headings of the results
    subject: str = ""  # what tells it from the other tables of its text
    dice: str = ""  # only where its shape settles them
    doubts: list[str] = field(default_factory=list)


def row_of(found: re.Match[str], text: str, starts_table: bool) -> PastedRow | None:
    """Return the row for a match of `SPAN`, or None if its numbers are no run, as in "1,000".

    0 and 00 are the die's top face, unless the table starts there.
    """
    is_open = found["sign"] or found["or_less"] or found["or_more"]
    low = _number(found["low"], is_top=not (starts_table or is_open))
    high = low
    if found["high"]:
        high = _number(found["high"], is_top=True)
    elif found["others"]:
        numbers = [low, *(_number(each, True) for each in re.findall(r"\d+", found["others"]))]
        if any(after != before + 1 for before, after in pairwise(numbers)):
            return None
        high = numbers[-1]
    sign = (found["sign"] or "").lower()
    if found["or_more"] or sign in (">", ">=", "≥"):
        return PastedRow(low + 1 if sign == ">" else low, OPEN_END, text)
    if found["or_less"] or sign:
        return PastedRow(-OPEN_END, high - 1 if sign == "<" else high, text)
    return PastedRow(low, high, text)


def row_in_cell(cell: str, starts_table: bool = False) -> PastedRow | None:
    """Return a row with no text for a cell that holds only a row's numbers, and else None."""
    if negative := _NEGATIVE.fullmatch(cell):
        number = -int(negative[1])
        return PastedRow(-OPEN_END if negative[2] else number, number, "")
    found = _CELL.fullmatch(re.sub(rf"(?<=\d){_DASH}$", " or less", cell))
    return row_of(found, "", starts_table) if found else None


def runs_on(rows: Iterable[PastedRow]) -> bool:
    """Return whether each row starts where the one before it ends."""
    return all(after.low in before.next_numbers for before, after in pairwise(rows))


def mostly_runs_on(rows: Iterable[PastedRow]) -> bool:
    """Return whether some rows' numbers run on, but for a misprint or so."""
    pairs = list(pairwise(rows))
    breaks = sum(after.low not in before.next_numbers for before, after in pairs)
    return breaks <= len(pairs) // 4


def in_order(rows: Iterable[PastedRow]) -> list[PastedRow]:
    return sorted(rows, key=lambda row: row.low)


def _number(digits: str, is_top: bool) -> int:
    return int(digits) or (10 ** len(digits) if is_top else 0)
