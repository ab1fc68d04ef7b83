"""The fifth edition's spells that stay, and concentration."""

from random import Random

import pytest

from rules.actions.cup import Cup
from tests.helpers import at, dice
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.zones.test_lab import without_ids
from tests.vtt.zones.webs import Webs, box, circle, line
from vtt.operations import actions, corrections, hordes, sheets
from vtt.operations.damage import deal
from vtt.operations.walls import swing_door
from vtt.queries.corrections import corrected_answers
from vtt.queries.situations import calls_on_each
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
