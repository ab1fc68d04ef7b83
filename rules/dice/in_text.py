"""Finds the rolls in running text, such as a note or a table's result."""

import re
from collections.abc import Iterator

_TERM = r"\d{0,4}[dD](?:\d{1,4}|%)(?:(?:k[hl]|d[hl])\d{1,3}|!(?=[-+]))?"
_ROLL = re.compile(rf"(?<![\w.@]){_TERM}(?: ?[-+−*×x] ?(?:{_TERM}|\d{{1,6}}(?:,\d{{3}})?))*(?!\w)")


def rolls_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each roll in a text. The tray takes each just as it stands."""
    for found in _ROLL.finditer(text):
        yield found.span()
