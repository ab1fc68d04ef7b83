"""The tree that an expression is parsed into.

A node's `at` is the index of its character in the text, so that an error can point at it.
"""

from __future__ import annotations

import operator
import typing
from collections.abc import Callable, Iterator
from typing import Any

from rules.dice.frozen import Frozen
from rules.errors import Refusal
from rules.numbers import Number

T = typing.TypeVar("T")

Comparison = typing.Literal["=", "≠", "<", "≤", ">", "≥"]
KeepKind = typing.Literal["kh", "kl", "dh", "dl"]  # keep or drop, the highest or the lowest
# An extra die; one that is added to the die that exploded (compounding); an extra die less 1; or
# an extra die that cannot explode itself.
ExplodeStyle = typing.Literal["!", "!!", "!p", "!o"]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}
FUDGE = range(-1, 2)  # the faces of a Fudge die


class DiceError(Refusal):
    """A mistake in an expression, or in the dice typed for it, with its place if known."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at


class Literal(Frozen):
    """A number, or a text in quotes."""

    value: Number | str


class Ref(Frozen, uncompared=("at",)):
    """A reference to a value: @actor.hp has the path ("actor", "hp")."""

    path: tuple[str, ...]
    at: int = 0


class Sum(Frozen):
    """Terms added up, each with its sign, 1 or -1.

    It is flat, so that a long sum is no deeper than a short one.
    """

    terms: tuple[tuple[int, Node], ...]


class Factor(Frozen, uncompared=("at",)):
    """One part of a product, which multiplies or divides what comes before it."""

    divides: bool
    node: Node
    at: int = 0


class Product(Frozen):
    """Factors that are multiplied and divided from left to right."""

    factors: tuple[Factor, ...]


class Compare(Frozen):
    """A comparison of two totals, worth 1 if it holds and else 0."""

    op: Comparison
    left: Node
    right: Node


class Call(Frozen, uncompared=("at",)):
    """A function with its arguments. The words `and`, `or` and `not` are calls too."""

    name: str
    args: tuple[Node, ...]
    at: int = 0


class Bracket(Frozen):
    """An expression in round brackets, kept so that it can be written out as it was typed."""

    inner: Node


class Labelled(Frozen):
    """A term with a name beside it, as in 2d6 [fire]. The name does not change its value."""

    inner: Node
    label: str


class FaceTest(Frozen):
    """The test that a modifier puts to each die, such as the >=5 of 6d6cs>=5."""

    op: Comparison
    value: Node


class Keep(Frozen):
    """The modifier that keeps or drops some of the highest or lowest dice, as in 4d6kh3."""

    kind: KeepKind
    count: Node

    @property
    def drops(self) -> bool:
        """Whether `count` is of the dice that go, rather than of those that stay."""
        return self.kind in ("dh", "dl")

    @property
    def from_highest(self) -> bool:
        return self.kind in ("kh", "dh")

    def window(self, size: int) -> slice:
        """Return which of `size` dice stay, when they are sorted from low to high."""
        count = min(int(fixed(self.count)), size)
        return {
            "kh": slice(size - count, size),
            "kl": slice(0, count),
            "dh": slice(0, size - count),
            "dl": slice(count, size),
        }[self.kind]


class Explode(Frozen):
    """The modifier that throws another die for each that passes one of its tests, as in 3d6!."""

    style: ExplodeStyle
    tests: tuple[FaceTest, ...]  # none means the highest face

    @property
    def penalty(self) -> int:
        """What is taken off each extra die."""
        return 1 if self.style == "!p" else 0

    @property
    def once(self) -> bool:
        """Whether an extra die stands even if it passes too."""
        return self.style == "!o"


class Reroll(Frozen):
    """The modifier that replaces each die that passes one of its tests, as in 2d6r1."""

    once: bool  # the new die stands even if it passes too
    tests: tuple[FaceTest, ...]  # none means the lowest face


class Count(Frozen):
    """The modifier that counts the dice that pass a test, instead of adding them up."""

    test: FaceTest


class Limit(Frozen):
    """The modifier that gives each die a least or a greatest value, as in d20min10."""

    kind: typing.Literal["min", "max"]
    value: Node

    def applied(self, shown: int) -> int:
        """Return what a die that shows this is worth."""
        limit = int(fixed(self.value))
        return max(shown, limit) if self.kind == "min" else min(shown, limit)


Modifier = Keep | Explode | Reroll | Limit | Count


class Dice(Frozen, uncompared=("at",)):
    """Like dice with their modifiers, which apply in order: 4d6r1kh3."""

    count: Node
    sides: Node | None  # None for Fudge dice
    modifiers: tuple[Modifier, ...] = ()
    at: int = 0
    as_digits: bool = False  # d66: two d6 are the tens and the units. These have no modifiers.


class Group(Frozen):
    """Rolls in braces, whose totals the modifiers choose among: {d6, d8}kh1."""

    items: tuple[Node, ...]
    modifiers: tuple[Modifier, ...] = ()


Node = Literal | Ref | Sum | Product | Compare | Call | Bracket | Labelled | Dice | Group


def by_identity(work_out: Callable[[Node], T]) -> Callable[[Node], T]:
    """Remember a function of a tree on the tree itself, since hashing a whole one is slow.

    So nothing is kept of a roll that was bound for one throw.
    """
    key = f"{work_out.__module__}.{work_out.__qualname__}"

    def recall(node: Node) -> T:
        known: dict[str, T] = node.__dict__
        if key not in known:
            known[key] = work_out(node)
        return known[key]

    return recall


def fixed(node: Node) -> Number:
    """Return the number in a node that binding has reduced to one, such as a keep's count."""
    assert isinstance(node, Literal) and not isinstance(node.value, str)
    return node.value


def triggers(modifier: Explode | Reroll, faces: range, value: Any) -> Any:
    """Return whether a value sets the modifier off; for an array of values, an array."""
    if not modifier.tests:
        return value == faces[-1 if isinstance(modifier, Explode) else 0]
    hit = False
    for test in modifier.tests:
        hit = hit | COMPARISONS[test.op](value, float(fixed(test.value)))
    return hit


def _modifier_arguments(modifier: Modifier) -> tuple[Node, ...]:
    if isinstance(modifier, Keep):
        return (modifier.count,)
    if isinstance(modifier, Count):
        return (modifier.test.value,)
    if isinstance(modifier, Limit):
        return (modifier.value,)
    return tuple(test.value for test in modifier.tests)


def children(node: Node) -> tuple[Node, ...]:
    """Return the nodes directly within a node, those in its modifiers too."""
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
            own: tuple[Node, ...] = (count,) if sides is None else (count, sides)
        case Group(items):
            own = items
    return own + tuple(arg for each in node.modifiers for arg in _modifier_arguments(each))


def walk(node: Node) -> Iterator[Node]:
    """Yield every node of the tree, in reading order."""
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(children(current)))


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice | Group) for part in walk(node))


def bare(node: Node) -> Node:
    """Return a node without the brackets and labels around it."""
    while isinstance(node, Bracket | Labelled):
        node = node.inner
    return node
