"""Several rolls' real dice in one line."""

from random import Random

import pytest

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.dice_line import describe_later, read_line
from rules.actions.outlook import outlook_of
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.dice.nodes import DiceError
from rules.loading.system_files import system_text
from tests.rules.games import hero, monster, result, roll, small_game


class Table:
    """Plays attempts as the prompt does. The program's dice all show their highest face."""

    def __init__(self, *attempts, real=lambda who: who.hero):
        self.attempts = attempts
        self.cup = Cup(max, real=real)
        self._play()

    def _play(self):
        self.cup.rewind()
        self.waiting = None
        try:
            self.reports = [resolve(each, self.cup) for each in self.attempts]
        except Waiting as waiting:
            self.waiting = waiting
            self.later = outlook_of(self.cup, waiting.request).later

    def type(self, *lines):
        for text in lines:
            line = read_line(self.waiting.request, self.later, text)
            self.cup.tell(self.waiting, line.answer, line.ahead)
            self._play()
        return self

    def roll_the_rest(self, text):
        line = read_line(self.waiting.request, self.later, text)
        self.cup.take_over(self.waiting, line.answer, line.ahead)
        self._play()
        return self

    @property
    def asked(self):
        return self.waiting and self.waiting.request.label

    @property
    def dice(self):
        rolls = (each for each in self.cup.transcript if each.by in ("table", "both", "program"))
        return [(each.label.removeprefix("Aria, "), each.text) for each in rolls]

    @property
    def unused(self):
        lines = (line for report in self.reports for line in report.lines)
        return [(line.text, line.public) for line in lines if "not needed" in line.text]


def own_game(*steps):
    text = small_game(*steps)
    return Attempt("act", hero(text), monster(text))


def when(test, *steps):
    return f'do = "branch", test = "{test}", then = [{", ".join(f"{{ {s} }}" for s in steps)}]'


@pytest.fixture
def burst():
    """Three d10s that hit on 6 or under, each hit with a d100 for its place."""
    bullet = roll("shot", "d10 <= 6"), when("@shot", roll("place", "d100"))
    steps = ", ".join(f"{{ {step} }}" for step in bullet)
    return own_game(f'do = "repeat", times = "3", totals = {{ hits = "@shot" }}, steps = [{steps}]')


@pytest.fixture
def blow():
    """A d20 that fumbles on 1 and hits from 10. A low place takes three d6s, a high one two."""
    return own_game(
        roll("attack", "d20"),
        result("success", "@attack >= 10"),
        when("@attack = 1", roll("balance", "d20")),
        when("@attack = 20", roll("nerve", "d20", ', by = "target"')),
        when("@success", roll("place", "d100"), roll("harm", "(if(@place <= 50, 3, 2))d6")),
    )


def test_a_burst_is_all_its_d10s_and_then_a_d100_for_each_hit(burst):
    table = Table(burst)
    assert describe_later(table.later) == "2 × d10 (shot), then d100s (place)"
    table.type("2 9 3")
    assert (table.asked, describe_later(table.later)) == ("place 1", "d100 (place)")
    table.type("45 07")
    assert table.dice == [
        ("shot 1", "2"),
        ("place 1", "45"),
        ("shot 2", "9"),
        ("shot 3", "3"),
        ("place 3", "07"),
    ]
    assert Table(burst).type("2 9 3 45 07").dice == table.dice


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("2 9 3 5", "Place: If 5 is the d100, type 05."),
        ("2 45 9", "Shot: A d10 cannot show 45."),
        ("2 9 3 101", "Place: A d100 cannot show 101."),
    ],
)
def test_a_d10_is_never_taken_for_a_d100_nor_the_reverse(burst, line, why):
    with pytest.raises(DiceError, match=why):
        Table(burst).type(line)


def test_however_a_burst_is_split_into_lines_each_die_keeps_its_roll(burst):
    rng = Random(1)
    for _ in range(30):
        shots = [str(rng.randint(1, 10)) for _ in range(3)]
        places = [f"{rng.randint(1, 100):02}" for shot in shots if int(shot) <= 6]
        first = rng.randint(1, 3)
        table = Table(burst).type(" ".join(shots[:first]))
        left = {"shot": shots[first:], "place": list(places)}
        while table.asked:
            table.type(left[table.asked.split()[0]].pop(0))
        assert [text for label, text in table.dice if "shot" in label] == shots
        assert [text for label, text in table.dice if "place" in label] == places


def test_a_hit_is_one_line_and_the_dice_not_needed_are_told_to_the_gm_alone(blow):
    table = Table(blow)
    assert describe_later(table.later) == "d100 (place), then d6s (harm)"
    table.type("12 80 3 4 5")
    assert table.dice == [("attack", "12"), ("place", "80"), ("harm", "3 4")]
    assert table.unused == [("Typed, but not needed: harm 5", "")]


def test_a_die_waits_for_its_own_roll_whatever_comes_between(blow):
    table = Table(blow).type("1 12 3 4")
    assert table.asked == "balance"
    assert table.type("7").unused == [("Typed, but not needed: place 12; harm 3 4", "")]


def test_one_person_s_die_is_never_another_s(blow):
    table = Table(blow, real=lambda who: True).type("20 12 3 4 5")
    assert table.waiting.request.who.name == "Ogre"
    with pytest.raises(DiceError, match="Too many dice"):
        table.type("7 8")
    assert table.type("7").dice[1:] == [("Ogre, nerve", "7"), ("place", "12"), ("harm", "3 4 5")]
    game = system_text("ava")
    with pytest.raises(DiceError, match="Too many dice"):
        Table(Attempt("attack", hero(game), monster(game)), real=lambda who: True).type("12 9")


def test_dice_left_over_never_reach_the_next_action_of_a_step(blow):
    table = Table(blow, blow).type("2 80 3 4", "15")
    assert table.asked == "place"
    assert table.type("60 1 1").unused == [("Typed, but not needed: place 80; harm 3 4", "")]


def test_too_few_dice_are_shown_to_be_finished_or_are_finished_by_the_program(blow):
    table = Table(blow).type("12 20 3")
    assert (table.asked, table.cup.ahead.typed_for(table.waiting.request)) == ("harm", "3")
    assert (table.type("3 1 2").dice[-1], table.unused) == (("harm", "3 1 2"), [])
    table = Table(blow).roll_the_rest("12 20 3")
    assert (table.dice[1:], table.unused) == ([("place", "20"), ("harm", "3 6 6")], [])


def test_totals_and_outcomes_stand_for_a_whole_roll_anywhere_in_the_line(blow, burst):
    assert [text for _, text in Table(blow).type("=17 00 7 = 11").dice] == ["=17", "00 7", "=11"]
    assert [text for _, text in Table(burst).type("miss hit 9 33").dice] == [
        "miss",
        "hit",
        "33",
        "9",
    ]


def test_a_line_that_is_one_answer_stays_one(blow):
    table = Table(blow).type("12", "40 3")
    assert (table.asked, table.cup.lines[-1].text) == ("harm", "Aria, place: d100 [43]")


def test_the_outlook_of_exploding_dice_comes_to_an_end():
    table = Table(own_game(roll("first", "d6!"), roll("second", "d8!")))
    assert table.type("6 6 2 8 1").dice == [("first", "6 6 2"), ("second", "8 1")]
