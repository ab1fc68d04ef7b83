"""The totals that are called by a player whose sheet is on paper.

The program does not know what such a player adds, so it infers no die from a total and refuses
none as impossible. A natural roll counts only if it is said.
"""

import re

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import DiceError, Node
from rules.dice.real_dice import OUTCOMES, read_typed
from rules.dice.roll import Rolled
from rules.dice.totals import LaterBonus, as_comparison, possible_totals, tested_part
from rules.dice.values import BeyondDice
from rules.numbers import Number, show_number
from rules.words import plain_signs

_CALLED = re.compile(
    r"=?(?P<total>[-+]?[0-9]{1,6})?(?:n(?:at(?:ural)?)?(?P<face>[0-9]{1,6})|(?P<word>crit|fumble))?"
)
_BEFORE_ITS_NUMBER = re.compile(r"(=|(?<![a-z])n(?:at(?:ural)?)?)\s+(?=[-0-9n])")
_LAST_WORDS = re.compile(r"(.*?(?:[0-9]|\b(?:hit|crit)\s))\s*([^\W\d_][^\d]*)")


def called_words(text: str) -> list[str]:
    """Split a line into one word for each roll. "nat 20" is one."""
    joined = _BEFORE_ITS_NUMBER.sub(r"\1", plain_signs(text).lower())
    return [word for word in re.split(r"[\s,;]+", joined) if word]


def totals_and_words(text: str) -> tuple[str, list[str]]:
    """Split a line such as "17 12 fire" into its totals, and the words that follow them."""
    found = _LAST_WORDS.fullmatch(text.strip().lower())
    words = found[2].split() if found else []
    if not found or words[0] in (*OUTCOMES, "crit", "fumble"):
        return text, []
    return found[1].strip(), words


def read_called(tree: Node, text: str, later: LaterBonus) -> Rolled:
    """Read a total ("17"), a natural roll ("n20"), both ("27n20"), or a test's outcome ("hit").

    `later` is what the rules add to this roll afterwards, which the total includes.
    """
    word = " ".join(called_words(text))
    if word in OUTCOMES:
        return read_typed(tree, word)
    found = _CALLED.fullmatch(word)
    if not found or not any(found.groups()):
        raise DiceError("Type the total as one number, as in 17.")
    tree = as_comparison(tree)
    possible = possible_totals(tested_part(tree)) or [0]
    bonus = Evaluator().number(n.Sum(later.terms))
    face = _natural_face(tree, found)
    # What the dice came to: by the face that was said, or else nothing out of the ordinary.
    thrown = possible[len(possible) // 2] if face is None else possible[0] + face - 1
    total = int(found["total"]) if found["total"] else thrown + bonus
    said = [show_number(total)] if found["total"] else []
    said += [] if face is None else [f"a natural {face}"]
    told = f"called {', '.join(said)}"
    value = total - bonus
    if isinstance(test := n.bare(tree), n.Compare):
        value, against = _tested(test, total)
        told += f", against {show_number(against)}: {'succeeds' if value else 'fails'}"
    elif later.terms or not later.known:
        value = _standing_for(int(value), thrown)
    called = f"={found['total'] or ''}{'' if face is None else f'n{face}'}"
    return Rolled(value, (), told, called, tell_sum=lambda whole: told if whole else said[0])


def _natural_face(tree: Node, found: re.Match[str]) -> int | None:
    """Return the face that is said to have come up on the roll's die, if one is."""
    if not (found["face"] or found["word"]):
        return None
    dice = next((each for each in n.walk(tree) if isinstance(each, n.Dice)), None)
    sides = int(Evaluator().number(dice.sides)) if dice and dice.sides else 0
    if not dice or not sides or (dice.count != n.Literal(1) and not dice.modifiers):
        raise DiceError("This roll has no natural result. Type its total.")
    face = {"crit": sides, "fumble": 1}.get(found["word"]) or int(found["face"])
    if not 1 <= face <= sides:
        raise DiceError(f"A d{sides} cannot show {face}.")
    return face


def _tested(test: n.Compare, total: Number) -> tuple[int, Number]:
    """Return whether a total passes a test, and the number that it is held against."""
    is_left = n.has_dice(test.left)
    other = test.right if is_left else test.left
    if n.has_dice(other):
        raise DiceError("One total cannot answer for both sides of this roll. Type hit or miss.")
    against = Evaluator().number(other)
    sides = (total, against) if is_left else (against, total)
    return int(n.COMPARISONS[test.op](*sides)), against


def _standing_for(value: int, thrown: Number) -> BeyondDice:
    """Return a roll that adds up as `value`, and compares as `thrown`."""
    rolled = BeyondDice(value)
    rolled.ordinary_face = thrown
    return rolled
