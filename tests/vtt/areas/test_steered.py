"""Those whom nobody steers place shapes: at the table, and alike in the lab."""

import pytest

from rules.actions.cup import Cup
from tests.helpers import log_text
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.play.two_rooms import TwoRooms
from vtt.geometry.grid import Grid
from vtt.operations import hordes, scenes, tokens
from vtt.queries.hordes import advance_in_words, plan_advance


def plan_of(table, who):
    return plan_advance(table.campaign, [table.token(who).id])


def words_for(table, who):
    return advance_in_words(table.campaign, plan_of(table, who))[1:]


def test_a_drake_breathes_on_most_and_never_on_a_friend_even_a_hidden_one(table):
    drake = table.place("Drake", 1, 5)
    table.place("Knight", 1, 3)
    table.place("Mage", 3, 5)
    table.place("Thief", 5, 6)
    assert words_for(table, drake) == ["Blast (Breath) on Mage and Thief"]
    imp = table.place("Imp", 4, 5)
    tokens.set_hidden(table.campaign, [table.token(imp).id], True)
    assert words_for(table, drake) == ["Blast (Breath) on Knight"]
    said = hordes.advance_horde(table.campaign, plan_of(table, drake), Cup())
    assert said == ["Drake 1 casts Breath: Knight"]
    assert log_text(table.campaign).startswith("Drake 1 casts Breath")


def test_one_whose_breath_falls_short_or_would_catch_a_friend_closes_in(table):
    drake = table.place("Drake", 1, 1)
    table.place("Knight", 5, 5)  # four cells off as they are counted, but beyond a cone of four
    (advance,) = plan_of(table, drake)
    assert len(advance.way) > 1
    assert advance.acts


@pytest.mark.parametrize("kind", ["square", "hex-flat"])
def test_a_fight_with_shapes_goes_the_same_way_at_the_table_and_in_the_lab(table, kind):
    scenes.set_grid(table.campaign, table.scene.id, Grid(kind=kind))
    mage = table.place("Mage", 1, 1)
    table.place("Knight", 2, 2)
    drake = table.place("Drake", 6, 8)
    for cell in (5, 6), (6, 6), (9, 5):
        table.place("Imp", *cell)
    play_both_ways(table.campaign, table.scene.id, 1)
    assert max(table.sheet(each).value("charges") for each in (mage, drake)) < 3


def test_in_the_fifth_edition_a_mage_throws_a_fireball_past_its_own_guard(tmp_path):
    table = TwoRooms(tmp_path / "a.campaign", "fifth")
    with table.campaign:
        scenes.set_grid(table.campaign, table.scene.id, Grid(span=5))
        mage = table.place("Mage", 1, 1)
        table.place("Goblin", 3, 4)
        for column, name in enumerate(("Fighter", "Rogue", "Cleric"), 3):
            table.place(name, column, 9)
        (deed,) = words_for(table, mage)
        assert deed.endswith("on Fighter, Rogue and Cleric")
