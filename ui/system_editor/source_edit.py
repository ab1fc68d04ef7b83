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

from ui.kit import theme
from ui.kit.keys import ENTER

_GUTTER = 34
_COLORS = {"comment": theme.FAINT, "table": theme.ACCENT, "text": theme.GOOD}
_PARTS = re.compile(
    r"""(?P<comment>#.*)|(?P<table>^\[.*?\]+)|(?P<text>"(?:\\.|[^"\\])*"|'[^']*')"""
)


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

    def _fit_to_editor(self) -> None:
        view = self._edit.viewport().geometry()
        self.setGeometry(view.x() - _GUTTER, view.y(), _GUTTER - 4, view.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        edit = self._edit
        block = self._edit.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.FAINT))
            painter.setFont(edit.font())
            while block.isValid():
                top = edit.cursorRect(QTextCursor(block)).y()
                if top >= self.height():
                    break
                line = self.rect().translated(0, top)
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
        self.setTextCursor(self._cursor_at(line))
        self.centerCursor()
        self.setFocus()

    def mark(self, lines: Iterable[int]) -> None:
        """Tint these lines red, and no others."""
        marks = []
        for line in lines:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(line)
            mark.format.setBackground(QColor("#4a2426"))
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
