"""The fifth edition's rules, with no map. Each test has the ids of its rules in its name."""

import re

import pytest

from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.dice.write import write
from rules.sheets.applied import Applied
from tests.rules.systems.fifth_sheets import Played, attempt, conditions, creature, game, values

BLOW = {"bonus": 5, "damage": "1d8+3"}
ADVANTAGE, DISADVANTAGE, ONE_DIE = "2d20kh1", "2d20kl1", "d20"


def first_dice(tried):
    """The dice that an attempt asks for first, without what is added to them."""
    try:
        resolve(tried, Cup(real=lambda who: True))
    except Waiting as waiting:
        return re.search(r"\d*d\d+(k[hl]1)?", write(waiting.request.dice))[0]
    return None


def taken(amount, kind, *conditions, magical=False, **sheet):
    target = creature("B", *conditions, **sheet)
    hurt = attempt(creature("A"), "take", target, amount=str(amount), type=kind, magical=magical)
    return 100 - Played(hurt).target.value("hp")


def down(*conditions, **sheet):
    return creature("Fighter", *conditions, hp=0, **sheet)


def test_fif_1_modifiers_saves_and_skills():
    rogue = creature("Rogue", wisdom=9)
    assert values(rogue, "strength_bonus dexterity_bonus wisdom_bonus") == [-1, 4, -1]
    assert values(rogue, "dexterity_save constitution_save") == [7, 2]
    assert values(rogue, "athletics sleight_of_hand stealth passive_perception") == [-1, 7, 10, 15]
    assert values(creature("Rogue", perception=1, proficiency=5), "stealth passive_perception") == [
        14,
        11,
    ]


def test_fif_1_a_check_adds_the_skill_or_the_modifier():
    for skill, face in ("stealth", 5), ("dexterity", 11):
        check = attempt(creature("Rogue"), "check", skill=skill, dc=15)
        assert Played(check, face).success and not Played(check, face - 1).success


@pytest.mark.parametrize(
    ("actor", "target", "feet", "dice"),
    [
        ("", "", 5, ONE_DIE),
        *((each, "", 5, ADVANTAGE) for each in ("invisible", "hidden", "helped")),
        *(
            (each, "", 5, DISADVANTAGE)
            for each in ("blinded", "frightened", "poisoned", "prone", "restrained")
        ),
        *(
            ("", each, 30, ADVANTAGE)
            for each in ("blinded", "restrained", "stunned", "paralyzed", "petrified", "outlined")
        ),
        *(("", each, 5, DISADVANTAGE) for each in ("invisible", "hidden", "dodging")),
        ("", "prone", 5, ADVANTAGE),
        ("", "prone", 10, DISADVANTAGE),
        ("", "unconscious", 5, ADVANTAGE),
        ("", "unconscious", 10, ONE_DIE),
        ("", "dodging grappled", 5, ONE_DIE),
        ("poisoned blinded frightened", "prone", 5, ONE_DIE),
        ("deafened charmed grappled", "incapacitated", 5, ONE_DIE),
    ],
)
def test_fif_2_fif_9_what_conditions_do_to_an_attack(actor, target, feet, dice):
    cast = creature("A", *actor.split()), "attack", creature("B", *target.split())
    assert first_dice(attempt(*cast, feet, **BLOW)) == dice


def test_fif_2_the_card_names_each_source():
    cast = creature("A", "poisoned", "hidden"), "attack", creature("B", "prone")
    assert attempt(*cast, roll="disadvantage", **BLOW).summaries() == [
        "Advantage from attacking unseen and a prone target.",
        "Disadvantage from the GM’s call and being poisoned.",
        "They cancel out: one d20.",
    ]


def test_fif_3_dodge_help_and_hide():
    dodger = Played(attempt(creature("B"), "dodge")).actor
    assert first_dice(attempt(dodger, "save", ability="dexterity")) == ADVANTAGE
    assert first_dice(attempt(dodger, "save", ability="wisdom")) == ONE_DIE
    assert conditions(Played(attempt(dodger, "start_turn")).actor) == set()
    helped = Played(attempt(creature("A"), "help", creature("Rogue"))).target
    hidden = Played(attempt(helped, "hide", dc=15), 2, 5).actor
    assert conditions(hidden) == {"hidden"}
    assert conditions(Played(attempt(hidden, "attack", creature("B")), 1, 1).actor) == set()


def test_fif_3_a_rogue_hides_and_disengages_with_a_bonus_action():
    for action in "hide", "disengage":
        assert attempt(creature("Rogue"), action).costs == {"action": 0, "bonus": 1}
        assert attempt(creature("Fighter"), action).costs == {"action": 1, "bonus": 0}


def test_fif_3_grapple_and_shove_are_contests_that_a_tie_loses():
    fighter, goblin = creature("Fighter"), creature("Goblin")  # Athletics +7, Acrobatics +2
    assert not Played(attempt(fighter, "grapple", goblin), 5, 10).success
    held = Played(attempt(fighter, "grapple", goblin), 6, 10).target
    assert (conditions(held), held.value("speed")) == ({"grappled"}, 0)
    assert not Played(attempt(held, "escape", fighter), 5, 10).success
    assert conditions(Played(attempt(held, "escape", fighter), 5, 11).actor) == set()
    assert conditions(Played(attempt(fighter, "shove", goblin), 6, 10).target) == {"prone"}
    assert attempt(goblin, "shove", creature("Ogre")).unmet() == ["Ogre is too large."]


def test_fif_3_a_multiattack_makes_its_listed_attacks():
    routine = attempt(creature("Troll"), "multiattack", creature("B"))
    assert Played(routine, 10, 3, 2, 10, 1, 2).damage == (3 + 4) + (1 + 2 + 4)


@pytest.mark.parametrize(
    ("feet", "engaged", "dice"),
    [(80, 0, ONE_DIE), (85, 0, DISADVANTAGE), (30, 1, DISADVANTAGE), (5, 0, DISADVANTAGE)],
)
def test_fif_4_long_range_and_an_enemy_beside_the_shooter(feet, engaged, dice):
    shot = attempt(creature("Goblin"), "attack", creature("B"), feet, "Shortbow", engaged=engaged)
    assert (first_dice(shot), shot.unmet()) == (dice, [])


def test_fif_4_fif_13_reach_and_range():
    dragon, target = creature("Adult Red Dragon"), creature("B")
    assert attempt(dragon, "attack", target, 10, "Bite").unmet() == []
    assert attempt(dragon, "attack", target, 10, "Claw").unmet() == ["B is out of reach."]
    assert attempt(creature("Orc"), "attack", target, 125, "Javelin").unmet() == [
        "B is out of range."
    ]
    assert first_dice(attempt(creature("Orc"), "attack", target, 5, "Javelin", engaged=1)) == "d20"


@pytest.mark.parametrize(("cover", "more"), [("none", 0), ("half", 2), ("three_quarters", 5)])
def test_fif_4_cover_adds_to_armour_class_and_dexterity_saves(cover, more):
    blow = attempt(creature("A"), "attack", creature("B"), cover=cover, **BLOW)
    assert Played(blow, 5 + more, 1).success and not Played(blow, 4 + more).success
    for ability, needed in ("dexterity", 15 - more), ("wisdom", 15):
        save = attempt(creature("B"), "save", ability=ability, dc=15, cover=cover)
        assert Played(save, needed).success and not Played(save, needed - 1).success


def test_fif_4_fif_5_a_critical_doubles_every_type_and_each_is_resisted_apart():
    bite = attempt(creature("Hell Hound"), "attack", creature("B", resistances="fire"))
    assert Played(bite, 20, 4, 6, 1, 2, 3, 5).damage == (4 + 6 + 3) + 11 // 2


def test_fif_4_fif_9_a_hit_from_beside_the_helpless_is_critical():
    cast = creature("A"), "attack", creature("B", "paralyzed")
    assert Played(attempt(*cast, 5, **BLOW), 2, 10, 4, 6).damage == 13
    assert Played(attempt(*cast, 10, **BLOW), 2, 10, 4).damage == 7
    assert Played(attempt(*cast, 5, **BLOW), 2, 4).damage == 0


def test_fif_5_resistance_vulnerability_and_immunity():
    assert taken(7, "fire", resistances="Cold, Fire") == 3
    assert taken(7, "fire", resistances="cold") == 7
    assert taken(7, "fire", vulnerabilities="fire") == 14
    assert taken(7, "fire", vulnerabilities="fire", resistances="fire") == 6
    assert taken(7, "fire", vulnerabilities="fire", immunities="fire") == 0
    assert taken(7, "slashing", immunities="nonmagical slashing") == 0
    assert taken(7, "slashing", immunities="nonmagical slashing", magical=True) == 7
    assert taken(7, "fire", "petrified", resistances="fire") == 3


def test_fif_5_magic_weapons_pass_what_stops_others():
    wraith = creature("B", resistances="nonmagical slashing")
    for is_magic, damage in (False, 4), (True, 9):
        blow = attempt(creature("Fighter", magic_weapons=is_magic), "attack", wraith)
        assert Played(blow, 10, 5).damage == damage


def test_fif_5_temporary_hit_points_do_not_add_up():
    for had, has in (6, 7), (9, 9):
        wizard = creature("Wizard", temp_hp=had, hp=5, powers=["False Life"])
        assert values(Played(attempt(wizard, "heal"), 3).actor, "temp_hp hp") == [has, 5]


def test_fif_5_fif_6_a_save_after_a_hit():
    bite = attempt(creature("Giant Spider"), "attack", creature("B"))
    assert Played(bite, 10, 4, 10, 3, 4).damage == 7 + 7
    assert Played(bite, 10, 4, 11, 3, 4).damage == 7 + 3
    trip = attempt(creature("Wolf"), "attack", creature("B"))
    assert conditions(Played(trip, 10, 1, 1, 10).target) == {"prone"}
    assert conditions(Played(trip, 10, 1, 1, 11).target) == set()


def test_fif_6_fif_11_one_roll_then_each_save_then_concentration():
    first, second = creature("B", "concentrating"), creature("C", "concentrating")
    fireball = attempt(creature("Wizard"), "area", first, 50, "Fireball", [second])
    played = Played(fireball, *[4] * 8, 14, 15, 15, 10)  # 32 and 16 damage: DC 16 and DC 10
    assert [played.sheets[name].value("hp") for name in "BC"] == [68, 84]
    assert [conditions(played.sheets[name]) for name in "BC"] == [set(), {"concentrating"}]
    assert played.actor.value("slots_3") == 1


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
def test_fif_6_fif_9_who_cannot_move_fails_strength_and_dexterity_saves(condition):
    victim = creature("B", condition)
    assert victim.stopped_by
    for ability in "strength", "dexterity":
        assert not Played(attempt(victim, "save", ability=ability, dc=1)).success
    assert Played(attempt(victim, "save", ability="wisdom", dc=10), 10).success


def test_fif_6_magic_resistance_is_only_against_magic():
    fiend = creature("B", magic_resistance=True)
    hold = attempt(creature("Cleric"), "area", fiend, using="Hold Person")
    assert "B has advantage from magic resistance" in Played(hold, 3, 15).lines[0]
    assert Played(attempt(creature("Hell Hound"), "area", fiend), *[1] * 6, 3).damage == 6


def test_fif_6_a_power_passes_over_the_types_that_it_does_not_affect():
    for name, faces, held in ("Goblin", [1], {"paralyzed"}), ("Wolf", [], set()):
        hold = attempt(creature("Cleric"), "area", creature(name), using="Hold Person")
        assert conditions(Played(hold, *faces).target) == held


def test_fif_7_healing_stops_at_the_maximum_and_does_nothing_for_the_dead():
    def healed(patient):
        return Played(attempt(creature("Cleric"), "heal", patient, using="Cure Wounds"), 3).target

    assert healed(creature("Fighter", hp=45)).value("hp") == 49
    for dead in down("dead"), down(death_failures=3), creature("Goblin", hp=0):
        assert (healed(dead).value("hp"), conditions(healed(dead))) == (0, {"dead"})
    woken = healed(down("stable", death_successes=1, death_failures=2))
    assert values(woken, "hp death_successes death_failures") == [10, 0, 0]
    assert conditions(woken) == set()


def test_fif_7_temporary_hit_points_count_against_a_killing_blow():
    hurt = attempt(creature("A"), "take", creature("Fighter", hp=1, temp_hp=1), amount="50")
    assert conditions(Played(hurt).target) == {"unconscious"}


@pytest.mark.parametrize(
    ("before", "die", "after", "condition"),
    [
        ((0, 0), 10, [1, 0], set()),
        ((0, 0), 9, [0, 1], set()),
        ((0, 0), 1, [0, 2], set()),
        ((2, 2), 10, [0, 0], {"stable"}),
    ],
)
def test_fif_8_a_death_save_is_made_as_a_turn_starts(before, die, after, condition):
    hero = down(death_successes=before[0], death_failures=before[1])
    hero = Played(attempt(hero, "start_turn"), die).actor
    assert values(hero, "death_successes death_failures") == after
    assert conditions(hero) == {"unconscious", *condition}


def test_fif_8_damage_is_a_failure_a_critical_two_and_two_types_only_one():
    assert Played(attempt(down("stable"), "start_turn")).lines == []
    shot = attempt(creature("Goblin"), "attack", down("stable"), 30, "Shortbow")
    hero = Played(shot, 19, 1).target
    assert (hero.value("death_failures"), conditions(hero)) == (1, {"unconscious"})
    bite = attempt(creature("Hell Hound"), "attack", down())
    assert Played(bite, 19, 19, *[1] * 6).target.value("death_failures") == 2
    crushed = Played(attempt(creature("A"), "take", down(), amount="49")).target
    assert conditions(crushed) == {"dead"}


def test_fif_8_stabilising_clears_the_count():
    aid = attempt(creature("Cleric"), "stabilise", down(death_failures=2))
    assert Played(aid, 2).target.value("death_failures") == 2
    hero = Played(aid, 3).target
    assert (hero.value("death_failures"), "stable" in conditions(hero)) == (0, True)


def test_fif_9_a_creature_can_be_immune_to_any_condition():
    names = [key for key, each in game().system.conditions.items() if each.immune]
    assert len(names) == 14
    for name in names:
        assert creature("B").with_condition(Applied(name)).value(name)
        assert not creature("B", condition_immunities=name).with_condition(Applied(name)).applied
    assert not creature("Skeleton", exhaustion=6).conditions
    claws = attempt(creature("Ghoul"), "attack", creature("B", condition_immunities="Paralyzed"))
    played = Played(claws, 10, 1, 1, 1)
    assert "B cannot be paralyzed, being immune" in played.lines
    assert not played.target.items("saves_to_come")


@pytest.mark.parametrize("level", range(7))
def test_fif_9_six_levels_of_exhaustion(level):
    hero = creature("Fighter", exhaustion=level)
    assert first_dice(attempt(hero, "check")) == (DISADVANTAGE if level >= 1 else ONE_DIE)
    assert hero.value("speed") == [30, 30, 15, 15, 15, 0, 0][level]
    for tried in attempt(hero, "save"), attempt(hero, "attack", creature("B")):
        assert first_dice(tried) == (DISADVANTAGE if level >= 3 else ONE_DIE)
    assert values(hero, "hp max_hp") == [24 if level >= 4 else 49] * 2
    assert hero.out == (level == 6)


def test_fif_9_checks_and_saves_under_conditions():
    for condition in "poisoned", "frightened":
        assert first_dice(attempt(creature("B", condition), "check")) == DISADVANTAGE
    webbed = creature("B", "restrained")
    assert first_dice(attempt(webbed, "save", ability="dexterity")) == DISADVANTAGE
    assert webbed.value("speed") == 0


def test_fif_9_a_save_at_the_end_of_a_turn_ends_a_condition():
    held = Played(attempt(creature("Ghoul"), "attack", creature("B")), 10, 1, 1, 9).target
    still = Played(attempt(held, "end_turn"), 9).actor
    assert conditions(still) == {"paralyzed"}
    free = Played(attempt(still, "end_turn"), 10).actor
    assert (conditions(free), free.items("saves_to_come")) == (set(), [])
    assert Played(attempt(held.without_condition("paralyzed"), "end_turn")).lines == []


def test_fif_10_a_spell_takes_the_lowest_slot_that_is_left_and_grows_with_it():
    def missile(wizard, **params):
        return attempt(wizard, "area", creature("B"), using="Magic Missile", **params)

    for wizard, params, darts, left in (
        (creature("Wizard"), {}, 3, [3, 3, 2]),
        (creature("Wizard", slots_1=0), {}, 4, [0, 2, 2]),
        (creature("Wizard"), {"slot": 3}, 5, [4, 3, 1]),
    ):
        played = Played(missile(wizard, **params), *[2] * darts)
        assert (played.damage, values(played.actor, "slots_1 slots_2 slots_3")) == (3 * darts, left)
    spent = creature("Wizard", slots_1=0, slots_2=0, slots_3=0)
    assert missile(spent).unmet() == ["Wizard has no slot of level 1 left."]
    assert attempt(creature("Wizard"), "area", creature("B"), using="Fireball", slot=2).objections()


@pytest.mark.parametrize(("level", "dice"), [(4, 1), (5, 2), (10, 2), (11, 3), (16, 3), (17, 4)])
def test_fif_10_cantrips_grow(level, dice):
    bolt = attempt(creature("Wizard", level=level, caster_level=level), "attack", creature("B"), 30)
    assert Played(bolt, 15, *[3] * dice).damage == 3 * dice


def test_fif_10_uses_and_recharge():
    fighter = Played(attempt(creature("Fighter", hp=1), "heal", using="Second Wind"), 4).actor
    assert fighter.value("hp") == 10
    assert attempt(fighter, "heal", using="Second Wind").unmet() == ["Second Wind is used up."]
    hound = Played(attempt(creature("Hell Hound"), "area", creature("B")), *[1] * 7).actor
    for die, unmet in (4, ["Fire Breath has not recharged."]), (5, []):
        later = Played(attempt(hound, "start_turn"), die).actor
        assert attempt(later, "area", creature("B")).unmet() == unmet


def test_fif_10_fif_11_one_spell_on_several_is_one_slot_and_one_concentration():
    bless = attempt(creature("Cleric"), "use", creature("B"), 5, "Bless", [creature("C")])
    played = Played(bless)
    assert (played.actor.value("slots_1"), conditions(played.actor)) == (3, {"concentrating"})
    assert [conditions(played.sheets[name]) for name in "BC"] == [{"blessed"}] * 2
    assert Played(attempt(played.target, "save", dc=13), 10, 3).success
    assert Played(attempt(played.target, "attack", creature("A"), **BLOW), 2, 3, 1).success


def test_fif_11_being_incapacitated_ends_concentration_with_no_save():
    claws = attempt(creature("Ghoul"), "attack", creature("B", "concentrating"))
    assert conditions(Played(claws, 10, 1, 1, 9, 20).target) == {"paralyzed"}
    felled = attempt(creature("A"), "take", creature("Wizard", "concentrating"), amount="32")
    assert conditions(Played(felled).target) == {"unconscious"}


def test_fif_14_regeneration_misses_a_turn_after_fire():
    troll = creature("Troll", hp=50)
    assert Played(attempt(troll, "start_turn")).actor.value("hp") == 60
    troll = Played(attempt(creature("A"), "take", troll, amount="5", type="fire")).target
    for hp in 45, 55:
        troll = Played(attempt(troll, "start_turn")).actor
        assert troll.value("hp") == hp


def test_a_champion_s_19_is_critical_and_a_zombie_may_not_fall():
    assert Played(attempt(creature("Fighter"), "attack", creature("B")), 19, 1, 2).damage == 7
    blow = attempt(creature("Fighter"), "attack", creature("Zombie", hp=3))  # 6 damage: DC 11
    assert [Played(blow, 10, 2, save).target.value("hp") for save in (8, 7)] == [1, 0]
    assert Played(blow, 20, 1, 1).target.out


def test_a_sneak_attack_needs_advantage_and_a_fitting_weapon():
    prone = creature("B", "prone")
    assert Played(attempt(creature("Rogue"), "attack", creature("B")), 10, 1).damage == 5
    assert Played(attempt(creature("Rogue"), "attack", prone), 10, 10, 1, 2, 2, 2).damage == 11
    clubber = creature("Rogue", powers=["Mace"], strength=10)
    assert Played(attempt(clubber, "attack", prone), 10, 10, 1).damage == 1


def test_the_house_rules_of_2024():
    weary = creature("Fighter", exhaustion=3, rules=["even_exhaustion"])
    assert values(weary, "speed max_hp") == [15, 49]
    save = attempt(weary, "save", ability="strength", dc=11)  # +7, less 6
    assert Played(save, 10).success and not Played(save, 9).success
    cast = (creature(name, rules=["grapple_saves"]) for name in ("Fighter", "Goblin"))
    grapple = attempt(next(cast), "grapple", next(cast))  # DC 15 against Dexterity +2
    assert Played(grapple, 12).success and not Played(grapple, 13).success
    cleric = creature("Cleric", hp=1, rules=["strong_healing"])
    assert Played(attempt(cleric, "heal", using="Cure Wounds"), 1, 2).actor.value("hp") == 11


def test_the_players_read_no_number_of_a_monster_s():
    dragon = creature("Adult Red Dragon", hp=201)
    tries = [
        (attempt(dragon, "attack", creature("Fighter"), using="Bite"), [9, 3, 3, 3, 3]),
        (attempt(dragon, "area", creature("Rogue"), using="Wing Attack"), [3, 3, 3]),
        (attempt(creature("Fighter"), "attack", dragon), [16, 3]),
        (attempt(creature("Cleric"), "area", dragon, using="Sacred Flame"), [3, 3, 3]),
    ]
    for tried, faces in tries:
        told = set(re.findall(r"(?<![d\d])\d+", " ".join(Played(tried, *faces).public)))
        secrets = {"14", "23", "8", "22", "19", "201", "194", "195"} - {"23" * tried.actor.who.hero}
        # The 14 damage of the wings is what they did, and no bonus.
        assert not told & secrets - {"14" * (tried.params.get("with") == "Wing Attack")}, told


def test_every_preset_and_ready_made_can_be_played():
    presets = [each["name"] for each in game().system.fields["powers"].presets]
    caster = creature("Mage", powers=presets, legendary_actions=3)
    actions = {"attack": "attack", "save": "area", "heal": "heal", "other": "use"}
    for actor in caster, *(creature(each.name) for each in game().system.ready_made):
        assert actor.problems() == []
        for power in actor.items("powers"):
            target = creature("B", creature_type="undead, humanoid", hp=50)
            action = "area" if power.value("only_stays") else actions[power.value("kind")]
            tried = attempt(actor, action, target, 0, power.name)
            assert tried.unmet() == [], power.name
            damage = resolve(tried, Cup(lambda faces: faces[-1] if len(faces) < 20 else 2))
            assert damage.outcome.damage >= 0
