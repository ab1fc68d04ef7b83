"""The log as text to paste elsewhere. Users' words stay words in every format."""

import re
from collections.abc import Callable, Iterable

import msgspec

from vtt.records.log import LogEntry
from vtt.text.markdown import plain_in_markdown


def _plain_in_bbcode(text: str) -> str:
    # BBCode has no escape that all forums know. An invisible space after [ stops any tag.
    return re.sub(r"\[(?=[A-Za-z/*])", "[\u200b", text)


class _Format(msgspec.Struct, frozen=True):
    """How one format escapes text, and its templates for a title and for a line under it."""

    escape: Callable[[str], str]
    title: str
    line: str


FORMATS = {
    "plain text": _Format(str, "{}", "{}"),
    "Markdown": _Format(plain_in_markdown, "**{}**", "- {}"),
    "BBCode": _Format(_plain_in_bbcode, "[b]{}[/b]", "{}"),
}


def log_as_text(entries: Iterable[LogEntry], form: str) -> str:
    """Return entries as text, oldest first, without what was undone or replaced."""
    style = FORMATS[form]
    blocks = []
    for entry in sorted(entries, key=lambda entry: entry.id):
        if entry.undone or entry.corrected:
            continue
        lines = [style.escape(line.text) for line in entry.lines if line.text]
        if entry.title:
            lines = [style.title.format(style.escape(entry.title)), *map(style.line.format, lines)]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
