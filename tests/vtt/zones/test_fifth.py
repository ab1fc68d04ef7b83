"""The fifth edition's spells that stay, and concentration."""

from random import Random

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, dice
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.zones.test_lab import without_ids
from tests.vtt.zones.webs import Webs, box, circle, line
from vtt.operations import actions, corrections, hordes, sheets, zones
from vtt.operations.damage import deal
from vtt.operations.walls import swing_door
from vtt.queries.corrections import corrected_answers
from vtt.queries.situations import call_on_map, calls_on_each
from vtt.records.log import ActionCall, LogEntry
from vtt.secrecy.visibility import is_seen


@pytest.fixture
def table(tmp_path):
    table = Webs(tmp_path / "fifth.campaign", "fifth")
    yield table
    table.campaign.close()


def cast(table, caster, spell, shape=None, *faces, **params):
    return table.cast("area", caster, shape, faces, **{"with": spell}, **params)


def hurt(table, who, text, *faces):
    deal(table.campaign, table.scene.id, [who], text, dice(*faces))


def test_fif_11_a_failed_save_ends_a_web_and_frees_those_in_it_until_it_is_corrected(table):
    wizard, orc = table.place("Wizard", 1, 1), table.place("Orc", 5, 5)
    table.fight(wizard, orc)
    web = cast(table, wizard, "Web", box(3, 4, 6, 7))
    assert (table.conditions(orc), table.sheet(wizard).value("spell_kept_up")) == (set(), "Web")
    table.next_with(13)
    assert (table.conditions(orc), table.sheet(orc).value("escape_dc")) == ({"restrained"}, 15)
    table.next_with()
    table.next_with()  # one who is stuck has nothing more to save against

    hurt(table, wizard, "9", 7)
    assert (table.zones, table.conditions(orc), table.conditions(wizard)) == ((), set(), set())
    assert table.sheet(wizard).value("spell_kept_up") == ""
    (entry,) = table.campaign.newest(LogEntry, 1)
    (save,) = (each for each in entry.replay.answers if not each.is_ruling)
    known = corrected_answers(entry, {save.key: "8"})
    corrections.correct_entry(table.campaign, entry.id, Cup(known=known))
    assert ([each.id for each in table.zones], table.conditions(orc)) == ([web.id], {"restrained"})


def test_fif_11_one_concentration_at_a_time_ends_bless_and_then_hold_person(table):
    cleric, fighter = table.place("Cleric", 1, 1), table.place("Fighter", 2, 1)
    orc = table.place("Orc", 4, 4)
    bless = ActionCall("use", cleric, fighter, {"with": "Bless"})
    (call,) = calls_on_each(table.campaign, table.scene.id, bless, [cleric])
    actions.resolve_action(table.campaign, table.scene.id, call, dice())
    assert table.conditions(cleric) == {"concentrating", "blessed"}

    table.act("area", cleric, orc, faces=[2], **{"with": "Hold Person"})
    held = [table.conditions(each) for each in (cleric, fighter, orc)]
    assert held == [{"concentrating"}, set(), {"paralyzed"}]
    sheets.add_condition(table.campaign, [cleric], "stunned", 1)
    assert table.conditions(orc) == set()
    sheets.remove_condition(table.campaign, [cleric], "stunned")
    table.act("area", cleric, orc, faces=[20], **{"with": "Hold Person"})
    assert table.conditions(cleric) == set()


def test_fif_13_a_web_is_difficult_ground(table):
    wizard, fighter = table.place("Wizard", 1, 1), table.place("Fighter", 1, 5)
    cast(table, wizard, "Web", box(3, 4, 6, 7))
    table.fight(fighter, wizard)
    assert (table.walk(fighter, 4, 5, 20), table.cells_left(fighter)) == ([], 1)


def test_darkness_hides_and_ends_after_ten_minutes(table):
    wizard, orc = table.place("Wizard", 1, 1), table.place("Orc", 5, 5)
    cast(table, wizard, "Darkness", circle(5, 5, 3))
    table.wait(599)
    assert not is_seen(table.campaign, table.token(orc))
    table.wait(1)
    assert is_seen(table.campaign, table.token(orc))
    assert table.conditions(wizard) == set()


def test_those_whom_fog_parts_roll_one_d20_and_get_no_opportunity_attack(table):
    fighter, orc = table.place("Fighter", 1, 5), table.place("Orc", 7, 5)
    sheets.add_condition(table.campaign, [fighter], "poisoned")
    fog = table.draw(box(3, 4, 4, 6), blocks_sight=True)

    def cancels_out():
        return "They cancel out: one d20." in table.attempt("attack", fighter, orc).summaries()

    cells = (1, 5), (3, 5), (5, 5), (1, 1)
    assert [table.move(fighter, *each) or cancels_out() for each in cells] == [1, 1, 0, 0]
    table.move(fighter, 4, 5)
    table.move(orc, 5, 5)
    table.act("attack", fighter, orc, faces=[2])
    table.fight(orc, fighter)
    table.move(orc, 7, 5)
    assert table.order.opportunities == ()

    table.campaign.undo()
    zones.change_zone(table.campaign, fog.id, hidden=True)
    assert not cancels_out()
    table.move(orc, 7, 5)
    assert {each.who for each in table.order.opportunities} == {fighter}


def test_one_who_runs_into_fog_is_struck_where_it_was_still_seen(table):
    fighter, orc = table.place("Fighter", 1, 5), table.place("Orc", 2, 5)
    table.draw(box(3, 4, 4, 6), blocks_sight=True)
    table.fight(orc, fighter)
    table.move(orc, 4, 5)
    taken = table.order.opportunities[0]
    call = call_on_map(table.campaign, table.scene.id, ActionCall("attack", fighter, orc), taken)
    assert (call.obscured, table.call("attack", orc, fighter).obscured) == ((), (fighter,))


def test_a_fight_in_fog_goes_alike_in_the_lab_and_at_the_table(table):
    fighter = table.place("Fighter", 3, 5)
    hordes.scatter(
        table.campaign, table.scene.id, table.library["Wolf"], at(5, 5), "3", False, Random(0)
    )
    table.draw(box(0, 0, 7, 11), blocks_sight=True)
    wolf = table.board.living("enemy")[0].character_id
    assert table.call("attack", wolf, fighter).obscured == (fighter,)
    play_both_ways(table.campaign, table.scene.id, 1)


def test_a_wall_of_fire_burns_as_it_appears_and_then_as_strongly_as_it_was_cast(table):
    wizard = table.place("Wizard", 1, 1, caster_level=9)
    sheets.add_item(table.campaign, wizard, "powers", preset(table, "Wall of Fire"))
    inside, outside = table.place("Ogre", 4, 3), table.place("Fighter", 2, 9)
    cast(table, wizard, "Wall of Fire", line((4, 0), (4, 11)), *[2] * 6, 1, slot=5)
    assert table.sheet(inside).value("max_hp") - table.hp(inside) == 12
    table.walk(outside, 6, 9, *[3] * 6, 20)
    assert table.sheet(outside).value("max_hp") - table.hp(outside) == 9


def preset(table, name):
    presets = table.campaign.game.system.fields["powers"].presets
    return next(each for each in presets if each["name"] == name)


def test_spirit_guardians_go_with_the_cleric_and_strike_only_enemies(table):
    cleric, fighter = table.place("Cleric", 1, 1), table.place("Fighter", 2, 7)
    ogre = table.place("Ogre", 5, 9)
    cast(table, cleric, "Spirit Guardians")
    table.walk(cleric, 4, 7, 4, 4, 4, 1)
    lost = [table.sheet(each).value("max_hp") - table.hp(each) for each in (cleric, fighter, ogre)]
    assert lost == [0, 0, 12]


def test_casters_leave_areas_by_themselves_and_alike_in_the_lab_and_at_the_table(table):
    campaign = table.campaign
    cleric = table.place("Cleric", 6, 5)
    sheets.set_list(campaign, cleric, "powers", [preset(table, "Spirit Guardians")])
    hordes.scatter(
        campaign, table.scene.id, table.library["Zombie"], at(9, 5), "4", False, Random(0)
    )
    swing_door(campaign, table.door.id)
    arena, *_ = play_both_ways(campaign, table.scene.id, 1)
    assert without_ids(arena.board.zones) == without_ids(table.zones)
    assert any("Spirit Guardians on Zombie" in each.title for each in campaign.find(LogEntry))
