"""What the sheet expects of each of its parts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.sheets.sheet import Sheet


class SheetPart(QWidget):
    """A piece of the sheet pane. The pane sets `character_id`, and then calls `display`."""

    previewed = Signal(Sheet)  # as it would be if what is being typed were kept
    explained = Signal(str)  # about the field that has the keyboard

    character_id = 0

    def display(self, sheet: Sheet) -> None:
        """Show a sheet, which may be a preview that is not saved."""
        raise NotImplementedError

    def commit(self) -> None:
        """Save what is half typed, before another character is shown."""
