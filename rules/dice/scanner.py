"""The words and signs of dice notation, and a reader that takes them from a text one by one.

The parser says which kind it expects, which is what tells the two meanings of "d" apart.
"""

import re
from functools import cache
from typing import NamedTuple

FUNCTIONS = (
    *("floor", "ceil", "round", "abs", "min", "max", "if", "sum", "count", "field", "has"),
    *("lookup", "spread", "only", "join", "split", "plural", "sides", "explode", "listed"),
    *("signed", "double", "add_dice"),
)

OR = r"(?i)or\b"
AND = r"(?i)and\b"
NOT = r"(?i)not\b"
FUNCTION = f"(?i){'|'.join(FUNCTIONS)}"
D = r"[dD]"
FUDGE = r"[fF]"
PERCENT = "%"
KEEP = r"(?i)[kd](\s*[hl])?"
EXPLODE = r"(?i)!(\s*[!p]|o(?!r\b))?"
REROLL = r"(?i)ro?"
LIMIT = r"(?i)min?|max?"
COUNT = r"(?i)cs"
COMPARE = r"[<>=]\s*=|[<>=≤≥]"
DIFFERS = r"!=|≠"
SIGN = r"[-+−–—]"
TIMES = r"[*×/÷]"
NUMBER = r"[0-9]+(\.[0-9]+)?|\.[0-9]+"
TEXT = r"""'[^']*'|"[^"]*\""""
LABEL = r"\[[^\[\]]*\]"
REF = r"@[^\W\d]\w*(\.[^\W\d]\w*)*"
OPEN = r"\("
CLOSE = r"\)"
OPEN_GROUP = r"\{"
CLOSE_GROUP = r"\}"
COMMA = ","
_UNSEEN = "\u200b\ufeff"  # pasted along with a roll, and passed over as spaces are

_compiled = cache(re.compile)  # only when first wanted: most rolls need few of the kinds


class Word(NamedTuple):
    """A piece of notation as it was written, and the index of its first character."""

    text: str
    at: int


class Unexpected(Exception):
    """The text does not go on as notation must, at this index. At its length, it ends too soon."""

    def __init__(self, at: int) -> None:
        self.at = at


class Scanner:
    """A place in a text, which is always past any spaces."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._go_to(0)

    @property
    def has_ended(self) -> bool:
        return self.at == len(self._text)

    def take(self, kind: str) -> Word | None:
        """Return the next word and pass it, if it is of that kind."""
        if self.at == len(self._text):
            return None
        found = _compiled(kind).match(self._text, self.at)
        if not found:
            return None
        self._go_to(found.end())
        return Word(found[0], found.start())

    def expect(self, kind: str) -> Word:
        """Take a word that must come next."""
        word = self.take(kind)
        if not word:
            raise Unexpected(self.at)
        return word

    def _go_to(self, at: int) -> None:
        text = self._text
        while at < len(text) and (text[at].isspace() or text[at] in _UNSEEN):
            at += 1
        self.at = at
