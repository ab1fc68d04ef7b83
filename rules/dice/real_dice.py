"""Real dice: reads what a person typed as the answer to a roll."""

import re
from collections import deque
from collections.abc import Sequence
from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import DiceError, Node
from rules.dice.roll import FaceSource, Rolled, roll
from rules.dice.telling import Teller
from rules.dice.totals import (
    NO_BONUS,
    TYPED_NUMBER,
    KnownPartRoller,
    LaterBonus,
    can_come_to,
    possible_totals,
    read_total,
    tested_part,
)
from rules.dice.write import write
from rules.numbers import Number, exact, plural
from rules.words import plain_signs

OUTCOMES = {"hit": 1, "success": 1, "yes": 1, "miss": 0, "failure": 0, "fail": 0, "no": 0}
_FUDGE_FACES = {"+": 1, "+1": 1, "0": 0, "-": -1, "-1": -1, "1": 1}


class MoreDice(DiceError):
    """What was typed is good so far, but the roll needs another die."""


def words_of(text: str) -> list[str]:
    """Split typed dice into faces, totals such as "=17", and outcomes."""
    joined = re.sub(r"=\s+", "=", plain_signs(text))
    return [word for word in re.split(r"[\s,;]+", joined) if word]


class TypedFaces:
    """A source of faces that hands out typed ones in order; `left` has those still unused.

    Percentile dice may come as a pair, such as 00 and 7. With `tens_pair`, so may 40 and 7.
    """

    def __init__(self, text: str, tens_pair: bool = False) -> None:
        self.left = deque(words_of(text))
        self._tens_pair = tens_pair

    @property
    def total_is_next(self) -> bool:
        return bool(self.left) and self.left[0].startswith("=")

    def __call__(self, faces: range) -> int:
        die = "dF" if faces is n.FUDGE else f"d{len(faces)}"
        if not self.left:
            raise MoreDice(f"Too few dice: a {die} is still needed.")
        word = self.left.popleft()
        face = _FUDGE_FACES.get(word) if faces is n.FUDGE else self._numbered_face(word, len(faces))
        if face is None or face not in faces:
            raise DiceError(f"A {die} cannot show {word[:20]}.")
        return face

    def _numbered_face(self, word: str, sides: int) -> int | None:
        """Return the face that a word stands for, or None. A d10's 0 is 10, and 00 0 is 100."""
        if not re.fullmatch(r"[0-9]{1,9}", word):
            return None
        is_tens_die = word == "00" or (self._tens_pair and re.fullmatch(r".0", word))
        if sides == 100 and is_tens_die:
            face = int(word)
            if self.left and re.fullmatch("[0-9]", self.left[0]):
                face += int(self.left.popleft())
            return face or 100
        return 10 if sides == 10 and word == "0" else int(word)


def complete_typed(tree: Node, text: str, source: FaceSource) -> str | None:
    """Return the typed faces with the missing ones rolled, or None if none is missing.

    Text that is not the beginning of an answer gives None too.
    """
    try:
        roll(tree, TypedFaces(text))
    except MoreDice:
        begun = TypedFaces(text)
        rolled = roll(tree, lambda faces: begun(faces) if begun.left else source(faces))
        return " ".join(str(die.face) for die in rolled.dice)
    except DiceError:
        pass
    return None


def answer_length(tree: Node, words: Sequence[str], later: LaterBonus = NO_BONUS) -> int:
    """Return how many of the words, from the first, answer a roll: its faces, or one for all.

    A roll without dice takes none.
    """
    is_called = bool(words) and (words[0].startswith("=") or words[0].lower() in OUTCOMES)
    faces = TypedFaces("" if is_called else " ".join(words))
    count = len(faces.left)
    try:
        roll(tree, faces)
    except MoreDice:
        if not is_called:
            raise
        read_typed(tree, words[0], later)
        return 1
    return count - len(faces.left)


def read_typed(tree: Node, text: str, later: LaterBonus = NO_BONUS) -> Rolled:
    """Read faces ("6 1 3"), what the dice add up to ("10"), the final total ("=13"), or "hit".

    `later` is what the rules add to this roll afterwards, which a final total includes.
    """
    text = plain_signs(text).lower()
    if text.startswith("="):
        return read_total(tree, text[1:], later)
    try:
        return _read_without_equals(tree, text)
    except MoreDice:
        raise
    except DiceError as error:
        if later.known and TYPED_NUMBER.fullmatch(text):
            raise DiceError(f"{error} For the total, type ={text}.") from None
        raise


def read_faces(tree: Node, text: str) -> Rolled:
    """Read the faces of a roll whose rule looks at each die, so that no total will do."""
    text = plain_signs(text).lower()
    if text.startswith("=") or text in OUTCOMES:
        raise DiceError("This roll needs the face of each die.")
    terms = [node for node in n.walk(tree) if isinstance(node, n.Dice)]
    faces = TypedFaces(_space_faces(text, terms))
    rolled = roll(tree, faces)
    _check_none_left(faces, rolled)
    return rolled


def _check_none_left(faces: TypedFaces, rolled: Rolled) -> None:
    if faces.left:
        needed = plural(len(rolled.dice), "die", "dice")
        raise DiceError(f"Too many dice: this roll takes {needed}.")


def _read_without_equals(tree: Node, text: str) -> Rolled:
    """Read an outcome in words, or else faces, or failing that one number as the dice's sum."""
    if text in OUTCOMES:
        if not is_test(tree):
            raise DiceError(f"This roll needs a number, not “{text}”.")
        told = f"{Teller({}, lambda node: None).ask(tree)}: {text}"
        working = f"{write(tree)}: {text}"
        return Rolled(OUTCOMES[text], (), working, tell=lambda: told, tell_sum=lambda _: text)
    terms = [node for node in n.walk(tree) if isinstance(node, n.Dice)]
    one_die = len(terms) == 1 and terms[0].count == n.Literal(1)
    faces = TypedFaces(_space_faces(text, terms), tens_pair=one_die)
    try:
        rolled = roll(tree, faces)
    except DiceError as as_faces:
        summed = terms[0] if len(terms) == 1 else _added_dice(tree)
        one_plain_die = one_die and not terms[0].modifiers
        if summed is None or one_plain_die or not TYPED_NUMBER.fullmatch(text):
            raise
        try:
            return _read_sum(tree, summed, text)
        except DiceError:
            if isinstance(as_faces, MoreDice):  # it is good as a first face
                raise as_faces from None
            raise
    _check_none_left(faces, rolled)
    return rolled


def _space_faces(text: str, terms: list[n.Dice]) -> str:
    """Put spaces between faces that were typed as 6+1+3, or as ++-0 for Fudge dice."""
    has_fudge = any(term.sides is None for term in terms)
    if has_fudge and not text.strip("+-0 "):
        return " ".join(text)
    return re.sub(r"(?<=\d)\s*\+", " ", text)


def _added_dice(tree: Node) -> n.Sum | None:
    """Return the dice of a roll such as d6 + d8 + 1, or None if they are not simply added."""
    whole = n.bare(tested_part(tree))
    if not isinstance(whole, n.Sum):
        return None
    dice = tuple((sign, term) for sign, term in whole.terms if n.has_dice(term))
    plain = all(sign > 0 and isinstance(n.bare(term), n.Dice) for sign, term in dice)
    return n.Sum(dice) if dice and plain else None


def _read_sum(tree: Node, dice: n.Dice | n.Sum, text: str) -> Rolled:
    """Return the roll in which `dice`, its one term or all its added dice, come to the text."""
    total = exact(Fraction(text))
    if isinstance(dice, n.Dice):
        part: Node = dice
        bonus: Number = 0
    else:
        part = n.bare(tested_part(tree))
        assert isinstance(part, n.Sum)
        bonus_terms = tuple((sign, term) for sign, term in part.terms if not n.has_dice(term))
        bonus = Evaluator().number(n.Sum(bonus_terms))
    if not can_come_to(dice, total):
        raise DiceError(f"{write(dice)} cannot come to {text}.")
    return KnownPartRoller(part, total + bonus).rolled(tree)


def is_test(tree: Node) -> bool:
    """Return whether the roll only succeeds or fails."""
    node = n.bare(tree)
    if isinstance(node, n.Dice) and node.modifiers and isinstance(node.modifiers[-1], n.Count):
        possible = possible_totals(node)
        return possible is not None and set(possible) <= {0, 1}
    return isinstance(node, n.Compare)
