import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication, QLabel

from tests.helpers import at, contents, dice, put, wall_up
from ui.features.sheet.party import PartyTable
from vtt.operations import fights, scenes
from vtt.operations.passages import add_passage
from vtt.operations.sheets import type_value
from vtt.operations.travel import take_passage
from vtt.records.characters import Character
from vtt.records.log import LogEntry


def drop_horde(gm, name, count, cell, hidden=False):
    library = gm.window.library
    gm.window.cast.reveal(library)
    gm.click(library.how_many)
    gm.type(count)
    library.hidden.setChecked(hidden)
    gm.undoable(lambda: gm.drag_from_library(name, at(*cell)))
    return [
        t for t in gm.window.focus.tokens if gm.campaign.sheet(t.character_id).name.startswith(name)
    ]


def test_dice_scatter_hidden_copies_on_free_cells_of_that_room(house):
    horde = drop_horde(house, "Ghoul", "2d3+6", (6, 3), hidden=True)
    assert 9 <= len(horde) == len({each.at for each in horde}) <= 13
    assert all(400 < each.x < 800 and 100 < each.y < 500 for each in horde)
    assert all(each.hidden for each in horde[1:])


@pytest.mark.parametrize(
    ("count", "cause"), [("lots", "number or dice"), ("999", "200"), ("30", "room for only")]
)
def test_an_impossible_count_is_refused(house, count, cause):
    before = contents(house.campaign)
    house.window.library.how_many.setText(count)
    house.drag_from_library("Ghoul", at(6, 3))
    assert cause in house.message
    assert contents(house.campaign) == before


def test_one_command_reveals_a_horde_as_one_folding_row(gm):
    put(gm.campaign, gm.window.focus.scene, "Zombie", at(9, 9), "monster")
    gm.click((9, 9))
    gm.press("Del")
    horde = drop_horde(gm, "Zombie", "20", (6, 6), hidden=True)
    gm.click(gm.point(horde[3].at))
    gm.undoable(lambda: gm.press("Shift+I"))
    for each in horde[:6]:
        type_value(gm.campaign, each.character_id, "hp", "=-99")
    names = [name.strip("*") for name in gm.order]
    assert sorted(names) == ["Ghoul 1", "Mara", "Zombies 14/20"]
    assert not any(each.hidden for each in gm.window.focus.tokens)
    order = gm.window.initiative.order
    viewport, middle = gm.row(order, names.index("Zombies 14/20"))
    gm.click((viewport, QPoint(viewport.width() - 12, middle.y())))
    assert len(gm.order) == 23
    gm.canvas.setFocus()
    for _ in range(3):
        gm.press("N")
        acting = next(place for place, row in enumerate(order.rows) if row.acting)
        assert order.viewport().rect().contains(gm.row(order, acting)[1])


@pytest.mark.parametrize(
    ("game", "monster"),
    [("outbreak", "Shambler"), ("audnd", "Zombie"), ("abde", ""), ("biohazard", "")],
)
def test_a_horde_advances_and_attacks_as_one_step_after_a_preview(table_of, game, monster):
    gm = table_of(game)
    hero = gm.campaign.find(Character, role="hero")[0].name
    monster = monster or next(
        c.name for c in gm.campaign.find(Character, role="monster") if c.side == "enemy"
    )
    gm.drag_from_library(hero, at(4, 4))
    horde = drop_horde(gm, monster, "6", (5, 4))  # a zombie cannot both move and attack
    gm.click(gm.point(horde[0].at))
    before = contents(gm.campaign)
    gm.press("Shift+A")
    words = " ".join(each.text() for each in QApplication.activePopupWidget().findChildren(QLabel))
    assert f"{hero}: " in words
    gm.press("Escape")
    assert (contents(gm.campaign), gm.window.focus.marks.shown) == (before, {})
    gm.press("Shift+A")
    gm.undoable(lambda: gm.press("Return"))
    assert len({each.at for each in gm.window.focus.tokens}) == 7
    (summary,) = gm.campaign.newest(LogEntry, 1)[0].lines
    assert summary.text.startswith(f"{hero}: ") and "hit" in summary.text


def test_a_horde_goes_round_a_wall_and_strikes_nobody_through_it(gm):
    wall_up(gm.campaign, gm.window.focus.scene, (3, 0), (3, 14))
    gm.click((5, 2))
    gm.press("Shift+A", "Return")
    assert gm.token("Ghoul 1").x > 300
    assert (gm.token("Ghoul 1").y, gm.sheet("Mara").health) == (at(0, 8)[1], 1)


def test_the_preview_leaves_the_stairs_that_a_horde_will_take_in_view(gm):
    campaign, hall = gm.campaign, gm.window.focus.scene
    cellar = scenes.add_blank_scene(campaign)
    stairs = add_passage(campaign, "Stairs down", (hall.id, at(2, 1)), (cellar.id, at(6, 6)))
    fights.join_fight(campaign, hall.id, {gm.id("Ghoul 1"): 20, gm.id("Mara"): 9}, dice())
    take_passage(campaign, stairs.entrance.id, [gm.token("Mara").id], dice())
    gm.window.focus.open(hall)
    gm.click((5, 2))
    gm.press("Shift+A")
    popup = QApplication.activePopupWidget()
    assert "1 will go down" in " ".join(each.text() for each in popup.findChildren(QLabel))
    covered = QRect(gm.canvas.mapFromGlobal(popup.pos()), popup.size())
    assert gm.canvas.rect().contains(covered)
    assert not covered.contains(gm.canvas.on_screen(stairs.entrance.at))
    assert not covered.contains(gm.canvas.on_screen(at(5, 2)))


def test_the_party_table_edits_awards_and_rolls_for_all(gm):
    put(gm.campaign, gm.window.focus.scene, "Bram", at(2, 4), attack=1)
    gm.press("Shift+P")
    party = gm.window.findChild(PartyTable)
    gm.qtbot.waitUntil(party.isActiveWindow)
    grid = party.grid
    down = next(i for i in range(grid.rowCount()) if grid.verticalHeaderItem(i).text() == "Attack")
    for across, text in ((2, "3"), (0, "+2")):
        gm.click((grid.viewport(), grid.visualItemRect(grid.item(down, across)).center()))
        gm.type(text, "Return")
    assert [gm.sheet(name).value("attack") for name in ("Mara", "Bram")] == [7, 5]
    assert [grid.item(down, across).text() for across in (1, 2)] == ["7", "5"]
    gm.click(party.dice)
    gm.type("d1 + @attack", "Return")
    assert party.outcome.text() == "Mara: 8 · Bram: 6"
    gm.campaign.undo()
    gm.campaign.undo()
    assert [gm.sheet(name).value("attack") for name in ("Mara", "Bram")] == [5, 3]
