"""Leads a new hero through the game's steps, one at a time."""

from PySide6.QtCore import Signal

from rules.schema.system import CreationStep
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from ui.features.sheet.part import SheetPart
from ui.kit.widgets import Label, button, column, framed, growing, row


def _is_done(step: CreationStep, sheet: Sheet) -> bool:
    return applies(step.done, sheet) if step.done else step.field in sheet.stored


class CreationGuide(SheetPart):
    """A banner with the next step in making a hero, and a button that goes to it."""

    field_wanted = Signal(str)
    action_wanted = Signal(str, str)  # and the field that it fills in

    def __init__(self) -> None:
        super().__init__()
        self.step = Label(role="accent", wrap=True)
        self._next: CreationStep | None = None
        go = button("Go", self._go, "option")
        self.setLayout(
            column(framed(row(growing(self.step), go, margins=(8, 3)), "card"), margins=(10, 0))
        )
        self.hide()

    def display(self, sheet: Sheet) -> None:
        steps = sheet.game.system.creation if sheet.who.hero else []
        left = [step for step in steps if not _is_done(step, sheet)]
        if left:
            self._next = left[0]
            self.step.setText(f"{steps.index(left[0]) + 1} of {len(steps)}: {left[0].text}")
        self.setVisible(bool(left))

    def _go(self) -> None:
        if step := self._next:
            if step.action:
                self.action_wanted.emit(step.action, step.field)
            else:
                self.field_wanted.emit(step.field)
