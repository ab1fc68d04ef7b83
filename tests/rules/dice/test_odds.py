"""The odds against three oracles: every possible throw, icepool, and the roller itself."""

import math
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise
from random import Random

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from icepool import d

from rules.dice.nodes import DiceError
from rules.dice.odds import distribution
from rules.dice.prepare import prepare
from rules.dice.roll import Roller, roll


class NeedsDie(Exception):
    pass


def every_throw(tree, smallest=2e-4):
    """Each total's chance, and the chance of the long throws that were not followed."""
    totals, unfollowed, waiting = defaultdict(float), 0.0, [((), 1.0)]
    while waiting:
        thrown, chance = waiting.pop()
        faces = iter(thrown)

        def source(sides, faces=faces):
            if (face := next(faces, None)) is None:
                raise NeedsDie(sides)
            return face

        try:
            totals[Roller(source).number(tree)] += chance
        except NeedsDie as need:
            (sides,) = need.args
            if chance < smallest:
                unfollowed += chance
            else:
                waiting += [((*thrown, face), chance / len(sides)) for face in sides]
    return totals, unfollowed


MODIFIERS = [
    "kh",
    "kl2",
    "dh",
    "dl",
    "kh2",
    "!",
    "!!",
    "!p",
    "!1",
    "!!<2",
    "!p2",
    "r",
    "r2",
    "ro",
    "ro>1",
    "!o",
    "!o>1",
    "min2",
    "max2",
    "mi5",
]
pools = st.builds(
    "{}d{}{}{}".format,
    st.sampled_from(["", "2", "3", "0", "(d2)"]),
    st.sampled_from(["3", "4", "F", "(d2+2)"]),
    st.lists(st.sampled_from(MODIFIERS), max_size=3).map("".join),
    st.sampled_from(["", "", "cs>=2", "cs<2", "cs=1"]),
)
plain = st.sampled_from(["d3", "2d2", "2", "3/2", "dF", "2d3kh", "d4ro"])
SHAPES = [
    "{}+{}",
    "{}-{}",
    "({})*({})",
    "({})/(abs({})+1)",
    "min({},{})",
    "max({},{})",
    "(({})>=({}))",
]
SHAPES += [
    "round(({})/2)+{}",
    "{{{},{}}}kh",
    "{{{},{},d2}}dlcs>1",
    "(2d3>({}))+{}",
    "if(d2=1,{},{})",
]
sums = st.recursive(
    plain, lambda part: st.builds(str.format, st.sampled_from(SHAPES), part, part), max_leaves=3
)


def prepared(text):
    try:
        return prepare(text)
    except DiceError:
        assume(False)


@settings(max_examples=120)
@given(st.one_of(pools, sums))
def test_odds_agree_with_every_possible_throw(text):
    tree = prepared(text)
    odds = distribution(tree)
    # Only a hand that explosions can grow without end may be too large.
    assert odds.exact or re.search("!.*[kd][hl]", text)
    assume(odds.exact)
    expected, unfollowed = every_throw(tree)
    assert odds.chances.sum() == pytest.approx(1, abs=1e-12)
    chances = dict(odds.items())
    # What the oracle followed is a lower bound for each total; together they leave no more room.
    assert all(chances.get(total, 0) >= chance - 1e-12 for total, chance in expected.items())
    assert sum(chances[total] - expected.get(total, 0) for total in chances) <= unfollowed + 1e-11


@settings(max_examples=40)
@given(st.one_of(pools, sums))
def test_the_roller_agrees_with_the_odds(text):
    tree, rng, runs = prepared(text), Random(7), 1500
    odds = distribution(tree)
    assume(odds.exact)
    seen = Counter(roll(tree, rng.choice).total for _ in range(runs))
    assert set(seen) <= set(odds.values)
    for value in odds.values:
        share = sum(times for total, times in seen.items() if total <= value) / runs
        assert abs(share - odds.at_most(value)) < 2.2 / math.sqrt(runs)


def assert_same(text, oracle):
    odds = distribution(prepare(text))
    assert odds.exact
    chances = dict(odds.items())
    expected = {
        value: float(Fraction(ways, oracle.denominator())) for value, ways in oracle.items()
    }
    for value in chances.keys() | expected.keys():
        assert chances.get(value, 0) == pytest.approx(expected.get(value, 0), abs=1e-12)


@settings(max_examples=60)
@given(st.integers(1, 12), st.sampled_from([2, 4, 6, 10, 20]), st.integers(0, 13), st.data())
def test_pools_agree_with_icepool(count, sides, keep, data):
    die, kept = d(sides), min(keep, count)
    deep = die.explode(depth=math.ceil(16 / math.log10(sides)))
    cases = {
        "": lambda: count @ die,
        f"kh{keep}": lambda: die.pool(count).highest(kept).sum(),
        f"kl{keep}": lambda: die.pool(count).lowest(kept).sum(),
        f"dl{keep}": lambda: die.pool(count).highest(count - kept).sum(),
        f"r1kh{keep}": lambda: die.reroll([1], depth="inf").pool(count).highest(kept).sum(),
        "ro1": lambda: count @ die.reroll([1], depth=1),
        f">{keep}": lambda: count @ die.map(lambda face: int(face > keep)),
        "!": lambda: count @ deep,
    }
    modifiers = data.draw(st.sampled_from(sorted(cases)))
    assert_same(f"{count}d{sides}{modifiers}", cases[modifiers]())


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("50d20kh10", lambda: d(20).highest(50, 10)),
        ("100d6", lambda: 100 @ d(6)),
        ("7d10dh2dl2", lambda: d(10).middle(7, 3)),
        ("5d10!!kh3", lambda: d(10).explode(depth=14).highest(5, 3)),
        ("4d6!kh3", lambda: d(6).explode_to_pool(4, depth=5).highest(3).sum()),
        (
            "{2d6,d12,d8!}kh2",
            lambda: icepool.highest(2 @ d(6), d(12), d(8).explode(depth=15), keep=2),
        ),
        ("4d6!dl1", lambda: d(6).explode_to_pool(4, depth=16).lowest(drop=1).sum()),
        ("(2d4)d6", lambda: (2 @ d(4)) @ d(6)),
        ("8dF", lambda: 8 @ icepool.Die([-1, 0, 1])),
    ],
)
def test_well_known_rolls_agree_with_icepool(text, oracle):
    assert_same(text, oracle())


@pytest.mark.parametrize(
    ("text", "mean", "variance"),
    [
        ("1000d6", 3500, 1000 * 35 / 12),
        ("10000d6", 35_000, 10_000 * 35 / 12),
        ("d1000000", 500_000.5, (10**12 - 1) / 12),
    ],
)
def test_large_sums_stay_exact(text, mean, variance):
    odds = distribution(prepare(text))
    assert odds.exact
    assert (odds.mean, odds.deviation**2) == pytest.approx((mean, variance), rel=1e-8)


def test_the_rarest_totals_keep_their_chance():
    assert dict(distribution(prepare("100d6")).items())[600] == pytest.approx(
        6.0**-100, rel=1e-9, abs=0
    )
    best = 20.0**-20 * (1 + 20 * 19)
    assert dict(distribution(prepare("20d20dl1")).items())[380] == pytest.approx(
        best, rel=1e-9, abs=0
    )


def test_what_is_too_large_is_called_an_estimate():
    odds = distribution(prepare("d10000*d10000"))
    assert not odds.exact
    assert odds.summary().startswith("estimate")
    assert odds.mean == pytest.approx(5000.5**2, rel=0.03)


@pytest.mark.parametrize(
    "text", ["3d6", "d100", "1000d6", "d6/d6", "d100/1000", "d100*d100", "7", "5d10!"]
)
def test_bars_cover_the_likely_values_once(text):
    bars = distribution(prepare(text)).bars(40)
    assert len(bars) <= 40
    assert 0.999 <= sum(bar.chance for bar in bars) <= 1 + 1e-9
    assert all(a.high < b.low for a, b in pairwise(bars))


def test_a_huge_bonus_does_not_blur_the_spread():
    assert distribution(prepare("d6+10000000000000000000")).deviation == pytest.approx(
        math.sqrt(35 / 12)
    )


def test_an_estimate_of_the_largest_roll_is_close():
    odds = distribution(prepare("10000d1000000dl1"))
    assert (odds.exact, odds.mean) == (False, pytest.approx(5e9, rel=5e-4))
