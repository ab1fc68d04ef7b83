"""Finds the rolls in running text, such as a note or a table's result.

It is shyer than the tray, since prose has spaces, dashes and exclamation marks of its own.
"""

import re
from collections.abc import Iterator

_TEST = r"(?:[<>]=?|=)?\d{1,4}"
_KEEP = r"(?:k[hl]\d{0,3}|(?:k|d[hl])\d{1,3})"
_EXPLODE = rf"(?:![!p]?(?:{_TEST}|(?=[-+]\d|k[hl\d]|cs))|xo(?:{_TEST})?|x(?![\ ]?\d)(?:{_TEST})?)"
_MODIFIER = rf"(?:{_KEEP}|r[or]?{_TEST}|(?:min?|max?)\d{{1,4}})"
_DICE = (
    rf"(?:(?:\d{{1,4}})?d(?:(?!0+(?!\d))\d{{1,4}}|%)|\d{{1,2}}df)"
    rf"{_MODIFIER}{{0,4}}(?:{_EXPLODE}{_MODIFIER}{{0,4}})?(?:cs{_TEST})?"
)
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,2}|\d{1,7})(?:\.\d{1,3})?"
_MORE = rf"(?:(?:[ \xa0]?[-+−*×x÷][ \xa0]?|–)(?:{_DICE}|{_NUMBER}))"
_NUMBER_FIRST = r"\d{1,4}(?:[+×x*]| [+×x*] )"
_PLAIN = rf"(?:{_NUMBER_FIRST})?{_DICE}{_MORE}{{0,30}}"
_BRACKETED = rf"\({_PLAIN}\) ?[*×x] ?{_NUMBER}"
_GROUP = rf"\{{{_PLAIN}(?:, ?{_PLAIN}){{0,9}}\}}{_KEEP}{_MORE}{{0,30}}"
# The pattern of a roll, for those who build on it. It has no groups. A coin may follow at once.
ROLL = rf"(?i:(?<![\w.@])(?:{_BRACKETED}|{_GROUP}|{_PLAIN})(?:(?!\w)|(?=[csegp]p\b)))"
_ANY_DIE = r"[dD][\d%]|\d[dD][fF]"


def rolls_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each roll in a text. The tray takes each just as it stands."""
    if re.search(_ANY_DIE, text):  # far quicker, and most text has none
        for found in re.finditer(ROLL, text):
            yield found.span()
