"""Reads a roll table as it is pasted from a book, a web page, Markdown or a spreadsheet."""

import csv
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from rules.errors import Refusal
from vtt.text.table_cells import Cells, has_ruled_heading, joined, lines_of_cells
from vtt.text.table_dice import chances_of, dice_for, dice_in, fits, one_die, ordered_dice
from vtt.text.table_grids import heads_rolls, read_grid, result_of
from vtt.text.table_lines import read_lines, seem_to_wrap
from vtt.text.table_rows import PastedRow, Reading

MOST_ROWS = 1000
MOST_LINES = 5000
MOST_COLUMNS = 100
_TOO_LARGE = "A table has from 1 to 1,000 rows, on 5,000 lines and in 100 columns at most."
# A row with a weight before its text ("3x: text", "30% text") or after it ("text (x3)").
_WEIGHT = re.compile(
    r"(?P<weight>\d{1,4})\s*(?:[x×]\s*[:\t]|%:?)\s*(?P<text>.+)"
    r"|(?P<text_first>.*?\S) ?(?:\t|\([x×])\s*(?P<weight_last>\d{1,4})[%)]?"
)
_ODDS_HEADING = re.compile(r"(?i)chance|odds|frequency|probability|%")
_WEIGHT_HEADING = re.compile(r"(?i)(^|[\t,;])\s*weights?\s*($|[\t,;])")


@dataclass(frozen=True)
class Chart:
    """A roll table that has been read: the dice to roll, and its rows."""

    dice: str
    rows: list[PastedRow]
    doubts: tuple[str, ...] = ()  # what had to be guessed, in lower case and with no full stop
    names_dice: bool = False  # its own words say which dice
    is_numbered: bool = True  # false for a list, with or without weights
    heading: str = ""  # of the column of numbers
    subject: str = ""  # the heading of its results
    titles: tuple[str, ...] = ()  # the lines above it

    def rows_for(self, total: int) -> list[PastedRow]:
        return [row for row in self.rows if row.low <= total <= row.high]

    def shares(self) -> list[float]:
        """Return the chance of each row. Where two overlap, the first has it."""
        shares = dict.fromkeys(self.rows, 0.0)
        for total, chance in chances_of(self.dice).items():
            for row in self.rows_for(total)[:1]:
                shares[row] += chance
        return [shares.pop(row, 0) for row in self.rows]

    def problems(self) -> list[str]:
        """Return a message for each gap, each overlap and each row that is never rolled."""
        totals = sorted(chances_of(self.dice))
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
    """Return a text's filled lines, without markup, a table's frame or a list's bullets."""
    return [" ".join(filter(None, cells)) for cells in lines_of_cells(text)]


def read_chart(text: str) -> Chart:
    """Read a table whose rows are numbered, weighted or a plain list, or refuse it."""
    first, *others = read_charts(text)
    if not others:
        return first
    doubt = f"it holds {len(others) + 1} tables, and only the first is rolled"
    return replace(first, doubts=(doubt, *first.doubts))


@lru_cache(maxsize=64)
def read_charts(text: str) -> tuple[Chart, ...]:
    """Read the tables of a text, which has several if some stand beside or under the first."""
    if text.count("\n") > 2 * MOST_LINES:
        raise Refusal(_TOO_LARGE)
    lines = _cut_at_commas(lines_of_cells(text))
    if not 0 < len(lines) <= MOST_LINES or max(map(len, lines)) > MOST_COLUMNS:
        raise Refusal(_TOO_LARGE)
    if _WEIGHT_HEADING.search("\t".join(lines[0])) and not _has_row_numbers(lines):
        charts = [_read_weighted([_move_weight_last("\t".join(cells)) for cells in lines[1:]])]
    elif readings := read_grid(lines) or [*filter(None, [_read_bare_lines(lines)])]:
        charts = [_with_dice(reading) for reading in readings]
    else:
        charts = [_read_list(lines, has_ruled_heading(text))]
    if any(len(chart.rows) > MOST_ROWS for chart in charts):
        raise Refusal(_TOO_LARGE)
    return tuple(charts)


def _cut_at_commas(lines: list[Cells]) -> list[Cells]:
    """Return the cells of CSV, which is known by a heading such as "d6,Name,Trade"."""
    if any(len(cells) > 1 for cells in lines):
        return lines
    for place, (line,) in enumerate(lines[:5]):
        found = re.match(r'"?([^,;"]{1,12})"?([,;])(?! )', line)
        if found and heads_rolls(found[1]):
            rows = csv.reader((cells[0][:100_000] for cells in lines[place:]), delimiter=found[2])
            cut = ([cell.strip() for cell in row] for row in rows)
            return lines[:place] + [cells for cells in cut if any(cells)]
    return lines


def _has_row_numbers(lines: list[Cells]) -> bool:
    """Return whether the first column is of rolls, so that a Weight is that of the thing."""
    has_more_columns = len(lines[0]) > 2 and lines[0][0] in ("", "#")
    return bool(dice_in(lines[0][0])) or lines[0][0].lower() == "roll" or has_more_columns


def _read_bare_lines(lines: list[Cells]) -> Reading | None:
    if all(_WEIGHT.fullmatch("\t".join(cells)) for cells in lines):
        return None
    reading = read_lines([joined(cells) for cells in lines])
    if reading and _is_grid_of_words(lines, len(reading.rows)):
        return None
    return reading


def _is_grid_of_words(lines: list[Cells], numbered: int) -> bool:
    """Return whether numbered lines are only the footnotes or captions of a table of words."""
    of_words = sum(any(cells[1:]) and not cells[0][:1].isdigit() for cells in lines)
    of_numbers = sum(any(cells[1:]) and cells[0][:1].isdigit() for cells in lines)
    return of_words > 2 and 2 * of_numbers < numbered


def _with_dice(reading: Reading) -> Chart:
    found = dice_for(reading)
    return Chart(
        found.dice,
        reading.rows,
        doubts=tuple(filter(None, (found.doubt, *reading.doubts))),
        names_dice=found.is_named,
        heading=reading.heading,
        subject=reading.subject,
        titles=tuple(reading.titles),
    )


def _move_weight_last(line: str) -> str:
    """Rewrite a row of a table that has a column of weights as text, a tab and weight."""
    row = re.sub(r"^(\d+)\W+(.+)|^(.+?) ?[,;] ?(\d+)$", r"\2\3\t\1\4", line)
    fraction = re.search(r"^\d+[.,]\d+\s*[\t;]|[\t;]\s*\d+[.,]\d+$|\d\.\d+$", line)
    if fraction or not _WEIGHT.fullmatch(row):
        raise Refusal(f"“{line[:40]}” needs a whole number for its weight.")
    return row


def _read_list(lines: list[Cells], has_heading: bool) -> Chart:
    """Read lines that have no numbers. The first is a heading if it is ruled off or is a die."""
    named = ordered_dice(lines[0][0])
    others_have_dice = any(dice_in(cells[0].partition(" ")[0]) for cells in lines[1:])
    is_counted = bool(named) and len(chances_of(named)) == len(lines) - 1
    is_counted = is_counted and (has_heading or not others_have_dice)
    is_only_a_die = bool(named) and " " not in lines[0][0] and len(lines[0]) == 1
    is_only_a_die = is_only_a_die and not others_have_dice
    if len(lines) == 1 or not (has_heading or is_counted or is_only_a_die):
        results = ["\t".join(cells).strip() for cells in lines]
        chart = _doubting_numbers(_read_weighted(results))
        if not chart.doubts and seem_to_wrap(results):
            chart = replace(chart, doubts=("its lines seem to wrap, but each is taken for a row",))
        return _doubting_weights(chart, results)
    titles = lines[0] if len(lines[0]) > 1 else []
    results = ["\t".join(cells).strip() for cells in lines[1:]]
    if titles and not all(map(_WEIGHT.fullmatch, results)):
        results = [result_of(titles, cells) for cells in lines[1:]]
    chart = _read_weighted(results)
    if not (has_heading or is_only_a_die):
        chart = replace(chart, doubts=(f"“{joined(lines[0])[:30]}” is taken for its heading",))
    if named and fits(named, chart.rows):
        return replace(chart, names_dice=True)
    if is_counted and len(chart.rows) == len(results):
        totals = zip(chances_of(named), chart.rows, strict=True)
        rows = [PastedRow(total, total, row.text) for total, row in totals]
        return replace(chart, dice=named, rows=rows, names_dice=True)
    if named:
        doubt = f"it names {named}, but its rows have no numbers and make a {chart.dice}"
        return replace(chart, doubts=(doubt,))
    says_odds = bool(titles) and _ODDS_HEADING.search(titles[-1])
    return (
        _doubting_numbers(chart)
        if says_odds
        else _doubting_weights(_doubting_numbers(chart), results)
    )


def _doubting_weights(chart: Chart, lines: list[str]) -> Chart:
    """Return a list with a doubt, if its weights are bare numbers, which may as well be prices."""
    if not any(re.search(r"\S ?\t\s*\d{1,4}$", line) for line in lines):
        return chart
    doubt = "the numbers after its rows are taken for weights; head their column Weight if they are"
    return replace(chart, doubts=(*chart.doubts, doubt))


def _doubting_numbers(chart: Chart) -> Chart:
    """Return a list with a doubt, if most of its lines start with what may be rows' numbers."""
    numbered = sum(bool(re.match(r"\W{0,3}\d+(?![\dd])", row.text)) for row in chart.rows)
    if len(chart.rows) < 3 or 2 * numbered <= len(chart.rows):
        return chart
    doubt = "its numbers do not run on, so they are taken as words and each line is as likely"
    return replace(chart, doubts=(doubt,))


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
        rows.append(PastedRow(total + 1, total + weight, joined(text.split("\t"))))
        total += weight
    if not 0 < total <= 10_000:
        raise Refusal("A table’s weights must come to between 1 and 10,000.")
    return Chart(one_die(total), [row for row in rows if row.low <= row.high], is_numbered=False)
