"""A shape that is placed: whom it strikes, and what is said against it."""

import pytest

from rules.errors import Refusal
from rules.loading.trial_run import mistakes_in
from tests.helpers import at, dice, log_text
from tests.vtt.areas.blasts import GAME
from tests.vtt.play.two_rooms import TwoRooms
from vtt.board.aiming import lay_shape
from vtt.operations.actions import resolve_action
from vtt.queries.aiming import on_most_enemies
from vtt.queries.situations import call_on_map, objections
from vtt.records.log import ActionCall


def test_it_strikes_friend_foe_and_caster_but_not_the_spared_or_the_walled_off(table):
    mage, knight = table.place("Mage", 6, 2), table.place("Knight", 7, 3)
    for cell in (6, 3), (8, 3), (2, 2):
        table.place("Imp", *cell)
    assert table.struck(table.aimed(mage, "Fireball", 6.6, 2.6)) == ["Mage", "Knight", "Imp 1"]
    assert table.struck(table.aimed(mage, "Fireball", 6.6, 2.6, (mage, knight))) == ["Imp 1"]


def test_range_and_line_of_effect_are_objections(table):
    mage = table.place("Mage", 1, 1)

    def against(*place):
        return objections(table.campaign, table.scene.id, table.aimed(mage, "Fireball", *place))

    assert against(4, 11.4) == []
    assert against(9, 2) == ["A wall is between Mage and that place."]
    table.move(mage, 1, 0)
    assert against(4, 11.4) == ["That place is out of range."]


def test_with_nobody_in_it_it_is_cast_and_paid_for_but_with_no_shape_it_needs_a_target(table):
    mage, imp = table.place("Mage", 1, 1), table.place("Imp", 1, 9)
    table.fight(mage, imp)
    call = table.aimed(mage, "Fireball", 5, 5)
    table.cast(call, 3, 4)
    assert table.sheet(mage).value("charges") == 2
    against = objections(table.campaign, table.scene.id, call)
    assert against == ["Mage has no action left this turn."]
    with pytest.raises(Refusal, match="Blast needs a target"):
        table.act("blast", mage, **{"with": "Spark"})


def test_aimed_at_someone_it_is_laid_on_them_and_at_nobody_on_most_enemies(table):
    drake = table.place("Drake", 1, 5)
    knight = table.place("Knight", 1, 3)
    mage = table.place("Mage", 3, 5)
    thief = table.place("Thief", 5, 6)
    assert table.struck(table.call("blast", drake, knight)) == ["Knight"]
    assert table.struck(table.call("blast", drake, thief)) == ["Thief", "Mage"]

    def best():
        call = on_most_enemies(table.campaign, table.scene.id, ActionCall("blast", drake))
        return table.struck(call_on_map(table.campaign, table.scene.id, call))

    assert best() == ["Mage", "Thief"]
    table.place("Imp", 4, 5)
    assert best() == ["Knight"]
    table.move(mage, 7, 0)
    assert table.objections("blast", drake, mage) == ["Mage is outside the area."]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"@with.shape"', "\"'ball'\"", "“ball” is no shape. An area is a sphere,"),
        ('"@with.shape"', '"@with.form"', "@with.form"),
        ('size = "@with.size", ', "", "A shape needs a size"),
        ('shape = "@with.shape", ', "", "Only an area with a shape has"),
        ('range = "@with.range"', "party = true", "A shape strikes those who are in it"),
        ('{@with}"\ntarget = "required"', '{@with}"', 'Give the action target = "required"'),
    ],
)
def test_the_checker_names_a_misused_shape(old, new, said):
    assert said in " ".join(each.cause for each in mistakes_in(GAME.replace(old, new)))


def test_a_grenade_goes_off_at_any_point_and_is_spent_even_on_nobody(tmp_path):
    rooms = TwoRooms(tmp_path / "a.campaign", "audnd")
    with rooms.campaign as campaign:
        hero = rooms.place("Marksman", 1, 1)
        rooms.place("Fireman", 4, 7)
        corners = rooms.place("Zombie", 2, 4), rooms.place("Zombie", 6, 8)
        rooms.place("Zombie", 7, 6)

        def thrown_at(*cell):
            shape = rooms.attempt("grenade", hero).shape
            area = lay_shape(campaign.board(rooms.scene.id), rooms.token(hero), shape, at(*cell))
            return call_on_map(campaign, rooms.scene.id, ActionCall("grenade", hero, area=area))

        assert thrown_at(4, 6).cast == (hero, *corners)
        assert objections(campaign, rooms.scene.id, thrown_at(5, 1)) == []
        resolve_action(campaign, rooms.scene.id, thrown_at(5, 1), dice())
        assert log_text(campaign).startswith("Marksman throws a grenade\n")
        assert "Grenade" not in rooms.items(hero)
