import pytest

from rules.actions.attempt import Attempt
from rules.actions.report import resolve
from rules.loading.games import make_game
from rules.loading.system_files import read_system, system_text
from rules.loading.trial_run import mistakes_in
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import dice

SKILLS = [{"name": "Fight", "dice": 0}, {"name": "Sneak", "dice": 2}, {"name": "Notice", "dice": 4}]


def pool_with(steps):
    return f"""{system_text("pool")}
[actions.drill]
label = "Drill"
params.picked = {{ label = "Skills", type = "items", of = "skills" }}
steps = [{steps}]
"""


def drill(steps):
    hero = Sheet(make_game(read_system(pool_with(steps))), Identity(1, "A"), {"skills": SKILLS})
    return resolve(Attempt("drill", hero, params={"picked": ["Fight", "Sneak"]}), dice())


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ('items = "@picked"', [1, 3, 4]),
        ('items = "@actor.skills"', [1, 3, 5]),
        ('items = "@actor.skills", where = "dice"', [0, 3, 5]),
        ('items = "@picked", clear = true', [0, 0, 4]),
    ],
)
def test_a_tally_counts_on_the_items_that_it_names(keys, counts):
    sheet = drill(f'{{ do = "tally", field = "dice", {keys} }}').sheets[1]
    assert [skill.value("dice") for skill in sheet.items("skills")] == counts


def test_later_steps_see_the_new_counts():
    tally = '{ do = "tally", items = "@picked", field = "dice" }'
    report = drill(f'{tally}, {tally}, {{ do = "say", text = "{{@picked.dice}}" }}')
    assert report.narrative[0].text == "2, 4"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('{ do = "tally", items = "@actor.skills", field = "dyce" }', "no field @dyce"),
        (
            '{ do = "repeat", times = 2, totals = { n = "1" }, steps = ['
            '{ do = "tally", items = "@actor.skills", field = "dice" }] }',
            "A repeat only adds up totals",
        ),
    ],
)
def test_a_tally_that_cannot_work_is_a_mistake(step, message):
    (mistake,) = mistakes_in(pool_with(step))
    assert message in str(mistake)
