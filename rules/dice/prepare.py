"""From text to a roll that is sure to end: parsed, bound and checked against the limits."""

from functools import lru_cache

from rules.dice import nodes as n
from rules.dice.bind import bind
from rules.dice.nodes import DiceError, Node
from rules.dice.parse import parse
from rules.dice.roll import MAX_DICE, count_and_faces
from rules.dice.values import Scope
from rules.dice.work import TooLarge, Work
from rules.numbers import Number

MAX_MODIFIERS = 20
_MAX_THROWS = 5 * MAX_DICE  # expected, with rerolls and explosions
_CHECKING_BUDGET = 50_000


def prepare(roll: str | Node, scope: Scope | None = None) -> Node:
    """Return a roll ready to be thrown or given odds, with the scope's values filled in."""
    tree = bind(parse(roll) if isinstance(roll, str) else roll, scope)
    _check_limits(tree)
    return tree


@lru_cache(maxsize=512)
def _check_limits(tree: Node) -> None:
    """Refuse a roll that has too many dice, could go on too long, or could divide by zero."""
    work = Work(_CHECKING_BUDGET)
    dice = 0
    throws = 0.0
    for node in n.walk(tree):
        if isinstance(node, n.Dice):
            most_dice, throws_per_die = _measure_dice(node, work)
            dice += most_dice
            throws += most_dice * throws_per_die
            if dice > MAX_DICE:
                raise DiceError(f"That is too many dice: the limit is {MAX_DICE:,}.", node.at)
            if throws > _MAX_THROWS:
                raise DiceError("This would go on too long: explode or reroll less.", node.at)
    # Only now: looking at a divisor's values takes its dice to be sound.
    for node in n.walk(tree):
        if isinstance(node, n.Product):
            _check_divisors(node, work)


def _check_divisors(product: n.Product, work: Work) -> None:
    for factor in product.factors:
        if not factor.divides:
            continue
        values = _possible_values(factor.node, work) or []
        if 0 in values:
            verb = "divides" if len(values) == 1 else "could divide"
            raise DiceError(f"This {verb} by zero.", factor.at)


def _possible_values(node: Node, work: Work) -> list[Number] | None:
    """Return all that a part can come to, ascending, or None if that is too much work."""
    if isinstance(node, n.Literal):
        return [n.fixed(node)]
    from rules.dice.odds import exact_distribution  # slow to import, and few rolls come here

    _check_limits(node)
    try:
        return exact_distribution(node, work).values
    except TooLarge:
        return None


def _measure_dice(node: n.Dice, work: Work) -> tuple[int, float]:
    """Return the most dice that a term starts with, and the most throws that one averages."""
    if len(node.modifiers) > MAX_MODIFIERS:
        raise DiceError(f"Dice take {MAX_MODIFIERS} modifiers at most.", node.at)
    counts = _possible_values(node.count, work)
    sizes = [None] if node.sides is None else _possible_values(node.sides, work)
    if counts is None:
        raise DiceError(f"That could be too many dice: the limit is {MAX_DICE:,}.", node.at)
    if sizes is None:
        raise DiceError("The number of sides varies too widely: use fewer dice for it.", node.at)
    most = max(count_and_faces(node, count, sizes[0])[0] for count in counts)
    all_faces = [count_and_faces(node, most, sides)[1] for sides in sizes]
    # The smallest and largest die are the ones that a test can cover whole.
    extremes = {all_faces[0], all_faces[-1]}
    return most, max(_expected_throws(node, faces) for faces in extremes)


def _expected_throws(node: n.Dice, faces: range) -> float:
    """Return how often one die is thrown on average, or refuse a die that would never stop.

    A rule that throws again on a share p of the faces multiplies the throws by 1 / (1 - p).
    """
    throws = 1.0
    for rule in node.modifiers:
        if isinstance(rule, n.Explode | n.Reroll) and not rule.once:
            import numpy as np  # slow to import, and few rolls come here

            share = float(np.mean(n.triggers(rule, faces, np.arange(faces.start, faces.stop))))
            if share == 1:
                verb = "explodes" if isinstance(rule, n.Explode) else "is rerolled"
                raise DiceError(f"Every face {verb}, so this could never end.", node.at)
            throws /= 1 - share
    return throws
