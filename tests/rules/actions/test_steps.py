"""Each kind of step, played with known dice in a small game of its own."""

import pytest

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import DoorState
from rules.actions.cup import Cup
from rules.actions.happenings import Lure, OpenDoor, SetBarricade, SetSide, Spawn, Wait
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.actions.typed_answers import read_answer
from rules.actions.waiting import Waiting
from rules.dice.real_dice import MoreDice, TypedFaces
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import dice

GAME = """
id = "steps"
name = "Steps"
damage = "take"
sheet = [{ fields = ["hp", "ward", "luck", "gear"] }]

[fields]
hp = { label = "Hit points", default = 20, min = 0 }
max_hp = { label = "Maximum", default = 20 }
ward = { label = "Ward", min = 0 }
luck = { label = "Luck", default = 2, min = 0 }
die = { label = "Die", type = "dice", default = "d4+1" }
foe = { label = "Foe", type = "character" }

[fields.gear]
label = "Gear"
type = "list"
stacks = "count"
presets = [{ name = "Rope", weight = 3 }]
fields.name = { label = "Name", type = "text" }
fields.count = { label = "Count", default = 1 }
fields.weight = { label = "Weight" }

[conditions]
dead = { label = "Dead", when = "@hp <= 0", out = true }

[actions.take]
label = "Take"
params.amount = { label = "Amount" }
params.need = { label = "Need" }
steps = [
    { do = "change", field = "hp", to = "@actor.hp - max(0, @amount - @actor.ward)" },
    { do = "say", when = "@need", text = "Needs {@need}" },
]

[actions.jab]
label = "Jab"
target = "required"
success = "@blow > 1"
success_label = ""
steps = [
    { do = "roll", name = "blow", dice = "d4" },
    { do = "run", action = "take", who = "target", with.amount = "@blow" },
]
"""
GEAR = [{"name": "Torch", "count": 2}, {"name": "Key"}, {"name": "Oil", "count": 3}]


def attempt_of(steps, keys='target = "required"', others=0, actor=(), **more):
    text = f'{GAME}\n[actions.it]\nlabel = "It"\n{keys}\nsteps = [{steps}]'
    game = make_game(read_system(text))
    hero = Sheet(game, Identity(1, "Ann", open=True), {"gear": GEAR, **dict(actor)})
    target, *rest = (
        Sheet(game, Identity(2 + n, f"Orc {n + 1}", hero=False), {"ward": n, "luck": 7})
        for n in range(others + 1)
    )
    return Attempt("it", hero, target, others=tuple(rest), **more)


def play(steps, *faces, **more):
    return resolve(attempt_of(steps, **more), dice(*faces))


def said(report):
    return [line.text for line in report.narrative if line.kind != "roll"]


def told(report):
    return [line.public for line in report.narrative if line.kind != "roll" and line.public]


def gear(report, who=1):
    return [(each.name, each.value("count")) for each in report.sheets[who].items("gear")]


def hit_points(report):
    return [sheet.value("hp") for sheet in report.sheets.values()]


def say(text, more=""):
    return f'{{ do = "say", text = "{text}"{more} }}'


# One action running another


def test_runs_add_up_the_damage_to_the_target_and_name_what_they_came_to():
    steps = (
        '{ do = "run", action = "jab", name = "first" }, { do = "run", action = "jab" },'
        '{ do = "run", action = "jab", who = "target" },'
        + say("{@first.blow} {@first.success} {@first.damage}")
    )
    report = play(steps, 3, 4, 2)
    assert (report.outcome.damage, hit_points(report)) == (7, [18, 13])
    assert said(report) == [
        "Orc 1 takes 3 damage",
        "Orc 1 takes 4 damage",
        "Ann takes 2 damage",
        "3 1 3",
    ]
    assert action_odds(attempt_of(steps)).damage.mean == pytest.approx(5)


@pytest.mark.parametrize(
    ("given", "line"), [("@actor.luck", "Needs 2"), ("@target.luck", "Needs ?")]
)
def test_an_enemy_s_number_stays_secret_in_the_action_that_it_is_given_to(given, line):
    assert told(play(f'{{ do = "run", action = "take", with.need = "{given}" }}')) == [line]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ('{ do = "run", action = "it" }', "for ever: it → it"),
        ('{ do = "run", action = "tike" }', "Did you mean take"),
        ('{ do = "run", action = "take", with.amout = 1 }', "no parameter of take “amout”"),
        ('{ do = "each", of = "@targets", steps = [] }', "“as” is missing"),
        ('{ do = "add", to = "luck", item = "1" }', "no list “luck”"),
        ('{ do = "lookup", name = "row", dice = "d6" }', "needs a “table”"),
        ('{ do = "side", who = "foe", to = "party" }', "no role in this action “foe”"),
    ],
)
def test_a_step_that_cannot_be_played_is_a_mistake(steps, message):
    with pytest.raises(Refusal, match=message):
        attempt_of(steps)


# Loops and areas

BLAST = """
    { do = "change", field = "luck", to = "@actor.luck - 1" },
    { do = "roll", name = "fire", dice = "2d6" },
"""
SAVE = """
    { do = "roll", name = "saved", by = "target", dice = "d6 >= 4" },
    { do = "result", name = "damage", value = "if(@saved, 0, @fire)" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
"""
SAVED = 'target = "required"\nsuccess = "not @saved"'


@pytest.mark.parametrize(
    ("steps", "keys"),
    [
        (
            f'{BLAST} {{ do = "each", of = "@targets", as = "target", steps = [{SAVE}] }}',
            f"{SAVED}\narea.radius = 2",
        ),
        (BLAST + SAVE, SAVED),
    ],
    ids=["with each", "written for one target"],
)
def test_a_blast_is_paid_for_and_rolled_once_and_each_target_saves(steps, keys):
    report = play(steps, 3, 4, 1, 6, 2, keys=keys, others=2)
    assert (hit_points(report), report.sheets[1].value("luck")) == ([20, 13, 20, 13], 1)
    assert (report.outcome.success, report.outcome.damage) == (True, 7)
    assert [line for line in told(report) if "damage" in line] == [
        "Orc 1 takes 7 damage",
        "Orc 3 takes 7 damage",
    ]


def test_without_a_save_each_target_gets_its_own_roll_but_the_cost_is_paid_once():
    steps = """
        { do = "roll", name = "damage", dice = "d6" },
        { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
        { do = "change", field = "luck", to = "@actor.luck - 1" },
    """
    report = play(steps, 2, 5, others=1)
    assert (hit_points(report), report.sheets[1].value("luck")) == ([20, 18, 15], 1)


def test_each_target_has_its_own_distance():
    steps = f'{{ do = "each", of = "@targets", as = "target", steps = [{say("{@length}")}] }}'
    keys = 'target = "required"\narea = {}'
    report = play(steps, keys=keys, others=1, distance=2, distances={3: 4}, span=5)
    assert [line.text for line in report.lines] == ["Orc 1: 10", "Orc 2: 20"]


def test_a_repeat_changes_things_as_it_goes_and_stops_early():
    steps = (
        """{ do = "repeat", times = 9, label = "jab", until = "@target.dead", totals.jabs = 1,
        steps = [{ do = "run", action = "jab" }] },""".replace("\n", " ")
        + say("{@jabs}")
    )
    report = play(steps, 4, 4, 4, 4, 3, 2)
    assert (said(report)[-1], report.outcome.damage) == ("6", 21)
    assert report.narrative[2].text.startswith("Ann, jab 2, blow")


def test_the_total_of_enemies_numbers_is_withheld():
    steps = '{ do = "each", of = "@targets", as = "foe", totals.all = "@foe.luck", steps = [] },'
    report = play(steps + say("Luck {@all}") + "," + say("Luck {@all}", ", whole = true"))
    assert (said(report), told(report)) == (["Luck 7", "Luck 7"], ["Luck ?"])


@pytest.mark.parametrize("text", ["join('x', @target.luck)", "plural(@target.luck, 'pip')", "@it"])
def test_no_text_carries_an_enemy_s_number_out(text):
    steps = """{ do = "let", name = "it", value = "join(@target.luck, '!')" },"""
    assert told(play(steps + say(f"It is {{{text}}}"))) == ["It is ?"]


# Items


def test_an_item_is_added_from_its_preset_and_stacks_with_its_like():
    add = """{ do = "add", to = "gear", item = "'NAME'"MORE },"""
    steps = add.replace("NAME", "rope") * 2 + add.replace("NAME", "Key").replace(
        "MORE", ", values.weight = 1"
    )
    report = play(steps.replace("MORE", ""))
    assert gear(report) == [("Torch", 2), ("Key", 1), ("Oil", 3), ("Rope", 2), ("Key", 1)]
    assert report.sheets[1].items("gear")[3].value("weight") == 3


def test_so_many_are_taken_from_the_top_and_can_be_handed_on():
    report = play(
        '{ do = "remove", name = "taken", item = "@actor.gear", count = 4 },'
        '{ do = "add", who = "target", to = "gear", item = "@taken" }'
    )
    assert (gear(report), gear(report, 2)) == ([("Oil", 2)], [("Torch", 2), ("Key", 1), ("Oil", 1)])


def test_a_found_item_is_followed_when_those_before_it_go():
    report = play(
        """{ do = "find", name = "oil", of = "@actor.gear", where = "@oil.count > 2" },
        { do = "each", of = "@actor.gear", as = "it", where = "@it != 'Oil'", steps = [
            { do = "remove", item = "@it" },
        ] },
        { do = "change", who = "oil", field = "count", to = "@oil.count + 5" },"""
        + say("{@oil} {@oil.count}")
    )
    assert (gear(report), said(report)) == ([("Oil", 8)], ["Oil 8"])


def test_what_is_not_found_is_0_and_takes_no_change():
    report = play(
        '{ do = "find", name = "gem", of = "@target.gear" },'
        '{ do = "change", who = "gem", field = "count", to = 9 },' + say("{@gem.count}")
    )
    assert (said(report), report.outcome.effects) == (["0"], ())


# Other sheets


def test_a_field_names_a_character_whom_later_actions_reach():
    marked = play('{ do = "change", field = "foe", to = "@target" }').sheets
    assert (marked[1].stored["foe"], marked[1].named_characters) == ("2", (2,))
    steps = '{ do = "run", action = "take", who = "actor.foe", with.amount = 3 },'
    alone = attempt_of(steps + say("{@actor.foe} {@actor.foe.hp}"), keys="", actor={"foe": "2"})
    assert Attempt("it", alone.actor).named_characters == [2]
    report = resolve(Attempt("it", alone.actor, linked=(alone.target,)), dice())
    assert (said(report)[-1], told(report)[-1]) == ("Orc 1 17", "Orc 1 ?")
    assert said(resolve(Attempt("it", alone.actor), dice())) == ["0 0"]


# Choices

CHOICE = """{ do = "choose", name = "how", label = "How", WAIT options = [
    { text = "Spend 1 of {@actor.luck}", when = "@actor.luck" }, "Bear it"] },"""


def test_a_choice_has_only_the_options_that_hold_and_one_alone_is_not_asked():
    steps = CHOICE.replace("WAIT", "") + say("{@how}")
    with pytest.raises(Waiting) as waiting:
        resolve(attempt_of(steps), Cup(asks_choices=True))
    assert waiting.value.request.options == ("Spend 1 of 2", "Bear it")
    assert said(resolve(attempt_of(steps, actor={"luck": 0}), Cup(asks_choices=True))) == [
        "Bear it"
    ]


def test_a_choice_that_does_not_wait_can_be_taken_afterwards():
    attempt = attempt_of(CHOICE.replace("WAIT", "wait = false,") + say("{@how}"))
    cup = Cup(asks_choices=True)
    assert said(resolve(attempt, cup)) == ["0"]
    (offer,) = cup.transcript
    taken = Cup(known=[Answer(offer.key, "", offer.options[1], "offer")])
    assert said(resolve(attempt, taken)) == ["Bear it"]


def test_a_choice_among_items_gives_the_item():
    steps = '{ do = "choose", name = "it", of = "@actor.gear" }, { do = "remove", item = "@it" }'
    cup = Cup(known=[Answer("1/it/1", "", "Key", "chosen")])
    assert gear(resolve(attempt_of(steps), cup)) == [("Torch", 2), ("Oil", 3)]


# The world


def test_steps_reach_the_map_and_the_clock():
    steps = """
        { do = "spawn", monster = "Rat", count = "@actor.luck", near = "target", down = 3 },
        { do = "side", who = "target", to = "party" },
        { do = "wait", seconds = "3600 - @clock" },
        { do = "door", barricade = "@door.barricade + 1" },
        { do = "door" },
        { do = "lure", of = "@targets" },
    """
    report = play(steps, clock=600, door=DoorState(barricade=2))
    assert report.happenings == [
        Spawn(2, "Rat", 2, (0, 3)),
        SetSide(2, "party"),
        Wait(3000),
        SetBarricade(1, 3),
        OpenDoor(1),
        Lure(1, (2,)),
    ]


def test_a_name_of_the_action_s_own_hides_one_of_the_table_s():
    keys = 'params.clock = { label = "Clock", default = 4 }'
    steps = '{ do = "let", when = "0", name = "targets", value = 1 },' + say("{@clock} {@targets}")
    assert said(play(steps, keys=keys, clock=99)) == ["4 0"]


# Dice


def test_the_faces_of_a_throw_can_be_read_in_several_ways():
    steps = '{ do = "roll", name = "best", faces = "all", dice = "4d6kh1" },' + say(
        "{@best}: {@all}; {count(@all, 6)} {count(@all, 2, 5)} {min(@all)}"
    )
    assert said(play(steps, 2, 6, 1, 6)) == ["6: 6, 6, 2, 1; 2 1 1"]
    with pytest.raises(Waiting) as waiting:
        resolve(attempt_of(steps), Cup(real=lambda who: True))
    with pytest.raises(Refusal, match="face of each die"):
        read_answer(waiting.value.request, "=6")
    with pytest.raises(MoreDice):
        read_answer(waiting.value.request, "6")


def test_a_field_s_dice_can_explode_and_tell_their_sides():
    steps = '{ do = "roll", name = "it", dice = "explode(@actor.die)" },'
    report = resolve(attempt_of(steps + say("{@it} {sides(@actor.die)}")), Cup(TypedFaces("4 4 2")))
    assert said(report) == ["11 4"]


def test_words_in_braces_that_are_no_formula_stay_as_they_are():
    assert said(play(say("{so} {mail @actor} {@actor.luck * 2}"))) == ["{so} {mail @actor} 4"]
