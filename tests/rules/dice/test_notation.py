from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.describe import read_aloud
from rules.dice.nodes import DiceError
from rules.dice.odds import exact_distribution
from rules.dice.prepare import prepare
from rules.dice.real_dice import TypedFaces
from rules.dice.roll import roll
from rules.dice.work import TooLarge, Work
from tests.helpers import ava


def rolled(text, faces="", sheet=None):
    source = TypedFaces(faces)
    result = roll(prepare(text, sheet), source)
    assert not source.left
    return result


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("1d20+-5", "12", 7),
        ("2d6-1", "4 3", 6),
        ("2d20kh1 + 5", "3 17", 22),
        ("0d6", "", 0),
        ("1d20+5>=6", "9", 1),
        ("d%", "00 1", 1),
        ("d%", "00 0", 100),
        ("4dF", "+ - 0 +", 1),
        (" 2 D 6 K H 1 ", "2 5", 5),
        ("/r 2d6 × 3 − 1 – 1", "1 2", 7),
        ("/ROLL d6", "4", 4),
        ("/rd6", "4", 4),
        ("2d6[fire] + 1 [x×y]", "1 2", 4),
        ("d6/4", "6", Fraction(3, 2)),
        ("1/3+1/3+1/3", "", 1),
        ("0.1+0.2", "", Fraction(3, 10)),
        ("2+3*4-6/2", "", 11),
        ("8/2/2 - 1 - 1", "", 0),
        ("--d6", "3", 3),
        ("-d6*2", "3", -6),
        ("floor(7/2) + ceil(7/2)", "", 7),
        ("round(5/2)", "", 3),
        ("round(-5/2)", "", -2),
        ("ABS(d4-d8)", "1 7", 6),
        ("min(d6, d8, 3) + max(1, 2)", "5 8", 5),
        ("(d4)d6", "2 3 4", 7),
        ("d(2*3)", "6", 6),
        ("4d6k3", "6 5 4 2", 15),
        ("4d6d", "6 5 4 2", 15),
        ("4d6 d1 — 1", "6 5 4 2", 14),
        ("4d6d2", "6 5 4 2", 11),
        ("4d6dh", "6 5 4 2", 11),
        ("4d6kl", "6 5 4 2", 2),
        ("2d6kh5", "1 2", 3),
        ("2d6dl5", "1 2", 0),
        ("5d6dh1dl1", "1 2 3 4 6", 9),
        ("{2d6,1d12}kh1", "3 4 6", 7),
        ("{d6,d8,5}", "1 2", 8),
        ("{d6,d8,d10}cs>4", "5 4 9", 2),
        ("2d6!", "6 2 6 1", 15),
        ("2d6!kh1", "6 2 3", 6),
        ("2d6!!kh1", "6 2 3", 9),
        ("2d6kh1!", "6 6 3", 9),
        ("d6!p", "6 6 1", 11),
        ("d6!>4", "5 6 4", 15),
        ("d6!5", "5 6", 11),
        ("d6!=5", "5 6", 11),
        ("d6!-1", "6 1", 6),
        ("d6r", "1 1 4", 4),
        ("d6ro", "1 1", 1),
        ("d6r<3", "2 1 3", 3),
        ("d6r1r2", "2 1 2 5", 5),
        ("d6r1!", "1 6 1", 7),
        ("d6!r1", "6 1 6", 12),
        ("dFr=-1", "- 0", 0),
        ("3d10>=8", "8 7 10", 2),
        ("3d10>8", "8 7 10", 1),
        ("3d10<8", "8 7 10", 1),
        ("3d10 [pool] >= 8", "8 7 10", 2),
        ("(3d6)>=10", "3 3 4", 1),
        ("3d6+0>10", "3 3 4", 0),
        ("d20+5>=15", "9", 0),
        ("2d10!>=8", "8 1 2", 11),
        ("2d10!cs>=8", "10 3 8", 2),
        ("3d10cs>=8>=2", "8 9 1", 1),
        ("3d6>d4", "1 3 5 2", 2),
    ],
)
def test_totals(text, faces, total):
    assert rolled(text, faces).total == total


def test_dropped_rerolled_and_exploded_dice_are_marked():
    result = rolled("3d6r1!kh2", "1 6 2 4 3")
    marks = [(die.face, die.kept, die.exploded) for die in result.dice]
    assert marks == [
        (1, False, False),
        (6, True, True),
        (2, False, False),
        (4, True, False),
        (3, False, False),
    ]
    assert result.working == "3d6r=1!kh2 [(1), 6!, (2), 4, (3)] = 10"


def test_fields_come_from_the_sheet_under_their_labels():
    result = rolled("(1+@level)d6 + @Attack", "1 2 3", ava(level=2, attack=-2))
    assert (result.total, result.working) == (4, "3d6 [1, 2, 3] − 2 Attack = 4")


@pytest.mark.parametrize(
    ("text", "at", "says"),
    [
        ("", 0, "Type some dice"),
        ("2d", 2, "how many sides"),
        ("2d+3", 2, "how many sides"),
        ("2d6+", 3, "after +"),
        ("2d6 3", 4, "sign is missing"),
        ("2d6**3", 4, "must come before *"),
        ("(2d6+3", 0, "add )"),
        ("2d6+3)", 5, "closes nothing"),
        ("2d6 [fire", 4, "add ]"),
        ("4d6 d6", 4, "put + here"),
        ("d20=>15", 3, ">="),
        ("[[1d20+5]]", 0, "double brackets"),
        ("d20 adv", 4, "2d20kh1"),
        ("4d6 drop lowest", 4, "4d6dl1"),
        ("d00", 0, "d%"),
        ("/gmroll d20", 0, "secret roll"),
        ("10d10>=8f1", 8, "Failures"),
        ("{d6+d8}kh1", None, "4d6kh3"),
        ("2d6x10", 3, "Write *"),
        ("d6+1,5", 4, "1.5"),
        ("flor(d6/2)", 0, "Did you mean floor?"),
        ("d20+attack", 4, "@attack"),
        ("/r d20+@atack", 7, "Did you mean @attack?"),
        ("floor(1,2)", 0, "takes 1 value"),
        ("5d10cs", 6, "cs>=8"),
        ("d0", 0, "0 sides"),
        ("(3/2)d6", 5, "1.5 dice"),
        ("(d4-2)d6", 6, "-1 dice"),
        ("d1!", 0, "never end"),
        ("d2r=1r=2", 0, "never end"),
        ("d6!>0", 0, "never end"),
        ("d(d2)!", 0, "never end"),
        ("1/0", 1, "divides by zero"),
        ("6/(d2-1)", 1, "could divide by zero"),
        ("10001d6", 5, "10,000"),
        ("6000d6+6000d6", 11, "10,000"),
        ("999999999d999999999", 9, "10,000"),
        ("(9999d9999)d6", 11, "10,000"),
        ("d1000001", 0, "1,000,000"),
        ("d1000000!>1", 0, "too long"),
        ("1+" * 1000 + "1", 2000, "2,000 characters"),
        ("(" * 51 + "1" + ")" * 51, 50, "50 deep"),
        ("9" * 40, 0, "too many digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_points_at_its_cause(text, at, says):
    with pytest.raises(DiceError) as caught:
        prepare(text, ava())
    assert says in str(caught.value)
    assert caught.value.at == at


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("10000d1000000", 10_000),
        ("1+" * 999 + "1", 1000),
        ("-" * 1998 + "1", 1),
        ("(" * 50 + "d6" + ")" * 50, 1),
        ("(-" * 50 + "d6" + "[x]*1+0)" * 50, 1),
        ("(" * 50 + "1" + ")d1" * 50, 1),
        ("{" * 50 + "d6" + "}k" * 50, 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_roll_at_the_limits_works(text, total):
    tree = prepare(text)
    assert roll(tree, lambda faces: 1).total == total
    assert read_aloud(tree)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6kh3", "Four d6, keep the highest three"),
        ("2d6+3", "Two d6 plus 3"),
        ("10d10>=8", "Ten d10, count the dice that show 8 or more"),
        ("(3d6)>10", "Three d6: 1 if the total is over 10, else 0"),
        ("5d10!>=8", "Five d10, roll an extra die for each die showing 8 or more"),
        (
            "5d10!cs>=8",
            "Five d10, roll an extra die for each 10, then count the dice that show 8 or more",
        ),
        ("d6ro<3", "One d6, reroll each die showing under 3 once"),
        ("2d20kl-1", "(two d20, keep the lowest) minus 1"),
        ("{2d6,d12}k", "The totals of two d6 and one d12, keep the highest"),
    ],
)
def test_the_reading_says_how_it_was_understood(text, words):
    assert read_aloud(prepare(text)) == words


PIECES = [
    *"d(){},+-*/!<>=%Fkrp.[]'@ 0126",
    "kh",
    "dl",
    "ro",
    "cs",
    "min(",
    "floor(",
    "if(",
    "sum(",
    "@level",
]
PIECES += [
    "@notes",
    "@abilities",
    "@rule",
    "d6",
    "2d4",
    " and ",
    "not ",
    "field(",
    "count(",
    "'x'",
    "1/2",
]


@settings(max_examples=1500)
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=9).map("".join)))
def test_any_text_rolls_or_is_refused_in_words(text):
    try:
        tree = prepare(text, ava())
        total = roll(tree, Random(1).choice).total
        odds = exact_distribution(tree, Work(20_000))
    except DiceError as error:
        assert str(error).endswith((".", "?"))
        assert error.at is None or 0 <= error.at <= len(text)
    except TooLarge:
        assert read_aloud(tree)
    else:
        assert read_aloud(tree)
        assert odds.chances.sum() == pytest.approx(1)
        assert total >= odds.values[0] or "!" in text
