"""Rolls as people type them in other programs, and as they stand in running text."""

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from rules.dice.describe import read_aloud
from rules.dice.in_text import rolls_in
from rules.dice.nodes import DiceError
from rules.dice.odds import distribution
from rules.dice.parse import parse
from rules.dice.prepare import prepare
from rules.dice.real_dice import read_typed
from rules.dice.typed import read_roll
from tests.helpers import ava


def prepared(text):
    return prepare(read_roll(text).tree, ava(level=2))


@pytest.mark.parametrize(
    ("text", "faces", "total", "label"),
    [
        ("d20+2 Con save", "10", 12, "Con save"),
        ("d20+5 # sneak + 2d6", "10", 15, "sneak + 2d6"),
        ("d20 for Bob's dog", "10", 10, "for Bob's dog"),
        ("d20 [#1] + 1 to hit # again", "10", 11, "to hit again"),
        ("4d6 kh3 Dex", "1 2 3 4", 9, "Dex"),
        ("2d6 damage", "1 2", 3, "damage"),
        ("2d6 rounds", "1 2", 3, "rounds"),
        ("1d4 min", "2", 2, "min"),
        ("d20 magic missile", "2", 2, "magic missile"),
        ("d20+1: two-handed, DC 15", "2", 3, "two-handed, DC 15"),
        ("d20 2nd attack", "2", 2, "2nd attack"),
        ("d20 (keep watch)", "2", 2, "(keep watch)"),
        ("d20+@level Überraschung", "2", 4, "Überraschung"),
        ("3d6 xp", "1 1 1", 3, "xp"),
        ("/roll d20 adventure", "3", 3, "adventure"),
        ("!r 1d20+1", "3", 4, ""),
        ("[[/r 1d6*10]] feet", "3", 30, "feet"),
        ("dice: 2d4", "1 2", 3, ""),
        ("2в6+1", "3 4", 8, ""),
        ("Д20 + 2д4kh1 урон в спину", "9 1 3", 12, "урон в спину"),
        ("к% [к6] # в2", "40", 40, "в2"),
        ("d66", "3 4", 34, ""),
        ("D66+1", "6 1", 62, ""),
        ("d666", "1 2 3", 123, ""),
        ("2d66kh1", "1 6 2 1", 21, ""),
        ("d66>=40", "4 1", 1, ""),
        ("d(66)", "50", 50, ""),
        ("2d6 x 10", "3 4", 70, ""),
        ("1d10X10 gp", "10", 100, "gp"),
        ("2d6 × 1,000", "3 4", 7000, ""),
        ("(d4+1)x@level", "3", 8, ""),
        ("d%x2", "40", 80, ""),
        ("max(1,100) + {d4,200}kh1", "3", 300, ""),
        ("d1,000", "999", 999, ""),
        ("3d6x", "6 1 1 2", 10, ""),
        ("d6x+2 fire", "6 6 1", 15, "fire"),
        ("d6x>=5", "5 6 1", 12, ""),
        ("2d6xkh1", "6 2 3", 6, ""),
        ("d6xo", "6 6", 12, ""),
        ("d6e6", "6 1", 7, ""),
        ("d6rr1", "1 1 3", 3, ""),
        ("d20min10+7", "3", 17, ""),
        ("3d6mi2", "1 1 5", 9, ""),
        ("2d6max4", "6 1", 5, ""),
        ("d20min10>=10", "3", 1, ""),
        ("1d20cs>19+5", "12", 17, ""),
        ("d20cs>19", "12", 0, ""),
        ("d6cs>=5+2", "6", 3, ""),
        ("2d20kh1cs>18cf<2 + 3 axe", "12 4", 15, "axe"),
        ("d20cs>=15", "16", 1, ""),
        ("3d20cs>18+1", "19 20 1", 3, ""),
        ("d6cs>4 + d8cs>4", "5 5", 2, ""),
    ],
)
def test_totals_and_labels(text, faces, total, label):
    typed = read_roll(text)
    assert (read_typed(prepared(text), faces).total, typed.label) == (total, label)
    assert parse(typed.notation, digit_dice=True) == typed.tree


@pytest.mark.parametrize(
    ("text", "at", "says"),
    [
        ("d20+con", 4, "@con"),
        ("2d6 + stength", 6, "@stength"),
        ("/r 2d6 x 1,000 + stength save", 17, "@stength"),
        ("2d6fire", 3, "not dice notation"),
        ("2d6 d8", 4, "put + here"),
        ("2к6 к8", 4, "put + here"),
        ("4в6к1", 3, "no meaning"),
        ("к20 урон к4", 9, "square brackets"),
        ("2d6 3 orcs", 4, "sign is missing"),
        ("2d6 x", 4, "multiply"),
        ("4d6 kj3", 4, "not dice notation"),
        ("d20 attack +5", 10, "square brackets"),
        ("d20 attack + str", 10, "square brackets"),
        ("1d8 slashing 2d6 fire", 13, "square brackets"),
        ("d20 save >= 12", 9, "square brackets"),
        ("d20+5 stealth adv", 14, "2d20kh1"),
        ("d20 with disadvantage", 9, "2d20kl1"),
        ("4d6 drop lowest", 4, "4d6dl1"),
        ("d20 plus 5", 4, "Write +"),
        ("d4-2 min 1", 5, "max(1, d4-2)"),
        ("d66!", 0, "d(66)"),
        ("d6min1.5", None, "whole number"),
        ("3#d20", 1, "only a label"),
        ("3 dogs", 2, "not dice notation"),
    ],
)
def test_a_slip_is_no_label(text, at, says):
    with pytest.raises(DiceError) as caught:
        prepared(text)
    assert says in str(caught.value)
    assert caught.value.at == at


@pytest.mark.parametrize("text", ["d20 Con save", "2d6 x 10", "3d6x", "d20 # hit", "d6*1,000"])
def test_a_formula_is_read_strictly(text):
    with pytest.raises(DiceError):
        parse(text)


def test_a_formulas_d66_has_66_sides():
    assert len(distribution(prepare("d66")).values) == 66


@pytest.mark.parametrize(
    ("text", "typed", "working"),
    [
        ("d66", "3 4", "d66 [3, 4] = 34"),
        ("d66", "34", "d66 [34]"),
        ("d66", "=34", "d66 [34]"),
        ("2d66", "1 2 3 4", "{d66 [1, 2], d66 [3, 4]} = 46"),
        ("d20min10+7 stealth", "3", "d20min10 [3] + 7 = 17"),
        ("d20min10+7 stealth", "=19", "d20min10 + 7 = 19"),
        ("2d6 x 10", "7", "2d6 [sum 7] × 10 = 70"),
    ],
)
def test_real_dice_and_called_totals(text, typed, working):
    assert read_typed(prepared(text), typed).working == working


def test_a_d66_cannot_show_a_seven():
    with pytest.raises(DiceError):
        read_typed(prepared("d66"), "37")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d66", d(6) * 10 + d(6)),
        ("d20min10+7", d(20).clip(10, None) + 7),
        ("8d6mi2", 8 @ d(6).clip(2, None)),
        ("4d6min2max5kh3", d(6).clip(2, 5).highest(4, 3)),
        ("2d20kl1min8", icepool.lowest(d(20), d(20)).clip(8, None)),
        ("3d6xo", 3 @ d(6).explode(depth=1)),
    ],
)
def test_odds_agree_with_icepool(text, expected):
    odds = distribution(prepared(text))
    chances = {total: ways / expected.denominator() for total, ways in expected.items()}
    assert odds.exact
    assert dict(odds.items()) == pytest.approx(chances, abs=1e-12)


def test_the_reading_says_what_x_was_taken_for():
    assert read_aloud(prepared("d6x6")) == "One d6 times 6"
    assert read_aloud(prepared("d6x")) == "One d6, roll an extra die for each 6"


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("Roll 1d6! Then d66, or d%.", ["1d6", "d66", "d%"]),
        ("2d6 x 1,000 gp, 3d6gp and (d4+1) × 10", ["2d6 x 1,000", "3d6", "(d4+1) × 10"]),
        ("d20min10+7, 3d6x or 8d6mi2 (1d8+2)", ["d20min10+7", "3d6x", "8d6mi2", "1d8+2"]),
        ("{2d20}kh1+5 and 1d20cs>19+5", ["{2d20}kh1+5", "1d20cs>19+5"]),
        ("10 + 1d4 days; level 3 +1d6 xp", ["10 + 1d4", "1d6"]),
        ("1d6–1 rats – 4dF", ["1d6–1", "4dF"]),
        ("old20, D0, d6s, a.d6 and a pdf", []),
    ],
)
def test_rolls_in_running_text(text, rolls):
    assert [text[start:end] for start, end in rolls_in(text)] == rolls


PIECES = [*"x!+-,(){} #k1", "d6", "2d20", "d%", "000", "o", "kh", "min", "cs>", "r", "gp", "/r "]
texts = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@settings(max_examples=600)
@given(texts)
def test_any_typed_text_is_read_or_refused_in_words(text):
    try:
        assert read_aloud(prepared(text))
    except DiceError as error:
        assert error.at is None or 0 <= error.at <= len(text)


@settings(max_examples=600)
@given(texts)
def test_the_tray_takes_each_roll_that_is_found_in_a_text(text):
    for start, end in rolls_in(f"2d6{text}"):
        assert read_roll(f"2d6{text}"[start:end]).label == ""
