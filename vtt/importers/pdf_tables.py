"""Finds the tables with numbered rows in a column of a PDF, by where their words stand."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from vtt.importers.pdf_columns import Line, em_of, lines_of, words_of
from vtt.importers.pdf_words import Word

_COLUMN_GAP = 0.8  # ems, at least
_ROW_GAP = 3.2  # ems, at most, from one baseline of a table to the next
_LINE_GAP = 1.7  # ems, at most, within a cell

Cell = list[Line]


@dataclass(frozen=True)
class PrintedTable:
    """A table's cells. Its headings are empty if it has none."""

    headings: list[Cell]
    rows: list[list[Cell]]


def with_tables(lines: list[Line]) -> Iterator[Line | PrintedTable]:
    """Yield a column's lines, with a table in place of those that make one."""
    done = 0
    place = 0
    while place < len(lines):
        end, numbers = _numbered_run(lines, place)
        if len(numbers) < 2 or len(words_of(lines[place:end])) == len(words_of(numbers)):
            place += 1
            continue
        start = _start_of_first_row(lines, done, place, numbers)
        has_headings = start > done and _heads(lines[start - 1], lines[start], numbers)
        headings = lines[start - 1] if has_headings else None
        yield from lines[done : start - 1 if headings else start]
        yield _table(headings, lines[start:end], numbers)
        done = end
        place = end
    yield from lines[done:]


def _numbered_run(lines: list[Line], first: int) -> tuple[int, list[Line]]:
    """Return the line after the rows that start at a line, and the number of each row."""
    number = lines[first].row_number
    if number is None:
        return first, []
    numbers = [number]
    em = number.size
    end = first + 1
    is_in_row = True
    for place in range(first + 1, len(lines)):
        line = lines[place]
        gap = line.baseline - lines[place - 1].baseline
        number = line.row_number
        edge = max(each.right for each in numbers)
        if gap > _ROW_GAP * em:
            break
        if number and number.left < edge + em:
            numbers.append(number)
            is_in_row = True
        elif line.left < edge:
            break
        elif gap > _LINE_GAP * em:  # the top of the next row, if there is one
            is_in_row = False
        if is_in_row:
            end = place + 1
    return end, numbers


def _start_of_first_row(lines: list[Line], least: int, first: int, numbers: list[Line]) -> int:
    """Return a table's first line, which is above its first number if that is centred."""
    number = numbers[0].words[0]
    is_alone = lines[first] == numbers[0]
    start = first
    while start > least:
        line = lines[start - 1]
        is_close = lines[start].baseline - line.baseline <= _LINE_GAP * number.size
        is_its_text = line.words[0].order > number.order or (is_alone and start == first)
        if not (is_close and is_its_text and line.left > numbers[0].right):
            break
        start -= 1
    return start


def _heads(line: Line, below: Line, numbers: list[Line]) -> bool:
    """Return whether a line holds a table's headings, the first of them over its numbers."""
    first, *others = line.cells()
    is_close = below.baseline - line.baseline <= _ROW_GAP * below.size
    is_over_numbers = first.left < numbers[0].right + below.size and len(first.words) <= 2
    is_title = line.size > 1.3 * below.size
    return bool(others) and is_close and is_over_numbers and not is_title


def _table(headings: Line | None, lines: list[Line], numbers: list[Line]) -> PrintedTable:
    numbering = set(words_of(numbers))
    body = [word for word in words_of(lines) if word not in numbering]
    borders = _borders(body)

    def cells(words: list[Word]) -> list[Cell]:
        columns: list[list[Word]] = [[] for _ in range(len(borders) + 1)]
        for word in words:
            columns[bisect_right(borders, (word.left + word.right) / 2)].append(word)
        return [lines_of(column) for column in columns]

    rows = [
        [[number], *cells(words)]
        for number, words in zip(numbers, _words_of_rows(body, numbers), strict=True)
    ]
    if headings is None:
        return PrintedTable([[] for _ in rows[0]], rows)
    first, *others = headings.cells()
    return PrintedTable([[first], *cells(words_of(others))], rows)


def _borders(words: list[Word]) -> list[float]:
    """Return where one column ends and the next begins: before each gap that no word crosses."""
    em = em_of(words)
    ordered = sorted(words, key=lambda word: word.left)
    borders = []
    reached = ordered[0].right
    for word in ordered:
        if word.left - reached >= _COLUMN_GAP * em:
            borders.append(max((reached + word.left) / 2, word.left - 2 * em))
        reached = max(reached, word.right)
    return borders


def _words_of_rows(body: list[Word], numbers: list[Line]) -> list[list[Word]]:
    """Return the words of each row.

    A number may stand at the top of its row or in the middle, which looks the same. So the file's
    own order decides, wherever it has each row's words after its number.
    """
    orders = [number.words[0].order for number in numbers]
    rows: list[list[Word]] = [[] for _ in numbers]
    if orders == sorted(orders) and min(word.order for word in body) > orders[0]:
        for word in body:
            rows[bisect_right(orders, word.order) - 1].append(word)
        if all(rows):
            return rows
    slack = 0.4 * numbers[0].size
    baselines = [number.baseline for number in numbers]
    levels = [line.baseline for line in lines_of(body)]
    is_level = all(any(abs(level - each) < slack for level in levels) for each in baselines)
    if is_level and levels[0] > baselines[0] - slack:
        tops = [each - slack for each in baselines[1:]]
    else:
        tops = _tops_of_centred_rows(baselines, levels, slack)
    rows = [[] for _ in numbers]
    for word in body:
        rows[bisect_right(tops, word.baseline)].append(word)
    return rows


def _tops_of_centred_rows(middles: list[float], levels: list[float], slack: float) -> list[float]:
    """Return where each row but the first begins: a row reaches as far down as it does up."""
    tops = []
    first_line = levels[0]
    for middle, next_middle in pairwise(middles):
        top = min(max(middle, 2 * middle - first_line) + slack, next_middle - slack)
        tops.append(top)
        first_line = next((level for level in levels if level > top), top)
    return tops
