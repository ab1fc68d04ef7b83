"""Games and characters for the tests of a GM's own system files."""

from pathlib import Path

from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.loading.games import make_game
from rules.loading.system_files import read_system, system_text
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import id_of

# The d20 game as it was first released. GMs' campaigns carry copies of it.
FIRST_D20 = (
    (Path(__file__).parent / "first_d20.toml")
    .read_text(encoding="utf-8")
    .replace('id = "d20"', 'id = "mine"')
)
D20_TEXTS = {"shipped": system_text("d20"), "copied": FIRST_D20}

_SMALL_GAME = """
id = "small"
name = "Small"
turns = { initiative = "d20" }
sheet = [{ fields = ["hp", "max_hp", "skill", "armour"] }]
tables.grades.rows = [{ upto = 10, name = "Poor" }, { name = "Fine" }]

[fields]
hp = { label = "Hit points", start = "@max_hp" }
max_hp = { label = "Maximum", default = 50 }
skill = { label = "Skill", default = 7 }
armour = { label = "Armour", default = 13 }

[actions.act]
label = "Act"
target = "required"
"""


def small_game(*steps, keys=""):
    """The text of a game with the one action `act`. Everyone has skill 7 and armour 13."""
    tables = ", ".join(f"{{ {step} }}" for step in steps)
    return f"{_SMALL_GAME}{keys}\nsteps = [{tables}]\n"


def roll(name, dice, more=""):
    return f'do = "roll", name = "{name}", dice = "{dice}"{more}'


def result(name, value, more=""):
    return f'do = "result", name = "{name}", value = "{value}"{more}'


def say(text, more=""):
    return f'do = "say", text = "{text}"{more}'


def character(text, name, hero, **values):
    system = read_system(text)
    for key, value in values.items():
        if isinstance(value, list):
            values[key] = from_presets(system.fields[key], [{"name": each} for each in value])
    return Sheet(make_game(system), Identity(id_of(name), name, hero, open=hero), values)


def hero(text, **values):
    return character(text, "Aria", True, **values)


def monster(text, **values):
    return character(text, "Ogre", False, **values)


def answered(attempt, *answers):
    """Play an attempt with real dice, and give its report and its cup. Each answer is used."""
    cup = Cup(real=lambda who: True)
    left = list(answers)
    while True:
        cup.rewind()
        try:
            report = resolve(attempt, cup)
        except Waiting as waiting:
            cup.tell(waiting, str(left.pop(0)))
        else:
            assert not left
            return report, cup


def gm_lines(attempt, *answers):
    report, _ = answered(attempt, *answers)
    return [line.text for line in report.lines]


def public_lines(attempt, *answers):
    report, _ = answered(attempt, *answers)
    return [line.public for line in report.lines if line.public]
