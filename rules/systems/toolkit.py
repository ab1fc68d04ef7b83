"""What the shipped games' Python rules share. Private to them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Rule, Say, SetList
from rules.dice.values import Scope, as_number, member, show_value
from rules.numbers import Number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values


def number(holder: Scope, key: str) -> Number:
    found = holder.find(key)
    return found if type(found) is int else as_number(member(holder, key))


def text(holder: Scope, key: str) -> str:
    return show_value(member(holder, key))


def healed(sheet: Sheet, amount: Number) -> Number:
    """Return a sheet's hit points after healing: up to the maximum, and never lowered to it."""
    hp = number(sheet, "hp")
    return max(hp, min(number(sheet, "max_hp"), hp + amount))


def picked(attempt: Attempt, key: str) -> Values:
    """Return the item that a parameter names, or its stand-in."""
    item = attempt.scope.find(key)
    assert isinstance(item, Values)
    return item


def say_numbers(sheet: Sheet, line: Callable[[], str]) -> Say:
    """Say a line that holds a sheet's numbers. The players read it only if they know those."""
    return Say(line, secret=not sheet.who.open)


def set_items(sheet: Sheet, key: str, items: Iterable[dict[str, Any]]) -> Emit:
    """Return the request that replaces one of a sheet's lists."""
    return Emit(SetList(sheet.who.id, key, tuple(items)))


class SimpleRule(Rule):
    """A rule that is one generator, with nothing worth working out ahead."""

    def __init__(self, play: Callable[[Attempt], Action[Outcome]], attempt: Attempt) -> None:
        self._play = play
        self._attempt = attempt

    def play(self) -> Action[Outcome]:
        return self._play(self._attempt)


def use_one(sheet: Sheet, used: Values) -> Emit:
    """Return the request that uses up one of an item. The last one leaves the sheet.

    It changes nothing for a stand-in, which is not on the sheet.
    """
    items = []
    for item in sheet.items("items"):
        if item is not used:
            items.append(dict(item.stored))
        elif number(item, "quantity") > 1:
            items.append({**item.stored, "quantity": number(item, "quantity") - 1})
    return set_items(sheet, "items", items)


def add_items(sheet: Sheet, found: Iterable[Mapping[str, Any]]) -> Emit:
    """Return the request that gives someone items.

    Like things stack, but not guns: each has its own load.
    """
    items = [dict(item.stored) for item in sheet.items("items")]
    for new in found:
        alike = (
            old
            for old in items
            if {**old, "quantity": 0} == {**new, "quantity": 0} and "loaded" not in old
        )
        stack = next(alike, None)
        if stack is None:
            items.append(dict(new))
        else:
            stack["quantity"] = stack.get("quantity", 1) + new.get("quantity", 1)
    return set_items(sheet, "items", items)
