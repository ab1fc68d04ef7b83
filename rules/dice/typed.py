"""Real dice: reads what a person typed as the answer to a roll."""

import re
from collections import deque
from fractions import Fraction

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import DiceError, Node
from rules.dice.odds import exact_distribution
from rules.dice.roll import FaceSource, Rolled, Roller, roll
from rules.dice.spread import TooLarge, Work
from rules.dice.write import write
from rules.numbers import Number, exact, plural, show_number
from rules.words import plain_signs

_OUTCOMES = {"hit": 1, "success": 1, "yes": 1, "miss": 0, "failure": 0, "fail": 0, "no": 0}
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,9}|/[1-9][0-9]{0,8})?")
_FUDGE_FACES = {"+": 1, "+1": 1, "0": 0, "-": -1, "-1": -1, "1": 1}


class MoreDice(DiceError):
    """What was typed is good so far, but the roll needs another die."""


class TypedFaces:
    """Hands out typed faces in order. Percentile dice may come as a pair, such as 00 and 7."""

    def __init__(self, text: str, tens_pair: bool = False) -> None:
        self.left = deque(word for word in re.split(r"[\s,;]+", plain_signs(text)) if word)
        self._tens_pair = tens_pair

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


def read_typed(tree: Node, text: str) -> Rolled:
    """Faces ("6 1 3"), what the dice add up to ("10"), the final total ("=13"), or "hit"."""
    text = plain_signs(text).lower()
    try:
        return _read(tree, text)
    except MoreDice:
        raise
    except DiceError as error:
        if _NUMBER.fullmatch(text) and Fraction(text) in (_possible(_tested(tree)) or ()):
            raise DiceError(f"{error} For the total, type ={text}.") from None
        raise


def _read(tree: Node, text: str) -> Rolled:
    if text in _OUTCOMES:
        if not is_test(tree):
            raise DiceError(f"This roll needs a number, not “{text}”.")
        return Rolled(_OUTCOMES[text], (), f"{write(tree)}: {text}")
    if text.startswith("="):
        return _with_total(tree, _tested(tree), text[1:])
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
        if part is None or (one_die and not terms[0].modifiers) or not _NUMBER.fullmatch(text):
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


def _tested(tree: Node) -> Node:
    """The part whose total a person would call out."""
    test = n.bare(tree)
    return test.left if isinstance(test, n.Compare) else tree


def _added_dice(tree: Node) -> n.Sum | None:
    """The dice of a roll such as d6 + d8 + 1, without the bonus."""
    if not isinstance(whole := n.bare(_tested(tree)), n.Sum):
        return None
    dice = tuple((sign, term) for sign, term in whole.terms if n.has_dice(term))
    plain = all(sign > 0 and isinstance(n.bare(term), n.Dice) for sign, term in dice)
    return n.Sum(dice) if dice and plain else None


def _with_bonus(tree: Node, dice: Node, text: str) -> Rolled:
    whole = n.bare(_tested(tree))
    assert isinstance(whole, n.Sum)
    bonus = Evaluator().number(
        n.Sum(tuple(term for term in whole.terms if not n.has_dice(term[1])))
    )
    return _Told(whole, _total_of(dice, text) + bonus).rolled(tree)


def is_test(tree: Node) -> bool:
    """Whether the roll only succeeds or fails."""
    node = n.bare(tree)
    if isinstance(node, n.Dice) and node.modifiers and isinstance(node.modifiers[-1], n.Count):
        return set(_possible(node) or [2]) <= {0, 1}
    return isinstance(node, n.Compare)


def _possible(node: Node) -> list[Number] | None:
    try:
        return exact_distribution(node, Work(100_000)).values
    except TooLarge:
        return None


def _with_total(tree: Node, part: Node, text: str) -> Rolled:
    return _Told(part, _total_of(part, text)).rolled(tree)


def _total_of(part: Node, text: str) -> Number:
    if not _NUMBER.fullmatch(text := text.strip()):
        raise DiceError("Type the total as a number, as in =17.")
    value = exact(Fraction(text))
    if (possible := _possible(part)) is not None and value not in possible:
        raise DiceError(f"{write(part)} cannot come to {text}.")
    return value


class _Told(Roller):
    """Works out a roll of which one part's total was told."""

    def __init__(self, part: Node, total: Number) -> None:
        super().__init__(TypedFaces(""))
        self._part, self._total = n.bare(part), total

    def number(self, node: Node) -> Number:
        return self._total if n.bare(node) is self._part else super().number(node)

    def throw(self, node: n.Dice | n.Group) -> Number:
        return self._total if node is self._part else super().throw(node)

    def faces(self, node: Node) -> str | None:
        if node is self._part and isinstance(node, n.Dice):
            counts = any(isinstance(each, n.Count) for each in node.modifiers)
            return f"{write(node)} [{'count' if counts else 'sum'} {show_number(self._total)}]"
        return super().faces(node)
