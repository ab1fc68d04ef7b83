from fractions import Fraction

import pytest

from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import ava

SMALL = """
id = "small"
name = "Small"
turns = { initiative = "d6" }
sheet = [{ fields = ["hp", "a", "b", "c", "e", "weight", "brave"] }]
[fields]
hp = { label = "Hit points", start = "@max_hp" }
max_hp = { label = "Maximum", default = 5 }
a = { label = "A", formula = "@a" }
b = { label = "B", formula = "@c" }
c = { label = "C", formula = "@b" }
e = { label = "E", formula = "2 + 2" }
weight = { label = "Weight", type = "number" }
brave = { label = "Brave", type = "flag" }
"""


def small():
    return Sheet(make_game(read_system(SMALL)), Identity(1, "One"), {})


def test_each_cycle_is_named_and_the_rest_still_works():
    problems = {problem.key: problem.message for problem in small().problems()}
    assert set(problems) == {"a", "b", "c"}
    assert "a → a" in problems["a"]
    assert "b → c → b" in problems["b"]
    assert (small().value("e"), small().value("a")) == (4, None)


def test_a_derived_value_explains_itself_and_can_be_typed_over():
    sheet = ava(endurance=5, level=3)
    assert sheet.explain("max_hp") == "2 × Endurance 5 + floor(Endurance 5 × Level 3 / 2) = 17"
    over = sheet.with_typed("max_hp", "40")
    assert (over.value("hp"), over.typed_over("max_hp")) == (40, True)
    assert over.explain("max_hp").endswith("= 17")
    assert over.with_typed("max_hp", " ").value("max_hp") == 17


@pytest.mark.parametrize(
    ("typed", "hp"),
    [
        ("-7", 3),
        ("−7", 3),
        (" - 7", 3),
        ("+1", 11),
        ("+30", 12),
        ("4", 4),
        ("=-3", -3),
        ("30", 30),
        ("", 12),
    ],
)
def test_hit_points_adjust_or_set(typed, hp):
    assert ava(endurance=5, hp=10).with_typed("hp", typed).value("hp") == hp


def test_full_hit_points_follow_the_maximum_and_wounds_do_not():
    healed = ava(endurance=5, hp=10).with_typed("hp", "+2")
    assert healed.with_typed("endurance", "6").value("hp") == 15
    assert ava(endurance=5, hp=10).with_typed("endurance", "6").value("hp") == 10


@pytest.mark.parametrize("typed", ["five", "1.5", "1e9", "9" * 20, "1/0", "1,000"])
def test_a_whole_number_field_refuses_anything_else(typed):
    with pytest.raises(Refusal, match="Attack"):
        ava().with_typed("attack", typed)


@pytest.mark.parametrize(
    ("typed", "value"),
    [("17.5", Fraction(35, 2)), ("17,5", Fraction(35, 2)), ("5/3", Fraction(5, 3))],
)
def test_fractions_stay_exact(typed, value):
    assert small().with_typed("weight", typed).value("weight") == value


def test_keys_that_the_game_does_not_know_are_kept():
    assert ava(old_field=3).with_typed("attack", "1").stored == {"old_field": 3, "attack": 1}


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"2 + 2"', '"2 +"', "after \\+"),
        ('"weight", "brave"', '"wieght"', "Did you mean weight"),
        ('label = "E"', 'lable = "E"', "lable"),
        ("[fields]", "[fields", "Line 6"),
    ],
)
def test_a_mistake_in_a_system_file_is_named(old, new, says):
    with pytest.raises(Refusal, match=says):
        read_system(SMALL.replace(old, new))
