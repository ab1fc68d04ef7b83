from functools import partial

import pytest

from rules.actions.attempt import Attempt
from rules.actions.happenings import SetSide, Spawn
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.sheets.applied import Applied
from tests.helpers import assert_odds_agree_with_rolling, dice, id_of, sheet_of

sheet = partial(sheet_of, "outbreak")
zombie = partial(sheet, "Z", kind="zombie")


def play(action, actor, target=None, faces=(), **params):
    return resolve(Attempt(action, actor, target, params), dice(*faces))


def chance(action, actor, target=None, **params):
    return round(100 * action_odds(Attempt(action, actor, target, params)).success, 6)


def carrying(names, **values):
    return sheet(**values).with_typed("items", names)


def held(sheet):
    return {item.name: item.value("quantity") for item in sheet.items("items")}


def turns_later(sheet, turns):
    for _ in range(turns):
        sheet = resolve(Attempt("pre_turn", sheet, fighting=True), dice()).sheets[sheet.who.id]
    return sheet


def test_each_action_succeeds_at_or_under_its_chance():
    hero = sheet(perception=25, empathy=10, willpower=5)
    chances = {
        action: chance(action, hero, zombie())
        for action in ("melee", "throw", "shoot", "order", "search", "other")
    }
    assert chances == {
        "melee": 55,
        "throw": 45,
        "shoot": 55,
        "order": 25,
        "search": 35,
        "other": 60,
    }
    assert (chance("other", hero, chance=20), chance("melee", hero, zombie(), modifier=-5)) == (
        20,
        50,
    )


def test_the_worked_examples():
    assert play("search", sheet(willpower=3, perception=3), faces=[20]).outcome.success
    assert not play("other", sheet(), faces=[70]).outcome.success
    assert [
        play("search", sheet(willpower=4, perception=3), faces=[die]).outcome.success
        for die in (23, 24)
    ] == [True, False]
    assert [sheet(perception=value).value("throw_range") for value in (20, 50)] == [7, 17]
    hero = sheet(strength=12, perception=25)
    assert [
        play("melee", hero, zombie(), [die], weapon_attack=6).outcome.damage for die in (55, 56)
    ] == [18, 0]
    assert chance("loot", sheet(), sheet("S", kind="stash")) == 51


@pytest.mark.parametrize(
    ("action", "item", "reach"),
    [("melee", "Bat", 1), ("throw", "Brick", 7), ("shoot", "Shotgun, Shells", 4)],
)
def test_each_attack_has_its_range(action, item, reach):
    hero = carrying(item, perception=20)
    assert [
        bool(Attempt(action, hero, zombie(), distance=far).unmet()) for far in (reach, reach + 1)
    ] == [False, True]


def test_a_thrown_object_leaves_the_inventory_and_lies_at_the_target_even_on_a_miss():
    assert play("throw", carrying("Brick", strength=10), zombie(), [1]).outcome.damage == 15
    report = play("throw", carrying("Brick, Ration"), zombie(), [99])
    (dropped,) = report.happenings
    assert (held(report.sheets[id_of("A")]), dropped.who, dropped.values["items"][0]["name"]) == (
        {"Ration": 1},
        id_of("Z"),
        "Brick",
    )


def test_a_shot_does_the_weapon_s_own_damage_and_spends_a_round():
    report = play("shoot", carrying("Pistol, Bullets", strength=50), zombie(), [1])
    assert (report.outcome.damage, held(report.sheets[id_of("A")])["Bullets"]) == (30, 7)
    assert Attempt("shoot", carrying("Pistol"), zombie()).unmet() == ["A has no Bullets."]


def test_a_find_waits_for_the_next_turn_and_is_rolled_from_its_type_s_table():
    searcher = play("search", carrying("Ration"), faces=[1], kind="food").sheets[id_of("A")]
    assert (held(searcher), searcher.value("finding")) == ({"Ration": 1}, 0)
    searcher = turns_later(searcher, 1)
    assert searcher.value("finding")
    finder = play("hand_over", searcher, faces=[2]).sheets[id_of("A")]
    assert (held(finder), finder.value("sought")) == ({"Ration": 2}, "")


@pytest.mark.parametrize(
    ("protection", "faces", "gets", "hp"),
    [
        ("none", [], True, 60),
        ("locked", [50], True, 60),
        ("locked", [49], False, 60),
        ("trapped", [49, 3, 4], True, 53),
    ],
)
def test_a_protected_stash_needs_fifty_or_stays_locked_or_springs_its_trap(
    protection, faces, gets, hp
):
    stash = sheet("S", kind="stash", protection=protection).with_typed("items", "Bat")
    sheets = play("loot", sheet(), stash, faces).sheets
    assert (
        "Bat" in held(sheets[id_of("A")]),
        "Bat" in held(sheets[id_of("S")]),
        sheets[id_of("A")].value("hp"),
    ) == (
        gets,
        not gets,
        hp,
    )
    assert Attempt("loot", sheet(), stash, distance=1).unmet() == ["A must stand on it."]


def test_an_encounter_rolls_type_number_and_place():
    assert play("encounter", sheet(), faces=[3, 2, 3, 4, 1]).happenings == [
        Spawn(id_of("A"), "Shambler", 5, (5, 5))
    ]


@pytest.mark.parametrize(
    ("rule", "infecting"), [("rare", range(1, 6)), ("as_printed", range(6, 101))]
)
def test_a_zombie_s_wound_brings_an_infection_test(rule, infecting):
    rules = {"infection": rule}
    bitten = (
        play("melee", zombie(rules, strength=5), sheet(rules=rules), [1, die]).sheets[id_of("A")]
        for die in range(1, 101)
    )
    assert [die for die, victim in enumerate(bitten, 1) if victim.value("infected")] == list(
        infecting
    )
    assert (
        not play("melee", sheet("B", strength=5), sheet(), [1]).sheets[id_of("A")].value("infected")
    )


@pytest.mark.parametrize(("vices", "turns"), [("Loud", 4), ("Hemophiliac", 9)])
def test_the_infected_turn_on_time_and_a_new_infection_does_not_restart_the_count(vices, turns):
    victim = turns_later(sheet().with_typed("vices", vices).with_condition(Applied("infected")), 2)
    victim = turns_later(play("infection_test", victim, faces=[1]).sheets[id_of("A")], turns - 3)
    assert (victim.value("turning"), turns_later(victim, 1).value("turning")) == (0, 1)
    report = play("turn", victim)
    assert (
        report.sheets[id_of("A")].value("kind"),
        SetSide(id_of("A"), "enemy") in report.happenings,
    ) == (
        "zombie",
        True,
    )


def test_five_kills_bring_a_level_and_points_that_must_be_spent_before_the_next_turn():
    hero = play("melee", sheet(strength=100, kills=4), zombie(), [1]).sheets[id_of("A")]
    assert (hero.value("kills"), hero.value("level"), hero.value("points"), hero.stopped_by) == (
        5,
        2,
        10,
        "",
    )
    hero = turns_later(hero, 1)
    assert hero.stopped_by
    assert not hero.with_typed("empathy", "10").stopped_by
    assert play("melee", hero, zombie(hp=0), [1]).sheets[id_of("A")].value("kills") == 5


def test_every_fifth_level_allows_a_virtue_with_a_vice():
    def problems(kills, vices):
        return (
            len(
                sheet(kills=kills)
                .with_typed("virtues", "Local, Mechanic")
                .with_typed("vices", vices)
                .problems()
            )
            > 0
        )

    assert [
        problems(19, "Loud, Hemophiliac"),
        problems(20, "Loud, Hemophiliac"),
        problems(20, "Loud"),
    ] == [True, False, True]


def test_hunger_takes_ten_a_turn_from_the_ninth_until_a_meal():
    hero = carrying("Ration", strength=25, empathy=75)
    assert [turns_later(hero, turns).value("strength") for turns in (8, 9, 10, 11)] == [
        25,
        15,
        5,
        0,
    ]
    starving = turns_later(hero, 10)
    assert starving.value("points") == 0
    fed = play("eat", starving).sheets[id_of("A")]
    assert (fed.value("strength"), held(fed)) == (25, {})
    assert Attempt("eat", fed).unmet() == ["A has no ration."]


def test_first_aid_uses_up_its_kit_and_stops_at_the_maximum():
    patched = play("aid", carrying("First aid kit", hp=45)).sheets[id_of("A")]
    assert (patched.value("hp"), held(patched)) == (60, {})


@pytest.mark.parametrize(
    "action",
    ["melee", "shoot", "throw", "aid", "search", "loot", "eat", "order", "other", "infection_test"],
)
def test_odds_agree_with_seeded_rolling(action):
    hero = carrying("Bat, Pistol, Bullets, Bandage, Ration", strength=20, perception=30)
    assert_odds_agree_with_rolling(
        Attempt(action, hero, zombie(hp=28, protection="trapped")), runs=300
    )


def test_a_thrown_gun_is_a_poor_missile_and_not_the_first_choice():
    hero = carrying("Pistol, Brick", strength=20)
    assert [
        play("throw", hero, zombie(), [1], **params).outcome.damage
        for params in ({}, {"weapon": "Pistol"})
    ] == [25, 22]


def test_plus_ten_adds_to_a_stat_as_written_however_hungry():
    assert sheet(strength=40, since_meal=20).with_typed("strength", "+10").stored["strength"] == 50
