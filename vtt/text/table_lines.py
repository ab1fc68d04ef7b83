"""Reads a roll table from bare lines, as a PDF gives them: rows wrap, and columns share a line.

A wrapped line can start with a number too. So each numbered line is scored for how much it looks
like a row, and those are chosen which score best together, where running on counts for much.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from vtt.text.table_dice import chances_of, fits, ordered_dice
from vtt.text.table_rows import SPAN, PastedRow, Reading, in_order, mostly_runs_on, row_of, runs_on

_NUMBERED = re.compile(
    rf"\(?{SPAN}(?P<mark>[.:)|;](?!\d)|,(?!\d)|\s|$)(?:[\s.:|·]|[-–—](?!\d))*(?P<text>.*)"
)
_LATER_NUMBER = re.compile(rf"[,;·]?\s+{SPAN}[.:)]?\s+(?:· )?(?=\S)")
_SENTENCE_END = re.compile(r"[.!?…][)\"”’]?$")
_HANGING = re.compile(r"(?:[,(]|\b(?:a|an|the|of|with|and|or|for|to|by|worth|takes?|DC|page))$")
_RUNNING_ON = 3  # the score for a row that starts where the last one ends
_SIGN_OF_WRAP = -2
_SHORTEST_WRAPPED = 25  # characters of a line that was too full for its next word
_WIDEST_COLUMN = 300  # characters of a row that has another beside it


@dataclass(frozen=True)
class _Start:
    """A line that starts with a number, and so may start a row."""

    line: int
    row: PastedRow
    mark: str  # what follows the number, such as "."; "" for only a space

    @property
    def is_bare(self) -> bool:
        """Whether its number could as well be a count, as in "3 goblins"."""
        return not self.mark and self.row.low == self.row.high


def read_lines(lines: list[str]) -> Reading | None:
    """Return the numbered rows of some lines, or None if they are a plain list."""
    lines = _without_repeated_headings(lines)
    starts = _starts_in(lines)
    if not starts:
        return None
    captions = lines[: starts[0].line][::-1]
    named = next(filter(None, map(ordered_dice, captions)), "")
    scores = _scores(starts, lines, named)
    chosen = _best_run(starts, scores)
    if not chosen or _is_a_plain_list(chosen, lines, named):
        return None
    ends = [start.line for start in chosen[1:]] + [len(lines)]
    rows = [
        replace(start.row, text=_unwrapped([start.row.text, *lines[start.line + 1 : end]]))
        for start, end in zip(chosen, ends, strict=True)
    ]
    rows_at = {start.line for start in chosen}
    doubts = [
        f"“{lines[start.line][:30]}” is taken for the end of the row above it"
        for start, score in zip(starts, scores, strict=True)
        if score > 0 and start.line > chosen[0].line and start.line not in rows_at
    ]
    if apart := _side_by_side(rows, named):
        if len(lines) - chosen[0].line > len(rows):
            doubts.append("its rows stand side by side and wrap, so their words may be mixed")
        rows = apart
    return Reading(rows, titles=lines[: chosen[0].line], doubts=doubts)


def seem_to_wrap(lines: list[str]) -> bool:
    """Return whether many lines go on with a long sentence that the line above has begun."""
    wraps = sum(
        len(above) >= _SHORTEST_WRAPPED and not _SENTENCE_END.search(above) and line[:1].islower()
        for above, line in pairwise(lines)
    )
    return 5 * wraps >= len(lines) > 1 and not lines[0][:1].islower()


def _without_repeated_headings(lines: list[str]) -> list[str]:
    """Leave out a heading such as "d20 Find" where a new page or column has it again."""
    heading = next((line for line in lines[:3] if ordered_dice(line)), None)
    if heading is None:
        return lines
    first = lines.index(heading)
    return [line for place, line in enumerate(lines) if place <= first or line != heading]


def _starts_in(lines: list[str]) -> list[_Start]:
    """Return the lines that start with a number, but for a title such as "20 Odd Finds"."""
    starts: list[_Start] = []
    for place, line in enumerate(lines):
        found = _NUMBERED.fullmatch(line)
        if found and (row := row_of(found, found["text"], starts_table=not starts)):
            starts.append(_Start(place, row, found["mark"].strip()))
    rows = [start.row for start in starts]
    has_title = len(rows) > 4 and starts[0].is_bare and rows[1].low == 1 < rows[0].low
    return starts[1:] if has_title and runs_on(rows[1:3]) else starts


def _scores(starts: list[_Start], lines: list[str], named: str) -> list[int]:
    """Return for each numbered line how much it looks like a row: over 0 if more than not."""
    wraps = len(lines) - starts[0].line > len(starts)
    usual_mark = Counter(start.mark for start in starts).most_common(1)[0][0]
    are_small = [start.row.text[:1].islower() for start in starts]
    start_small = are_small[0] and 2 * sum(are_small) > len(starts)
    follow_stops = [bool(_SENTENCE_END.search(lines[start.line - 1])) for start in starts]
    like_first = [
        stop
        for stop, small in zip(follow_stops, are_small, strict=True)
        if start_small or not small
    ]
    end_in_stops = 2 * sum(like_first[1:]) >= max(1, len(like_first))
    most = max(chances_of(named)) if named else None
    scores = []
    for start, follows_stop in zip(starts, follow_stops, strict=True):
        is_first = start is starts[0]
        signs = [
            start.row.text[:1].islower() and not start_small,
            bool(_HANGING.search(lines[start.line - 1])) or (end_in_stops and not follows_stop),
            start.mark != usual_mark and (wraps or start.is_bare),
            most is not None and start.row.low > most,
        ]
        count = 0 if is_first else sum(signs)
        # Where nothing else wraps, an odd number is a slip, which should show as one.
        is_sure = not wraps and not (count and start.is_bare and any(signs[:2]))
        scores.append(_RUNNING_ON + 1 if is_sure else 1 + _SIGN_OF_WRAP * count)
    return scores


def _best_run(starts: list[_Start], scores: list[int]) -> list[_Start]:
    """Return the starts that score most together. Of equal choices, the one with fewer wins."""
    best = (0, -1)  # a run's score, and the place of its last start
    best_before: dict[int, tuple[int, int]] = {}  # by the number that would go on with it
    earlier = []
    for place, (start, score) in enumerate(zip(starts, scores, strict=True)):
        total, last = best
        if (run := best_before.get(start.row.low)) and run[0] + _RUNNING_ON > total:
            total = run[0] + _RUNNING_ON
            last = run[1]
        earlier.append(last)
        total += score
        for number in start.row.next_numbers:
            if number not in best_before or total > best_before[number][0]:
                best_before[number] = (total, place)
        if total > best[0]:
            best = (total, place)
    chosen = []
    place = best[1]
    while place >= 0:
        chosen.append(starts[place])
        place = earlier[place]
    return chosen[::-1]


def _is_a_plain_list(chosen: list[_Start], lines: list[str], named: str) -> bool:
    """Return whether the numbers are only counts, as in "3 goblins", "rain", "2 wolves"."""
    rows = [start.row for start in chosen]
    if named and fits(named, rows):
        return False
    are_bare = all(start.is_bare for start in chosen)
    if 3 * len(chosen) <= len(lines):  # few lines have numbers, so those must plainly be rows
        are_counts = are_bare and all(row.text[:1].islower() for row in rows)
        rise = mostly_runs_on(rows) or (bool(named) and rows == in_order(rows))
        return are_counts or not rise or len(rows) < (3 if are_bare else 2)
    are_jumbled = rows != in_order(rows) and not mostly_runs_on(rows)
    return are_bare and (are_jumbled or len(rows) == 1 < len(lines))


def _unwrapped(lines: list[str]) -> str:
    """Join a row's lines. A word that is broken at a hyphen keeps it, as "half-orc" must."""
    return re.sub(r"(?<=[^\W\d]-)\n", "", "\n".join(lines)).replace("\n", " ").strip()


def _side_by_side(rows: list[PastedRow], named: str) -> list[PastedRow] | None:
    """Return the rows with those that share their lines taken out, or None if there are none."""
    most = max(chances_of(named)) if named else None
    if most is not None and rows[-1].high >= most:
        return None
    apart = _across(rows) if len(rows) == 1 or not runs_on(rows) else _down(rows)
    if len(apart) == len(rows) or not runs_on(apart):
        return None
    start_small = rows[0].text[:1].islower()
    look_alike = all(start_small or not row.text[:1].islower() for row in apart)
    return apart if look_alike or apart[-1].high == most else None


def _across(rows: list[PastedRow]) -> list[PastedRow]:
    """Take apart lines that are read from left to right: "1 Rats 2 Bats", "3 Cats 4 Gnats"."""
    apart = []
    for row in rows:
        while pair := _split(row, row.next_numbers):
            apart.append(pair[0])
            row = pair[1]
        apart.append(row)
    return apart


def _down(rows: list[PastedRow]) -> list[PastedRow]:
    """Take apart columns that are read downwards: "1 Rats 3 Cats", "2 Bats 4 Gnats"."""
    apart: list[PastedRow] = []
    column = rows
    while True:
        left: list[PastedRow] = []
        right: list[PastedRow] = []
        for row in column:
            pair = _split(row, (right or column)[-1].next_numbers)
            if pair is None:
                break
            left.append(pair[0])
            right.append(pair[1])
        if len(right) < max(2, len(column) - 2):  # only the last lines may be short of a row
            return apart + column
        apart += left + column[len(left) :]
        column = right


def _split(row: PastedRow, wanted: set[int]) -> tuple[PastedRow, PastedRow] | None:
    """Cut a row where one of the wanted numbers starts another, best before a capital."""
    pairs = []
    for found in _LATER_NUMBER.finditer(row.text, 0, _WIDEST_COLUMN):
        later = row_of(found, row.text[found.end() :], starts_table=False)
        if later and later.low in wanted:
            pairs.append((replace(row, text=row.text[: found.start()].rstrip(" ·")), later))
    return min(pairs, key=lambda pair: pair[1].text[:1].islower(), default=None)
