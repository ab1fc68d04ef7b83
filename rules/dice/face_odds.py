"""The odds of a roll whose single faces matter as well as its total, such as how many are 6."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

import msgspec

from rules.dice import nodes as n
from rules.dice.evaluate import DiceEvaluator
from rules.dice.frozen import replace
from rules.dice.nodes import Node
from rules.dice.roll import Roller, count_and_faces
from rules.dice.spread import NEGLIGIBLE
from rules.dice.work import TooLarge, Work
from rules.numbers import Number

Faces = tuple[int, ...]


class FaceReading(msgspec.Struct, frozen=True):
    """One thing that a rule asks of a roll's faces. With "all", it may ask anything."""

    kind: Literal["max", "min", "sum", "count", "all"]
    low: float = float("-inf")  # a count is of the faces from here
    high: float = float("inf")

    def of(self, faces: Faces) -> Hashable:
        match self.kind:
            case "max":
                return max(faces, default=None)
            case "min":
                return min(faces, default=None)
            case "sum":
                return sum(faces)
            case "count":
                return len([each for each in faces if self.low <= each <= self.high])
        return tuple(sorted(faces))


class Throw(NamedTuple):
    """The throws with one total that no reading tells apart, and the faces of one of them."""

    total: Number
    faces: Faces
    chance: float


class _Part(NamedTuple):
    """The same for some of a roll's dice, of which several numbers may still matter."""

    numbers: tuple[Number, ...]
    faces: Faces
    chance: float


_Tidy = Callable[[tuple[Number, ...]], tuple[Number, ...]]  # drops what can no longer matter


def face_odds(tree: Node, readings: Sequence[FaceReading], work: Work) -> list[Throw]:
    """Return all that a prepared roll can come to, as far as its total and these readings tell."""
    return [
        Throw(each.numbers[0], tuple(sorted(each.faces, reverse=True)), each.chance)
        for each in _FaceOdds(readings, work).totals(tree)
    ]


class _FaceOdds:
    """Adds a roll's dice one at a time, and merges the throws that nothing tells apart."""

    def __init__(self, readings: Sequence[FaceReading], work: Work) -> None:
        self._readings = readings
        self._work = work

    def totals(self, tree: Node) -> list[_Part]:
        """Return the ways in which a roll can go, each with its total as its one number."""
        terms = list(_terms_of(tree))
        parts = self._together(map(self._term_totals, terms), tuple)
        if len(terms) == 1 and n.bare(tree) is terms[0]:
            return parts
        self._work.spend(10 * len(parts))
        return self._merged(
            each._replace(numbers=(_WithTerms(terms, each.numbers).number(tree),)) for each in parts
        )

    def _term_totals(self, term: n.Dice | n.Group) -> list[_Part]:
        of_each_die = tuple(takewhile(_is_of_one_die, term.modifiers))
        of_all = term.modifiers[len(of_each_die) :]
        is_count_rolled = any(
            n.has_dice(each.test.value) for each in of_all if type(each) is n.Count
        )
        if is_count_rolled or any(map(_is_of_one_die, of_all)):
            raise TooLarge
        if isinstance(term, n.Group):
            members = list(map(self.totals, term.items))
        elif term.as_digits or n.has_dice(term.count) or (term.sides and n.has_dice(term.sides)):
            raise TooLarge
        else:
            sides = n.fixed(term.sides) if term.sides else None
            count, _ = count_and_faces(term, n.fixed(term.count), sides)
            die = replace(term, count=n.Literal(1), modifiers=of_each_die)
            members = [self._one_die(die)] * count
        keeps = [each for each in of_all if isinstance(each, n.Keep)]
        worth = partial(_worth, next((each for each in of_all if isinstance(each, n.Count)), None))
        if not keeps:
            valued = (
                [each._replace(numbers=(worth(each.numbers),)) for each in member]
                for member in members
            )
            return self._together(valued, lambda numbers: (sum(numbers),), start=(0,))
        parts = self._together(members, partial(_best_so_far, keeps[0]))
        return self._merged(
            each._replace(numbers=(worth(_kept(each.numbers, keeps)),)) for each in parts
        )

    def _one_die(self, die: n.Dice) -> list[_Part]:
        """Return how one die can end, by throwing it with each run of faces that it asks for."""
        endings = []
        runs: list[tuple[Faces, float]] = [((), 1.0)]
        while runs:
            run, chance = runs.pop()
            self._work.spend(5 + 2 * len(run))
            roller = Roller(partial(_next_face, list(reversed(run))))
            try:
                roller.throw(die)
            except _WantsFace as wanted:
                if (share := chance / len(wanted.faces)) > NEGLIGIBLE:
                    runs += [((*run, face), share) for face in wanted.faces]
            else:
                endings.append(_Part(tuple(roller.faces), tuple(roller.faces), chance))
        return self._merged(endings)

    def _together(
        self, members: Iterable[list[_Part]], tidy: _Tidy, start: tuple[Number, ...] = ()
    ) -> list[_Part]:
        """Return the ways in which independent dice can go together."""
        parts = [_Part(start, (), 1.0)]
        for member in members:
            self._work.spend(3 * len(parts) * len(member))
            parts = self._merged(
                _Part(tidy(one.numbers + other.numbers), one.faces + other.faces, chance)
                for one in parts
                for other in member
                if (chance := one.chance * other.chance) > NEGLIGIBLE
            )
        return parts

    def _merged(self, parts: Iterable[_Part]) -> list[_Part]:
        examples: dict[Hashable, _Part] = {}
        chances: dict[Hashable, float] = {}
        for part in parts:
            key = part.numbers, *[reading.of(part.faces) for reading in self._readings]
            examples.setdefault(key, part)
            chances[key] = chances.get(key, 0) + part.chance
        return [_Part(each.numbers, each.faces, chances[key]) for key, each in examples.items()]


class _WantsFace(Exception):
    """A die has used up its run of faces, and is thrown again."""

    def __init__(self, faces: range) -> None:
        self.faces = faces


def _next_face(left: list[int], faces: range) -> int:
    if not left:
        raise _WantsFace(faces)
    return left.pop()


class _WithTerms(DiceEvaluator):
    """Works out a roll whose terms of dice have given totals."""

    def __init__(self, terms: Sequence[Node], totals: Sequence[Number]) -> None:
        super().__init__()
        self._totals = dict(zip(map(id, terms), totals, strict=True))

    def throw(self, node: n.Dice | n.Group) -> Number:
        return self._totals[id(node)]


def _terms_of(node: Node) -> Iterable[n.Dice | n.Group]:
    """Yield a roll's outermost dice and groups. All must be thrown, whatever the others show."""
    if isinstance(node, n.Dice | n.Group):
        yield node
    elif isinstance(node, n.Call) and node.name in ("if", "and", "or") and n.has_dice(node):
        raise TooLarge
    else:
        for child in n.children(node):
            yield from _terms_of(child)


def _is_of_one_die(modifier: n.Modifier) -> bool:
    return not isinstance(modifier, n.Keep | n.Count)


def _best_so_far(keep: n.Keep, numbers: Sequence[Number]) -> tuple[Number, ...]:
    """Return numbers in order, without those that this keep is sure to drop."""
    return tuple(sorted(numbers)) if keep.drops else _kept(numbers, [keep])


def _kept(numbers: Sequence[Number], keeps: Sequence[n.Keep]) -> tuple[Number, ...]:
    ranked = sorted(numbers)
    for keep in keeps:
        ranked = ranked[keep.window(len(ranked))]
    return tuple(ranked)


def _worth(count: n.Count | None, numbers: Sequence[Number]) -> Number:
    """Return what some dice add to their term: their sum, or how many pass its count."""
    if count is None:
        return sum(numbers)
    passes = n.COMPARISONS[count.test.op]
    return len([each for each in numbers if passes(each, n.fixed(count.test.value))])
