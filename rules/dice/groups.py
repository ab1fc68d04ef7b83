"""A group of one roll, such as {2d20}kh1, whose modifiers are meant for that roll's dice."""

from rules.dice import nodes as n
from rules.dice.frozen import replace
from rules.dice.nodes import DiceError, Node

_UNCLEAR = (
    "It is not clear what the braces choose among. "
    "Write 4d6kh3 to choose among dice, or {d6, d8}kh1 to choose among totals."
)


def make_group(items: tuple[Node, ...], modifiers: tuple[n.Modifier, ...]) -> Node:
    """Return the group of some bound rolls.

    One roll has only one total, and there is nothing to choose in that. So its dice get the
    modifiers, unless it has a single die, for which both readings agree.
    """
    if len(items) == 1 and modifiers and _has_several_dice(items[0]):
        roll = _modify_dice(items[0], modifiers)
        return n.Bracket(roll) if isinstance(roll, n.Sum) else roll
    return n.Group(items, modifiers)


def _has_several_dice(roll: Node) -> bool:
    terms = [node for node in n.walk(roll) if isinstance(node, n.Dice)]
    if len(terms) != 1:
        return bool(terms)
    if terms[0].as_digits:
        return False
    explodes = any(isinstance(each, n.Explode) for each in terms[0].modifiers)
    return explodes or terms[0].count != n.Literal(1)


def _modify_dice(roll: Node, modifiers: tuple[n.Modifier, ...]) -> Node:
    """Return the roll with the modifiers added to its one term of dice, or refuse."""
    match roll:
        case n.Bracket(inner):
            return _modify_dice(inner, modifiers)
        case n.Labelled(inner):
            return replace(roll, inner=_modify_dice(inner, modifiers))
        case n.Dice(as_digits=False) | n.Group() if not _has_count(roll.modifiers):
            return replace(roll, modifiers=roll.modifiers + modifiers)
        case n.Sum(terms) if not _has_count(modifiers):
            places = [place for place, (_, term) in enumerate(terms) if n.has_dice(term)]
            if len(places) == 1:
                changed = list(terms)
                sign, dice = terms[places[0]]
                changed[places[0]] = (sign, _modify_dice(dice, modifiers))
                return n.Sum(tuple(changed))
    raise DiceError(_UNCLEAR)


def _has_count(modifiers: tuple[n.Modifier, ...]) -> bool:
    return any(isinstance(each, n.Count) for each in modifiers)
