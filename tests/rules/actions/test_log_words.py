"""The log speaks the game's words, and not the author's formula."""

import pytest

from rules.actions.attempt import Attempt
from rules.dice.prepare import prepare
from rules.dice.real_dice import read_typed
from rules.sheets.values import item_summary
from tests.rules.games import gm_lines, hero, monster, public_lines, result, roll, say, small_game

KIT = """
id = "kit"
name = "Kit"
sheet = [{ fields = ["str", "stance", "gear"] }]
fields.str = { label = "STR", default = 12 }
fields.stance = { label = "Battle stance", type = "choice", choices = ["on_guard", "all_out"] }
conditions.on_guard = { label = "Braced" }

[fields.gear]
label = "Gear"
type = "list"
stacks = "many"
fields.name = { label = "Name", type = "text" }
fields.many = { label = "Number", default = 1 }
fields.lit = { label = "Lit", type = "flag" }

[actions.act]
label = "Act"
title = "{@actor} tries {@kind} with {@stat}"
params.kind = { label = "Kind", type = "choice", choices = ["first_aid"] }
params.stat = { label = "With", type = "choice", choices = ["str"] }
params.torch = { label = "Torch", type = "item", of = "gear" }
steps = [
    { do = "say", text = "Some {@kind}" },
    { do = "change", field = "{@stat}", to = "9" },
    { do = "change", field = "stance", to = "'all_out'" },
    { do = "change", who = "torch", field = "lit", to = "1" },
    { do = "add", to = "gear", item = "'Nail'", values = { many = 6 } },
]
"""


def first_line(*steps, dice):
    text = small_game(*steps)
    return gm_lines(Attempt("act", hero(text), monster(text)), dice)[0].partition(": ")[2]


@pytest.mark.parametrize(
    ("formula", "dice", "told"),
    [
        ("d20 + @actor.skill >= @target.armour", 5, "d20 [5] + 7 Skill = 12 against 13: fails"),
        ("d20 + @modifier >= @target.armour + @modifier", 13, "d20 [13] against 13: succeeds"),
        ("d20 >= @target.armour + 2", 9, "d20 [9] against 15 (13 Armour + 2): fails"),
        ("d20 >= max(10, floor(@actor.skill / 2))", 9, "d20 [9] against 10: fails"),
        ("d20 >= d6 + 1", "9 2", "d20 [9] against d6 [2] + 1 = 3: succeeds"),
        ("2d20kh1 >= 15", "3 16", "2d20kh1 [(3), 16] against 15: succeeds"),
        ("3d6 + 1 >= 12", "=14", "3d6 + 1 = 14 against 12: succeeds"),
        ("d6 + d8 + 1 >= 12", "=5", "d6 + d8 + 1 = 5 against 12: fails"),
        ("d20 + (0) >= @target.armour", "hit", "d20 against 13: hit"),
        ("d20 <= @actor.skill + @modifier", 7, "d20 [7] ≤ 7 Skill: success"),
        ("max(0, (((d6))))", 6, "d6 [6]"),
        ("max(1, d4 - 2)", 1, "d4 [1] − 2, at least 1 = 1"),
        ("min(d6, d8, 4) + 1", "5 6", "(the lower of d6 [5] and d8 [6], at most 4) + 1 = 5"),
        ("((d20)) + (@modifier) + (0)", 4, "d20 [4]"),
        ("d6 - (@actor.skill - 2)", 4, "d6 [4] − (7 Skill − 2) = -1"),
        ("d6 - (@modifier - 2)", 4, "d6 [4] + 2 = 6"),
        ("(d6 + 1) * 2 * 1", 4, "(d6 [4] + 1) × 2 = 10"),
        ("floor(d6 / 2)", 4, "d6 [4] / 2 = 2"),
        ("floor(d6 / 2)", 5, "d6 [5] / 2, rounded down = 2"),
        ("(if(d20 <= @actor.skill, 3, 1))", 3, "d20 [3] ≤ 7 Skill: yes, so 3"),
        ("(@modifier)d6 + d4", 2, "no dice + d4 [2] = 2"),
        ("3d6 >= 5", "1 5 6", "3d6 [1, 5, 6], counting 5 or more = 2"),
    ],
)
def test_a_roll_is_told_without_what_did_nothing(formula, dice, told):
    assert first_line(roll("it", formula), dice=dice) == told


def test_the_tray_keeps_the_formula_that_was_typed():
    assert read_typed(prepare("d20 + 5 >= 15"), "9").working == "d20 [9] + 5 = 14 ≥ 15: failure"


def test_a_result_goes_by_its_label_and_a_let_by_none():
    steps = [
        result("b", "2", ', label = "Cover"'),
        'do = "let", name = "tmp_x", value = "3"',
        roll("it", "d6 + @b + @tmp_x"),
        say("Done"),
    ]
    assert first_line(*steps, dice=1) == "d6 [1] + 2 Cover + 3 = 6"


def test_changes_and_choices_read_as_words():
    attempt = Attempt("act", hero(KIT, gear=["Torch"]))
    assert attempt.title == attempt.public_title == "Aria tries first aid with STR"
    lines = [
        "Some first aid",
        "Aria: STR 12 → 9",
        "Aria: battle stance braced → all out",
        "Aria, Torch: now lit",
        "Aria: now has Nail (6)",
    ]
    assert gm_lines(attempt) == public_lines(attempt) == lines


def test_what_a_monster_gains_is_not_told_to_the_players():
    assert public_lines(Attempt("act", monster(KIT, gear=["Torch"]))) == ["Some first aid"]


HURT = """
[actions.hurt]
label = "Hurt"
params.amount = { label = "Amount" }
steps = [{ do = "change", field = "hp", to = "@actor.hp - @amount" }]
"""
RUN_HURT = 'do = "run", action = "hurt", who = "target", with = { amount = 3 }'


def with_damage_action(*steps, keys=""):
    text = f'damage = "hurt"\n{small_game(*steps, keys=keys)}{HURT}'
    return Attempt("act", hero(text), monster(text))


def test_a_hit_is_told_before_its_damage():
    hit = roll("hit", "d20 + @actor.skill >= 10", ', label = "to hit"')
    attempt = with_damage_action(hit, RUN_HURT, keys='success = "@hit"\nsuccess_label = "Hit"')
    assert gm_lines(attempt, 9)[:3] == [
        "Aria: d20 [9] + 7 Skill = 16 against 10: succeeds",
        "Hit",
        "Ogre takes 3 damage",
    ]


def test_each_save_is_told_before_its_damage():
    save = roll("save", "d20 >= 10", ', by = "target"')
    each = f'do = "each", of = "@targets", as = "target", steps = [{{ {save} }}, {{ {RUN_HURT} }}]'
    told = public_lines(with_damage_action(each), 4)
    assert told[:3] == ["Ogre rolls 4", "Ogre, save: failure", "Ogre takes 3 damage"]


def test_what_the_author_says_after_the_damage_stays_after_it():
    told = gm_lines(with_damage_action(RUN_HURT, say("It reels")))
    assert told[:2] == ["Ogre takes 3 damage", "It reels"]


@pytest.mark.parametrize(("name", "heading"), [("wound", "Aria, wound"), ("skill", "Aria")])
def test_a_roll_has_its_label_unless_a_term_says_the_same(name, heading):
    text = small_game(roll(name, "d6 + @actor.skill"))
    line = gm_lines(Attempt("act", hero(text), monster(text)), 2)[0]
    assert line == f"{heading}: d6 [2] + 7 Skill = 9"


@pytest.mark.parametrize(
    ("summary", "many", "shown"),
    [("", 6, "× 6"), ("", 1, ""), ('summary = [{ text = "{@many} left" }]', 6, "6 left")],
)
def test_a_stack_says_how_many_it_has_once(summary, many, shown):
    keys = f'{summary}\npresets = [{{ name = "Nail", many = {many} }}]'
    sheet = hero(KIT.replace('stacks = "many"', f'stacks = "many"\n{keys}'), gear=["Nail"])
    assert item_summary(sheet.specs["gear"], sheet.value("gear")[0]) == shown


@pytest.mark.parametrize(
    ("dice", "upto", "is_asked"),
    [("d6", 3, False), ("d6 + @modifier", 3, True), ("d6", '"3 + @modifier"', True)],
)
def test_a_modifier_is_asked_for_only_where_it_counts(dice, upto, is_asked):
    text = small_game(f'do = "lookup", name = "row", table = "luck", dice = "{dice}"')
    text += f'[tables.luck]\nrows = [{{ upto = {upto}, name = "Bad" }}, {{ name = "Good" }}]'
    assert ("modifier" in Attempt("act", hero(text), monster(text)).asked_fields) == is_asked
