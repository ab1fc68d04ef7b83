"""A sheet as the players believe it to be."""

from rules.sheet import Sheet
from rules.values import applies


def apparent_sheet(sheet: Sheet) -> Sheet:
    """Return the sheet without its secret conditions, and without all that follows from them.

    That takes in the conditions that they bring about, and the fields that show only for them.
    A sheet with no secret is returned itself.
    """
    if not any(held.secret for held in sheet.applied):
        return sheet
    apparent = sheet.with_conditions(held for held in sheet.applied if not held.secret)
    for key, field in sheet.specs.items():
        if applies(field.show, sheet) and not applies(field.show, apparent):
            apparent = apparent.with_value(key, None)
    return apparent.with_timers()


def is_secret_condition(sheet: Sheet, name: str) -> bool:
    """Return whether the players do not know that the character has that condition."""
    return all(held.name != name for held in apparent_sheet(sheet).conditions)
