from itertools import product

import pytest

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.sheets.applied import Applied
from tests.helpers import ava, dice, id_of


def play(action, actor, target=None, faces=(), **params):
    return resolve(Attempt(action, actor, target, params), dice(*faces))


def conditions(sheet):
    return [each.name for each in sheet.conditions]


def messages(sheet):
    return [problem.message for problem in sheet.problems()]


def test_a_hero_spreads_thirty_points_and_needs_some_endurance():
    spread = {
        "attack": 5,
        "defense": 5,
        "endurance": 5,
        "magic": 5,
        "resistance": 4,
        "swiftness": 3,
    }
    assert messages(ava(**spread, technosavvy=3)) == []
    assert messages(ava(**spread, technosavvy=4)) == ["Points: 31 spent, 1 over the 30 allowed."]
    assert messages(ava(endurance=0)) == ["Endurance must be at least 1."]
    assert ava().value("level") == 1


def test_a_check_is_a_d20_plus_the_attribute():
    hero = ava(technosavvy=4)
    assert play("check", hero, faces=[11], attribute="technosavvy", difficulty=15).outcome.success
    assert not play(
        "check", hero, faces=[10], attribute="technosavvy", difficulty=15
    ).outcome.success


def test_a_tied_opposed_check_is_rolled_again():
    a, b = ava(magic=2), ava("B", resistance=3)
    report = play("check", a, b, [6, 5, 9, 7], attribute="magic", against="resistance")
    assert report.outcome.success
    assert sum(line.kind == "roll" for line in report.lines) == 4
    wins = sum(x + 2 > y + 3 for x, y in product(range(1, 21), repeat=2))
    odds = action_odds(Attempt("check", a, b, {"attribute": "magic", "against": "resistance"}))
    assert odds.exact
    assert odds.success == pytest.approx(wins / (400 - 19))


@pytest.mark.parametrize(
    ("attribute", "pair"),
    [
        ("attack", "defense"),
        ("defense", "attack"),
        ("magic", "resistance"),
        ("resistance", "magic"),
        ("endurance", "endurance"),
        ("swiftness", "swiftness"),
        ("technosavvy", "technosavvy"),
    ],
)
def test_an_opposed_check_starts_with_its_natural_pair(attribute, pair):
    other = ava("B", **{pair: 10})
    assert not play("check", ava(), other, [10, 5], attribute=attribute).outcome.success
    same = play("check", ava(), other, [10, 5], attribute=attribute, against="the_same")
    assert same.outcome.success == (attribute != pair)


@pytest.mark.parametrize(("faces", "damage"), [((12, 9), 5), ((7, 9), 1), ((6, 9), 0)])
@pytest.mark.parametrize(
    ("action", "mine", "theirs"), [("attack", "attack", "defense"), ("cast", "magic", "resistance")]
)
def test_the_difference_is_the_damage_a_tie_does_one_and_the_pairs_never_cross(
    action, mine, theirs, faces, damage
):
    actor = ava(**{"attack": 19, "magic": 19, mine: 5})
    target = ava("B", **{"defense": 19, "resistance": 19, theirs: 3}, endurance=5)
    report = play(action, actor, target, faces)
    assert (report.outcome.damage, report.outcome.success) == (damage, damage > 0)
    assert report.sheets[id_of("B")].value("hp") == 12 - damage


def test_the_odds_of_an_attack():
    odds = action_odds(Attempt("attack", ava(attack=5), ava("B", defense=3, endurance=2)))
    gaps = [a + 5 - b - 3 for a, b in product(range(1, 21), repeat=2)]
    assert odds.exact
    assert (odds.success, odds.damage.mean) == pytest.approx((247 / 400, 1787 / 400))
    assert odds.down == pytest.approx(sum(gap >= 5 for gap in gaps) / 400)
    assert odds.kill == pytest.approx(sum(gap >= 15 for gap in gaps) / 400)


def test_maximum_hit_points_under_both_roundings():
    assert ava(endurance=5, level=3).value("max_hp") == 17
    assert ava(rules={"hp_rounding": "level"}, endurance=5, level=3).value("max_hp") == 15


@pytest.mark.parametrize(
    ("hp", "expected"),
    [(1, []), (0, ["unconscious"]), (-1, ["dying"]), (-9, ["dying"]), (-10, ["dead"])],
)
def test_hit_points_decide_who_is_unconscious_dying_or_dead(hp, expected):
    assert conditions(ava(hp=hp)) == expected
    assert bool(Attempt("attack", ava(hp=hp), ava("B")).objections()) == bool(expected)


def test_someone_at_two_who_takes_five_is_dead_after_seven_turns():
    sheet = play("attack", ava(attack=5), ava("B", defense=3, hp=2, endurance=5), [12, 9]).sheets[
        id_of("B")
    ]
    assert sheet.value("hp") == -3
    for _ in range(7):
        assert conditions(sheet) == ["dying"]
        sheet = play("bleed", sheet).sheets[id_of("B")]
    assert conditions(sheet) == ["dead"]
    assert play("bleed", ava(hp=0)).sheets[id_of("A")].value("hp") == 0


@pytest.mark.parametrize(
    ("hp", "amount", "after"),
    [(0, "1", 1), (-4, "2", -2), (-4, "5", 1), (9, "99", 12), (-10, "99", -10)],
)
def test_healing_helps_all_but_the_dead_and_stops_at_the_maximum(hp, amount, after):
    report = play("heal", ava(), ava("B", endurance=5, hp=hp), amount=amount)
    assert report.sheets[id_of("B")].value("hp") == after
    assert bool(report.sheets[id_of("B")].stopped_by) == (after <= 0)
    assert report.outcome.success == (hp > -10)


def test_a_healer_without_a_target_heals_themself():
    assert (
        play("heal", ava(endurance=5, hp=1), faces=[4], amount="d6+1")
        .sheets[id_of("A")]
        .value("hp")
        == 6
    )


@pytest.mark.parametrize(("hp", "after"), [(3, 12), (0, 12), (-9, 12), (-10, -10)])
def test_the_living_recover_when_the_fight_ends(hp, after):
    sheet = play("recover", ava(endurance=5, hp=hp).with_condition(Applied("Unconscious"))).sheets[
        id_of("A")
    ]
    assert sheet.value("hp") == after
    assert conditions(sheet) == (["dead"] if after < 0 else [])


def with_examples(**values):
    return ava(**values).with_typed(
        "abilities", "Heavy blow, Quick feint, Ember lance, Mend, Shock dart, Wall run, Tinker"
    )


def test_combined_abilities_add_their_bonuses_to_the_one_attack():
    hero, foe = with_examples(attack=5, swiftness=5, magic=5), ava("B", endurance=9)
    assert (
        play("attack", hero, foe, [5, 5], abilities=["Heavy blow", "Quick feint"]).outcome.damage
        == 8
    )
    assert play("cast", hero, foe, [5, 5], abilities=["Ember lance"]).outcome.damage == 7
    assert [item.name for item in Attempt("cast", hero, foe).options("abilities")] == [
        "Ember lance"
    ]


def test_an_ability_is_locked_until_its_attribute_is_high_enough():
    def objections(attack):
        return Attempt(
            "attack", with_examples(attack=attack), ava("B"), {"abilities": ["Heavy blow"]}
        ).objections()

    assert objections(4) == ["Heavy blow is locked: it needs attack 5."]
    assert objections(5) == []


def test_abilities_heal_set_conditions_and_movement_modes_or_just_say_something():
    hero, other = with_examples(), ava("B", endurance=5, hp=1)
    assert play("use", hero, other, [3], ability="Mend").sheets[id_of("B")].value("hp") == 6
    assert play("use", hero, other, [9, 8], ability="Shock dart").sheets[id_of("B")].conditions == [
        Applied("stunned", 1)
    ]
    assert play("use", hero, other, ability="Wall run").sheets[id_of("A")].conditions == [
        Applied("Climbing")
    ]
    assert "mechanism" in play("use", hero, ability="Tinker").lines[0].text


def test_every_action_takes_a_one_off_modifier():
    hero, foe = with_examples(), ava("B", endurance=9, hp=1)
    assert play("attack", hero, foe, [5, 5], modifier=3).outcome.damage == 3
    assert play("cast", hero, foe, [5, 5], modifier=-1).outcome.damage == 0
    assert play("check", hero, faces=[5], modifier=5).outcome.success
    assert play("heal", hero, foe, amount="1", modifier=2).sheets[id_of("B")].value("hp") == 4
    assert (
        play("use", hero, foe, [1], ability="Mend", modifier=2).sheets[id_of("B")].value("hp") == 6
    )
