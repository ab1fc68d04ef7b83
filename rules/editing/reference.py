"""The reference of system files, which comes with the program, and which key each part is about.

A page is Markdown. A heading with keys in backticks, such as `fields.KEY.max` or the step's
`each.until`, starts the entry about those keys.
"""

import re
from dataclasses import dataclass
from pathlib import Path as FilePath

from markdown_it import MarkdownIt

import resources
from rules.loading.spans import Path, path_at, plain_value, spans_of

FOLDER = FilePath(resources.__file__).parent / "reference"
_READING_ORDER = (
    "game",
    "formulas",
    "fields",
    "conditions",
    "turns",
    "actions",
    "steps",
    "between-fights",
    "library",
    "imports",
)
_WORD = re.compile(r"@\w+|\b\w++\(")
_FIELD_TABLES = ("fields", "house_rules", "params")  # whatever is in these has a field's keys


@dataclass(frozen=True)
class Entry:
    """A heading of the reference, and what stands under it as far as the next."""

    page: str  # its file's name
    level: int  # 1 for the page's title
    title: str
    keys: tuple[str, ...]
    markdown: str  # with the heading

    @property
    def anchor(self) -> str:
        """The name by which a link leads here, as on GitHub."""
        return re.sub(r"[^\w\- ]", "", self.title.lower()).replace(" ", "-")


class Reference:
    """All the entries of the pages in a folder."""

    def __init__(self, folder: FilePath) -> None:
        order = {name: place for place, name in enumerate(_READING_ORDER)}
        pages = sorted(folder.glob("*.md"), key=lambda page: (order.get(page.stem, 99), page))
        self.entries = [entry for page in pages for entry in _entries_of(page)]

    @property
    def base_game(self) -> str:
        """The game to which every other example is an addition."""
        entry = self._entry_of(["id"])
        tokens = MarkdownIt().parse(entry.markdown if entry else "")
        return next((each.content for each in tokens if each.info == "toml"), "")

    def search(self, words: str) -> list[Entry]:
        """Return the entries that have all these words, with those that are so titled first."""
        wanted = words.casefold().split()

        def distance(entry: Entry) -> tuple[bool, int]:
            is_key = any(wanted in ([key], key.split(".")[-1:]) for key in entry.keys)
            return not is_key, sum(word not in entry.title.casefold() for word in wanted)

        found = (e for e in self.entries if all(word in e.markdown.casefold() for word in wanted))
        return sorted(found, key=distance)

    def linked(self, page: str, anchor: str) -> Entry | None:
        """Return the entry that a link leads to, or else the start of its page."""
        entries = [each for each in self.entries if each.page == page]
        return next((each for each in entries if each.anchor == anchor), next(iter(entries), None))

    def at_cursor(self, text: str, position: int) -> Entry | None:
        """Return the entry about the function or @name, or else the key, at a place in a file."""
        word = _word_at(text, position)
        for entry in self.entries:
            if entry.page == "formulas.md" and word in entry.keys:
                return entry
        spans = spans_of(text)
        path = path_at(spans, position)
        for span in reversed(spans):  # the innermost step that it is in
            if span.path[-1] == "do" and path[: len(span.path) - 1] == span.path[:-1]:
                keys = path[len(span.path) - 1 :]
                if about_step := self._about_step(plain_value(text, span), keys):
                    return about_step
        return self.about(path)

    def about(self, path: Path) -> Entry | None:
        """Return the entry about a key, or else about the nearest table around it."""
        keys = [each for each in path if isinstance(each, str)]
        for length in range(len(keys), 0, -1):
            part = keys[:length]
            as_field = [
                ["fields", *part[n + 1 :]] for n in range(length) if part[n] in _FIELD_TABLES
            ]
            for each in (part, *(each for each in reversed(as_field) if len(each) == 3)):
                if entry := self._entry_of(each):
                    return entry
        return self._entry_of([*keys[:1], "KEY"]) if keys else None

    def _about_step(self, kind: str, path: Path) -> Entry | None:
        keys = [kind, *(each for each in path if isinstance(each, str))]
        steps_keys = [keys[:length] for length in range(len(keys), 1, -1)]
        if keys[1:] == ["do"]:
            steps_keys = []  # it asks what this kind of step does
        found = (self._entry_of(each, "steps.md") for each in (*steps_keys, [kind]))
        return next(filter(None, found), None)

    def _entry_of(self, keys: list[str], page: str = "") -> Entry | None:
        for entry in self.entries:
            is_on_page = (
                entry.page == page if page else entry.page not in ("steps.md", "formulas.md")
            )
            if is_on_page and any(_matches(each.split("."), keys) for each in entry.keys):
                return entry
        return None


def _matches(pattern: list[str], keys: list[str]) -> bool:
    """Return whether a heading's key is this one. A part in capitals stands for any."""
    return len(pattern) == len(keys) and all(
        wanted == key or wanted.isupper() for wanted, key in zip(pattern, keys, strict=True)
    )


def _word_at(text: str, position: int) -> str:
    """Return the function or the @name at a position, as a heading has it: floor() or @actor."""
    for found in _WORD.finditer(text, text.rfind("\n", 0, position) + 1):
        if found.end() >= position:
            return found[0].replace("(", "()") if found.start() <= position else ""
    return ""


def _entries_of(page: FilePath) -> list[Entry]:
    text = page.read_text(encoding="utf-8")
    lines = text.split("\n")
    tokens = MarkdownIt().parse(text)
    headings = [
        (token.map[0], int(token.tag[1]), tokens[place + 1].content)
        for place, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]
    ends = [*(start for start, _, _ in headings), len(lines)][1:]
    return [
        Entry(
            page.name,
            level,
            title.replace("`", ""),
            tuple(re.findall("`([^`]+)`", title)),
            "\n".join(lines[start:end]),
        )
        for (start, level, title), end in zip(headings, ends, strict=True)
    ]
