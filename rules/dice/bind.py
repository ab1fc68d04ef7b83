"""Fills a sheet's values into a roll, each under its label, so that only dice stay unknown."""

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.frozen import replace
from rules.dice.functions import LIST_FUNCTIONS
from rules.dice.groups import make_group
from rules.dice.nodes import DiceError, Node
from rules.dice.parse import parse
from rules.dice.roll import MAX_SIDES
from rules.dice.values import DiceText, Scope, as_number, show_value


def bind(tree: Node, scope: Scope | None) -> Node:
    """Return the tree with the scope's values in place of its references.

    An `if` whose test has no dice is decided, and a field that holds dice becomes those dice.
    """
    bound = _Binder(scope).bind(tree)
    if isinstance(bound, n.Bracket) and not isinstance(tree, n.Bracket):
        return bound.inner
    return bound


def _as_one_term(node: Node) -> Node:
    """Return what stands in for a field or an `if`, in brackets only if it needs them."""
    joins_words = isinstance(node, n.Call) and node.name in ("and", "or")
    if joins_words or isinstance(node, n.Sum | n.Product | n.Compare):
        return n.Bracket(node)
    return node


def is_read_from_scope(node: Node) -> bool:
    """Return whether a node is a reference, or a call that works with lists or texts."""
    if isinstance(node, n.Call):
        return node.name == "field" or node.name in LIST_FUNCTIONS
    return isinstance(node, n.Ref)


def _exploding(bound: Node) -> Node:
    """Return dice, or a sum of them, with each die rolled again and added on its highest face."""
    match bound:
        case n.Dice(modifiers=modifiers) if not any(isinstance(m, n.Explode) for m in modifiers):
            return replace(bound, modifiers=(n.Explode("!!", ()), *modifiers))
        case n.Sum(terms):
            return n.Sum(tuple((sign, _exploding(term)) for sign, term in terms))
        case n.Bracket(inner) | n.Labelled(inner):
            return replace(bound, inner=_exploding(inner))
    return bound


def _relabelled(bound: Node, label: str) -> Node:
    """Return a bound term under the label that was typed, in place of its field's own."""
    if isinstance(n.bare(bound), n.Literal):
        bound = n.bare(bound)
    elif isinstance(bound, n.Labelled):
        bound = bound.inner
    return n.Labelled(bound, label)


class _Binder(Evaluator):
    """Rebuilds a tree node by node, working out whatever reads the scope."""

    def bind(self, node: Node) -> Node:
        """Return a node with its references, and those within it, filled in."""
        match node:
            case n.Literal(value):
                return n.Literal(as_number(value))
            case n.Ref() | n.Call() if is_read_from_scope(node):
                return self._bind_field(node)
            case n.Call("explode", (dice,)):
                return _exploding(self.bind(dice))
            case n.Call("if", (test, then, otherwise)) if not n.has_dice(test):
                taken = self.bind(then if self.holds(test) else otherwise)
                # A sum leaves a labelled 0 out when it is written.
                return n.Labelled(taken, "") if taken == n.Literal(0) else _as_one_term(taken)
            case n.Call("sum" | "min" | "max") | n.Compare() if self._reads_list_or_text(node):
                return n.Literal(self.number(node))
            case n.Call(_, args):
                return replace(node, args=tuple(map(self.bind, args)))
            case n.Sum(terms):
                return self._bind_sum(terms)
            case n.Product(factors):
                bound_factors = [replace(each, node=self.bind(each.node)) for each in factors]
                return n.Product(tuple(bound_factors))
            case n.Compare(op, left, right):
                return n.Compare(op, self.bind(left), self.bind(right))
            case n.Bracket(inner):
                bound = self.bind(inner)
                return bound if isinstance(bound, n.Bracket) else n.Bracket(bound)
            case n.Labelled(inner, label):
                return _relabelled(self.bind(inner), label)
            case n.Dice(as_digits=True):
                return replace(node)  # a copy: a roll's working tells its terms by identity
            case n.Dice(count, sides, modifiers, at):
                size = None if sides is None else self._bind_argument(sides)
                return n.Dice(self._bind_argument(count), size, self._bind_modifiers(modifiers), at)
        assert isinstance(node, n.Group)
        return make_group(tuple(map(self.bind, node.items)), self._bind_modifiers(node.modifiers))

    def _bind_sum(self, terms: tuple[tuple[int, Node], ...]) -> Node:
        """Bind a sum. A field or an `if` that adds a sum of its own joins it, without brackets."""
        bound_terms: list[tuple[int, Node]] = []
        for sign, term in terms:
            bound = self.bind(term)
            filled_in = sign > 0 and isinstance(term, n.Ref | n.Call)
            if filled_in and isinstance(bound, n.Bracket) and isinstance(bound.inner, n.Sum):
                bound_terms += bound.inner.terms
            else:
                bound_terms.append((sign, bound))
        return n.Sum(tuple(bound_terms))

    def _reads_list_or_text(self, node: Node) -> bool:
        leaves = (
            part
            for part in n.children(node)
            if is_read_from_scope(part) or isinstance(part, n.Literal)
        )
        return any(isinstance(self.value(leaf), tuple | str) for leaf in leaves)

    def _bind_field(self, node: n.Ref | n.Call) -> Node:
        """Return a value read from the scope: a number under its field's label, or its dice."""
        value = self.value(node)
        if isinstance(value, DiceText | str):  # a table's row has its dice as text
            text = show_value(value)
            try:
                inner = bind(parse(text), None)
            except DiceError as error:
                raise DiceError(f"In “{text[:40]}”: {error}", node.at) from None
            return _as_one_term(inner)
        literal = n.Literal(as_number(value, node.at))
        if isinstance(node, n.Ref):
            holder = self.value(n.Ref(node.path[:-1]))
            key = node.path[-1]
        elif node.name == "field":
            holder = self.value(node.args[0])
            key = show_value(self.value(node.args[1]))
        else:
            return literal
        return n.Labelled(literal, holder.label(key)) if isinstance(holder, Scope) else literal

    def _bind_argument(self, node: Node) -> Node:
        """Bind a number of dice or sides, or a modifier's argument: to a number, if no dice."""
        bound = self.bind(node)
        if not n.has_dice(bound):
            return n.Literal(self.number(bound))
        return n.Bracket(bound) if isinstance(bound, n.Dice) else bound

    def _bind_constant(self, node: Node) -> Node:
        bound = self._bind_argument(node)
        if not isinstance(bound, n.Literal):
            raise DiceError("Keep, explode, reroll, min and max take a number, not dice.")
        return bound

    def _bind_modifiers(self, modifiers: tuple[n.Modifier, ...]) -> tuple[n.Modifier, ...]:
        bound: list[n.Modifier] = []
        for each in modifiers:
            if isinstance(each, n.Keep):
                count = n.fixed(self._bind_constant(each.count))
                if count < 0 or count.denominator != 1:
                    raise DiceError("Keep or drop a whole number of dice, 0 or more.")
                bound.append(n.Keep(each.kind, n.Literal(count)))
            elif isinstance(each, n.Limit):
                limit = n.fixed(self._bind_constant(each.value))
                if limit.denominator != 1 or abs(int(limit)) > MAX_SIDES:
                    raise DiceError(f"A die’s {each.kind} is a whole number, up to {MAX_SIDES:,}.")
                bound.append(n.Limit(each.kind, n.Literal(limit)))
            elif isinstance(each, n.Count):
                threshold = self._bind_argument(each.test.value)
                bound.append(n.Count(n.FaceTest(each.test.op, threshold)))
            else:
                tests = (
                    n.FaceTest(test.op, self._bind_constant(test.value)) for test in each.tests
                )
                bound.append(replace(each, tests=tuple(tests)))
        return tuple(bound)
