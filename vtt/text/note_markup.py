"""A note's links, pictures and secrets, where they stand in its text."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from vtt.text.markdown import MarkdownLinks
from vtt.text.note_secrets import find_secrets, front_matter, pieces_between

MAX_TEXT = 200_000
LINK = r"\[\[((?:(?!%%)[^\n]){1,200}?)\]\](?!\])"
_TERM = r"\d{0,4}[dD](?:\d{1,4}|%)(?:(?:k[hl]|d[hl])\d{1,3}|!(?=[-+]))?"
DICE = rf"(?<![\w.@]){_TERM}(?: ?[-+−*×x] ?(?:{_TERM}|\d{{1,6}}(?:,\d{{3}})?))*(?!\w)"
LINE_BREAK = r"(?i:</?br ?/?>)"
BLOCK_ID = r"(?:^|(?<=\s))\^([A-Za-z0-9-]+)[ \t\r]*$"  # Obsidian's name for a paragraph or table
_LINK_START = re.compile(rf"\\.|(?P<picture>!)?(?:{LINK}|(?P<bracket>\[))")
_SIZE = re.compile(r"(?:^|\|)\s*(\d{1,4})(?:x\d{1,4})?\s*$")
_OUTSIDE = re.compile(r"[a-z][a-z0-9+.-]+:(?! )|//|www\.", re.IGNORECASE)
_ALIASES = re.compile(
    r"^alias(?:es)?[ \t]*[:=](?P<line>.*)(?P<list>(?:\n[ \t]*- .*)*)", re.MULTILINE | re.IGNORECASE
)

Destination = Literal["table", "other"]  # what a link leads to


@dataclass(frozen=True)
class NotePart:
    """A stretch of a note's text, or the mark on either side of a secret."""

    kind: Literal["markdown", "link", "picture", "dice", "secret"]
    text: str = ""  # of a link or picture, its address: Folder/Name#Heading
    label: str = ""  # as in [[address|label]] or [label](address)
    source: str = ""  # a link or picture as it is written

    @property
    def is_wiki(self) -> bool:
        """Whether it is written in double brackets."""
        return self.source.endswith("]]")

    @property
    def leads_outside(self) -> bool:
        """Whether its address is on the web, or another program's."""
        return not self.is_wiki and bool(_OUTSIDE.match(self.text))

    @property
    def width(self) -> int | None:
        """The width in pixels that a picture's label asks for, as in ![[map.png|300]]."""
        found = _SIZE.search(self.label)
        return (int(found[1]) or None) if found else None


def wiki_part(source: str) -> NotePart:
    """Return the part that is written [[address|label]], or so with a ! before it."""
    inside = source.removeprefix("!")[2:-2]
    address, _, label = inside.replace("\\|", "|").partition("|")  # a table's cell has \|
    return NotePart("picture" if source[0] == "!" else "link", address, label, source)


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


def parts_of_piece(piece: str, markdown_links: MarkdownLinks | None = None) -> Iterator[NotePart]:
    """Yield a text's links and pictures, and the Markdown around them, heedless of secrets.

    `markdown_links` are those of the whole text, if this is only a piece of one.
    """
    markdown_links = markdown_links or MarkdownLinks(piece)
    done = 0
    place = 0
    while found := _LINK_START.search(piece, place):
        place = found.end()
        if found[0].startswith("\\"):
            continue
        if not found["bracket"]:
            part = wiki_part(found[0])
        elif link := markdown_links.at(piece, found.start("bracket")):
            place = link.end
            source = piece[found.start() : place]
            part = NotePart(
                "picture" if found["picture"] else "link", link.address, link.words, source
            )
        else:
            continue
        yield NotePart("markdown", piece[done : found.start()])
        yield part
        done = place
    yield NotePart("markdown", piece[done:])


def with_links_rewritten(text: str, rewrite: Callable[[NotePart], str]) -> str:
    """Return a text with each link and picture, secret or not, as `rewrite` writes it."""
    written = []
    for part in parts_of_piece(text):
        if part.kind == "markdown":
            written.append(part.text)
            continue
        if part.kind == "link" and not part.is_wiki and "![" in part.label:  # a picture as a link
            label = with_links_rewritten(part.label, rewrite)
            source = f"[{label}{part.source[1 + len(part.label) :]}"
            part = replace(part, label=label, source=source)
        written.append(rewrite(part))
    return "".join(written)


def readdressed(part: NotePart, address: str) -> str:
    """Return a link or picture written in double brackets with another address."""
    sign = "!" if part.kind == "picture" else ""
    if part.is_wiki:
        return f"{sign}[[{address}{part.source.removeprefix('!')[2 + len(part.text) :]}"
    label = " ".join(re.sub(r"[\[\]]", "", part.label).split())[:100]
    return f"{sign}[[{address}|{label}]]" if label else f"{sign}[[{address}]]"


def bare_name(address: str) -> str:
    """Return "Harbour" for "Places/Harbour.md#Night watch", or the heading if it has no name."""
    path, _, heading = re.sub(r"(?<! )#", "\0", address, count=1).partition("\0")
    name = re.sub(r"(?i)\.md$", "", re.split(r"(?<! )/", path)[-1].strip())
    return name or heading.lstrip("^").strip()


def aliases_in(text: str) -> list[str]:
    """Return the other names that a note's front matter gives it."""
    properties = front_matter(text)
    found = _ALIASES.search(properties.words.replace("\r", "")) if properties else None
    if not found:
        return []
    names = next(csv.reader([found["line"].strip(" \t[]")[:2000]], skipinitialspace=True), [])
    names += [line.strip()[2:] for line in found["list"].splitlines()]
    return [name for each in names if (name := each.strip(" \t\"'"))]


def without_secrets(text: str) -> str:
    """Return a text less its secrets, comments and front matter, and otherwise unchanged."""
    return "".join(pieces_between(text, find_secrets(text)))


def without_trace_of_secrets(line: str) -> str:
    """Return a line less its secrets, and less the spaces that would show where they were."""
    open_part = without_secrets(line)
    if open_part == line:
        return line
    return re.sub(r" +(?=[ ,.:;!?)]|$)", "", open_part).strip()
