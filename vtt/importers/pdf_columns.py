"""Puts a page's words into lines and columns, in the order in which they are read.

Lengths are in ems: the size of the type that most of the words have.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from vtt.importers.pdf_words import Word

_LEAST_GUTTER = 0.75
_LEAST_COLUMN = 7  # any narrower is a table's
_CELL_GAP = 0.65  # at least, between a table's cells. A typewriter's space is 0.6
_ROW_NUMBER = re.compile(r"\d{1,4}(?: ?[-–—−] ?\d{1,4})?[+.:)]?")


@dataclass(frozen=True)
class Line:
    """Words on one baseline, from left to right."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def baseline(self) -> float:
        return median(word.baseline for word in self.words)

    @property
    def size(self) -> float:
        return em_of(self.words)

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)

    def cells(self, gap: float = _CELL_GAP) -> list["Line"]:
        """Return its parts between gaps of so many ems."""
        cells = [[self.words[0]]]
        least = gap * self.size
        for last, word in pairwise(self.words):
            if word.left - last.right >= least:
                cells.append([])
            cells[-1].append(word)
        return [Line(tuple(cell)) for cell in cells]

    @property
    def row_number(self) -> "Line | None":
        """The number or range that stands apart at its start, as in a die table."""
        first = self.cells()[0]
        return first if _ROW_NUMBER.fullmatch(first.text) else None


def em_of(words: Iterable[Word]) -> float:
    return median(word.size for word in words)


def words_of(lines: Iterable[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Return words as lines, from the top down."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if rows and word.baseline - rows[-1][0].baseline <= 0.4 * min(word.size, rows[-1][0].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(tuple(sorted(row, key=lambda word: word.left))) for row in rows]


def columns_of(words: list[Word]) -> list[list[Line]]:
    """Return the lines of each column in turn. What spans the columns is one of its own."""
    lines = lines_of(words)
    if not lines:
        return []
    splits = list(_splits(lines, em_of(words)))
    if not splits:
        return [lines]
    start, end, x = max(splits, key=lambda split: len(words_of(lines[split[0] : split[1]])))
    beside = words_of(lines[start:end])
    parts = (
        words_of(lines[:start]),
        [word for word in beside if word.left < x],
        [word for word in beside if word.left >= x],
        words_of(lines[end:]),
    )
    return [column for part in parts for column in columns_of(part)]


def _splits(lines: list[Line], em: float) -> Iterator[tuple[int, int, float]]:
    """Yield the first line, the one after the last and the right edge of each gutter."""
    starts = Counter(round(cell.left) for line in lines for cell in line.cells(_LEAST_GUTTER))
    for start in sorted(edge for edge, _ in starts.most_common(40)):
        x = start - 0.6
        clear = [
            not any(word.left < x and word.right > x - _LEAST_GUTTER * em for word in line.words)
            for line in lines
        ]
        for is_clear, run in groupby(range(len(lines)), clear.__getitem__):
            places = _without_margins(lines, list(run), em)
            if is_clear and _is_gutter(words_of(lines[place] for place in places), x, em):
                yield places[0], places[-1] + 1, x


def _without_margins(lines: list[Line], places: list[int], em: float) -> list[int]:
    """Return a run of lines without a running head or foot that stands well apart."""
    if len(places) > 3 and lines[places[1]].baseline - lines[places[0]].baseline > 3 * em:
        places = places[1:]
    if len(places) > 3 and lines[places[-1]].baseline - lines[places[-2]].baseline > 3 * em:
        places = places[:-1]
    return places


def _is_gutter(words: list[Word], x: float, em: float) -> bool:
    """Return whether a gap divides two columns of a page, and not two of a table."""
    left = lines_of(word for word in words if word.left < x)
    right = lines_of(word for word in words if word.left >= x)
    if len(left) < 2 or not right or min(_width(left), _width(right)) < _LEAST_COLUMN * em:
        return False
    sides = (word.left < x for word in sorted(words, key=lambda word: word.order))
    crossings = sum(a != b for a, b in pairwise(sides))
    if len(right) == 1:
        return crossings == 1 and right[0].baseline <= left[0].baseline + em
    # A file holds a page column by column, and a table row by row. A few hold both by rows.
    if crossings <= max(1, min(len(left), len(right)) // 3):
        return True
    return _is_prose(left) and _is_prose(right)


def _width(lines: list[Line]) -> float:
    return max(line.right for line in lines) - min(line.left for line in lines)


def _is_prose(lines: list[Line]) -> bool:
    """Return whether lines are running text, most of which fills its column."""
    if sum(line.row_number is not None for line in lines) >= max(2, len(lines) / 4):
        return False
    width = _width(lines)
    full = [line for line in lines if line.right - line.left > 0.6 * width and line.words[2:]]
    return len(full) >= len(lines) / 2
