"""Reads a roll table as it is pasted from a book or a spreadsheet."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product

from rules.dice.odds import distribution
from rules.dice.prepare import prepare
from rules.errors import Refusal
from vtt.text.note_markup import DICE

_OPEN = 10**6  # the far end of "13+"
_RANGE = re.compile(
    r"(\d{1,4})(?:(?:\s*[-\u2010-\u2015−]\s*|\s+to\s+)(\d{1,4})(?![\w])"
    r"|(\+|\s+or (?:more|higher))|(\s+or (?:less|lower)))?(?:[.:)|;]|,(?!\d)|\s|$)[-–—\s.:|]*(.*)"
)
_WEIGHT = re.compile(
    r"(\d{1,4})\s*(?:[x×]\s*[:\t|]|%[:|]?)\s*(.+)|(.+?)\s*(?:\t|\||\([x×])\s*(\d{1,4})[%)]?"
)
_NEXT_ROW = re.compile(
    r"(?<=[^-\u2010-\u2015−\d\s|.:)])(?<!\d to)"
    r"(?:\s*[\t|;]\s*(?=\d)|,?\s{2,}(?=\d)|,? (?=\d+(?:[-–]\d+|[.:)])\s))"
)
_USUAL = {(2, 8): "2d4", (2, 12): "2d6", (2, 16): "2d8", (2, 20): "2d10", (3, 18): "3d6"}
_D66 = {10 * a + b for a, b in product(range(1, 7), repeat=2)}


@dataclass(frozen=True)
class PastedRow:
    low: int
    high: int
    text: str

    @property
    def span(self) -> str:
        if self.high == _OPEN or self.low == -_OPEN:
            return f"{self.low}+" if self.high == _OPEN else f"≤{self.high}"
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


@dataclass(frozen=True)
class Chart:
    dice: str
    rows: list[PastedRow]

    def rows_for(self, total: int) -> list[PastedRow]:
        return [row for row in self.rows if row.low <= total <= row.high]

    def chances(self) -> dict[int, float]:
        found = distribution(prepare(self.dice))
        return {int(v): float(c) for v, c in zip(found.values, found.chances, strict=True) if c > 0}

    def shares(self) -> list[float]:
        """Of each row. Where two overlap, the first has it."""
        shares = dict.fromkeys(self.rows, 0.0)
        for total, chance in self.chances().items():
            for row in self.rows_for(total)[:1]:
                shares[row] += chance
        return [shares.pop(row, 0) for row in self.rows]

    def problems(self) -> list[str]:
        totals = sorted(self.chances())
        found = []
        for count, run in groupby(totals, lambda total: min(2, len(self.rows_for(total)))):
            first, *rest = run
            span = PastedRow(first, max([first, *rest]), "").span
            if count != 1:
                found.append(
                    f"Overlap: {span} is in two rows." if count else f"Gap: no row has {span}."
                )
        unreached = (r for r in self.rows if not any(r.low <= total <= r.high for total in totals))
        return found + [f"{self.dice} never gives {row.span}." for row in unreached]


def lines_of(text: str) -> list[str]:
    """Without the frame of a Markdown table, or a list's bullets."""
    lines = (line.strip().strip("|").strip() for line in text.splitlines())
    return [re.sub(r"^[-*•]\s+", "", line) for line in lines if line.strip("-:|+= \t")]


def read_chart(text: str) -> Chart:
    lines = lines_of(text)
    if not 0 < len(lines) <= 1000:
        raise Refusal("A table has from 1 to 1,000 rows, each on a line.")
    if re.search(r"(?i)(^|[\t|,;])\s*weights?\s*($|[\t|,;])", lines[0]):
        return _weighted([_weight_last(line) for line in lines[1:]])
    lines = [re.sub(r"^\d{1,4}(?:, ?\d{1,4})+(?=[.:)|\s])", _as_range, line) for line in lines]
    chart = _read_rows(lines)
    apart = _side_by_side(lines)
    return apart if apart and len(apart.rows) > len(chart.rows) else chart


def _weight_last(line: str) -> str:
    """A row under a header that has a column for weights."""
    row = re.sub(r"^(\d+)\W+(.+)|(.+?)\s*[,;]\s*(\d+)$", r"\2\3\t\1\4", line)
    fraction = re.search(r"^\d+[.,]\d+\s*[\t|;]|[\t|;]\s*\d+[.,]\d+$|\d\.\d+$", line)
    if fraction or not _WEIGHT.fullmatch(row):
        raise Refusal(f"“{line[:40]}” needs a whole number for its weight.")
    return row


def _side_by_side(lines: list[str]) -> Chart | None:
    """Rows that share lines, taken apart, but only if they then fit together."""
    pieces = [piece for line in lines for piece in _NEXT_ROW.split(line)]
    if not (len(lines) < len(pieces) <= 1000 and all(map(_RANGE.fullmatch, pieces[1:]))):
        return None
    rows = {piece: _row(found, False) for piece in pieces if (found := _RANGE.fullmatch(piece))}
    pieces.sort(key=lambda piece: rows[piece].low if piece in rows else -_OPEN)
    ordered = (rows[piece] for piece in pieces if piece in rows)
    return _read_rows(pieces) if all(b.low == a.high + 1 for a, b in pairwise(ordered)) else None


def _as_range(found: re.Match[str]) -> str:
    """From "6, 7, 8"."""
    numbers = [int(each) for each in found[0].split(",")]
    run = all(b == a + 1 for a, b in pairwise(numbers))
    return f"{numbers[0]}-{numbers[-1]}" if run else found[0]


def _read_rows(lines: list[str]) -> Chart:
    numbered = [_RANGE.fullmatch(line) for line in lines]
    if 3 * sum(map(bool, numbered)) <= len(lines) or _is_a_plain_list(numbered):
        return _weighted(lines)
    rows = list[PastedRow]()
    dice = ""
    for line, found in zip(lines, numbered, strict=True):
        if found:
            rows.append(_row(found, first=not rows))
        elif rows:  # a book breaks its lines
            rows[-1] = replace(rows[-1], text=f"{rows[-1].text} {line}".strip())
        elif named := re.search(DICE, line):
            dice = named[0].lower().replace("%", "100")
    return Chart(_dice_for(rows, dice), rows)


def _is_a_plain_list(numbered: list[re.Match[str] | None]) -> bool:
    """As in "3 goblins", "1 ogre", "2 wolves": counts do not rise as row numbers do."""
    found = list(filter(None, numbered))
    numbers = [int(each[1]) or 100 * bool(place) for place, each in enumerate(found)]
    spaced = all(each[0] == f"{each[1]} {each[5]}" for each in found)
    return spaced and (numbers != sorted(numbers) or len(found) == 1 < len(numbered))


def _row(found: re.Match[str], first: bool) -> PastedRow:
    def number(digits: str, starts: bool) -> int:
        """00 is a hundred, unless the table starts there."""
        return int(digits) or (0 if starts else 10 ** len(digits))

    low = number(found[1], first)
    high = number(found[2], False) if found[2] else _OPEN if found[3] else low
    text = re.sub(r"\s*[\t|]\s*", " · ", found[5].strip())
    return PastedRow(-_OPEN if found[4] else low, high, text)


def _dice_for(rows: list[PastedRow], named: str) -> str:
    ends = {end for row in rows for end in (row.low, row.high) if abs(end) != _OPEN}
    least = min(ends)
    most = max(ends)
    if named in ("d66", "1d66") or (not named and ends <= _D66 and (least, most) == (11, 66)):
        return "d6*10+d6"
    if least == 0 and named in ("", f"d{most + 1}", f"1d{most + 1}"):
        return f"d{most + 1}-1"
    return named or _USUAL.get((least, most), f"d{most}")


def _weighted(lines: list[str]) -> Chart:
    rows = []
    total = 0
    for line in lines:
        found = _WEIGHT.fullmatch(line)
        weight, text = (int(found[1] or found[4]), found[2] or found[3]) if found else (1, line)
        rows.append(PastedRow(total + 1, total := total + weight, text))
    if not 0 < total <= 10_000:
        raise Refusal("A table’s weights must come to between 1 and 10,000.")
    return Chart(f"d{total}", [row for row in rows if row.low <= row.high])
