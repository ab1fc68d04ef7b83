"""Where a note's Markdown is typed. Names complete after [[, and pictures can be pasted."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from ui.canvas.drops import files_in
from ui.kit import mime
from ui.kit.keys import ENTER


class LinkingEdit(QPlainTextEdit):
    """A text box that completes a name after [[, from those that `names` gives."""

    def __init__(self, name: str, names: Callable[[], list[str]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self._names = names
        self._listed = QStringListModel(self)
        completer = QCompleter(self._listed, self)
        self._completer = completer
        completer.setWidget(self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.activated.connect(self._complete)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        assert popup is not None
        if event.key() == Qt.Key.Key_Escape or (popup.isVisible() and event.key() in ENTER):
            event.ignore()
            return
        super().keyPressEvent(event)
        if (typed := self._partial_name()) is None:
            popup.hide()
        elif event.text():
            if not popup.isVisible():
                self._listed.setStringList(self._names())
            self._completer.setCompletionPrefix(typed)
            self._completer.complete(self.cursorRect().adjusted(0, 0, 200, 0))
            popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _partial_name(self) -> str | None:
        """Return the name typed so far, if the cursor is in a link that is still open."""
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        found = re.search(r"\[\[([^\[\]]{0,40})$", cursor.selectedText())
        return found[1] if found else None

    def _complete(self, name: str) -> None:
        for _ in self._partial_name() or "":
            self.textCursor().deletePreviousChar()
        self.insertPlainText(f"{name}]]")


class NoteEditor(LinkingEdit):
    """The text box for a note, which also takes pasted and dropped pictures."""

    left = Signal()  # it has lost the focus
    picture_given = Signal(object)  # a path, or a PNG's bytes

    def __init__(self, names: Callable[[], list[str]]) -> None:
        super().__init__("The note’s text", names)
        self.setProperty(mime.TAKES, "pictures")
        self.setPlaceholderText(
            "# A heading, **bold**, - a list\n\n[[A note, character, scene or table]]\n\n"
            "2d6+1 rolls when clicked\n\n%%For you alone%%\n\nPaste or drop a picture"
        )

    def wrap(self, before: str, after: str) -> None:
        """Put marks around the selection, and leave the cursor before the closing one."""
        cursor = self.textCursor()
        cursor.insertText(f"{before}{cursor.selectedText()}{after}")
        cursor.setPosition(cursor.position() - len(after))
        self.setTextCursor(cursor)
        self.setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        given: list[Path | bytes] = [*files_in(source)]
        if not given and source.hasImage() and not source.hasText():
            buffer = QBuffer()
            QImage(source.imageData()).save(buffer, "PNG")  # type: ignore[call-overload]
            given = [bytes(buffer.data().data())]
        for each in given:
            self.picture_given.emit(each)
        if not given:
            super().insertFromMimeData(source)
