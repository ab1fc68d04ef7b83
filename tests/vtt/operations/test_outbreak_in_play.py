"""Outbreak where its rules meet the map, a horde and the clock."""

from itertools import product
from random import Random

import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from tests.helpers import at, dice, log_text, reveal, wall_up
from vtt.exporters.log import whole_log
from vtt.operations import (
    characters,
    fights,
    scenes,
    settings,
    sheets,
    timers,
    tokens,
    turns,
)
from vtt.operations.actions import resolve_action
from vtt.operations.corrections import correct_entry
from vtt.queries.hordes import plan_advance
from vtt.queries.situations import call_on_map, objections
from vtt.queries.timers import fallen_due
from vtt.records.characters import Character
from vtt.records.log import ActionCall, LogEntry
from vtt.session.opening import create_campaign

HOUR = 3600
DAY = 24 * HOUR
SURVIVORS = "Firefighter", "Deputy", "Nurse", "Courier", "Farmer"


class Outbreak:
    """A campaign with the ready-made characters, on a revealed scene."""

    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = scenes.add_blank_scene(campaign)
        reveal(campaign, self.scene, (0, 0), (3000, 2000))
        everyone = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        self.library = {each.name: each.id for each in everyone}

    def place(self, name, column=2, row=2, **values):
        token = tokens.place_character(
            self.campaign, self.scene.id, self.library[name], at(column, row)
        )
        for key, value in values.items():
            sheets.type_value(self.campaign, token.character_id, key, str(value))
        return token.character_id

    def pack(self, who, rations):
        food = {"name": "Ration", "use": "food", "quantity": rations}
        sheets.set_list(self.campaign, who, "items", [food] if rations else [])

    def infect(self, who, secret=False):
        sheets.add_condition(self.campaign, [who], "Infected", secret=secret)

    def call(self, action, actor, target=None, **params):
        return call_on_map(self.campaign, self.scene.id, ActionCall(action, actor, target, params))

    def act(self, action, actor, target=None, faces=(), **params):
        call = self.call(action, actor, target, **params)
        return resolve_action(self.campaign, self.scene.id, call, dice(*faces))

    def wait(self, seconds, cup=None):
        timers.move_clock(self.campaign, self.scene.id, seconds, cup or dice())

    def fight(self, *members, faces=()):
        fights.join_fight(self.campaign, self.scene.id, dict.fromkeys(members), dice(*faces))

    def next_turns(self, count):
        for _ in range(count):
            turns.next_turn(self.campaign, self.scene.id, dice())

    def end_fight(self):
        fights.end_fight(self.campaign, self.scene.id, dice())

    def apply_all(self):
        timers.go_on(self.campaign, self.scene.id, dice())

    def values(self, who, *keys):
        return [self.campaign.sheet(who).value(key) for key in keys]

    @property
    def due(self):
        return [each.title for each in fallen_due(self.campaign)]

    @property
    def entries(self):
        return self.campaign.newest(LogEntry, 10_000)

    @property
    def tokens(self):
        return self.campaign.tokens(self.scene.id)


@pytest.fixture
def game(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "outbreak") as campaign:
        yield Outbreak(campaign)


# Meals


def test_short_moves_of_the_clock_cost_no_ration(game):
    hero = game.place("Firefighter")
    for _ in range(6):
        game.wait(600)
    assert game.values(hero, "rations", "since_meal", "strength") == [2, 1, 35]


def test_people_eat_by_themselves_and_starve_only_with_no_food(game):
    hero = game.place("Firefighter")
    game.wait(DAY)
    assert game.values(hero, "rations", "since_meal", "strength", "no_food") == [0, 8, 35, 1]
    game.wait(2 * HOUR)
    assert game.values(hero, "strength") == [15]
    assert "10 turns unfed: every stat is down by 20" in log_text(game.campaign)
    game.pack(hero, 2)
    assert game.due == ["Firefighter must eat, or starve"]
    game.wait(60)
    assert game.values(hero, "rations", "strength") == [1, 35]


def test_the_house_rule_sets_how_long_a_turn_is(game):
    hero = game.place("Firefighter")
    settings.set_house_rule(game.campaign, "turn_minutes", "180")
    game.wait(DAY)
    assert game.values(hero, "rations", "since_meal") == [1, 0]


def test_in_a_fight_a_meal_stays_due_and_is_eaten_when_the_fight_ends(game):
    hero = game.place("Firefighter")
    game.fight(hero)
    game.next_turns(6)
    assert not any("pre-turn" in entry.title for entry in game.entries)
    game.next_turns(1)
    game.apply_all()
    assert game.due == ["Firefighter must eat, or starve"]
    game.next_turns(2)
    assert (game.values(hero, "rations", "strength"), len(game.due)) == ([2, 15], 1)
    game.end_fight()
    assert (game.values(hero, "rations", "strength"), game.due) == ([1, 35], [])


@pytest.mark.parametrize(("days", "rations"), [(7, 30), (365, 30), (365, 2000)])
def test_a_long_wait_is_one_entry_and_one_roll_of_each_check_for_each_survivor(game, days, rations):
    party = [game.place(name, column) for column, name in enumerate(SURVIVORS)]
    for hero in party:
        game.pack(hero, rations)
        sheets.type_value(game.campaign, hero, "checks", "Leadership")
    before = len(game.entries)
    game.wait(days * DAY, dice(1, 2, 3, 4, 5))
    assert (game.campaign.settings.clock, len(game.entries) - before) == (days * DAY, 5)
    left = max(0, rations - 3 * days)
    assert [game.values(hero, "rations", "starving") for hero in party] == [[left, not left]] * 5


@pytest.mark.parametrize("seed", range(8))
def test_time_moved_in_one_step_or_in_many_gives_the_same_sheets(game, seed):
    rng = Random(seed)
    settings.set_house_rule(game.campaign, "turn_minutes", str(rng.choice([25, 60, 90])))
    for column, name in enumerate(SURVIVORS):
        hero = game.place(name, column, since_meal=rng.randrange(12))
        game.pack(hero, rng.randrange(4))
        sheets.add_condition(game.campaign, [hero], "Lame", rng.randrange(1, 3000))
        game.act("search", hero, faces=[rng.choice([1, 100])], kind="food")
        if rng.random() < 0.4:
            game.infect(hero)
        if rng.random() < 0.3:
            sheets.type_value(game.campaign, hero, "hp", "0")
    steps = [rng.randrange(1, rng.choice([600, HOUR, 9 * HOUR])) for _ in range(20)]
    at_first = game.campaign.find(Character)
    game.wait(sum(steps), Cup(lambda faces: faces[0]))
    at_once = game.campaign.find(Character), game.campaign.settings
    game.campaign.undo()
    for seconds in steps:
        game.wait(seconds, Cup(lambda faces: faces[0]))
    assert (game.campaign.find(Character), game.campaign.settings) == at_once
    assert at_once[0] != at_first


# Turns outside a fight


def test_searches_outside_a_fight_cost_turns_and_the_find_comes_with_the_next(game):
    hero = game.place("Deputy")
    for die in (1, 100, 100):
        game.act("search", hero, faces=[die], kind="food")
    assert (game.campaign.settings.clock, game.values(hero, "rations")) == (0, [1])
    game.act("search", hero, faces=[1, 100], kind="food")
    assert (game.campaign.settings.clock, game.values(hero, "rations")) == (HOUR, [2])
    for _ in range(8):
        game.act("search", hero, faces=[100])
    assert (game.campaign.settings.clock, game.values(hero, "since_meal")) == (3 * HOUR, [3])


def test_new_points_must_be_spent_before_an_action_starts_the_next_turn(game):
    hero = game.place("Deputy", kills=5)
    for _ in range(3):
        game.act("order", hero, faces=[1])
    with pytest.raises(Refusal, match="Deputy must finish levelling up"):
        game.act("order", hero, faces=[1])
    sheets.type_value(game.campaign, hero, "empathy", "+10")
    assert game.act("order", hero, faces=[40]).success


@pytest.mark.parametrize(("die", "result"), [(50, "passed"), (51, "failed")])
def test_a_check_that_the_gm_adds_is_rolled_before_the_turn(game, die, result):
    game.fight(game.place("Nurse", checks="Leadership"), faces=[die])
    assert "35 Empathy + 15 = 50" in log_text(game.campaign)
    assert log_text(game.campaign).endswith(f"Leadership: {result}")


# Infection


@pytest.mark.parametrize("dead", [False, True])
@pytest.mark.parametrize(("name", "hours"), [("Deputy", 4), ("Nurse", 9)])
def test_the_infected_turn_on_the_hour_dead_or_alive(game, name, hours, dead):
    hero = game.place(name)
    game.infect(hero)
    game.wait(HOUR)
    if dead:
        sheets.type_value(game.campaign, hero, "hp", "0")
    game.wait((hours - 1) * HOUR - 1)
    assert game.values(hero, "kind") == ["human"]
    game.wait(3 * DAY)
    assert game.values(hero, "kind", "hp", "infected") == ["zombie", 60, 0]
    (turned,) = [entry for entry in game.entries if "turns into" in entry.title]
    assert turned.clock == hours * HOUR


def test_a_fatal_bite_can_infect_and_the_corpse_rises_in_the_fight(game):
    hero = game.place("Deputy", hp=5)
    zombie = game.place("Shambler", 3)
    game.fight(hero, zombie)
    game.next_turns(1)
    game.act("melee", zombie, hero, [1, 5])
    game.next_turns(3)
    assert game.due == []
    game.next_turns(1)
    game.apply_all()
    assert game.values(hero, "kind", "dead") == ["zombie", 0]


def test_a_corpse_counts_hours_again_once_the_fight_is_over(game):
    hero = game.place("Deputy")
    game.infect(hero)
    game.fight(hero, game.place("Shambler", 3))
    sheets.type_value(game.campaign, hero, "hp", "0")
    game.end_fight()
    game.wait(3 * HOUR - 1)
    assert game.values(hero, "kind") == ["human"]
    game.wait(1)
    assert game.values(hero, "kind") == ["zombie"]


def test_the_clean_stay_dead_and_a_zombie_that_is_killed_does_not_rise(game):
    clean = game.place("Deputy", hp=0)
    turned = game.place("Farmer", 3)
    game.infect(turned)
    game.wait(DAY)
    sheets.type_value(game.campaign, turned, "hp", "0")
    game.wait(DAY)
    assert game.values(clean, "dead") == game.values(turned, "dead") == [1]


def test_a_death_does_not_give_away_a_secret_infection(game):
    hero = game.place("Deputy", hp=5)
    game.infect(hero, secret=True)
    game.act("melee", game.place("Shambler", 3), hero, [1, 100])
    assert "Will rise" in whole_log(game.campaign, secrets=True)
    assert "Deputy: Dead" in whole_log(game.campaign, secrets=False)
    assert "rise" not in whole_log(game.campaign, secrets=False)


def test_zombies_leave_alone_one_who_plays_on_as_a_zombie(game):
    turned = game.place("Deputy", 2)
    living = game.place("Farmer", 6)
    zombie = game.place("Shambler", 3)
    game.infect(turned)
    game.wait(4 * HOUR)
    assert game.values(turned, "plays_on") == [1]
    (advance,) = plan_advance(game.campaign, [game.campaign.token_of(zombie, game.scene.id).id])
    assert advance.call.target == living


def test_what_a_zombie_throws_does_not_infect(game):
    hero = game.place("Deputy")
    game.act("throw", game.place("Runner", 4, items="Brick"), hero, [1])
    assert game.values(hero, "hp", "infected") == [43, 0]


# Attacks


@pytest.mark.parametrize(
    ("kind", "stopped"),
    [
        ("wall", ["melee", "throw", "shoot", "aid"]),
        ("door", ["melee", "throw", "shoot", "aid"]),
        ("fence", ["melee", "aid"]),
        ("curtain", []),
    ],
)
def test_what_stands_between_stops_an_action(game, kind, stopped):
    hero = game.place("Deputy", items="Pistol, Bullets, Bandage")
    zombie = game.place("Shambler", 3, hp=5)
    wall_up(game.campaign, game.scene, (3, 0), (3, 12), kind=kind)
    found = {
        action: objections(game.campaign, game.scene.id, game.call(action, hero, zombie))
        for action in ("melee", "throw", "shoot", "aid")
    }
    assert [action for action, reasons in found.items() if reasons] == stopped
    assert all("is between Deputy and Shambler 1" in found[action][0] for action in stopped)


def test_a_brick_can_be_swung_but_a_weapon_comes_first(game):
    hero = game.place("Courier", items="Brick, Crowbar")
    zombie = game.place("Bloater", 3)
    assert game.act("melee", hero, zombie, [1], weapon="Brick").damage == 30
    assert game.act("melee", hero, zombie, [1]).damage == 33


@pytest.mark.parametrize(("die", "kills"), [(58, 0), (57, 1), (38, 1), (37, 2), (17, 3), (1, 3)])
def test_a_shotgun_hits_one_more_for_each_twenty_under_its_chance(game, die, kills):
    hero = game.place("Farmer", 2, 2)
    spared = [game.place("Nurse", 4, 1), game.place("Shambler", 6, 2), game.place("Shambler", 5, 4)]
    wall_up(game.campaign, game.scene, (6, 0), (6, 12))
    horde = [game.place("Shambler", *cell) for cell in ((5, 2), (5, 1), (5, 3), (4, 3))]
    game.act("shoot", hero, horde[0], [die])
    assert sum(game.campaign.sheet(each).out for each in horde) == kills
    assert game.values(hero, "kills") == [kills]
    assert [game.campaign.sheet(each).health for each in spared] == [1, 1, 1]


def test_a_spread_shot_does_not_tell_of_a_hidden_neighbour(game):
    hero = game.place("Farmer")
    target = game.place("Shambler", 5)
    lurker = game.place("Crawler", 6)
    tokens.set_hidden(game.campaign, [game.campaign.token_of(lurker, game.scene.id).id], True)
    game.act("shoot", hero, target, [1])
    told = whole_log(game.campaign, secrets=False)
    assert game.campaign.sheet(lurker).out
    assert "Shambler: Dead" in told
    assert "Crawler" not in told
    assert "also" not in told


def test_things_thrown_at_one_cell_make_one_pile_that_a_correction_does_not_add_to(game):
    hero = game.place("Courier")
    zombie = game.place("Bloater", 5)
    for thing in ("Brick", "Brick", "Crowbar"):
        game.act("throw", hero, zombie, [100], weapon=thing)
    correct_entry(game.campaign, game.entries[0].id, dice(1))
    (pile,) = [each.character_id for each in game.tokens if each.character_id not in (hero, zombie)]
    assert (game.campaign.sheet(pile).name, game.values(zombie, "hp")) == ("Pile 1", [87])
    game.act("loot", hero, pile)
    held = {item.name: item.value("quantity") for item in game.campaign.sheet(hero).items("items")}
    assert held == {"Ration": 1, "Brick": 2, "Crowbar": 1}


def test_a_thrown_thing_does_not_get_into_a_locked_stash(game):
    stash = game.place("Stash", 5)
    game.act("throw", game.place("Courier"), stash, [100])
    assert (len(game.campaign.sheet(stash).items("items")), len(game.tokens)) == (2, 3)


# Encounters


@pytest.mark.parametrize(("last", "nearest"), [(9, 2), (17, 4)])
def test_every_encounter_lands_in_the_room_as_one_horde(game, last, nearest):
    middle = (last + 1) // 2
    hero = game.place("Nurse", middle, middle)
    far = last + 1
    wall_up(game.campaign, game.scene, (1, 1), (far, 1), (far, far), (1, far), (1, 1))
    room = {at(*cell) for cell in product(range(1, far), repeat=2)}
    for direction, distance in product(range(1, 9), range(1, 7)):
        game.act("encounter", hero, faces=[2, 4, direction, distance])
        survivor, *zombies = game.tokens
        board = game.campaign.board(game.scene.id)
        assert len({each.at for each in zombies} & room) == 4
        assert min(board.distance(survivor, each) for each in zombies) >= nearest
        (horde,) = {game.campaign.get(Character, each.character_id).horde for each in zombies}
        assert horde is not None
        game.campaign.undo()


@pytest.mark.parametrize(
    ("direction", "placed"),
    [(7, "5 cells right"), (6, "5 cells down, 5 cells right"), (5, "5 cells down")],
)
def test_at_the_edge_of_the_map_an_encounter_comes_from_the_other_side(game, direction, placed):
    game.act("encounter", game.place("Nurse", 1, 8), faces=[6, direction, 1])
    assert log_text(game.campaign).endswith(f"Placed {placed}")


def test_in_a_corridor_an_encounter_comes_along_it(game):
    wall_up(game.campaign, game.scene, (0, 8), (20, 8), (20, 9), (0, 9), (0, 8))
    game.act("encounter", game.place("Nurse", 9, 8), faces=[6, 1, 1])
    assert log_text(game.campaign).endswith("5 cells up\nPlaced 5 cells right")
