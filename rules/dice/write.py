"""Tree to text: a roll as notation, and a formula with its values filled in."""

from collections.abc import Callable

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator, Scope, show_value
from rules.dice.nodes import Node

Override = Callable[[Node], str | None]


def write(node: Node, override: Override = lambda node: None) -> str:
    """`override` may give its own text for any node."""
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
        case n.Product(factors):
            rest = [f" {'/' if each.divides else '×'} {part(each.node)}" for each in factors[1:]]
            return part(factors[0].node) + "".join(rest)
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
        case n.Dice(count, sides, modifiers):
            size = "F" if sides is None else write(sides)
            many = "" if count == n.Literal(1) else write(count)
            return f"{many}d{size}{_write_modifiers(modifiers)}"
        case n.Group(items, modifiers):
            return "{" + ", ".join(map(part, items)) + "}" + _write_modifiers(modifiers)


def join_terms(node: n.Sum, part: Callable[[Node], str], plus: str, minus: str) -> str:
    """Leaves out a named term that adds nothing, such as a one-off modifier of 0."""
    text = ""
    for sign, term in node.terms:
        while isinstance(term, n.Sum) and len(term.terms) == 1:
            sign = sign * term.terms[0][0]
            term = term.terms[0][1]
        value = n.bare(term)
        if isinstance(term, n.Labelled) and value == n.Literal(0):
            continue
        if isinstance(value, n.Literal) and not isinstance(value.value, str) and value.value < 0:
            size = n.Literal(-value.value)
            sign = -sign
            term = n.Labelled(size, term.label) if isinstance(term, n.Labelled) else size
        if text:
            text += f" {plus if sign > 0 else minus} {part(term)}"
        else:
            text = part(term) if sign > 0 else f"{minus}{' ' * minus.isalpha()}{part(term)}"
    return text or "0"


def _write_modifiers(modifiers: tuple[n.Modifier, ...]) -> str:
    text = ""
    for each in modifiers:
        if isinstance(each, n.Keep):
            text += each.kind + write(each.count)
        elif isinstance(each, n.Count):
            text += f"cs{each.test.op}{write(each.test.value)}"
        else:
            mark = each.style if isinstance(each, n.Explode) else "ro" if each.once else "r"
            text += "".join(f"{mark}{test.op}{write(test.value)}" for test in each.tests) or mark
    return text


def explain(formula: Node, scope: Scope) -> str:
    """The formula with each field named and valued, and only the branch of an `if` that holds."""
    evaluator = Evaluator(scope)

    def fill(node: Node) -> str | None:
        if isinstance(node, n.Ref):
            holder = evaluator.value(n.Ref(node.path[:-1]))
            label = holder.label(node.path[-1]) if isinstance(holder, Scope) else node.path[-1]
            return f"{label} {show_value(evaluator.value(node))}"
        if isinstance(node, n.Call) and node.name == "if":
            taken = node.args[1 if evaluator.number(node.args[0]) else 2]
            return write(n.Bracket(taken) if isinstance(taken, n.Sum) else taken, fill)
        return None

    return write(formula, fill)
