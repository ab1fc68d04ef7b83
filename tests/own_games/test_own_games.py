"""Three games of other kinds than the shipped ones, written as a GM would and played on a map."""

from itertools import product
from pathlib import Path
from random import Random

import pytest

from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.dice.real_dice import TypedFaces
from rules.loading.system_files import system_text
from rules.loading.trial_run import mistakes_and_warnings_in
from rules.sheets.sheet import SHARED_ID
from tests.helpers import dice, log_text
from tests.vtt.operations.two_rooms import DOOR
from vtt.operations import corrections, fights, turns, walls
from vtt.operations.damage import deal
from vtt.queries.allowances import cells_left
from vtt.queries.corrections import open_offers
from vtt.queries.situations import attempt_of
from vtt.records.scenes import Wall


@pytest.mark.parametrize("game", ["five", "savage", "blades"])
def test_it_has_no_mistake_and_no_warning(game):
    assert mistakes_and_warnings_in(system_text(str(Path(__file__).parent / game))) == []


def odds(rooms, *call, **params):
    found = action_odds(attempt_of(rooms.campaign, rooms.call(*call, **params)))
    assert found.exact
    return found


def next_turn(rooms, *faces):
    turns.next_turn(rooms.campaign, rooms.scene.id, dice(*faces))


def slots(rooms):
    return [slot.value("left") for slot in rooms.sheet("Mage").items("slots")]


# Five


@pytest.fixture
def five(rooms_of):
    return rooms_of("five", Mage=(0, 3), Knight=(5, 3), Drake=(6, 3), Imp=(6, 4))


def test_a_fireball_is_one_roll_and_one_slot_and_stops_at_a_wall(rooms_of):
    rooms = rooms_of("five", Mage=(0, 3), Drake=(6, 3), Imp=(6, 7), Knight=(8, 3))
    rooms.act("Mage", "blast", "Drake", [*[3] * 8, 13, 12])
    assert [rooms.hp(name) for name in ("Drake", "Imp", "Knight")] == [60 - 12, 40 - 12, 40]
    assert slots(rooms) == [1, 1, 1]


def test_a_cell_is_five_feet(five):
    assert cells_left(five.campaign, five.token("Mage")) == 6


def test_typed_damage_goes_through_temporary_hit_points_and_resistance(five):
    five.type("Imp", temporary=10)
    deal(five.campaign, five.scene.id, [five.ids["Imp"]], "26 fire", dice())
    assert [five.sheet("Imp").value(key) for key in ("hp", "temporary")] == [37, 0]


@pytest.mark.parametrize(("save", "is_held"), [(8, True), (7, False)])
def test_losing_concentration_ends_the_spell(five, save, is_held):
    five.act("Mage", "hold", "Drake", [1])
    five.act("Imp", "attack", "Mage", [19, 4, save])
    assert (five.conditions("Drake") == ["held"], five.hp("Mage")) == (is_held, 26)


def test_a_save_at_the_end_of_a_turn(five):
    five.fight("Mage", "Imp", "Knight")
    five.act("Mage", "hold", "Imp", [1])
    next_turn(five, 12)
    assert (five.acting, five.conditions("Imp")) == ("Knight", ["held"])
    next_turn(five)
    next_turn(five, 13)
    assert five.conditions("Imp") == []


def test_reactions_and_legendary_actions_are_taken_out_of_turn_until_they_are_used_up(five):
    five.fight("Knight", "Drake", "Imp")
    for action, part in (("parting_blow", "reaction"), ("tail", "legendary")):
        assert five.objections("Drake", action, "Knight") == []
        five.act("Drake", action, "Knight", [1])
        (objection,) = five.objections("Drake", action, "Knight")
        assert part in objection
    next_turn(five)
    assert five.objections("Drake", "tail", "Knight") == []


def test_shield_turns_a_hit_and_takes_the_reaction(five):
    five.fight("Imp", "Mage")
    assert not five.act("Imp", "attack", "Mage", [11]).success
    assert slots(five) == [0, 1, 2]
    assert "reaction" in five.objections("Mage", "parting_blow", "Imp")[0]


def test_two_attacks_take_one_action(five):
    five.fight("Knight", "Drake")
    for _ in range(2):
        assert five.objections("Knight", "attack", "Drake") == []
        five.act("Knight", "attack", "Drake", [1])
    assert five.objections("Knight", "attack", "Drake") == ["Knight has no attack left this turn."]


def test_a_routine_of_two_weapons_has_the_odds_of_both(five):
    routine = odds(five, "Drake", "routine", "Knight")
    assert routine.damage.mean == pytest.approx(0.7 * 5.5 + 0.7 * 5)
    assert routine.success == pytest.approx(1 - 0.3**2)
    assert five.act("Drake", "routine", "Knight", [10, 9, 10, 1, 2]).damage == 12


def test_every_power_recharges_by_its_own_die(five):
    for place in range(2):
        five.change_item("Drake", "powers", place, ready=False)
    five.fight("Knight", "Drake")
    next_turn(five, 5, 5)
    assert [each.value("ready") for each in five.sheet("Drake").items("powers")] == [1, 0]


# Savage


@pytest.fixture
def savage(rooms_of):
    return rooms_of("savage", Fencer=(1, 1), Captain=(2, 1), Thug=(1, 2))


def test_cards_are_dealt_anew_each_round_and_no_two_hold_the_same(savage):
    cup = Cup(Random(1).choice)
    fights.join_fight(savage.campaign, savage.scene.id, dict.fromkeys(savage.ids.values()), cup)
    hands = set()
    for _ in range(5):
        cards = tuple(slot.number for slot in savage.campaign.fight(savage.scene.id).turns.slots)
        assert cards == tuple(sorted(set(cards), reverse=True))
        hands.add(cards)
        for _ in cards:
            turns.next_turn(savage.campaign, savage.scene.id, cup)
    assert len(hands) == 5


@pytest.mark.parametrize(("card", "hits"), [(52, False), (53, True)])
def test_a_joker_adds_two(savage, card, hits):
    totals = {savage.ids["Fencer"]: card, savage.ids["Thug"]: 1}
    fights.join_fight(savage.campaign, savage.scene.id, totals, dice())
    assert savage.act("Fencer", "attack", "Thug", [3, 2, 1, 1]).success == hits


def test_a_double_one_fails_whatever_is_added(savage):
    assert not savage.act("Fencer", "attack", "Thug", [1, 1], modifier=9).success
    assert "A critical failure" in log_text(savage.campaign)
    assert odds(savage, "Fencer", "attack", "Thug", modifier=9).success == pytest.approx(59 / 60)


def test_a_benny_waits_in_the_log_and_rolls_again(savage):
    assert not savage.act("Fencer", "attack", "Thug", [2, 2]).success
    (answers,) = open_offers(savage.campaign, savage.newest_entry)
    cup = Cup(TypedFaces("5 1 5 4"), known=answers)
    corrections.correct_entry(savage.campaign, savage.newest_entry.id, cup)
    assert (savage.sheet("Fencer").value("bennies"), savage.sheet("Thug").out) == (2, True)


def test_a_wild_enemy_soaks_with_the_gm_s_bennies(savage):
    savage.act("Fencer", "attack", "Captain", [5, 1, 6, 2, 5, 4, 1])
    assert savage.campaign.sheet(SHARED_ID).value("bennies") == 1
    assert (savage.sheet("Captain").value("wounds"), savage.conditions("Captain")) == (
        1,
        ["shaken"],
    )


def test_the_chance_to_hit_is_that_of_either_die(savage):
    assert odds(savage, "Fencer", "attack", "Captain").success == pytest.approx(1 - 0.4 * 4 / 6)


# Blades


@pytest.mark.parametrize("size", [0, 1, 3, 6])
def test_a_pool_s_bands_are_those_of_all_its_throws(rooms_of, size):
    rooms = rooms_of("blades", Lurk=(1, 1))
    throws = list(product(range(1, 7), repeat=size or 2))
    expected = dict.fromkeys(("Bad", "Mixed", "Clean", "Critical"), 0)
    for faces in throws:
        best = max(faces) if size else min(faces)
        band = "Bad" if best < 4 else "Mixed" if best < 6 else "Clean"
        expected["Critical" if size and faces.count(6) > 1 else band] += 1 / len(throws)
    assert odds(rooms, "Lurk", "act", modifier=size - 3).bands == pytest.approx(expected)


def test_the_crew_s_clocks_and_heat_are_filled_by_anyone_s_roll(rooms_of):
    rooms = rooms_of("blades", Lurk=(1, 1))
    for faces in ([6, 1, 1], [4, 2, 2], [5, 5, 5], [1, 2, 3]):
        rooms.act("Lurk", "act", faces=faces, clock="The alarm")
    crew = rooms.campaign.sheet(SHARED_ID)
    assert ([each.value("filled") for each in crew.items("clocks")], crew.value("heat")) == (
        [4, 0],
        1,
    )
    rooms.campaign.undo()
    assert rooms.campaign.sheet(SHARED_ID).value("heat") == 0


def test_a_step_that_opens_a_door_breaks_its_lock(rooms_of):
    rooms = rooms_of("blades", Lurk=(7, DOOR))
    walls.lock_door(rooms.campaign, rooms.door.id, True)
    for die, is_open in ((3, False), (4, True)):
        rooms.act("Lurk", "tinker", faces=[die])
        assert rooms.campaign.get(Wall, rooms.door.id).open == is_open
