"""Works out a tree's value. Formulas use this as it is; rolling adds the dice."""

from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.functions import LIST_FUNCTIONS, NUMBER_FUNCTIONS
from rules.dice.nodes import DiceError, Node
from rules.dice.values import (
    BeyondDice,
    CharacterId,
    Scope,
    Value,
    as_number,
    is_true,
    member,
    show_value,
)
from rules.numbers import Number, exact

LARGEST = 10**30  # that a numerator or a denominator can be


def apply_factor(left: Number, factor: n.Factor, right: Number) -> Number:
    """Return `left` multiplied or divided by `right`, as the factor says."""
    if factor.divides and right == 0:
        raise DiceError("This divides by zero.", factor.at)
    result = Fraction(left, right) if factor.divides else left * right
    if max(abs(result.numerator), result.denominator) > LARGEST:
        raise DiceError("The result has too many digits.", factor.at)
    return exact(result)


def _as_compared(value: Value) -> Value:
    return value.ordinary_face if type(value) is BeyondDice else value


class Evaluator:
    """Works out the value of a tree that has no dice. A subclass gives dice one in `throw`."""

    def __init__(self, scope: Scope | None = None) -> None:
        self.scope = scope

    def number(self, node: Node) -> Number:
        return as_number(self.value(node), node.at if isinstance(node, n.Ref) else None)

    def holds(self, node: Node) -> bool:
        return is_true(self.value(node))

    def value(self, node: Node) -> Value:
        """Return what a node comes to: a number, a text, dice as text, a scope or a list."""
        # Every sheet and all odds come through here, and a `match` takes several times as long.
        if type(node) is n.Ref:
            return self._read(node)
        if type(node) is n.Literal:
            return node.value
        if type(node) is n.Call:
            return self._call(node)
        if type(node) is n.Compare:
            return self._compare(node)
        if type(node) is n.Sum:
            total: Number = 0
            for sign, term in node.terms:
                total = total + self.number(term) if sign > 0 else total - self.number(term)
            return exact(total)
        if type(node) is n.Product:
            total = 1
            for factor in node.factors:
                total = apply_factor(total, factor, self.number(factor.node))
            return total
        if isinstance(node, n.Bracket | n.Labelled):
            return self.value(node.inner)
        assert isinstance(node, n.Dice | n.Group)
        return self.throw(node)

    def _read(self, ref: n.Ref) -> Value:
        if self.scope is None:
            raise DiceError(f"@{ref.path[0]} needs a character: select one.", ref.at)
        found: Value = self.scope
        for key in ref.path:
            found = member(found, key, ref.at)
            if type(found) is CharacterId:
                found = self.scope.character(found)
        return found

    def _compare(self, test: n.Compare) -> int:
        read = self.value if test.op in ("=", "≠") else self.number
        first = _as_compared(read(test.left))
        second = _as_compared(read(test.right))
        # Beside a text, a row or an item goes by its name.
        if isinstance(first, str) and isinstance(second, Scope):
            second = second.name
        elif isinstance(second, str) and isinstance(first, Scope):
            first = first.name
        return int(n.COMPARISONS[test.op](first, second))

    def throw(self, node: n.Dice | n.Group) -> Number:
        """Return the total of some dice, which here is refused."""
        at = node.at if isinstance(node, n.Dice) else None
        raise DiceError("A formula cannot roll dice.", at)

    def _call(self, call: n.Call) -> Value:
        args = call.args
        if call.name == "if":
            return self.value(args[1] if self.holds(args[0]) else args[2])
        if call.name == "and":
            return int(all(map(self.holds, args)))
        if call.name == "or":
            return int(any(map(self.holds, args)))
        if call.name == "not":
            return int(not self.holds(args[0]))
        if call.name == "explode":
            raise DiceError("Only a roll can explode dice.", call.at)
        values = list(map(self.value, args))
        if call.name == "field":
            found = member(values[0], show_value(values[1]), call.at)
            if self.scope and type(found) is CharacterId:
                return self.scope.character(found)
            return found
        if call.name in LIST_FUNCTIONS:
            return LIST_FUNCTIONS[call.name](*values)
        numbers: list[Number] = []
        for value in values:
            if isinstance(value, tuple) and call.name in ("min", "max", "sum"):
                numbers += [as_number(each, call.at) for each in value]
            else:
                numbers.append(as_number(value, call.at))
        return NUMBER_FUNCTIONS[call.name](numbers)
