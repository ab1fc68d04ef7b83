"""The tree that an expression is parsed into. `at` is a character's index, for errors."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from rules.errors import Refusal
from rules.numbers import Number

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}
FUDGE = range(-1, 2)


class DiceError(Refusal):
    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at


@dataclass(frozen=True, slots=True)
class Literal:
    value: Number | str


@dataclass(frozen=True, slots=True)
class Ref:
    path: tuple[str, ...]
    at: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Sum:
    """Flat, so that a long sum is no deeper than a short one. Each term has its sign."""

    terms: tuple[tuple[int, Node], ...]


@dataclass(frozen=True, slots=True)
class Factor:
    divides: bool
    node: Node
    at: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple[Factor, ...]


@dataclass(frozen=True, slots=True)
class Compare:
    op: str
    left: Node
    right: Node


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    args: tuple[Node, ...]
    at: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Bracket:
    inner: Node


@dataclass(frozen=True, slots=True)
class Labelled:
    inner: Node
    label: str


@dataclass(frozen=True, slots=True)
class FaceTest:
    op: str
    value: Node


@dataclass(frozen=True, slots=True)
class Keep:
    kind: str  # kh, kl, dh or dl
    count: Node

    def window(self, size: int) -> slice:
        """Which of `size` dice stay, when they are sorted from low to high."""
        count = min(int(fixed(self.count)), size)
        return {
            "kh": slice(size - count, size),
            "kl": slice(0, count),
            "dh": slice(0, size - count),
            "dl": slice(count, size),
        }[self.kind]


@dataclass(frozen=True, slots=True)
class Explode:
    style: str  # !, !! or !p
    tests: tuple[FaceTest, ...]  # none means the highest face


@dataclass(frozen=True, slots=True)
class Reroll:
    once: bool
    tests: tuple[FaceTest, ...]  # none means the lowest face


@dataclass(frozen=True, slots=True)
class Count:
    test: FaceTest


Modifier = Keep | Explode | Reroll | Count


@dataclass(frozen=True, slots=True)
class Dice:
    count: Node
    sides: Node | None  # None for Fudge dice
    modifiers: tuple[Modifier, ...] = ()
    at: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Group:
    items: tuple[Node, ...]
    modifiers: tuple[Modifier, ...] = ()


Node = Literal | Ref | Sum | Product | Compare | Call | Bracket | Labelled | Dice | Group


def fixed(node: Node) -> Number:
    """The value of a modifier's argument, which binding has reduced to a number."""
    assert isinstance(node, Literal) and not isinstance(node.value, str)
    return node.value


def triggers(modifier: Explode | Reroll, faces: range, value: Any) -> Any:
    """Whether a value sets the modifier off; for an array of values, an array of answers."""
    if not modifier.tests:
        return value == faces[-1 if isinstance(modifier, Explode) else 0]
    hit = False
    for test in modifier.tests:
        hit = hit | COMPARISONS[test.op](value, float(fixed(test.value)))
    return hit


def arguments(modifier: Modifier) -> tuple[Node, ...]:
    if isinstance(modifier, Keep):
        return (modifier.count,)
    if isinstance(modifier, Count):
        return (modifier.test.value,)
    return tuple(test.value for test in modifier.tests)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Literal() | Ref():
            return ()
        case Sum(terms):
            return tuple(term for _, term in terms)
        case Product(factors):
            return tuple(factor.node for factor in factors)
        case Compare(_, left, right):
            return left, right
        case Call(_, args):
            return args
        case Bracket(inner) | Labelled(inner):
            return (inner,)
        case Dice(count, sides):
            own = (count,) if sides is None else (count, sides)
        case Group(items):
            return items + tuple(arg for each in node.modifiers for arg in arguments(each))
    return own + tuple(arg for each in node.modifiers for arg in arguments(each))


def walk(node: Node) -> Iterator[Node]:
    """Every node of the tree, in reading order."""
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting.extend(reversed(children(current)))


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice | Group) for part in walk(node))


def bare(node: Node) -> Node:
    while isinstance(node, Bracket | Labelled):
        node = node.inner
    return node
