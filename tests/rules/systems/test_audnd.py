import pytest

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import DoorState
from rules.actions.cup import Cup
from rules.actions.happenings import SetSide
from rules.actions.odds import action_odds, odds_in_area, result_chances
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.combat.movement import move_allowance
from rules.combat.timers import settled
from rules.dice.real_dice import TypedFaces
from rules.dice.work import Work
from rules.sheets.applied import Applied
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import assert_odds_agree_with_rolling, dice, first_key, id_of, sheet_of

MARKSMAN = "basic_firearms_training,pistol_training,advanced_pistol_training"
DAY = 86_400


def human(skills="", items="", name="A", rules=None, **values):
    return (
        sheet_of("audnd", name, rules, **values)
        .with_typed("skills", skills)
        .with_typed("items", items)
    )


def zombie(skills="", name="Z", rules=None, **values):
    return human(skills, "", name, rules, zombie=True, **values)


def play(action, actor, target=None, faces=(), table=None, **params):
    return resolve(Attempt(action, actor, target, params, **table or {}), dice(*faces))


def to_hit(actor, target=None, action="attack", **params):
    return round(
        100 * action_odds(Attempt(action, actor, target or zombie(name="T"), params)).success, 6
    )


def has(sheet):
    return {each.name: each.rounds for each in sheet.conditions}


def names(sheet, key):
    return [item.name for item in sheet.items(key)]


def test_fifty_hit_points_or_sixty_with_body_building_alive_or_not():
    assert [
        s.value("max_hp") for s in (human(), human("body_building"), zombie("body_building"))
    ] == [50, 60, 60]


@pytest.mark.parametrize(("faces", "free"), [((3, 3, 4), []), ((3, 4, 4), ["Headshot"])])
def test_a_rolled_level_gives_a_skill_each_and_headshot_free_above_ten(faces, free):
    hero = play("roll_level", human(), faces=faces).sheets[id_of("A")]
    assert (hero.value("picks"), names(hero, "skills")) == (sum(faces), free)
    assert Attempt("learn", hero, params={"skill": "pistol_training"}).unmet() == [
        "Pistol Training comes after Basic Firearms Training."
    ]
    assert Attempt("learn", hero, params={"skill": "digestion"}).unmet() == []
    taught = play("learn", hero, skill="digestion").sheets[id_of("A")]
    assert (taught.value("level"), taught.value("xp"), taught.value("picks")) == (
        sum(faces),
        0,
        sum(faces) - 1,
    )


@pytest.mark.parametrize(("ammo", "loads"), [("half", [3, 1, 1]), ("full", [6, 2, 1])])
def test_kit_is_bought_with_ap_and_guns_come_half_loaded(ammo, loads):
    hero = human(rules={"starting_ammo": ammo})
    for item in ("pistol", "shotgun", "flare_gun"):
        hero = play("shop", hero, item=item).sheets[id_of("A")]
    assert ([gun.value("loaded") for gun in hero.items("items")], hero.value("ap")) == (loads, 15)
    assert Attempt("shop", hero, params={"item": "syringe"}).unmet()
    assert (
        sorted(p["ap"] for p in hero.specs["items"].presets)
        == [1] * 3 + [5] * 4 + [10] * 9 + [15] + [20] * 3
    )


def choosing(*answers, faces=()):
    return Cup(
        TypedFaces(" ".join(map(str, faces))),
        known=[Answer(key, "", text, "chosen") for key, text in answers],
    )


def test_a_class_brings_its_skill_without_the_parent_and_its_kit_and_the_gm_can_add_one():
    fireman = resolve(
        Attempt("take_class", human()), choosing((first_key(id_of("A"), "class"), "Firefighter"))
    ).sheets[id_of("A")]
    assert (names(fireman, "skills"), names(fireman, "items"), fireman.problems()) == (
        ["Axe Proficiency"],
        ["Axe", "Wirecutters"],
        [],
    )
    assert play("take_class", human()).sheets[id_of("A")].items("items")[0].value("loaded") == 6
    own = play("take_class", human(rules={"classes": "Ghoul: zombie, digestion"})).sheets[
        id_of("A")
    ]
    assert (own.value("zombie"), names(own, "skills")) == (1, ["Digestion"])


@pytest.mark.parametrize(
    ("branch", "costs"),
    [("military", [75, 150, 100]), ("science", [150, 75, 100]), ("civilian", [100] * 3)],
)
def test_a_skill_costs_by_branch_and_brings_a_level(branch, costs):
    hero = human("construction", xp=200, branch=branch)
    taught = [
        play("learn", hero, skill=skill).sheets[id_of("A")]
        for skill in ("free_running", "diagnosis", "tagging")
    ]
    assert [(200 - each.value("xp"), each.value("level")) for each in taught] == [
        (cost, 2) for cost in costs
    ]
    assert play("learn", hero, skill="tagging", waive=True).sheets[id_of("A")].value("xp") == 200
    assert all(
        Attempt("learn", hero, params={"skill": skill}).unmet()
        for skill in ("headshot", "digestion")
    )


@pytest.mark.parametrize(
    ("make", "skills", "weapon", "chance"),
    [
        (human, "", "pistol", 5),
        (human, "basic_firearms_training", "pistol", 30),
        (human, "basic_firearms_training,pistol_training", "pistol", 55),
        (human, MARKSMAN, "pistol", 65),
        (
            human,
            "basic_firearms_training,shotgun_training,advanced_shotgun_training",
            "shotgun",
            65,
        ),
        (human, "", "flare_gun", 2),
        (human, MARKSMAN, "flare_gun", 27),
        (human, "hand_to_hand_combat,axe_proficiency", "axe", 40),
        (human, "hand_to_hand_combat,knife_combat", "knife", 50),
        (human, "hand_to_hand_combat", "crowbar", 20),
        (human, "vigour_mortis", "punch", 10),
        (zombie, "vigour_mortis,death_grip,rend_flesh,hand_to_hand_combat", "claws", 50),
        (zombie, "vigour_mortis,neck_lurch", "bite", 30),
    ],
)
def test_skills_add_to_the_chance_for_their_own_kind(make, skills, weapon, chance):
    assert to_hit(make(skills), weapon=weapon) == chance


def test_the_worked_examples():
    shooter = human(MARKSMAN)
    assert [
        play(
            "attack", shooter, human(name="B", flak_jacket=flak), [65, 6], weapon="pistol"
        ).outcome.damage
        for flak in (False, True)
    ] == [5, 4]
    assert action_odds(
        Attempt("attack", human(f"{MARKSMAN},headshot"), zombie(), {"weapon": "pistol"})
    ).kill == pytest.approx(0.13)
    assert (
        play(
            "attack", zombie("vigour_mortis,death_grip,rend_flesh"), human(), [50, 99, 99]
        ).outcome.damage
        == 3
    )
    assert to_hit(human(), action="grapple") == 5
    assert "in_control" in has(
        play("rise", human("memories_of_life", hp=0), faces=[17]).sheets[id_of("A")]
    )


def test_a_grenade_rolls_twice_for_each_zombie():
    attempt = Attempt("grenade", human(items="grenade"), zombie(), others=(zombie(name="Y"),))
    assert [odds.kill for odds in odds_in_area(attempt)] == pytest.approx([0.1, 0.1])
    sheets = resolve(attempt, dice(50, 11, 51, 10)).sheets
    assert (
        has(sheets[id_of("Z")]),
        sheets[id_of("Y")].out,
        names(sheets[id_of("A")], "items"),
    ) == (
        {"reeling": 1},
        True,
        [],
    )
    outcomes = result_chances(Attempt("grenade", human(), zombie()).play, Work())
    conditions = {
        outcome: {e.condition.name for e in outcome.effects if hasattr(e, "condition")}
        for outcome in outcomes
    }
    assert sum(
        chance for outcome, chance in outcomes.items() if conditions[outcome] == {"dead"}
    ) == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("skills", "hospital", "healed"),
    [("", True, 5), ("first_aid,surgery", False, 10), ("first_aid,surgery", True, 15)],
)
def test_a_kit_heals_cures_and_earns(skills, hospital, healed):
    patient = human(name="B", hp=1).with_condition(Applied("infected"))
    sheets = play("heal", human(skills, "first_aid_kit"), patient, hospital=hospital).sheets
    assert (
        sheets[id_of("B")].value("hp"),
        has(sheets[id_of("B")]),
        sheets[id_of("A")].value("xp"),
        names(sheets[id_of("A")], "items"),
    ) == (1 + healed, {}, 5, [])


def test_the_other_skills_with_a_number():
    assert [
        to_hit(human("bargain_hunting"), action="search", mall=mall) for mall in (False, True)
    ] == [20, 45]
    assert [move_allowance(each) for each in (human(), zombie(), zombie("lurching_gait"))] == [
        6,
        3,
        6,
    ]
    assert [
        play("door", each, table={"door": DoorState()}).outcome.success
        for each in (zombie(), zombie("memories_of_life"))
    ] == [False, True]
    assert [
        bool(Attempt("drag", zombie("feeding_drag"), human(hp=hp)).unmet()) for hp in (12, 13)
    ] == [False, True]
    sheets = play(
        "attack", zombie("digestion,infectious_bite", hp=40), human(), [1, 99], weapon="bite"
    ).sheets
    assert (
        sheets[id_of("Z")].value("hp"),
        play("fester", sheets[id_of("A")]).sheets[id_of("A")].value("hp"),
    ) == (
        44,
        45,
    )


def test_a_grasp_lasts_until_a_miss_or_a_move():
    z, a = play("attack", zombie("tangling_grasp"), human(), [1, 99]).sheets.values()
    assert (to_hit(z, a), to_hit(z, human(name="B"))) == (35, 25)
    assert (
        to_hit(z, play("let_go", a).sheets[id_of("A")])
        == to_hit(z, play("attack", z, a, [99]).sheets[id_of("A")])
        == 25
    )


def test_shots_spend_ammunition_and_a_reload_is_a_clip_or_a_shell():
    shooter = human(items="pistol,shotgun,pistol_clip,shotgun_shell", in_hand="shotgun")
    for weapon in ("shotgun", "shotgun", "pistol", "pistol"):
        shooter = play("attack", shooter, zombie(), [99], weapon=weapon).sheets[id_of("A")]
    assert (
        "The shotgun is empty."
        in Attempt("attack", shooter, zombie(), {"weapon": "shotgun"}).unmet()
    )
    for gun in ("shotgun", "pistol"):
        shooter = play("reload", shooter, gun=gun).sheets[id_of("A")]
    assert [item.value("loaded") for item in shooter.items("items")] == [6, 1]


@pytest.mark.parametrize(
    ("weapon", "engaged", "grappled", "says"),
    [
        ("pistol", 0, False, ""),
        ("pistol", 1, False, "cannot be used in melee"),
        ("shotgun", 0, False, "an action to draw"),
        ("crowbar", 1, False, "an unarmed hit"),
        ("knife", 1, False, ""),
        ("knife", 1, True, "an unarmed hit"),
    ],
)
def test_what_can_be_drawn_and_used_when(weapon, engaged, grappled, says):
    hero = human(items=weapon).with_conditions([Applied("grappled")] * grappled)
    unmet = " ".join(Attempt("attack", hero, zombie(), {"weapon": weapon}, engaged=engaged).unmet())
    assert says in unmet if says else not unmet


def test_a_grapple_holds_both_and_a_miss_leaves_an_opening_for_one_attack():
    a, z = play("grapple", human("hand_to_hand_combat"), zombie(), [15]).sheets.values()
    assert (to_hit(a, z, weapon="knife"), to_hit(a, z), to_hit(z, a)) == (30, 25, 20)
    a, z = play("grapple", human(), zombie(), [6]).sheets.values()
    assert (to_hit(z, a), to_hit(z, play("attack", z, a, [99]).sheets[id_of("A")])) == (35, 25)


def test_death_grip_grapples_only_the_victim_and_helps_the_claws():
    z, a = play("attack", zombie("death_grip"), human(), [1, 99, 40]).sheets.values()
    assert (has(z), has(a), a.value("hp"), to_hit(z, a)) == ({}, {"grappled": None}, 48, 50)
    assert has(play("attack", zombie("death_grip"), human(), [1, 99, 41]).sheets[id_of("A")]) == {}


def test_headshots_kill_with_a_weapon_and_stagger_or_kill_unarmed():
    assert play("attack", human(), zombie(), [1, 5], weapon="knife").sheets[id_of("Z")].out
    struck = play("attack", human(), zombie(), [1, 5, 6]).sheets[id_of("Z")]
    assert (struck.value("hp"), has(struck)) == (48, {"reeling": 1})
    assert play("attack", human(), zombie(), [1, 5, 5]).sheets[id_of("Z")].out
    assert (
        not play("attack", human(rules={"headshot_chance": 0}), zombie(), [1, 1], weapon="knife")
        .sheets[id_of("Z")]
        .out
    )


@pytest.mark.parametrize(
    ("weapon", "awareness", "close", "hit", "kill"),
    [
        ("knife", "unsuspecting", False, 1, 0.15),
        ("pistol", "unsuspecting", False, 0.15, 0.015),
        ("pistol", "unsuspecting", True, 1, 1),
        ("knife", "unwary", False, 0.3, 0.03),
        ("pistol", "unwary", False, 0.05, 0.0025),
    ],
)
def test_the_unsuspecting_and_the_unwary(weapon, awareness, close, hit, kill):
    odds = action_odds(
        Attempt(
            "attack",
            human(),
            zombie(),
            {"weapon": weapon, "awareness": awareness, "point_blank": close},
        )
    )
    assert (odds.success, odds.kill) == pytest.approx((hit, kill))


def test_scents_keep_some_from_sneaking_up():
    def sneaks(hero, prey, clock=0):
        return (
            action_odds(
                Attempt("attack", hero, prey, {"awareness": "unsuspecting"}, clock=clock)
            ).success
            > 0.99
        )

    assert [sneaks(human(hp=hp), zombie("scent_fear")) for hp in (24, 25)] == [False, True]
    assert [
        sneaks(human(hp=49), zombie("scent_blood", rules={"scent_blood": r}))
        for r in ("detects", "as_printed")
    ] == [False, True]
    a, z = play("attack", human(), zombie("scent_trail"), [99], {"clock": 100}).sheets.values()
    assert [sneaks(a, z, clock) for clock in (DAY + 99, DAY + 100)] == [False, True]


def test_a_syringe_costs_an_action_and_the_zombie_rises_alive():
    held = zombie().with_condition(Applied("grappled", by=(id_of("B"),)))
    assert [
        to_hit(human(), t, "syringe", awareness=a)
        for t, a in ((zombie(), "alert"), (zombie(), "unwary"), (held, "alert"))
    ] == [10, 100, 100]
    a, z = play("syringe", human(items="syringe"), zombie(), [10]).sheets.values()
    assert (has(a), a.value("xp"), names(a, "items"), z.out) == ({"reeling": 1}, 10, [], True)
    risen = play("rise", z).sheets[id_of("Z")]
    assert (risen.value("zombie"), risen.out) == (0, False)


def test_xp_is_damage_plus_ten_for_a_kill_and_half_against_one_s_own():
    targets = zombie(), zombie(hp=5), human(name="B", hp=5)
    assert [
        play("attack", human(), t, [1, 99], weapon="pistol").sheets[id_of("A")].value("xp")
        for t in targets
    ] == [5, 15, 7]
    assert play("scan", human(), zombie()).sheets[id_of("A")].value("xp") == 4


def exchange(hero, *faces, weapon="knife", foes=("Z",), choice=None):
    rows = [
        [id_of("A"), id_of("Z"), weapon],
        *([id_of(name), id_of("A"), "claws"] for name in foes),
    ]
    zombies = tuple(
        Sheet(hero.game, Identity(id_of(name), name, hero=False), {"zombie": True}) for name in foes
    )
    attempt = Attempt("exchange", hero, params={"rows": rows}, others=zombies)
    if choice:
        return resolve(
            attempt, choosing((first_key(id_of("A"), "against Z"), choice), faces=faces)
        ).sheets
    with pytest.raises(Waiting) as waiting:
        resolve(attempt, Cup(TypedFaces(" ".join(map(str, faces))), asks_choices=True))
    return waiting.value.request.options


def test_an_exchange_s_choices_follow_from_both_sides_rolls():
    held = human(items="knife,axe").with_condition(Applied("grappled", by=(id_of("Z"),)))
    assert exchange(human(), 20, 26) == ("Strike", "Disengage")
    assert exchange(human(), 10, 26) == ("Strike", "Disengage", "Knock back")
    assert exchange(human(), 10, 26, 25, foes="ZY") == ("Strike", "Knock back")
    assert exchange(human(), 10, 26, weapon="crowbar") == ("Miss", "Knock back")
    assert exchange(human(items="axe"), 10, 25, weapon="punch") == ("Strike", "Draw axe")
    assert exchange(held, 10, 99, weapon="punch") == (
        "Strike",
        "Escape",
        "Knock back",
        "Draw knife",
    )
    assert has(exchange(held, 10, 99, weapon="punch", choice="Escape")[id_of("A")]) == {
        "disengaged": 1
    }
    assert (
        exchange(human(items="axe"), 10, 99, weapon="punch", choice="Draw axe")[id_of("A")].value(
            "in_hand"
        )
        == "axe"
    )
    sheets = exchange(human(), 20, 26, choice="Disengage")
    assert (has(sheets[id_of("A")]), sheets[id_of("Z")].value("hp")) == ({"disengaged": 1}, 50)


@pytest.mark.parametrize(("faces", "hp", "lost"), [((99,), 50, 1), ((5, 99), 48, 2)])
def test_a_knock_back_costs_actions_and_with_two_headshots_kills(faces, hp, lost):
    z = exchange(human(), 10, 99, *faces, choice="Knock back")[id_of("Z")]
    assert (z.value("hp"), has(z)) == (hp, {"reeling": lost})
    assert exchange(human(), 10, 99, 5, 5, choice="Knock back")[id_of("Z")].out


def test_blows_in_an_exchange_land_together():
    sheets = exchange(human(), 20, 25, 5, 99, choice="Strike")
    assert (sheets[id_of("Z")].out, sheets[id_of("A")].value("hp")) == (True, 48)


def wait(sheet, condition="rising"):
    return (
        sheet.game.system.conditions[condition].timer.seconds.number(sheet)
        if sheet.value(condition)
        else None
    )


@pytest.mark.parametrize(("headshot", "usual", "early"), [(99, 600, 15), (1, 1200, 60)])
def test_the_dead_rise_later_after_a_headshot_and_sooner_with_ankle_grab(headshot, usual, early):
    dead = [
        play("attack", human(), zombie(skills, hp=1), [1, headshot], weapon="knife").sheets[
            id_of("Z")
        ]
        for skills in ("", "ankle_grab")
    ]
    assert [(wait(each), wait(each, "lurking")) for each in dead] == [(usual, None), (usual, early)]


@pytest.mark.parametrize(
    ("on", "clock", "seconds"), [(True, DAY - 1, DAY), (True, DAY, 600), (False, 5, 600)]
)
def test_a_second_death_in_a_day_can_take_long(on, clock, seconds):
    rules = {"second_death": on}
    prey = zombie(rules=rules, hp=1, died_at=0)
    dead = play("attack", human(rules=rules), prey, [1, 99]).sheets[id_of("Z")]
    assert wait(settled(dead, prey, clock, mid_turn=False)) == seconds


@pytest.mark.parametrize(
    ("faces", "state", "seconds"),
    [
        ([19], "in_control", 0),
        ([18, 20], "fading", DAY),
        ([16, 1], "fading", 18_000),
        ([15, 50, 2], "fading", 1800),
        ([10, 51, 1], "fading", 900),
        ([9], "feral", 0),
    ],
)
def test_the_memory_roll(faces, state, seconds):
    report = play("rise", human(hp=0), faces=faces, table={"others": (human(name="B"),)})
    risen = report.sheets[id_of("A")]
    assert (
        list(has(risen)),
        risen.value("control_for"),
        risen.value("zombie"),
        risen.value("hp"),
    ) == ([state], seconds, 1, 50)
    assert (SetSide(id_of("A"), "enemy") in report.happenings) == (state == "feral")


def test_memories_of_life_gives_one_second_roll_and_never_a_third():
    risen = play("rise", human("memories_of_life", hp=0), faces=[8, 1]).sheets[id_of("A")]
    again = play("lose_control", risen, faces=[14, 3]).sheets[id_of("A")]
    assert ("fading" in has(again), list(has(play("lose_control", again).sheets[id_of("A")]))) == (
        True,
        ["feral"],
    )
    assert (
        not play("rise", human("memories_of_life", hp=0), faces=[7])
        .sheets[id_of("A")]
        .value("second_chance")
    )


def test_zombies_among_zombies_never_roll_and_the_established_try_daily():
    assert has(play("rise", zombie(hp=0, group="zombies")).sheets[id_of("Z")]) == {}
    feral = play("rise", zombie(hp=0, established=True), faces=[7]).sheets[id_of("Z")]
    assert wait(feral, "retrying") == DAY
    assert [
        "feral" in has(play("regain_control", feral, faces=faces).sheets[id_of("Z")])
        for faces in ([13], [14, 1])
    ] == [True, False]


@pytest.mark.parametrize(("days_human", "keeps"), [(4, 1), (5, 0)])
def test_the_bonus_ends_after_staying_human_half_as_long_and_a_short_spell_does_not_count(
    days_human, keeps
):
    def rises(sheet, day, *faces):
        return play(
            "rise", sheet.with_value("hp", 0), faces=faces, table={"clock": int(day * DAY)}
        ).sheets[id_of("Z")]

    cured = rises(zombie(established=True, reviving=True), 10)
    cured = rises(rises(cured, 11, 20).with_value("reviving", True), 12.5)
    assert rises(cured, 10 + days_human, 20).value("established") == keeps


@pytest.mark.parametrize("action", ["attack", "grapple", "syringe", "grenade", "heal", "search"])
def test_odds_agree_with_seeded_rolling(action):
    actor = zombie("vigour_mortis,death_grip", rules={"headshot_chance": 40})
    assert_odds_agree_with_rolling(Attempt(action, actor, human(hp=4)), runs=300)


def test_nobody_rises_still_held():
    held = zombie(hp=0, group="zombies").with_condition(Applied("grappled"))
    assert has(play("rise", held).sheets[id_of("Z")]) == {}
