"""Tells a thrown roll as the log of an action has it: in the game's words, not the formula's.

Whatever made no difference is left out, such as a bonus of 0 or a `max` that did not bite.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.dice import nodes as n
from rules.dice.evaluate import DiceEvaluator
from rules.dice.frozen import replace
from rules.dice.nodes import DiceError, Node
from rules.dice.values import Value
from rules.dice.write import TEST_WORDS, Override, join_terms, write
from rules.numbers import Number, listed, show_number

_ROUNDINGS = {
    "floor": "rounded down",
    "ceil": "rounded up",
    "round": "rounded",
    "abs": "without its sign",
}
_LIMITS = {"max": "at least", "min": "at most"}
_PICKS = {"max": ("higher", "highest"), "min": ("lower", "lowest")}


class _Words(NamedTuple):
    """A part of a roll, told."""

    text: str
    is_loose: bool = False  # it needs brackets to be one term of something larger
    shows_total: bool = False  # its total after it would only repeat it

    @property
    def as_term(self) -> str:
        return f"({self.text})" if self.is_loose else self.text


class Teller(DiceEvaluator):
    """Tells one roll after it has been thrown.

    `totals` has what its thrown parts came to, by their id(), and `write_thrown` gives their faces.
    """

    def __init__(self, totals: Mapping[int, Number], write_thrown: Override) -> None:
        super().__init__()
        self._totals = totals
        self._write_thrown = write_thrown

    def value(self, node: Node) -> Value:
        known = self._totals.get(id(node))
        return super().value(node) if known is None else known

    def tell(self, tree: Node) -> str:
        """Return the whole roll with its total, or a test with its outcome."""
        test = n.bare(tree)
        if not isinstance(test, n.Compare):
            return self._one_die_tested(test) or self._with_total(tree)
        passed = self.holds(test)
        left = self._with_total(test.left)
        if test.op == "≥":
            return _against(left, self._aim(test.right), passed)
        right = self._with_total(test.right)
        return f"{left} {test.op} {right}: {'success' if passed else 'failure'}"

    def _one_die_tested(self, node: Node) -> str:
        """Tell 2d20kh1 >= 15, which counts its one kept die, as the test that it is. Else ""."""
        match node:
            case n.Dice(modifiers=(*_, n.Keep("kh" | "kl", n.Literal(1)), n.Count(test))) if (
                test.op == "≥" and not n.has_dice(test.value)
            ):
                return _against(self._uncounted(node), write(test.value), self.holds(node))
        return ""

    def ask(self, tree: Node) -> str:
        """Return a roll whose dice are not known."""
        test = n.bare(tree)
        if isinstance(test, n.Compare) and test.op == "≥" and not n.has_dice(test.right):
            return f"{self._words(test.left).text} against {self._aim(test.right)}"
        return self._words(tree).text

    def _aim(self, node: Node) -> str:
        """Tell the number to reach, with how it comes about if it is made of named parts."""
        if n.has_dice(node):
            return self._with_total(node)
        words = self._words(node)
        total = show_number(self.number(node))
        return f"{total} ({words.text})" if _has_labels(node) and not words.shows_total else total

    def _with_total(self, node: Node) -> str:
        words = self._words(node)
        total = show_number(self.number(node))
        return words.text if words.shows_total or words.text == total else f"{words.text} = {total}"

    def _known(self, node: Node) -> Number | None:
        """Return what a part came to, or None if only a larger part's total was called out."""
        try:
            return self.number(node)
        except DiceError:
            return None

    def _words(self, node: Node) -> _Words:
        match node:
            case n.Bracket(inner):
                return self._words(inner)
            case n.Labelled(inner, label):
                words = self._words(inner)
                text = f"{words.as_term} {label}"
                return _Words(text, shows_total=words.shows_total) if label else words
            case n.Sum():
                return self._sum(node)
            case n.Product() if n.has_dice(node) or _has_labels(node):
                return self._product(node)
            case n.Dice():
                return self._dice(node)
            case n.Call(name, args) if name in _LIMITS:
                return self._extreme(name, args)
        if not n.has_dice(node) and (total := self._known(node)) is not None:
            return _Words(show_number(total), shows_total=True)
        return self._other(node)

    def _other(self, node: Node) -> _Words:
        """Tell a comparison, a group or a call that has dice in it."""
        match node:
            case n.Compare(op, left, right):
                return _Words(f"{self._words(left).text} {op} {self._words(right).text}", True)
            case n.Call("if", (test, then, otherwise)) if (held := self._known(test)) is not None:
                taken = self._words(then if held else otherwise)
                text = f"{self._words(test).text}: {'yes' if held else 'no'}, so {taken.text}"
                return _Words(text, True, taken.shows_total)
            case n.Call(name, (inner,)) if name in _ROUNDINGS:
                words = self._words(inner)
                if self._known(inner) is not None and self._known(inner) == self._known(node):
                    return words
                return _Words(f"{words.text}, {_ROUNDINGS[name]}", True)
            case n.Call("not", (inner,)):
                return _Words(f"not {self._words(inner).as_term}", True)
            case n.Call("sum", args):
                return self._sum(n.Sum(tuple((1, each) for each in args)))
        text = write(node, lambda part: None if part is node else self._words(part).as_term)
        return _Words(text, isinstance(node, n.Call) and node.name in ("and", "or"))

    def _terms(self, node: Node, sign: int = 1) -> list[tuple[int, Node]]:
        """Return the terms of a sum that add something, with those of the sums that it adds."""
        while isinstance(node, n.Bracket):
            node = node.inner
        if not n.has_dice(node) and self._known(node) == 0:
            return []
        if isinstance(node, n.Sum):
            terms = [each for own, term in node.terms for each in self._terms(term, own)]
            if sign > 0 or len(terms) == 1:
                return [(sign * own, term) for own, term in terms]
        return [(sign, node)]

    def _sum(self, node: n.Sum) -> _Words:
        terms = [each for sign, term in node.terms for each in self._terms(term, sign)]
        if len(terms) == 1 and terms[0][0] > 0:
            return self._words(terms[0][1])
        text = join_terms(n.Sum(tuple(terms)), lambda term: self._words(term).as_term, "+", "−")
        is_one_number = not terms or (len(terms) == 1 and not n.has_dice(node))
        return _Words(text, len(terms) > 1, is_one_number and self._is_plain(terms))

    def _is_plain(self, terms: list[tuple[int, Node]]) -> bool:
        return all(self._words(term).shows_total for _, term in terms)

    def _product(self, node: n.Product) -> _Words:
        first, *rest = node.factors
        rest = [each for each in rest if n.has_dice(each.node) or self._known(each.node) != 1]
        if not rest:
            return self._words(first.node)
        text = self._words(first.node).as_term
        for factor in rest:
            words = self._words(factor.node)
            is_product = isinstance(n.bare(factor.node), n.Product)
            term = f"({words.text})" if is_product else words.as_term
            text += f" {'/' if factor.divides else '×'} {term}"
        return _Words(text)

    def _extreme(self, name: str, args: tuple[Node, ...]) -> _Words:
        """Tell a `min` or a `max`. A plain number in it is told only if it was the one taken."""
        pick = max if name == "max" else min
        thrown = list(filter(n.has_dice, args))
        fixed = [each for each in args if not n.has_dice(each)]
        limit = pick(fixed, key=lambda each: self._known(each) or 0) if fixed else None
        if not thrown:
            assert limit is not None
            return self._words(limit)
        words = self._words(thrown[0])
        if len(thrown) > 1:
            among = listed([self._words(each).as_term for each in thrown])
            words = _Words(f"the {_PICKS[name][len(thrown) > 2]} of {among}", True)
        totals = [total for total in map(self._known, thrown) if total is not None]
        if limit is None or (totals and pick(*totals, self._known(limit) or 0) in totals):
            return words
        return _Words(f"{words.text}, {_LIMITS[name]} {self._words(limit).as_term}", True)

    def _dice(self, node: n.Dice) -> _Words:
        if node.count == n.Literal(0):
            return _Words("no dice")
        text = write(node, self._write_thrown)
        last = node.modifiers[-1] if node.modifiers else None
        if isinstance(last, n.Count) and not n.has_dice(last.test.value):
            counted = TEST_WORDS[last.test.op].format(write(last.test.value))
            return _Words(f"{self._uncounted(node)}, counting {counted}", True)
        return _Words(text, shows_total=text.endswith(f" [{self._known(node)}]"))

    def _uncounted(self, node: n.Dice) -> str:
        """Write dice with their faces, and without their last modifier, which is a count."""
        faces = write(node, self._write_thrown).removeprefix(write(node))
        return write(replace(node, modifiers=node.modifiers[:-1])) + faces


class SumTeller(Teller):
    """Tells a roll beside its drawn dice: each term of dice is only what it came to.

    `kept` has the faces that each term kept, by its id().
    """

    def __init__(self, totals: Mapping[int, Number], kept: Mapping[int, Sequence[int]]) -> None:
        super().__init__(totals, lambda node: None)
        self._kept = kept

    def tell_thrown(self, tree: Node) -> str:
        """Return the roll with its total. Of a test, that is only the side with the dice."""
        test = n.bare(tree)
        if isinstance(test, n.Compare):
            tree = test.left if n.has_dice(test.left) else test.right
        return self._with_total(tree)

    def _other(self, node: Node) -> _Words:
        if isinstance(node, n.Group) and (total := self._known(node)) is not None:
            return _Words(show_number(total), shows_total=True)
        return super()._other(node)

    def _dice(self, node: n.Dice) -> _Words:
        total = self._known(node)
        if total is None:
            return _Words("the dice")
        counts = any(isinstance(each, n.Count) for each in node.modifiers)
        return _Words(f"{show_number(total)}{' counted' if counts else ''}", shows_total=True)

    def _uncounted(self, node: n.Dice) -> str:
        return " + ".join(map(str, self._kept.get(id(node), ()))) or "the die"


def _against(thrown: str, aim: str, passed: bool) -> str:
    return f"{thrown} against {aim}: {'succeeds' if passed else 'fails'}"


def _has_labels(node: Node) -> bool:
    return any(isinstance(each, n.Labelled) and each.label for each in n.walk(node))
