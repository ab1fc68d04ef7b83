"""One tab of the sheet."""

from PySide6.QtCore import QObject

from rules.sheets.sheet import Sheet
from ui.features.sheet.part import SheetPart
from ui.kit.while_shown import WhileShown
from ui.kit.widgets import column, scrolled


class SheetPage(QObject):
    """A tab's parts. While it is behind another, it only notes which sheet they are to show."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.column = column(spacing=5, margins=(10, 2))
        self.area = scrolled(self.column)
        self._parts: list[SheetPart] = []
        self._sheet: Sheet | None = None
        self._shown = WhileShown(self.area, self._fill)

    def add(self, part: SheetPart) -> None:
        self._parts.append(part)
        self.column.addWidget(part)

    def display(self, sheet: Sheet) -> None:
        """Show a sheet, if it is the one that this tab's parts are for."""
        if any(part.character_id == sheet.who.id for part in self._parts):
            self._sheet = sheet
            self._shown.refresh()

    def _fill(self) -> None:
        for part in self._parts:
            if self._sheet and part.character_id == self._sheet.who.id:
                part.display(self._sheet)
