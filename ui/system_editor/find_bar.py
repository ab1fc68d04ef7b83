"""Finding and replacing in a system file's text."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ui.kit.keys import ENTER
from ui.kit.widgets import Label, button, column, icon_button, row, styled
from ui.system_editor.source_edit import SourceEdit
from vtt.text.key_names import native_keys


class FindBar(QWidget):
    """A bar under the text, which finds as one types and goes round at the end. Case is ignored."""

    def __init__(self, source: SourceEdit) -> None:
        super().__init__()
        self._source = source
        self.wanted = QLineEdit(placeholderText="Find")
        self.instead = QLineEdit(placeholderText="Replace with")
        self.count = Label(role="muted")
        self.count.setFixedWidth(72)
        for entry in (self.wanted, self.instead):
            entry.setAccessibleName(entry.placeholderText())
        finding = row(
            self.wanted,
            self.count,
            icon_button("chevron-up", native_keys("Previous  (Shift+F3)"), self.find_previous),
            icon_button("chevron-down", native_keys("Next  (F3)"), self.find_next),
            icon_button("close", "Close  (Esc)", self.put_away),
        )
        replacing = row(
            self.instead,
            button("Replace", self._replace, "option"),
            button("Replace all", self._replace_all, "option"),
        )
        self.setLayout(column(finding, replacing, spacing=4))
        self.setTabOrder(self.wanted, self.instead)
        self.wanted.textEdited.connect(lambda: self._find_from(self._source.selection[0]))
        self.hide()

    def open(self) -> None:
        """Take the keyboard, and start from the selected words if there are any."""
        start, end = self._source.selection
        selected = self._source.toPlainText()[start:end]
        if selected and "\n" not in selected:
            self.wanted.setText(selected)
        self.count.setText("")
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def put_away(self) -> None:
        self._source.setFocus()
        self.hide()

    def find_next(self) -> None:
        if not self.wanted.text():
            self.open()
        self._find_from(self._source.selection[1])

    def find_previous(self) -> None:
        self._find_from(self._source.selection[0], step=-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.put_away()
        elif event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.instead.hasFocus():
            self._replace()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.find_previous()
        else:
            self.find_next()

    def _pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.wanted.text()) or "(?!)", re.IGNORECASE)

    def _matches(self) -> list[tuple[int, int]]:
        return [each.span() for each in self._pattern().finditer(self._source.toPlainText())]

    def _find_from(self, start: int, step: int = 0) -> None:
        """Select the first match from a place on, or with a step of -1 the one before that."""
        matches = self._matches()
        styled(self.count, "muted" if matches else "problem")
        if not matches:
            self.count.setText("Not found" if self.wanted.text() else "")
            return
        place = (sum(each < start for each, _ in matches) + step) % len(matches)
        self._source.select(*matches[place])
        self.count.setText(f"{place + 1} of {len(matches)}")

    def _replace(self) -> None:
        if self._source.selection in self._matches():
            self._source.insertPlainText(self.instead.text())
        self.find_next()

    def _replace_all(self) -> None:
        text, times = self._pattern().subn(
            lambda _: self.instead.text(), self._source.toPlainText()
        )
        self._source.change_to(text)
        styled(self.count, "muted").setText(f"{times} replaced")
