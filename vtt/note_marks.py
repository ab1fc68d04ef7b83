"""What a note has beyond Markdown: [[links]], ![[pictures]], dice and %%secrets%%."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

LINK = r"\[\[((?:(?!%%)[^\n]){1,200}?)\]\](?!\])"
_TERM = r"\d{0,4}[dD](?:\d{1,4}|%)(?:(?:k[hl]|d[hl])\d{1,3}|!(?=[-+]))?"
DICE = rf"(?<![\w.@]){_TERM}(?: ?[-+−*×x] ?(?:{_TERM}|\d{{1,6}}(?:,\d{{3}})?))*(?!\w)"
_MARKS = re.compile(rf"\\.|(?P<secret>%%)|(?P<picture>!)?{LINK}|(?P<dice>{DICE})")


@dataclass(frozen=True)
class Part:
    kind: Literal["markdown", "link", "picture", "dice", "secret"]  # the last begins or ends one
    text: str = ""
    label: str = ""  # as in [[name|label]]


def parts_of(text: str) -> Iterator[Part]:
    done = 0
    for found in _MARKS.finditer(text):
        if not found[0].startswith("\\"):
            yield Part("markdown", text[done : found.start()])
            done = found.end()
            if found["secret"]:
                yield Part("secret")
            elif found["dice"]:
                yield Part("dice", found[0])
            else:
                name, _, label = found[3].partition("|")
                yield Part("picture" if found["picture"] else "link", name, label)
    yield Part("markdown", text[done:])


def plain_dice(text: str) -> str:
    """From a book's 2d6 x 1,000."""
    return re.sub("[x×X]", "*", text).replace(",", "")


def open_pieces(text: str) -> list[str]:
    """What is left between the secrets. One that is never closed runs to the end."""
    return text.split("%%")[::2]
