"""Leads a new hero through the game's steps, one at a time."""

from PySide6.QtCore import Signal

from rules.sheet import Sheet
from ui.kit.widgets import Label, button, column, framed, growing, row
from ui.sheet.part import SheetPart


class CreationGuide(SheetPart):
    field_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.step = Label(role="accent", wrap=True)
        self._field = ""
        go = button("Go", lambda: self.field_wanted.emit(self._field), "option")
        self.setLayout(
            column(framed(row(growing(self.step), go, margins=(8, 3)), "card"), margins=(10, 0))
        )
        self.hide()

    def display(self, sheet: Sheet) -> None:
        steps = sheet.game.system.creation if sheet.who.hero else []
        left = [step for step in steps if step.field not in sheet.stored]
        if left:
            self._field = left[0].field
            self.step.setText(f"{steps.index(left[0]) + 1} of {len(steps)}: {left[0].text}")
        self.setVisible(bool(left))
