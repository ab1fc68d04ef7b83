"""What is kept up ends with the condition that keeps it, and zones end with their time."""

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, contents, dice, log_text
from tests.vtt.zones.webs import box, line
from vtt.board.zones import footprint_of
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations import characters, corrections, scenes, sheets, tokens, zones
from vtt.operations.clipboard import send_tokens
from vtt.operations.copy_records import copy_records
from vtt.operations.scene_turning import turn_scene
from vtt.queries.corrections import can_correct, corrected_answers
from vtt.queries.zones import kept_up_by, time_left


@pytest.fixture
def caught(webs):
    """The mage keeps up a web, in which an orc is stuck. Another orc stands by the mage."""
    webs.mage, webs.orc = webs.place("Mage", 1, 1), webs.place("Orc", 6, 5)
    webs.biter = webs.place("Orc", 2, 1)
    webs.web = webs.cast("web", webs.mage, box(3, 4, 4, 6))
    webs.walk(webs.orc, 4, 5, 1)
    return webs


def elsewhere(webs, cell=100):
    return scenes.add_scene(webs.campaign, Draft("Cellar", 1000, 1000, Grid(cell)))


ENDINGS = {
    "a failed save": lambda t: t.act("attack", t.biter, t.mage, faces=(20, 9)),
    "incapacitated": lambda t: sheets.add_condition(t.campaign, [t.mage], "held"),
    "dead": lambda t: t.type(t.mage, hp=0),
    "deleted": lambda t: characters.delete_character(t.campaign, t.mage),
    "by hand": lambda t: sheets.remove_condition(t.campaign, [t.mage], "concentrating"),
    "another spell": lambda t: t.act("hold", t.mage, t.biter),
    "time": lambda t: t.wait(18),
    "the web deleted": lambda t: zones.delete_zone(t.campaign, t.web.id),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_however_concentration_ends_all_that_it_kept_ends_in_that_step(caught, ending):
    assert kept_up_by(caught.campaign, caught.mage, "concentrating") == ["Web", "Stuck on Orc 1"]
    before = contents(caught.campaign)
    ENDINGS[ending](caught)
    assert (caught.zones, caught.conditions(caught.orc)) == ((), set())
    assert "Web ends" in log_text(caught.campaign)
    if ending != "deleted":
        assert ("concentrating" in caught.conditions(caught.mage)) == (ending == "another spell")
    caught.campaign.undo()
    assert contents(caught.campaign) == before


def test_a_correction_of_the_save_brings_it_all_back_on_any_scene(caught):
    cellar = elsewhere(caught)
    pair = [caught.token(each).id for each in (caught.mage, caught.biter)]
    _, biter = send_tokens(caught.campaign, pair, cellar.id, at(3, 3), dice())
    zone = caught.zones
    caught.scene = cellar

    def correct(face):
        entry = caught.entry("Attack")
        known = corrected_answers(entry, {entry.replay.answers[-1].key: face})
        corrections.correct_entry(caught.campaign, entry.id, Cup(known=known))
        return caught.zones, caught.conditions(caught.orc)

    caught.act("attack", biter.character_id, caught.mage, faces=(20, 9))
    assert caught.zones == ()
    assert correct("10") == (zone, {"stuck"})
    assert correct("2") == ((), set())


def test_correcting_a_second_spell_leaves_one_zone_until_that_has_acted(caught):
    second = caught.cast("web", caught.mage, box(1, 8, 3, 10))
    assert (caught.zones, caught.conditions(caught.orc)) == ((second,), set())
    corrections.correct_entry(caught.campaign, caught.entry("Mage").id, dice(5))
    assert [each.shape for each in caught.zones] == [second.shape]
    caught.walk(caught.orc, 3, 9, 20)
    assert not can_correct(caught.campaign, caught.entry("Mage"))


def test_a_condition_lasts_while_any_keeper_does_and_one_held_for_good_is_not_tied(webs):
    mage, knight, orc = (
        webs.place("Mage", 1, 1),
        webs.place("Knight", 1, 2),
        webs.place("Orc", 3, 3),
    )
    webs.act("hold", mage, orc)
    webs.act("hold", knight, orc)
    webs.act("hold", knight, orc)
    sheets.remove_condition(webs.campaign, [mage], "concentrating")
    assert webs.conditions(orc) == {"held"}
    webs.act("hold", mage, knight)
    assert (webs.conditions(orc), webs.conditions(knight)) == (set(), {"held"})
    sheets.remove_condition(webs.campaign, [knight], "held")
    assert webs.conditions(mage) == set()
    sheets.add_condition(webs.campaign, [orc], "held")
    webs.act("hold", mage, orc)
    sheets.remove_condition(webs.campaign, [mage], "concentrating")
    assert webs.conditions(orc) == {"held"}


def test_one_who_is_let_go_as_the_caster_s_turn_ends_has_the_next(webs):
    mage, orc = webs.place("Mage", 1, 1), webs.place("Orc", 3, 3)
    webs.fight(mage, orc)
    webs.act("hold", mage, orc)
    webs.next(2)
    assert (webs.order.round, webs.order.acts(mage)) == (3, True)
    webs.next()
    assert (webs.order.round, webs.order.acts(orc), webs.conditions(orc)) == (3, True, set())


def test_rounds_are_counted_from_the_caster_s_turn_and_then_by_the_clock(webs):
    first, mage, last = webs.place("Orc", 7, 1), webs.place("Mage", 1, 1), webs.place("Orc", 7, 2)
    webs.fight(first, mage, last)
    webs.next()
    web = webs.cast("web", mage, box(3, 4, 4, 6))
    fire = webs.cast("fire", mage, line((1, 9), (6, 9)))
    assert [time_left(webs.campaign, each) for each in webs.zones] == ["3 rounds", "10 rounds"]
    webs.next(9)
    assert (webs.order.round, webs.zones) == (4, (web, fire))
    webs.next()
    assert (webs.zones, webs.conditions(mage)) == ((fire,), set())
    tokens.delete_tokens(webs.campaign, [webs.token(each).id for each in (first, mage, last)])
    webs.wait(41)
    assert webs.zones == (fire,)
    webs.wait(1)
    assert webs.zones == ()


def test_lengthening_a_zone_lengthens_the_concentration_on_it(webs):
    mage = webs.place("Mage", 1, 1)
    zones.set_duration(webs.campaign, webs.cast("guard", mage).id, 600)
    webs.wait(599)
    assert (len(webs.zones), webs.conditions(mage)) == (1, {"concentrating"})
    webs.wait(1)
    assert (webs.zones, webs.conditions(mage)) == ((), set())


def test_an_aura_goes_to_another_scene_with_its_caster_and_ends_without_a_token(webs):
    orc = webs.place("Orc", 1, 1)
    webs.cast("guard", orc)
    cellar = elsewhere(webs, cell=50)
    (token,) = send_tokens(webs.campaign, [webs.token(orc).id], cellar.id, (500, 500), dice())
    (aura,) = webs.zones
    shape = footprint_of(webs.campaign.board(cellar.id), aura).shape
    assert (aura.scene_id, shape.start, shape.length) == (cellar.id, token.at, 125)
    assert webs.conditions(token.character_id) == {"concentrating"}
    tokens.delete_tokens(webs.campaign, [token.id])
    assert webs.zones == ()


def test_zones_are_turned_copied_and_deleted_with_their_scene(caught):
    campaign = caught.campaign
    caught.draw(line((1, 9), (6, 9)), slows=True)
    caught.cast("guard", caught.biter)

    def cells():
        return [len(footprint_of(caught.board, each).cells) for each in caught.board.zones]

    before = cells()
    turn_scene(campaign, caught.scene.id, 1)
    assert cells() == before
    assert footprint_of(caught.board, caught.zones[0]).has(caught.token(caught.orc).at)
    (copy,) = copy_records(campaign, campaign, [caught.board.scene])
    # The hero casts no second web, but the orc's copy has an aura of its own.
    copied = campaign.board(copy.id).zones
    assert [each.name for each in copied] == ["Area", "Guardians"]
    assert campaign.token_of(copied[1].tie.keeper, copy.id)
    scenes.delete_scenes(campaign, [caught.scene.id, copy.id])
    assert (caught.zones, caught.conditions(caught.mage)) == ((), set())
