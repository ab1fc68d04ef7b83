"""What a character carries: adding to stacks, taking from them, and items known only by name."""

import math
import re
from collections.abc import Mapping
from typing import Any

from rules.dice.in_text import rolls_in
from rules.dice.values import as_number, member
from rules.errors import Refusal, suggest
from rules.numbers import Number
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Sheet
from rules.sheets.values import Item, Values
from rules.words import without_brackets

_MOST_ITEMS = 1000  # that a list can be added up to
_MOST_COPIES = 10  # of an item that is given to a list without stacks
# The end of a word, and what it is taken as so that singular and plural are alike.
_ENDINGS = {"ies": "y", "(ch|sh|x|ss|o)es?": r"\1", "ves|fe": "f", "(?<!s)s": ""}


def gear_lists(system: System) -> list[str]:
    """Return the keys of the lists that things can be put in, the best for odds and ends first."""
    lists = {key: each for key, each in system.fields.items() if each.carried or each.stacks}

    def specialness(key: str) -> tuple[bool, bool, int]:
        return not lists[key].stacks, not lists[key].carried, len(lists[key].fields)

    return sorted(lists, key=specialness)


def can_hold_things(system: System) -> bool:
    """Return whether a game has coins, or a list that things can be put in."""
    return bool(system.coins or gear_lists(system))


def gear_of(sheet: Sheet) -> list[Item]:
    """Return all that a character could hand over. What every new sheet starts with is not."""
    keys = (key for key in gear_lists(sheet.game.system) if key in sheet.stored)
    items = (item for key in keys for item in sheet.items(key))
    return [item for item in items if isinstance(item, Item) and count_of(item)]


def count_of(item: Item) -> int:
    """Return how many an item stands for."""
    stacks = item.owner.specs[item.list_key].stacks
    return max(0, math.floor(as_number(item.value(stacks) or 0))) if stacks else 1


def stack_like(owner: Sheet, list_key: str, stored: Mapping[str, Any]) -> int | None:
    """Return the place of the stack that an item would join, if there is one."""
    field = owner.specs[list_key]
    new = Values(field.fields, stored, {"owner": owner})
    others = [key for key, each in field.fields.items() if key != field.stacks and not each.formula]
    for place, old in enumerate(owner.items(list_key) if field.stacks else ()):
        if all(old.value(key) == new.value(key) for key in others):
            return place
    return None


def stacked(owner: Sheet, list_key: str, place: int, stored: Mapping[str, Any]) -> Number:
    """Return how many the stack at a place comes to, once an item has joined it."""
    field = owner.specs[list_key]
    both = owner.items(list_key)[place], Values(field.fields, stored, {"owner": owner})
    return sum(as_number(member(each, field.stacks)) for each in both)


def check_room(owner: Sheet, list_key: str) -> None:
    if len(owner.items(list_key)) >= _MOST_ITEMS:
        raise Refusal(f"{owner.name} cannot have more than {_MOST_ITEMS:,} items in a list.")


def with_added(owner: Sheet, list_key: str, stored: Mapping[str, Any]) -> Sheet:
    """Return the sheet with an item added, to a stack of its like if it has one."""
    if (place := stack_like(owner, list_key, stored)) is not None:
        count = stored_number(stacked(owner, list_key, place, stored))
        return owner.with_item(list_key, place, **{owner.specs[list_key].stacks: count})
    check_room(owner, list_key)
    kept = (dict(item.stored) for item in owner.items(list_key))
    return owner.with_value(list_key, [*kept, dict(stored)])


def with_taken(item: Item, count: int | None = None) -> tuple[Sheet, dict[str, Any]]:
    """Return an item's owner without it, or without some of its stack, and what was taken.

    That is not in hand.
    """
    owner = item.owner
    assert isinstance(owner, Sheet)
    field = owner.specs[item.list_key]
    taken = {**item.stored, field.held: False} if field.held else dict(item.stored)
    if count is not None and count < count_of(item):
        left = {field.stacks: stored_number(as_number(member(item, field.stacks)) - count)}
        return owner.with_item(item.list_key, item.place, **left), taken | {field.stacks: count}
    kept = [dict(each.stored) for each in owner.items(item.list_key) if each is not item]
    return owner.with_value(item.list_key, kept), taken


def items_called(sheet: Sheet, name: str) -> list[Item]:
    """Return a character's items of that name. What stands in brackets may be left out of it."""
    gear = gear_of(sheet)
    exact = [item for item in gear if _likeness(item.name) == _likeness(name)]
    return exact or [
        item for item in gear if _likeness(without_brackets(item.name)) == _likeness(name)
    ]


def lacks(sheet: Sheet, name: str) -> Refusal:
    """Return the refusal for taking what a character does not have."""
    hint = suggest(name, [item.name for item in gear_of(sheet)])
    return Refusal(f"{sheet.name} has no “{name[:60]}”.{hint}")


def with_found(owner: Sheet, name: str, count: int | None) -> Sheet:
    """Return the sheet with something that is known only by its name, and perhaps how many.

    It joins a stack of that name, or starts from its preset, or else is one of the odds and ends.
    """
    system = owner.game.system
    if not gear_lists(system):
        raise Refusal(f"{system.name} has no list to carry “{name[:60]}” in.")
    key, stored = _ready_item(system, name) or (gear_lists(system)[0], {"name": name})
    field = system.fields[key]
    if not field.stacks:
        if count and count > _MOST_COPIES:
            return with_added(owner, key, stored | {"name": f"{count:,} × {name}"})
        for _ in range(count or 1):
            owner = with_added(owner, key, stored | _dice_in(name, field))
        return owner
    count = count or stored.get(field.stacks, 1)
    namesakes = (each for each in owner.items(key) if _likeness(each.name) == _likeness(name))
    if namesake := next(namesakes, None):
        stored = dict(namesake.stored)
    else:
        stored |= _dice_in(name, field)
    return with_added(owner, key, stored | {field.stacks: count})


def _ready_item(system: System, name: str) -> tuple[str, dict[str, Any]] | None:
    """Return the preset that a name stands for, and its list. Brackets of its own are kept."""
    for key in gear_lists(system):
        field = system.fields[key]
        for preset in field.presets:
            usual = str(preset.get("name", ""))
            if _likeness(without_brackets(usual)) == _likeness(without_brackets(name)):
                is_usual = without_brackets(name) == name or _likeness(name) == _likeness(usual)
                stowed = {field.held: False} if field.held else {}
                return key, preset | stowed | {"name": usual if is_usual else name}
    return None


def _dice_in(name: str, field: Field) -> dict[str, str]:
    """Return the first roll in an item's name, as the value of its first field of dice."""
    keys = (key for key, each in field.fields.items() if each.type == "dice" and not each.formula)
    rolls = (name[start:end] for start, end in rolls_in(name))
    key, roll = next(keys, ""), next(rolls, "")
    return {key: roll} if key and roll else {}


def _likeness(name: str) -> tuple[str, ...]:
    """Return a value that is equal for two spellings of a name, singular or plural."""
    return tuple(map(_stem, re.findall(r"[-+]\d+|[^\W_]+", name.casefold())))


def _stem(word: str) -> str:
    for ending, plain in _ENDINGS.items():
        stem, found = re.subn(f"(?:{ending})$", plain, word)
        if found:
            return stem
    return word
