"""Fills a sheet's values into a roll, each under its label, so that only dice stay unknown."""

from dataclasses import replace

from rules.dice import nodes as n
from rules.dice.evaluate import DiceText, Evaluator, Scope, as_number, show_value
from rules.dice.nodes import DiceError, Node
from rules.dice.parse import parse


def bind(tree: Node, scope: Scope | None) -> Node:
    return _Binder(scope).bind(tree)


class _Binder(Evaluator):
    def bind(self, node: Node) -> Node:
        match node:
            case n.Literal(value):
                return n.Literal(as_number(value))
            case n.Ref() | n.Call("field" | "count" | "has" | "lookup" | "spread"):
                return self._field(node)
            case n.Call("if", (test, then, otherwise)) if not n.has_dice(test):
                return n.Bracket(self.bind(then if self.number(test) else otherwise))
            case n.Call("sum" | "min" | "max") | n.Compare() if self._reads_list_or_text(node):
                return n.Literal(self.number(node))
            case n.Call(_, args):
                return replace(node, args=tuple(map(self.bind, args)))
            case n.Sum(terms):
                return n.Sum(tuple([(sign, self.bind(term)) for sign, term in terms]))
            case n.Product(factors):
                return n.Product(tuple([replace(f, node=self.bind(f.node)) for f in factors]))
            case n.Compare(op, left, right):
                return n.Compare(op, self.bind(left), self.bind(right))
            case n.Bracket(inner):
                return n.Bracket(self.bind(inner))
            case n.Labelled(inner, label):
                bound = self.bind(inner)
                bound = n.bare(bound) if isinstance(n.bare(bound), n.Literal) else bound
                return n.Labelled(bound.inner if isinstance(bound, n.Labelled) else bound, label)
            case n.Dice(count, sides, modifiers, at):
                size = None if sides is None else self._size(sides)
                return n.Dice(self._size(count), size, self._modifiers(modifiers), at)
            case n.Group(items, modifiers):
                return n.Group(tuple(map(self.bind, items)), self._modifiers(modifiers))

    def _reads_list_or_text(self, node: Node) -> bool:
        leaves = (part for part in n.children(node) if isinstance(part, n.Ref | n.Literal))
        return any(isinstance(self.value(leaf), tuple | str) for leaf in leaves)

    def _field(self, node: n.Ref | n.Call) -> Node:
        value = self.value(node)
        if isinstance(value, DiceText | str):  # a table's row has its dice as text
            text = show_value(value)
            try:
                inner = bind(parse(text), None)
            except DiceError as error:
                raise DiceError(f"In “{text[:40]}”: {error}", node.at) from None
            return inner if isinstance(inner, n.Literal) else n.Bracket(inner)
        literal = n.Literal(as_number(value, node.at))
        if isinstance(node, n.Ref):
            holder, key = self.value(n.Ref(node.path[:-1])), node.path[-1]
        elif node.name == "field":
            holder, key = self.value(node.args[0]), show_value(self.value(node.args[1]))
        else:
            return literal
        return n.Labelled(literal, holder.label(key)) if isinstance(holder, Scope) else literal

    def _size(self, node: Node) -> Node:
        bound = self.bind(node)
        return bound if n.has_dice(bound) else n.Literal(self.number(bound))

    def _constant(self, node: Node) -> Node:
        if not isinstance(bound := self._size(node), n.Literal):
            raise DiceError("Keep, explode and reroll take a number, not dice.")
        return bound

    def _modifiers(self, modifiers: tuple[n.Modifier, ...]) -> tuple[n.Modifier, ...]:
        bound: list[n.Modifier] = []
        for each in modifiers:
            if isinstance(each, n.Keep):
                count = n.fixed(self._constant(each.count))
                if count < 0 or count.denominator != 1:
                    raise DiceError("Keep or drop a whole number of dice, 0 or more.")
                bound.append(n.Keep(each.kind, n.Literal(count)))
            elif isinstance(each, n.Count):
                bound.append(n.Count(n.FaceTest(each.test.op, self._size(each.test.value))))
            else:
                tests = (n.FaceTest(test.op, self._constant(test.value)) for test in each.tests)
                bound.append(replace(each, tests=tuple(tests)))
        return tuple(bound)
