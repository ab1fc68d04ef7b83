"""The rows of a table as a grid, which is typed into as a spreadsheet is."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rules.errors import Refusal
from rules.words import plain_signs
from ui.kit.cards import RECORD
from ui.kit.keys import DELETE
from ui.system_editor.forms.part_form import as_typed
from ui.system_editor.forms.typed_values import cell_value

_FIXED = {"upto": "Up to", "name": "Result"}
_RANGE = re.compile(r"[0-9]+\s*-\s*([0-9]+)")


class RowGrid(QTableWidget):
    """A grid whose last row is always empty, to be typed or pasted into."""

    def __init__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        super().__init__(len(rows) + 1, 0)
        self.setAccessibleName("Rows")
        self.keys: list[str] = []  # of the columns
        self._rows = rows
        for key in dict.fromkeys([*_FIXED, *(key for each in rows for key in each)]):
            self.add_column(key)
        for place, each in enumerate(rows):
            for key, value in each.items():
                item = QTableWidgetItem(as_typed(value))
                item.setData(RECORD, place)
                self.setItem(place, self.keys.index(key), item)
        self.resizeColumnsToContents()
        for place in range(len(self.keys)):
            self.setColumnWidth(
                place, min(260, max(self.columnWidth(place), 200 if place == 1 else 70))
            )
        self.setCurrentCell(0, 0)
        self.itemChanged.connect(self._keep_last_row_empty)

    def rows(self) -> list[dict[str, Any]]:
        """Return the rows that have anything in them."""
        rows = (
            {
                key: self._value_of(item, key)
                for across, key in enumerate(self.keys)
                if (item := self.item(down, across))
                and (item.text().strip() or self._is_untouched(item, key))
            }
            for down in range(self.rowCount())
        )
        return [each for each in rows if each]

    def add_column(self, key: str) -> None:
        if key in self.keys:
            raise Refusal(f"There is a column “{key}” already.")
        self.keys.append(key)
        self.setColumnCount(len(self.keys))
        self.setHorizontalHeaderLabels([_FIXED.get(each, each) for each in self.keys])

    def remove_column(self) -> None:
        place = self.currentColumn()
        if place < len(_FIXED):
            raise Refusal("Click in the column to remove. The first two stay, but may be empty.")
        del self.keys[place]
        self.removeColumn(place)

    def insert_row(self) -> None:
        self.insertRow(place := max(0, self.currentRow()))
        self.setCurrentCell(place, 0)
        self.setFocus()

    def remove_rows(self) -> None:
        for place in sorted({each.row() for each in self.selectedIndexes()}, reverse=True):
            if place < self.rowCount() - 1:
                self.removeRow(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste(QApplication.clipboard().text())
        elif event.key() in DELETE:
            for each in self.selectedIndexes():
                self.takeItem(each.row(), each.column())
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Have Enter go on to the start of the next row."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), 0)

    def _paste(self, text: str) -> None:
        """Fill cells from the current one on, with what a spreadsheet has copied."""
        top, left = max(0, self.currentRow()), max(0, self.currentColumn())
        for down, pasted in enumerate(filter(str.strip, text.splitlines()), top):
            self.setRowCount(max(self.rowCount(), down + 2))
            for across, cell in enumerate(pasted.split("\t"), left):
                if across == len(self.keys):
                    names = (f"column_{number}" for number in count(across + 1))
                    self.add_column(next(each for each in names if each not in self.keys))
                self.setItem(down, across, QTableWidgetItem(cell))

    def _is_untouched(self, item: QTableWidgetItem, key: str) -> bool:
        place = item.data(RECORD)
        return place is not None and item.text() == as_typed(self._rows[place][key])

    def _value_of(self, item: QTableWidgetItem, key: str) -> Any:
        text = item.text().strip()
        if self._is_untouched(item, key):
            return self._rows[item.data(RECORD)][key]
        if key == "upto" and (found := _RANGE.fullmatch(plain_signs(text))):
            return int(found[1])  # as books write it
        return text if key == "name" else cell_value(text)

    def _keep_last_row_empty(self, item: QTableWidgetItem) -> None:
        if item.row() == self.rowCount() - 1 and item.text():
            self.setRowCount(self.rowCount() + 1)
