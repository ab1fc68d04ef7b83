"""Which actions take a typed number as their amount. All others take it as a die."""

from contextlib import suppress

import pytest

from rules.actions.amount import amount_param
from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.loading.system_files import shipped_ids, system_text
from tests.rules.games import hero, monster, roll, small_game

AMOUNTS = {
    "abde": {
        "afflict": "level",
        "award": "points",
        "begin": "actions",
        "effect": "level",
        "fall": "height",
        "rest": "days",
        "study": "weeks",
        "train": "weeks",
    },
    "ava": {"heal": "amount"},
    "d20": {"heal": "amount"},
    "fifth": {"heal": "amount", "short_rest": "count", "spend_hit_dice": "count"},
    "freeform": {"damage": "amount", "heal": "amount"},
}


@pytest.mark.parametrize("game", shipped_ids())
def test_every_action_of_every_game(game):
    text = system_text(game)
    found = {}
    for key, action in hero(text).game.system.actions.items():
        with suppress(Refusal):  # it needs an item that a new hero lacks
            if action.offered and (amount := amount_param(Attempt(key, hero(text), monster(text)))):
                found[key] = amount
    assert found == AMOUNTS.get(game, {})


@pytest.mark.parametrize(
    ("param", "dice", "amount"),
    [
        ('type = "dice", default = "0"', "max(d8, @extra)", None),
        ('type = "dice", default = "d6"', "max(d8, @extra)", None),
        ('type = "dice", default = "d6"', "@extra + 2", "extra"),
        ("default = 2", "(@extra)d6", "extra"),
        ("default = 2", "d20 + @extra", None),
        ("default = 2", "((@extra)d6) >= 7", None),
    ],
)
def test_a_parameter_is_the_amount_only_if_the_dice_hang_on_it(param, dice, amount):
    text = small_game(roll("damage", dice), keys=f'params.extra = {{ label = "Extra", {param} }}')
    assert amount_param(Attempt("act", hero(text), monster(text))) == amount
