"""The fifth edition's worked examples, as they are typed on the command line."""

import pytest
from pytest import approx

ATTACK = "act fifth attack --json bonus=5 damage=1d8+3 target.armour_class=15 target.max_hp=30"
FIREBALL = "act fifth area --json dc=15 ability=dexterity damage=8d6 type=fire target.max_hp=50"


@pytest.mark.parametrize(("level", "bonus"), [(1, 2), (4, 2), (5, 3), (17, 6)])
def test_fif_1_proficiency_by_level(vtt, level, bonus):
    assert vtt(f"sheet fifth --json level={level}")["values"]["proficiency"] == bonus


@pytest.mark.parametrize(("dice", "damage"), [("10,4", 7), ("9", 0), ("20,4,6", 13)])
def test_fif_4_a_hit_a_miss_and_a_critical(vtt, dice, damage):
    reply = vtt(f"{ATTACK} --dice {dice}")
    assert (reply["success"], reply["damage"], vtt.err) == (bool(damage), damage, "")
    assert reply["target"]["values"]["hp"] == 30 - damage


def test_fif_2_fif_4_the_odds_of_that_attack(vtt):
    odds = vtt(f"{ATTACK} --odds")
    mean = sum(int(damage) * chance for damage, chance in odds["damage"].items())
    assert (odds["success"], mean, odds["exact"]) == approx((0.55, 4.35, True))
    assert vtt(f"{ATTACK} roll=advantage --odds")["success"] == approx(0.7975)
    assert vtt(f"{ATTACK} roll=disadvantage --odds")["success"] == approx(0.3025)


def test_fif_4_a_1_misses_whatever_the_bonus(vtt):
    reply = vtt("act fifth attack --json bonus=30 damage=1d8 target.armour_class=10 --dice 1")
    assert (reply["success"], reply["damage"]) == (False, 0)


@pytest.mark.parametrize(
    ("more", "save", "damage"),
    [
        ("half=true", 14, 27),
        ("half=true", 15, 13),
        ("half=true target.resistances=fire", 15, 6),
        ("half=false", 15, 0),
    ],
)
def test_fif_5_fif_6_a_fireball_of_27(vtt, more, save, damage):
    reply = vtt(f"{FIREBALL} {more} --dice 3,3,3,3,3,4,4,4,{save}")
    assert (reply["damage"], reply["target"]["values"]["hp"], vtt.err) == (damage, 50 - damage, "")


def test_fif_5_temporary_hit_points_go_first(vtt):
    target = vtt("act fifth take --json amount=8 target.max_hp=20 target.temp_hp=5")["target"]
    assert (target["values"]["hp"], target["values"]["temp_hp"]) == (17, 0)


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("amount=17", "unconscious"),
        ("amount=18", "dead"),
        ("amount=6 target.role=monster", "dead"),
    ],
)
def test_fif_7_at_0_hit_points(vtt, words, condition):
    target = vtt(f"act fifth take --json {words} target.hp=6 target.max_hp=12")["target"]
    assert (target["values"]["hp"], target["conditions"]) == (0, [condition])


@pytest.mark.parametrize(("die", "hp", "conditions"), [(1, 0, ["dead"]), (20, 1, [])])
def test_fif_8_a_death_save_with_one_failure_so_far(vtt, die, hp, conditions):
    reply = vtt(f"act fifth death_save --json actor.hp=0 actor.death_failures=1 --dice {die}")
    assert (reply["actor"]["values"]["hp"], reply["actor"]["conditions"]) == (hp, conditions)
    assert vtt.err == ""


def test_fif_7_healing_wakes(vtt):
    target = vtt("act fifth heal --json amount=2d4+2 target.hp=0 --dice 1,2")["target"]
    assert (target["values"]["hp"], target["conditions"]) == (5, [])


@pytest.mark.parametrize(("amount", "dc"), [(9, 10), (31, 15)])
def test_fif_11_the_dc_to_keep_concentrating(vtt, amount, dc):
    line = f"act fifth take --json amount={amount} target.max_hp=50 target.concentrating=true"
    assert vtt(f"{line} --dice {dc}")["target"]["conditions"] == ["concentrating"]
    assert vtt(f"{line} --dice {dc - 1}")["target"]["conditions"] == []


def test_fif_2_a_prone_target_and_a_poisoned_attacker_make_one_d20(vtt):
    reply = vtt(f"{ATTACK} target.prone=true actor.poisoned=true --dice 10,4")
    assert (reply["damage"], vtt.err) == (7, "")


def test_fif_9_a_condition_that_is_given_does_not_take_on_the_immune(vtt):
    line = "sheet fifth --json poisoned=true prone=true condition_immunities=poisoned"
    assert vtt(line)["conditions"] == ["prone"]
