"""The players are told each outcome, and no number of an enemy's."""

import pytest

from rules.actions.attempt import Attempt
from rules.loading.system_files import system_text
from tests.helpers import tutorial_pieces
from tests.rules.games import (
    D20_TEXTS,
    FIRST_D20,
    gm_lines,
    hero,
    monster,
    public_lines,
    result,
    roll,
    say,
    small_game,
)

each_d20 = pytest.mark.parametrize("text", D20_TEXTS.values(), ids=D20_TEXTS)


@each_d20
def test_a_monsters_attack_is_told_without_its_total(text):
    attack = Attempt("attack", monster(text, strength=12, weapons=["Sword"]), hero(text))
    assert public_lines(attack, 3) == ["Ogre rolls 3", "Misses"]
    assert public_lines(attack, 13, 4)[:3] == ["Ogre rolls 13", "Ogre rolls 4", "Hits for 5"]
    assert "16 hits for 5" in gm_lines(attack, 13, 4)


@each_d20
def test_a_heros_total_is_told(text):
    assert public_lines(Attempt("attack", hero(text), monster(text)), 3)[-1] == "5 misses"


@each_d20
def test_the_gms_line_has_no_idle_brackets_or_zeros(text):
    save = Attempt("save", monster(text, strength=8))
    roll = "Ogre: d20 [7] − 1 Str bonus = 6 against 12"
    says_outcome = "{@actor} fails" in text
    expected = [roll, "Ogre fails"] if says_outcome else [f"{roll}: fails", "Failure"]
    assert gm_lines(save, 7) == expected


def test_a_save_tells_its_outcome():
    shipped = Attempt("save", monster(system_text("d20")))
    assert shipped.title == "Ogre rolls a save"
    assert public_lines(shipped, 7) == ["Ogre rolls 7", "Ogre fails"]
    copied = Attempt("save", monster(FIRST_D20))
    assert public_lines(copied, 7) == ["Ogre rolls 7", "Failure"]
    assert public_lines(copied, "hit") == ["Success"]


@pytest.mark.parametrize(
    ("game", "action", "answers", "told"),
    [
        ("pool", "attack", ["1 1"], "Miss"),
        ("pool", "attack", ["6 6", "1 1"], "Hit for 4 damage"),
        ("pool", "test", ["1 1"], "Failure"),
        ("freeform", "damage", [4], "4 damage"),
        ("freeform", "heal", [4], "Heals 4"),
        ("abde", "attack", [20, 20], "Ogre fails the Health test"),
        ("abde", "task", [20], "No progress"),
    ],
)
def test_the_shipped_games_tell_what_came_of_a_monsters_roll(game, action, answers, told):
    text = system_text(game)
    assert told in public_lines(Attempt(action, monster(text), hero(text)), *answers)


def test_the_tutorials_strike_tells_a_hit_and_a_miss_once_each():
    text = "\n".join(tutorial_pieces())
    strike = Attempt("strike", monster(text), hero(text))
    assert public_lines(strike, 12) == ["Ogre rolls 12", "Miss"]
    assert public_lines(strike, 1, 2)[2:4] == ["Hit", "2 damage"]


def by_hero(*steps, keys=""):
    text = small_game(*steps, keys=keys)
    return Attempt("act", hero(text), monster(text))


SAVE = roll("save", "d20 + @target.skill >= 15", ', by = "target"')


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ([SAVE], ["Ogre, save: failure"]),
        ([SAVE, say("Flames roar")], ["Flames roar", "Ogre, save: failure"]),
        ([SAVE, say("It burns", ', when = "not @save"')], ["It burns"]),
        ([SAVE, say("Burnt", ', when = "not @save", secret = true')], ["Ogre, save: failure"]),
        (
            [f'do = "repeat", times = "1", totals = {{ saves = "@save" }}, steps = [{{ {SAVE} }}]'],
            ["Ogre, save: failure"],
        ),
    ],
)
def test_a_test_that_no_line_tells_gets_one(steps, told):
    assert public_lines(by_hero(*steps), 2) == ["Ogre rolls 2", *told]


def test_a_targets_save_is_told_apart_from_the_actions_success():
    spell = by_hero(SAVE, keys='success = "not @save"\nsuccess_label = "Held"')
    assert public_lines(spell, 19)[1:] == ["Ogre, save: success", "Held: no"]


def test_a_row_of_degrees_is_told():
    look = 'do = "lookup", name = "grade", table = "grades", dice = "d20", bands = true'
    assert public_lines(by_hero(look), 15)[-1] == "Aria, grade: Fine"


@pytest.mark.parametrize(
    ("line", "public"),
    [
        ("{@total} against {@target.armour}", "17 against ?"),
        ("{@margin} to spare", "To spare"),
        ("{@target} is hit: {@hit}", "Ogre is hit: 1"),
        ("A {@face}, for {@dealt}", "A 10, for 8"),
        ("{@target} has {@target.hp} left", "Ogre has ? left"),
        ("Needs {@needs}", "Needs ?"),
    ],
)
def test_a_line_withholds_only_what_gives_an_enemy_away(line, public):
    attempt = by_hero(
        roll("face", "d20"),
        result("total", "@face + @actor.skill"),
        result("margin", "@total - @target.armour"),
        result("hit", "@margin >= 0"),
        result("dealt", "@margin * 2"),
        'do = "change", who = "target", field = "hp", to = "@target.hp - @dealt"',
        say(line),
        keys='params.needs = { label = "Needs", start = "@target.armour" }',
    )
    assert public_lines(attempt, 10)[-1] == public


def test_a_secret_line_is_only_the_gms():
    attempt = by_hero(say("It is a trap", ", secret = true"))
    assert gm_lines(attempt) == ["It is a trap"]
    assert public_lines(attempt) == []


def test_a_title_and_a_rolls_label_withhold_an_enemys_numbers():
    attempt = by_hero(
        roll("face", "d20", ', label = "against {@target.armour}"'),
        keys='title = "{@actor} ({@actor.skill}) attacks {@target} ({@target.armour})"',
    )
    assert attempt.title == "Aria (7) attacks Ogre (13)"
    assert attempt.public_title == "Aria (7) attacks Ogre (?)"
    assert public_lines(attempt, 4) == ["Aria, against ?: d20 [4]"]


def test_python_rules_withhold_an_enemys_numbers():
    text = system_text("audnd")
    shot = Attempt("attack", hero(text), monster(text, flak_jacket=True), {"weapon": "pistol"})
    assert "Aria hits Ogre for 4" in public_lines(shot, 1, 99)
    text = system_text("biohazard")
    shot = Attempt("shoot", monster(text), hero(text), {"ammo_damage": 4})
    assert "Torso: 10" in public_lines(shot, 1, 20)
    assert public_lines(Attempt("improve", monster(system_text("abde")))) == []
