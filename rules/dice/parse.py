"""Parses dice notation into a tree. Each method of `_Parser` is one rule of the grammar."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import cast

from rules.dice import nodes as n
from rules.dice import scanner as words
from rules.dice.frozen import replace
from rules.dice.functions import ARITY
from rules.dice.hints import check_slips, explain_mistake
from rules.dice.meanings import LARGEST
from rules.dice.nodes import DiceError, Node
from rules.dice.scanner import Scanner, Unexpected, Word
from rules.numbers import exact, plural

MAX_LENGTH = 2000
MAX_NESTING = 50

_ROLL_COMMAND = re.compile(r"^\s*/(roll|r)(?![a-ce-z])", re.IGNORECASE)
_SPELLINGS = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠", "k": "kh", "d": "dl"}
_DIGITS = {n.Literal(66): 2, n.Literal(666): 3}  # how many d6 a die of digits is
_MOST_DIGIT_ROLLS = 100
_ONE = n.Literal(1)


@lru_cache(maxsize=2048)
def parse(text: str, digit_dice: bool = False) -> Node:
    """Return the tree of an expression, or raise a `DiceError` that says how to mend it.

    With `digit_dice`, d66 and d666 are d6s that are read as digits, as they are in books.
    """
    check_length(text)
    # A leading /roll is blanked, not cut, so that positions in errors match what was typed.
    text = _ROLL_COMMAND.sub(lambda found: " " * len(found[0]), text)
    try:
        tree = _Parser(text, digit_dice).whole()
    except Unexpected as mistake:
        raise explain_mistake(text, mistake.at) from None
    check_slips(text)
    return tree


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise DiceError(f"That is too long: the limit is {MAX_LENGTH:,} characters.", MAX_LENGTH)


def _spelling(word: Word) -> str:
    """Return the one spelling that the tree uses for a sign or a modifier."""
    plain = "".join(word.text.lower().split())
    return _SPELLINGS.get(plain, plain)


def _comparison(word: Word) -> n.Comparison:
    return cast(n.Comparison, _spelling(word))


def _sign(word: Word) -> int:
    return 1 if word.text == "+" else -1


def _negative(inner: Node) -> Node:
    return n.Sum(((-1, inner),))


def _number(word: Word) -> Node:
    value = Fraction(word.text) if "." in word.text else int(word.text)
    if max(value.numerator, value.denominator) > LARGEST:
        raise DiceError("That number has too many digits.", word.at)
    return n.Literal(exact(value))


def _join_modifiers(written: tuple[n.Modifier, ...], at: int | None) -> tuple[n.Modifier, ...]:
    """Join neighbouring modifiers that form one rule, as r1r2, and refuse senseless orders."""
    done: list[n.Modifier] = []
    for modifier in written:
        match done[-1:], modifier:
            case [n.Count()], _:
                raise DiceError("Counting comes last: move cs to the end.", at)
            case [n.Reroll(False, first)], n.Reroll(False, second) if first and second:
                done[-1] = n.Reroll(False, first + second)
            case [n.Explode(style, first)], n.Explode(next_style, second) if (
                style == next_style and first and second
            ):
                done[-1] = n.Explode(style, first + second)
            case _, n.Explode() if any(isinstance(each, n.Explode) for each in done):
                raise DiceError("Dice explode in one way only: keep one of !, !!, !p and !o.", at)
            case _:
                done.append(modifier)
    return tuple(done)


def _as_count(left: Node, test: n.FaceTest) -> Node | None:
    """Return a comparison such as 6d6>=5 as a count of dice, or None if it compares totals."""
    if isinstance(left, n.Labelled):
        inner = _as_count(left.inner, test)
        return n.Labelled(inner, left.label) if inner else None
    if not isinstance(left, n.Dice) or any(isinstance(each, n.Count) for each in left.modifiers):
        return None
    only_limits = all(isinstance(each, n.Limit) for each in left.modifiers)
    if left.as_digits or (left.count == _ONE and only_limits):
        return None  # one die counts as it tests, and reads better as a test
    return replace(left, modifiers=(*left.modifiers, n.Count(test)))


def _as_digit_dice(dice: n.Dice, digits: int) -> Node:
    """Return a term such as d66 or 2d66kh1 as so many d6 for each roll, read as digits."""
    one = n.Dice(n.Literal(digits), n.Literal(6), at=dice.at, as_digits=True)
    if dice.count == _ONE and not dice.modifiers:
        return one
    count = dice.count.value if isinstance(dice.count, n.Literal) else None
    only_chosen = all(isinstance(each, n.Keep | n.Count) for each in dice.modifiers)
    if not (isinstance(count, int) and 0 < count <= _MOST_DIGIT_ROLLS and only_chosen):
        sides = "6" * digits
        raise DiceError(
            f"d{sides} is d6s read as digits: up to {_MOST_DIGIT_ROLLS} can be added, kept or "
            f"counted. For a die of {sides} sides, write d({sides}).",
            dice.at,
        )
    return n.Group((one,) * count, dice.modifiers)


class _Parser(Scanner):
    """Reads one expression. In the rules, [x] may be left out and x* may come any number of times.

    A comparison straight after a modifier could also end the term; it joins the modifier.
    """

    def __init__(self, text: str, digit_dice: bool) -> None:
        super().__init__(text)
        self._digit_dice = digit_dice
        self._depth = 0  # of brackets

    def whole(self) -> Node:
        tree = self._either()
        if not self.has_ended:
            raise Unexpected(self.at)
        return tree

    def _either(self) -> Node:
        """both (OR both)*"""
        parts = [self._both()]
        while self.take(words.OR):
            parts.append(self._both())
        return n.Call("or", tuple(parts)) if parts[1:] else parts[0]

    def _both(self) -> Node:
        """test (AND test)*"""
        parts = [self._test()]
        while self.take(words.AND):
            parts.append(self._test())
        return n.Call("and", tuple(parts)) if parts[1:] else parts[0]

    def _test(self) -> Node:
        """[NOT] sum [(COMPARE | DIFFERS) sum]"""
        negation = self.take(words.NOT)
        tree = self._sum()
        if sign := self.take(words.COMPARE) or self.take(words.DIFFERS):
            op = _comparison(sign)
            right = self._sum()
            tree = _as_count(tree, n.FaceTest(op, right)) or n.Compare(op, tree, right)
        return n.Call("not", (tree,), negation.at) if negation else tree

    def _sum(self) -> Node:
        """product (SIGN product)*"""
        terms = [(1, self._product())]
        while sign := self.take(words.SIGN):
            terms.append((_sign(sign), self._product()))
        return n.Sum(tuple(terms)) if terms[1:] else terms[0][1]

    def _product(self) -> Node:
        """term (TIMES term)*"""
        first = self._term()
        factors = []
        while sign := self.take(words.TIMES):
            factors.append(n.Factor(divides=sign.text in "/÷", node=self._term(), at=sign.at))
        return n.Product((n.Factor(divides=False, node=first), *factors)) if factors else first

    def _term(self) -> Node:
        """SIGN* (group | atom | [atom] D dice) [LABEL]"""
        sign = 1
        while word := self.take(words.SIGN):
            sign *= _sign(word)
        tree: Node | None
        if brace := self.take(words.OPEN_GROUP):
            tree = self._group(brace)
        else:
            tree = self._atom()
            if d := self.take(words.D):
                tree = self._dice(tree or _ONE, d.at)
        if tree is None:
            raise Unexpected(self.at)
        if label := self.take(words.LABEL):
            tree = n.Labelled(tree, label.text[1:-1].strip())
        return tree if sign > 0 else _negative(tree)

    def _atom(self) -> Node | None:
        """size | TEXT | FUNCTION "(" list ")" """
        if size := self._size():
            return size
        if text := self.take(words.TEXT):
            return n.Literal(text.text[1:-1])
        if not (function := self.take(words.FUNCTION)):
            return None
        name = function.text.lower()
        args = self._list(self.expect(words.OPEN), words.CLOSE)
        least, most = ARITY.get(name, (1, len(args)))
        if not least <= len(args) <= most:
            wanted = plural(most, "value") if least == most else f"{least} to {most} values"
            raise DiceError(f"{name}() takes {wanted}.", function.at)
        return n.Call(name, args, function.at)

    def _size(self) -> Node | None:
        """NUMBER | REF | "(" either ")" """
        if number := self.take(words.NUMBER):
            return _number(number)
        if ref := self.take(words.REF):
            return n.Ref(tuple(ref.text[1:].lower().split(".")), ref.at)
        if bracket := self.take(words.OPEN):
            return n.Bracket(self._list(bracket, words.CLOSE, has_commas=False)[0])
        return None

    def _needed_size(self) -> Node:
        size = self._size()
        if size is None:
            raise Unexpected(self.at)
        return size

    def _list(self, opener: Word, closer: str, has_commas: bool = True) -> tuple[Node, ...]:
        """either ("," either)*, and the closing bracket."""
        self._depth += 1
        if self._depth > MAX_NESTING:  # or reading and walking the tree could overflow the stack
            raise DiceError(f"Brackets can nest {MAX_NESTING} deep at most.", opener.at)
        items = [self._either()]
        while has_commas and self.take(words.COMMA):
            items.append(self._either())
        self.expect(closer)
        self._depth -= 1
        return tuple(items)

    def _group(self, brace: Word) -> Node:
        """After the brace: list "}" choice*"""
        items = self._list(brace, words.CLOSE_GROUP)
        modifiers = []
        while modifier := self._choice():
            modifiers.append(modifier)
        return n.Group(items, _join_modifiers(tuple(modifiers), None))

    def _dice(self, count: Node, at: int) -> Node:
        """After the d: (size | PERCENT | FUDGE) (choice | rule)*"""
        sides = self._size()
        if sides is None and self.take(words.PERCENT):
            sides = n.Literal(100)
        elif sides is None:
            self.expect(words.FUDGE)
        modifiers = []
        while modifier := self._choice() or self._rule():
            modifiers.append(modifier)
        dice = n.Dice(count, sides, _join_modifiers(tuple(modifiers), at), at)
        if self._digit_dice and isinstance(sides, n.Literal) and sides in _DIGITS:
            return _as_digit_dice(dice, _DIGITS[sides])
        return dice

    def _choice(self) -> n.Modifier | None:
        """KEEP [size] | COUNT face_test"""
        if keep := self.take(words.KEEP):
            return n.Keep(cast(n.KeepKind, _spelling(keep)), self._size() or _ONE)
        if not self.take(words.COUNT):
            return None
        tests = self._face_test()
        if not tests:
            raise Unexpected(self.at)
        return n.Count(tests[0])

    def _rule(self) -> n.Modifier | None:
        """EXPLODE [face_test] | REROLL [face_test] | LIMIT size"""
        if explode := self.take(words.EXPLODE):
            return n.Explode(cast(n.ExplodeStyle, _spelling(explode)), self._face_test())
        if reroll := self.take(words.REROLL):
            return n.Reroll(once=reroll.text.lower() == "ro", tests=self._face_test())
        if limit := self.take(words.LIMIT):
            is_least = limit.text.lower().startswith("mi")
            return n.Limit("min" if is_least else "max", self._needed_size())
        return None

    def _face_test(self) -> tuple[n.FaceTest, ...]:
        """size | COMPARE [SIGN] size. Return that one test, or none."""
        if compare := self.take(words.COMPARE):
            sign = self.take(words.SIGN)
            value = self._needed_size()
            is_negative = sign and _sign(sign) < 0
            return (n.FaceTest(_comparison(compare), _negative(value) if is_negative else value),)
        size = self._size()
        return (n.FaceTest("=", size),) if size else ()
