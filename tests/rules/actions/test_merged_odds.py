"""The merged odds against an oracle that replays every branch, on actions made up at random."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds, result_chances
from rules.actions.requests import sheets_after
from rules.dice.face_odds import FaceReading, face_odds
from rules.dice.prepare import prepare
from rules.dice.roll import roll
from rules.dice.work import TooLarge, Work
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.sheets.sheet import Identity, Sheet

GAME = """
id = "made-up"
name = "Made up"
damage = "take"
sheet = []

[fields]
hp = { label = "Hit points", default = 6, min = 0 }
max_hp = { label = "Maximum", default = 6 }
ward = { label = "Ward", default = 1, min = 0, max = 3 }
luck = { label = "Luck", default = 2 }
guard = { label = "Guard", formula = "@ward + count(@gear) + sum(@gear.worth)" }
blade = { label = "Blade", type = "dice", default = "d2" }

[fields.gear]
label = "Gear"
type = "list"
stacks = "worth"
default = [{ name = "Rope", worth = 2 }, { name = "Lamp", worth = 1 }]
fields.name = { label = "Name", type = "text" }
fields.worth = { label = "Worth", default = 1 }

[conditions]
dead = { label = "Dead", when = "@hp <= 0 or @guard > 9", out = true }
dazed = { label = "Dazed", acts = false }
slow = { label = "Slow", changes = { ward = "@value - 1" } }

[tables.fate]
rows = [
    { upto = 1, name = "Bad", n = 2 },
    { upto = "2 + @actor.luck", name = "Fair" },
    { name = "Good", n = 1 },
]

[actions.take]
label = "Take"
params.amount = { label = "Amount" }
let.before = "@actor.ward"
steps = [
    { do = "let", name = "damage", value = "max(0, @amount - @before)" },
    { do = "change", field = "hp", to = "@actor.hp - @damage" },
    { do = "roll", when = "@damage > 1 and @actor.luck > 1", name = "a", dice = "d2" },
    { do = "condition", when = "@a = 1", name = "dazed" },
]
"""
NAMES = "abc"
SHEET_VALUES = ["@actor.luck", "@target.guard", "@target.hp", "@actor.ward", "@target.slow"]


class Maker:
    """Writes a random action, in which any step may read what any other names or changes."""

    def __init__(self, seed):
        self.rng = Random(seed)
        self.rolls = 0

    def pick(self, *options):
        return self.rng.choice(options)

    def number(self, depth=2):
        name = f"@{self.pick(*NAMES)}"
        if depth == 0 or self.rng.random() < 0.3:
            others = ["@row.n", "@did.damage", "@did.a", "@thing.worth", "1", "2", *SHEET_VALUES]
            return self.pick(name, name, self.pick(*others))
        one, other = self.number(depth - 1), self.number(depth - 1)
        return self.pick(
            f"({one} + {other})",
            f"({one} - {other} + {name})",
            f"max({one}, {other}, {name})",
            f"if({self.test(depth - 1)}, {one}, {other})",
            f"floor({one} / 2)",
            self.pick("max(@faces)", "count(@faces, 2)", "sum(@faces)", "count(@faces, @a)"),
        )

    def test(self, depth=1):
        one, other = self.number(depth), self.number(0)
        return self.pick(
            f"{one} > {other}", f"{one} = {other}", f"{one} > 0", one, f"{one} and not {other}"
        )

    def steps(self, depth, most=3):
        return "[" + ", ".join(self.step(depth) for _ in range(self.rng.randint(1, most))) + "]"

    def step(self, depth):
        when = f', when = "{self.test()}"' if self.rng.random() < 0.3 else ""
        kinds = [self.roll, self.roll, self.value, self.change, self.change]
        if depth:
            kinds += [self.branch, self.loop]
        return f"{{ {self.rng.choice(kinds)(depth)}{when} }}"

    def roll(self, depth):
        self.rolls += 1
        name = self.pick(*NAMES)
        if self.rolls > 4:
            return self.value(depth)
        return self.pick(
            f'do = "roll", name = "{name}", dice = "d3 + {self.number(1)}"',
            f'do = "roll", name = "{name}", dice = "d4 > {self.number(1)}"',
            f'do = "roll", name = "{name}", dice = "@actor.blade + (@actor.blade = @b) + @c"',
            f'do = "roll", name = "{name}", faces = "faces", dice = "2d2kh1"',
            'do = "lookup", name = "row", table = "fate", dice = "d6", bands = true',
            f'do = "retry", until = "@{name} != 2", '
            f'steps = [{{ do = "roll", name = "{name}", dice = "d3" }}]',
        )

    def value(self, depth):
        return self.pick(
            f'do = "{self.pick("let", "result")}", name = "{self.pick(*NAMES)}", '
            f'value = "{self.number()}"',
            f'do = "find", name = "thing", of = "@target.gear", '
            f'where = "@thing.worth > {self.number(0)}"',
        )

    def change(self, depth):
        who = self.pick("actor", "target")
        return self.pick(
            f'do = "change", who = "{who}", field = "{self.pick("hp", "ward", "luck")}", '
            f'to = "{self.number()}"',
            f'do = "change", who = "thing", field = "worth", to = "{self.number(1)}"',
            f'do = "condition", who = "{who}", name = "{self.pick("dazed", "slow")}"',
            f'do = "run", action = "take", who = "{who}", name = "did", '
            f'with.amount = "{self.number()}"',
            f'do = "add", who = "{who}", to = "gear", item = "\'{self.pick("Rope", "Key")}\'"',
            f'do = "remove", item = "@{self.pick("thing", "target.gear")}", count = 1',
        )

    def branch(self, depth):
        then, otherwise = self.steps(depth - 1), self.steps(depth - 1)
        return f'do = "branch", test = "{self.test()}", then = {then}, otherwise = {otherwise}'

    def loop(self, depth):
        kind = self.pick(
            'do = "repeat", times = 2',
            f'do = "repeat", times = 2, as = "{self.pick(*NAMES)}"',
            f'do = "each", of = "@target.gear", as = "thing", where = "{self.test(0)}"',
            'do = "each", of = "@targets", as = "target"',
        )
        until = f', until = "{self.test()}"' if self.rng.random() < 0.4 else ""
        total = f'totals.{self.pick(*NAMES)} = "{self.number(1)}"'
        return f"{kind}, steps = {self.steps(depth - 1)}, {total}{until}"

    def action(self):
        # Every name is given somewhere, so that all can be read everywhere.
        never = [f'{{ do = "let", name = "{name}", value = 0 }}' for name in (*NAMES, "faces")]
        never += [
            '{ do = "lookup", name = "row", table = "fate", dice = "1", bands = true }',
            '{ do = "find", name = "thing", of = "@actor.gear" }',
            '{ do = "run", action = "take", name = "did" }',
        ]
        steps = [f'{{ do = "branch", test = "0", then = [{", ".join(never)}] }}']
        steps += [self.step(2) for _ in range(self.rng.randint(3, 6))]
        if self.rng.random() < 0.5:
            steps.append(f'{{ do = "result", name = "damage", value = "{self.number()}" }}')
        lines = ",\n".join(steps)
        return f"""
[actions.it]
label = "It"
target = "required"
success = "{self.test()}"
steps = [\n{lines}\n]
"""


def replayed(attempt):
    """Return the chances of success, death, a fall, each damage and each band, the slow way."""
    found = Counter()
    for outcome, chance in result_chances(attempt.play, Work(150_000)).items():
        target = sheets_after(attempt.cast.values(), outcome.effects)[attempt.target.who.id]
        found["success"] += chance * outcome.success
        found["kill"] += chance * target.out
        found["down"] += chance * bool(target.stopped_by)
        found[outcome.damage] += chance
        found[outcome.band] += chance
    return found


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_merging_changes_no_chance(first):
    compared = 0
    for seed in range(first, first + 50):
        text = Maker(seed).action()
        game = make_game(read_system(GAME + text))
        actor = Sheet(game, Identity(1, "A"), {})
        target = actor if seed % 7 == 0 else Sheet(game, Identity(2, "B"), {})
        attempt = Attempt("it", actor, target)
        try:
            expected = replayed(attempt)
        except TooLarge:
            continue
        compared += 1
        odds = action_odds(attempt)
        found = {"success": odds.success, "kill": odds.kill, "down": odds.down}
        found |= {**dict(odds.damage.items()), **odds.bands}
        assert odds.exact
        assert found == pytest.approx({key: expected[key] for key in found}), (seed, text)
    assert compared > 40


READINGS = [FaceReading("max"), FaceReading("count", 1, 1), FaceReading("min")]


@pytest.mark.parametrize(
    ("text", "dice", "sides"),
    [
        ("4d4kh1", 4, 4),
        ("4d4dl1 + 2", 4, 4),
        ("5d3>=2", 5, 3),
        ("{2d4, d4min2}kl1", 3, 4),
        ("max(d4, 2d4) * 2 > 7", 3, 4),
        ("3d4kh2kl1 - d4", 4, 4),
    ],
)
def test_the_odds_of_faces_are_those_of_all_throws(text, dice, sides):
    tree = prepare(text)
    expected = Counter()
    for throw in product(range(1, sides + 1), repeat=dice):
        faces = iter(throw)
        rolled = roll(tree, lambda _, faces=faces: next(faces))
        expected[rolled.total, *(each.of(rolled.faces) for each in READINGS)] += sides**-dice
    found = {
        (throw.total, *(each.of(throw.faces) for each in READINGS)): throw.chance
        for throw in face_odds(tree, READINGS, Work())
    }
    assert found == pytest.approx(dict(expected))


def test_two_exploding_dice_both_show_1_as_often_as_plain_ones():
    throws = face_odds(prepare("{d8!!, d6!!}kh1"), [FaceReading("count", 1, 1)], Work())
    assert sum(each.chance for each in throws if each.faces == (1, 1)) == pytest.approx(1 / 48)
    assert sum(each.chance for each in throws if each.total >= 7) == pytest.approx(
        1 - 6 / 8 * 5 / 6
    )
    assert sum(each.chance for each in throws) == pytest.approx(1, abs=1e-12)
