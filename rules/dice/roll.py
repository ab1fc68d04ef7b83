"""Throws a bound expression's dice. The faces come from whoever calls."""

from collections.abc import Callable
from functools import partial
from random import Random, SystemRandom

from rules.dice import nodes as n
from rules.dice.evaluate import DiceEvaluator
from rules.dice.frozen import Fields, Frozen
from rules.dice.nodes import DiceError, Node
from rules.dice.telling import SumTeller, Teller
from rules.dice.write import write
from rules.numbers import Number, exact, show_number

MAX_DICE = 10_000
MAX_SIDES = 1_000_000
_FACES_WRITTEN = 30

FaceSource = Callable[[range], int]  # given a die's faces, returns the one that it shows

# The source of all chance that is given no seed. There is only one, so that tests can seed it.
CHANCE: Random = SystemRandom()


class Die(Fields):
    """One die as it fell, and what the modifiers made of it."""

    sides: int  # 0 for a Fudge die
    face: int
    kept: bool = True  # false if it was dropped or rerolled
    exploded: bool = False
    counted: bool = False  # it passed the test of a count


class Rolled(Frozen, uncompared=("tell", "tell_sum")):
    """The result of a roll: its total, its dice, and its working for the log."""

    total: Number
    dice: tuple[Die, ...]  # in the order they were thrown
    working: str  # such as "d20 [12] + 5 Attack = 17"
    called: str = ""  # the total that a person gave instead of the dice, such as "=17"
    faces: tuple[int, ...] = ()  # as `Roller.faces`, the highest first
    # Gives its working in the game's words, where those differ. Only the log needs them.
    tell: Callable[[], str] | None = None
    # Likewise its sum with no notation, such as "12 + 5 Attack = 17", for beside drawn dice.
    # It is told whether a test is to have its other side and its outcome.
    tell_sum: Callable[[bool], str] | None = None

    def sum(self, with_test: bool = True) -> str:
        return self.tell_sum(with_test) if self.tell_sum else ""

    @property
    def told(self) -> str:
        """Its working as an action's log has it."""
        return self.tell() if self.tell else self.working


def random_faces(rng: Random) -> FaceSource:
    return rng.choice


def roll(tree: Node, source: FaceSource) -> Rolled:
    """Throw a prepared roll, taking each die's face from the source."""
    return Roller(source).rolled(tree)


def count_and_faces(node: n.Dice, count: Number, sides: Number | None) -> tuple[int, range]:
    """Return how many dice a term throws and their faces, or refuse impossible ones."""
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


class _Unit:
    """What keep and count see as one die: a die, a compounded chain, or an item of a group."""

    def __init__(self, value: Number, dice: list[Die]) -> None:
        self.value = value
        self.dice = dice

    def drop(self) -> None:
        for die in self.dice:
            die.kept = False


class Roller(DiceEvaluator):
    """Throws one roll, and keeps its dice in `dice`."""

    def __init__(self, source: FaceSource) -> None:
        super().__init__()
        self.dice: list[Die] = []
        # What each die came to, kept or not. A die that compounds is one, and a rerolled one none.
        self.faces: list[int] = []
        self._source = source
        self._thrown: dict[int, list[Die]] = {}  # by the id() of their term; equal terms differ
        self.totals: dict[int, Number] = {}  # of the terms thrown, likewise

    def rolled(self, tree: Node) -> Rolled:
        """Throw the whole roll. A comparison's working has both totals, and the outcome."""
        test = n.bare(tree)
        if isinstance(test, n.Compare):
            left = self.number(test.left)
            right = self.number(test.right)
            total: Number = int(n.COMPARISONS[test.op](left, right))
            left_working = self._working(test.left, left)
            right_working = self._working(test.right, right)
            outcome = "success" if total else "failure"
            working = f"{left_working} {test.op} {right_working}: {outcome}"
        else:
            total = self.number(tree)
            working = self._working(tree, total)
        faces = tuple(sorted(self.faces, reverse=True))
        tell = partial(Teller(self.totals, self.write_thrown).tell, tree)
        tell_sum = partial(self._tell_sum, tree)
        return Rolled(total, tuple(self.dice), working, faces=faces, tell=tell, tell_sum=tell_sum)

    def _tell_sum(self, tree: Node, with_test: bool) -> str:
        kept = {term: [die.face for die in dice if die.kept] for term, dice in self._thrown.items()}
        teller = SumTeller(self.totals, kept)
        return teller.tell(tree) if with_test else teller.tell_thrown(tree)

    def _working(self, tree: Node, total: Number) -> str:
        """Write a thrown tree with its faces, and its total unless that only repeats them."""
        text = write(tree, self.write_thrown)
        alone = isinstance(n.bare(tree), n.Dice) and f" [{total}]" in text
        if alone or text == show_number(total) or isinstance(n.bare(tree), n.Literal):
            return text
        return f"{text} = {show_number(total)}"

    def throw(self, node: n.Dice | n.Group) -> Number:
        total = self.totals[id(node)] = self._throw(node)
        return total

    def _throw(self, node: n.Dice | n.Group) -> Number:
        """Throw some dice or a group, apply the modifiers in order, and return the total."""
        units = []
        faces = range(0)  # a group has none, and cannot explode or be rerolled
        if isinstance(node, n.Group):
            for item in node.items:
                first = len(self.dice)
                total = self.number(item)
                units.append(_Unit(total, self.dice[first:]))
        else:
            count = self.number(node.count)
            sides = None if node.sides is None else self.number(node.sides)
            count, faces = count_and_faces(node, count, sides)
            first = len(self.dice)
            units = [self._throw_die(faces) for _ in range(count)]
        counting = None
        dropped: list[_Unit] = []
        for modifier in node.modifiers:
            if isinstance(modifier, n.Keep):
                units, gone = _keep(units, modifier)
                dropped += gone
            elif isinstance(modifier, n.Reroll):
                units = self._reroll(units, modifier, faces)
            elif isinstance(modifier, n.Explode):
                self._explode(units, modifier, faces)
            elif isinstance(modifier, n.Limit):
                for unit in units:
                    unit.value = modifier.applied(int(unit.value))
            else:
                counting = modifier.test
        if isinstance(node, n.Dice):
            self._thrown[id(node)] = self.dice[first:]
            self.faces += [int(unit.value) for unit in (*units, *dropped)]
            if node.as_digits:
                return int("".join(str(unit.value) for unit in units))
        if counting is None:
            return exact(sum(unit.value for unit in units))
        return self._count(units, counting)

    def _count(self, units: list[_Unit], test: n.FaceTest) -> int:
        """Return how many of the units pass the test, and mark their dice as counted."""
        threshold = self.number(test.value)
        hits = [unit for unit in units if n.COMPARISONS[test.op](unit.value, threshold)]
        for unit in hits:
            for die in unit.dice:
                die.counted = die.kept
        return len(hits)

    def _throw_die(self, faces: range) -> _Unit:
        sides = 0 if faces is n.FUDGE else len(faces)
        die = Die(sides, self._source(faces))
        self.dice.append(die)
        return _Unit(die.face, [die])

    def _reroll(self, units: list[_Unit], rule: n.Reroll, faces: range) -> list[_Unit]:
        settled: list[_Unit] = []
        while units:
            again = []
            for unit in units:
                if n.triggers(rule, faces, unit.value):
                    unit.drop()
                    again.append(self._throw_die(faces))
                else:
                    settled.append(unit)
            if rule.once:
                return settled + again
            units = again
        return settled

    def _explode(self, units: list[_Unit], rule: n.Explode, faces: range) -> None:
        """Add the extra dice to `units`, wave by wave, in the order of a throw at the table."""
        wave = [unit for unit in units if n.triggers(rule, faces, unit.value)]
        while wave:
            following = []
            for unit in wave:
                unit.dice[-1].exploded = True
                extra = self._throw_die(faces)
                again = not rule.once and n.triggers(rule, faces, extra.value)
                if rule.style == "!!":
                    unit.value += extra.value
                    unit.dice += extra.dice
                    extra = unit
                else:
                    extra.value -= rule.penalty
                    units.append(extra)
                if again:
                    following.append(extra)
            wave = following

    def write_thrown(self, node: Node) -> str | None:
        """Write a term with the faces that it showed, as "2d6 [3, 5]"; None for other nodes."""
        dice = self._thrown.get(id(node))
        if dice is None:
            return None
        faces = [write_face(die.face, die.exploded, die.kept) for die in dice[:_FACES_WRITTEN]]
        if len(dice) > _FACES_WRITTEN:
            faces.append("…")
        return f"{write(node)} [{', '.join(faces)}]"


def write_face(face: int, exploded: bool, kept: bool) -> str:
    """Write a die's face: with ! if it exploded, and in brackets if it was not kept."""
    text = f"{face}!" if exploded else str(face)
    return text if kept else f"({text})"


def _keep(units: list[_Unit], rule: n.Keep) -> tuple[list[_Unit], list[_Unit]]:
    """Return the units that stay, and those that are dropped."""
    ranked = sorted(units, key=lambda unit: unit.value)
    staying = {id(unit) for unit in ranked[rule.window(len(units))]}
    dropped = [unit for unit in units if id(unit) not in staying]
    for unit in dropped:
        unit.drop()
    return [unit for unit in units if id(unit) in staying], dropped
