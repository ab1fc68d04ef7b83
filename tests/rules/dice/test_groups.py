"""Braces around one roll choose among its dice."""

import pytest

from rules.dice.describe import read_aloud
from rules.dice.nodes import DiceError
from rules.dice.odds import distribution
from rules.dice.prepare import prepare
from rules.dice.real_dice import read_typed
from rules.dice.values import Named


@pytest.mark.parametrize(
    ("text", "plain", "faces", "total"),
    [
        ("{2d20}kh1", "2d20kh1", "4 17", 17),
        ("{2d20}kl1+5", "2d20kl1+5", "4 17", 9),
        ("{2d20+5}kh1", "2d20kh1+5", "4 17", 22),
        ("{(2d20)}dh1", "2d20dh1", "4 17", 4),
        ("{4d6}kh3", "4d6kh3", "1 2 3 4", 9),
        ("{d6!}kh1", "d6!kh1", "6 2", 6),
        ("{3d6}cs>=5", "3d6cs>=5", "5 6 1", 2),
        ("{{d6, d8}}kh1", "{d6, d8}kh1", "5 7", 7),
        ("{@pair}kh1", "2d20kh1", "4 17", 17),
    ],
)
def test_it_is_rolled_weighed_and_read_as_the_plain_form(text, plain, faces, total):
    dice = prepare(text, Named({"pair": "2d20"}))
    assert read_typed(dice, faces).total == total
    assert list(distribution(dice).items()) == list(distribution(prepare(plain)).items())
    assert read_aloud(dice) == read_aloud(prepare(plain))


@pytest.mark.parametrize(
    ("text", "faces", "total"), [("{d20+5}cs>=15", "10", 1), ("{2d6}", "3 4", 7)]
)
def test_one_die_or_no_modifier_leaves_the_total(text, faces, total):
    assert read_typed(prepare(text), faces).total == total


@pytest.mark.parametrize("text", ["{d6+d8}kh1", "{2d6*2}kl1", "{3d20+5}cs>10", "{3d6cs>4}kh1"])
def test_what_could_be_read_two_ways_is_refused(text):
    with pytest.raises(DiceError, match="not clear"):
        prepare(text)
