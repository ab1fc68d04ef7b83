"""The functions that an expression can call, apart from those that choose what is worked out."""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

from rules.dice.dice_sums import added_dice, doubled_dice
from rules.dice.values import (
    DiceText,
    Named,
    Scope,
    Value,
    as_list,
    as_number,
    is_true,
    member,
    show_value,
)
from rules.numbers import Number, exact, listed, show_number
from rules.words import slug

# The least and the most arguments that a function takes. One that is not here takes any number.
ARITY = {
    "floor": (1, 1),
    "ceil": (1, 1),
    "round": (1, 1),
    "abs": (1, 1),
    "if": (3, 3),
    "count": (1, 3),
    "field": (2, 2),
    "has": (2, 2),
    "lookup": (3, 3),
    "spread": (2, 2),
    "only": (3, 3),
    "split": (1, 2),
    "plural": (2, 3),
    "sides": (1, 1),
    "explode": (1, 1),
    "signed": (1, 1),
    "double": (1, 1),
    "add_dice": (2, 3),
}
_MOST_SPREAD = 100  # steps that spread() gives
_MOST_ENTRIES = 1000  # that split() gives
_LONGEST_TEXT = 10_000  # that join() gives
_WITH_AMOUNT = r"(?i)(.*\S)\s+(\d*d\d+(?:\s*[-+]\s*\d+)?|\d+)"

# These take only numbers, and so can also take dice.
NUMBER_FUNCTIONS: dict[str, Callable[[Sequence[Number]], Number]] = {
    "floor": lambda args: math.floor(args[0]),
    "ceil": lambda args: math.ceil(args[0]),
    "round": lambda args: math.floor(args[0] + Fraction(1, 2)),
    "abs": lambda args: max(args[0], -args[0]),
    "min": lambda args: min(args, default=0),
    "max": lambda args: max(args, default=0),
    "sum": lambda args: exact(sum(args)),
    "not": lambda args: int(not args[0]),
    "and": lambda args: int(all(args)),
    "or": lambda args: int(any(args)),
}


def _count(things: Value, low: Value | None = None, high: Value | None = None) -> int:
    """Count a list, or those in it that are `low`, or from `low` to `high`."""
    if low is None:
        return len(as_list(things))
    if high is None:
        return sum(_is_same(each, low) for each in as_list(things))
    return sum(as_number(low) <= as_number(each) <= as_number(high) for each in as_list(things))


def _has(things: Value, wanted: Value) -> int:
    """Return whether a list has what is wanted, or any of a list of such."""
    if isinstance(wanted, tuple):
        return int(any(_has(things, each) for each in wanted))
    return int(isinstance(things, tuple) and any(_matches(each, wanted) for each in things))


def _lookup(things: Value, wanted: Value, key: Value) -> Value:
    """Return a field of the item of that name or the row for that number, or 0 with none."""
    for each in things if isinstance(things, tuple) else ():
        if _matches(each, wanted):
            return member(each, show_value(key))
    return 0


def _only(things: Value, key: Value, wanted: Value) -> Value:
    """Return those of a list whose field has the wanted value, or any of a list of such."""
    allowed = wanted if isinstance(wanted, tuple) else (wanted,)
    return tuple(
        each
        for each in as_list(things)
        if any(_is_same(member(each, show_value(key)), one) for one in allowed)
    )


def _spread(top: Value, count: Value) -> Value:
    """Return that many even steps down from a number: 12, 8, 4."""
    parts = min(math.floor(as_number(count)), _MOST_SPREAD)
    return tuple(math.ceil(Fraction(as_number(top) * left, parts)) for left in range(parts, 0, -1))


def _join(*parts: Value) -> str:
    return "".join(map(show_value, parts)).strip()[:_LONGEST_TEXT]


def _listed(*parts: Value) -> str:
    """Return those that are not empty or 0 as a sentence lists them: "a, b and c"."""
    shown = [show_value(each) for part in parts for each in as_list(part) if is_true(each)]
    return listed(shown)[:_LONGEST_TEXT]


def _signed(value: Value) -> str:
    number = as_number(value)
    return f"{'−' if number < 0 else '+'}{show_number(max(number, -number))}"


def _split(text: Value, marks: Value = ",;") -> Value:
    """Return the entries of a text, which has these marks or new lines between them."""
    return _entries(show_value(text), show_value(marks))


@lru_cache(maxsize=1024)  # every version of a sheet splits the same few texts
def _entries(text: str, marks: str) -> tuple[Named, ...]:
    pieces = re.split(f"[\n{re.escape(marks)}]", text)
    return tuple(_entry(each.strip()) for each in pieces[:_MOST_ENTRIES] if each.strip())


def _entry(text: str) -> Named:
    """Return an entry of a text. Of "Wolf 2d4", `what` is Wolf and `amount` the dice."""
    found = re.fullmatch(_WITH_AMOUNT, text)
    what, amount = found.groups() if found else (text, "1")
    return Named({"name": text, "what": what, "amount": DiceText(amount)})


def _plural(count: Value, noun: Value, nouns: Value = "") -> str:
    word = noun if count == 1 else nouns or f"{show_value(noun)}s"
    return f"{show_number(as_number(count))} {show_value(word)}"


def _sides(dice: Value) -> int:
    """Return how many sides the first die of a roll has, or 0 if it has none."""
    found = re.search(r"d\s*(\d{1,7})", show_value(dice), re.IGNORECASE)
    return int(found[1]) if found else 0


def _double(dice: Value) -> DiceText:
    return DiceText(doubled_dice(show_value(dice))[:_LONGEST_TEXT])


def _add_dice(dice: Value, more: Value, times: Value = 1) -> DiceText:
    count = math.floor(as_number(times))
    return DiceText(added_dice(show_value(dice), show_value(more), count)[:_LONGEST_TEXT])


def _is_same(one: Value, other: Value) -> bool:
    """Return whether two values are the same number, or the same name however it is spelt."""
    if isinstance(one, int | Fraction) and isinstance(other, int | Fraction):
        return one == other
    return slug(show_value(one)) == slug(show_value(other))


def _matches(item: Value, wanted: Value) -> bool:
    """Return whether an item has the wanted name, or a table's row reaches that number."""
    if isinstance(wanted, int | Fraction) and isinstance(item, Scope):
        upto = item.find("upto")
        if upto is not None:
            return wanted <= as_number(upto)
    return _is_same(item, wanted)


# These read lists and texts, and take no dice.
LIST_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "count": _count,
    "has": _has,
    "lookup": _lookup,
    "only": _only,
    "spread": _spread,
    "join": _join,
    "listed": _listed,
    "signed": _signed,
    "split": _split,
    "plural": _plural,
    "sides": _sides,
    "double": _double,
    "add_dice": _add_dice,
}
