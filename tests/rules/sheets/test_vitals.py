"""Hit points and defences at a glance, in a GM's own game."""

import pytest

from rules.loading.games import make_game
from rules.loading.references import unknown_names
from rules.loading.system_files import read_system
from rules.sheets.sheet import Identity, Sheet
from rules.sheets.vitals import show_defences, show_hit_points

GAME = """
id = "mine"
name = "Mine"
{top}
[fields]
grit = {{ label = "Grit", default = 2 }}
{fields}
[[sheet]]
fields = ["grit"]
"""
ARMOUR = 'armor = { label = "Armor", formula = "10 + @grit" }'


def sheet_with(top="", fields=""):
    return Sheet(
        make_game(read_system(GAME.format(top=top, fields=fields)), {}), Identity(1, "A"), {}
    )


@pytest.mark.parametrize(
    ("top", "fields", "shown"),
    [
        ("", "", ""),
        ("", ARMOUR, "Armor 12"),
        ("", 'armor = { label = "Armor", type = "text" }', ""),
        ("defences = []", ARMOUR, ""),
        ('defences = [{ text = "G {@grit}" }, { text = "A {@armor}" }]', ARMOUR, "G 2 · A 12"),
        ('defences = [{ text = "Tough", when = "@grit > 2" }]', ARMOUR, ""),
        ('defences = [{ text = "{1 / (@grit - 2)}" }]', "", ""),
    ],
)
def test_defences_are_what_the_file_says_or_else_a_number_that_is_named_as_one(top, fields, shown):
    assert show_defences(sheet_with(top, fields)) == shown


def test_a_game_without_hit_points_shows_none():
    assert show_hit_points(sheet_with()) == ""


def test_a_defence_that_reads_no_field_is_a_fault():
    system = sheet_with('defences = [{ text = "{@grot}" }]').game.system
    (fault,) = unknown_names(system)
    assert "grot" in str(fault)
