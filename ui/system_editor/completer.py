"""The list of names that opens under an @ as a formula is typed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTreeWidget, QTreeWidgetItem

from rules.editing.completion import Name, half_typed
from ui.kit import theme
from ui.kit.keys import ENTER, is_key
from ui.system_editor.source_edit import index_of

_MOST_ROWS = 8
_WIDTH = 360
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Completer(QObject):
    """Offers names in a line or a text. The keyboard stays there, so typing narrows the list.

    `names` is given the parts of the reference that has been typed so far.
    """

    def __init__(
        self, edit: QLineEdit | QPlainTextEdit, names: Callable[[list[str]], list[Name]]
    ) -> None:
        super().__init__(edit)
        self._edit = edit
        self._names = names
        self._offered: list[Name] = []
        self.list = QTreeWidget(edit, columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Names")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet(f"QTreeView {{ border-color: {theme.FAINT} }}")
        self.list.hide()
        self.list.itemClicked.connect(self._take)
        edit.installEventFilter(self)
        edit.cursorPositionChanged.connect(self.list.hide)
        if isinstance(edit, QPlainTextEdit):
            edit.verticalScrollBar().valueChanged.connect(self.list.hide)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            # The trial borrows the keyboard for a moment whenever it is built again.
            QTimer.singleShot(0, self, self._hide_if_left)
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        key = Qt.Key(event.key())
        if self.list.isVisible() and self._steer(key):
            return True
        if is_key(event, "Ctrl+Space"):
            self._offer()
            return True
        is_erasing = key == Qt.Key.Key_Backspace and self.list.isVisible()
        if is_erasing or event.text() in ("@", ".", "_") or event.text().isalnum():
            self._edit.keyPressEvent(event)
            self._offer()
            return True
        return False

    def _hide_if_left(self) -> None:
        if not self._edit.hasFocus():
            self.list.hide()

    def _steer(self, key: Qt.Key) -> bool:
        """Do what a key does to the open list. Return whether it does anything."""
        if key in _STEPS:
            self._mark((self.list.currentIndex().row() + _STEPS[key]) % len(self._offered))
        elif key in (*ENTER, Qt.Key.Key_Tab):
            self._take()
        elif key == Qt.Key.Key_Escape:
            self.list.hide()
        else:
            return False
        return True

    def _typed(self) -> list[str] | None:
        edit = self._edit
        if isinstance(edit, QLineEdit):
            line, place = edit.text(), edit.cursorPosition()
        else:
            line, place = edit.textCursor().block().text(), edit.textCursor().positionInBlock()
        return half_typed(line[: index_of(line, place)])

    def _offer(self) -> None:
        typed = self._typed()
        self._offered = self._names(typed) if typed else []
        self.list.clear()
        if not self._offered:
            self.list.hide()
            return
        for name in self._offered:
            item = QTreeWidgetItem(self.list, [name.key, name.label])
            item.setForeground(0, QColor(theme.SIDES["party"]))
            item.setForeground(1, QColor(theme.MUTED))
        self._show_at_cursor()
        self._mark(0)

    def _mark(self, place: int) -> None:
        self.list.setCurrentIndex(self.list.model().index(place, 0))

    def _show_at_cursor(self) -> None:
        edit = self._edit
        window = edit.window()
        self.list.setParent(window)  # so that it can reach beyond the edit
        self.list.show()
        self.list.raise_()
        self.list.resizeColumnToContents(0)
        height = min(len(self._offered), _MOST_ROWS) * self.list.sizeHintForRow(0) + 10
        cursor = edit.cursorRect()
        inner = edit if isinstance(edit, QLineEdit) else edit.viewport()
        cursor.translate(inner.mapTo(window, QPoint()))
        top = cursor.bottom() + 4
        if top + height > window.height():
            top = max(0, cursor.top() - height - 4)
        left = max(0, min(cursor.left() - 16, window.width() - _WIDTH))
        self.list.setGeometry(left, top, _WIDTH, height)

    def _take(self) -> None:
        """Put the marked name in place of the half-typed one."""
        name = self._offered[self.list.currentIndex().row()]
        typed = self._typed() or [""]
        is_never_alone = len(typed) == 1 and name.key in ("rule", "table", "shared", "owner")
        text = name.key + "." * is_never_alone
        edit = self._edit
        if isinstance(edit, QLineEdit):
            edit.cursorBackward(True, len(typed[-1]))
            edit.insert(text)
        else:
            cursor = edit.textCursor()
            cursor.setPosition(cursor.position() - len(typed[-1]), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(text)
        self.list.hide()
        if is_never_alone:
            self._offer()
