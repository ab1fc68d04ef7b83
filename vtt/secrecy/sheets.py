"""A sheet as the players believe it to be."""

import re
from collections.abc import Callable
from typing import Any

from rules.sheets.named_characters import redirected
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, applies
from vtt.text.note_markup import without_secrets

_GAP = re.compile(r" (?=[ \n]|[,.](?:\s|$))")  # a space that would show where a secret was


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


def naming_only(sheet: Sheet, is_known: Callable[[int], bool]) -> Sheet:
    """Return the sheet with nobody in each field that names one whom the players do not know."""
    stored = redirected(sheet.specs, sheet.stored, lambda each: each if is_known(each) else None)
    return sheet if stored == sheet.stored else Sheet(sheet.game, sheet.who, stored, sheet.applied)


def without_marked_text(sheet: Sheet) -> Sheet:
    """Return the sheet as if its %%secrets%% had never been typed, in its items too.

    An item whose whole name is marked is left out.
    """
    return Sheet(sheet.game, sheet.who, _unmarked(dict(sheet.stored)), sheet.applied)


def _unmarked(stored: Any) -> Any:
    if isinstance(stored, dict):
        return {key: _unmarked(value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [_unmarked(each) for each in stored if not _is_secret_item(each)]
    return _GAP.sub("", without_secrets(stored)).strip() if isinstance(stored, str) else stored


def open_items(sheet: Sheet, key: str) -> list[Item]:
    """Return those items of a true sheet's list that `without_marked_text` leaves, in order."""
    items = (each for each in sheet.items(key) if isinstance(each, Item))
    return [each for each in items if not _is_secret_item(each.stored)]


def names_secret_item(sheet: Sheet, text: str) -> bool:
    """Return whether a text names one of a true sheet's items that is wholly a secret."""
    lists = (key for key, spec in sheet.specs.items() if spec.type == "list")
    items = (item for key in lists for item in sheet.items(key))
    return any(_is_secret_item(dict(item.stored)) and item.name in text for item in items)


def _is_secret_item(stored: Any) -> bool:
    name = str(stored.get("name", "")) if isinstance(stored, dict) else ""
    return bool(name.strip()) and not without_secrets(name).strip()


def is_secret_condition(sheet: Sheet, name: str) -> bool:
    """Return whether the players do not know that the character has that condition."""
    return all(held.name != name for held in apparent_sheet(sheet).conditions)
