import pytest

from rules.dice.nodes import DiceError
from rules.dice.prepare import prepare
from rules.dice.real_dice import MoreDice, read_typed


@pytest.mark.parametrize(
    ("text", "typed", "total"),
    [
        ("3d6", "6, 1, 3", 10),
        ("3d6", " 6 1;3 ", 10),
        ("3d6", "6+1+3", 10),
        ("3d6+2", "10", 12),
        ("3d6+2", "= 12", 12),
        ("d6+d8", "=9", 9),
        ("d6+d8+1", "9", 10),
        ("d20-5", "=−3", -3),
        ("2d20kh1+5", "17", 22),
        ("d6!", "8", 8),
        ("d6!", "6 2", 8),
        ("d%", "00 1", 1),
        ("d%", "00 0", 100),
        ("d%", "00", 100),
        ("d%", "40 7", 47),
        ("d%", "07", 7),
        ("2d%", "40 7", 47),
        ("d10", "0", 10),
        ("4dF", "+ + - 0", 1),
        ("4dF", "++-0", 1),
        ("4dF", "-2", -2),
        ("d100<=65", "HIT", 1),
        ("d100<=65", "miss", 0),
        ("d20+5>=15", "=15", 1),
        ("(3d6)>=10", "9", 0),
        ("2d20kh>=15", "hit", 1),
        ("10d10>=8", "4", 4),
        ("10d10>=8", "=4", 4),
        ("1d6cs>=5", "=1", 1),
        ("d20+5", "=26", 26),
        ("d20+5>=27", "=28", 1),
        ("2d20kh1>=15", "=14", 0),
        ("2d20kh1>=15", "=15", 1),
        ("15<=d20+5", "=14", 0),
    ],
)
def test_typed_answers(text, typed, total):
    assert read_typed(prepare(text), typed).total == total


@pytest.mark.parametrize(
    ("text", "typed", "says"),
    [
        ("d6", "7", "A d6 cannot show 7"),
        ("3d6", "6 1 7", "A d6 cannot show 7"),
        ("3d6", "19", "cannot come to 19"),
        ("d20+5", "=12.5", "cannot come to 12.5"),
        ("d20+5", "=99999999", "cannot come to 99999999"),
        ("d20+3", "23", "For the total, type =23"),
        ("d20", "4 5", "Too many dice"),
        ("d20", "x", "cannot show x"),
        ("d20", "hit", "needs a number"),
        ("d20", "=", "as a number"),
    ],
)
def test_what_the_dice_cannot_give_is_refused(text, typed, says):
    with pytest.raises(DiceError, match=says):
        read_typed(prepare(text), typed)


@pytest.mark.parametrize(
    ("text", "typed"), [("3d6", "6 1"), ("d6!", "6"), ("d6r", "1"), ("3d6", "2")]
)
def test_an_unfinished_answer_asks_for_more(text, typed):
    with pytest.raises(MoreDice):
        read_typed(prepare(text), typed)
