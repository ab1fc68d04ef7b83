"""Real dice: reads what a person typed as the answer to a roll."""

import re
from collections import deque
from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import DiceError, Node
from rules.dice.roll import FaceSource, Rolled, roll
from rules.dice.totals import (
    NO_BONUS,
    NUMBER,
    LaterBonus,
    PartTold,
    can_come_to,
    possible_totals,
    read_total,
    tested_part,
)
from rules.dice.write import write
from rules.numbers import Number, exact, plural
from rules.words import plain_signs

_OUTCOMES = {"hit": 1, "success": 1, "yes": 1, "miss": 0, "failure": 0, "fail": 0, "no": 0}
_FUDGE_FACES = {"+": 1, "+1": 1, "0": 0, "-": -1, "-1": -1, "1": 1}


class MoreDice(DiceError):
    """What was typed is good so far, but the roll needs another die."""


class TypedFaces:
    """Hands out typed faces in order. Percentile dice may come as a pair, such as 00 and 7."""

    def __init__(self, text: str, tens_pair: bool = False) -> None:
        self.left = deque(word for word in re.split(r"[\s,;]+", plain_signs(text)) if word)
        self._tens_pair = tens_pair

    @property
    def total_is_next(self) -> bool:
        return bool(self.left) and self.left[0].startswith("=")

    def __call__(self, faces: range) -> int:
        die = "dF" if faces is n.FUDGE else f"d{len(faces)}"
        if not self.left:
            raise MoreDice(f"Too few dice: a {die} is still needed.")
        word = self.left.popleft()
        face = _FUDGE_FACES.get(word) if faces is n.FUDGE else self._face(word, len(faces))
        if face is None or face not in faces:
            raise DiceError(f"A {die} cannot show {word[:20]}.")
        return face

    def _face(self, word: str, sides: int) -> int | None:
        if not re.fullmatch(r"[0-9]{1,9}", word):
            return None
        if sides == 100 and (word == "00" or (self._tens_pair and re.fullmatch(r".0", word))):
            units = self.left.popleft() if self.left and re.fullmatch("[0-9]", self.left[0]) else 0
            return int(word) + int(units) or 100
        return 10 if sides == 10 and word == "0" else int(word)


def complete_typed(tree: Node, text: str, source: FaceSource) -> str | None:
    """The faces typed so far with the missing ones rolled, or None if they are not a beginning."""
    try:
        roll(tree, TypedFaces(text))
    except MoreDice:
        begun = TypedFaces(text)
        rolled = roll(tree, lambda faces: begun(faces) if begun.left else source(faces))
        return " ".join(str(die.face) for die in rolled.dice)
    except DiceError:
        pass
    return None


def read_typed(tree: Node, text: str, later: LaterBonus = NO_BONUS) -> Rolled:
    """Read faces ("6 1 3"), what the dice add up to ("10"), the final total ("=13"), or "hit".

    `later` is what the rules add to this roll afterwards, which a final total includes.
    """
    text = plain_signs(text).lower()
    if text.startswith("="):
        return read_total(tree, text[1:], later)
    try:
        return _read(tree, text)
    except MoreDice:
        raise
    except DiceError as error:
        if later.known and NUMBER.fullmatch(text):
            raise DiceError(f"{error} For the total, type ={text}.") from None
        raise


def _read(tree: Node, text: str) -> Rolled:
    if text in _OUTCOMES:
        if not is_test(tree):
            raise DiceError(f"This roll needs a number, not “{text}”.")
        return Rolled(_OUTCOMES[text], (), f"{write(tree)}: {text}")
    terms = [node for node in n.walk(tree) if isinstance(node, n.Dice)]
    one_die = len(terms) == 1 and terms[0].count == n.Literal(1)
    fudge = any(term.sides is None for term in terms)
    # People write 6+1+3, and Fudge dice as ++-0.
    spaced = (
        " ".join(text) if fudge and not text.strip("+-0 ") else re.sub(r"(?<=\d)\s*\+", " ", text)
    )
    faces = TypedFaces(spaced, tens_pair=one_die)
    try:
        rolled = roll(tree, faces)
    except DiceError as problem:
        part = terms[0] if len(terms) == 1 else _added_dice(tree)
        if part is None or (one_die and not terms[0].modifiers) or not NUMBER.fullmatch(text):
            raise
        try:
            return (
                _with_total(tree, part, text) if len(terms) == 1 else _with_bonus(tree, part, text)
            )
        except DiceError:
            if isinstance(problem, MoreDice):
                raise problem from None
            raise
    if faces.left:
        raise DiceError(
            f"Too many dice: this roll takes {plural(len(rolled.dice), 'die', 'dice')}."
        )
    return rolled


def _added_dice(tree: Node) -> n.Sum | None:
    """The dice of a roll such as d6 + d8 + 1, without the bonus."""
    if not isinstance(whole := n.bare(tested_part(tree)), n.Sum):
        return None
    dice = tuple((sign, term) for sign, term in whole.terms if n.has_dice(term))
    plain = all(sign > 0 and isinstance(n.bare(term), n.Dice) for sign, term in dice)
    return n.Sum(dice) if dice and plain else None


def _with_bonus(tree: Node, dice: Node, text: str) -> Rolled:
    whole = n.bare(tested_part(tree))
    assert isinstance(whole, n.Sum)
    bonus = Evaluator().number(
        n.Sum(tuple(term for term in whole.terms if not n.has_dice(term[1])))
    )
    return PartTold(whole, _total_of(dice, text) + bonus).rolled(tree)


def is_test(tree: Node) -> bool:
    """Whether the roll only succeeds or fails."""
    node = n.bare(tree)
    if isinstance(node, n.Dice) and node.modifiers and isinstance(node.modifiers[-1], n.Count):
        return set(possible_totals(node) or [2]) <= {0, 1}
    return isinstance(node, n.Compare)


def _with_total(tree: Node, part: Node, text: str) -> Rolled:
    return PartTold(part, _total_of(part, text)).rolled(tree)


def _total_of(part: Node, text: str) -> Number:
    value = exact(Fraction(text))
    if not can_come_to(part, value):
        raise DiceError(f"{write(part)} cannot come to {text}.")
    return value
