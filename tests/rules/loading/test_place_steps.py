"""What the checker says of a misused `place` or `while`."""

import pytest

from rules.loading.trial_run import mistakes_in
from rules.schema.colours import COLOURS, colour_named
from tests.vtt.zones.webs import GAME

TEXT = (GAME / "system.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"held", while = "concentrating"', '"held", while = "concentration"', "concentrating"),
        ("remove = true", 'remove = true, while = "held"', "takes one off"),
        ("area = { shape = \"'cube'\", size = 15 }", "", "nothing to leave"),
        ("seconds = 60", "seconds = 60, rounds = 2", "not for both"),
        ('"white"', '"wihte"', "white"),
        ('action = "stick"', 'action = "stik"', "stick"),
        ('action = "burn", on_turn', 'action = "attack", on_turn', "needs no target"),
        ('action = "burn", on_turn', "on_turn", "“action” is missing"),
        ("with.dc =", "with.dd =", "dd"),
        ('"@actor.power"', '"@actor.powr"', "power"),
    ],
)
def test_a_slip_is_named_on_its_line(right, wrong, cause):
    (mistake,) = mistakes_in(TEXT.replace(right, wrong))
    assert cause in mistake.cause
    assert 0 <= mistake.line - TEXT[: TEXT.index(right)].count("\n") - 1 <= 4


def test_a_colour_is_a_name_a_shade_or_a_code():
    read = map(colour_named, [" Gray", "light blue", "#F80", "8fd3ff", "", "webby"])
    assert list(read) == [COLOURS["grey"], COLOURS["blue"], "#ff8800", "#8fd3ff", None, None]
