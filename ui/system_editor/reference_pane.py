"""The reference of system files, to be searched and read beside the text."""

import html
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QWidget,
)

from rules.editing.reference import Entry, Reference
from ui.kit import theme
from ui.kit.widgets import column, row, tip
from vtt.text.key_names import native_keys

_COPY, _ADD = "copy", "add"  # the schemes of the links under an example
_STYLE = f"""
code {{ color: {theme.SIDES["party"]} }}
h3 code, h3 {{ color: {theme.ACCENT} }}
h2, h3 {{ margin-top: 18px }}
pre {{ white-space: pre-wrap; font-size: 12px; margin: 0 }}
td, th {{ padding: 3px 6px }}
"""


def _short_title(entry: Entry) -> str:
    """Return a title that fits the list: fields.min, max for fields.KEY.min, fields.KEY.max."""
    if not entry.keys:
        return entry.title
    first, *others = (key.replace(".KEY", "") for key in entry.keys)
    return ", ".join([".".join(first.split(".")[-2:]), *(key.split(".")[-1] for key in others)])


class ReferencePane(QWidget):
    """A search line, the entries that it finds, and the page of the one that is picked."""

    said = Signal(str)
    example_wanted = Signal(str)
    left = Signal()

    def __init__(self, reference: Reference) -> None:
        super().__init__()
        self._reference = reference
        self.entry: Entry | None = None
        self._listed: list[Entry] = []
        self._examples: list[str] = []  # of the page that is shown
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
        self._markdown.add_render_rule("fence", lambda _, *rest: self._example_html(*rest))
        self.search = QLineEdit(placeholderText="Search the reference", clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.found = QListWidget()
        self.found.setAccessibleName("Entries")
        self.found.setFixedWidth(180)
        self.found.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = QTextBrowser(openLinks=False)
        self.page.document().setDefaultStyleSheet(_STYLE)
        self.setLayout(column(self.search, row(self.found, self.page), margins=(0, 4)))
        self.search.textChanged.connect(self._search)
        self.found.currentRowChanged.connect(self._pick)
        self.page.anchorClicked.connect(self._follow)
        self._search("")

    def open_at(self, text: str, position: int) -> None:
        """Show the entry about a place in a system file, ready to search for another."""
        self._open(self._reference.at_cursor(text, position))
        self.search.setFocus()
        self.search.selectAll()

    def _open(self, entry: Entry | None) -> None:
        """Show an entry among its neighbours, or with None stay where the reader was."""
        if entry:
            self.search.clear()
            self.found.setCurrentRow(self._listed.index(entry))
            self.found.scrollToItem(
                self.found.currentItem(), QListWidget.ScrollHint.PositionAtCenter
            )
            self._show(entry)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.found.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, words: str) -> None:
        self.found.clear()
        self._listed = self._reference.search(words)
        for entry in self._listed:
            item = QListWidgetItem(_short_title(entry), self.found)
            item.setToolTip(tip(entry.title))
            item.setFont(theme.font(12, bold=entry.level < 3))
            if entry.level == 1:
                item.setForeground(self.palette().link())
        if self._listed:
            self.found.setCurrentRow(0)
        else:
            self.entry = None
            self.page.setPlainText("Nothing in the reference has those words.")

    def _pick(self, place: int) -> None:
        if place >= 0:
            self._show(self._listed[place])

    def _show(self, entry: Entry) -> None:
        if self.entry is None or self.entry.page != entry.page:
            self._examples = []
            self.page.setHtml(
                "".join(
                    self._markdown.render(each.markdown).replace(">", f'><a name="{n}"></a>', 1)
                    for n, each in enumerate(self._reference.entries)
                    if each.page == entry.page
                )
            )
        self.entry = entry
        self.page.scrollToAnchor(str(self._reference.entries.index(entry)))

    def _example_html(self, tokens: Sequence[Token], place: int, *_: Any) -> str:
        example = tokens[place].content
        is_toml = tokens[place].info.strip() == "toml"
        color = theme.GOOD if is_toml else theme.MUTED
        rows = (
            f'<tr><td><pre style="color: {color}">{html.escape(example.rstrip())}</pre></td></tr>'
        )
        if is_toml:
            number = len(self._examples)
            self._examples.append(example)
            links = f'<a href="{_COPY}:{number}">Copy</a>'
            with suppress(tomllib.TOMLDecodeError):  # part of a line can only be copied
                tomllib.loads(example)
                links += f' &nbsp; <a href="{_ADD}:{number}">Add to my game</a>'
            rows += f'<tr><td align="right">{links}</td></tr>'
        return f'<table width="100%" bgcolor="{theme.INK}" cellspacing="0">{rows}</table>'

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == _COPY:
            QApplication.clipboard().setText(self._examples[int(link.path())])
            self.said.emit(native_keys("The example is copied. Ctrl+V puts it into the text."))
        elif link.scheme() == _ADD:
            self.example_wanted.emit(self._examples[int(link.path())])
        elif self.entry:
            entry = self._reference.linked(link.fileName() or self.entry.page, link.fragment())
            if entry is None:
                self.said.emit(f"That page is not in the program: {link.toString()}")
            self._open(entry)
