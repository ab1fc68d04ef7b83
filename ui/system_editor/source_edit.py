"""A system file's text, coloured, with the lines of its mistakes marked."""

import re
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from rules.loading.lines import Mistake
from ui.kit import theme
from ui.kit.keys import ENTER

_GUTTER = 34
_COLORS = {"comment": theme.FAINT, "table": theme.ACCENT, "text": theme.GOOD}
_PARTS = re.compile(
    r"""(?P<comment>#.*)|(?P<table>^\[.*?\]+)|(?P<text>"(?:\\.|[^"\\])*"|'[^']*')"""
)


def index_of(text: str, position: int) -> int:
    """Return a position of Qt's as an index into a text. Qt counts an emoji as two."""
    return len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))


def _position_of(text: str, index: int) -> int:
    return len(text[:index].encode("utf-16-le")) // 2


def _shared_start(one: str, other: str) -> int:
    """Return how many characters two texts start alike with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for found in _PARTS.finditer(text):
            self.setFormat(found.start(), len(found[0]), QColor(_COLORS[found.lastgroup or ""]))
        for found in re.finditer(r"@[\w.]+", text):
            self.setFormat(found.start(), len(found[0]), QColor(theme.SIDES["party"]))


class _LineNumbers(QWidget):
    def __init__(self, edit: QPlainTextEdit) -> None:
        super().__init__(edit)
        self._edit = edit
        edit.setViewportMargins(_GUTTER, 0, 0, 0)
        edit.updateRequest.connect(self._fit_to_editor)
        edit.cursorPositionChanged.connect(self.update)

    def _fit_to_editor(self) -> None:
        view = self._edit.viewport().geometry()
        self.setGeometry(view.x() - _GUTTER, view.y(), _GUTTER - 4, view.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        edit = self._edit
        block = self._edit.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(edit.font())
            while block.isValid():
                top = edit.cursorRect(QTextCursor(block)).y()
                if top >= self.height():
                    break
                line = self.rect().translated(0, top)
                is_current = block == edit.textCursor().block()
                painter.setPen(QColor(theme.ACCENT if is_current else theme.FAINT))
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()


class SourceEdit(QPlainTextEdit):
    """An editor for TOML, with colours, line numbers from 1, and automatic indentation."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The system file")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.setFont(font)
        self.setTabChangesFocus(True)
        _LineNumbers(self)
        self._highlighter = _Highlighter(self.document())

    def go_to(self, line: int) -> None:
        self.show_line(line)
        self.setFocus()

    def show_line(self, line: int) -> None:
        """Put the cursor on a line in the middle of the view, without taking the keyboard."""
        self.setTextCursor(self._cursor_at(line))
        self.centerCursor()

    @property
    def selection(self) -> tuple[int, int]:
        """Where the selection starts and ends in the plain text, or else the cursor, twice."""
        text, cursor = self.toPlainText(), self.textCursor()
        return index_of(text, cursor.selectionStart()), index_of(text, cursor.selectionEnd())

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor_over(start, end))

    def change_to(self, text: str) -> None:
        """Make this the text, in one step that Ctrl+Z takes back."""
        old = self.toPlainText()
        if text == old:
            return
        same_start = _shared_start(old, text)
        same_end = _shared_start(old[same_start:][::-1], text[same_start:][::-1])
        cursor = self._cursor_over(same_start, len(old) - same_end)
        cursor.beginEditBlock()
        cursor.insertText(text[same_start : len(text) - same_end])
        cursor.endEditBlock()

    def mark(self, found: Iterable[Mistake]) -> None:
        """Tint the lines of these mistakes red and of these warnings amber, and no others."""
        marks = []
        for each in sorted(found, key=lambda each: not each.is_warning):
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(each.line)
            mark.format.setBackground(QColor("#382f1b" if each.is_warning else "#4a2426"))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = self.textCursor().block().text()[: self.textCursor().positionInBlock()]
        super().keyPressEvent(event)
        if event.key() in ENTER:
            self.insertPlainText(line[: len(line) - len(line.lstrip())])

    def _cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(line, self.blockCount()) - 1))

    def _cursor_over(self, start: int, end: int) -> QTextCursor:
        text = self.toPlainText()
        cursor = QTextCursor(self.document())
        cursor.setPosition(_position_of(text, start))
        cursor.setPosition(_position_of(text, end), QTextCursor.MoveMode.KeepAnchor)
        return cursor
