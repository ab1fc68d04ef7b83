"""The palette: type a few letters of any command, or of anything in the campaign."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.widgets import LineEntry, column

_SHOWN = 200


@dataclass(frozen=True)
class PaletteEntry:
    name: str
    kind: str  # or a command's key
    open: Callable[[], object]
    text: str = ""  # searched too


def command_finds(commands: Commands) -> list[PaletteEntry]:
    native = QKeySequence.SequenceFormat.NativeText
    return [
        PaletteEntry(a.text(), a.shortcut().toString(native), a.trigger, a.data())
        for a in commands
        if a.isEnabled()
    ]


class Palette(QFrame):
    def __init__(self, window: QWidget, finds: Iterable[PaletteEntry]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setProperty("role", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._all = [
            (each.name.casefold(), f"{each.kind} {each.text}".casefold(), each) for each in finds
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
        self._list.setColumnWidth(1, 110)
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
        """Names that start so come first, then names that have the words, then the rest."""
        text, words = text.strip().casefold(), text.casefold().split()
        ranked = [
            (
                (name != text, not name.startswith(text), not all(word in name for word in words)),
                each,
            )
            for name, more, each in self._all
            if all(word in name or word in more for word in words)
        ]
        self.found = [each for _, each in sorted(ranked, key=lambda pair: pair[0])][:_SHOWN]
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
