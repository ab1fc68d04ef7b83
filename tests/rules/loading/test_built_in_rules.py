"""A GM's game that starts from a shipped one, and keeps the actions that are Python there."""

import re

import pytest

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import load_system, read_system, shipped_ids, system_text
from rules.sheets.sheet import Identity, Sheet
from vtt.exporters.system_folder import new_system

OWN = system_text("audnd").replace('id = "audnd"', 'id = "mine"')


def punch(text, **house_rules):
    game = make_game(read_system(text), house_rules)
    sheets = (Sheet(game, Identity(n, "AB"[n]), {}) for n in range(2))
    odds = action_odds(Attempt("attack", *sheets, {"weapon": "punch"}))
    return round(odds.success, 6), odds.damage.values[-1]


@pytest.mark.parametrize("game", shipped_ids())
def test_any_shipped_game_can_be_started_from(game, tmp_path):
    copy = load_system(str(new_system(tmp_path / "Mine", game)))
    assert (copy.id, list(copy.actions)) == ("mine", list(load_system(game).actions))


def test_the_built_in_rules_play_by_the_copy_s_numbers():
    assert punch(OWN) == (0.1, 2)
    changed = OWN.replace('"Punch: damage", default = 1', '"Punch: damage", default = 2')
    assert punch(changed, punch_hit=40) == (0.4, 4)  # an unarmed headshot doubles it


def test_steps_take_the_place_of_a_built_in_rule():
    steps = 'steps = [{ do = "result", name = "damage", value = 9 }]'
    assert punch(OWN.replace("[actions.attack]", f"[actions.attack]\n{steps}")) == (1, 9)


def test_what_the_built_in_rules_read_is_still_there_when_it_is_left_out():
    assert punch(re.sub("(?m)^punch_hit = .*$", "", OWN)) == (0.1, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('based_on = "audnd"', "", "The action attack has no steps"),
        ('based_on = "audnd"', 'based_on = "os"', "There is no game “os”"),
        ("\npunch_hit = { ", '\nfist = { was = "punch_hit", ', "need the key punch_hit"),
        ('"Punch: to hit", type = "number"', '"Punch: to hit", type = "text"', "to be number"),
    ],
)
def test_a_change_that_they_could_not_follow_is_a_mistake(old, new, message):
    with pytest.raises(Refusal, match=message):
        read_system(OWN.replace(old, new))
