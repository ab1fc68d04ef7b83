"""The slips of someone who does not program: each is told, on its line, with the cure."""

import subprocess
import sys

import pytest

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.loading.known_names import near_miss
from rules.loading.system_files import read_system, shipped_ids, system_text
from rules.loading.trial_run import mistakes_and_warnings_in
from tests.rules.games import hero, monster, roll, small_game

MOOR = """
id = "moor"
name = "Moor"
damage = "suffer"
sheet = [{ fields = ["hp", "max_hp", "grit", "arms"] }, { style = "actions", group = "camp" }]
tables.ranks.rows = [
    { upto = 2, name = "Green", bonus = 0 },
    { upto = 4, name = "Blooded", bonus = 1 },
    { name = "Veteran", bonus = 2 },
]
conditions.dazed = { label = "Dazed", icon = "flash", acts = false }

[fields]
hp = { label = "Health", start = "@max_hp" }
max_hp = { label = "Most health", default = 9 }
grit = { label = "Grit", default = 2 }
edge = { label = "Edge", formula = "lookup(@table.ranks, @grit, 'bonus')" }
armed = { label = "Armed", formula = "has(@arms, 'Sword') + count(only(@arms, 'kind', 'blunt'))" }

[fields.arms]
label = "Arms"
type = "list"
presets = [{ name = "Sword", die = "d8" }, { name = "Short bow", die = "d6" }]
fields.name = { label = "Name", type = "text" }
fields.die = { label = "Die", type = "dice", default = "d4" }
fields.kind = { label = "Kind", type = "choice", choices = ["sharp", "blunt"] }

[actions.suffer]
label = "Suffer"
params.amount = { label = "Amount" }
params.kind = { label = "Kind", type = "choice", choices = ["plain", "fire"] }
steps = [{ do = "change", field = "hp", to = "@actor.hp - @amount" }]

[actions.dodge]
label = "Dodge"
success = "@clear"
steps = [{ do = "roll", name = "clear", dice = "d6 + field(@actor, 'grit') >= 6" }]

[actions.strike]
label = "Strike"
target = "required"
params.arm = { label = "Arm", type = "item", of = "arms" }
steps = [
    { do = "run", name = "dodged", action = "dodge", who = "target" },
    { do = "roll", name = "blow", faces = "faces", dice = "explode(@arm.die)" },
    { do = "say", when = "@dodged.success", text = "{@target} ducks {@blow - 1}" },
    { do = "run", action = "suffer", who = "target", with = { amount = "@blow", kind = "'fire'" } },
    { do = "condition", when = "count(@faces, 1) > 0", who = "target", name = "dazed" },
    { do = "change", who = "target", field = "grit", to = "@target.grit - max(@faces)" },
]

[actions.forage]
label = "Forage"
group = "camp"
steps = [
    { do = "repeat", times = 2, as = "day", until = "@finds", steps = [
        { do = "roll", name = "luck", dice = "d6 >= 5" },
    ], totals = { finds = "@luck" } },
    { do = "add", when = "@finds > 0", to = "arms", item = "'Short bow'" },
    { do = "spawn", monster = "Reiver" },
]

[[ready_made]]
name = "Reiver"
role = "monster"
values = { arms = [{ name = "Sword" }] }
"""
HURT = '"run", action = "suffer", who = "target", with = { amount = "@blow", kind = "\'fire\'" }'


def found_after(right, wrong):
    """All that is found once a slip is made, after checking that it is on the slip's line."""
    assert right in MOOR
    found = mistakes_and_warnings_in(MOOR.replace(right, wrong, 1))
    assert {each.line for each in found} == {MOOR[: MOOR.index(right)].count("\n") + 1}
    return found


@pytest.mark.parametrize(
    "text", [MOOR, *map(system_text, shipped_ids())], ids=["moor", *shipped_ids()]
)
def test_a_sound_game_has_no_warnings(text):
    assert mistakes_and_warnings_in(text) == []


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ('[{ name = "Sword" }]', '[{ name = "Sowrd" }]', "Did you mean Sword?"),
        ('[{ name = "Sword" }]', '[{ name = "Shortbow" }]', "Did you mean Short bow?"),
        ("'bonus'", "'bonsu'", "Did you mean bonus?"),
        ("'kind'", "'knd'", "Did you mean kind?"),
        ("'grit'", "'Grit'", "Did you mean grit?"),
        ('"flash"', '"flassh"', "Did you mean flash?"),
        ("max(@faces)", "max(@blow)", 'faces = "faces", and write max(@faces)'),
        ("count(@faces, 1)", "count(@blow = 1)", "write count(@faces, 6)"),
        ("count(@faces, 1)", "count(@faces = 1)", "count(@faces, 1)"),
        ("explode(@arm.die)", "@arm.die!!", "explode(@arm.die)"),
        ("explode(@arm.die)", "explde(@arm.die)", "Did you mean explode?"),
        ("@finds > 0", "@shared.food", "no shared sheet"),
        ('"add", when', '"add", who = "shared", when', "no shared sheet"),
        ("@finds > 0", "@door.open", "at_door = true"),
        ("@finds > 0", "@target.hp", "has no target"),
        ("@grit, ", "@actor.grit, ", "Only an action reads @actor"),
        ('"dodge", who = "target"', '"dodge", who = "@target"', "without its @"),
        ("\"'fire'\"", '"fire"', "write \"'fire'\""),
        ('amount = "@blow"', 'amount = "@blow +"', "Add a number"),
        ('as = "day"', 'as = "day", untill = "1"', "Did you mean until?"),
    ],
)
def test_a_slip_is_a_mistake(right, wrong, says):
    (mistake,) = found_after(right, wrong)
    assert says in mistake.cause
    assert not mistake.is_warning


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ('[{ name = "Sword" }]', '[{ name = "Swords", kind = "blunt" }]', "Did you mean Sword?"),
        ("max_hp = {", 'luck = { label = "Luck" }\nmax_hp = {', "is on no sheet"),
        ('label = "Arms"', 'shelf = "dei"\nlabel = "Arms"', "no item field “dei”"),
        ('who = "target", field = "grit"', 'field = "grit"', 'Is who = "target" missing?'),
        ('who = "target", name = "dazed"', 'name = "dazed"', 'Is who = "target" missing?'),
        ('"suffer", who = "target"', '"suffer"', 'Is who = "target" missing?'),
        (HURT, '"change", who = "target", field = "hp", to = "@target.hp - @blow"', "“Suffer”"),
        ('amount = "@blow", ', "", "no amount"),
        ("'fire'", "'frie'", "plain or fire"),
        ('"@dodged.success"', '"@dodged"', "@dodged.success?"),
        ('"@dodged.success"', '"not @dodged"', "@dodged.success?"),
        ("@finds > 0", "@luck", "among its totals"),
        ("@finds > 0", "@day", "always 0"),
        ('until = "@finds"', 'until = "@luck"', "always 0"),
        ("d6 >= 5", "d6 + @finds >= 5", "always 0"),
        ("{@target} ducks", "{target} ducks", "write {@target}"),
        ("{@target} ducks", "{tagret} ducks", "write {@target}"),
        ("{@target} ducks", "@target ducks", "both braces"),
        ("{@target} ducks", "{@target ducks}", "no formula"),
        ("{@blow - 1}", "{flor(@blow)}", "Did you mean floor?"),
        ("{@blow - 1}", "{@blow + d4}", "cannot roll dice"),
        ("'Sword')", "'Swrod')", "Did you mean Sword?"),
        ("'blunt'", "'blnt'", "Did you mean blunt?"),
        ("'Short bow'", "'Shrot bow'", "Did you mean Short bow?"),
        ('monster = "Reiver"', 'monster = "Riever"', "Did you mean Reiver?"),
        ("bonus = 2", "bonsu = 2", "Did you mean bonus?"),
        ('group = "camp" }', 'group = "capm" }', "Did you mean camp?"),
    ],
)
def test_a_slip_that_can_be_meant_is_a_warning(right, wrong, says):
    (warning,) = found_after(right, wrong)
    assert says in warning.cause
    assert warning.is_warning


@pytest.mark.parametrize(
    ("usual", "meant"),
    [
        ('[{ name = "Sword" }]', '[{ name = "Swords", die = "2d6" }]'),
        ('[{ name = "Sword" }]', '[{ name = "Pike" }]'),
        ("max_hp = {", 'luck = { label = "Luck", quiet = true }\nmax_hp = {'),
        ('who = "target", name = "dazed"', 'who = "actor", name = "dazed"'),
        ("{@target} ducks", "{sic} me@home ducks"),
    ],
)
def test_what_is_plainly_meant_passes(usual, meant):
    assert mistakes_and_warnings_in(MOOR.replace(usual, meant, 1)) == []


@pytest.mark.parametrize("name", ["Longsword", "Sword +1", "Long bow", "Arrow 2", "Short sword"])
def test_a_new_item_is_no_near_miss(name):
    assert near_miss(name, ["Sword", "Short bow", "Arrow 1"]) == ""


def test_a_slip_that_played_before_still_loads():
    text = MOOR.replace('"flash"', '"flassh"').replace("max(@faces)", "max(@blow)")
    assert read_system(text).name == "Moor"


@pytest.mark.parametrize(
    ("name", "steps", "says"),
    [
        ("harm", ['do = "change", who = "target", field = "hp", to = "@target.hp - @harm"'], "lab"),
        ("damage", [], "no step takes it"),
    ],
)
def test_an_attack_with_no_damage(name, steps, says):
    (warning,) = mistakes_and_warnings_in(small_game(roll(name, "d6"), *steps))
    assert says in warning.cause
    assert warning.is_warning


def test_icons_are_checked_without_qt():
    code = (
        "import sys; from rules.loading.icons import icon_names;"
        "print('coffin' in icon_names(), {'qtawesome', 'PySide6'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True set()\n"


def repeated(times, step):
    return f'do = "repeat", times = {times}, steps = [{{ {step} }}]'


@pytest.mark.parametrize(
    ("step", "says"),
    [
        (repeated(200, repeated(200, 'do = "let", name = "a", value = "1"')), "20,000 steps"),
        (repeated(200, roll("a", "10000d6")), "20,000 steps"),
        (
            repeated(200, 'do = "change", field = "skill", to = "@actor.skill + @actor.skill"'),
            "too many digits",
        ),
    ],
    ids=["rounds", "dice", "digits"],
)
def test_a_loop_has_bounds(step, says):
    text = small_game(step)
    with pytest.raises(Refusal, match=says):
        Cup().play(Attempt("act", hero(text), monster(text)).play())


def test_a_choice_among_nothing_is_not_asked():
    text = small_game('do = "choose", name = "who", of = "@others"', keys='success = "not @who"')
    attempt = Attempt("act", hero(text), monster(text))
    assert Cup(asks_choices=True).play(attempt.play()).success
    assert action_odds(attempt).success == 1


@pytest.mark.parametrize(("roll", "warned"), [("2d6 >= 7", 1), ("(2d6) >= 7", 0), ("2d6 >= 6", 0)])
def test_a_sum_that_is_tested_die_by_die(roll, warned):
    step = f'{{ do = "roll", name = "passed", dice = "{roll}" }}'
    found = mistakes_and_warnings_in(f'{MOOR}\n[actions.try]\nlabel = "Try"\nsteps = [{step}]')
    assert ["write (2d6) in brackets" in str(each) for each in found] == [True] * warned
