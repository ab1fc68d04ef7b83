"""Reads a roll table as it is pasted from a book or a spreadsheet."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product

from rules.dice.odds import distribution
from rules.dice.prepare import prepare
from rules.errors import Refusal
from vtt.text.note_markup import DICE

_OPEN_END = 10**6  # the far end of "13+"
# A numbered row: "3 text", "3-5 text", "13+ text" or "2 or less text".
_RANGE = re.compile(
    r"(?P<low>\d{1,4})"
    r"(?:(?:\s*[-\u2010-\u2015−]\s*|\s+to\s+)(?P<high>\d{1,4})(?![\w])"
    r"|(?P<or_more>\+|\s+or (?:more|higher))"
    r"|(?P<or_less>\s+or (?:less|lower)))?"
    r"(?:[.:)|;]|,(?!\d)|\s|$)[-–—\s.:|]*(?P<text>.*)"
)
# A row with a weight before its text ("3x: text", "30% text") or after it ("text (x3)").
_WEIGHT = re.compile(
    r"(?P<weight>\d{1,4})\s*(?:[x×]\s*[:\t|]|%[:|]?)\s*(?P<text>.+)"
    r"|(?P<text_first>.+?)\s*(?:\t|\||\([x×])\s*(?P<weight_last>\d{1,4})[%)]?"
)
# The space between two rows that share a line, as in a table printed in two columns.
_NEXT_ROW = re.compile(
    r"(?<=[^-\u2010-\u2015−\d\s|.:)])(?<!\d to)"
    r"(?:\s*[\t|;]\s*(?=\d)|,?\s{2,}(?=\d)|,? (?=\d+(?:[-–]\d+|[.:)])\s))"
)
# By a table's lowest and highest number.
_USUAL_DICE = {(2, 8): "2d4", (2, 12): "2d6", (2, 16): "2d8", (2, 20): "2d10", (3, 18): "3d6"}
_D66 = {10 * a + b for a, b in product(range(1, 7), repeat=2)}


@dataclass(frozen=True)
class PastedRow:
    """A row of a roll table, with the lowest and highest total that give it."""

    low: int
    high: int
    text: str

    @property
    def span(self) -> str:
        """Its totals as they are shown, such as "3–5" or "13+"."""
        if self.high == _OPEN_END:
            return f"{self.low}+"
        if self.low == -_OPEN_END:
            return f"≤{self.high}"
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


@dataclass(frozen=True)
class Chart:
    """A roll table that has been read: the dice to roll, and its rows."""

    dice: str
    rows: list[PastedRow]

    def rows_for(self, total: int) -> list[PastedRow]:
        return [row for row in self.rows if row.low <= total <= row.high]

    def chances(self) -> dict[int, float]:
        """Return the chance of each total that the dice can give."""
        odds = distribution(prepare(self.dice))
        pairs = zip(odds.values, odds.chances, strict=True)
        return {int(total): float(chance) for total, chance in pairs if chance > 0}

    def shares(self) -> list[float]:
        """Return the chance of each row. Where two overlap, the first has it."""
        shares = dict.fromkeys(self.rows, 0.0)
        for total, chance in self.chances().items():
            for row in self.rows_for(total)[:1]:
                shares[row] += chance
        return [shares.pop(row, 0) for row in self.rows]

    def problems(self) -> list[str]:
        """Return a message for each gap, each overlap and each row that is never rolled."""
        totals = sorted(self.chances())
        problems = []
        for row_count, group in groupby(totals, lambda total: min(2, len(self.rows_for(total)))):
            run = list(group)
            span = PastedRow(run[0], run[-1], "").span
            if row_count == 0:
                problems.append(f"Gap: no row has {span}.")
            elif row_count > 1:
                problems.append(f"Overlap: {span} is in two rows.")
        for row in self.rows:
            if not any(row.low <= total <= row.high for total in totals):
                problems.append(f"{self.dice} never gives {row.span}.")
        return problems


def lines_of(text: str) -> list[str]:
    """Return a text's filled lines, without a Markdown table's frame or a list's bullets."""
    lines = (line.strip().strip("|").strip() for line in text.splitlines())
    return [re.sub(r"^[-*•]\s+", "", line) for line in lines if line.strip("-:|+= \t")]


def read_chart(text: str) -> Chart:
    """Read a table whose rows are numbered, weighted or a plain list, or refuse it."""
    lines = lines_of(text)
    if not 0 < len(lines) <= 1000:
        raise Refusal("A table has from 1 to 1,000 rows, each on a line.")
    if re.search(r"(?i)(^|[\t|,;])\s*weights?\s*($|[\t|,;])", lines[0]):
        return _read_weighted([_move_weight_last(line) for line in lines[1:]])
    lines = [re.sub(r"^\d{1,4}(?:, ?\d{1,4})+(?=[.:)|\s])", _as_range, line) for line in lines]
    chart = _read_rows(lines)
    in_columns = _read_side_by_side(lines)
    return in_columns if in_columns and len(in_columns.rows) > len(chart.rows) else chart


def _move_weight_last(line: str) -> str:
    """Rewrite a row of a table that has a column of weights as text, a tab and weight."""
    row = re.sub(r"^(\d+)\W+(.+)|(.+?)\s*[,;]\s*(\d+)$", r"\2\3\t\1\4", line)
    fraction = re.search(r"^\d+[.,]\d+\s*[\t|;]|[\t|;]\s*\d+[.,]\d+$|\d\.\d+$", line)
    if fraction or not _WEIGHT.fullmatch(row):
        raise Refusal(f"“{line[:40]}” needs a whole number for its weight.")
    return row


def _read_side_by_side(lines: list[str]) -> Chart | None:
    """Read rows that share lines, or return None unless their numbers then run on."""
    pieces = [piece for line in lines for piece in _NEXT_ROW.split(line)]
    if not (len(lines) < len(pieces) <= 1000 and all(map(_RANGE.fullmatch, pieces[1:]))):
        return None
    matches = filter(None, map(_RANGE.fullmatch, pieces))
    rows = {found[0]: _read_row(found, first=False) for found in matches}
    pieces.sort(key=lambda piece: rows[piece].low if piece in rows else -_OPEN_END)
    ordered = (rows[piece] for piece in pieces if piece in rows)
    return _read_rows(pieces) if all(b.low == a.high + 1 for a, b in pairwise(ordered)) else None


def _as_range(found: re.Match[str]) -> str:
    """Rewrite "6, 7, 8" as "6-8". Numbers that do not run on are left alone."""
    numbers = [int(each) for each in found[0].split(",")]
    run = all(b == a + 1 for a, b in pairwise(numbers))
    return f"{numbers[0]}-{numbers[-1]}" if run else found[0]


def _read_rows(lines: list[str]) -> Chart:
    """Read a row from each numbered line. If few are numbered, read a list instead."""
    numbered = [_RANGE.fullmatch(line) for line in lines]
    if 3 * sum(map(bool, numbered)) <= len(lines) or _is_a_plain_list(numbered):
        return _read_weighted(lines)
    rows = list[PastedRow]()
    dice = ""
    for line, found in zip(lines, numbered, strict=True):
        if found:
            rows.append(_read_row(found, first=not rows))
        elif rows:  # a book breaks its lines
            rows[-1] = replace(rows[-1], text=f"{rows[-1].text} {line}".strip())
        elif named := re.search(DICE, line):
            dice = named[0].lower().replace("%", "100")
    return Chart(_dice_for(rows, dice), rows)


def _is_a_plain_list(numbered: list[re.Match[str] | None]) -> bool:
    """Return whether the lines begin with counts, as in "3 goblins", "1 ogre", "2 wolves".

    Counts do not rise as row numbers do.
    """
    found = list(filter(None, numbered))
    if not all(each[0] == f"{each['low']} {each['text']}" for each in found):
        return False
    numbers = [int(each["low"]) for each in found]
    numbers[1:] = [number or 100 for number in numbers[1:]]  # a later 00 is a hundred
    return numbers != sorted(numbers) or len(found) == 1 < len(numbered)


def _read_row(found: re.Match[str], first: bool) -> PastedRow:
    def number(digits: str, starts_table: bool) -> int:
        """Read a number, where 00 is a hundred unless the table starts there."""
        return int(digits) or (0 if starts_table else 10 ** len(digits))

    low = high = number(found["low"], starts_table=first)
    if found["high"]:
        high = number(found["high"], starts_table=False)
    elif found["or_more"]:
        high = _OPEN_END
    elif found["or_less"]:
        low = -_OPEN_END
    text = re.sub(r"\s*[\t|]\s*", " · ", found["text"].strip())
    return PastedRow(low, high, text)


def _dice_for(rows: list[PastedRow], named: str) -> str:
    """Return the dice to roll: those `named` in the header, or else those that fit the rows."""
    ends = {end for row in rows for end in (row.low, row.high) if abs(end) != _OPEN_END}
    least = min(ends)
    most = max(ends)
    if named in ("d66", "1d66") or (not named and ends <= _D66 and (least, most) == (11, 66)):
        return "d6*10+d6"
    if least == 0 and named in ("", f"d{most + 1}", f"1d{most + 1}"):
        return f"d{most + 1}-1"
    return named or _USUAL_DICE.get((least, most), f"d{most}")


def _read_weighted(lines: list[str]) -> Chart:
    """Read unnumbered rows, giving each as many faces of one die as its weight, or one."""
    rows = []
    total = 0
    for line in lines:
        weight = 1
        text = line
        if found := _WEIGHT.fullmatch(line):
            weight = int(found["weight"] or found["weight_last"])
            text = found["text"] or found["text_first"]
        rows.append(PastedRow(total + 1, total + weight, text))
        total += weight
    if not 0 < total <= 10_000:
        raise Refusal("A table’s weights must come to between 1 and 10,000.")
    return Chart(f"d{total}", [row for row in rows if row.low <= row.high])
