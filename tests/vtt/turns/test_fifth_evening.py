"""The fifth edition's rules where they meet: the dying and the legendary, rests and spells."""

import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.actions.victims_rolls import rolls_alongside
from rules.actions.waiting import Waiting
from rules.sheets.values import applies
from tests.helpers import at, dice
from tests.vtt.operations.two_rooms import two_rooms
from vtt.operations import actions, tokens, turns
from vtt.operations.paper_heroes import add_paper_heroes
from vtt.operations.rests import rest_party
from vtt.queries.lineup import on_paper_in_words, scene_match
from vtt.queries.repertoire import deeds_on_paper
from vtt.queries.situations import attempt_of, call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.records.zones import Zone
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


@pytest.mark.parametrize(("die", "is_ready"), [(4, False), (5, True)])
def test_fif_10_the_players_are_not_told_of_a_recharge(rooms, die, is_ready):
    rooms.place(**{"Hell Hound": (3, 3)}, Fighter=(1, 1))
    rooms.fight("Fighter", "Hell Hound")
    rooms.change_item("Hell Hound", "powers", 1, ready=False)
    before = players_card(rooms)
    next_turn(rooms, die)
    assert bool(rooms.sheet("Hell Hound").items("powers")[1].value("ready")) == is_ready
    assert "Fire Breath" in rooms.newest_entry.lines[0].text
    assert (rooms.newest_entry.public, players_card(rooms)) == (False, before)


def test_nobody_lies_prone_from_one_fight_to_the_next(rooms):
    rooms.place(Fighter=(1, 1), Wizard=(2, 1), Orc=(3, 3))
    rooms.fight("Fighter", "Wizard", "Orc")
    rooms.mark("Fighter", "prone")
    rooms.mark("Wizard", "prone")
    rooms.type("Wizard", hp=0)
    rooms.end()
    assert (rooms.conditions("Fighter"), "prone" in rooms.conditions("Wizard")) == ([], True)
    rest(rooms, "long")
    assert rooms.conditions("Wizard") == []


def test_the_players_card_has_a_line_for_each_blow_of_a_multiattack(rooms):
    rooms.place(Owlbear=(2.5, 2.5), Fighter=(1, 2))
    rooms.act("Owlbear", "multiattack", "Fighter", [19, 3, 2])
    assert players_card(rooms).lines[:2] == (
        "Beak at Fighter: Hits · Fighter takes 8 piercing damage",
        "Claws at Fighter: Misses",
    )


def test_a_hero_on_paper_can_call_any_of_the_game_s_powers(rooms):
    rooms.place(Ogre=(3.5, 3.5))
    on_paper(rooms, Ann=(3, 12))
    assert not rooms.act("Ann", "attack", "Ogre", [10]).success  # no bonus, against 11
    deeds = {each.name: each for each in deeds_on_paper(rooms.campaign, rooms.ids["Ann"])}
    assert {"Fireball", "Bless", "Cure Wounds", "Longsword"} <= deeds.keys()
    assert not list(deeds_on_paper(rooms.campaign, rooms.ids["Ogre"]))
    for deed in deeds.values():
        call = rooms.call("Ann", deed.action, "Ogre", **dict(deed.params))
        attempt = attempt_of(rooms.campaign, call)
        assert (attempt.item_name, attempt.unmet()) == (deed.name, [])
        resolve(attempt, Cup())

    rooms.act("Ann", "area", "Ogre", **{"with": ["Web"], "dc": 17})
    assert (len(rooms.campaign.find(Zone)), rooms.conditions("Ann")) == (1, ["concentrating"])
    call = rooms.call("Ann", "area", "Ogre", **{"with": ["Fireball"]})
    actions.resolve_action(rooms.campaign, rooms.scene.id, call, dice(*[1] * 8, 17))
    assert rooms.hp("Ogre") == 59 - 8  # 17 - 1 fails against the DC that was called
    assert not rooms.sheet("Ann").items("powers")


def test_an_area_that_stays_tells_its_damage_once(rooms):
    rooms.place(Cleric=(5, 5), Ogre=(2.5, 4.5))
    rooms.fight("Cleric", "Ogre")
    rooms.act("Cleric", "area", "Ogre", **{"with": ["Spirit Guardians"]})
    next_turn(rooms, 3, 4, 4, 2)
    told = [line.public for line in rooms.newest_entry.lines if "damage" in line.public]
    assert told == ["Ogre 1 takes 11 radiant damage"]


def test_fif_8_the_players_see_the_count_of_death_saves(rooms):
    rooms.place(Wizard=(1, 1))
    rooms.type("Wizard", hp=0)
    rooms.act("Wizard", "death_save", faces=[1])
    sheet = rooms.sheet("Wizard")
    shown = [each for each in sheet.game.system.resources if applies(each.when, sheet)]
    assert [each.text.fill(sheet) for each in shown] == ["0 passed · 2 failed"]
