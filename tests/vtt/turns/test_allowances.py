"""Several attacks in a turn, and what can be spent in another's."""

import pytest

from tests.vtt.turns.skirmish import STRIKE, automatic


def blow(key, amount, keys="", before=""):
    return f"""
[actions.{key}]
label = "{key}"
target = "required"
{keys}
steps = [{before}{{ do = "run", action = "harm", with = {{ amount = "{amount}" }} }}]
"""


COUNT = '{ do = "change", field = "count", to = "@actor.count + 1" }, '
BELOW = 'requires = [{ that = "@actor.count < @actor.attacks", message = "No more." }]'
RESET = automatic("reset", '{ do = "change", field = "count", to = "0" }')
RIPOSTE = blow("riposte", 9, "costs = { parry = 1 }")


def test_the_first_attack_spends_the_action_and_later_ones_do_not(table_of):
    table = table_of(more=STRIKE + blow("spell", 1, "costs = { action = 1 }"))
    table.set(table.ann, attacks=2)
    table.start()
    both = table.ann, table.ogre
    table.act("strike", *both)
    assert table.objections("strike", *both) == []
    assert table.objections("spell", *both) == ["Ann has no action left this turn."]
    table.act("strike", *both)
    assert table.objections("strike", *both) == ["Ann has no attack left this turn."]
    table.next(2)
    table.act("spell", *both)
    assert table.objections("strike", *both) == ["Ann has no action left this turn."]


@pytest.mark.parametrize("attacks", [1, 2, 4])
@pytest.mark.parametrize(
    "parts", [("", STRIKE), ('turn_start = "reset"', blow("hit", 1, BELOW, COUNT) + RESET)]
)
def test_a_horde_and_the_lab_attack_as_often_as_an_allowance_or_a_counter_lets_them(
    table_of, parts, attacks
):
    table = table_of(*parts)
    table.set(table.ann, attacks=attacks, max_hp=99)
    assert table.lab().rounds == {20 // attacks: 3}
    table.start()
    assert table.advance(table.ann) == attacks
    assert table.value(table.ogre, "hp") == 20 - attacks
    assert table.advance(table.ann) == 0


@pytest.mark.parametrize(
    ("more", "times", "damage"),
    [
        (blow("free", 1), 1, 1),
        (blow("shot", 1, BELOW, COUNT), 1, 1),  # ammunition, which no turn gives back
        (STRIKE + RIPOSTE, 3, 3),
        (STRIKE + blow("costly", 9, "costs = { action = 2 }"), 3, 3),
        (STRIKE + blow("kick", 2, "costs = { bonus = 1 }"), 4, 5),
        (blow("slam", 3, "costs = { action = 1 }") + blow("free", 1), 1, 3),
        (
            STRIKE
            + blow("beak", 4, "offered = false")
            + blow("maul", 5, "costs = { action = 1 }", '{ do = "run", action = "beak" }, '),
            1,
            9,
        ),
    ],
)
def test_which_attacks_make_up_a_turn(table_of, more, times, damage):
    table = table_of(more=more)
    table.set(table.ann, attacks=3)
    table.start()
    assert table.advance(table.ann) == times
    assert table.value(table.ogre, "hp") == 20 - damage


def test_a_counter_that_never_runs_out_is_bounded(table_of):
    table = table_of('turn_start = "reset"', blow("hit", 1, BELOW, COUNT) + RESET)
    table.set(table.ann, attacks=9999)
    table.set(table.ogre, max_hp=250)
    assert table.lab(1).rounds == {3: 1}


def test_a_reaction_is_spent_in_any_turn_and_comes_back_with_ones_own(table_of):
    table = table_of(more=STRIKE + RIPOSTE)
    table.set(table.ogre, parries=2)
    table.set(table.ann, max_hp=99)
    table.start()
    riposte = "riposte", table.ogre, table.ann
    used_up = ["Ogre 1 has no parry left until their next turn."]
    assert table.objections("strike", table.ogre, table.ann) == ["It is not Ogre 1’s turn."]
    for _ in range(2):
        assert table.objections(*riposte) == []
        table.act(*riposte)
    assert table.objections(*riposte) == used_up
    table.next()
    assert table.objections(*riposte) == []
    table.act(*riposte)
    table.next()
    table.act(*riposte)
    assert table.objections(*riposte) == used_up
    table.back()
    assert table.objections(*riposte) == used_up
    table.campaign.undo()
    table.campaign.undo()
    table.campaign.undo()
    assert table.objections(*riposte) == []


def test_a_target_reacts_within_an_attack_through_a_condition_that_lowers_its_allowance(table_of):
    guard = automatic(
        "guard", '{ do = "condition", name = "guarding", when = "@spent.parry < @actor.parries" }'
    )
    guarding = '[conditions.guarding]\nlabel = "Guarding"\nchanges = { parries = "@value - 1" }\n'
    attack = blow("hit", 1, before='{ do = "run", action = "guard", who = "target" }, ')
    table = table_of(more=guard + guarding + attack + RIPOSTE)
    table.start()
    table.act("riposte", table.ogre, table.ann)
    table.act("hit", table.ann, table.ogre)
    assert not table.value(table.ogre, "guarding")
    table.next(2)
    table.act("hit", table.ann, table.ogre)
    assert table.value(table.ogre, "guarding")
    assert "no parry left" in table.objections("riposte", table.ogre, table.ann)[0]
