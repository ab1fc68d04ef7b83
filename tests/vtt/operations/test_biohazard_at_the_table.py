from itertools import pairwise
from random import Random

import pytest

from tests.helpers import at
from tests.vtt.operations.two_rooms import DAY, DOOR, WALL, WINDOW, two_rooms
from vtt.operations import settings, walls
from vtt.queries.timers import fallen_due
from vtt.records.log import LogEntry


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "biohazard") as opened:
        yield opened


@pytest.fixture
def table(rooms):
    rooms.place(Officer=(1, 1), Medic=(2, 1), Walker=(1, 2), Looter=(6, 1))
    return rooms


@pytest.mark.parametrize("action", ["shoot", "strike", "treat"])
@pytest.mark.parametrize(
    ("row", "barrier"), [(WALL, "A wall"), (DOOR, "A shut door"), (WINDOW, "A window")]
)
def test_only_a_shot_passes_a_window_and_nothing_a_wall_or_a_door(rooms, row, barrier, action):
    rooms.place(Officer=(7, row), Walker=(8, row))
    rooms.mark("Walker", "Leg wound")
    passes = (row, action) == (WINDOW, "shoot")
    expected = [] if passes else [f"{barrier} is between Officer and Walker 1."]
    assert rooms.objections("Officer", action, "Walker") == expected


@pytest.mark.parametrize("action", ["shoot", "strike", "treat"])
def test_an_open_door_stops_nothing(rooms, action):
    rooms.place(Officer=(7, DOOR), Walker=(8, DOOR))
    rooms.mark("Walker", "Leg wound")
    walls.swing_door(rooms.campaign, rooms.door.id)
    assert rooms.objections("Officer", action, "Walker") == []


@pytest.mark.parametrize(
    ("action", "target"),
    [("shoot", "Walker"), ("strike", "Walker"), ("treat", "Officer"), ("reload", None)],
)
def test_one_arm_will_do_but_not_none(table, action, target):
    table.change_item("Officer", "firearms", 0, loaded=5)
    table.mark("Officer", "left_arm")
    assert table.objections("Officer", action, target) == []
    table.mark("Officer", "right_arm")
    assert table.objections("Officer", action, target) == ["Officer can use neither arm."]


def test_a_creature_without_arms_still_bites(table):
    table.mark("Walker", "left_arm", "right_arm")
    assert table.objections("Walker", "strike", "Officer") == []


def test_treatment_in_time_saves_and_hours_later_is_too_late(table):
    table.mark("Officer", "incapacitated")
    table.wait(59)
    assert table.objections("Medic", "treat", "Officer") == []
    assert table.act("Medic", "treat", "Officer").success
    table.wait(DAY)
    assert table.conditions("Officer") == []

    table.mark("Officer", "incapacitated", "leg_wound")
    table.wait(8 * 60 * 60)
    assert table.objections("Medic", "treat", "Officer") == ["Officer is dead."]
    assert not table.act("Medic", "treat", "Officer").success
    assert table.sheet("Officer").out


def test_the_incapacitated_are_skipped_and_a_death_that_is_due_is_past_treating(table):
    table.fight("Medic", "Officer", "Walker")
    table.mark("Officer", "incapacitated")
    table.next()
    assert (table.acting, table.newest_entry.title) == ("Walker", "Officer is bleeding")
    table.next(1 + 2 * 8)
    assert table.objections("Medic", "treat", "Officer") == []
    table.next(2)
    assert [due.title for due in fallen_due(table.campaign)] == ["Officer bleeds to death"]
    assert table.objections("Medic", "treat", "Officer") == [
        "It is too late: Officer has bled to death."
    ]


def test_the_players_are_not_told_of_a_secret_wound(table):
    table.fight("Medic", "Looter", "Walker")
    table.mark("Looter", "incapacitated", secret=True)
    table.next()
    (entry,) = [each for each in table.campaign.newest(LogEntry, 5) if "bleeding" in each.title]
    assert not entry.public


def test_outside_a_fight_each_action_brings_the_bleeding_nearer_to_death(table):
    table.mark("Officer", "incapacitated")
    for _ in range(10):
        table.act("Medic", "strike", "Walker", [20])
    assert not table.sheet("Officer").out
    table.act("Medic", "strike", "Walker", [20])
    assert (table.sheet("Officer").out, table.campaign.settings.clock) == (True, 60)


def test_time_heals_living_humans_up_to_their_maximum_and_ends_no_wound(table):
    table.type("Officer", hp=7.5)
    table.type("Walker", hp=10)
    table.type("Looter", hp=0)
    table.mark("Officer", "leg_wound")
    table.wait(DAY // 3)
    assert table.hp("Officer") == 11.5
    table.wait(7 * DAY)
    assert [table.hp(name) for name in ("Officer", "Walker", "Looter")] == [60, 10, 0]
    assert table.conditions("Officer") == ["leg_wound"]


def test_a_house_rule_sets_the_rate_of_healing(table):
    settings.set_house_rule(table.campaign, "daily_healing", "1")
    table.type("Officer", hp=10)
    table.wait(3 * DAY - 1)
    assert table.hp("Officer") == 12


def test_a_week_ends_the_same_however_it_is_cut_up(tmp_path):
    def after(name, moves):
        with two_rooms(tmp_path, "biohazard", name) as rooms:
            rooms.place(Officer=(1, 1), Medic=(2, 1), Soldier=(3, 1))
            settings.set_house_rule(rooms.campaign, "daily_healing", "7")
            rooms.type("Officer", hp=2.5)
            rooms.type("Medic", hp=20)
            rooms.type("Soldier", hp=20)
            rooms.mark("Soldier", "incapacitated")
            rooms.mark("Officer", "Dazed", rounds=5)
            for seconds in moves:
                rooms.wait(seconds)
            assert [rooms.hp(each) for each in rooms.ids] == [51.5, 50, 20]
            assert rooms.sheet("Soldier").out
            return [(sheet.stored, sheet.applied) for sheet in map(rooms.sheet, rooms.ids)]

    cuts = [0, 7, 59, *sorted(Random(1).sample(range(60, 7 * DAY), 20)), 7 * DAY]
    week = after("week", [7 * DAY])
    assert after("days", [DAY] * 7) == week
    assert after("scraps", [end - start for start, end in pairwise(cuts)]) == week


def test_a_looter_with_an_empty_gun_reloads_where_he_stands_and_then_shoots(table):
    table.change_item("Looter", "firearms", 0, loaded=0)
    table.fight("Looter", "Officer")
    table.advance("Looter")
    assert table.sheet("Looter").items("firearms")[0].value("loaded") == 12
    assert table.token("Looter").at == at(6, 1)
    table.next(2)
    assert table.advance("Looter").call.action == "shoot"


def test_a_looter_with_no_rounds_at_all_closes_in(table):
    table.change_item("Looter", "firearms", 0, loaded=0)
    table.change_item("Looter", "ammunition", 0, rounds=0)
    assert table.objections("Looter", "reload") == ["Looter 1 has no spare 9 mm."]
    assert table.advance("Looter").call.action == "strike"


def test_reloading_starts_with_the_gun_that_needs_it(table):
    assert table.objections("Officer", "reload") == ["The Pistol is full."]
    table.change_item("Officer", "firearms", 1, loaded=0)
    table.act("Officer", "reload")
    assert [gun.value("loaded") for gun in table.sheet("Officer").items("firearms")] == [15, 6]
