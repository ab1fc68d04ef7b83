"""Rolls for play that keeps no log, each prepared once for the values that it reads."""

from collections.abc import Hashable, Iterator

from rules.dice import nodes as n
from rules.dice.bind import is_read_from_scope
from rules.dice.meanings import compiled
from rules.dice.nodes import Node
from rules.dice.prepare import prepare
from rules.dice.values import Scope
from rules.errors import Refusal

_MOST_REMEMBERED = 2000  # of one roll


class QuickRoll:
    """One roll of a system file. Its terms may keep the labels of an earlier scope."""

    def __init__(self, tree: Node) -> None:
        self._tree = tree
        self._reads = [compiled(each) for each in dict.fromkeys(_reads_in(tree))]
        self._prepared: dict[Hashable, Node] = {}

    def prepared(self, scope: Scope) -> Node:
        """Return the roll with the scope's values filled in."""
        try:
            values = tuple([read(scope) for read in self._reads])
        except Refusal:  # perhaps only in a branch that is not taken
            return prepare(self._tree, scope)
        dice = self._prepared.get(values)
        if dice is None:
            if len(self._prepared) > _MOST_REMEMBERED:
                self._prepared.clear()
            dice = self._prepared[values] = prepare(self._tree, scope)
        return dice


def _reads_in(node: Node) -> Iterator[Node]:
    if is_read_from_scope(node):
        yield node
    else:
        for child in n.children(node):
            yield from _reads_in(child)
