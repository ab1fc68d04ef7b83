"""Zones act on those who enter them or start a turn in them."""

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from tests.helpers import at, contents, dice
from tests.vtt.zones.webs import box, line
from vtt.operations import corrections, moves, tokens, zones
from vtt.operations.walls import swing_door
from vtt.queries.corrections import can_correct, corrected_answers


def test_one_who_passes_through_saves_against_the_number_that_the_caster_had(webs):
    mage, knight = webs.place("Mage", 1, 1), webs.place("Knight", 1, 5)
    webs.cast("web", mage, box(3, 4, 4, 6))
    webs.type(mage, power=20)
    before = contents(webs.campaign)
    webs.walk(knight, 7, 5, 12)
    assert (webs.token(knight).at, webs.conditions(knight)) == (at(7, 5), set())
    webs.campaign.undo()
    assert contents(webs.campaign) == before
    webs.walk(knight, 7, 5, 11)
    assert (webs.token(knight).at, webs.conditions(knight)) == (at(3, 5), {"stuck"})

    entry = webs.entry("Web")
    known = corrected_answers(entry, {entry.replay.answers[0].key: "19"})
    corrections.correct_entry(webs.campaign, entry.id, Cup(known=known))
    assert webs.conditions(knight) == set()


def test_only_entering_counts_along_the_way_that_was_taken(webs):
    mage, knight = webs.place("Mage", 1, 1), webs.place("Knight", 1, 5)
    webs.cast("web", mage, box(3, 4, 4, 6))
    webs.walk(knight, 7, 5, stops=[(0, 300), (600, 300)])
    webs.walk(knight, 1, 5, lifted=True)
    webs.walk(knight, 3, 5, 20, lifted=True)
    webs.walk(knight, 4, 6)
    webs.walk(knight, 6, 6)
    webs.walk(knight, 4, 6, 20)


def test_in_a_fight_it_acts_once_a_turn_and_as_a_turn_starts(webs):
    mage, orc = webs.place("Mage", 1, 1), webs.place("Orc", 5, 5)
    webs.fight(mage, orc)
    webs.cast("web", mage, box(4, 4, 6, 6))
    webs.next_with(20)
    webs.walk(orc, 3, 5)
    webs.walk(orc, 4, 5)
    webs.next_with()
    webs.walk(orc, 3, 5)
    webs.walk(orc, 4, 5, 20)
    webs.next_with(1)
    assert webs.conditions(orc) == {"stuck"}
    webs.campaign.undo()
    assert webs.conditions(orc) == set()


@pytest.mark.parametrize("wall", [line((1, 1), (6, 6)), line((4, 1), (4, 9), 10).moved(50, 0)])
def test_nobody_slips_between_the_cells_of_a_slanting_or_thin_line(webs, wall):
    mage, orc = webs.place("Mage", 1, 10), webs.place("Orc", 2, 5)
    webs.cast("fire", mage, wall)
    webs.walk(orc, 5, 2, 4)
    assert webs.hp(orc) == 8


def test_a_wall_cuts_it_until_the_door_opens(webs):
    mage, orc = webs.place("Mage", 1, 1), webs.place("Orc", 12, 5)
    webs.cast("web", mage, box(4, 4, 9, 6))
    webs.walk(orc, 8, 5)
    webs.walk(orc, 12, 5)
    swing_door(webs.campaign, webs.door.id)
    webs.walk(orc, 8, 5, 1)
    assert webs.token(orc).at == at(9, 5)


def test_it_acts_on_those_onto_whom_it_is_moved(webs):
    mage, inside, beside = (
        webs.place("Mage", 1, 1),
        webs.place("Orc", 4, 5),
        webs.place("Orc", 5, 5),
    )
    web = webs.cast("web", mage, box(2, 4, 4, 6))
    zones.reshape_zone(webs.campaign, web.id, box(3, 4, 5, 6), dice(1))
    assert (webs.conditions(inside), webs.conditions(beside)) == (set(), {"stuck"})


def test_an_aura_sweeps_along_with_its_caster_and_spares_allies(webs):
    mage, knight = webs.place("Mage", 1, 2), webs.place("Knight", 4, 3)
    passed, far = webs.place("Orc", 4, 4), webs.place("Orc", 4, 6)
    webs.cast("guard", mage)
    webs.walk(mage, 7, 2, 5)
    assert [webs.hp(each) for each in (mage, knight, passed, far)] == [30, 30, 7, 12]
    webs.walk(knight, 6, 2)
    webs.walk(far, 6, 3, 2)
    together = {webs.token(mage).id: at(2, 9), webs.token(far).id: at(1, 10)}
    tokens.delete_tokens(webs.campaign, [webs.token(passed).id])
    moves.move_tokens(webs.campaign, together, cup=dice())
    assert webs.hp(far) == 10


def test_the_lured_are_burnt_and_a_correction_takes_that_back_too(webs):
    mage, orc = webs.place("Mage", 1, 5), webs.place("Orc", 7, 5)
    webs.cast("fire", mage, line((4, 0), (4, 11)))
    webs.act("call", mage, faces=(1, 3))
    assert webs.hp(orc) == 9
    assert webs.entry("Call").replay.followed_by == (webs.entry("Burn").id,)
    assert can_correct(webs.campaign, webs.entry("Call"))


def test_real_dice_are_asked_of_a_hero_who_enters_and_of_a_hero_who_cast_it(webs):
    mage, orc = webs.place("Mage", 1, 1), webs.place("Orc", 7, 8)
    webs.cast("fire", mage, line((4, 6), (4, 11)))
    webs.cast("fire", orc, line((4, 0), (4, 4)))
    webs.cast("web", mage, box(1, 3, 2, 4))

    def asked(who, column, row):
        cup = Cup(real=lambda roller: bool(roller and roller.hero), source=min)
        before = contents(webs.campaign)
        try:
            moves.move_tokens(webs.campaign, {webs.token(who).id: at(column, row)}, cup=cup)
        except Waiting as waiting:
            assert contents(webs.campaign) == before
            return waiting.request.label
        return None

    assert asked(orc, 2, 8) == "heat"
    assert asked(mage, 1, 3) == "save"
    assert asked(mage, 6, 1) == "concentration"  # the orc's fire is the program's to roll


def test_a_horde_goes_round_fire_if_it_can_and_through_it_if_it_must(webs):
    mage = webs.place("Mage", 1, 5)
    horde = [webs.place("Orc", 6, row) for row in (5, 6)]
    fire = webs.cast("fire", mage, line((4, 4), (4, 6)))
    webs.advance(*horde, faces=(1, 1))
    assert [webs.hp(each) for each in horde] == [12, 12]
    assert all(webs.token(each).x == at(2, 0)[0] for each in horde)
    webs.campaign.undo()
    zones.reshape_zone(webs.campaign, fire.id, line((4, 0), (4, 12)).moved(0, -40), dice())
    webs.type(horde[0], hp=2)
    webs.advance(*horde, faces=(3, 3, 1))
    assert [webs.hp(each) for each in horde] == [0, 9]
    assert [webs.token(each).x for each in horde] == [450, 250]
