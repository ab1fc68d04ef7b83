"""Totals that are called from a paper sheet."""

import pytest

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.dice_line import read_line
from rules.actions.outlook import outlook_of
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.dice.called import totals_and_words
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import read_system, system_text
from rules.loading.trial_run import mistakes_in
from rules.sheets.sheet import Identity, Sheet

FLAG = '[fields]\non_paper = { label = "On paper", type = "flag" }\n'
TEXT = 'paper.flag = "on_paper"\n' + system_text("d20").replace("[fields]\n", FLAG)
GAME = make_game(read_system(TEXT), {})
HERO = Sheet(GAME, Identity(1, "Mara"), {"on_paper": True, "weapons": [{"name": "Axe"}]})
OGRE = Sheet(GAME, Identity(2, "Ogre", hero=False), {"max_hp": 200, "armour_class": 15})


def played(action, *lines, **params):
    """Each line is typed at the prompt."""
    cup = Cup(lambda faces: faces[-1], real=lambda who: True)
    lines = list(lines)
    while True:
        cup.rewind()
        try:
            return resolve(Attempt(action, HERO, OGRE, params), cup)
        except Waiting as waiting:
            later = outlook_of(cup, waiting.request).later
            line = read_line(waiting.request, later, lines.pop(0))
            cup.tell(waiting, line.answer, line.ahead)


@pytest.mark.parametrize("edge", ["one_die", "advantage"])
def test_a_total_hits_by_itself_and_is_never_a_critical_or_a_fumble(edge):
    for total in (-2, 1, 3, 14, 15, 20, 22, 45):
        report = played("attack", f"{total} 37", edge=edge)
        assert report.outcome.damage == (37 if total >= 15 else 0)
        assert not any("critical" in line.text for line in report.lines)


@pytest.mark.parametrize("natural", ["n20", "nat 20", "N20", "crit", "12n20", "= natural 20"])
def test_a_natural_twenty_can_be_said(natural):
    report = played("attack", f"{natural} 19")
    assert "A critical hit" in [line.text for line in report.lines]
    assert report.outcome.damage == 19


@pytest.mark.parametrize("natural", ["n1", "fumble", "18n1"])
def test_a_natural_one_misses(natural):
    assert not played("attack", natural).outcome.success


def test_a_save_is_its_total_against_the_difficulty():
    passed = [played("save", text, difficulty=25).outcome.success for text in ("24", "31", "n20")]
    assert passed == [False, True, False]


def test_a_roll_that_is_left_to_the_program_keeps_its_faces():
    assert played("attack", "", "9").outcome.damage == 9
    assert "A critical hit" in [line.text for line in played("attack", "", "9").lines]


@pytest.mark.parametrize("text", ["x", "n21", "1.5", "17 12 3", "9" * 40])
def test_what_is_no_total_is_refused(text):
    with pytest.raises(Refusal):
        played("attack", text)


def test_words_after_the_totals_are_told_apart():
    assert totals_and_words("17 12 fire") == ("17 12", ["fire"])
    assert totals_and_words("nat 20 12s") == ("nat 20 12", ["s"])
    assert totals_and_words("n20") == ("n20", [])


def test_the_checker_knows_what_paper_may_name():
    wrong = TEXT.replace('flag = "on_paper"', 'flag = "hp"\npaper.fields = ["weapons"]')
    said = " ".join(map(str, mistakes_in(wrong)))
    assert "no flag field “hp”" in said
    assert "no typed field “weapons”" in said
