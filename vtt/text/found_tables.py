"""Finds the die tables in a Markdown note, a text file or a PDF's text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rules.errors import Refusal
from vtt.text.html_tables import tables_as_text
from vtt.text.pasted_tables import Chart, read_chart, read_charts
from vtt.text.table_cells import BLOCK_ID, is_rule, lines_of_cells, markdown_blocks, plain_text
from vtt.text.table_dice import USUAL_SIDES, dice_in, fits, ordered_dice, without_dice
from vtt.text.table_grids import heads_rolls
from vtt.text.table_rows import row_in_cell

if TYPE_CHECKING:
    from markdown_it.token import Token

_LONGEST_TEXT = 200_000  # that a table can be stored with
_LONGEST_NAME = 60
_MOST_PROBLEMS = 3
_MOST_LINES_ABOVE = 6  # with more before its first row, a text is a note that has a list in it
_MOST_CHARACTERS_ABOVE = 600
_QUOTE_MARKS = re.compile(r"^[\s>]*")
# Quick signs that a note may hold a die table: a cell or a list that starts with a number or die.
_MAY_HAVE_TABLE = re.compile(
    r"\|[ \t*_`]*(?:dice:|[dD]?\d)|\d[ \t*_]*\||<t[dD]|<TD|\|\s*\^\w|^[ \t>]*1[.)] ", re.MULTILINE
)
# Dice Roller's `dice: [[Note#^block]]`, with the brackets that Obsidian's editor may add after it.
_ROLL_BUTTON = re.compile(r"`dice[^`\[]{0,20}\[\[[^`]{0,300}`(?:\]\]`)?")
_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n---[ \t]*(?=\n|$)", re.DOTALL)


@dataclass(frozen=True)
class FoundTable:
    """A die table that was found in a longer text."""

    name: str
    text: str  # as RollTable.text
    doubts: tuple[str, ...] = ()  # remarks for the GM, in lower case and with no full stop
    lines: tuple[int, int] = (0, 0)  # its first line in the source, from 0, and the one after it
    block_id: str = ""  # Obsidian's name for it, without the ^


@dataclass(frozen=True)
class _Block:
    """A table or a numbered list of a note, with the words that lead up to it."""

    text: str
    lines: tuple[int, int]
    heading: str = ""
    lead: str = ""  # the line just before it, unless that is the heading
    is_list: bool = False


def tables_in_markdown(text: str, fallback_name: str) -> list[FoundTable]:
    """Return the die tables of a Markdown text, and none of its price lists or stat blocks."""
    if not _MAY_HAVE_TABLE.search(text):
        return []
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if front_matter := _FRONT_MATTER.match(text):
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    lines = [_QUOTE_MARKS.sub("", line) for line in text.split("\n")]
    tables = []
    for block in _blocks(markdown_blocks(text), lines):
        tables += _tables_in(block, _block_id(lines, block.lines[1]), fallback_name)
    return _told_apart(tables)


def table_from_text(text: str, fallback_name: str) -> FoundTable | None:
    """Return a plain text as a table, or None if it does not read as one."""
    if len(text) > _LONGEST_TEXT:
        return None
    try:
        chart = read_chart(text)
    except Refusal:
        return None
    above = _lines_above(text, chart)
    is_note = len(above) > _MOST_LINES_ABOVE or sum(map(len, above)) > _MOST_CHARACTERS_ABOVE
    if is_note or not _is_only_a_table(chart):
        return None
    titles = (without_dice(line) for line in above if not _is_column_headings(line))
    name = next((title for title in titles if _is_title(title)), fallback_name)
    return FoundTable(name, text.strip("\r\n"), doubts_of(chart), (0, len(text.splitlines())))


def dice_and_rows(table_text: str) -> tuple[str, int]:
    """Return a table's dice and how many rows it has: "" and 0 if it cannot be read."""
    try:
        chart = read_chart(table_text)
    except Refusal:
        return "", 0
    return chart.dice, len(chart.rows)


def doubts_of(chart: Chart) -> tuple[str, ...]:
    """Return the first few of a table's guesses, gaps and overlaps, as remarks."""
    problems = [each[0].lower() + each[1:].removesuffix(".") for each in chart.problems()]
    if len(problems) > _MOST_PROBLEMS:
        untold = len(problems) - _MOST_PROBLEMS + 1
        problems[_MOST_PROBLEMS - 1 :] = [f"it has {untold} more faults, which its editor lists"]
    return (*chart.doubts[:_MOST_PROBLEMS], *problems)


def _lines_above(text: str, chart: Chart) -> list[str]:
    if chart.is_numbered:
        return [*chart.titles]
    return [cells[0] for cells in lines_of_cells(text)[:1]] if chart.names_dice else []


def _is_column_headings(line: str) -> bool:
    """Return whether a line is such as "d4 Find", which a PDF makes of two headings."""
    return heads_rolls(line.partition(" ")[0]) and len(line.split()) <= 2


def _is_only_a_table(chart: Chart) -> bool:
    """Return whether a text that was read as a table is not rather a note."""
    lengths = [len(row.text) for row in chart.rows]
    if len(lengths) < 2 or lengths[-1] > 4 * max(lengths[:-1]) + 300:
        return False
    if chart.names_dice:
        return True
    if not chart.is_numbered:
        are_weighted = 2 * sum(row.low < row.high for row in chart.rows) >= len(chart.rows)
        return are_weighted and not chart.doubts
    has_ranges = any(row.low < row.high for row in chart.rows)
    return _is_die_table(chart) and (has_ranges or len(chart.rows) > 2)


def _is_die_table(chart: Chart) -> bool:
    """Return whether a table is for rolling on, unlike one of levels, prices or rooms."""
    if not (chart.names_dice or (chart.is_numbered and len(chart.rows) > 1)):
        return False
    if len(chart.rows) > 2 * sum(map(bool, chart.shares())) and len(chart.problems()) > 1:
        return False  # its heading's dice are a thing's damage, say
    if heads_rolls(chart.heading) or (chart.names_dice and not chart.heading):
        return True
    if chart.heading.lower() in ("#", "no", "no.", "nr", "number"):
        is_usual = chart.dice in (f"d{sides}" for sides in USUAL_SIDES - {2})
        return chart.names_dice or (is_usual and not chart.problems())
    if chart.heading:
        return chart.names_dice and len(chart.rows) > 1 and not chart.problems()
    return len(chart.problems()) <= len(chart.rows) // 8


def _blocks(tokens: list["Token"], lines: list[str]) -> Iterator[_Block]:
    """Yield a note's tables and numbered lists, each with its heading and the line before it."""
    heading = ""
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = _ROLL_BUTTON.sub("", tokens[place + 1].content)
        if token.map is None:
            continue
        start, end = token.map
        if token.type in ("table_open", "paragraph_open"):
            # A paragraph too, since some sites take tables that CommonMark does not.
            barred = [each for each in range(start, end) if "|" in lines[each]]
            framed = [each for each in barred if lines[each].startswith("|")]
            rows = barred if token.type == "table_open" else framed
            if len(rows) > 2:
                text = "\n".join(lines[each] for each in rows)
                yield _Block(text, (rows[0], rows[-1] + 1), heading, _lead(lines, rows[0]))
        elif token.type == "html_block":
            for text in _html_tables(token.content):
                yield _Block(text, (start, end), heading, _lead(lines, start))
        elif token.type == "ordered_list_open":
            lead = _lead(lines, start)
            if dice_in(lead or heading):
                text = _numbered_items(tokens, place)
                yield _Block(text, (start, end), heading, lead, is_list=True)


def _html_tables(html: str) -> list[str]:
    try:
        return tables_as_text(html)
    except Refusal:  # far too large for a die table; it stays in its note
        return []


def _lead(lines: list[str], start: int) -> str:
    """Return the words just above a line, or "" if a heading or another table is there."""
    above = (_ROLL_BUTTON.sub("", each) for each in reversed(lines[max(0, start - 3) : start]))
    line = next((each for each in above if each.strip()), "")
    is_words = not (line.startswith(("#", "|", "^", "</", "%%", "{:")) or is_rule(line))
    return re.sub(r"^\[![^\]]*\][-+]?", "", line).strip() if is_words else ""


def _numbered_items(tokens: list["Token"], start: int) -> str:
    """Return a line for each item of a list, numbered as Markdown shows it."""
    first = int(tokens[start].attrs.get("start", 1))
    items: list[list[str]] = []
    for place in range(start + 1, len(tokens)):
        token = tokens[place]
        if token.level == tokens[start].level:
            break
        if token.type == "list_item_open" and token.level == tokens[start].level + 1:
            items.append([])
        items[-1] += token.content.split()
    return "\n".join(f"{number}\t{' '.join(words)}" for number, words in enumerate(items, first))


def _block_id(lines: list[str], end: int) -> str:
    """Return the ^id that ends a block or follows it, or ""."""
    following = next((line for line in lines[end : end + 2] if line.strip()), "")
    found = BLOCK_ID.fullmatch(following) or BLOCK_ID.search(lines[end - 1])
    return found[1] if found else ""


def _tables_in(block: _Block, block_id: str, fallback_name: str) -> list[FoundTable]:
    heading = plain_text(block.heading)
    lead = plain_text(block.lead[:1000])
    name = _name_of(block, heading, lead) or fallback_name
    try:
        text = _with_named_dice(block, [lead, heading])
        charts = read_charts(text)
    except Refusal as refusal:
        if not dice_in(block.text.partition("\n")[0]):
            return []
        doubt = f"it cannot be rolled: {str(refusal)[0].lower()}{str(refusal)[1:-1]}"
        return [FoundTable(name, block.text[:_LONGEST_TEXT], (doubt,), block.lines, block_id)]
    is_rolled_by_id = bool(block_id) and all(len(each) == 1 for each in lines_of_cells(text))
    tables: list[FoundTable] = []
    for chart in charts:
        if block.is_list and not (chart.names_dice and not chart.problems()):
            continue
        if not (_is_die_table(chart) or is_rolled_by_id):
            continue
        own_text = text if len(charts) == 1 else _written(chart)
        if block_id and not tables:
            own_text += f"\n^{block_id}"  # by which other tables' results link to it
        own_name = next(filter(_is_title, map(without_dice, chart.titles)), name)
        found = FoundTable(own_name, own_text, doubts_of(chart), block.lines, block_id)
        tables.append(found)
    return tables


def _with_named_dice(block: _Block, captions: list[str]) -> str:
    """Return a table's text, under the dice that only the words above it name."""
    chart = read_charts(block.text)[0]
    if chart.names_dice or not chart.is_numbered:
        return block.text
    ordered = [*filter(None, map(ordered_dice, captions))]
    mentioned = [] if chart.heading and not heads_rolls(chart.heading) else dice_in(captions[0])
    if block.is_list:  # steps that merely mention a die are no table
        mentioned = []
        ordered = [ordered_dice(captions[0] or captions[1])]
    for dice in filter(None, ordered + mentioned):
        if fits(dice, chart.rows):
            return f"{dice}\n{block.text}"
    nearest = ordered_dice(captions[0] or captions[1])
    return f"{nearest}\n{block.text}" if nearest else block.text


def _written(chart: Chart) -> str:
    """Return the text of one table that shared its block with others."""
    heading = chart.dice if chart.names_dice else "Roll"
    rows = (f"{row.span}\t{row.text}" for row in chart.rows)
    return "\n".join([f"{heading}\t{chart.subject or 'Result'}", *rows])


def _name_of(block: _Block, heading: str, lead: str) -> str:
    """Return a table's caption, if the line above it is one, and else its heading."""
    is_set_off = bool(re.fullmatch(r"([*_]).*\1:?(?:\s*`[^`]*`)?", block.lead))
    caption = re.sub(r"(?i)^table\s*[\d.]*\s*[-–—:]\s*", "", without_dice(lead))
    is_short = len(caption.split()) <= 4 and not re.search(r"(?i)\broll\b|[.:]$|^!", lead)
    if _is_title(caption) and (is_set_off or is_short) and not caption.endswith("."):
        return caption
    return without_dice(heading)[:_LONGEST_NAME].strip()


def _is_title(words: str) -> bool:
    return 0 < len(words) <= _LONGEST_NAME and not row_in_cell(words) and not words.endswith(".")


def _told_apart(tables: list[FoundTable]) -> list[FoundTable]:
    """Add the heading of its results to each table whose name another has too."""
    uses = Counter(table.name for table in tables)
    return [_with_subject(table) if uses[table.name] > 1 else table for table in tables]


def _with_subject(table: FoundTable) -> FoundTable:
    try:
        subject = without_dice(read_chart(table.text).subject)
    except Refusal:
        return table
    is_telling = _is_title(subject) and subject not in (table.name, "Result")
    return replace(table, name=f"{table.name}: {subject}") if is_telling else table
