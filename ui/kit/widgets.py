"""Widgets that show a user's text as typed. Qt would guess at HTML and take & for a shortcut."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ui.kit import theme

W = TypeVar("W", bound=QWidget)
LayoutPart = QWidget | QLayout | None  # None is a stretch


def tip(text: str) -> str:
    """Return a tooltip that shows `text` as it is, and not as HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def no_mnemonic(text: str) -> str:
    """Escape text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def window_title(text: str) -> str:
    """Escape text for a window's title, where [*] would mark unsaved changes."""
    return text.replace("[*]", "[*][*]")


def styled(widget: W, role: str) -> W:
    """Give a widget one of the style sheet's roles, and return it."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


class Label(QLabel):
    """A plain-text label. Unless it wraps, it ends in … rather than widen its pane."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)

    def say(self, text: str) -> None:
        """Set the text, and hide the label while that is empty."""
        self.setText(text)
        self.setHidden(not text)

    def minimumSizeHint(self) -> QSize:
        return QSize(10, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        metrics = self.fontMetrics()
        lines = self.text().split("\n")
        if self.wordWrap() or max(map(metrics.horizontalAdvance, lines)) <= room.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            cut = (metrics.elidedText(x, Qt.TextElideMode.ElideRight, room.width()) for x in lines)
            painter.drawText(room, self.alignment(), "\n".join(cut))


class LineEntry(QLineEdit):
    """A line that reports only real edits, and leaves undo to the campaign until it has one."""

    committed = Signal(str)
    escaped = Signal()
    focus_changed = Signal()

    def __init__(self, name: str, role: str = "", placeholder: str = "") -> None:
        super().__init__()
        self._shown = ""
        self._just_focused = False
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setPlaceholderText(placeholder)
        self.editingFinished.connect(self.commit)

    def display(self, text: str) -> None:
        """Show a stored value, but never over what a person is typing."""
        self._shown = text
        if not (self.isModified() and self.hasFocus()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def commit(self) -> None:
        """Emit `committed` if the text has been edited since it was last committed."""
        if self.isModified():
            self.setModified(False)
            self.committed.emit(self.text())

    def event(self, event: QEvent) -> bool:
        """Let undo and redo through to the window while there is no edit here to undo."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) or event.matches(keys.Redo)) and not self.isModified():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            self.escaped.emit()
        super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._just_focused = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        # The first click selects all, so that typing -7 replaces the number under it.
        if self._just_focused and not self.hasSelectedText():
            self.selectAll()
        self._just_focused = False


def button(text: str, run: Callable[[], object], role: str = "", hint: str = "") -> QPushButton:
    """Return a push button that calls `run`. `role` styles it, and `hint` is its tooltip."""
    result = QPushButton(no_mnemonic(text))
    result.setProperty("role", role)
    result.setToolTip(tip(hint))
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard where it was
    result.clicked.connect(lambda: run())
    return result


def icon_button(name: str, hint: str, run: Callable[[], object] | QMenu) -> QToolButton:
    """Return a flat button with the icon `name`, which calls a function or opens a menu."""
    result = QToolButton()
    result.setIcon(theme.icon(name))
    result.setProperty("role", "flat")
    result.setToolTip(tip(hint))
    result.setAccessibleName(hint)
    if isinstance(run, QMenu):
        result.setMenu(run)
        result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        result.clicked.connect(lambda: run())
    return result


def passing_menu(parent: QWidget) -> QMenu:
    """Return a menu that deletes itself when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def _fill(
    layout: QBoxLayout, parts: tuple[LayoutPart, ...], spacing: int, margins: tuple[int, int]
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: LayoutPart, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    """Return the parts laid out from left to right. None is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, margins)
    return layout


def column(*parts: LayoutPart, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    """Return the parts laid out from top to bottom. None is a stretch."""
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, margins)
    return layout


def framed(layout: QLayout, role: str = "") -> QFrame:
    """Return a widget that holds a layout."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def growing(widget: W) -> W:
    """Make a widget take the width that is left, whatever its text would like, and return it."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    policy.setHorizontalStretch(1)
    widget.setSizePolicy(policy)
    return widget


def scrolled(layout: QLayout) -> QScrollArea:
    """Return a widget that holds a layout, and scrolls it up and down."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(growing(framed(layout)))
    return area


def empty(layout: QLayout) -> None:
    """Remove everything from a layout, and delete its widgets.

    They are deleted later, because a widget may be clearing itself from its own signal.
    """
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def clear_menu(menu: QMenu) -> None:
    """Empty a menu and delete its submenus, which Qt's `clear` leaves behind."""
    for part in menu.findChildren(QMenu):
        part.deleteLater()
    menu.clear()
