"""From text to a roll that is sure to end: parsed, bound and checked against the limits."""

from functools import lru_cache

import numpy as np

from rules.dice import nodes as n
from rules.dice.bind import bind
from rules.dice.evaluate import Scope
from rules.dice.nodes import DiceError, Node
from rules.dice.odds import exact_distribution
from rules.dice.parse import parse
from rules.dice.roll import MAX_DICE, shape
from rules.dice.spread import TooLarge, Work
from rules.numbers import Number

MAX_MODIFIERS = 20
_MAX_THROWS = 5 * MAX_DICE  # expected, with rerolls and explosions
_QUICK = 50_000


def prepare(roll: str | Node, scope: Scope | None = None) -> Node:
    tree = bind(parse(roll) if isinstance(roll, str) else roll, scope)
    _check(tree)
    return tree


@lru_cache(maxsize=512)
def _check(tree: Node) -> None:
    work = Work(_QUICK)
    dice = 0
    throws = 0.0
    for node in n.walk(tree):
        if isinstance(node, n.Dice):
            most, each = _check_dice(node, work)
            dice += most
            throws += most * each
            if dice > MAX_DICE:
                raise DiceError(f"That is too many dice: the limit is {MAX_DICE:,}.", node.at)
            if throws > _MAX_THROWS:
                raise DiceError("This would go on too long: explode or reroll less.", node.at)
    # Only now: looking at a divisor's values takes its dice to be sound.
    for node in n.walk(tree):
        for factor in node.factors if isinstance(node, n.Product) else ():
            if factor.divides and 0 in (values := _possible(factor.node, work) or []):
                verb = "divides" if len(values) == 1 else "could divide"
                raise DiceError(f"This {verb} by zero.", factor.at)


def _possible(node: Node, work: Work) -> list[Number] | None:
    if isinstance(node, n.Literal):
        return [n.fixed(node)]
    _check(node)
    try:
        return exact_distribution(node, work).values
    except TooLarge:
        return None


def _check_dice(node: n.Dice, work: Work) -> tuple[int, float]:
    """The most dice that the term starts with, and how often each is thrown on average."""
    if len(node.modifiers) > MAX_MODIFIERS:
        raise DiceError(f"Dice take {MAX_MODIFIERS} modifiers at most.", node.at)
    counts = _possible(node.count, work)
    sizes = [None] if node.sides is None else _possible(node.sides, work)
    if counts is None:
        raise DiceError(f"That could be too many dice: the limit is {MAX_DICE:,}.", node.at)
    if sizes is None:
        raise DiceError("The number of sides varies too widely: use fewer dice for it.", node.at)
    most = max(shape(node, count, sizes[0])[0] for count in counts)
    repeating = [
        rule
        for rule in node.modifiers
        if isinstance(rule, n.Explode) or (isinstance(rule, n.Reroll) and not rule.once)
    ]
    all_faces = [shape(node, most, sides)[1] for sides in sizes]
    worst = 1.0
    # The smallest and largest die are the ones that a test can cover whole.
    for faces in {all_faces[0], all_faces[-1]}:
        throws = 1.0
        for rule in repeating:
            share = float(np.mean(n.triggers(rule, faces, np.arange(faces.start, faces.stop))))
            if share == 1:
                verb = "explodes" if isinstance(rule, n.Explode) else "is rerolled"
                raise DiceError(f"Every face {verb}, so this could never end.", node.at)
            throws /= 1 - share
        worst = max(worst, throws)
    return most, worst
