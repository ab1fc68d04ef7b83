"""Finds every text that a window shows only in part, by walking its real widgets."""

from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QTabBar,
    QWidget,
)


def cut_texts(window):
    shown = [each for each in window.findChildren(QWidget) if each.isVisible()]
    lists = [each for each in (window, *shown) if isinstance(each, QAbstractItemView)]
    return {text for each in shown for text in _cut_in(each)} | _cut_in_painting(lists)


def _cut_in(widget):
    width = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, QLabel) and widget.text():
        room = widget.contentsRect()
        if widget.wordWrap():
            fits = widget.heightForWidth(widget.width()) <= widget.height()
        else:
            fits = widget.sizeHint().width() <= widget.width() or (
                widget.indent() <= 0 and max(map(width, widget.text().split("\n"))) <= room.width()
            )
        if not fits:
            yield widget.text()
    elif isinstance(widget, QPushButton | QCheckBox) and widget.text():
        needed = widget.sizeHint().width()
        if isinstance(widget, QPushButton) and not widget.menu():  # its padding may give way
            needed = min(needed, max(map(width, widget.text().split("\n"))) + 6)
        if needed > widget.width():
            yield widget.text()
    elif isinstance(widget, QLineEdit):
        text = widget.text() or widget.placeholderText()
        if width(text) > widget.width() - 6:
            yield text
    elif isinstance(widget, QComboBox):
        if width(widget.currentText()) > widget.width() - 24:
            yield widget.currentText()
    elif isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width():
        yield " | ".join(map(widget.tabText, range(widget.count())))


def _cut_in_painting(lists):
    """The rows of lists are painted, and are no widgets."""
    cut = set()

    class Watching(QFontMetrics):
        def elidedText(self, text, mode=Qt.TextElideMode.ElideRight, width=0):
            shown = super().elidedText(text, mode, width)
            if shown != text:
                cut.add(text)
            return shown

    with patch("ui.kit.cards.QFontMetrics", Watching):
        for each in lists:
            each.grab()
    return cut
