"""Parses dice notation into a tree, by the grammar in grammar.lark."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rules.dice import nodes as n
from rules.dice.functions import ARITY
from rules.dice.hints import check_slips, explain_mistake
from rules.dice.meanings import LARGEST
from rules.dice.nodes import DiceError, Node
from rules.numbers import exact, plural

MAX_LENGTH = 2000
MAX_NESTING = 50

_ROLL_COMMAND = re.compile(r"^\s*/(roll|r)(?![a-ce-z])", re.IGNORECASE)
_BRACKETS = re.compile(r"""\[[^\]]*\]|'[^']*'|"[^"]*"|[(){}]""")
_SPELLINGS = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠", "k": "kh", "d": "dl"}
_DIGITS = {n.Literal(66): 2, n.Literal(666): 3}  # how many d6 a die of digits is
_MOST_DIGIT_ROLLS = 100
_ONE = n.Literal(1)


@lru_cache(maxsize=2048)
def parse(text: str, digit_dice: bool = False) -> Node:
    """Return the tree of an expression, or raise a `DiceError` that says how to mend it.

    With `digit_dice`, d66 and d666 are d6s that are read as digits, as they are in books.
    """
    check_length(text)
    # A leading /roll is blanked, not cut, so that positions in errors match what was typed.
    text = _ROLL_COMMAND.sub(lambda found: " " * len(found[0]), text)
    _check_nesting(text)
    try:
        tree = cast(Node, _parser(digit_dice).parse(text))
    except UnexpectedInput as mistake:
        raise explain_mistake(text, mistake) from None
    check_slips(text)
    return tree


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise DiceError(f"That is too long: the limit is {MAX_LENGTH:,} characters.", MAX_LENGTH)


def _check_nesting(text: str) -> None:
    """Refuse brackets nested so deep that walking the tree could overflow the stack."""
    depth = 0
    for found in _BRACKETS.finditer(text):
        depth += {"(": 1, "{": 1, ")": -1, "}": -1}.get(found[0], 0)
        if depth > MAX_NESTING:
            raise DiceError(f"Brackets can nest {MAX_NESTING} deep at most.", found.start())


@cache
def _parser(digit_dice: bool) -> Lark:
    grammar = files("rules.dice").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_TreeBuilder(digit_dice))


def _spelling(token: Token) -> str:
    """Return the one spelling that the tree uses for a sign or a modifier."""
    plain = "".join(token.lower().split())
    return _SPELLINGS.get(plain, plain)


def _comparison(token: Token) -> n.Comparison:
    return cast(n.Comparison, _spelling(token))


def _position(token: Token) -> int:
    return token.start_pos or 0


def _sign(token: Token) -> int:
    return 1 if token == "+" else -1


def _join_modifiers(written: tuple[n.Modifier, ...], at: int | None) -> tuple[n.Modifier, ...]:
    """Join neighbouring modifiers that form one rule, as r1r2, and refuse senseless orders."""
    done: list[n.Modifier] = []
    for modifier in written:
        match done[-1:], modifier:
            case [n.Count()], _:
                raise DiceError("Counting comes last: move cs to the end.", at)
            case [n.Reroll(False, first)], n.Reroll(False, second) if first and second:
                done[-1] = n.Reroll(False, first + second)
            case [n.Explode(style, first)], n.Explode(next_style, second) if (
                style == next_style and first and second
            ):
                done[-1] = n.Explode(style, first + second)
            case _, n.Explode() if any(isinstance(each, n.Explode) for each in done):
                raise DiceError("Dice explode in one way only: keep one of !, !!, !p and !o.", at)
            case _:
                done.append(modifier)
    return tuple(done)


def _as_count(left: Node, test: n.FaceTest) -> Node | None:
    """Return a comparison such as 6d6>=5 as a count of dice, or None if it compares totals."""
    if isinstance(left, n.Labelled):
        inner = _as_count(left.inner, test)
        return n.Labelled(inner, left.label) if inner else None
    if not isinstance(left, n.Dice) or any(isinstance(each, n.Count) for each in left.modifiers):
        return None
    only_limits = all(isinstance(each, n.Limit) for each in left.modifiers)
    if left.as_digits or (left.count == _ONE and only_limits):
        return None  # one die counts as it tests, and reads better as a test
    return replace(left, modifiers=(*left.modifiers, n.Count(test)))


def _as_digit_dice(dice: n.Dice, digits: int) -> Node:
    """Return a term such as d66 or 2d66kh1 as so many d6 for each roll, read as digits."""
    one = n.Dice(n.Literal(digits), n.Literal(6), at=dice.at, as_digits=True)
    if dice.count == _ONE and not dice.modifiers:
        return one
    count = dice.count.value if isinstance(dice.count, n.Literal) else None
    only_chosen = all(isinstance(each, n.Keep | n.Count) for each in dice.modifiers)
    if not (isinstance(count, int) and 0 < count <= _MOST_DIGIT_ROLLS and only_chosen):
        sides = "6" * digits
        raise DiceError(
            f"d{sides} is d6s read as digits: up to {_MOST_DIGIT_ROLLS} can be added, kept or "
            f"counted. For a die of {sides} sides, write d({sides}).",
            dice.at,
        )
    return n.Group((one,) * count, dice.modifiers)


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Node]):
    """Builds the nodes. Lark calls each method for the grammar's rule of the same name."""

    def __init__(self, digit_dice: bool) -> None:
        super().__init__()
        self._digit_dice = digit_dice

    def number(self, token: Token) -> Node:
        value = Fraction(str(token))
        if max(value.numerator, value.denominator) > LARGEST:
            raise DiceError("That number has too many digits.", _position(token))
        return n.Literal(exact(value))

    def text(self, token: Token) -> Node:
        return n.Literal(token[1:-1])

    def ref(self, token: Token) -> Node:
        return n.Ref(tuple(token[1:].lower().split(".")), _position(token))

    def bracket(self, inner: Node) -> Node:
        return n.Bracket(inner)

    def call(self, token: Token, *args: Node) -> Node:
        name = token.lower()
        least, most = ARITY.get(name, (1, len(args)))
        if not least <= len(args) <= most:
            wanted = plural(most, "value") if least == most else f"{least} to {most} values"
            raise DiceError(f"{name}() takes {wanted}.", _position(token))
        return n.Call(name, args, _position(token))

    def either(self, *args: Node) -> Node:
        return n.Call("or", args)

    def both(self, *args: Node) -> Node:
        return n.Call("and", args)

    def negated(self, token: Token, inner: Node) -> Node:
        return n.Call("not", (inner,), _position(token))

    def compare(self, left: Node, token: Token, right: Node) -> Node:
        op = _comparison(token)
        return _as_count(left, n.FaceTest(op, right)) or n.Compare(op, left, right)

    def sum(self, first: Node, *rest: Any) -> Node:
        signs = map(_sign, rest[::2])
        terms = zip(signs, rest[1::2], strict=True)
        return n.Sum(((1, first), *terms))

    def product(self, first: Node, *rest: Any) -> Node:
        pairs = zip(rest[::2], rest[1::2], strict=True)
        factors = (n.Factor(divides=op in "/÷", node=node, at=_position(op)) for op, node in pairs)
        return n.Product((n.Factor(divides=False, node=first), *factors))

    def signed(self, *parts: Any) -> Node:
        inner: Node = parts[-1]
        minuses = [sign for sign in parts[:-1] if _sign(sign) < 0]
        return n.Sum(((-1, inner),)) if len(minuses) % 2 else inner

    def labelled(self, inner: Node, label: Token) -> Node:
        return n.Labelled(inner, label[1:-1].strip())

    def dice(self, count: Node | None, d: Token, sides: Node | Token, *rest: n.Modifier) -> Node:
        """Build a term of dice, whose sides are an expression, % or F."""
        size: Node | None
        if not isinstance(sides, Token):
            size = sides
        elif sides == "%":
            size = n.Literal(100)
        else:
            size = None  # Fudge dice
        at = _position(d)
        dice = n.Dice(count or _ONE, size, _join_modifiers(rest, at), at)
        if self._digit_dice and isinstance(size, n.Literal) and size in _DIGITS:
            return _as_digit_dice(dice, _DIGITS[size])
        return dice

    def group(self, *parts: Any) -> Node:
        modifiers = tuple(part for part in parts if isinstance(part, n.Keep | n.Count))
        items = parts[: len(parts) - len(modifiers)]
        return n.Group(items, _join_modifiers(modifiers, None))

    def keep(self, token: Token, count: Node | None) -> n.Keep:
        return n.Keep(cast(n.KeepKind, _spelling(token)), count or _ONE)

    def explode(self, token: Token, test: n.FaceTest | None) -> n.Explode:
        return n.Explode(cast(n.ExplodeStyle, _spelling(token)), (test,) if test else ())

    def reroll(self, token: Token, test: n.FaceTest | None) -> n.Reroll:
        return n.Reroll(once=token.lower() == "ro", tests=(test,) if test else ())

    def limit(self, token: Token, value: Node) -> n.Limit:
        return n.Limit("min" if token.lower().startswith("mi") else "max", value)

    def count(self, test: n.FaceTest) -> n.Count:
        return n.Count(test)

    def test(self, *parts: Any) -> n.FaceTest:
        if len(parts) == 1:
            return n.FaceTest("=", parts[0])
        return n.FaceTest(_comparison(parts[0]), self.signed(*parts[1:]))
