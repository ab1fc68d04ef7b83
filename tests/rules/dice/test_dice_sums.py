"""Adding and doubling dice that are not yet rolled."""

import pytest
from pytest import approx

from rules.dice.dice_sums import added_dice, doubled_dice
from rules.dice.nodes import DiceError
from rules.dice.odds import total_chances
from rules.dice.prepare import prepare

ROLLS = [
    "1d8+3",
    "d6",
    "7",
    "2d6 − 1 + D4",
    "d4-d4",
    "4d6kh3+2",
    "(d4+1)*2",
    "-1",
    "3 + 2d4 [fire]",
]


def chances(text):
    return approx(dict(total_chances(prepare(text))))


@pytest.mark.parametrize(
    ("dice", "twice"),
    [
        ("1d8+3", "2d8+3"),
        ("3 + d8 + 2d6", "2d8+4d6+3"),
        ("d4 − 1", "2d4-1"),
        ("1", "1"),
        ("0", "0"),
        ("2d6r1 + 4", "2d6r1+2d6r1+4"),
        ("d6 + floor(7 / 2)", "2d6+floor(7 / 2)"),
    ],
)
def test_doubling_leaves_the_numbers_alone(dice, twice):
    assert doubled_dice(dice) == twice


@pytest.mark.parametrize("dice", ROLLS)
def test_a_sum_has_the_odds_of_its_parts_in_brackets(dice):
    for more in ROLLS:
        summed = dict(total_chances(prepare(added_dice(dice, more, 2))))
        assert summed == chances(f"({dice}) + ({more}) + ({more})")


def test_like_dice_are_put_together():
    assert added_dice("3d4+3", "1d4+1", 2) == "5d4+5"
    assert added_dice("1d8+1", "-1", 1) == "1d8"
    assert added_dice("0", "0", 3) == "0"
    with pytest.raises(DiceError, match="100 times at most"):
        added_dice("d6", "d6!", 10**9)
