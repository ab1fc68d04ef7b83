"""Reads a roll table whose lines are cut into cells, as Markdown and spreadsheets give them."""

import re
from dataclasses import replace
from itertools import zip_longest

from rules.dice.in_text import ROLL
from vtt.text.table_cells import Cells, joined
from vtt.text.table_dice import dice_in, without_dice
from vtt.text.table_rows import PastedRow, Reading, in_order, mostly_runs_on, row_in_cell, runs_on

_BLANK = re.compile(r"[-\u2010-\u2015−]{0,3}")
_AMOUNT = re.compile(ROLL)
_ROLL_HEADING = re.compile(r"(?i)(?:(?:die|dice) )?(?:rolls?|results?)|die|dice|range|d|%|wurf")


def read_grid(lines: list[Cells]) -> list[Reading]:
    """Return the tables in some lines of cells: none if no column holds the rows' numbers."""
    lines = _numbers_apart(_numbers_first(_upright(lines)))
    in_cells = sum(map(_is_row, lines))
    in_words = sum(len(cells) == 1 and cells[0][0].isdigit() for cells in lines)
    if not in_cells or in_cells < in_words:
        return []
    tables: list[Reading] = []
    for above, body in _sections(lines):
        for part in _read_section(above, body):
            if tables and not _overlap(tables[-1].rows, part.rows):
                tables[-1].rows = in_order(tables[-1].rows + part.rows)
                tables[-1].doubts += part.doubts
            else:
                tables.append(part)
    return tables


def heads_rolls(heading: str) -> bool:
    """Return whether a heading is that of a column of rolls, as "d6" and "Roll" are."""
    return bool(dice_in(heading) or _ROLL_HEADING.fullmatch(heading))


def _is_row(cells: Cells) -> bool:
    return len(cells) > 1 and row_in_cell(cells[0]) is not None


def _is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def _column(lines: list[Cells], place: int) -> Cells:
    return [cells[place] if place < len(cells) else "" for cells in lines]


def _numbers_in(cells: Cells) -> list[PastedRow]:
    """Return the numbers in some cells, or none unless all that are filled hold numbers.

    One in five may be misprinted.
    """
    filled = [cell for cell in cells if not _is_blank(cell)]
    rows = [row_in_cell(cell, starts_table=place == 0) for place, cell in enumerate(filled)]
    numbers = [row for row in rows if row]
    return numbers if 5 * len(numbers) >= 4 * len(rows) else []


def _upright(lines: list[Cells]) -> list[Cells]:
    """Turn a table whose numbers run along its top, with the results under them."""
    above = [cells for cells in lines if len(cells) == 1]
    grid = lines[len(above) :]
    if len(grid) < 2 or len(grid[0]) < 2 or any(map(_is_row, grid[1:])):
        return lines
    numbers = _numbers_in(grid[0]) or _numbers_in(grid[0][1:])
    if len(numbers) < 2 or not runs_on(numbers):
        return lines
    return above + [list(cells) for cells in zip_longest(*grid, fillvalue="")]


def _numbers_first(lines: list[Cells]) -> list[Cells]:
    """Move to the left a later column that is headed by a die, if the first has no numbers."""
    top = next((place for place, cells in enumerate(lines) if len(cells) > 1), None)
    if top is None or any(map(_is_row, lines)):
        return lines
    for place, heading in enumerate(lines[top]):
        if heads_rolls(heading) and _numbers_in(_column(lines[top + 1 :], place)):
            moved = [[*c[place : place + 1], *c[:place], *c[place + 1 :]] for c in lines[top:]]
            return lines[:top] + moved
    return lines


def _numbers_apart(lines: list[Cells]) -> list[Cells]:
    """Give the numbers a column, where they start the first cell of rows under headings."""
    if len(lines) < 3 or min(map(len, lines)) < 2 or lines[0][0][:1].isdigit():
        return lines
    body = [[*cells[0].split(" ", 1), *cells[1:]] for cells in lines[1:]]
    numbers = _numbers_in(_column(body, 0))
    if any(map(_is_row, lines)) or len(numbers) < len(body) or not runs_on(numbers):
        return lines
    return [[lines[0][0], *lines[0]], *body]


def _sections(lines: list[Cells]) -> list[tuple[list[Cells], list[Cells]]]:
    """Return the lines above each run of rows, and that run. Each new heading starts another."""
    sections: list[tuple[list[Cells], list[Cells]]] = [([], [])]
    for cells in lines:
        above, body = sections[-1]
        if body and len(cells) > 1 and heads_rolls(cells[0]):
            has_title = _is_title(body[-1])
            sections.append(([body.pop(), cells] if has_title else [cells], []))
        elif body or _is_row(cells) or _starts_with_a_dash(cells, above):
            body.append(cells)
        else:
            above.append(cells)
    return [(above, body) for above, body in sections if any(map(_is_row, body))]


def _is_title(cells: Cells) -> bool:
    """Return whether the line above a heading is its title, and not the end of the last row."""
    return cells[0][0].isupper() if len(cells) == 1 else _spans_columns(cells)


def _spans_columns(cells: Cells) -> bool:
    """Return whether a line has only words in its first cell, as a title or a footnote has."""
    return not any(cells[1:]) and not _is_row(cells)


def _starts_with_a_dash(cells: Cells, above: list[Cells]) -> bool:
    """Return whether a line is a row that only a later column of numbers can give."""
    return bool(above and cells[0] and _is_blank(cells[0]))


def _read_section(above: list[Cells], body: list[Cells]) -> list[Reading]:
    """Return a reading for each column of numbers in a run of rows."""
    width = max(map(len, body))
    has_headings = bool(above) and len(above[-1]) > 1
    headings = above[-1] if has_headings else []
    headings = headings + [""] * (width - len(headings))
    titles = [joined(cells) for cells in (above[:-1] if has_headings else above)]
    rows = [cells for cells in body if not _spans_columns(cells)]
    if crossed := _read_two_dice(headings, rows):
        return [replace(crossed, titles=titles)]
    readings = []
    groups = _column_groups(headings, rows)
    share_results = len(groups) > 1 and groups[0][1] == groups[1][1]
    for place, results in groups:
        columns = [place, *results]
        own = [headings[each] for each in columns]
        lines = [
            [_column([cells], each)[0] for each in columns] if len(cells) > 1 else cells
            for cells in body
            if len(cells) > 1 or place == 0
        ]
        reading = _read_columns(own, lines)
        if share_results:  # the heading says when the column applies
            reading.subject = without_dice(own[0])
            reading.heading = own[0] if dice_in(own[0]) else ""
        else:
            reading.subject = own[1]
        readings.append(replace(reading, titles=titles, columns=own[1:]))
    return [reading for reading in readings if reading.rows]


def _column_groups(headings: Cells, body: list[Cells]) -> list[tuple[int, list[int]]]:
    """Return each column of rows' numbers, with the columns of its results."""
    width = max(map(len, body))
    if (shared := _leading_number_columns(body, width)) > 1:
        return [(place, list(range(shared, width))) for place in range(shared)]
    first = _numbers_in([cells[0] for cells in body if _is_row(cells)])
    groups: list[tuple[int, list[int]]] = [(0, [1])]
    so_far = first
    for place in range(2, width):
        numbers = _numbers_in(_column(body, place)) if place < width - 1 and groups[-1][1] else []
        heading = headings[place]
        may_be_numbers = heading in ("", headings[0]) or heads_rolls(heading)
        if numbers and may_be_numbers and numbers == first:
            continue  # the same numbers again, for the eye
        if numbers and may_be_numbers and (heading or mostly_runs_on(in_order(so_far + numbers))):
            groups.append((place, []))
            so_far = so_far + numbers
        else:
            groups[-1][1].append(place)
    return groups


def _leading_number_columns(body: list[Cells], width: int) -> int:
    """Count the columns that each give their own odds to the same results, as Day and Night do."""
    columns: list[list[PastedRow]] = []
    for place in range(width - 1):
        numbers = _numbers_in(_column(body, place))
        if not (any(row.low < row.high for row in numbers) and mostly_runs_on(numbers)):
            break
        if columns and numbers[-1].high != columns[0][-1].high:
            break
        columns.append(numbers)
    return len(columns)


def _overlap(some: list[PastedRow], others: list[PastedRow]) -> bool:
    """Return whether the other rows start again, or mostly repeat totals that the first have."""
    if some[0].low == others[0].low:
        return True
    repeats = sum(any(a.low <= b.high and b.low <= a.high for a in some) for b in others)
    return 2 * repeats > min(len(some), len(others))


def _read_columns(headings: Cells, lines: list[Cells]) -> Reading:
    """Read lines whose first cell has the numbers. One without any goes on with the row above."""
    entries: list[tuple[PastedRow, Cells]] = []
    doubts = []
    taken = {row.low for cells in lines if len(cells) > 1 and (row := row_in_cell(cells[0]))}
    for cells in lines:
        if len(cells) == 1 and entries:
            cells = _as_cells(cells[0], entries[-1], taken)
        is_at_start = not entries or entries[-1][0].high < 0
        if numbers := row_in_cell(cells[0], starts_table=is_at_start):
            entries.append((numbers, cells[1:]))
        elif entries and not cells[0]:
            pairs = zip_longest(entries[-1][1], cells[1:], fillvalue="")
            entries[-1] = (entries[-1][0], [f"{old} {new}".strip() for old, new in pairs])
        elif not _is_blank(cells[0]):
            doubts.append(f"“{joined(cells)[:40]}” has no number that can be read, and is left out")
    used = {place for _, cells in entries for place, cell in enumerate(cells) if cell}
    titles = headings[1:] if len(used) > 1 else []
    rows = [replace(numbers, text=result_of(titles, cells)) for numbers, cells in entries]
    return Reading(rows, heading=headings[0], doubts=doubts)


def _as_cells(line: str, above: tuple[PastedRow, Cells], taken: set[int]) -> Cells:
    """Return a line that has no tabs as the next row, if no other is that, or else as a wrap."""
    number, _, rest = line.partition(" ")
    row = row_in_cell(number)
    if row and row.low in above[0].next_numbers - taken and not rest[:1].islower():
        return [number, rest]
    last_filled = max((place for place, cell in enumerate(above[1]) if cell), default=0)
    return [""] * (last_filled + 1) + [line]


def result_of(headings: Cells, cells: Cells) -> str:
    """Return a row's text, in which each cell says what it is: "Mood: wary · 2d4 Silver"."""
    parts = []
    for heading, cell in zip_longest(headings, cells, fillvalue=""):
        heading = without_dice(heading)
        if _is_blank(cell):
            continue
        if not heading:
            parts.append(cell)
        elif _AMOUNT.fullmatch(cell):
            parts.append(f"{cell} {heading}")
        else:
            parts.append(f"{heading}: {cell}")
    return joined(parts) or "–"


def _read_two_dice(headings: Cells, body: list[Cells]) -> Reading | None:
    """Read a table that takes two dice, with the first as tens and the second as units."""
    entries = _crossed(headings, body) or _nested(headings, body)
    if not entries:
        return None
    first_sides = max(tens.high for tens, _ in entries)
    second_sides = max(units.high for _, units in entries)
    if min(min(tens.low, units.low) for tens, units in entries) != 1:
        return None
    if not (1 < first_sides <= 20 and 1 < second_sides <= 20):
        return None
    step = 10 if second_sides < 10 else 100
    rows = [
        PastedRow(step * face + units.low, step * face + units.high, units.text)
        for tens, units in entries
        for face in range(tens.low, tens.high + 1)
    ]
    dice = f"d{first_sides}*{step}+d{second_sides}".replace("d6*10+d6", "d66")
    return Reading(in_order(rows), heading=headings[0], dice=dice)


def _crossed(headings: Cells, body: list[Cells]) -> list[tuple[PastedRow, PastedRow]]:
    """Return the cells of a table in which one die picks the row and another the column."""
    across = _numbers_in(headings[1:])
    down = _numbers_in(_column(body, 0))
    if len(across) != len(headings) - 1 or len(down) != len(body) or not runs_on(across):
        return []
    return [
        (tens, replace(units, text=cell))
        for tens, cells in zip(down, body, strict=True)
        for units, cell in zip(across, cells[1:], strict=False)
    ]


def _nested(headings: Cells, body: list[Cells]) -> list[tuple[PastedRow, PastedRow]]:
    """Return the rows of a table that has a column for each of two dice."""
    if len(headings) < 3 or not (heads_rolls(headings[0]) and dice_in(headings[1])):
        return []
    entries = []
    tens = None
    titles = headings[2:] if len(headings) > 3 else []
    for cells in body:
        tens = row_in_cell(cells[0]) or tens
        units = row_in_cell(cells[1])
        if not (tens and units):
            return []
        entries.append((tens, replace(units, text=result_of(titles, cells[2:]))))
    starts_again = sum(units.low == 1 for _, units in entries) > 1
    return entries if starts_again else []
