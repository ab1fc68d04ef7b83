from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.sheets.applied import Applied
from tests.helpers import assert_odds_agree_with_rolling, dice, id_of, sheet_of

sheet = partial(sheet_of, "biohazard")
HIT_PERCENT = {
    1: "10 15 20 25 30",
    2: "15 25 30 35 40",
    3: "25 35 40 45 50",
    4: "35 40 50 60 65",
    5: "45 50 60 70 75",
}
AREA_PERCENT = {
    1: "5 40 10 15 30",
    2: "10 35 15 10 30",
    3: "20 30 20 10 20",
    4: "35 25 25 5 10",
    5: "50 10 25 5 10",
}
AREAS = ["Head", "Torso", "Vitals", "Arms", "Legs"]


def shot(dexterity=13, rules=None, target=None, **params):
    params = {"level": 3, "ammo_damage": 7, **params}
    return Attempt(
        "shoot", sheet(rules=rules, dexterity=dexterity), target or sheet("B", rules), params
    )


def fire(*faces, **more):
    return resolve(shot(**more), dice(*faces))


def area(report):
    return next(word for line in report.lines if (word := line.text.split(":")[0]) in AREAS)


def names(sheet):
    return [each.name for each in sheet.conditions]


def wounded(*wounds, **values):
    return sheet("B", **values).with_conditions(map(Applied, wounds))


@pytest.mark.parametrize("level", HIT_PERCENT)
def test_every_cell_of_the_hit_table(level):
    bands = range(1, 9), range(9, 12), range(12, 15), range(15, 18), range(18, 21)
    for band, percent in zip(bands, HIT_PERCENT[level].split(), strict=True):
        for dexterity in band:
            assert action_odds(shot(dexterity, level=level)).success == pytest.approx(
                int(percent) / 100
            )


@pytest.mark.parametrize("level", AREA_PERCENT)
def test_every_cell_of_the_body_area_table_in_its_order(level):
    areas = [area(fire(1, face, 1, level=level)) for face in range(1, 101)]
    assert areas == sorted(areas, key=AREAS.index)
    assert [Counter(areas)[name] for name in AREAS] == [
        int(each) for each in AREA_PERCENT[level].split()
    ]


def test_the_worked_examples():
    assert (area(fire(8, 50)), fire(8, 50).outcome.damage) == ("Torso", Fraction(35, 2))
    assert not fire(9).outcome.success
    assert names(fire(8, 25, aim="torso").sheets[id_of("B")]) == ["dead"]
    assert area(fire(15, 51, level=5, dexterity=19)) == "Torso"
    assert area(fire(1, 95, level=2)) == "Legs"
    assert action_odds(shot(bullets=3, target=sheet("B", max_hp=1000))).kill == pytest.approx(
        0.221312
    )


def test_aiming_swaps_two_shares_and_shows_the_result():
    assert (
        "head 40% · torso 5% · vitals 10% · arms 15% · legs 30%"
        in shot(level=1, aim="torso").summaries()
    )
    assert (
        "head 30% · torso 35% · vitals 15% · arms 10% · legs 10%"
        in shot(level=2, aim="legs").summaries()
    )


def test_the_gap_at_level_two_can_be_rolled_again():
    rules = {"level_2_gap": "reroll"}
    assert area(fire(1, 95, 91, 11, level=2, rules=rules)) == "Torso"
    assert action_odds(shot(level=2, rules=rules)).kill == pytest.approx(0.3 / 9)


@pytest.mark.parametrize(
    ("face", "kept", "down"), [(21, 17.5, 17), (51, 28, 28), (71, 10.5, 10), (81, 14, 14)]
)
def test_damage_is_ammunition_times_area_with_or_without_halves(face, kept, down):
    assert fire(1, face, 1).sheets[id_of("B")].value("hp") == 60 - kept
    assert fire(1, face, 1, rules={"fractions": "down"}).outcome.damage == down


def test_a_head_shot_kills_at_once_and_counts_no_damage():
    report = fire(1, 20, target=sheet("B", max_hp=1000))
    assert (report.sheets[id_of("B")].out, report.outcome.damage) == (True, 0)


def test_only_a_human_falls_to_a_hit_in_the_vitals():
    assert fire(1, 51).sheets[id_of("B")].stopped_by == "Incapacitated"
    assert names(fire(1, 51, target=sheet("B", human=False)).sheets[id_of("B")]) == []
    assert action_odds(shot()).down == pytest.approx(0.4 * 0.4)


def test_a_further_roll_picks_the_arm_and_guns_need_arms():
    assert [names(fire(1, 71, side).sheets[id_of("B")]) for side in (1, 2)] == [
        ["left_arm"],
        ["right_arm"],
    ]

    def unmet(gun, *wounds):
        return Attempt("shoot", wounded(*wounds).with_typed("firearms", gun), sheet()).unmet()

    assert unmet("Pistol", "left_arm") == []
    assert unmet("Shotgun", "left_arm") == ["The Shotgun needs both arms."]
    assert unmet("Pistol", "left_arm", "right_arm") == ["B can use neither arm."]


def test_leg_wounds_halve_speed_once_rounding_down():
    assert (
        fire(1, 81, 1, 81, bullets=2, target=sheet("B", speed=7)).sheets[id_of("B")].value("speed")
        == 3
    )


def test_treatment_ends_one_wound_the_worst_first_and_heals_nothing():
    patient = wounded("leg_wound", "incapacitated", "left_arm", hp=9)
    treated = resolve(Attempt("treat", sheet(), patient), dice()).sheets[id_of("B")]
    assert (names(treated), treated.value("hp")) == (["leg_wound", "left_arm"], 9)
    treated = resolve(Attempt("treat", sheet(), treated, {"wound": "left_arm"}), dice()).sheets[
        id_of("B")
    ]
    assert names(treated) == ["leg_wound"]
    assert not resolve(Attempt("treat", sheet(), sheet("B")), dice()).outcome.success


def test_training_is_by_firearm_and_the_untrained_are_level_one():
    shooter = sheet(dexterity=13, training=[{"name": "pistol", "level": 3}]).with_typed(
        "firearms", "Pistol, Shotgun"
    )
    chances = [
        action_odds(Attempt("shoot", shooter, sheet("B"), {"gun": gun, "bullets": 1})).success
        for gun in ("Pistol", "Shotgun")
    ]
    assert chances == pytest.approx([0.4, 0.2])


def test_a_whole_burst_is_spent_though_rolling_stops_at_death_and_reloading_draws_on_the_reserve():
    shooter = sheet(ammunition=[{"name": "9 mm", "rounds": 2, "damage": 9}]).with_typed(
        "firearms", "Pistol"
    )
    report = resolve(Attempt("shoot", shooter, sheet("B", hp=10)), dice(1, 30))
    assert (
        report.sheets[id_of("B")].out,
        report.sheets[id_of("A")].stored["firearms"][0]["loaded"],
    ) == (
        True,
        12,
    )
    reloaded = resolve(Attempt("reload", report.sheets[id_of("A")]), dice()).sheets[id_of("A")]
    gun, box = reloaded.stored["firearms"][0], reloaded.stored["ammunition"][0]
    assert (gun["loaded"], gun["damage"], box["rounds"]) == (14, 9, 0)
    assert not resolve(Attempt("reload", reloaded), dice()).outcome.success


@pytest.mark.parametrize(
    "attempt",
    [
        shot(bullets=6, aim="vitals", modifier=2),
        shot(bullets=30, level=1, target=sheet("B", max_hp=200)),
        Attempt("strike", sheet(strike="2d6"), sheet("B", hp=8)),
    ],
)
def test_odds_agree_with_seeded_rolling(attempt):
    assert_odds_agree_with_rolling(attempt, runs=600)
