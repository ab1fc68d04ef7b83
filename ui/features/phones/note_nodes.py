"""A note as a tree for a phone to lay out.

It is read from what the table's screen lays out, so both have the same words, and neither has a
link's address or a picture's name.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from html.parser import HTMLParser

from ui.kit.note_html import NoteHtml
from ui.kit.note_inks import NoteInks
from vtt.drawables.phones.handouts import NoteNode
from vtt.drawables.served import ServedFile
from vtt.text.note_markup import NotePart

Nodes = tuple[NoteNode | str, ...]

_EMPTY_TAGS = ("br", "hr", "img")
_WITHIN_A_LINE = ("b", "i", "s", "code", "span", "mark", "sup")


def note_nodes(words: str, pictures: Mapping[str, ServedFile]) -> Nodes:
    """Return the tree of a text that has no secrets. `pictures` are by their addresses in it."""
    addresses = list(pictures)

    def picture_tag(part: NotePart) -> str:
        return f'<img src="{addresses.index(part.text)}">' if part.text in pictures else ""

    reader = _Reader(list(pictures.values()))
    reader.feed(NoteHtml(words, picture_tag, None, 0, NoteInks()).html)
    reader.close()
    return tuple(reader.open_nodes[0][1])


def first_letters(nodes: Nodes, letters: int) -> Nodes:
    """Return a tree up to that many letters, counted as `NoteDocument.letters_above` does."""
    left = letters

    def take(some: Nodes) -> Iterator[NoteNode | str]:
        nonlocal left
        for node in some:
            if left <= 0:
                return
            if isinstance(node, str):
                ends = [place + 1 for place, each in enumerate(node) if not each.isspace()]
                yield node[: ends[left - 1]] if left <= len(ends) else node
                left -= len(ends)
            else:
                left -= node.picture is not None
                yield replace(node, children=tuple(take(node.children)))

    return tuple(take(nodes))


def first_line(nodes: Nodes) -> str:
    return "".join(_words_in(nodes)).strip().partition("\n")[0]


def _words_in(nodes: Iterable[NoteNode | str]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, str):
            yield node
            continue
        yield from _words_in(node.children)
        if node.kind not in _WITHIN_A_LINE:
            yield "\n"


class _Reader(HTMLParser):
    """Keeps the nesting and the words of `NoteHtml`'s tags, and drops their styles."""

    def __init__(self, pictures: list[ServedFile]) -> None:
        super().__init__()
        self._pictures = pictures
        # Each with its children so far, the outermost first.
        self.open_nodes: list[tuple[NoteNode, list[NoteNode | str]]] = [(NoteNode(""), [])]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        node = NoteNode(tag, start=int(values.get("start") or 1))
        if tag == "img":
            node = NoteNode(tag, picture=self._pictures[int(values["src"] or 0)])
        elif tag == "table" and "width" in values:
            node = NoteNode("box")  # Qt can frame a quotation only as a table of one cell
        elif tag == "span" and values:
            node = NoteNode("mark")
        if tag in _EMPTY_TAGS:
            self.open_nodes[-1][1].append(node)
        else:
            self.open_nodes.append((node, []))

    def handle_endtag(self, tag: str) -> None:
        node, children = self.open_nodes.pop()
        self.open_nodes[-1][1].append(replace(node, children=tuple(children)))

    def handle_data(self, data: str) -> None:
        self.open_nodes[-1][1].append(data)
