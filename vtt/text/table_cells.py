"""Cuts a table's text into lines of cells, and takes Markdown and HTML marks out of them."""

import re
from functools import cache
from typing import TYPE_CHECKING

from rules.dice.in_text import ROLL

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Cells = list[str]

BLOCK_ID = re.compile(r"(?:^|(?<=[\s|]))\^([A-Za-z0-9-]+)\s*$")
_LINK = r"\[\[[^\n]{1,200}?\]\](?!\])"
_DICE_CODE = r"`\s*dice(?:-mod|[-+])?:\s*(?P<code>[^`\n]{1,300})`"
# What Markdown would damage: a link's brackets, and the * of 2d6*10.
_VERBATIM = rf"{_DICE_CODE}|{_LINK}|{ROLL}(?:\*\d+)?"  # slow to compile, so not at the start
_HOLDS_PIPES = re.compile(f"{_LINK}|{_DICE_CODE}")
_STAND_IN = "\ue000"
_MARKUP = re.compile(r"[*_`<&\\]|\]\(")
_BREAKING_TAG = re.compile(r"</?(?:br|p|li|ul|ol|div)\b", re.IGNORECASE)
_STYLING_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|small|su[bp]|font|mark|center)\b", re.IGNORECASE
)
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\ue000]")
_BULLET = re.compile(r"^(?:[-*•]|#{1,6})\s+")


def lines_of_cells(text: str) -> list[Cells]:
    """Return a text's filled lines, cut at tabs or bars, without frames, bullets or markup."""
    lines = []
    for line in _INVISIBLE.sub("", text).splitlines():
        if not is_rule(line):
            lines.append([plain_text(cell) for cell in _cut(line)])
    lines = [cells for cells in lines if any(cells)]
    margin = min((_leading_blanks(cells) for cells in lines), default=0)
    return [cells[margin:] for cells in lines]


def is_rule(line: str) -> bool:
    """Return whether a line is blank or only a frame, such as |---|---|."""
    return not line.strip("-:|+= \t\r\xa0")


def has_ruled_heading(text: str) -> bool:
    """Return whether a text starts as a Markdown table does: headings, and a rule under them."""
    first, _, rest = text.strip().partition("\n")
    second = rest.partition("\n")[0]
    return "|" in second and "-" in second and is_rule(second) and not is_rule(first)


def joined(cells: Cells) -> str:
    """Return the filled cells of a line as one text."""
    return " · ".join(filter(None, cells))


def plain_text(markup: str) -> str:
    """Return Markdown as the words that it shows. [[Links]] stay, and `dice: d6` is d6."""
    if not _MARKUP.search(markup):
        return " ".join(markup.split())
    kept = []

    def set_aside(found: re.Match[str]) -> str:
        code = found["code"]
        kept.append(re.sub(r"\\?\|[^\[\]]*$", "", code) if code else found[0])  # less |options
        return _STAND_IN

    shown = _words_of(re.sub(_VERBATIM, set_aside, markup))
    if shown.count(_STAND_IN) != len(kept):  # one was in a link's address, which is not shown
        return " ".join(_words_of(markup).split())
    in_order = iter(kept)
    return " ".join(re.sub(_STAND_IN, lambda _: next(in_order), shown).split())


def markdown_blocks(text: str) -> list["Token"]:
    """Return the tokens of a Markdown text's blocks, with their words left as written."""
    return _parser(reads_words=False).parse(text)


@cache
def _parser(reads_words: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    return parser if reads_words else parser.disable("inline")


def _words_of(markup: str) -> str:
    words = []
    for token in _parser(reads_words=True).parseInline(markup.strip())[0].children or ():
        is_tag = token.type == "html_inline"
        if token.type == "softbreak" or (is_tag and _BREAKING_TAG.match(token.content)):
            words.append(" ")
        elif not (is_tag and _STYLING_TAG.match(token.content)):
            words.append(token.content)
    return "".join(words)


def _cut(line: str) -> Cells:
    """Return a line's cells, as they are written."""
    line = _BULLET.sub("", line.strip(" "))
    if BLOCK_ID.fullmatch(line.strip()):
        return []
    if "|" not in line:
        return line.split("\t")
    from markdown_it.rules_block.table import escapedSplit

    line = _HOLDS_PIPES.sub(lambda found: re.sub(r"\\?\|", r"\\|", found[0]), line)
    if "\t" in line.strip() and not line.lstrip().startswith("|"):
        return [cell.replace("\\|", "|") for cell in line.split("\t")]
    line = BLOCK_ID.sub("", line).strip().removeprefix("|")
    return escapedSplit(re.sub(r"(?<!\\)\|$", "", line))


def _leading_blanks(cells: Cells) -> int:
    return next(place for place, cell in enumerate(cells) if cell)
