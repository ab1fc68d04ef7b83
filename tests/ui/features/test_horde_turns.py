"""Both screens tell the same of a horde: who stands, who acts, and whose turn comes next."""

from random import Random

from rules.actions.cup import Cup
from tests.helpers import at, put, reveal
from ui.features.lab.roster import Roster
from vtt.operations import sheets, turns
from vtt.operations.hordes import scatter
from vtt.queries.lineup import Candidate
from vtt.records.characters import Character


def test_the_fallen_are_not_counted_or_next_and_the_ring_stays_where_it_was_put(table_of):
    gm = table_of("ava")
    campaign, focus = gm.campaign, gm.window.focus
    reveal(campaign, focus.scene, (0, 0), at(12, 12))
    heroes = [put(campaign, focus.scene, name, at(row, 1)) for row, name in enumerate("AB")]
    monster = campaign.find(Character, role="monster")[0]
    scatter(campaign, focus.scene_id, monster.id, at(3, 3), "3", False, Random(0))
    gm.open_players()
    gm.come_back()
    gm.canvas.setFocus()
    gm.press("Ctrl+A", "I")
    while len(horde := focus.fight.turns.current.members) == 1:
        turns.next_turn(campaign, focus.scene_id, Cup())
    order = gm.window.projector.presenter._builder.order

    focus.select_character(horde[2])
    gm.settle()
    focus.select([])
    assert focus.acting == order.view(focus.scene)[1] == horde[2]

    following = focus.fight.turns.stepped(1, lambda slot: True).current.members[0]
    for each in (horde[0], following):
        sheets.type_value(campaign, each, "hp", "=-1")
    gm.settle()
    (row,) = (each for each in gm.window.initiative.order.rows if each.members)
    assert row.look.name.endswith(" 2/3")
    assert row.hit_points == f"{campaign.sheet(horde[1]).value('hp')} each"
    rows = order.view(focus.scene)[0].rows
    assert [each.look.note for each in rows if each.acting] == ["2 of 3"]
    (other,) = (each.character_id for each in heroes if each.character_id != following)
    assert [each.look.name for each in rows if each.next] == [campaign.sheet(other).name]


def test_the_lab_lists_copies_by_their_numbers(themed, qtbot):
    names = ["Rat 10", "Ogre", "Rat 2", "Rat 1"]
    qtbot.addWidget(roster := Roster())
    roster.display([Candidate(key, name, "enemy", "") for key, name in enumerate(names)])
    assert [each.text(0) for each in roster.rows()] == ["Ogre", "Rat 1", "Rat 2", "Rat 10"]
