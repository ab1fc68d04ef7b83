"""The palette: type a few letters of any command, or of anything in the campaign."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from heapq import nsmallest

import msgspec
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ui.kit import theme
from ui.kit.widgets import LineEntry, column
from vtt.queries.notes import searchable

_MOST_SHOWN = 200
_WORD = re.compile(r"\w+")


class PaletteEntry(msgspec.Struct, frozen=True):
    """One thing that the palette can find and open."""

    name: str
    kind: str  # what it is, or for a command its key
    open: Callable[[], object]
    text: str = ""  # searched too


class Palette(QFrame):
    """A popup that lists what matches the typed words. It shows itself when made."""

    def __init__(self, window: QWidget, entries: Iterable[PaletteEntry]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setProperty("role", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._all = [
            (each.name.casefold(), searchable(each.text), each.kind.casefold(), each)
            for each in entries
        ]
        self.found: list[PaletteEntry] = []
        self._entry = LineEntry("Find", "roll", "A command, scene, character or note")
        self._list = QTreeWidget()
        self._list.setObjectName("palette")
        self._list.setAccessibleName("What was found")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setColumnCount(2)
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, 140)
        self.setLayout(column(self._entry, self._list, margins=(10, 10)))
        self._entry.textChanged.connect(self._filter)
        self._entry.returnPressed.connect(self._run)
        self._list.itemClicked.connect(self._run)
        self._filter("")
        self.resize(480, 380)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        self.show()
        self._entry.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self.found:
            self._go_to((self._list.currentIndex().row() + step) % len(self.found))
        else:
            super().keyPressEvent(event)

    def _go_to(self, place: int) -> None:
        self._list.setCurrentIndex(self._list.model().index(place, 0))

    def _filter(self, text: str) -> None:
        """List what has all the words: the best match first."""
        rank = partial(_rank, text.strip().casefold(), _spaced(text))
        matching = self._all
        for word in text.casefold().split():
            # A kind or a key is matched from a word's start, or "turn" would find Return.
            starts = re.compile(rf"(?<!\w){re.escape(word)}").search
            matching = [
                row for row in matching if word in row[0] or word in row[1] or starts(row[2])
            ]
        self.found = nsmallest(_MOST_SHOWN, (entry for *_, entry in matching), key=rank)
        self._list.clear()
        for each in self.found:
            item = QTreeWidgetItem(self._list, [each.name, each.kind])
            item.setFont(1, theme.font(12))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if not self.found:
            QTreeWidgetItem(self._list, ["Nothing found"]).setDisabled(True)
        self._go_to(0)

    def _run(self) -> None:
        if self.found:
            self.close()
            self.found[self._list.currentIndex().row()].open()


def _spaced(text: str) -> str:
    """Return a text's words, each between spaces, without case or marks such as a command's …"""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _rank(typed: str, spaced: str, entry: PaletteEntry) -> tuple[bool, ...]:
    """Return an entry's place among those found: the lower, the better its name matches."""
    if not typed:
        return ()
    name = _spaced(entry.name)
    words = spaced.split()
    matches = (
        entry.name.casefold() == typed,
        name == spaced,
        name.startswith(spaced),  # "rest" puts "Rest the party" before "Restore a backup"
        name.startswith(spaced.rstrip()),
        all(f" {word}" in name for word in words),
        all(word in name for word in words),
    )
    return tuple(not each for each in matches)
