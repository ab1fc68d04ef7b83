"""The command palette: type a few letters of any command."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from ui.kit.commands import Commands
from ui.kit.widgets import Entry, column


class Palette(QFrame):
    def __init__(self, window: QWidget, commands: Commands) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setProperty("role", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._all = [action for action in commands if action.isEnabled()]
        self._found: list[QAction] = []
        self._entry = Entry("Command", "roll", "Type a command")
        self._list = QListWidget()
        self._list.setObjectName("palette")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self._entry, self._list, margins=(10, 10)))
        self._entry.textChanged.connect(self._filter)
        self._entry.returnPressed.connect(self._run)
        self._list.itemClicked.connect(self._run)
        self._filter("")
        self.resize(420, 360)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        self.show()
        self._entry.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self._found:
            self._list.setCurrentRow((self._list.currentRow() + step) % len(self._found))
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        self._found = [a for a in self._all if all(word in a.text().casefold() for word in words)]
        self._found.sort(
            key=lambda action: not action.text().casefold().startswith(text.casefold())
        )
        self._list.clear()
        for action in self._found:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self._list.addItem(f"{action.text()}   ({keys})" if keys else action.text())
        self._list.setCurrentRow(0)

    def _run(self) -> None:
        if self._found:
            self.close()
            self._found[self._list.currentRow()].trigger()
