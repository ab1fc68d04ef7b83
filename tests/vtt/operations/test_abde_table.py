"""ABDE's rules where they meet the map and the clock."""

from contextlib import ExitStack
from random import Random

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, dice, wall_up
from vtt.operations import actions, characters, fights, scenes, sheets, timers, tokens
from vtt.queries.allowances import cells_left
from vtt.queries.situations import call_on_map, objections
from vtt.queries.timers import fallen_due
from vtt.records.log import ActionCall
from vtt.session.opening import create_campaign

DAY = 86_400
PLACES = {"Knight": (4, 1), "Hedge Wizard": (2, 3), "Ranger": (2, 5), "Guard": (5, 1)}


class Table:
    """Three heroes, and a Guard who is next to the Knight but behind a wall."""

    def __init__(self, campaign):
        self.campaign = campaign
        scene = scenes.add_blank_scene(campaign)
        self.scene = scene.id
        wall_up(campaign, scene, (5, 0), (5, 12))
        wanted = [*PLACES, "Goblin"]
        chosen = [each for each in campaign.game.system.ready_made if each.name in wanted]
        self._library = {each.name: each.id for each in characters.add_ready_made(campaign, chosen)}
        self.ids = {}
        for name, cell in PLACES.items():
            self.place(name, cell)

    def place(self, name, cell):
        token = tokens.place_character(self.campaign, self.scene, self._library[name], at(*cell))
        self.ids[name] = token.character_id

    def call(self, name, action, target=None, **params):
        call = ActionCall(action, self.ids[name], self.ids.get(target), params)
        return call_on_map(self.campaign, self.scene, call)

    def act(self, name, action, target=None, cup=None, **params):
        call = self.call(name, action, target, **params)
        actions.resolve_action(self.campaign, self.scene, call, cup or dice())

    def objections(self, name, action, target=None, **params):
        return objections(self.campaign, self.scene, self.call(name, action, target, **params))

    def set(self, name, **values):
        for key, value in values.items():
            sheets.type_value(self.campaign, self.ids[name], key, f"={value}")

    def fight(self, *names):
        fights.join_fight(self.campaign, self.scene, {self.ids[n]: None for n in names}, dice())

    def sheet(self, name):
        return self.campaign.sheet(self.ids[name])

    def values(self, key, *names):
        return [self.sheet(name).value(key) for name in names]

    @property
    def clock(self):
        return self.campaign.settings.clock


@pytest.fixture
def new_table(tmp_path):
    with ExitStack() as stack:
        yield lambda name: Table(
            stack.enter_context(create_campaign(tmp_path / f"{name}.campaign", "abde"))
        )


@pytest.fixture
def table(new_table):
    return new_table("a")


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("Knight", "attack"),
        ("Ranger", "attack"),
        ("Hedge Wizard", "cast"),
        ("Hedge Wizard", "cast_at"),
    ],
)
def test_a_wall_stops_blows_shots_and_spells(table, name, action):
    assert table.objections(name, action, "Guard") == [f"A wall is between {name} and Guard 1."]


@pytest.mark.parametrize("action", ["challenge", "fall", "afflict", "train"])
def test_a_wall_means_nothing_to_what_does_not_cross_it(table, action):
    assert table.objections("Knight", action, "Guard") == []


def test_neither_the_walled_off_nor_the_unconscious_engage(table):
    def metres_left():
        return cells_left(table.campaign, table.campaign.token_of(table.ids["Knight"], table.scene))

    table.fight("Knight", "Guard")
    assert metres_left() == 5
    table.place("Goblin", (3, 1))
    assert metres_left() == 2
    table.set("Goblin", hp=-2)
    assert metres_left() == 5


def test_full_defence_and_a_free_action_end_with_the_fight(table):
    table.fight("Knight", "Guard")
    table.act("Knight", "defend")
    sheets.add_condition(table.campaign, [table.ids["Guard"]], "Free action")
    assert table.values("ocd", "Knight") == [12]
    fights.end_fight(table.campaign, table.scene, dice())
    assert (table.values("ocd", "Knight"), table.sheet("Guard").conditions) == ([8], [])


def test_full_defence_outside_a_fight_ends_as_time_passes(table):
    table.act("Knight", "defend")
    timers.move_clock(table.campaign, table.scene, 15, dice())
    assert table.values("ocd", "Knight") == [8]


def test_the_days_after_a_poison_ends_heal(table):
    table.set("Ranger", hp=10)
    table.act("Ranger", "afflict", kind="poison")
    table.act("Ranger", "rest", days=10, cup=dice(3, 1))
    assert (table.values("hp", "Ranger"), table.clock) == ([10 - 3 + 20], 10 * DAY)
    assert table.sheet("Ranger").conditions == []


def test_the_days_of_a_disease_do_not_heal(table):
    table.set("Ranger", hp=10, hero_points=0)
    table.act("Ranger", "afflict", kind="disease")
    table.act("Ranger", "rest", days=5, cup=dice(1, 20, 1, 20, 1, 1))
    assert table.values("hp", "Ranger") == [10 - 3 + 3 * 2]


def stop_for_luck(table):
    """The party's ten days of rest stop after a minute, at the Ranger's failed test."""
    table.set("Ranger", hp=10)
    table.set("Knight", hp=10)
    table.act("Ranger", "afflict", kind="poison")
    table.act("Ranger", "rest", days=10, party=True, cup=dice(3, 14))
    assert table.clock == 60


def test_a_cure_that_the_gm_types_lets_the_rest_heal(table):
    stop_for_luck(table)
    sheets.remove_condition(table.campaign, [table.ids["Ranger"]], "Poisoned")
    timers.go_on(table.campaign, table.scene, dice())
    assert table.values("hp", "Ranger", "Knight") == [27, 40]


def test_a_rest_that_a_fight_cuts_short_heals_nobody(table):
    stop_for_luck(table)
    timers.drop_wait(table.campaign)
    sheets.remove_condition(table.campaign, [table.ids["Ranger"]], "Poisoned")
    table.fight("Knight")
    fights.end_fight(table.campaign, table.scene, dice())
    timers.move_clock(table.campaign, table.scene, 10 * DAY, dice())
    assert table.values("hp", "Knight") == [10]


@pytest.mark.parametrize("seed", range(6))
def test_a_week_of_rest_ends_as_seven_single_days_do(new_table, seed):
    def after_rests(name, lengths):
        table = new_table(name)
        rng = Random(seed)
        table.set("Knight", hp=9, energy=0)
        table.set("Ranger", hp=30, health=8)
        seconds = rng.choice([60, 8 * 3600, DAY, 2 * DAY])
        table.act("Ranger", "afflict", kind="disease", seconds=seconds, test="health")
        cup = Cup(rng.choice)
        for days in lengths:
            table.act("Knight", "rest", days=days, party=True, cup=cup)
            while table.campaign.settings.wait or fallen_due(table.campaign):
                timers.go_on(table.campaign, table.scene, cup)
        keys = "hp", "energy", "diseased", "resting"
        return table.clock, [table.values(key, "Knight", "Ranger") for key in keys]

    assert after_rests("week", [7]) == after_rests("days", [1] * 7)


def test_the_party_trains_pays_and_heals_in_one_move_of_the_clock(table):
    table.set("Ranger", hp=5)
    table.act("Ranger", "train", "Knight", skill="sword", weeks=12, party=True)
    heroes = "Ranger", "Hedge Wizard", "Knight"
    swords = [
        next(
            each.value("bcs") for each in table.sheet(name).items("skills") if each.name == "Sword"
        )
        for name in heroes
    ]
    assert (swords, table.clock) == ([6, 4, 17], 84 * DAY)
    # Each student pays 12 × 32ss, which is 19gc and 4ss, to the Knight.
    assert table.values("gold", *heroes) == [30, 30, 50]
    assert table.values("silver", *heroes) == [16, 16, 768]
    assert table.values("hp", "Ranger") == table.values("max_hp", "Ranger")


def test_a_private_teacher_has_one_place_and_a_purse_an_end(table):
    assert table.objections(
        "Ranger", "train", skill="sword", weeks=1, teacher=10, private=True, party=True
    ) == ["The Sword teacher has 1 place."]
    assert table.objections("Ranger", "train", skill="medicine", weeks=17, teacher=20) == [
        "Ranger has 50gc, and the fees are 51gc."
    ]
