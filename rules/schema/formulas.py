"""The expressions and texts of a system file, and the base of its other parts."""

from __future__ import annotations

import re

import msgspec

from rules.dice.evaluate import Evaluator, Scope, Value, show_value
from rules.dice.nodes import Ref, walk
from rules.dice.parse import parse
from rules.numbers import Number


class Formula:
    """An expression in a system file, such as "@level + 2", parsed when the file is read.

    `reads` holds the first name of each of its references: "actor" for @actor.hp.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        straight_quoted = re.sub("\u2018(.*?)’", r"'\1'", text)  # a word processor curls quotes
        self.tree = parse(straight_quoted)
        self.reads = tuple({node.path[0] for node in walk(self.tree) if isinstance(node, Ref)})

    def value(self, scope: Scope) -> Value:
        return Evaluator(scope).value(self.tree)

    def number(self, scope: Scope) -> Number:
        return Evaluator(scope).number(self.tree)


def holds(formula: Formula | None, scope: Scope) -> bool:
    """Return whether a formula is true. One that the file leaves out always is."""
    return formula is None or bool(formula.number(scope))


class TextTemplate:
    """Text with values in it: "{@actor} attacks {@target}"."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = re.split(r"\{(@[\w.]+)\}", text)
        # Splitting leaves what stood in braces at the odd places.
        self.parts = [Formula(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
        self.formulas = [part for part in self.parts if isinstance(part, Formula)]

    def fill(self, scope: Scope) -> str:
        """Return the text with each value in braces replaced by what it is in the scope."""
        return "".join(
            part if isinstance(part, str) else show_value(part.value(scope)) for part in self.parts
        )


class Spec(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """The base of every table of a system file: immutable, and refusing unknown keys."""
