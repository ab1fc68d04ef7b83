"""Writes a tree as text: a roll as notation, and a formula with its values filled in."""

from collections.abc import Callable

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import Node
from rules.dice.values import Scope, show_value

Override = Callable[[Node], str | None]
TEST_WORDS = {
    "=": "{}",
    "≠": "anything but {}",
    "<": "under {}",
    "≤": "{} or under",
    ">": "over {}",
    "≥": "{} or more",
}


def write(node: Node, override: Override = lambda node: None) -> str:
    """Return a tree as notation. Where `override` returns text for a node, that is used."""
    if (own := override(node)) is not None:
        return own

    def part(child: Node) -> str:
        return write(child, override)

    match node:
        case n.Literal(value):
            return show_value(value)
        case n.Ref(path):
            return "@" + ".".join(path)
        case n.Sum():
            return join_terms(node, part, "+", "−")
        case n.Product():
            return join_factors(node, part, "×", "/")
        case n.Compare(op, left, right):
            return f"{part(left)} {op} {part(right)}"
        case n.Call("and" | "or" as word, args):
            return f" {word} ".join(map(part, args))
        case n.Call(name, args):
            return f"{name}({', '.join(map(part, args))})"
        case n.Bracket(inner):
            return f"({part(inner)})"
        case n.Labelled(inner, label):
            return f"{part(inner)} {label}".rstrip()
        case n.Dice(count, as_digits=True):
            return "d" + "6" * int(n.fixed(count))
        case n.Dice(count, sides, modifiers):
            size = "F" if sides is None else write(sides)
            many = "" if count == n.Literal(1) else write(count)
            return f"{many}d{size}{_write_modifiers(modifiers)}"
        case n.Group(items, modifiers):
            return "{" + ", ".join(map(part, items)) + "}" + _write_modifiers(modifiers)


def join_factors(node: n.Product, part: Callable[[Node], str], times: str, over: str) -> str:
    """Write a product with these signs or words, and each factor as `part` writes it."""
    text = part(node.factors[0].node)
    for factor in node.factors[1:]:
        text += f" {over if factor.divides else times} {part(factor.node)}"
    return text


def join_terms(node: n.Sum, part: Callable[[Node], str], plus: str, minus: str) -> str:
    """Write a sum with these signs or words, and each term as `part` writes it.

    Adding -2 is written as taking 2 away. A labelled 0, such as an unused one-off modifier, is left
    out.
    """
    text = ""
    for sign, term in node.terms:
        while isinstance(term, n.Sum) and len(term.terms) == 1:
            inner_sign, term = term.terms[0]
            sign *= inner_sign
        value = n.bare(term)
        if isinstance(term, n.Labelled) and value == n.Literal(0):
            continue
        if isinstance(value, n.Literal) and not isinstance(value.value, str) and value.value < 0:
            size = n.Literal(-value.value)
            sign = -sign
            term = n.Labelled(size, term.label) if isinstance(term, n.Labelled) else size
        if text:
            text += f" {plus if sign > 0 else minus} {part(term)}"
        elif sign > 0:
            text = part(term)
        else:
            space = " " if minus.isalpha() else ""
            text = f"{minus}{space}{part(term)}"
    return text or "0"


def _write_modifiers(modifiers: tuple[n.Modifier, ...]) -> str:
    text = ""
    for each in modifiers:
        if isinstance(each, n.Keep):
            text += each.kind + write(each.count)
        elif isinstance(each, n.Limit):
            text += each.kind + write(each.value)
        elif isinstance(each, n.Count):
            text += f"cs{each.test.op}{write(each.test.value)}"
        else:
            if isinstance(each, n.Explode):
                mark: str = each.style
            else:
                mark = "ro" if each.once else "r"
            text += "".join(f"{mark}{test.op}{write(test.value)}" for test in each.tests) or mark
    return text


def explain(formula: Node, scope: Scope) -> str:
    """Write a formula with each field's label and value, and only the `if` branches taken."""
    evaluator = Evaluator(scope)

    def fill(node: Node) -> str | None:
        """Return the text for a reference or an `if`, and None for any other node."""
        if isinstance(node, n.Ref):
            holder = evaluator.value(n.Ref(node.path[:-1]))
            label = holder.label(node.path[-1]) if isinstance(holder, Scope) else node.path[-1]
            return f"{label} {show_value(evaluator.value(node))}"
        if isinstance(node, n.Call) and node.name == "if":
            taken = node.args[1 if evaluator.holds(node.args[0]) else 2]
            return write(n.Bracket(taken) if isinstance(taken, n.Sum) else taken, fill)
        return None

    return write(formula, fill)
