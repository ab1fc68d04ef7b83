"""What each kind of node means, as a function of the scope. Formulas and rolls both go by this.

A formula's tree is turned into one such function, once. A roll takes its tree a node at a time,
since it must throw the dice in it.
"""

from collections.abc import Callable
from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.functions import LIST_FUNCTIONS, NUMBER_FUNCTIONS
from rules.dice.nodes import DiceError, Node
from rules.dice.values import (
    BeyondDice,
    CharacterId,
    DiceText,
    Scope,
    Value,
    as_number,
    is_true,
    member,
    show_value,
)
from rules.numbers import Number, exact

LARGEST = 10**30  # that a numerator or a denominator can be

Meaning = Callable[[Scope | None], Value]
OfPart = Callable[[Node], Meaning]  # gives the meaning of a node within another


def compiled(node: Node) -> Meaning:
    """Return the function that works out a whole tree which has no dice."""
    return meaning_of(node, compiled)


def meaning_of(node: Node, of_part: OfPart) -> Meaning:
    """Return the function that works out one node from its parts. It refuses dice."""
    if type(node) is n.Ref:
        return _reference(node)
    if type(node) is n.Literal:
        value = node.value
        return lambda scope: value
    if type(node) is n.Call:
        return _call(node, of_part)
    if type(node) is n.Compare:
        return _comparison(node, of_part)
    if type(node) is n.Sum:
        return _sum(node, of_part)
    if type(node) is n.Product:
        return _product(node, of_part)
    if isinstance(node, n.Bracket | n.Labelled):
        return of_part(node.inner)
    return _refusal("A formula cannot roll dice.", node.at if isinstance(node, n.Dice) else None)


def place_of(node: Node) -> int | None:
    """Return where to point when a node's value is no number."""
    return node.at if type(node) is n.Ref else None


def read(ref: n.Ref, scope: Scope | None) -> Value:
    """Return the value that a reference leads to."""
    if scope is None:
        raise DiceError(f"@{ref.path[0]} needs a character: select one.", ref.at)
    found: Value = scope
    for key in ref.path:
        value = found.find(key) if isinstance(found, Scope) else None
        found = member(found, key, ref.at) if value is None else value
        if type(found) is CharacterId:
            found = scope.character(found)
    return found


def apply_factor(left: Number, factor: n.Factor, right: Number) -> Number:
    """Return `left` multiplied or divided by `right`, as the factor says."""
    if factor.divides and right == 0:
        raise DiceError("This divides by zero.", factor.at)
    result = Fraction(left, right) if factor.divides else left * right
    if max(abs(result.numerator), result.denominator) > LARGEST:
        raise DiceError("The result has too many digits.", factor.at)
    return exact(result)


def _refusal(message: str, at: int | None) -> Meaning:
    def refuse(scope: Scope | None) -> Value:
        raise DiceError(message, at)

    return refuse


def _reference(ref: n.Ref) -> Meaning:
    """Return `read` for a reference, with a short cut for a name, and for a field of one."""
    if len(ref.path) == 1:
        (name,) = ref.path

        def read_name(scope: Scope | None) -> Value:
            found = None if scope is None else scope.find(name)
            return read(ref, scope) if found is None or type(found) is CharacterId else found

        return read_name
    if len(ref.path) == 2:
        name, key = ref.path

        def read_field(scope: Scope | None) -> Value:
            holder = None if scope is None else scope.find(name)
            found = holder.find(key) if isinstance(holder, Scope) else None
            return read(ref, scope) if found is None or type(found) is CharacterId else found

        return read_field
    return lambda scope: read(ref, scope)


def _sum(node: n.Sum, of_part: OfPart) -> Meaning:
    terms = [(sign > 0, of_part(term), place_of(term)) for sign, term in node.terms]

    def add(scope: Scope | None) -> Value:
        total: Number = 0
        for is_added, term, at in terms:
            value = term(scope)
            number = value if type(value) is int else as_number(value, at)
            total = total + number if is_added else total - number
        return total if type(total) is int else exact(total)

    return add


def _product(node: n.Product, of_part: OfPart) -> Meaning:
    factors = [(each, of_part(each.node), place_of(each.node)) for each in node.factors]

    def multiply(scope: Scope | None) -> Value:
        total: Number = 1
        for factor, part, at in factors:
            total = apply_factor(total, factor, as_number(part(scope), at))
        return total

    return multiply


def _comparison(test: n.Compare, of_part: OfPart) -> Meaning:
    left = of_part(test.left)
    right = of_part(test.right)
    compare = n.COMPARISONS[test.op]
    needs_numbers = test.op not in ("=", "≠")

    def as_compared(value: Value, node: Node) -> Value:
        if needs_numbers:
            as_number(value, place_of(node))
        return value.ordinary_face if type(value) is BeyondDice else value

    def holds(scope: Scope | None) -> Value:
        first = left(scope)
        if type(first) is not int:
            first = as_compared(first, test.left)
        second = right(scope)
        if type(second) is not int:
            second = as_compared(second, test.right)
            # Beside a text, a row or an item goes by its name.
            if isinstance(first, str) and isinstance(second, Scope):
                second = second.name
            elif isinstance(second, str) and isinstance(first, Scope):
                first = first.name
        return 1 if compare(first, second) else 0

    return holds


def _call(call: n.Call, of_part: OfPart) -> Meaning:
    args = [of_part(each) for each in call.args]
    if call.name == "if":
        test, then, otherwise = args
        return lambda scope: then(scope) if is_true(test(scope)) else otherwise(scope)
    if call.name in ("and", "or"):
        return _junction(args, settled_by=call.name == "or")
    if call.name == "not":
        return lambda scope: 0 if is_true(args[0](scope)) else 1
    if call.name == "explode":
        return _refusal("Only a roll can explode dice.", call.at)
    if call.name == "field":
        return _named_field(args[0], args[1], call.at)
    if call.name in LIST_FUNCTIONS:
        of_values = LIST_FUNCTIONS[call.name]
        return lambda scope: of_values(*[each(scope) for each in args])
    return _of_numbers(call, args)


def _junction(args: list[Meaning], settled_by: bool) -> Meaning:
    """Return an `and` or an `or`, which stops at the first part whose truth settles it."""

    def join(scope: Scope | None) -> Value:
        for arg in args:
            value = arg(scope)
            if (is_true(value) if type(value) is DiceText else bool(value)) is settled_by:
                return 1 if settled_by else 0
        return 0 if settled_by else 1

    return join


def _named_field(holder: Meaning, key: Meaning, at: int) -> Meaning:
    def read_field(scope: Scope | None) -> Value:
        found = member(holder(scope), show_value(key(scope)), at)
        return scope.character(found) if scope and type(found) is CharacterId else found

    return read_field


def _of_numbers(call: n.Call, args: list[Meaning]) -> Meaning:
    takes_lists = call.name in ("min", "max", "sum")

    def apply(scope: Scope | None) -> Value:
        numbers: list[Number] = []
        for value in [each(scope) for each in args]:
            if type(value) is int:
                numbers.append(value)
            elif takes_lists and isinstance(value, tuple):
                numbers += [as_number(each, call.at) for each in value]
            else:
                numbers.append(as_number(value, call.at))
        return NUMBER_FUNCTIONS[call.name](numbers)

    return apply
