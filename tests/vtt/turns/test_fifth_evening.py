"""The fifth edition's rules where they meet: the dying and the legendary, rests and spells."""

import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup, Waiting
from rules.actions.victims_rolls import rolls_alongside
from tests.helpers import at, dice
from tests.vtt.operations.two_rooms import two_rooms
from vtt.operations import actions, tokens, turns
from vtt.operations.paper_heroes import add_paper_heroes
from vtt.operations.rests import rest_party
from vtt.queries.lineup import on_paper_in_words, scene_match
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.views.rolls import last_roll

DRAGON = "Adult Red Dragon"


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        yield rooms


def on_paper(rooms, **cells):
    for name, cell in cells.items():
        (hero,) = add_paper_heroes(rooms.campaign, [(name, {"armour_class": "14", "max_hp": "90"})])
        tokens.place_character(rooms.campaign, rooms.scene.id, hero.id, at(*cell))
        rooms.ids[name] = hero.id


def next_turn(rooms, *faces):
    turns.next_turn(rooms.campaign, rooms.scene.id, dice(*faces))


def rest(rooms, kind):
    rest_party(rooms.campaign, rooms.scene.id, rooms.campaign.game.system.rests[kind], Cup())


def players_card(rooms):
    return last_roll(rooms.campaign, rooms.scene.id, str)


def test_fif_14_the_turn_of_a_dying_hero_has_an_end_for_a_legendary_action(rooms):
    def answerable():
        opportunities = rooms.campaign.fight(rooms.scene.id).turns.opportunities
        about = {each.about for each in opportunities}
        return [name for name, each in rooms.ids.items() if each in about]

    rooms.place(**{DRAGON: (3, 3)}, Wizard=(1, 1), Fighter=(2, 1), Rogue=(3, 1), Cleric=(4, 1))
    rooms.fight(DRAGON, "Wizard", "Fighter", "Rogue", "Cleric")
    rooms.type("Wizard", hp=0)
    rooms.type("Rogue", hp=0)
    next_turn(rooms, 12)
    assert (rooms.acting, answerable()) == ("Fighter", ["Wizard"])
    next_turn(rooms, 12)
    assert (rooms.acting, answerable()) == ("Cleric", ["Fighter", "Rogue"])
    next_turn(rooms)
    assert (rooms.acting, answerable()) == (DRAGON, ["Cleric"])


def test_the_players_screen_calls_only_on_those_whose_saves_are_typed(rooms):
    rooms.place(Mage=(1, 1), Cleric=(5, 5))
    on_paper(rooms, Ann=(5, 6), Bo=(6, 6))
    ids = rooms.ids
    call = call_on_map(
        rooms.campaign,
        rooms.scene.id,
        ActionCall("area", ids["Mage"], ids["Ann"], {"with": ["Fireball"]}),
    )
    call = replace(call, others=(ids["Cleric"], ids["Bo"]))
    cup = Cup(asks_choices=True)
    with pytest.raises(Waiting) as asked:
        actions.resolve_action(rooms.campaign, rooms.scene.id, call, cup)
    assert [each.who.name for each in rolls_alongside(cup, asked.value.request)] == ["Ann", "Bo"]
    assert asked.value.words == "Ann and Bo: dexterity save"


def test_the_lab_says_whose_numbers_it_lacks(rooms):
    rooms.place(Orc=(1, 1), Cleric=(5, 5))
    assert on_paper_in_words(scene_match(rooms.campaign, rooms.scene.id)) == ""
    on_paper(rooms, Ann=(5, 6), Bo=(6, 6))
    assert "Ann and Bo" in on_paper_in_words(scene_match(rooms.campaign, rooms.scene.id))


def test_a_spell_that_runs_out_in_a_rest_is_nobody_s_doing_and_the_players_see_the_rest(rooms):
    rooms.place(Cleric=(5, 5), Orc=(1, 1))
    call = rooms.call("Cleric", "area", "Orc", **{"with": ["Spirit Guardians"]})
    actions.resolve_action(rooms.campaign, rooms.scene.id, call, Cup())
    assert rooms.conditions("Cleric") == ["concentrating"]
    rest(rooms, "long")
    titles = [each.title for each in rooms.campaign.newest(LogEntry, 3)]
    assert titles[1:] == ["Cleric takes a long rest", "Spirit Guardians ends"]
    assert players_card(rooms).title == "Long rest for the party: 8 h"
