"""What checking a system file has found."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from rules.loading.lines import Mistake
from rules.numbers import plural
from ui.kit import theme
from ui.kit.cards import RECORD


class MistakeList(QListWidget):
    """The mistakes, and under a heading of their own the warnings. A click goes to the line."""

    line_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Mistakes")
        self.setWordWrap(True)
        self.setFixedHeight(96)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._go_to)

    def display(self, found: list[Mistake]) -> None:
        self.clear()
        warnings = [each for each in found if each.is_warning]
        for each in found:
            if not each.is_warning:
                self._add(each, "close-circle", theme.BAD)
        heading = [] if self.count() else ["No mistakes found."]
        if warnings:
            heading.append(f"{plural(len(warnings), 'warning')}, which you may ignore:")
        if heading:
            self.addItem(" ".join(heading))
        for each in warnings:
            self._add(each, "alert-outline", theme.ACCENT)

    def _add(self, mistake: Mistake, icon: str, color: str) -> None:
        item = QListWidgetItem(theme.icon(icon, color), str(mistake), self)
        item.setData(RECORD, mistake.line)
        item.setForeground(QColor(color))

    def _go_to(self, item: QListWidgetItem) -> None:
        if line := item.data(RECORD):
            self.line_wanted.emit(line)
