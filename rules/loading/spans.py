"""Where each key of a TOML text stands, which the standard reader does not say.

Any text can be scanned. What is half typed ends with its line, so that the rest keeps its place.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

Path = tuple[str | int, ...]  # the keys and list places that lead to a value: ("sheet", 0, "tab")

_DEEPEST = 64
_WORD = r"""[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
_DOTTED = rf"(?:{_WORD})(?:[ \t]*+\.[ \t]*+(?:{_WORD})){{0,{_DEEPEST}}}+"
_KEY_PART = re.compile(_WORD)
_KEY = re.compile(_DOTTED)
_HEADER = re.compile(rf"(\[\[?)[ \t]*+({_DOTTED})[ \t]*+\]*")
_EQUALS = re.compile(r"[ \t]*+=[ \t]*+")
_GAP = re.compile(r"(?:[\s,]|#[^\n]*+)*+")
_REST_OF_LINE = re.compile(r"[^\n]*+")
_STATEMENT = re.compile(rf"^(?:\[\[?[a-z_]++[.\]]|{_DOTTED}[ \t]*+=)", re.MULTILINE)
# A string in any of TOML's four quotings, or a bare word.
_PLAIN_VALUE = re.compile(
    r""""{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\[^\n]|[^"\\\n])*+"?|'[^'\n]*+'?"""
    r"|[^][{},#\s]++",
    re.DOTALL,
)


@dataclass
class Span:
    """The characters of a header, of a key with its value, or of an entry of a list."""

    kind: Literal["header", "line", "inner"]  # an inner one is within [ ] or { }
    path: Path
    start: int
    end: int
    keys: tuple[tuple[int, int], ...] = ()  # where each part of its dotted key starts and ends
    value_start: int | None = None

    def is_within(self, path: Path) -> bool:
        return self.path[: len(path)] == path


def spans_of(text: str) -> list[Span]:
    """Return a text's spans in the order in which they start."""
    return _Scanner(text).spans


def path_at(spans: list[Span], position: int) -> Path:
    """Return the path of the innermost span at a position, or else of the table that it is in."""
    path = Path()
    for span in spans:
        if span.start <= position and (position <= span.end or span.kind == "header"):
            path = span.path
    return path


def plain_value(text: str, span: Span) -> str:
    """Return a span's value as it is written, less any quotes round it."""
    return "" if span.value_start is None else text[span.value_start : span.end].strip("\"'")


class _Scanner:
    def __init__(self, text: str) -> None:
        self.spans: list[Span] = []
        self._text = text
        self._at = 0
        self._array_lengths = Counter[Path]()  # of each [[array of tables]] so far
        table = Path()
        while self._take(_GAP) and self._at < len(text):
            if header := self._take(_HEADER):
                table = self._read_header(header)
            elif not self._read_pair("line", table):
                self._take(_REST_OF_LINE)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self._at)
        if found:
            self._at = found.end()
        return found

    def _parts_of(self, start: int, end: int) -> dict[tuple[int, int], str]:
        """Return each part of a dotted key, by its place."""
        parts = _KEY_PART.finditer(self._text, start, end)
        return {each.span(): each[0].strip("\"'") for each in parts}

    def _read_header(self, header: re.Match[str]) -> Path:
        parts = self._parts_of(*header.span(2))
        table = Path()
        for number, key in enumerate(parts.values(), 1):
            table += (key,)
            if header[1] == "[[" and number == len(parts):
                self._array_lengths[table] += 1
            if table in self._array_lengths:  # of an array of tables, its latest is meant
                table += (self._array_lengths[table] - 1,)
        self.spans.append(Span("header", table, *header.span(), tuple(parts)))
        return table

    def _read_pair(self, kind: Literal["line", "inner"], table: Path) -> bool:
        """Read a key and its value. Return whether there was a key."""
        key = self._take(_KEY)
        if not key:
            return False
        parts = self._parts_of(*key.span())
        span = Span(kind, (*table, *parts.values()), *key.span(), tuple(parts))
        self.spans.append(span)
        if self._take(_EQUALS):
            self._read_value(span)
        return True

    def _read_value(self, span: Span) -> None:
        span.value_start = self._at
        opener = self._text[self._at : self._at + 1]
        if opener in ("[", "{") and len(span.path) < _DEEPEST:
            self._at += 1
            self._read_within(span.path, "]" if opener == "[" else "}")
        else:
            self._take(_PLAIN_VALUE)
        span.end = self._at

    def _read_within(self, path: Path, closer: str) -> None:
        """Read up to a closing bracket, or to where one must have been forgotten."""
        place = 0
        while True:
            before = self._at
            self._take(_GAP)
            start = self._at
            if self._text.startswith(closer, start):
                self._at += 1
                return
            if not _STATEMENT.match(self._text, start):
                if closer == "}":
                    self._read_pair("inner", path)
                else:
                    self.spans.append(Span("inner", (*path, place), start, start))
                    self._read_value(self.spans[-1])
                    place += 1
            if self._at == start:
                self._at = before
                return
