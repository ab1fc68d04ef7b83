"""Works out the value of any tree: at once if it has no dice, and else a node at a time."""

from rules.dice import nodes as n
from rules.dice.meanings import Meaning, compiled, meaning_of, place_of, read
from rules.dice.nodes import Node
from rules.dice.values import Scope, Value, as_number, is_true
from rules.numbers import Number

_compiled = n.by_identity(compiled)


class Evaluator:
    """Works out the value of a tree that has no dice."""

    def __init__(self, scope: Scope | None = None) -> None:
        self.scope = scope

    def number(self, node: Node) -> Number:
        return as_number(self.value(node), place_of(node))

    def holds(self, node: Node) -> bool:
        return is_true(self.value(node))

    def value(self, node: Node) -> Value:
        """Return what a node comes to: a number, a text, dice as text, a scope or a list."""
        if type(node) is n.Ref:
            return read(node, self.scope)
        if type(node) is n.Literal:
            return node.value
        return _compiled(node)(self.scope)


class DiceEvaluator(Evaluator):
    """Works out a tree a node at a time, so that a subclass can give dice a value in `throw`."""

    def value(self, node: Node) -> Value:
        if type(node) is n.Literal:
            return node.value
        if isinstance(node, n.Dice | n.Group):
            return self.throw(node)
        return meaning_of(node, self._of_part)(self.scope)

    def _of_part(self, node: Node) -> Meaning:
        return lambda scope: self.value(node)

    def throw(self, node: n.Dice | n.Group) -> Number:
        """Return the total of some dice, which here is refused."""
        return as_number(compiled(node)(self.scope))
