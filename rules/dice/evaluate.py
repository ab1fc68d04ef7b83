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

LARGEST = 10**30
ARITY = {"floor": 1, "ceil": 1, "round": 1, "abs": 1, "if": 3, "count": 1, "field": 2, "has": 2}
ARITY |= {"lookup": 3, "spread": 2}
_MOST_SPREAD = 100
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
        raise NotImplementedError

    def keys(self) -> Iterable[str]:
        raise NotImplementedError

    def label(self, key: str) -> str:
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
    if isinstance(value, tuple):
        return ", ".join(map(show_value, value))
    if isinstance(value, Scope):
        return value.name
    if isinstance(value, DiceText):
        return value.text
    return value if isinstance(value, str) else show_number(value)


def as_number(value: Value, at: int | None = None) -> Number:
    if type(value) is int or isinstance(value, int | Fraction):
        return value
    raise DiceError(f"“{show_value(value)[:40]}” is not a number.", at)


def scale(left: Number, factor: n.Factor, right: Number) -> Number:
    if factor.divides and right == 0:
        raise DiceError("This divides by zero.", factor.at)
    result = Fraction(left, right) if factor.divides else left * right
    if max(abs(result.numerator), result.denominator) > LARGEST:
        raise DiceError("The result has too many digits.", factor.at)
    return exact(result)


def member(holder: Value, key: str, at: int | None = None) -> Value:
    """A scope's value; for a list, that value of each item."""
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


def _is_meant(item: Value, wanted: Value) -> bool:
    """By its name; or a table's row, by a number."""
    if isinstance(wanted, int | Fraction) and isinstance(item, Scope):
        upto = item.find("upto")
        if upto is not None:
            return wanted <= as_number(upto)
    return slug(show_value(item)) == slug(show_value(wanted))


def _as_compared(value: Value) -> Value:
    return value.ordinary_face if type(value) is BeyondDice else value


class Evaluator:
    def __init__(self, scope: Scope | None = None) -> None:
        self.scope = scope

    def number(self, node: Node) -> Number:
        return as_number(self.value(node), node.at if isinstance(node, n.Ref) else None)

    def value(self, node: Node) -> Value:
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
                    total = scale(total, factor, self.number(factor.node))
                return total
            case n.Compare("=" | "≠" as op, left, right):
                a = _as_compared(self.value(left))
                b = _as_compared(self.value(right))
                if isinstance(a, str) or isinstance(b, str):  # a row or an item goes by its name
                    a, b = (each.name if isinstance(each, Scope) else each for each in (a, b))
                return int(n.COMPARISONS[op](a, b))
            case n.Compare(op, left, right):
                a = _as_compared(self.number(left))
                b = _as_compared(self.number(right))
                return int(n.COMPARISONS[op](a, b))
        assert isinstance(node, n.Dice | n.Group)
        return self.throw(node)

    def throw(self, node: n.Dice | n.Group) -> Number:
        raise DiceError("A formula cannot roll dice.", getattr(node, "at", None))

    def _call(self, call: n.Call) -> Value:
        args = call.args
        if call.name == "if":
            return self.value(args[1] if self.number(args[0]) else args[2])
        if call.name in ("and", "or"):
            return int((all if call.name == "and" else any)(map(self.number, args)))
        if call.name == "field":
            return member(self.value(args[0]), show_value(self.value(args[1])), call.at)
        if call.name in ("has", "lookup"):
            items = self.value(args[0])
            wanted = self.value(args[1])
            listed = items if isinstance(items, tuple) else ()
            item = next((each for each in listed if _is_meant(each, wanted)), None)
            if item is None or call.name == "has":
                return int(item is not None)
            return member(item, show_value(self.value(args[2])), call.at)
        if call.name == "spread":
            top = self.number(args[0])
            parts = min(math.floor(self.number(args[1])), _MOST_SPREAD)
            return tuple(math.ceil(Fraction(top * left, parts)) for left in range(parts, 0, -1))
        values: list[Value] = []
        for arg in args:
            value = self.value(arg)
            spreads = isinstance(value, tuple) and call.name in ("min", "max", "sum", "count")
            values += value if isinstance(value, tuple) and spreads else [value]
        if call.name == "count":
            return len(values)
        return FUNCTIONS[call.name]([as_number(value, call.at) for value in values])
