"""Throws a bound expression's dice. The faces come from whoever calls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from rules.dice import nodes as n
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import DiceError, Node
from rules.dice.write import write
from rules.numbers import Number, exact, show_number

MAX_DICE = 10_000
MAX_SIDES = 1_000_000
_FACES_WRITTEN = 30

FaceSource = Callable[[range], int]


@dataclass(slots=True)
class Die:
    sides: int  # 0 for a Fudge die
    face: int
    kept: bool = True
    exploded: bool = False
    counted: bool = False


@dataclass(frozen=True, slots=True)
class Rolled:
    total: Number
    dice: tuple[Die, ...]  # in the order they were thrown
    working: str  # such as "d20 [12] + 5 Attack = 17"
    called: str = ""  # the total that a person gave instead of the dice, such as "=17"


def random_faces(rng: Random) -> FaceSource:
    return rng.choice


def roll(tree: Node, source: FaceSource) -> Rolled:
    return Roller(source).rolled(tree)


def shape(node: n.Dice, count: Number, sides: Number | None) -> tuple[int, range]:
    """How many dice, and their faces, once both are known to be possible."""
    if count.denominator != 1 or count < 0:
        fix = "use floor() or max()" if n.has_dice(node.count) else "use a whole number, 0 or more"
        raise DiceError(f"{show_number(count)} dice cannot be rolled: {fix}.", node.at)
    if count > MAX_DICE:
        raise DiceError(f"That is too many dice: the limit is {MAX_DICE:,}.", node.at)
    if sides is None:
        return int(count), n.FUDGE
    if sides.denominator != 1 or sides < 1:
        raise DiceError(f"A die cannot have {show_number(sides)} sides.", node.at)
    if sides > MAX_SIDES:
        raise DiceError(f"That is too many sides: the limit is {MAX_SIDES:,}.", node.at)
    return int(count), range(1, int(sides) + 1)


@dataclass(slots=True)
class _Unit:
    """What keep and count see as one die: a die, a compounded chain, or an item of a group."""

    value: Number
    dice: list[Die] = field(default_factory=list)

    def drop(self) -> None:
        for die in self.dice:
            die.kept = False


class Roller(Evaluator):
    def __init__(self, source: FaceSource) -> None:
        super().__init__()
        self.dice: list[Die] = []
        self._source = source
        self._thrown: dict[int, list[Die]] = {}

    def rolled(self, tree: Node) -> Rolled:
        if isinstance(test := n.bare(tree), n.Compare):
            left, right = self.number(test.left), self.number(test.right)
            total: Number = int(n.COMPARISONS[test.op](left, right))
            sides = self._working(test.left, left), test.op, self._working(test.right, right)
            working = f"{' '.join(sides)}: {'success' if total else 'failure'}"
        else:
            total = self.number(tree)
            working = self._working(tree, total)
        return Rolled(total, tuple(self.dice), working)

    def _working(self, tree: Node, total: Number) -> str:
        text = write(tree, self.faces)
        alone = isinstance(n.bare(tree), n.Dice) and f" [{total}]" in text
        if alone or text == show_number(total) or isinstance(n.bare(tree), n.Literal):
            return text
        return f"{text} = {show_number(total)}"

    def throw(self, node: n.Dice | n.Group) -> Number:
        units = []
        faces = range(0)
        if isinstance(node, n.Group):
            for item in node.items:
                first = len(self.dice)
                units.append(_Unit(self.number(item), self.dice[first:]))
        else:
            count = self.number(node.count)
            sides = None if node.sides is None else self.number(node.sides)
            count, faces = shape(node, count, sides)
            first = len(self.dice)
            units = [self._fresh(faces) for _ in range(count)]
        counting = None
        for modifier in node.modifiers:
            if isinstance(modifier, n.Keep):
                units = _keep(units, modifier)
            elif isinstance(modifier, n.Reroll):
                units = self._reroll(units, modifier, faces)
            elif isinstance(modifier, n.Explode):
                self._explode(units, modifier, faces)
            else:
                counting = modifier.test
        if isinstance(node, n.Dice):
            self._thrown[id(node)] = self.dice[first:]
        if counting is None:
            return exact(sum(unit.value for unit in units))
        mark = self.number(counting.value)
        hits = [unit for unit in units if n.COMPARISONS[counting.op](unit.value, mark)]
        for unit in hits:
            for die in unit.dice:
                die.counted = die.kept
        return len(hits)

    def _fresh(self, faces: range) -> _Unit:
        die = Die(0 if faces is n.FUDGE else len(faces), self._source(faces))
        self.dice.append(die)
        return _Unit(die.face, [die])

    def _reroll(self, units: list[_Unit], rule: n.Reroll, faces: range) -> list[_Unit]:
        settled: list[_Unit] = []
        while units:
            again = []
            for unit in units:
                if n.triggers(rule, faces, unit.value):
                    unit.drop()
                    again.append(self._fresh(faces))
                else:
                    settled.append(unit)
            if rule.once:
                return settled + again
            units = again
        return settled

    def _explode(self, units: list[_Unit], rule: n.Explode, faces: range) -> None:
        # Wave by wave, as at the table: all that exploded are thrown again together.
        wave = [unit for unit in units if n.triggers(rule, faces, unit.value)]
        while wave:
            following = []
            for unit in wave:
                unit.dice[-1].exploded = True
                extra = self._fresh(faces)
                again = n.triggers(rule, faces, extra.value)
                if rule.style == "!!":
                    unit.value += extra.value
                    unit.dice += extra.dice
                    extra = unit
                else:
                    extra.value -= int(rule.style == "!p")
                    units.append(extra)
                if again:
                    following.append(extra)
            wave = following

    def faces(self, node: Node) -> str | None:
        if (dice := self._thrown.get(id(node))) is None:
            return None
        faces = [write_face(die) for die in dice[:_FACES_WRITTEN]]
        return f"{write(node)} [{', '.join(faces + ['…'] * (len(dice) > _FACES_WRITTEN))}]"


def write_face(die: Die) -> str:
    face = f"{die.face}{'!' * die.exploded}"
    return face if die.kept else f"({face})"


def _keep(units: list[_Unit], rule: n.Keep) -> list[_Unit]:
    ranked = sorted(units, key=lambda unit: unit.value)
    staying = {id(unit) for unit in ranked[rule.window(len(units))]}
    for unit in units:
        if id(unit) not in staying:
            unit.drop()
    return [unit for unit in units if id(unit) in staying]
