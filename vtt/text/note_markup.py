"""What a note has beyond Markdown: [[links]], ![[pictures]], dice and %%secrets%%."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from vtt.text.note_secrets import find_secrets

LINK = r"\[\[((?:(?!%%)[^\n]){1,200}?)\]\](?!\])"
_TERM = r"\d{0,4}[dD](?:\d{1,4}|%)(?:(?:k[hl]|d[hl])\d{1,3}|!(?=[-+]))?"
DICE = rf"(?<![\w.@]){_TERM}(?: ?[-+−*×x] ?(?:{_TERM}|\d{{1,6}}(?:,\d{{3}})?))*(?!\w)"
_MARKS = re.compile(rf"\\.|(?P<picture>!)?{LINK}|(?P<dice>{DICE})")


@dataclass(frozen=True)
class NotePart:
    """A stretch of a note's text, or the mark on either side of a secret."""

    kind: Literal["markdown", "link", "picture", "dice", "secret"]
    text: str = ""
    label: str = ""  # as in [[name|label]]


def parts_of(text: str) -> Iterator[NotePart]:
    """Yield all of a text's parts, with a part of the kind "secret" on each side of a secret.

    Secrets are found before anything else, so that no stray bracket can swallow the start of one.
    """
    done = 0
    for secret in find_secrets(text):
        yield from parts_of_piece(text[done : secret.start])
        yield NotePart("secret")
        yield from parts_of_piece(secret.words)
        yield NotePart("secret")
        done = secret.end
    yield from parts_of_piece(text[done:])


def parts_of_piece(piece: str) -> Iterator[NotePart]:
    """Yield the Markdown, links, pictures and dice of a text in which no secret begins or ends."""
    done = 0
    for found in _MARKS.finditer(piece):
        if found[0].startswith("\\"):
            continue
        yield NotePart("markdown", piece[done : found.start()])
        done = found.end()
        if found["dice"]:
            yield NotePart("dice", found[0])
        else:
            name, _, label = found[2].partition("|")
            yield NotePart("picture" if found["picture"] else "link", name, label)
    yield NotePart("markdown", piece[done:])


def plain_dice(text: str) -> str:
    """Return dice as a book prints them (2d6 x 1,000) in the form that can be rolled."""
    return re.sub("[x×X]", "*", text).replace(",", "")


def open_pieces(text: str) -> list[str]:
    """Return what is left of a text between its secrets, comments and front matter."""
    pieces = []
    done = 0
    for secret in find_secrets(text):
        pieces.append(text[done : secret.start])
        done = secret.end
    pieces.append(text[done:])
    return pieces


def without_secrets(text: str) -> str:
    """Return a text less its secrets, comments and front matter, and otherwise unchanged."""
    return "".join(open_pieces(text))
