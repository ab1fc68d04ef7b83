"""The list of notes and their folders."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListWidgetItem

from rules.numbers import plural
from ui.kit import mime
from ui.kit.cards import CardList
from ui.kit.keys import ENTER
from vtt.queries.note_listing import Listing


class NoteShelf(CardList):
    """Cards for folders, and then for notes. A folder's card has an id below zero."""

    opened = Signal()  # the chosen card was clicked, or Enter was pressed on it

    def __init__(self) -> None:
        super().__init__("Notes", mime.NOTE)
        self._folders: list[str] = []
        self._is_second_click = False
        self.itemClicked.connect(self._open_clicked)

    @property
    def chosen_folder(self) -> str:
        """The name of the folder whose card is current, or nothing if a note's is."""
        place = self.currentRow()
        return self._folders[place] if 0 <= place < len(self._folders) else ""

    def choose_folder(self, name: str) -> None:
        if name in self._folders:
            self.setCurrentRow(self._folders.index(name))

    def show_listing(self, listing: Listing) -> None:
        self._folders = [name for name, _ in listing.folders]
        cards = [
            (-place, f"{name} /", f"Folder of {plural(count, 'note')}")
            for place, (name, count) in enumerate(listing.folders, 1)
        ]
        self.fill(cards + listing.notes)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        is_folder = self.row(items[0]) < len(self._folders)
        return QMimeData() if is_folder else super().mimeData(items)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_second_click = False
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore it: the first click has opened a folder, and put another card in its place."""
        self._is_second_click = True

    def _open_clicked(self) -> None:
        if not self._is_second_click:
            self.opened.emit()
