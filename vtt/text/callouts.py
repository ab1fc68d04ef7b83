"""Callouts, as Obsidian writes them: `> [!kind] Title`, or a block of code marked `ad-kind`."""

import re
from collections.abc import Iterator

from vtt.text.markdown import blocks_of, line_starts

HEADER = r"\[!(?P<kind>[^\[\]\r\n]{1,100})\][-+]?"
_FIRST_LINE = re.compile(
    r"(?P<lead>[\ufeff \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t][ \t>]*)?)"
    rf"(?:{HEADER}(?P<title>[^\r\n]*)"
    r"|(?:`{3,}|~{3,})[ \t]*ad-(?P<fenced>[^\r\n]*(?:\s+title:[^\r\n]*)?))"
)
_SECRET_WORD = r"[gd]m(?:s|only|notes?|info)?|(?:game|dungeon) ?master|secrets?|spoilers?"
_SECRET_TITLE = re.compile(rf"(?<![^\W_])(?:{_SECRET_WORD})(?![^\W_])", re.IGNORECASE)
_SECRET_KIND = re.compile(r"secret|hidden|private|keeper|referee|warden", re.IGNORECASE)


def secret_callouts(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each callout whose kind or title says that it is the GM's.

    One that is not quite well formed counts too, as far as the next blank line.
    """
    if "[!" not in text and "ad-" not in text:
        return
    starts = line_starts(text)
    firsts = (_FIRST_LINE.match(text, start) for start in starts[:-1])
    secret = [(line, found) for line, found in enumerate(firsts) if found and _is_secret(found)]
    if not secret:
        return
    quotes, fences = _quotes_and_fences(text)
    done = 0
    for line, found in secret:
        if found.start() < done:
            continue
        depth = found["lead"].count(">")
        after = quotes.get((line, depth)) if found["kind"] else fences.get(line)
        end = starts[after] if after else _end_of_paragraph(text, found.start())
        done = found.start() + len(text[found.start() : end].rstrip("\r\n"))
        yield found.start(), done


def _is_secret(first_line: re.Match[str]) -> bool:
    kind = first_line["kind"] or first_line["fenced"].partition("\n")[0]
    return bool(_SECRET_KIND.search(kind) or _SECRET_TITLE.search(first_line[0]))


def _quotes_and_fences(text: str) -> tuple[dict[tuple[int, int], int], dict[int, int]]:
    """Return the line after each quotation, by its lines and depth, and after each fenced block."""
    quotes = {}
    fences = {}
    depth = 0
    for token in blocks_of(text.replace("\ufeff", "")):
        if token.tag == "blockquote":
            depth += token.nesting
        if token.map and token.type == "blockquote_open":
            quotes.update({(line, depth): token.map[1] for line in range(*token.map)})
        elif token.map and token.type == "fence":
            fences[token.map[0]] = token.map[1]
    return quotes, fences


def _end_of_paragraph(text: str, start: int) -> int:
    found = re.compile(r"\n[ \t\r]*\n").search(text, start)
    return found.start() if found else len(text)


def title_of_kind(kind: str) -> str:
    """Return the title of a callout that gives none: "Read aloud" for `read-aloud|wide`."""
    return re.sub("[-_]", " ", kind.partition("|")[0]).strip().capitalize()
