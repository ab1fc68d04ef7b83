import re
from itertools import product
from math import comb
from random import Random

import pytest
from pytest import approx

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.actions.report import resolve
from rules.editing.draft import Draft
from rules.loading.games import make_game
from rules.loading.system_files import read_system, shipped_ids, system_text
from rules.loading.trial_run import mistakes_in
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import assert_odds_agree_with_rolling, dice, id_of, sheet_of, tutorial_pieces
from ui.system_editor.snippets import SNIPPETS, with_snippet

WATCH = "\n".join(tutorial_pieces())


def attempt(text, action, **params):
    game = make_game(read_system(text))
    actor, target = (Sheet(game, Identity(id_of(name), name), {}) for name in "AB")
    aimed = game.system.actions[action].target == "required"
    return Attempt(action, actor, target if aimed else None, params, distance=1)


def with_action(steps):
    head = '[actions.x]\nlabel = "X"\ntarget = "required"\nsuccess = "@damage > 0"'
    return f"{WATCH}\n{head}\nsteps = [{steps}]"


@pytest.mark.parametrize("game", shipped_ids())
def test_a_shipped_game_has_no_mistakes(game):
    assert mistakes_in(system_text(game)) == []


def test_the_tutorial_works_at_every_stage():
    pieces = tutorial_pieces()
    assert len(pieces) == 5
    for count in range(1, 6):
        assert mistakes_in("\n".join(pieces[:count])) == []
    assert action_odds(attempt(WATCH, "strike")).success == approx(0.5)
    dark = attempt(WATCH, "face_the_dark")
    assert action_odds(dark).bands == approx({"Terror": 3 / 12, "Unease": 4 / 12, "Steady": 5 / 12})
    assert resolve(dark, dice(3)).sheets[id_of("A")].value("brawn") == 4
    assert resolve(dark, dice(4)).sheets[id_of("A")].value("brawn") == 6


@pytest.mark.parametrize("game", shipped_ids())
def test_every_snippet_works_in_each_starting_game(game):
    text = system_text(game)
    for snippet in [*SNIPPETS.values(), SNIPPETS["An attack"]]:
        _, text = with_snippet(Draft(text), snippet)
    assert mistakes_in(text) == []


def test_a_repeat_adds_up_its_tries():
    burst = attempt(
        with_action(
            """{ do = "repeat", times = 9, totals = { damage = "@hit" }, steps = [
            { do = "roll", name = "hit", dice = "d6 >= 5" }] },
            { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" }"""
        ),
        "x",
    )
    odds = action_odds(burst)
    binomial = [comb(9, k) * 2 ** (9 - k) / 3**9 for k in range(10)]
    assert list(odds.damage.chances) == approx(binomial)
    assert odds.kill == approx(sum(binomial[8:]))
    assert_odds_agree_with_rolling(burst, 400)


@pytest.mark.parametrize(
    ("edge", "pick"), [("advantage", max), ("disadvantage", min), ("one_die", lambda a, b: a)]
)
def test_d20_against_counting(edge, pick):
    target = sheet_of("d20", "B", armour_class=15)
    actor = sheet_of("d20", strength=16)
    swing = Attempt("attack", actor, target, {"edge": edge}, distance=1)
    faces = [pick(*pair) for pair in product(range(1, 21), repeat=2)]
    hits = sum(face + 3 + actor.value("training") >= 15 for face in faces)
    assert action_odds(swing).success == approx(hits / 400)
    assert_odds_agree_with_rolling(swing, 400)


def test_d20_rolls_a_critical_twice_and_uses_up_a_shot():
    bow = {"name": "Bow", "dice": "d8", "range": 9, "shots": 3, "ability": "dexterity_bonus"}
    shot = Attempt("attack", sheet_of("d20", weapons=[bow]), sheet_of("d20", "B"), distance=4)
    report = resolve(shot, dice(20, 5, 2))
    assert report.outcome.damage == 7
    assert report.sheets[id_of("A")].items("weapons")[0].value("shots") == 2


def test_a_pool_against_counting():
    blow = Attempt("attack", sheet_of("pool", might=3), sheet_of("pool", "B", agility=2))
    throws = [[face >= 5 for face in each] for each in product(range(1, 7), repeat=5)]
    wins = sum(sum(each[:3]) > sum(each[3:]) for each in throws)
    assert action_odds(blow).success == approx(wins / 6**5)


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ("2 + @brawn", "2 + @brwan", "brawn"),
        ("d6 + @nerve", "d6 + @nerv", "nerve"),
        ("@actor.brawn", "@actor.brown", "brawn"),
        ("@weapon.damage", "@weapon.damge", "damage"),
        ("@rule.fear_rounds", "@rule.fear_round", "fear_rounds"),
        ('table = "dark"', 'table = "drak"', "dark"),
        ('name = "afraid"', 'name = "afriad"', "afraid"),
        ('field = "hp"', 'field = "hpp"', "hp"),
        ('do = "lookup"', 'do = "lokup"', "lookup"),
        ('style = "tiles"', 'style = "tile"', "tiles"),
        ('"not @row.fear"', "\"@row != 'Teror'\"", "Terror"),
        ('when = "@row.fear"', "when = \"@row.name == 'terror'\"", "Terror"),
        ("carried = true", "caried = true", "carried"),
        ('"brawn", "nerve"]', '"brawn", "nerves"]', "nerve"),
    ],
)
def test_a_mistake_has_its_line_and_the_nearest_name(right, wrong, says):
    line = WATCH[: WATCH.index(right)].count("\n") + 1
    (mistake,) = mistakes_in(WATCH.replace(right, wrong, 1))
    assert mistake.line == line
    assert re.search(rf"Did you mean \S*\b{says}\W?\?", mistake.cause)


@pytest.mark.parametrize(
    "text",
    [
        WATCH.replace("2 + @brawn", "2 + @hp"),
        WATCH.replace("2 + @brawn", "__import__('os')"),
        WATCH.replace("2 + @brawn", "(" * 5000 + "1" + ")" * 5000),
        WATCH + "#" * 500_000,
        WATCH + "x = " + "[" * 5000,
        with_action('{ do = "result", name = "damage", value = "1" },' * 201),
        with_action(
            '{ do = "repeat", times = 201, totals = { damage = "@a" },'
            ' steps = [{ do = "roll", name = "a", dice = "d2" }] }'
        ),
    ],
    ids=["circle", "code", "brackets", "size", "depth", "steps", "tries"],
)
def test_what_has_no_bounds_is_a_mistake(text):
    assert mistakes_in(text)


def test_a_damaged_file_gives_mistakes_and_never_a_crash():
    rng, words = Random(1), re.split(r"(\w+)", WATCH)
    found = 0
    for _ in range(300):
        copy = list(words)
        copy[rng.randrange(len(copy))] = rng.choice([*words, "", "-1", "0"])
        found += bool(mistakes_in("".join(copy)))
    assert 150 < found < 300


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ('"Brawn",', '"Brawn,', "quote is not closed"),
        ('"Brawn",', "“Brawn”,", "curly"),
        ('"Brawn",', '"Brawn"', "comma"),
        ('"Brawn",', "Brawn,", "need quotes"),
        ("id = ", "id =\u00a0", "no-break space"),
        ("id = ", "```toml\nid = ", "backticks"),
        ("out = true", "out = True", "small letters"),
        ('"Steady" },\n]', '"Steady" },', "not closed"),
        ('[[sheet]]\nstyle = "actions"', '[sheet]\nstyle = "actions"', "[[ ]]"),
        ("nerve = {", "brawn = {", "already used"),
        ('target = "required"\n', "", "no target"),
    ],
)
def test_a_slip_of_punctuation_is_told_plainly(right, wrong, says):
    assert says in mistakes_in(WATCH.replace(right, wrong, 1))[0].cause


def test_a_row_equals_its_name_and_a_choice_leads_to_a_change_within_limits():
    text = with_action(
        """{ do = "lookup", name = "row", table = "dark", dice = "d20" },
        { do = "choose", when = "@row == \u2018Unease’", name = "cost", options = ["Up", "Down"] },
        { do = "change", when = "@cost = 'Up'", field = "nerve", to = "@actor.nerve + 9" },
        { do = "result", name = "damage", value = "@actor.nerve - 6" }"""
    )
    assert action_odds(attempt(text, "x")).success == approx(4 / 20)
    assert resolve(attempt(text, "x"), dice(10)).sheets[id_of("A")].value("nerve") == 11
    assert "Up or Down" in mistakes_in(text.replace("'Up'", "'Dwon'"))[0].cause
