from itertools import product

import msgspec
import pytest

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.log_lines import Line
from rules.actions.odds import action_odds, result_chances
from rules.actions.requests import Roll
from rules.actions.waiting import Waiting
from rules.dice.prepare import prepare
from rules.dice.real_dice import TypedFaces
from rules.dice.work import Work
from tests.helpers import ava, dice


def test_a_cup_waits_for_real_dice_and_never_rolls_the_others_twice():
    attempt = Attempt("attack", ava("Ghoul"), ava("Hero", endurance=9))
    cup = Cup(TypedFaces("15"), real=lambda who: who.name == "Hero")
    with pytest.raises(Waiting) as waiting:
        cup.play(attempt.play())
    assert waiting.value.request.who.name == "Hero"
    cup.tell(waiting.value, "4")
    cup.rewind()
    assert cup.play(attempt.play()).damage == 11
    assert [answer.by for answer in cup.transcript] == ["program", "table", "rules"]


def test_a_roll_without_dice_never_waits():
    outcome = Cup(real=lambda who: True).play(
        Attempt("heal", ava(hp=1), params={"amount": "1"}).play()
    )
    assert outcome.effects[0].value == 2


def test_an_action_written_in_python_gets_odds_too_and_a_test_has_two_branches():
    runs = []

    def shot():
        runs.append(1)
        if (yield Roll("to hit", prepare("d100 <= 65"))):
            return (yield Roll("damage", prepare("d2")))
        return 0

    assert result_chances(shot, Work()) == pytest.approx({0: 0.35, 1: 0.325, 2: 0.325})
    assert len(runs) == 3


def test_the_odds_are_those_of_playing_every_throw():
    attempt = Attempt("cast", ava(magic=3), ava("B", resistance=7, endurance=1), {"modifier": 2})
    damage = [dice(a, b).play(attempt.play()).damage for a, b in product(range(1, 21), repeat=2)]
    expected = {value: damage.count(value) / 400 for value in set(damage)}
    assert dict(action_odds(attempt).damage.items()) == pytest.approx(expected)


def test_odds_past_the_budget_are_an_estimate():
    odds = action_odds(Attempt("heal", ava(hp=1), params={"amount": "d1000*d1000"}))
    assert (odds.exact, odds.success) == (False, pytest.approx(1))


@pytest.mark.parametrize(
    "by", ["program", "table", "both", "corrected", "chosen", "rules", "gm", "offer"]
)
def test_every_source_of_an_answer_that_was_ever_saved_still_loads(by):
    assert msgspec.convert({"key": "", "label": "", "text": "", "by": by}, Answer).by == by
    assert msgspec.convert({"text": "", "by": by}, Line).by == by


@pytest.mark.parametrize("kind", ["note", "roll", "result", "summary", "condition", "story"])
def test_every_kind_of_line_that_was_ever_saved_still_loads(kind):
    assert msgspec.convert({"text": "", "kind": kind, "by": ""}, Line).kind == kind
