"""A total that a person calls out instead of the dice, such as "=17"."""

import re
from fractions import Fraction
from functools import lru_cache

import msgspec

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.frozen import replace
from rules.dice.nodes import DiceError, Node
from rules.dice.odds import exact_distribution
from rules.dice.roll import Rolled, Roller
from rules.dice.values import BeyondDice
from rules.dice.work import TooLarge, Work
from rules.dice.write import write
from rules.numbers import Number, exact, show_number

TYPED_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,9}|/[1-9][0-9]{0,8})?")
_MOST_BEYOND_DICE = 1_000_000


class LaterBonus(msgspec.Struct, frozen=True):
    """What the rules add to a roll after it is made, and a player's total therefore includes."""

    terms: tuple[tuple[int, Node], ...] = ()  # bound, each with its sign
    known: bool = True  # false if something is added that cannot be told yet

    def added_to(self, dice: Node) -> Node:
        """Return the roll as the player sees it: with the bonus."""
        return n.Sum(((1, dice), *self.terms)) if self.terms else dice


NO_BONUS = LaterBonus()
UNKNOWN_BONUS = LaterBonus(known=False)


def read_total(tree: Node, text: str, later: LaterBonus) -> Rolled:
    """Return the roll that gives a called total.

    A total that the dice cannot make is taken, and its working says so: a player may be adding
    something that the sheet does not have.
    """
    if not later.known:
        raise DiceError("Type the dice: what is added to this roll is not known yet.")
    text = text.strip()
    if not TYPED_NUMBER.fullmatch(text):
        raise DiceError("Type the total as a number, as in =17.")
    total = exact(Fraction(text))
    tree = as_comparison(tree)
    part = tested_part(tree)
    without_bonus = exact(total - Evaluator().number(n.Sum(later.terms)))
    if can_come_to(part, without_bonus):
        rolled = KnownPartRoller(part, without_bonus).rolled(later.added_to(tree))
        value = without_bonus if later.terms else rolled.total
        return replace(rolled, total=value, called=f"={text}")
    if without_bonus.denominator != 1 or abs(int(total)) > _MOST_BEYOND_DICE:
        raise DiceError(f"{write(later.added_to(part))} cannot come to {text}.")
    if later.terms:
        value = _beyond_dice(part, int(without_bonus))
        working = told = f"{write(later.added_to(tree))} = {show_number(total)}"
    else:
        rolled = KnownPartRoller(part, total).rolled(tree)
        value = rolled.total
        working = rolled.working
        told = rolled.told
    remark = " (beyond the dice)"
    called = f"={text}"
    return Rolled(
        value, (), working + remark, called, tell=lambda: told + remark, tell_sum=lambda _: text
    )


def _beyond_dice(dice: Node, value: int) -> BeyondDice:
    """Return a value that the dice cannot show, which compares as their middle total."""
    possible = possible_totals(dice) or [value]
    beyond = BeyondDice(value)
    beyond.ordinary_face = possible[len(possible) // 2]
    return beyond


def as_comparison(tree: Node) -> Node:
    """Turn 2d20kh1>=15, which counts its one kept die, into a test of that die's total."""
    dice = n.bare(tree)
    if isinstance(dice, n.Dice):
        match dice.modifiers:
            case (*_, n.Keep("kh" | "kl", n.Literal(1)), n.Count(test)):
                kept = replace(dice, modifiers=dice.modifiers[:-1])
                return n.Compare(test.op, kept, test.value)
    return tree


def tested_part(tree: Node) -> Node:
    """Return the part whose total a person would call out: of a test, the side with the dice."""
    test = n.bare(tree)
    if not isinstance(test, n.Compare):
        return tree
    return test.left if n.has_dice(test.left) else test.right


@lru_cache(maxsize=64)
def possible_totals(node: Node) -> list[Number] | None:
    """Return all that a roll can come to, ascending, or None if that is too much work."""
    try:
        return exact_distribution(node, Work(100_000)).values
    except TooLarge:
        return None


def can_come_to(node: Node, total: Number) -> bool:
    """Return whether a roll can have that total; true if that is too much work to tell."""
    possible = possible_totals(node)
    return possible is None or total in possible


def nearest_total(node: Node, total: Number) -> Number:
    """Return the total, brought within what the roll can come to."""
    possible = possible_totals(node) or [total]
    return max(possible[0], min(total, possible[-1]))


def _refuse_face(faces: range) -> int:
    raise DiceError("Type each die: one total cannot answer for both sides of this roll.")


class KnownPartRoller(Roller):
    """Works out a roll in which one part's total is given, and throws no dice."""

    def __init__(self, part: Node, total: Number) -> None:
        super().__init__(_refuse_face)
        self._part = n.bare(part)
        self._total = self.totals[id(self._part)] = total

    def number(self, node: Node) -> Number:
        return self._total if n.bare(node) is self._part else super().number(node)

    def throw(self, node: n.Dice | n.Group) -> Number:
        return self._total if node is self._part else super().throw(node)

    def write_thrown(self, node: Node) -> str | None:
        """Write the given part with its total in place of faces, as "3d6 [sum 11]"."""
        if node is not self._part or not isinstance(node, n.Dice):
            return super().write_thrown(node)
        told = show_number(self._total)
        if any(isinstance(each, n.Count) for each in node.modifiers):
            told = f"count {told}"
        elif not node.as_digits and (node.count != n.Literal(1) or node.modifiers):
            told = f"sum {told}"
        return f"{write(node)} [{told}]"
