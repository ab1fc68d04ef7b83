"""The log as a list, newest first, read from the campaign a page at a time."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    Qt,
)
from PySide6.QtWidgets import QListView

from ui.kit.cards import Index
from ui.kit.widgets import tip
from vtt.campaign.campaign import Campaign
from vtt.queries.nights import night_title, tonight
from vtt.records.log import LogEntry
from vtt.text.durations import show_clock

_PAGE = 40
_ROOT = QModelIndex()
_SOURCES = {
    "table": "real dice",
    "both": "partly real dice",
    "corrected": "corrected",
    "program": "rolled here",
}


def footnote(entry: LogEntry) -> str:
    """Return the small print under an entry: whether it stands, whose dice it used, its secrecy."""
    notes = []
    if entry.undone:
        notes.append("undone")
    if entry.corrected:
        notes.append("replaced")
    notes += [words for by, words in _SOURCES.items() if any(line.by == by for line in entry.lines)]
    if entry.replay is not None and entry.replay.answers and not entry.public:
        notes.append("secret")
    return " · ".join(notes)


class LogModel(QAbstractListModel):
    """The log entries that have been read so far, for a list view."""

    def __init__(self, campaign: Campaign, parent: QListView) -> None:
        super().__init__(parent)
        self._campaign = campaign
        self.narrow([], 0)

    def narrow(self, words: list[str], night: int) -> None:
        """List only entries with all of these words, from one game night or, for 0, from all."""
        self.beginResetModel()
        self._filter: dict[str, Any] = {"words": tuple(words[:20])}
        if night:
            self._filter["night"] = night
        self.entries = list(self._campaign.newest(LogEntry, _PAGE, **self._filter))
        self._may_have_older = len(self.entries) == _PAGE
        self.endResetModel()

    def night_over(self, place: int) -> str:
        """Return the heading over an entry if it is the last of an earlier night, or else ""."""
        night = self.entries[place].night
        later = self.entries[place - 1].night if place else tonight(self._campaign)
        return night_title(self._campaign, night) if night != later else ""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return "\n".join(
                filter(None, [entry.title, *(line.text for line in entry.lines), footnote(entry)])
            )
        return tip(show_clock(entry.clock)) if role == Qt.ItemDataRole.ToolTipRole else None

    def canFetchMore(self, parent: Index) -> bool:
        return self._may_have_older

    def fetchMore(self, parent: Index) -> None:
        older = self._next_page()
        self._may_have_older = len(older) == _PAGE
        if older:
            self.beginInsertRows(_ROOT, len(self.entries), len(self.entries) + len(older) - 1)
            self.entries += older
            self.endInsertRows()

    def update(self, entry_ids: set[int], keeps_older: bool = False) -> None:
        """Read these entries again, and put those that are new and sought at the top.

        Unless it `keeps_older` ones, it goes back to one page.
        """
        newest = self.entries[0].id if self.entries else 0
        self.layoutAboutToBeChanged.emit()
        self.entries = [
            self._campaign.get(LogEntry, each.id) if each.id in entry_ids else each
            for each in self.entries
        ]
        self.layoutChanged.emit()
        latest = self._campaign.newest(LogEntry, len(entry_ids), **self._filter)
        new = [each for each in latest if each.id > newest]
        if new:
            self.beginInsertRows(_ROOT, 0, len(new) - 1)
            self.entries[:0] = new
            self.endInsertRows()
            # Or each roll of a long evening would cost more to lay out.
            if len(self.entries) > _PAGE and not keeps_older:
                self.beginRemoveRows(_ROOT, _PAGE, len(self.entries) - 1)
                del self.entries[_PAGE:]
                self._may_have_older = True
                self.endRemoveRows()

    def _next_page(self) -> tuple[LogEntry, ...]:
        last = self.entries[-1].id if self.entries else 0
        return self._campaign.newest(LogEntry, _PAGE, last, **self._filter)
