"""What the sheet expects of each of its parts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.sheets.sheet import Sheet


class SheetPart(QWidget):
    previewed = Signal(Sheet)  # as it would be if what is being typed were kept
    explained = Signal(str)  # about the field that has the keyboard

    character_id = 0

    def display(self, sheet: Sheet) -> None:
        raise NotImplementedError

    def commit(self) -> None:
        """Keeps what is half typed, before another character is shown."""
