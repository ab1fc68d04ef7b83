"""The tray's line: remembers earlier rolls, and marks the character that an error is about."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent

from ui.kit import theme
from ui.kit.widgets import LineEntry


class RollEntry(LineEntry):
    """A line for a dice expression, in which Up and Down go through earlier ones."""

    def __init__(self, history: list[str]) -> None:
        super().__init__("Dice to roll", "roll", "2d6+3")
        self.history = history  # oldest first
        self.error_at: int | None = None
        self._steps_back = 0  # how far up the history the line is
        self._draft = ""
        self.textEdited.connect(self._leave_history)

    def _leave_history(self) -> None:
        self._steps_back = 0

    def remember(self, text: str) -> None:
        """Make `text` the newest roll in the history."""
        self.history = [*(each for each in self.history if each != text), text]
        self._steps_back = 1
        self._draft = ""

    def mark_error(self, at: int | None) -> None:
        """Mark the character at this index, or none."""
        self.error_at = at
        self.update()

    def add_die(self, die: str) -> None:
        """Add a die, such as d6, to the expression.

        Another of the last kind raises its count. After a roll, this starts afresh.
        """
        text = "" if self._steps_back else self.text().strip()
        if found := re.search(rf"(?:^|(?<=\+))\s*([0-9]*){re.escape(die)}$", text):
            text = f"{text[: found.start()]}{int(found[1] or 1) + 1}{die}"
        else:
            text += die if not text or text[-1] in "+-*/(" else f"+{die}"
        self._steps_back = 0
        self.setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()  # the text stays, and with it the chart
        elif step is None:
            super().keyPressEvent(event)
        elif 0 <= self._steps_back + step <= len(self.history):
            if not self._steps_back:
                self._draft = self.text()
            self._steps_back += step
            self.setText(self.history[-self._steps_back] if self._steps_back else self._draft)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.error_at is None:
            return
        # Measured from the caret, the one place whose pixel Qt tells even in a scrolled line.
        text = self.text() + "0"
        width = self.fontMetrics().horizontalAdvance
        at = min(self.error_at, len(text) - 1)
        caret = self.cursorRect().center().x() + 1
        left = caret + width(text[:at]) - width(text[: self.cursorPosition()])
        mark = QRect(left, 5, max(width(text[at]), 5), self.height() - 10)
        with QPainter(self) as painter:
            painter.fillRect(mark, QColor(234, 101, 96, 70))
            painter.fillRect(QRect(left, mark.bottom() - 1, mark.width(), 2), QColor(theme.BAD))
