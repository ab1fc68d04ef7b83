"""The players get a hero's sum, and marks on dice that count, only where no secret is in them."""

import pytest

from rules.actions.attempt import Attempt
from rules.actions.report import resolve
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import dice

GAME = """
id = "try"
name = "Try"
sheet = [{ title = "All", fields = ["might"] }]
[fields]
might = { label = "Might", default = 3 }
[actions.try]
label = "Try"
target = "required"
params.difficulty = { label = "Difficulty", default = 4 }
steps = [{ do = "roll", name = "rolled", dice = "ROLL" }]
"""


@pytest.mark.parametrize(
    ("roll", "told", "counted"),
    [
        ("d6 + @actor.might >= @target.might", "5 + 3 Might = 8", False),
        ("@difficulty <= d6 + @actor.might", "5 + 3 Might = 8", False),
        ("d6 + @target.might", "", False),
        ("max(d6, @target.might * 2)", "", False),
        ("d6 - @difficulty", "", False),
        ("1d6cs>=(@target.might)", "", False),
        ("(@target.might - 2)d6cs>=5", "1 counted", True),
    ],
)
def test_a_hero_s_throw_has_no_secret_number(tmp_path, roll, told, counted):
    (tmp_path / "system.toml").write_text(GAME.replace("ROLL", roll), encoding="utf-8")
    game = make_game(load_system(str(tmp_path)))
    hero = Sheet(game, Identity(1, "Mara", open=True), {})
    foe = Sheet(game, Identity(2, "Ghoul", hero=False), {})
    throw = resolve(Attempt("try", hero, foe), dice(5)).narrative[0].public_throw
    assert (throw.sum, [(die.face, die.counted) for die in throw.dice]) == (told, [(5, counted)])
