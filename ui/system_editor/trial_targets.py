"""How the targets of a trial stand."""

from PySide6.QtWidgets import QFrame

from rules.dice.values import show_value
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies
from ui.kit.widgets import Label, column

_MOST_USUAL = 6  # of the values that are shown although they have not changed


def _values_of(sheet: Sheet) -> dict[str, str]:
    """Return each value of a sheet as it is shown, in the order of its sections."""
    system = sheet.game.system
    keys = [key for section in system.sheet for key in section.fields]
    return {
        key: show_value(value)
        for key in keys
        if system.fields[key].type != "notes"
        and applies(system.fields[key].show, sheet)
        and (value := sheet.value(key)) is not None
    }


def _standing(before: Sheet, now: Sheet, most_usual: int) -> str:
    """Return a sheet's first values, and each one that has changed with what it was."""
    old = _values_of(before)
    parts = []
    for place, (key, value) in enumerate(_values_of(now).items()):
        if old.get(key, value) != value:
            parts.append(f"{now.label(key)} {old[key] or 'none'} → {value or 'none'}")
        elif place < most_usual and value:
            parts.append(f"{now.label(key)} {value}")
    return "  ·  ".join(
        part.replace(" ", "\N{NO-BREAK SPACE}") if len(part) < 30 else part for part in parts
    )


class TargetCard(QFrame):
    """A target's name, conditions and main values. One of several shows fewer."""

    def __init__(self, sheet: Sheet, is_alone: bool) -> None:
        super().__init__()
        self._fresh = sheet
        self._most_usual = _MOST_USUAL if is_alone else 1
        self.setProperty("role", "card")
        self.name = Label(sheet.name, "strong")
        self.conditions = Label(role="accent", wrap=True)
        self.values = Label(role="muted", wrap=True)
        self.setLayout(column(self.name, self.conditions, self.values, spacing=1, margins=(10, 5)))
        self.display(sheet)

    def display(self, sheet: Sheet) -> None:
        condition = sheet.game.system.condition
        self.conditions.say(", ".join(condition(each.name).label for each in sheet.conditions))
        self.values.setText(_standing(self._fresh, sheet, self._most_usual))
