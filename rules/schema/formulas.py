"""The expressions and texts of a system file, and the base of its other parts."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property, lru_cache

import msgspec

from rules.dice.evaluate import Evaluator
from rules.dice.meanings import compiled, place_of
from rules.dice.nodes import DiceError, Node, Ref, has_dice, walk
from rules.dice.parse import parse
from rules.dice.quick_rolls import QuickRoll
from rules.dice.values import Scope, as_number, is_true, show_value
from rules.numbers import Number


class Formula:
    """An expression in a system file, such as "@level + 2", parsed when the file is read.

    `reads` holds the first name of each of its references: "actor" for @actor.hp. `value` is the
    function that works it out in a scope.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        straight_quoted = re.sub("\u2018(.*?)’", r"'\1'", text)  # a word processor curls quotes
        self.tree: Node = parse(straight_quoted)
        self.reads = tuple({node.path[0] for node in walk(self.tree) if isinstance(node, Ref)})
        self.value = compiled(self.tree)

    @staticmethod
    @lru_cache(maxsize=256)
    def of_name(name: str) -> Formula:
        """Return the formula that reads a name, such as "actor.holding", however it is spelt."""
        formula = Formula("0")
        formula.text = f"@{name}"
        formula.tree = Ref(tuple(name.split(".")))
        formula.reads = formula.tree.path[:1]
        formula.value = compiled(formula.tree)
        return formula

    @cached_property
    def as_quick_roll(self) -> QuickRoll:
        return QuickRoll(self.tree)

    def worded(self, scope: Scope) -> str:
        """Return its value as a sentence has it, where a choice is no key but words."""
        value = self.value(scope)
        if isinstance(value, str) and isinstance(self.tree, Ref):
            *way, key = self.tree.path
            holder = Evaluator(scope).value(Ref(tuple(way)))
            if isinstance(holder, Scope):
                return holder.worded(key, value)
        return show_value(value)

    def number(self, scope: Scope) -> Number:
        value = self.value(scope)
        return value if type(value) is int else as_number(value, place_of(self.tree))


@lru_cache(maxsize=1024)
def formula_of(text: str) -> Formula:
    """Return the formula of a text that is read as one only when it is needed."""
    return Formula(text)


def holds(formula: Formula | None, scope: Scope) -> bool:
    """Return whether a formula is true. One that the file leaves out always is."""
    return formula is None or is_true(formula.value(scope))


class TextTemplate:
    """Text with values in it: "{@actor} attacks {@target}", or "{@damage * 2} in all"."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = re.split(r"\{([^{}@]*@[^{}]*)\}", text)
        # Splitting leaves what stood in braces at the odd places.
        self.parts = [_in_braces(each) if place % 2 else each for place, each in enumerate(pieces)]
        self.formulas = [part for part in self.parts if isinstance(part, Formula)]

    def fill(self, scope: Scope) -> str:
        """Return the text with each value in braces replaced by what it is in the scope."""
        return "".join(part if isinstance(part, str) else part.worded(scope) for part in self.parts)

    def key(self, scope: Scope) -> str:
        """Fill in a text that names something, such as a field: a choice stays as it is spelt."""
        return "".join(
            part if isinstance(part, str) else show_value(part.value(scope)) for part in self.parts
        )


def _in_braces(text: str) -> Formula | str:
    """Return what stood in braces as a formula, or with its braces if it is only words."""
    if re.fullmatch(r"@[\w.]+", text):
        return Formula(text)
    with suppress(DiceError):
        if not has_dice((formula := Formula(text)).tree):
            return formula
    return f"{{{text}}}"


class Spec(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """The base of every table of a system file: immutable, and refusing unknown keys."""
