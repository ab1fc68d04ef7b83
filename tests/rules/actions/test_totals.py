"""A total that a player calls out is a total, wherever the game adds its bonus."""

import pytest
from msgspec.structs import replace

from rules.actions.answers import Answer
from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.report import resolve
from rules.actions.waiting import Waiting
from rules.combat.initiative import InitiativeOrder
from rules.combat.order import Order
from rules.dice.nodes import DiceError
from rules.errors import Refusal
from rules.loading.system_files import system_text
from tests.helpers import first_key, id_of, tutorial_pieces
from tests.rules.games import (
    D20_TEXTS,
    answered,
    gm_lines,
    hero,
    monster,
    result,
    roll,
    small_game,
)


@pytest.fixture(params=D20_TEXTS)
def attack(request):
    """Makes an attack at +7 with d8 + 5 damage."""
    text = D20_TEXTS[request.param]

    def make(armour=13, **params):
        attacker = hero(text, strength=20, weapons=["Sword"])
        return Attempt("attack", attacker, monster(text, armour_class=armour, max_hp=90), params)

    return make


@pytest.mark.parametrize("edge", ["one_die", "advantage", "disadvantage"])
@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (["=12"], ["12 misses"]),
        (["=13", "3"], ["13 hits for 8"]),
        (["=20", "3"], ["20 hits for 8"]),
        (["=23", "=9"], ["23 hits for 9"]),
        (["=27", "3 4"], ["A critical hit", "27 hits for 12"]),
        (["=31", "=22"], ["31 hits for 22"]),
        (["=2"], ["2 misses"]),
    ],
)
def test_a_called_attack(attack, edge, answers, said):
    report, _ = answered(attack(edge=edge), *answers)
    assert [line.text for line in report.lines if line.kind == "result"] == said


def test_the_log_shows_the_die_behind_a_total_or_that_there_is_none(attack):
    assert gm_lines(attack(), "=12")[0] == "Aria, attack: d20 [5] + 5 Str bonus + 2 Training = 12"
    assert gm_lines(attack(), "=31", "=22")[:2] == [
        "Aria, attack: d20 + 5 Str bonus + 2 Training = 31 (beyond the dice)",
        "Aria, damage: d8 + 5 Str bonus = 22 (beyond the dice)",
    ]


def test_a_natural_one_misses_but_a_total_below_the_dice_is_only_low(attack):
    assert gm_lines(attack(armour=5), "=8")[-1] == "8 misses"
    assert "6 hits for 6" in gm_lines(attack(armour=5), "=6", "1")


def test_the_modifier_is_part_of_the_total(attack):
    assert gm_lines(attack(modifier=3), "=12")[-1] == "12 misses"


def test_a_transcript_with_totals_plays_the_same_again(attack):
    report, cup = answered(attack(), "=31", "=22")
    assert resolve(attack(), Cup(known=cup.transcript)).lines == report.lines


def test_a_correction_to_a_critical_asks_for_the_damage_again(attack):
    _, cup = answered(attack(), "=23", "=9")
    first, *rest = cup.transcript
    known = [replace(first, text="=27", by="corrected"), *rest]
    with pytest.raises(Waiting) as waiting:
        resolve(attack(), Cup(real=lambda who: True, known=known))
    assert waiting.value.request.label == "damage"


def test_an_entry_of_the_first_release_is_corrected_with_a_total(attack):
    def corrected(text):
        old = Answer(
            first_key(id_of("Aria"), "attack"), "Aria, attack", text, "corrected", "((d20))"
        )
        return resolve(attack(), Cup(known=[old]))

    assert corrected("=12").lines[-1].text == "12 misses"
    with pytest.raises(Refusal, match="type =23"):
        corrected("23")


FACE = roll("face", "d20")
CHOICE = 'do = "choose", name = "push", options = ["Yes", "No"]'


def hurt(amount):
    return f'do = "change", who = "target", field = "hp", to = "@target.hp {amount}"'


def act(*steps, keys=""):
    text = small_game(*steps, keys=keys)
    return Attempt("act", hero(text), monster(text))


@pytest.mark.parametrize(
    ("steps", "die"),
    [
        ([result("hit", "@face + @actor.skill >= @target.armour")], 5),
        ([result("hit", "@actor.skill + (@face + 1) >= @target.armour")], 4),
        ([result("a", "@face + @actor.skill"), result("b", "@a + 2")], 3),
        ([result("bonus", "@actor.skill - 1"), result("total", "@face + @bonus")], 6),
        ([result("margin", "@face + @actor.skill - @target.armour")], 5),
        ([result("total", "@face - @actor.skill")], 19),
        ([result("total", "@face + if(@actor.skill > 5, 2, 9)")], 10),
        ([result("a", "@face + 1", ', when = "@distance"'), result("a", "@face + 4")], 8),
        ([result("total", "@face + 1"), result("damage", "@total - @target.armour + 3")], 11),
        ([result("t", "@face + 1"), result("hit", "@t > 9"), result("damage", "@t + 3")], 11),
        ([hurt("- (@face + @actor.skill)")], 5),
        ([hurt("- @face - @actor.skill")], 5),
        ([hurt("- @face")], 12),
        ([hurt("+ @face")], 12),
        ([result("damage", "@face - @target.armour")], 12),
        ([result("damage", "@face * 2")], 12),
        ([result("margin", "@actor.skill - @face")], 12),
        ([result("margin", "@actor.skill - @face - @target.armour")], 12),
    ],
)
def test_a_total_of_12_in_a_game_of_ones_own(steps, die):
    assert gm_lines(act(FACE, *steps), "=12")[0].startswith(f"Aria, face: d20 [{die}]")


def test_a_bonus_in_the_formula_of_success_counts():
    attempt = act(FACE, keys='success = "@face + @actor.skill >= @target.armour"')
    assert not answered(attempt, "=12")[0].outcome.success
    assert answered(attempt, "=13")[0].outcome.success


@pytest.mark.parametrize("defence", ["(@theirs + @target.armour)", "@theirs - @target.armour"])
def test_each_side_of_a_contest_calls_its_own_total(defence):
    theirs = roll("theirs", "d20", ', by = "target"')
    contest = act(FACE, theirs, result("damage", f"@face + @actor.skill - {defence}"))
    assert answered(contest, "=20", "=15")[0].outcome.damage == 5


@pytest.mark.parametrize(
    "steps",
    [
        [roll("extra", "d4"), result("total", "@face + @extra + @actor.skill")],
        [CHOICE, result("total", "@face + if(@push = 'Yes', 2, 0)")],
        [result("a", "@face + 1 > 9"), result("b", "@face + 2 > 9")],
        [result("total", "@face * 2 + @actor.skill")],
        [result("hit", "@face >= @target.armour - @actor.skill")],
    ],
)
def test_a_total_that_cannot_be_known_is_refused_and_never_read_as_the_die(steps):
    with pytest.raises(DiceError, match="Type the dice"):
        answered(act(FACE, *steps), "=12")


def test_the_tutorials_game_takes_any_total():
    text = "\n".join(tutorial_pieces())
    strike = Attempt("strike", hero(text), monster(text))
    assert answered(strike, "=6", "=9")[0].outcome.damage == 9
    assert "Steady" in gm_lines(Attempt("face_the_dark", hero(text)), "=40")


def test_a_total_past_the_end_of_a_table_takes_its_last_row():
    text = system_text("abde")
    assert "Fumble" in gm_lines(Attempt("attack", hero(text), monster(text)), "=25", "1")


def test_initiative_takes_any_total():
    text = system_text("d20")
    cup = Cup(known=[Answer(first_key(id_of("Aria"), "initiative"), "", "=31", "table")])
    order = cup.play(InitiativeOrder().join(Order(), {1: hero(text, dexterity=16)}, {}, {}))
    assert order.slots[0].number == 31
