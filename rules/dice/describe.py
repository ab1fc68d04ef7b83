"""Says in plain words how a roll was read, since programs disagree about notation."""

from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.dice.write import join_terms, write
from rules.numbers import listed

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TESTS = {
    "=": "{}",
    "≠": "anything but {}",
    "<": "under {}",
    "≤": "{} or under",
    ">": "over {}",
    "≥": "{} or more",
}
_CALLS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded (halves up)",
    "abs": "{}, without its sign",
    "min": "the lowest of {}",
    "max": "the highest of {}",
    "sum": "the sum of {}",
    "not": "not {}",
}
_EXPLOSIONS = {
    "!": "roll an extra die for {}",
    "!!": "on {} roll again and add it to that die",
    "!p": "roll an extra die, less 1, for {}",
}


def read_aloud(tree: Node) -> str:
    text = _words(n.bare(tree) if isinstance(tree, n.Bracket) else tree)
    return text[:1].upper() + text[1:]


def _words(node: Node) -> str:
    match node:
        case n.Sum():
            return join_terms(node, _part, "plus", "minus")
        case n.Product(factors):
            rest = (
                f" {'divided by' if f.divides else 'times'} {_part(f.node)}" for f in factors[1:]
            )
            return _part(factors[0].node) + "".join(rest)
        case n.Compare(op, left, right):
            test = _TESTS[op].format(_part(right))
            return f"{_words(n.bare(left))}: 1 if the total is {test}, else 0"
        case n.Call("if", (test, then, otherwise)):
            return f"{_part(then)} if {_part(test)} is not 0, else {_part(otherwise)}"
        case n.Call("and" | "or" as word, args):
            return f" {word} ".join(map(_part, args))
        case n.Call(name, args):
            return _CALLS[name].format(
                listed([_words(args[0])] if len(args) == 1 else list(map(_part, args)))
            )
        case n.Bracket(inner):
            return f"({_words(inner)})"
        case n.Labelled(inner, label):
            return f"{_part(inner)} {label}".rstrip()
        case n.Dice(count, sides, modifiers):
            kind = "Fudge die" if count == n.Literal(1) else "Fudge dice"
            dice = f"{_count(count)} {kind if sides is None else 'd' + write(sides)}"
            return _modified(dice, modifiers, sides, "dice")
        case n.Group(items, modifiers):
            totals = "the totals of" if modifiers else "the sum of"
            return _modified(
                f"{totals} {listed(list(map(_part, items)))}", modifiers, None, "totals"
            )
    return write(node)


def _part(node: Node) -> str:
    """In brackets where its words would otherwise run into its neighbours'."""
    text = _words(node)
    loose = isinstance(node, n.Dice | n.Group | n.Call | n.Compare) and any(m in text for m in ",:")
    return f"({text})" if loose else text


def _count(node: Node) -> str:
    if isinstance(node, n.Literal) and isinstance(node.value, int) and node.value < len(_SMALL):
        return _SMALL[node.value]
    return _words(node)


def _test(test: n.FaceTest) -> str:
    return _TESTS[test.op].format(_part(test.value))


def _modified(text: str, modifiers: tuple[n.Modifier, ...], sides: Node | None, things: str) -> str:
    steps = []
    for each in modifiers:
        if isinstance(each, n.Keep):
            verb = "keep" if each.kind[0] == "k" else "drop"
            many = "" if each.count == n.Literal(1) else f" {_count(each.count)}"
            steps.append(f"{verb} the {'highest' if each.kind[1] == 'h' else 'lowest'}{many}")
        elif isinstance(each, n.Count):
            steps.append(f"count the {things} that show {_test(each.test)}")
        elif isinstance(each, n.Explode):
            top = (
                "+1"
                if sides is None
                else write(sides)
                if isinstance(sides, n.Literal)
                else "top face"
            )
            steps.append(_EXPLOSIONS[each.style].format(_faces(each.tests, top)))
        else:
            faces = _faces(each.tests, "-1" if sides is None else "1")
            steps.append(f"reroll {faces} {'once' if each.once else 'until none is left'}")
    return ", ".join([text, ", then ".join(steps)]) if steps else text


def _faces(tests: tuple[n.FaceTest, ...], otherwise: str) -> str:
    named = [_test(t) if t.op == "=" else f"die showing {_test(t)}" for t in tests]
    return f"each {listed(named or [otherwise], 'or')}"
