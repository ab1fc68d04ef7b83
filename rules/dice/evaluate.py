"""Works out a tree's value. Formulas use this as it is; rolling adds the dice."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.nodes import DiceError, Node
from rules.errors import suggest
from rules.numbers import Number, exact, show_number
from rules.words import slug

LARGEST = 10**30  # that a numerator or a denominator can be
# How many arguments a function takes. One that is not here takes any number.
ARITY = {
    "floor": 1,
    "ceil": 1,
    "round": 1,
    "abs": 1,
    "if": 3,
    "count": 1,
    "field": 2,
    "has": 2,
    "lookup": 3,
    "spread": 2,
}
_MOST_SPREAD = 100  # steps that spread() gives
# The functions that take only numbers, and so can also take dice.
FUNCTIONS: dict[str, Callable[[Sequence[Number]], Number]] = {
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


class Scope:
    """Something whose values an expression reads as @name: a sheet, an item, an action.

    It is no ABC, since `isinstance` on one is slow, and every value read asks that.
    """

    name = ""

    def find(self, key: str) -> Value | None:
        """Return the value of a key, or None if there is no such key."""
        raise NotImplementedError

    def keys(self) -> Iterable[str]:
        """Return the keys that can be read, for suggesting one after a misspelling."""
        raise NotImplementedError

    def label(self, key: str) -> str:
        """Return what a key's value is called in a roll's working."""
        return key.replace("_", " ")


@dataclass(frozen=True, slots=True)
class DiceText:
    """The value of a field that holds dice, such as a weapon's 2d6."""

    text: str


class BeyondDice(int):
    """What is left of a called total without its bonus, where the dice cannot show that.

    A sum takes it as it is, and so comes to the total that was called. A comparison takes
    `ordinary_face` instead: nobody saw a natural 20 or a natural 1, so none is assumed.
    """

    ordinary_face: Number


Value = int | Fraction | str | DiceText | Scope | tuple["Value", ...]


def show_value(value: Value) -> str:
    """Write a value for a person: a scope by its name, a list with commas."""
    if isinstance(value, tuple):
        return ", ".join(map(show_value, value))
    if isinstance(value, Scope):
        return value.name
    if isinstance(value, DiceText):
        return value.text
    return value if isinstance(value, str) else show_number(value)


def as_number(value: Value, at: int | None = None) -> Number:
    """Return a value that is a number, and refuse any other."""
    if type(value) is int or isinstance(value, int | Fraction):
        return value
    raise DiceError(f"“{show_value(value)[:40]}” is not a number.", at)


def apply_factor(left: Number, factor: n.Factor, right: Number) -> Number:
    """Return `left` multiplied or divided by `right`, as the factor says."""
    if factor.divides and right == 0:
        raise DiceError("This divides by zero.", factor.at)
    result = Fraction(left, right) if factor.divides else left * right
    if max(abs(result.numerator), result.denominator) > LARGEST:
        raise DiceError("The result has too many digits.", factor.at)
    return exact(result)


def member(holder: Value, key: str, at: int | None = None) -> Value:
    """Return the value of a key in a scope; for a list, that value of each item."""
    if isinstance(holder, tuple):
        if holder and isinstance(holder[0], tuple):  # each further step would multiply the work
            raise DiceError("This reads from a list of lists.", at)
        return tuple(member(item, key, at) for item in holder)
    if not isinstance(holder, Scope):
        raise DiceError(f"“{show_value(holder)[:40]}” has no field {key}.", at)
    if (value := holder.find(key)) is None:
        known = list(holder.keys())
        hint = suggest(key, known, "@") or f" There are @{', @'.join(known[:12])}."
        raise DiceError(f"There is no field @{key}.{hint}", at)
    return value


def _matches(item: Value, wanted: Value) -> bool:
    """Return whether an item has the wanted name, or a table's row reaches that number."""
    if isinstance(wanted, int | Fraction) and isinstance(item, Scope):
        upto = item.find("upto")
        if upto is not None:
            return wanted <= as_number(upto)
    return slug(show_value(item)) == slug(show_value(wanted))


def _as_compared(value: Value) -> Value:
    return value.ordinary_face if type(value) is BeyondDice else value


class Evaluator:
    """Works out the value of a tree that has no dice. A subclass gives dice one in `throw`."""

    def __init__(self, scope: Scope | None = None) -> None:
        self.scope = scope

    def number(self, node: Node) -> Number:
        return as_number(self.value(node), node.at if isinstance(node, n.Ref) else None)

    def value(self, node: Node) -> Value:
        """Return what a node comes to: a number, a text, dice as text, a scope or a list."""
        if type(node) is n.Ref:  # the usual case, and a match is slow
            if self.scope is None:
                raise DiceError(f"@{node.path[0]} needs a character: select one.", node.at)
            found: Value = self.scope
            for key in node.path:
                found = member(found, key, node.at)
            return found
        match node:
            case n.Literal(value):
                return value
            case n.Call():
                return self._call(node)
            case n.Bracket(inner) | n.Labelled(inner):
                return self.value(inner)
            case n.Sum(terms):
                total: Number = 0
                for sign, term in terms:
                    total += sign * self.number(term)
                return exact(total)
            case n.Product(factors):
                total = 1
                for factor in factors:
                    total = apply_factor(total, factor, self.number(factor.node))
                return total
            case n.Compare("=" | "≠" as op, left, right):
                first = _as_compared(self.value(left))
                second = _as_compared(self.value(right))
                # Beside a text, a row or an item goes by its name.
                if isinstance(first, str) and isinstance(second, Scope):
                    second = second.name
                elif isinstance(second, str) and isinstance(first, Scope):
                    first = first.name
                return int(n.COMPARISONS[op](first, second))
            case n.Compare(op, left, right):
                first = _as_compared(self.number(left))
                second = _as_compared(self.number(right))
                return int(n.COMPARISONS[op](first, second))
        assert isinstance(node, n.Dice | n.Group)
        return self.throw(node)

    def throw(self, node: n.Dice | n.Group) -> Number:
        """Return the total of some dice, which here is refused."""
        at = node.at if isinstance(node, n.Dice) else None
        raise DiceError("A formula cannot roll dice.", at)

    def _call(self, call: n.Call) -> Value:
        args = call.args
        if call.name == "if":
            return self.value(args[1] if self.number(args[0]) else args[2])
        if call.name == "and":
            return int(all(map(self.number, args)))
        if call.name == "or":
            return int(any(map(self.number, args)))
        if call.name == "field":
            return member(self.value(args[0]), show_value(self.value(args[1])), call.at)
        if call.name in ("has", "lookup"):
            return self._look_up(call)
        if call.name == "spread":  # spread(12, 3) is 12, 8, 4
            top = self.number(args[0])
            parts = min(math.floor(self.number(args[1])), _MOST_SPREAD)
            return tuple(math.ceil(Fraction(top * left, parts)) for left in range(parts, 0, -1))
        values: list[Value] = []
        for arg in args:
            value = self.value(arg)
            if isinstance(value, tuple) and call.name in ("min", "max", "sum", "count"):
                values += value
            else:
                values.append(value)
        if call.name == "count":
            return len(values)
        return FUNCTIONS[call.name]([as_number(value, call.at) for value in values])

    def _look_up(self, call: n.Call) -> Value:
        """Work out has(list, name) or lookup(list, name, field). Both are 0 with no such item."""
        items = self.value(call.args[0])
        wanted = self.value(call.args[1])
        if not isinstance(items, tuple):
            return 0
        for item in items:
            if _matches(item, wanted):
                if call.name == "has":
                    return 1
                return member(item, show_value(self.value(call.args[2])), call.at)
        return 0
