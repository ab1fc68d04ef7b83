"""One list holds all that is carried. Like things stack, and what is used up goes."""

from collections.abc import Iterable, Mapping
from typing import Any

from rules.actions.requests import Emit
from rules.actions.rule import number, set_items
from rules.sheet import Sheet, Values


def use_one(sheet: Sheet, used: Values) -> Emit:
    """Changes nothing for a stand-in, which is not on the sheet."""
    items = [
        {**item.stored, "quantity": number(item, "quantity") - 1}
        if item is used
        else dict(item.stored)
        for item in sheet.items("items")
        if item is not used or number(item, "quantity") > 1
    ]
    return set_items(sheet, "items", items)


def add_items(sheet: Sheet, found: Iterable[Mapping[str, Any]]) -> Emit:
    items = [dict(item.stored) for item in sheet.items("items")]
    for new in found:
        alike = (old for old in items if {**old, "quantity": 0} == {**new, "quantity": 0})
        if (stack := next(alike, None)) is None:
            items.append(dict(new))
        else:
            stack["quantity"] = stack.get("quantity", 1) + new.get("quantity", 1)
    return set_items(sheet, "items", items)
