"""Plain Markdown: where a text's blocks and links lie, and keeping words from being read as it.

The parser is imported when it is first needed, since most commands never read a note.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import msgspec

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|\Z")
_IN_A_LABEL = r"\\.|[^\[\]\\]|\[[^\[\]]{0,1000}\]|!\[\[[^\[\]]{0,200}\]\]"
_BRACKETED = re.compile(rf"\[(?:{_IN_A_LABEL}){{0,1000}}\](?P<address>\()?")
_LONGEST_LINK = 4000


def plain_in_markdown(text: str) -> str:
    """Return a text escaped, so that a note shows it just as it is."""
    escaped = re.sub(r"([\\`*_\[\]<>&~|#@%])", r"\\\1", text)
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", escaped)  # or it could start a list


def new_parser() -> MarkdownIt:
    """Return a parser of Markdown with tables and footnotes, to which HTML is only text."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    # No address is ever opened, so none is unsafe, and each must be known as an address.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


@cache
def _block_parser() -> MarkdownIt:
    parser = new_parser()
    parser.core.ruler.disable("inline")
    return parser


def blocks_of(text: str) -> list[Token]:
    """Return the tokens of a text's blocks, each with its lines. What is in them is not parsed."""
    return _block_parser().parse(text)


def line_starts(text: str) -> list[int]:
    """Return where each line begins, as the parser counts lines, and last where the text ends."""
    return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]


class MarkdownLink(msgspec.Struct, frozen=True):
    """A link or picture in Markdown's own form: [words](address) or [words][label]."""

    address: str  # with its %20 read as spaces
    words: str  # still Markdown
    end: int


class MarkdownLinks:
    """Reads the links of one text at given places, which the parser's tokens do not tell."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._definitions: dict[str, Any] = {}
        if "]:" in text:
            _block_parser().parse(text, self._definitions)

    def at(self, piece: str, start: int) -> MarkdownLink | None:
        """Return the link whose opening bracket is at `start` in a piece of the text, if any."""
        from markdown_it.helpers import parseLinkLabel
        from markdown_it.rules_inline import StateInline, image

        bracketed = _BRACKETED.match(piece, start)
        if not bracketed or not (bracketed["address"] or self._definitions.get("references")):
            return None
        found = _PARAGRAPH_END.search(piece, start, start + _LONGEST_LINK)
        assert found is not None
        source = "!" + piece[start : found.start()].replace("\r", " ")
        tokens: list[Token] = []
        state = StateInline(source, _block_parser(), self._definitions, tokens)
        if not image(state, False):  # a picture's rule, since its words may hold anything
            return None
        words = source[2 : parseLinkLabel(state, 1)]
        return MarkdownLink(unquote(str(tokens[-1].attrs["src"])), words, start + state.pos - 1)

    def definitions(self) -> list[tuple[int, int]]:
        """Return the start and end of each line like `[label]: address`, which is never shown."""
        starts = line_starts(self._text)
        found = [
            *self._definitions.get("references", {}).values(),
            *self._definitions.get("duplicate_refs", []),
        ]
        return sorted((starts[each["map"][0]], starts[each["map"][1]]) for each in found)
