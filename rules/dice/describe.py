"""Says in plain words how a roll was read, since programs disagree about notation."""

from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.dice.write import TEST_WORDS, join_factors, join_terms, write
from rules.numbers import listed

_NUMBER_WORDS = (
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)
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
    "!o": "roll one extra die, which cannot explode, for {}",
}


def read_aloud(tree: Node) -> str:
    """Return a bound roll in words: 4d6kh3 is "Four d6, keep the highest three"."""
    text = _describe(n.bare(tree) if isinstance(tree, n.Bracket) else tree)
    return text[:1].upper() + text[1:]


def _describe(node: Node) -> str:
    match node:
        case n.Sum():
            return join_terms(node, _describe_part, "plus", "minus")
        case n.Product():
            return join_factors(node, _describe_part, "times", "divided by")
        case n.Compare(op, left, right):
            test = TEST_WORDS[op].format(_describe_part(right))
            return f"{_describe(n.bare(left))}: 1 if the total is {test}, else 0"
        case n.Call("if", (test, then, otherwise)):
            condition = f"{_describe_part(test)} is not 0"
            return f"{_describe_part(then)} if {condition}, else {_describe_part(otherwise)}"
        case n.Call("and" | "or" as word, args):
            return f" {word} ".join(map(_describe_part, args))
        case n.Call(name, (only,)):
            return _CALLS[name].format(_describe(only))
        case n.Call(name, args):
            return _CALLS[name].format(listed([_describe_part(arg) for arg in args]))
        case n.Bracket(inner):
            return f"({_describe(inner)})"
        case n.Labelled(inner, label):
            return f"{_describe_part(inner)} {label}".rstrip()
        case n.Dice(count, as_digits=True):
            return f"{_describe_count(count)} d6 read as digits"
        case n.Dice(count, sides, modifiers):
            if sides is None:
                kind = "Fudge die" if count == n.Literal(1) else "Fudge dice"
            else:
                kind = f"d{write(sides)}"
            return _with_modifiers(f"{_describe_count(count)} {kind}", modifiers, sides, "dice")
        case n.Group(items, modifiers):
            opening = "the totals of" if modifiers else "the sum of"
            rolls = listed([_describe_part(item) for item in items])
            return _with_modifiers(f"{opening} {rolls}", modifiers, None, "totals")
    return write(node)


def _describe_part(node: Node) -> str:
    """Describe a node, in brackets where its words would otherwise run into its neighbours'."""
    text = _describe(node)
    has_clauses = "," in text or ":" in text
    if has_clauses and isinstance(node, n.Dice | n.Group | n.Call | n.Compare):
        return f"({text})"
    return text


def _describe_count(node: Node) -> str:
    if (
        isinstance(node, n.Literal)
        and isinstance(node.value, int)
        and node.value < len(_NUMBER_WORDS)
    ):
        return _NUMBER_WORDS[node.value]
    return _describe(node)


def _describe_test(test: n.FaceTest) -> str:
    return TEST_WORDS[test.op].format(_describe_part(test.value))


def _with_modifiers(
    text: str, modifiers: tuple[n.Modifier, ...], sides: Node | None, things: str
) -> str:
    """Return the words for some dice, followed by their modifiers. `things` is what is counted."""
    steps = [_describe_modifier(each, sides, things) for each in modifiers]
    return f"{text}, {', then '.join(steps)}" if steps else text


def _describe_modifier(modifier: n.Modifier, sides: Node | None, things: str) -> str:
    if isinstance(modifier, n.Keep):
        verb = "drop" if modifier.drops else "keep"
        end = "highest" if modifier.from_highest else "lowest"
        many = "" if modifier.count == n.Literal(1) else f" {_describe_count(modifier.count)}"
        return f"{verb} the {end}{many}"
    if isinstance(modifier, n.Limit):
        limit = write(modifier.value)
        return f"take any die {'under' if modifier.kind == 'min' else 'over'} {limit} as {limit}"
    if isinstance(modifier, n.Count):
        return f"count the {things} that show {_describe_test(modifier.test)}"
    if isinstance(modifier, n.Explode):
        faces = _describe_faces(modifier.tests, _top_face(sides))
        return _EXPLOSIONS[modifier.style].format(faces)
    faces = _describe_faces(modifier.tests, "-1" if sides is None else "1")
    return f"reroll {faces} {'once' if modifier.once else 'until none is left'}"


def _top_face(sides: Node | None) -> str:
    if sides is None:
        return "+1"
    return write(sides) if isinstance(sides, n.Literal) else "top face"


def _describe_faces(tests: tuple[n.FaceTest, ...], default_face: str) -> str:
    """Describe the dice that set a modifier off: "each 1 or 2"."""
    named = [
        _describe_test(test) if test.op == "=" else f"die showing {_describe_test(test)}"
        for test in tests
    ]
    return f"each {listed(named or [default_face], 'or')}"
