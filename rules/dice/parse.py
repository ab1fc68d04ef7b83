"""Text to tree."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rules.dice import nodes as n
from rules.dice.evaluate import ARITY, LARGEST
from rules.dice.hints import check_slips, explain_mistake
from rules.dice.nodes import DiceError, Node
from rules.numbers import exact, plural

MAX_LENGTH = 2000
MAX_NESTING = 50

_COMMAND = re.compile(r"^\s*/(roll|r)(?![a-ce-z])", re.IGNORECASE)
_BRACKETS = re.compile(r"""\[[^\]]*\]|'[^']*'|"[^"]*"|[(){}]""")
_SPELLINGS = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠", "k": "kh", "d": "dl"}
_ONE = n.Literal(1)


@lru_cache(maxsize=2048)
def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise DiceError(f"That is too long: the limit is {MAX_LENGTH:,} characters.", MAX_LENGTH)
    # Blanked, not cut, so that positions in errors match what was typed.
    text = _COMMAND.sub(lambda found: " " * len(found[0]), text)
    depth = 0
    for found in _BRACKETS.finditer(text):
        depth += {"(": 1, "{": 1, ")": -1, "}": -1}.get(found[0], 0)
        if depth > MAX_NESTING:
            raise DiceError(f"Brackets can nest {MAX_NESTING} deep at most.", found.start())
    try:
        tree = cast(Node, _parser().parse(text))
    except UnexpectedInput as mistake:
        raise explain_mistake(text, mistake) from None
    check_slips(text)
    return tree


@cache
def _parser() -> Lark:
    grammar = files("rules.dice").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Build())


def _spelling(token: Token) -> str:
    plain = "".join(token.lower().split())
    return _SPELLINGS.get(plain, plain)


def _at(token: Token) -> int:
    return token.start_pos or 0


def _sign(token: Token) -> int:
    return 1 if token == "+" else -1


def _ordered(written: tuple[n.Modifier, ...], at: int | None) -> tuple[n.Modifier, ...]:
    """Joins neighbours that form one rule, such as r1r2, and refuses senseless orders."""
    done: list[n.Modifier] = []
    for modifier in written:
        match done[-1:], modifier:
            case [n.Count()], _:
                raise DiceError("Counting comes last: move cs to the end.", at)
            case [n.Reroll(False, first)], n.Reroll(False, second) if first and second:
                done[-1] = n.Reroll(False, first + second)
            case [n.Explode(a, first)], n.Explode(b, second) if a == b and first and second:
                done[-1] = n.Explode(a, first + second)
            case _, n.Explode() if any(isinstance(each, n.Explode) for each in done):
                raise DiceError("Dice explode in one way only: keep one of !, !! and !p.", at)
            case _:
                done.append(modifier)
    return tuple(done)


def _counting(left: Node, test: n.FaceTest) -> Node | None:
    """The dice-counting form of a comparison, if its left side is one bare dice term."""
    if isinstance(left, n.Labelled) and (inner := _counting(left.inner, test)):
        return n.Labelled(inner, left.label)
    if not isinstance(left, n.Dice) or any(isinstance(m, n.Count) for m in left.modifiers):
        return None
    if left.count == _ONE and not left.modifiers:
        return None  # one die counts as it tests, and reads better as a test
    return replace(left, modifiers=(*left.modifiers, n.Count(test)))


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        value = Fraction(str(token))
        if max(value.numerator, value.denominator) > LARGEST:
            raise DiceError("That number has too many digits.", _at(token))
        return n.Literal(exact(value))

    def text(self, token: Token) -> Node:
        return n.Literal(token[1:-1])

    def ref(self, token: Token) -> Node:
        return n.Ref(tuple(token[1:].lower().split(".")), _at(token))

    def bracket(self, inner: Node) -> Node:
        return n.Bracket(inner)

    def call(self, token: Token, *args: Node) -> Node:
        name = token.lower()
        if (wanted := ARITY.get(name, len(args))) != len(args):
            raise DiceError(f"{name}() takes {plural(wanted, 'value')}.", _at(token))
        return n.Call(name, args, _at(token))

    def either(self, *args: Node) -> Node:
        return n.Call("or", args)

    def both(self, *args: Node) -> Node:
        return n.Call("and", args)

    def negated(self, token: Token, inner: Node) -> Node:
        return n.Call("not", (inner,), _at(token))

    def compare(self, left: Node, token: Token, right: Node) -> Node:
        op = _spelling(token)
        return _counting(left, n.FaceTest(op, right)) or n.Compare(op, left, right)

    def sum(self, first: Node, *rest: Any) -> Node:
        return n.Sum(((1, first), *zip(map(_sign, rest[::2]), rest[1::2], strict=True)))

    def product(self, first: Node, *rest: Any) -> Node:
        pairs = zip(rest[::2], rest[1::2], strict=True)
        factors = (n.Factor(op in "/÷", node, _at(op)) for op, node in pairs)
        return n.Product((n.Factor(False, first), *factors))

    def signed(self, *parts: Any) -> Node:
        inner: Node = parts[-1]
        minuses = [sign for sign in parts[:-1] if _sign(sign) < 0]
        return n.Sum(((-1, inner),)) if len(minuses) % 2 else inner

    def labelled(self, inner: Node, label: Token) -> Node:
        return n.Labelled(inner, label[1:-1].strip())

    def dice(self, count: Node | None, d: Token, sides: Node | Token, *rest: n.Modifier) -> Node:
        if isinstance(sides, Token):
            size = n.Literal(100) if sides == "%" else None
            return n.Dice(count or _ONE, size, _ordered(rest, _at(d)), _at(d))
        return n.Dice(count or _ONE, sides, _ordered(rest, _at(d)), _at(d))

    def group(self, *parts: Any) -> Node:
        modifiers = tuple(part for part in parts if isinstance(part, n.Keep | n.Count))
        return n.Group(parts[: len(parts) - len(modifiers)], _ordered(modifiers, None))

    def keep(self, token: Token, count: Node | None) -> n.Keep:
        return n.Keep(_spelling(token), count or _ONE)

    def explode(self, token: Token, test: n.FaceTest | None) -> n.Explode:
        return n.Explode(_spelling(token), (test,) if test else ())

    def reroll(self, token: Token, test: n.FaceTest | None) -> n.Reroll:
        return n.Reroll(len(token) == 2, (test,) if test else ())

    def count(self, test: n.FaceTest) -> n.Count:
        return n.Count(test)

    def test(self, *parts: Any) -> n.FaceTest:
        if len(parts) == 1:
            return n.FaceTest("=", parts[0])
        return n.FaceTest(_spelling(parts[0]), self.signed(*parts[1:]))
