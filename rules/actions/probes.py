"""Probes: the parts of an action's later formulas that can be worked out already.

Two branches of the odds in which all probes come out the same can go on as one. So six dice that
are only ever read as max(@a, @b, …) are six states, and not 46,656.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import filterfalse

from rules.actions.scope import owner_of
from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.face_odds import FaceReading
from rules.dice.nodes import Node
from rules.dice.values import Named, Scope, Value
from rules.errors import Refusal
from rules.sheets.values import Item, Values

IsOpen = Callable[[Node], bool]  # whether a node's own value is still to be settled
_GROUPING = ("max", "min", "sum", "and", "or")  # their arguments can be taken in any groups


def truth_of(node: Node) -> Node:
    """Return a probe that tells only whether a test holds."""
    return n.Call("not", (node,))


def settled_parts(node: Node, is_open: IsOpen) -> Iterator[Node]:
    """Yield the largest parts of a formula in which nothing is open.

    Of a reference that is open, its first name is settled, unless that is open by itself.
    """
    if not any(map(is_open, n.walk(node))):
        yield node
        return
    children = n.children(node)
    settled = tuple(each for each in children if not any(map(is_open, n.walk(each))))
    match node:
        case n.Ref(path):
            if not is_open(first := n.Ref(path[:1])):
                yield first
        case n.Sum(terms):
            yield n.Sum(tuple((sign, term) for sign, term in terms if term in settled))
            children = tuple(each for each in children if each not in settled)
        case n.Call(name) if name in _GROUPING and settled:
            yield n.Call(name, settled)
            children = tuple(each for each in children if each not in settled)
        case n.Call("if", (test, then, otherwise)):
            children = truth_of(test), then, otherwise
    for child in children:
        yield from settled_parts(child, is_open)


def names_read(probes: Iterable[Node]) -> set[str]:
    return set[str]().union(*map(names_in, probes))


@n.by_identity
def names_in(probe: Node) -> frozenset[str]:
    return frozenset(node.path[0] for node in n.walk(probe) if isinstance(node, n.Ref))


def numbers_read(probes: Iterable[Node]) -> set[str]:
    """Return the names of which some probes ask more than whether they are 0, or above it."""
    found = set()
    waiting = list(probes)
    while waiting:
        match node := waiting.pop():
            case n.Ref(path):
                found.add(path[0])
            case n.Compare(">" | "=" | "≠", n.Ref((_,)), n.Literal(0)):
                pass
            case n.Call("not" | "and" | "or", tests):
                waiting += filterfalse(_is_name, tests)
            case n.Call("if", (test, *values)) if _is_name(test):
                waiting += values
            case _:
                waiting += n.children(node)
    return found


def _is_name(node: Node) -> bool:
    return isinstance(node, n.Ref) and len(node.path) == 1


def reading(probe: Node, evaluator: Evaluator) -> Hashable:
    """Return what a probe comes to. One that has no value here is told by all that it reads."""
    try:
        return key_of(evaluator.value(probe))
    except Refusal:
        assert evaluator.scope is not None
        return tuple(
            key_of(evaluator.scope.find(name) or 0) for name in sorted(names_read([probe]))
        )


def key_of(value: Value) -> Hashable:
    """Return what tells a value from others, given that the sheets are the same."""
    if isinstance(value, tuple):
        return tuple(map(key_of, value))
    if not isinstance(value, Scope):
        return value
    if isinstance(value, Named):
        return tuple(map(key_of, value.values.values()))
    owner = owner_of(value)
    if owner is None:
        return repr(value.stored) if isinstance(value, Values) else value
    return (
        (owner.who.id, value.list_key, value.place)
        if isinstance(value, Item)
        else ("who", owner.who.id)
    )


def face_readings(probes: Iterable[Node], name: str) -> tuple[FaceReading, ...]:
    """Return all that some probes ask of the faces which have that name."""
    faces = n.Ref((name,))
    return tuple(dict.fromkeys(each for probe in probes for each in _readings_in(probe, faces)))


def _readings_in(node: Node, faces: n.Ref) -> Iterator[FaceReading]:
    children = n.children(node)
    match node:
        case n.Ref(path) if path[0] == faces.path[0]:
            yield FaceReading("all")
        case n.Call("max" | "min" | "sum" as kind) if faces in children:
            yield FaceReading(kind)
            children = tuple(each for each in children if each != faces)
        case n.Call("count", (first, *ends)) if first == faces and all(map(_is_number, ends)):
            limits = [float(n.fixed(each)) for each in ends]
            yield FaceReading("count", limits[0], limits[-1]) if ends else FaceReading("count")
            return
    for child in children:
        yield from _readings_in(child, faces)


def _is_number(node: Node) -> bool:
    return isinstance(node, n.Literal) and not isinstance(node.value, str)
