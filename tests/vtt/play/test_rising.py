"""AUDnD's deaths and timers on the one clock."""

from random import Random

import pytest

from rules.actions.cup import Cup
from vtt.operations import settings, sheets, timers
from vtt.queries.timers import running_timers
from vtt.records.log import LogEntry

HOUR = 3600
DAY = 24 * HOUR


def test_an_infection_costs_a_hit_point_for_each_action_outside_a_fight(rooms):
    hero = rooms.place("Marksman", 2, 2)
    sheets.add_condition(rooms.campaign, [hero], "Infected")
    for _ in range(2):
        rooms.act("search", hero, faces=(99,))
    rooms.wait(8 * HOUR)
    assert rooms.sheet(hero).value("hp") == 48


def test_a_timer_that_another_starts_counts_from_when_that_fell_due(rooms):
    hero = rooms.place("Fireman", 2, 2, hp=0)
    rooms.wait(8 * HOUR, 12, 1)
    times = {each.title: each.clock for each in rooms.campaign.newest(LogEntry, 2)}
    assert times == {"Fireman rises": 600, "Fireman’s control runs out": 1500}
    assert (rooms.conditions(hero), rooms.side(hero)) == ({"feral"}, "enemy")


def test_a_week_gives_seven_daily_rolls(rooms):
    rooms.place("Fireman", 2, 2, established="yes", hp=0)
    rooms.wait(600, 1)
    rooms.wait(7 * DAY, *[1] * 7)
    titles = [each.title for each in rooms.campaign.newest(LogEntry, 20)]
    assert titles.count("Fireman fights for control") == 7


@pytest.mark.parametrize("seed", range(6))
def test_time_moved_in_one_step_or_in_many_gives_the_same_sheets(rooms_of, seed):
    def after(steps):
        rooms = rooms_of("audnd")
        dead = [
            rooms.place("Fireman", 2, 2, established="yes", hp=0),
            rooms.place("Marksman", 3, 2, skills="memories of life", hp=0),
            rooms.place("Grabber", 4, 2, hp=0),
        ]
        sheets.add_condition(rooms.campaign, [rooms.place("Scientist", 2, 3)], "Blessed", 5000)
        cup = Cup(Random(seed).choice)
        for seconds in steps:
            timers.move_clock(rooms.campaign, rooms.scene.id, seconds, cup)
        everyone = map(rooms.sheet, (*dead, rooms.library["Scientist"]))
        return [(each.stored, each.applied, rooms.side(each.who.id)) for each in everyone]

    rng = Random(seed)
    steps = [rng.choice([1, 14, 599, HOUR, 5 * HOUR, DAY]) for _ in range(14)]
    assert after(steps) == after([sum(steps)])


def test_a_second_death_counts_when_it_is_typed(rooms):
    settings.set_house_rule(rooms.campaign, "second_death", "yes")
    zombie = rooms.place("Zombie", 2, 2, hp=0)
    rooms.wait(600)
    rooms.type(zombie, hp=0)
    assert running_timers(rooms.campaign) == ["Zombie 1, will rise: 1 d left"]


def test_an_old_headshot_does_not_lengthen_a_later_death(rooms):
    hero, zombie = rooms.place("Fireman", 1, 2), rooms.place("Zombie", 2, 2)
    rooms.act("attack", hero, zombie, faces=(1, 1))
    assert running_timers(rooms.campaign) == ["Zombie 1, will rise: 20 min left"]
    rooms.wait(1200)
    rooms.type(zombie, hp=0)
    assert running_timers(rooms.campaign) == ["Zombie 1, will rise: 10 min left"]


def test_a_typed_death_ends_an_infection(rooms):
    hero = rooms.place("Fireman", 1, 2)
    sheets.add_condition(rooms.campaign, [hero], "Infected")
    rooms.type(hero, hp=0)
    assert rooms.conditions(hero) == {"dead", "rising"}


def test_a_syringed_zombie_with_ankle_grab_is_up_in_five_actions(rooms):
    hero, grabber = rooms.place("Scientist", 1, 2), rooms.place("Grabber", 2, 2)
    rooms.act("syringe", hero, grabber, faces=(1,))
    rooms.wait(14)
    assert rooms.sheet(grabber).out
    rooms.wait(1)
    assert (rooms.conditions(grabber), rooms.sheet(grabber).value("zombie")) == (set(), 0)
