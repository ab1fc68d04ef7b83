"""Finds what is for the GM alone in a text: %%secrets%%, comments, front matter, callouts."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Literal

import msgspec

from vtt.text.callouts import secret_callouts

# A comment that is closed inside a secret may hold %% without ending that secret.
_SECRET = r"%%(?P<secret>(?:<!--(?:(?!<!--).)*?-->|.)*?)(?:%%|\Z)"
_HTML_COMMENT = r"<!--(?P<html_comment>.*?)(?:-->|\Z)"

# Markdown has no comments, so people write a link definition that nothing uses: [//]: # (words)
_LINE_START = r"(?:^|(?<=\r))(?P<indent>[\ufeff \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?)"
_COMMENT_LABEL = r"\[(?://|(?i:comment))\]:[ \t]*(?:#|<>)?"
_LINK_TO_NOWHERE = r"""\[[^\[\]\n]{1,200}\]:[ \t]*(?:#|<>)(?=[ \t]*(?:[("'\r]|$))"""
_NOT_A_BLANK_LINE = r"(?!\n[ \t\r]*\n)"
_TITLE = "|".join(
    [
        rf"\((?:{_NOT_A_BLANK_LINE}[^()]|\([^()\n]*\))*\)",
        rf'"(?:{_NOT_A_BLANK_LINE}[^"])*"',
        rf"'(?:{_NOT_A_BLANK_LINE}[^'])*'",
    ]
)
_REST_OF_LINE = r"(?:(?!%%|<!--)[^\r\n])*"
_LINK_COMMENT = (
    rf"{_LINE_START}(?:{_COMMENT_LABEL}|{_LINK_TO_NOWHERE})[ \t]*"
    rf"(?P<link_comment>(?:(?:\r?\n[ \t]*)?(?:{_TITLE}))?{_REST_OF_LINE})"
)
_MARKED = re.compile(f"{_SECRET}|{_HTML_COMMENT}|{_LINK_COMMENT}", re.DOTALL | re.MULTILINE)
_SIGNS = ("%%", "<!--", "]:", "---", "+++")  # a text with none of these has no secret

_TOML_BLOCK = re.compile(
    r"\ufeff?\s*\+\+\+[ \t\r]*\n(.*?)^\+\+\+[ \t\r]*$", re.DOTALL | re.MULTILINE
)
_YAML_BLOCK = re.compile(
    r"\ufeff?\s*-{3,}[ \t\r]*\n(.*?)^(?:-{3,}|\.\.\.)[ \t\r]*$", re.DOTALL | re.MULTILINE
)
_YAML_KEY = re.compile(r"""[ \t]*(?:\{|[\w-]+:|[\w"'$@][^:]*:(?:\s|$))""")
_YAML_CONTINUATION = (" ", "\t", "- ", "}")


class Secret(msgspec.Struct, frozen=True):
    """A stretch of a text that the players never get."""

    start: int
    end: int
    words: str  # without the marks around them
    kind: Literal["marked", "front matter", "callout"] = "marked"


def find_secrets(text: str) -> list[Secret]:
    """Return a text's secrets in order. One that is never closed runs to the end.

    Callouts are sought in what the others leave, so that no comment can cut one short.
    """
    marked = list(_marked_secrets(text))
    pieces = pieces_between(text, marked)
    spans = list(secret_callouts("".join(pieces)))
    if not spans:
        return marked
    piece_ends = list(accumulate(map(len, pieces)))
    skipped = [0, *accumulate(each.end - each.start for each in marked)]
    callouts = []
    for open_start, open_end in spans:
        start = open_start + skipped[bisect_right(piece_ends, open_start)]
        end = open_end + skipped[bisect_right(piece_ends, open_end - 1)]
        callouts.append(Secret(start, end, text[start:end], "callout"))
    outermost: list[Secret] = []
    for secret in sorted([*marked, *callouts], key=lambda each: each.start):
        if not outermost or secret.start >= outermost[-1].end:
            outermost.append(secret)
    return outermost


def pieces_between(text: str, secrets: Iterable[Secret]) -> list[str]:
    """Return what is left of a text before, between and after those secrets."""
    pieces = []
    done = 0
    for secret in secrets:
        pieces.append(text[done : secret.start])
        done = secret.end
    pieces.append(text[done:])
    return pieces


def _marked_secrets(text: str) -> Iterator[Secret]:
    if not any(sign in text for sign in _SIGNS):
        return
    body_start = 0
    if properties := front_matter(text):
        yield properties
        body_start = properties.end
    for found in _MARKED.finditer(text, body_start):
        start = found.start() + len(found["indent"] or "")
        words = found["secret"] or found["html_comment"] or found["link_comment"] or ""
        yield Secret(start, found.end(), words)


def front_matter(text: str) -> Secret | None:
    """Return the block of properties at the top of a text, if it has one."""
    if found := _TOML_BLOCK.match(text):
        return Secret(0, found.end(), found[1].strip(), "front matter")
    found = _YAML_BLOCK.match(text)
    if found and _looks_like_yaml(found[1]):
        return Secret(0, found.end(), found[1].strip(), "front matter")
    return None


def _looks_like_yaml(block: str) -> bool:
    """Tell properties from prose that merely stands between two horizontal rules.

    Properties begin with a key, and have no paragraph that begins like prose. They are not parsed,
    because a slip in them must not show them to the players.
    """
    has_key = False
    starts_paragraph = True
    for line in block.splitlines():
        if not line.strip():
            starts_paragraph = True
        elif _YAML_KEY.match(line):
            has_key = True
            starts_paragraph = False
        elif not line.startswith("#"):
            if not has_key:
                return False
            if starts_paragraph and not line.startswith(_YAML_CONTINUATION):
                return False
    return has_key
