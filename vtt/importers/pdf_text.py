"""Makes the text of a note, or of a table, of the words in a part of a PDF's page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from vtt.geometry.rasters import Box
from vtt.importers.pdf_columns import Line, columns_of, em_of
from vtt.importers.pdf_tables import Cell, PrintedTable, with_tables
from vtt.importers.pdf_words import SOFT_HYPHEN, PageWords, Word
from vtt.text.markdown import plain_in_markdown

_BULLET = re.compile(r"(?:[•◦▪▫■□●○◆◇‣∙·\ue000-\uf8ff] ?|[-*] )(?=\S)")
_ITEM = re.compile(r"\d{1,3}[.)] ")
_SENTENCE_END = re.compile(r"[.!?:…][\"”’)]*$")
_WORD = re.compile(r"\w+(?:-\w+)*")
# A hyphen after one of the first, or before one of the second, is part of the word.
_FIRST_PARTS = {"half", "self", "well", "two", "three", "five", "twenty", "thirty", "forty"}
_SECOND_PARTS = {"foot", "feet", "sided", "handed", "headed", "eyed", "legged", "level", "shaped"}
_LONGEST_HEADING = 70  # characters


@dataclass(frozen=True)
class Excerpt:
    """A part of a page, as each of the things that can be made of it."""

    title: str  # the heading that it starts with, if it has one
    note: str  # in Markdown
    table: str  # for `table_from_text`: its first table in Markdown, or else its lines


@dataclass
class _Paragraph:
    lines: list[Line]
    is_heading: bool
    room: float = 0  # what was left at the end of its last line


def excerpt_of(page: PageWords, box: Box) -> Excerpt | None:
    """Return the text in a box on a page, or None if there is none."""
    words = page.within(box)
    if not words:
        return None
    speller = _Speller([word for each in page.words.values() for word in each])
    blocks = _blocks(words)
    first = blocks[0]
    title = ""
    if isinstance(first, _Paragraph) and first.is_heading and blocks[1:]:
        title = speller.joined(first.lines)
    note = "\n\n".join(_in_markdown(block, speller) for block in blocks)
    tables = [block for block in blocks if isinstance(block, PrintedTable)]
    if tables:
        return Excerpt(title, note, _in_markdown(tables[0], speller))
    lines = [line for block in blocks if isinstance(block, _Paragraph) for line in block.lines]
    return Excerpt(title, note, speller.joined(lines, "\n"))


class _Speller:
    """Joins lines, and mends the words that are broken at their ends.

    Whether a hyphen belongs to its word is best told by how the rest of the page spells that.
    """

    def __init__(self, words: list[Word]) -> None:
        self._known = {found for word in words for found in _WORD.findall(word.text.lower())}

    def joined(self, lines: list[Line], between: str = " ") -> str:
        text = ""
        for line in lines:
            if not text:
                text = line.text
            elif text.endswith(SOFT_HYPHEN) or self._is_broken(text, line.text):
                text = text[:-1] + line.text
            elif re.search(r"\w[-—]$", text[-2:]) and (between == " " or line.text[0].isalpha()):
                text += line.text
            else:
                text += between + line.text
        return text.replace(SOFT_HYPHEN, "")

    def _is_broken(self, text: str, next_line: str) -> bool:
        """Return whether a text ends in a hyphen that is only there to break a word."""
        head = re.search(r"([\w-]*[^\W\d])-$", text[-60:])
        tail = _WORD.match(next_line)
        if not (head and tail):
            return False
        first = head[1].lower()
        second = tail[0].lower()
        if f"{first}-{second}" in self._known:
            return False
        if first + second in self._known:
            return True
        if first in _FIRST_PARTS or second in _SECOND_PARTS or "-" in first:
            return False
        return tail[0].islower() or (head[1].isupper() and tail[0].isupper())


def _blocks(words: list[Word]) -> list[_Paragraph | PrintedTable]:
    """Return paragraphs and tables in reading order. Each may run on from column to column."""
    em = em_of(words)
    blocks: list[_Paragraph | PrintedTable] = []
    for column in columns_of(words):
        first, *others = _blocks_in_column(column, em)
        last = blocks[-1] if blocks else None
        if isinstance(last, _Paragraph) and isinstance(first, _Paragraph) and _runs_on(last, first):
            last.lines += first.lines
            last.room = first.room
        elif isinstance(last, PrintedTable) and _continues(last, first):
            assert isinstance(first, PrintedTable)
            last.rows.extend(first.rows)
        else:
            blocks.append(first)
        blocks += others
    return blocks


def _runs_on(last: _Paragraph, first: _Paragraph) -> bool:
    """Return whether a column begins with the rest of the last one's paragraph."""
    start = first.lines[0].text
    if last.is_heading or first.is_heading or _BULLET.match(start) or _ITEM.match(start):
        return False
    if start.isdigit():  # the page's number
        return False
    is_full = last.room < 4 * last.lines[-1].size
    return start[0].islower() or (is_full and not _SENTENCE_END.search(last.lines[-1].text))


def _continues(last: PrintedTable, block: _Paragraph | PrintedTable) -> bool:
    """Return whether a column begins with more rows of the last one's table."""
    if not isinstance(block, PrintedTable) or len(block.headings) != len(last.headings):
        return False
    return block.rows[0][0][0].text != last.rows[0][0][0].text


def _blocks_in_column(column: list[Line], em: float) -> Iterator[_Paragraph | PrintedTable]:
    for _, run in groupby(with_tables(column), type):
        parts = list(run)
        yield from (part for part in parts if isinstance(part, PrintedTable))
        yield from _paragraphs([part for part in parts if isinstance(part, Line)], em)


def _paragraphs(lines: list[Line], em: float) -> list[_Paragraph]:
    if not lines:
        return []
    right = max(line.right for line in lines)
    gaps = [b.baseline - a.baseline for a, b in pairwise(lines)]
    leading = min(median(gaps), 1.6 * em) if gaps else em
    paragraphs: list[_Paragraph] = []
    for line in lines:
        is_large = line.size > 1.15 * em
        is_heading = (is_large or line.bold) and len(line.text) <= _LONGEST_HEADING
        if paragraphs and _goes_on(paragraphs[-1], line, leading):
            paragraphs[-1].lines.append(line)
            paragraphs[-1].is_heading &= is_heading
        else:
            paragraphs.append(_Paragraph([line], is_heading))
        paragraphs[-1].room = right - line.right
    return paragraphs


def _goes_on(paragraph: _Paragraph, line: Line, leading: float) -> bool:
    """Return whether a line belongs to the paragraph above it."""
    last = paragraph.lines[-1]
    size = line.size
    if abs(size - last.size) > 0.12 * size or _BULLET.match(line.text):
        return False
    if line.baseline - last.baseline > 1.25 * max(leading, 1.1 * size):
        return False
    if len(last.cells(2.5)) > 1 or len(line.cells(2.5)) > 1:  # a row of a table
        return False
    if last.text.endswith(("-", SOFT_HYPHEN)) or line.text[0].islower():
        return True
    if paragraph.is_heading and last.bold and not line.bold:
        return False
    first = line.words[0]
    would_have_fitted = paragraph.room > first.right - first.left + size
    has_ended = bool(_SENTENCE_END.search(last.text))
    is_item = _ITEM.match(paragraph.lines[0].text) or _BULLET.match(paragraph.lines[0].text)
    if _ITEM.match(line.text) and (has_ended or is_item):
        return False
    is_indented = line.left > last.left + 0.6 * size and not is_item
    starts_in_bold = first.bold and not last.words[-1].bold
    if has_ended:
        return not (would_have_fitted or is_indented or starts_in_bold)
    return not (
        would_have_fitted and (starts_in_bold or paragraph.room > (last.right - last.left) / 2)
    )


def _in_markdown(block: _Paragraph | PrintedTable, speller: _Speller) -> str:
    def row(cells: list[Cell]) -> str:
        texts = (_escaped(speller.joined(cell)) for cell in cells)
        return f"| {' | '.join(texts)} |"

    if isinstance(block, PrintedTable):
        rule = "|---" * len(block.headings) + "|"
        return "\n".join([row(block.headings), rule, *map(row, block.rows)])
    text = speller.joined(block.lines)
    if mark := _BULLET.match(text):
        return f"- {plain_in_markdown(text[mark.end() :])}"
    if block.is_heading:
        return f"## {_escaped(text)}"
    if mark := _ITEM.match(text):
        return mark[0] + plain_in_markdown(text[mark.end() :])
    return plain_in_markdown(text)


def _escaped(text: str) -> str:
    """Return a text escaped for the middle of a line, where nothing can start a list."""
    return plain_in_markdown(f" {text}")[1:]
