from collections import Counter
from fractions import Fraction
from itertools import islice, product

import pytest

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.happenings import Wait
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.combat.movement import free_move, move_allowance
from rules.dice.real_dice import TypedFaces
from rules.errors import Refusal
from rules.sheets.applied import Applied
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Identity, Sheet
from rules.systems.abde.learning import Week, class_size, fee, trained, weeks_of
from rules.systems.abde.tables import fall_speed
from tests.helpers import assert_odds_agree_with_rolling, dice, first_key, id_of, sheet_of

WEEK = 7 * 86_400
ATTRIBUTES = list(sheet_of("abde").specs)[:14]


def one(name="A", rules=None, knows=None, holds=None, **values):
    sheet = sheet_of("abde", name, rules, **values)
    skills = [{"name": key, "score": score} for key, score in (knows or {}).items()]
    sheet = sheet.with_value("skills", from_presets(sheet.specs["skills"], skills))
    weapons = from_presets(sheet.specs["weapons"], [{"name": holds, "in_hand": True}])
    return sheet.with_value("weapons", weapons) if holds else sheet


def play(action, actor, target=None, faces=(), table=None, **params):
    left = TypedFaces(" ".join(map(str, faces)))
    report = resolve(Attempt(action, actor, target, params, **table or {}), Cup(left))
    assert not left.left
    return report


def with_luck(attempt, faces, wanted, more=()):
    first = dice(*faces)
    resolve(attempt, first)
    (offer,) = [each for each in first.transcript if wanted in each.options]
    known = [*first.transcript, Answer(offer.key, "", wanted, "offer")]
    return resolve(attempt, Cup(TypedFaces(" ".join(map(str, more))), known=known))


def offers(attempt, *faces):
    resolve(attempt, cup := dice(*faces))
    return [option for each in cup.transcript for option in each.options]


def values(sheet, keys):
    return [sheet.value(key) for key in keys.split()]


def has(sheet):
    return [each.name for each in sheet.conditions]


def said(report):
    return "\n".join(line.text for line in report.lines)


def skill(sheet, name):
    return next(each for each in sheet.items("skills") if each.name == name)


def damage_dice(actor, target=None, location=30, **params):
    cup = Cup(lambda faces: location if len(faces) == 100 else 1)
    resolve(Attempt("attack", actor, target or one("T", max_hp=999), {"bcs": 10, **params}), cup)
    return sum(len(each.text.split()) for each in cup.transcript if "/damage/" in each.key)


GUARDED = {"deftness": 12, "speed": 12, "combative": 12, "shield": "target"}
SEDUCER = {"charisma": 10, "communicative": 8, "wit": 7}


def test_there_are_fourteen_attributes_and_words_for_some_values():
    assert (ATTRIBUTES[1], ATTRIBUTES[-1]) == ("deftness", "magical")
    assert one().specs["strength"].words["14"] == "Strong"


def test_a_hero_has_170_points_within_limits_and_a_monster_is_free():
    def problems(**values):
        return [each.key for each in one(**values).problems()]

    assert problems(**dict.fromkeys(ATTRIBUTES[:10], 13)) == []
    assert problems(**dict.fromkeys(ATTRIBUTES[:10], 13), magical=11) == ["points"]
    assert (problems(strength=19), problems(strength=1)) == (["strength"], ["strength"])
    assert problems(**dict.fromkeys(ATTRIBUTES[:5], 5)) == []
    assert problems(**dict.fromkeys(ATTRIBUTES[:5], 5), magical=15) == ["extremes"]
    assert Sheet(one().game, Identity(1, "m", hero=False), {"strength": 20}).problems() == []


def test_a_random_human_rolls_2d6_plus_3_for_each_and_is_held_to_no_budget():
    hero = play("random_human", one(), faces=[1, 2] + [6] * 26).sheets[id_of("A")]
    assert (values(hero, "strength magical"), hero.problems()) == ([6, 15], [])


@pytest.mark.parametrize(
    ("rule", "speed", "deftness", "expected"),
    [
        ("prose", 12, 15, [12, 3, (12, 8, 4)]),
        ("prose", 11, 14, [11, 2, (11, 6)]),
        ("formula", 15, 12, [12, 3, (12, 8, 4)]),
        ("prose", 1, 8, [1, 2, (1, 1)]),
    ],
)
def test_actions_are_spread_evenly_over_the_phases(rule, speed, deftness, expected):
    sheet = one(rules={"action_scores": rule}, speed=speed, deftness=deftness)
    assert values(sheet, "bap bna phases") == expected


def test_damage_bases_and_movement_allowance():
    assert values(one(strength=15, speed=10), "bdl bcd bma") == [3, 3, 12]
    bases = (one(rules={"damage_base": base}, strength=14) for base in ("bcd", "bdl"))
    assert [damage_dice(each, type="crush") for each in bases] == [3, 2]


def test_hit_points_psychic_energy_healing_and_the_way_down():
    sheet = one(strength=12, health=9, willpower=11, magical=4)
    assert values(sheet, "max_hp max_energy healing_rate") == [30, 15, 1]
    states = [has(sheet.with_value("hp", hp)) for hp in (1, 0, -8, -9)]
    assert states == [[], ["unconscious"], ["unconscious"], ["dead"]]


def test_standard_tests_are_means_rounded_down():
    sheet = one(wit=11, natural=14, speed=8, health=13, willpower=16, magical=3, deftness=17)
    assert values(sheet, "spot_hidden surprise system_shock spot_magic dodge") == [12, 9, 14, 7, 12]


@pytest.mark.parametrize(
    ("value", "face", "band"),
    [
        (12, 2, "Critical success"),
        (12, 3, "Success"),
        (12, 12, "Success"),
        (12, 13, "Failure"),
        (8, 17, "Failure"),
        (8, 18, "Critical failure"),
    ],
)
def test_a_test_is_a_d20_at_or_under_and_ten_either_way_is_critical(value, face, band):
    assert (
        play("test", one(wit=value - 2), faces=[face], stat="wit", modifier=2).outcome.band == band
    )


def test_an_effect_is_d6s_and_a_check_a_d100_against_a_chance_or_a_table():
    assert "An effect of 9" in said(play("effect", one(), faces=[2, 3, 4], level=3))
    assert [play("check", one(), faces=[d], chance=25).outcome.success for d in (25, 26)] == [1, 0]
    assert "Hit location: Head" in said(play("table", one(), faces=[10]))
    cup = Cup(
        TypedFaces("71"), known=[Answer(first_key(id_of("A"), "table"), "", "Weather", "chosen")]
    )
    assert "Weather: Rain" in said(resolve(Attempt("table", one()), cup))
    with pytest.raises(Refusal, match="“Weather rain” should be"):
        play("table", one(rules={"tables": "Weather rain"}))


@pytest.mark.parametrize(
    ("faces", "won"), [((5, 6), True), ((5, 5), False), ((10, 11), True), ((11, 20), False)]
)
def test_a_challenge_goes_to_the_larger_margin_and_otherwise_to_the_defender(faces, won):
    assert play("challenge", one(), one("T"), faces).outcome.success == won


def test_a_task_adds_up_margins_and_each_test_takes_its_interval():
    sheet, bands = one(), []
    for face in (4, 15, 6):
        report = play("task", sheet, faces=[face], stat="wit", size=10, minutes=5, what="a lock")
        sheet, bands = report.sheets[id_of("A")], [*bands, report.outcome.band]
        assert report.happenings == [Wait(300)]
    assert (bands, sheet.value("task_done")) == (["Progress", "No progress", "Finished"], 0)


def test_a_skill_s_chance_and_learning_rate():
    sheet = one(knows={"Seduction": 64}, **SEDUCER)
    assert values(skill(sheet, "Seduction"), "bcs blr") == [12, Fraction(5, 3)]
    levels = ("simple", "easy", "hard", "impossible")
    rates = [
        sheet.with_item("skills", 0, difficulty=d).items("skills")[0].value("blr") for d in levels
    ]
    assert rates == [5, Fraction(5, 2), Fraction(5, 4), 1]


def test_a_race_brings_base_skills_and_maximums():
    cup = Cup(known=[Answer(first_key(id_of("A"), "race"), "", "Dwarf", "chosen")])
    dwarf = resolve(Attempt("race", one(speed=15)), cup).sheets[id_of("A")]
    assert skill(dwarf, "Smithing").value("score") == 25
    assert [each.message for each in dwarf.problems()] == ["Speed is over the race's 14."]
    with pytest.raises(Refusal, match="Did you mean speed"):
        play("race", one(rules={"races": "Imp: Sped 9"}))


def take_race(sheet, race):
    cup = Cup(known=[Answer(first_key(id_of("A"), "race"), "", race, "chosen")])
    return resolve(Attempt("race", sheet), cup)


def scores(sheet):
    return {each.name: each.value("score") for each in sheet.items("skills")}


def test_a_new_race_takes_the_old_one_s_base_skills_and_limits_away():
    dwarf = take_race(one(), "Dwarf").sheets[id_of("A")]
    report = take_race(dwarf, "Human")
    human = report.sheets[id_of("A")]
    assert scores(human) == {"Brawling": 20, "Haggling": 20, "Swimming": 15}
    assert human.items("limits") == []
    assert "Speed" not in said(report)
    assert scores(take_race(human, "Human").sheets[id_of("A")]) == scores(human)


def test_the_weeks_spent_on_a_base_skill_outlast_a_change_of_race():
    def after_30_weeks(race):
        novice = take_race(one(), race).sheets[id_of("A")]
        return play("study", novice, skill="axe", weeks=30).sheets[id_of("A")]

    dwarf = after_30_weeks("Dwarf")
    human = after_30_weeks("Human")
    assert (scores(dwarf)["Axe"], scores(human)["Axe"]) == (70, 60)
    assert scores(take_race(dwarf, "Human").sheets[id_of("A")]) == scores(human)
    assert scores(take_race(human, "Dwarf").sheets[id_of("A")]) == scores(dwarf)


def test_thirty_six_weeks_give_sixty_and_twenty_four_more_eighty():
    rate = Fraction(5, 3)
    assert (trained(0, rate, 36), trained(60, rate, 24)) == (60, 80)
    assert [trained(score, 5) - score for score in (59, 60, 80, 90, 95)] == [
        Fraction(5, n) for n in (1, 2, 3, 4, 5)
    ]
    assert trained(0, rate, 1000) == 100


def test_a_new_hero_spends_200_weeks():
    hero = play("study", one(**SEDUCER), skill="seduction", weeks=36).sheets[id_of("A")]
    assert (skill(hero, "Seduction").value("score"), hero.value("etw")) == (60, 164)
    assert Attempt("study", one(etw_spent=190), params={"weeks": 11}).unmet()


@pytest.mark.parametrize(
    ("params", "weeks", "cost"),
    [
        ({"teacher": 16}, 36, "1,152ss"),
        ({}, 72, "no cost"),
        ({"teacher": 16, "private": True}, 12, "9,216ss"),
    ],
)
def test_reaching_bcs_12_takes_36_weeks_taught_72_alone_and_12_in_private(params, weeks, cost):
    report = play("train", one(**SEDUCER), skill="seduction", goal=12, **params)
    assert skill(report.sheets[id_of("A")], "Seduction").value("score") == 60
    assert report.happenings == [Wait(weeks * WEEK)]
    assert f"{weeks} weeks, " in said(report) and cost in said(report)


def test_a_teacher_counts_only_while_still_ahead_and_a_lone_week_is_kept():
    weeks = list(islice(weeks_of(Week(50, False, False), 4, 12, False), 4))
    assert [(w.score, w.taught) for w in weeks] == [(54, 1), (58, 1), (58, 0), (62, 0)]
    hero = one(**SEDUCER)
    for expected in (0, Fraction(5, 3)):
        hero = play("train", hero, skill="seduction", weeks=1).sheets[id_of("A")]
        assert skill(hero, "Seduction").value("score") == expected


def test_three_skills_a_week_one_physical_and_none_twice():
    def unmet(*names):
        keys = ("skill", "skill_2", "skill_3")
        return Attempt("train", one(), params=dict(zip(keys, names, strict=False))).unmet()

    assert unmet("sword", "music", "reading") == []
    assert unmet("sword", "axe") == ["Sword and Axe are physical: one a week is the most."]
    assert unmet("music", "music") == ["No skill can be trained twice in a week."]
    with pytest.raises(Refusal, match="at most 2,600 weeks"):
        play("train", one(), weeks=10**9)


def test_a_bcs_16_teacher_of_a_hard_skill_has_8_a_class_and_earns_72gc():
    assert (class_size(16), fee("hard", 16, True)) == (8, (72, "gc"))
    assert [fee(d, 16, False) for d in ("simple", "easy", "average", "hard", "impossible")] == [
        *((8, "ss"), (16, "ss"), (32, "ss"), (3, "gc"), (7, "gc"))
    ]
    pupil, master = one(), one("T", knows={"Foil": 80})
    attempt = Attempt("train", pupil, master, {"skill": "foil", "private": True, "weeks": 2})
    assert attempt.summaries()[0] == "2 weeks, for 144gc, with T"
    assert attempt.plot().lines == {"Foil": [0, Fraction(9, 2), 9]}


def test_full_defence_doubles_the_parry_skill_and_a_daze_takes_it():
    sheet = one(knows={"Sword": 65}, holds="Broadsword", **GUARDED)
    defending = play("defend", sheet).sheets[id_of("A")]
    assert (values(sheet, "cda cps pdb ocd"), defending.value("ocd")) == ([2, 3, 1, 6], 9)
    assert defending.with_condition(Applied("dazed")).value("ocd") == 3
    assert play("ready", defending).sheets[id_of("A")].value("ocd") == 6
    assert one(shield="large", magic_defence=3).value("pdb") == 5


def test_a_spell_is_a_test_that_spends_energy_and_rolls_an_effect():
    wizard = one(knows={"Fire Bolt": 60, "Mend Flesh": 60}, hp=20)
    sheets = play("cast", wizard, one("T"), [12, 30, 1, 2, 3]).sheets
    assert (sheets[id_of("A")].value("energy"), sheets[id_of("T")].value("hp")) == (16, 24)
    assert play("cast", wizard, one("T"), [13]).sheets[id_of("A")].value("energy") == 16
    assert (
        play("cast", wizard, faces=[1, 6, 6], spell="mend flesh").sheets[id_of("A")].value("hp")
        == 30
    )
    assert Attempt("cast", wizard.with_value("energy", 3)).unmet()
    assert Attempt("cast_at", wizard.with_value("energy", 3), one("T")).unmet()


def test_a_long_action_takes_later_actions_but_none_outside_a_fight():
    archer = one(holds="Crossbow").with_item("weapons", 0, loaded=False)
    assert Attempt("attack", archer, one("T")).unmet() == ["The Crossbow is not loaded."]
    busy = play("load", archer, table={"fighting": True}).sheets[id_of("A")]
    assert [(each.name, each.rounds) for each in busy.taking_turns] == [("busy", 3)]
    for report in (play("finish", busy), play("load", archer)):
        assert report.sheets[id_of("A")].items("weapons")[0].value("loaded")
    assert not play("begin", one(armour_off=True)).sheets[id_of("A")].value("armour_off")
    assert has(play("shift", one(), posture="prone").sheets[id_of("A")]) == ["prone"]


def test_two_metres_while_fighting_or_five_and_a_heavy_weapon_costs_an_action():
    assert [move_allowance(one(), 1), move_allowance(one()), free_move(one())] == [2, 5, 2]
    assert one(speed=12, deftness=15, holds="Maul").value("phases") == (12, 6)
    assert one(deftness=7, holds="Maul").value("mna") == 1


@pytest.mark.parametrize(
    ("faces", "band"),
    [
        ((9, 30, 1, 1), "Hit"),
        ((10,), "Parry"),
        ((15,), "Parry"),
        ((16,), "Miss"),
        ((19, 1), "Fumble"),
    ],
)
def test_bcs_15_against_a_defence_of_6(faces, band):
    report = play(
        "attack", one(), one("T", **GUARDED), faces, bcs=15, defender_bcs=13, type="crush"
    )
    assert report.outcome.band == band


def test_a_parry_wins_where_bands_overlap_and_a_foil_then_acts_for_free():
    fencer = one("T", knows={"Foil": 80}, holds="Foil", magic_defence=7)
    report = play("attack", one(), fencer, [15], bcs=15)
    assert (report.outcome.band, has(report.sheets[id_of("T")])) == ("Parry", ["riposte"])
    assert has(play("attack", report.sheets[id_of("T")], one(), [16]).sheets[id_of("T")]) == []


def test_one_who_cannot_act_parries_nothing():
    attempt = Attempt("attack", one(), one("T", hp=-2, hero_points=1), {"bcs": 10})
    assert resolve(attempt, dice(10)).outcome.band == "Miss"
    assert action_odds(attempt).bands["Parry"] == 0
    assert offers(attempt, 9, 30, 1, 1) == ["Use T’s luck: miss"]


def test_a_shot_that_is_avoided_earns_no_free_action():
    fencer = one("T", knows={"Foil": 80}, holds="Foil")
    report = play("attack", one(holds="Crossbow"), fencer, [11], bcs=15)
    assert (report.outcome.band, has(report.sheets[id_of("T")])) == ("Parry", [])
    assert "T avoids the shot" in said(report)


@pytest.mark.parametrize(
    ("params", "was_off", "is_off"),
    [
        ({"what": "patching my armour"}, False, False),
        ({"what": "patching my armour"}, True, True),
        ({"what": "Putting on armor"}, False, False),
        ({"what": "Putting on armor"}, True, False),
        ({"work": "taking_off_armour"}, False, True),
        ({"work": "taking_off_armour"}, True, True),
    ],
)
def test_only_putting_armour_on_or_taking_it_off_changes_what_is_worn(params, was_off, is_off):
    after = play("begin", one(armour_off=was_off), **params).sheets[id_of("A")]
    assert after.value("armour_off") == is_off


@pytest.mark.parametrize(
    ("skill_name", "before", "after", "affordable"),
    [
        ("music", (5, 70), (5, 6), True),  # 64ss
        ("music", (5, 0), (1, 16), True),
        ("medicine", (7, 3), (1, 3), True),  # 6gc
        ("medicine", (5, 45), (0, 25), True),
        ("medicine", (5, 19), (-1, 19), False),
    ],
)
def test_fees_come_out_of_the_purse_with_change(skill_name, before, after, affordable):
    student = one(gold=before[0], silver=before[1])
    params = {"skill": skill_name, "weeks": 2, "teacher": 16}
    assert (Attempt("train", student, params=params).unmet() == []) == affordable
    paid = play("train", student, **params).sheets[id_of("A")]
    assert tuple(values(paid, "gold silver")) == after


def test_a_margin_of_ten_either_way_risks_a_daze_on_a_health_test():
    def dazed(faces, bcs):
        sheets = play("attack", one(), one("T"), faces, bcs=bcs, type="crush").sheets
        return [name for name, sheet in sheets.items() if sheet.value("dazed")]

    assert [dazed((4, face, 30, 1, 1), 15) for face in (10, 11)] == [[], [id_of("T")]]
    assert [dazed((14, face), 5) for face in (10, 11)] == [[], [id_of("A")]]
    assert dazed((5, 30, 1, 1), 15) == dazed((13,), 5) == []


def test_the_location_picks_the_armour_and_its_table_is_the_gm_s():
    def against(rules=None, **more):
        return one("T", rules, max_hp=999, armour="leather", head="plate", **more)

    strong = one(strength=20)
    assert [damage_dice(strong, against(), d, type="slash") for d in (10, 11, 100)] == [1, 5, 5]
    assert damage_dice(strong, against({"head": 30}), 30, type="slash") == 1
    assert damage_dice(strong, against(armour_off=True), 1, type="slash") == 6


TABLE = """impale +4 0 -1 -1 -4
slash +2 +1 0 -2 -3
crush 0 0 0 0 0
energy 0 -2 -2 -1 -1
physical 0 -1 -2 -1 -2"""


@pytest.mark.parametrize(("kind", "row"), [line.split(" ", 1) for line in TABLE.splitlines()])
def test_every_cell_of_the_armour_table(kind, row):
    armours = ("none", "leather", "rigid_leather", "chain", "plate")
    found = [damage_dice(one(bcd=5), type=kind, armour=each) - 5 for each in armours]
    assert found == list(map(int, row.split()))


def test_what_adds_to_the_damage_dice_and_what_takes_away():
    example = {"bcs": 17, "type": "slash", "two_handed": True, "armour": "chain"}
    assert damage_dice(one(strength=14), **example) == 3
    assert damage_dice(one(strength=14), **example | {"bcs": 16}) == 2
    assert damage_dice(one(strength=14, holds="Maul")) == 3 + 1 - 2
    assert damage_dice(one(strength=5), type="impale", armour="plate") == 0
    for weapon, expected in (("Fists", "1d6"), ("Martial strike", "2d6")):
        assert (
            Attempt("attack", one(knows={"Martial Arts": 5}, holds=weapon), one("T")).summaries()[
                -1
            ]
            == f"Damage {expected}"
        )


def test_half_the_hit_points_is_critical_and_calls_for_system_shock():
    def struck(*faces, **target):
        report = play(
            "attack", one(strength=15), one("T", **target), (9, 60, *faces), bcs=10, type="crush"
        )
        return has(report.sheets[id_of("T")]), [
            each.name for each in report.sheets[id_of("T")].items("wounds")
        ]

    assert struck(6, 6, 2) == ([], [])
    assert struck(6, 6, 3, 10) == (["wounded"], ["Left arm"])
    assert struck(6, 6, 3, 11)[0] == struck(6, 6, 3, hp=15)[0] == ["unconscious", "wounded"]


def test_attack_odds_agree_with_brute_force():
    """Every d20, location and damage die, counted straight from the rules' own words."""
    bands, damages, down = Counter(), Counter(), Fraction()
    for face in range(1, 21):
        margin = 17 - 3 - face
        band = (
            "Heavy hit"
            if margin >= 10
            else "Hit"
            if margin >= 0
            else "Parry"
            if margin >= -3
            else "Miss"
        )
        bands[band] += Fraction(1, 20)
        if margin < 0:
            damages[0] += Fraction(1, 20)
            continue
        for share, count in (
            (Fraction(10, 100), 1),
            (Fraction(25, 100), 2),
            (Fraction(65, 100), 5),
        ):
            for total, ways in Counter(map(sum, product(range(1, 7), repeat=count))).items():
                chance = share * ways / 6**count / 20
                damages[total] += chance
                down += chance * (1 if total >= 20 else Fraction(1, 2) if total >= 15 else 0)
    target = one("T", hp=20, shield="large", armour="leather", head="plate", chest="chain")
    odds = action_odds(Attempt("attack", one(strength=14), target, {"bcs": 17, "type": "slash"}))
    assert odds.exact
    assert dict(odds.damage.items()) == pytest.approx({k: float(p) for k, p in damages.items()})
    assert odds.bands == pytest.approx({"Fumble": 0} | {k: float(p) for k, p in bands.items()})
    assert (odds.down, odds.kill) == pytest.approx((float(down), float(damages[30])))


@pytest.mark.parametrize("action", ["attack", "test", "challenge", "cast", "fall", "check", "task"])
def test_odds_agree_with_rolling(action):
    actor = one(knows={"Sword": 80, "Fire Bolt": 60}, holds="Broadsword", hero_points=2)
    assert_odds_agree_with_rolling(Attempt(action, actor, one("T", hp=2, head="plate")), runs=600)


def test_a_fall_uses_the_first_row_at_or_above_its_height():
    heights = (0, 1, 5, 6, 20, 45, 80, 125, 126, 180, 999)
    assert list(map(fall_speed, heights)) == [0, 10, 10, 20, 20, 30, 40, 50, 60, 60, 60]
    assert play("fall", one(), faces=[11, 1, 2, 3, 4], height=20).outcome.damage == 10


@pytest.mark.parametrize(
    ("height", "worn", "faces"),
    [
        ("1.5", {"armour": "plate"}, []),
        ("1.6", {}, [11, 1]),
        ("2.9", {}, [10]),
        ("3", {}, [11, 1, 1]),
        ("3", {}, [10, 1]),
        ("3", {"armour": "plate"}, [11, 1, 1, 1]),
        ("3", {"armour": "plate", "armour_off": True}, [11, 1, 1]),
        ("3", {"head": "plate"}, [11, 1, 1]),
    ],
)
def test_a_short_drop_plate_and_a_good_landing_change_a_fall_s_dice(height, worn, faces):
    report = play("fall", one(**worn), faces=faces, height=float(height))
    assert report.outcome.damage == sum(faces[1:])


def test_the_unconscious_cannot_land_well_and_luck_can_make_others():
    assert play("fall", one(hp=0), faces=[2, 2], height=5).outcome.damage == 4
    attempt = Attempt("fall", one(hero_points=1))
    assert with_luck(attempt, [11, 6, 6], "Use A’s luck: lands well", [3]).outcome.damage == 3


def test_a_harmful_spell_has_the_energy_row_a_location_and_criticals():
    wizard = one(knows={"Fire Bolt": 75})
    guard = one("T", armour="rigid_leather", chest="chain", abdomen="chain")
    odds = action_odds(Attempt("cast_at", wizard, guard))
    assert (odds.success, odds.damage.mean / odds.success) == pytest.approx((0.75, 4.9))
    assert play("cast", wizard, one("T", armour="plate"), [10, 6, 6, 6]).outcome.damage == 12
    struck = play("cast_at", wizard, one("T"), [10, 6, 5, 5, 5, 11]).sheets[id_of("T")]
    assert (has(struck), struck.items("wounds")[0].name) == (["unconscious", "wounded"], "Head")
    weak = wizard.with_item("skills", 0, level=2)
    assert play("cast_at", weak, one("T", armour="leather"), [10, 6]).outcome.damage == 0
    master = one(knows={"Fire Bolt": 85})
    assert Attempt("cast_at", master, one("T")).summaries()[-1] == "Damage 4d6"


def test_an_affliction_hurts_at_each_interval_until_its_test_is_passed():
    sick = play("afflict", one(), kind="poison", level=2, seconds=90).sheets[id_of("A")]
    assert sick.game.system.conditions["poisoned"].timer.seconds.number(sick) == 90
    after = [play("poison", sick, faces=[3, 4, face]).sheets[id_of("A")] for face in (11, 10)]
    assert [(each.value("hp"), has(each)) for each in after] == [(23, ["poisoned"]), (23, [])]


def test_rest_heals_at_the_healing_rate():
    hurt = one(hp=5, energy=0, wounds=[{"name": "Head"}]).with_condition(Applied("unconscious"))
    rested = [play("rest", hurt, days=days).sheets[id_of("A")] for days in (3, 30)]
    assert [(values(s, "hp energy"), has(s)) for s in rested] == [
        ([11, 20], ["wounded"]),
        ([30, 20], []),
    ]


@pytest.mark.parametrize(("health", "rate"), [(1, 1), (4, 1), (9, 1), (10, 2)])
def test_even_the_sickly_heal(health, rate):
    assert play("rest", one(health=health, hp=3), days=4).sheets[id_of("A")].value("hp") == (
        3 + 4 * rate
    )


def test_awards_add_to_experience_and_each_hundred_recalls_a_gift():
    report = play("award", one(experience=98), table={"others": (one("B"),)}, points=9, party=True)
    assert values(report.sheets[id_of("A")], "hero_points experience luck gifts") == [9, 107, 8, 1]
    assert values(report.sheets[id_of("B")], "hero_points gifts") == [9, 0]


def test_luck_moves_an_attack_one_step_for_whoever_it_affects():
    attempt = Attempt(
        "attack",
        one(hero_points=2),
        one("T", hero_points=1, **GUARDED),
        {"bcs": 12, "type": "crush"},
    )
    assert offers(attempt, 10) == ["Use A’s luck: hit", "Use T’s luck: they fumble"]
    report = with_luck(attempt, [10], "Use A’s luck: hit", [30, 2, 2])
    assert (report.outcome.damage, report.sheets[id_of("A")].value("luck")) == (4, 1)
    report = with_luck(attempt, [9, 30, 2, 2], "Use T’s luck: parry")
    assert report.outcome.band == "Parry"
    assert values(report.sheets[id_of("T")], "hp luck") == [30, 0]
    assert offers(Attempt("attack", one(), one("T"), {"bcs": 9}), 9) == []


def test_luck_moves_a_test_one_step_and_cannot_save_a_critical_failure():
    attempt = Attempt("test", one(hero_points=1, strength=5))
    assert with_luck(attempt, [15], "Use A’s luck: failure").outcome.band == "Failure"
    assert (
        with_luck(attempt, [5], "Use A’s luck: critical success").outcome.band == "Critical success"
    )
    burn = Attempt("fire", one(hero_points=1))
    assert (offers(burn, 1, 1, 19), offers(burn, 1, 1, 20)) == (["Use A’s luck: the fire ends"], [])


def test_luck_is_offered_only_where_it_changes_what_happens():
    lucky = one(knows={"Fire Bolt": 60}, hero_points=3)
    assert offers(Attempt("task", lucky, params={"stat": "wit"}), 12) == []
    assert offers(Attempt("task", lucky, params={"stat": "wit"}), 8) == ["Use A’s luck: 10 done"]
    assert offers(Attempt("cast", lucky, one("T")), 12, 30, 1, 1, 1) == []
    duel = Attempt("challenge", lucky, one("T", hero_points=3))
    assert [offers(duel, *faces) for faces in ((16, 18), (20, 5), (5, 6))] == [
        ["Use A’s luck: wins"],
        [],
        ["Use T’s luck: wins"],
    ]
    assert with_luck(duel, (16, 18), "Use A’s luck: wins").outcome.success


def test_starting_weeks_stop_at_the_goal_or_at_100_and_the_afflicted_do_not_heal():
    for params, spent in (({"goal": 12}, 36), ({"weeks": 200}, 36 + 24 + 18 + 12 + 15)):
        hero = play("study", one(**SEDUCER), skill="seduction", **params).sheets[id_of("A")]
        assert hero.value("etw_spent") == spent
    assert (
        play("rest", one(hp=5).with_condition(Applied("diseased"))).sheets[id_of("A")].value("hp")
        == 5
    )


def test_a_luck_roll_needs_every_d20_at_or_under_luck():
    odds = action_odds(Attempt("luck_roll", one(hero_points=30), params={"difficulty": 2}))
    assert odds.success == pytest.approx(0.4**2)


def test_an_attribute_from_10_to_11_costs_40_or_10_with_a_gift():
    for gift, left in ((False, 10), (True, 40)):
        hero = play("improve", one(hero_points=50), gift=gift).sheets[id_of("A")]
        assert values(hero, "strength hero_points") == [11, left]
    allowed = [
        not Attempt("improve", one(hero_points=99, strength=value), params={"gift": gift}).unmet()
        for value, gift in ((17, False), (18, False), (19, True), (20, True))
    ]
    assert allowed == [True, False, True, False]


def test_five_points_buy_a_week_and_ten_shed_a_taint():
    hero = play("cram", one(hero_points=15, taint=2, **SEDUCER), skill="seduction").sheets[
        id_of("A")
    ]
    assert skill(hero, "Seduction").value("score") == Fraction(5, 3)
    assert values(play("cleanse", hero).sheets[id_of("A")], "hero_points taint") == [0, 1]


@pytest.mark.parametrize("made", one().game.system.ready_made, ids=lambda each: each.name)
def test_ready_made_characters_are_legal(made):
    game = one().game
    stored = {key: from_presets(game.system.fields[key], v) for key, v in made.values.items()}
    sheet = Sheet(game, Identity(1, "x", made.role == "hero"), stored)
    assert (sheet.problems(), has(sheet)) == ([], [])
    assert sheet.value("cps") > 0
