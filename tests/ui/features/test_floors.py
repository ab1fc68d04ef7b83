"""Stairs and floors, from the window."""

from random import Random

from PySide6.QtCore import Qt

from rules.actions.cup import Cup
from tests.helpers import at, dice, put, reveal
from tests.vtt.zones.webs import box
from ui.features.initiative.turn_rows import TurnRows
from ui.features.scenes.scene_tabs import SceneTabs
from vtt.operations import fights, hordes, scenes, zones
from vtt.operations.characters import add_character
from vtt.operations.passages import add_passage
from vtt.operations.tokens import add_token, set_hidden
from vtt.operations.travel import take_passage
from vtt.operations.tripwires import add_place, change_tripwire
from vtt.queries.floors import passages_on
from vtt.queries.tripwires import lurkers_of
from vtt.records.characters import Thing
from vtt.records.zones import Zone

RIGHT = Qt.MouseButton.RightButton


def test_stairs_are_made_taken_and_fought_across(gm):
    campaign, focus, hall = gm.campaign, gm.window.focus, gm.window.focus.scene
    put(campaign, hall, "Bram", at(7, 7))
    cellar = scenes.add_blank_scene(campaign)
    scenes.rename_scene(campaign, cellar.id, "Cellar")
    reveal(campaign, cellar, (0, 0), (1000, 1000))
    campaign.bookmarks.keep_camera(cellar.id, [0, 0, 1500, 1400])
    rat = put(campaign, cellar, "Rat", at(8, 8), "monster")
    tabs = gm.window.findChild(SceneTabs)
    gm.open_players()
    projector = gm.window.projector

    def make():
        gm.click((3, 2), RIGHT)
        gm.choose("Add a prop or marker")
        gm.choose("Stairs down")
        gm.tab(tabs, "Cellar")
        gm.click((6, 6))

    gm.undoable(make)
    assert [tabs.tabText(each) for each in range(2)] == ["Cellar", "Blank scene"]
    gm.press("Ctrl+PgUp")
    (stairs,) = passages_on(campaign, focus.scene_id)
    assert gm.canvas.pieces[stairs.entrance.id].look.name == "Down to Cellar"

    gm.drag((2, 2), (3, 2))
    assert (focus.scene_id, gm.message) == (hall.id, "Shift+U takes Mara down to Cellar.")
    gm.undoable(lambda: gm.press("Shift+U"))
    assert (focus.scene_id, projector.scene.id) == (cellar.id, cellar.id)
    assert gm.token("Mara").at == at(6, 6)
    gm.undoable(lambda: gm.press("Shift+C"))
    assert campaign.token_of(gm.id("Bram"), cellar.id)
    gm.press("Ctrl+Z")
    assert (focus.scene_id, projector.scene.id) == (hall.id, hall.id)

    fights.join_fight(campaign, hall.id, {gm.id("Bram"): 20, gm.id("Mara"): 9}, dice())
    gm.push("Add")
    gm.choose("Cellar")
    gm.choose("Rat 1")
    assert rat.character_id in focus.fight.turns.members
    fights.leave_fight(campaign, hall.id, [rat.character_id], dice())
    gm.canvas.setFocus()
    gm.undoable(lambda: gm.press("N"))
    assert (focus.scene_id, projector.scene.id, gm.selected) == (cellar.id, cellar.id, ["Mara"])

    gm.press("Ctrl+X", "Ctrl+PgUp")
    assert (focus.scene_id, projector.scene.id) == (hall.id, cellar.id)
    gm.hover((2, 5))
    gm.undoable(lambda: gm.press("Ctrl+V"))
    assert (gm.token("Mara").at, focus.acting) == (at(2, 5), gm.id("Mara"))

    gm.drag((3, 2), (4, 4))
    gm.click((4, 4), RIGHT)
    gm.undoable(lambda: gm.choose("One way only"))
    assert passages_on(campaign, cellar.id) == []
    gm.press("Ctrl+PgUp")
    gm.click((4, 4))
    gm.undoable(lambda: gm.press("Del"))
    assert passages_on(campaign, hall.id) == []


def test_a_prop_is_led_to_the_same_spot_and_floors_are_arranged(gm):
    campaign, focus, hall = gm.campaign, gm.window.focus, gm.window.focus.scene
    wardrobe = add_token(campaign, hall.id, at(4, 6), "Wardrobe", Thing("door"), None)
    wood = scenes.add_blank_scene(campaign)
    tabs = gm.window.findChild(SceneTabs)
    gm.click((4, 6), RIGHT)
    gm.choose("Make it lead to…")
    gm.tab(tabs, wood.name)
    gm.canvas.setFocus()
    gm.undoable(lambda: gm.press("Return"))
    (back,) = passages_on(campaign, wood.id)
    assert (back.entrance.at, back.exit.id) == (at(4, 6), wardrobe.id)
    focus.show_scene(wood.id)
    focus.select([back.entrance.id])
    gm.command("go to its other end")
    assert (focus.scene_id, gm.selected) == (hall.id, ["Wardrobe"])
    gm.undoable(lambda: gm.press("H"))

    for scene in (hall, wood):
        gm.tab(tabs, scene.name)
        gm.command("floor of a building")
        gm.undoable(lambda: gm.type("Manor", "Return"))
    gm.undoable(lambda: gm.command("move this floor down"))
    assert [each.id for each in campaign.floors_with(hall.id)] == [wood.id, hall.id]


def test_a_landing_asks_which_way_and_a_follower_meets_a_trap(gm):
    campaign, focus, hall = gm.campaign, gm.window.focus, gm.window.focus.scene
    put(campaign, hall, "Bram", at(8, 2))
    for name, kind in ("Cellar", "Stairs down"), ("Loft", "Stairs up"):
        floor = scenes.add_blank_scene(campaign)
        scenes.rename_scene(campaign, floor.id, name)
        add_passage(campaign, kind, (hall.id, at(3, 2)), (floor.id, at(3, 2)))
    add_place(campaign, hall.id, box(6, 0, 6, 9))
    gm.click((2, 2))
    gm.press("Shift+U")
    gm.choose("Stairs up to Loft")
    assert focus.scene.name == "Loft"
    gm.come_back()
    gm.press("Shift+C")
    assert (focus.scene_id, gm.selected) == (hall.id, ["Bram"])
    gm.press("Shift+F")
    assert (focus.scene.name, gm.selected) == ("Loft", ["Bram"])

    gm.press("Ctrl+Z", "Ctrl+Z")
    zones.delete_zone(campaign, campaign.find(Zone)[0].id)
    focus.show_scene(floor.id)
    focus.select([gm.token("Mara").id])
    gm.press("Shift+C")
    assert sorted(gm.selected) == ["Bram", "Mara"]


def test_a_horde_s_row_says_how_many_are_on_another_floor(gm):
    campaign, hall = gm.campaign, gm.window.focus.scene
    cellar = scenes.add_blank_scene(campaign)
    scenes.rename_scene(campaign, cellar.id, "Cellar")
    stairs = add_passage(campaign, "Stairs down", (hall.id, at(9, 9)), (cellar.id, at(3, 2)))
    rat = add_character(campaign, "monster", "Rat")
    rats = hordes.scatter(campaign, hall.id, rat.id, at(9, 9), "3", False, Random(1))
    hordes.spring(campaign, [each.id for each in rats], Cup())
    take_passage(campaign, stairs.entrance.id, [rats[0].id], Cup())
    for scene, words in (hall, "1 on Cellar"), (cellar, f"2 on {hall.name}"):
        rows = TurnRows(gm.window.live).of(campaign.fight(hall.id), set(), scene.id)
        assert [each.floor for each in rows if each.members] == [words]


def test_a_lurker_who_is_cut_and_pasted_still_belongs_to_its_trap(gm):
    campaign, scene = gm.campaign, gm.window.focus.scene
    rat = put(campaign, scene, "Rat", at(5, 5), "monster")
    set_hidden(campaign, [rat.id], True)
    place = add_place(campaign, scene.id, box(8, 2, 9, 3))
    change_tripwire(campaign, place.id, lurkers=(rat.id,))
    gm.click((5, 5))
    gm.press("Ctrl+X")
    gm.hover((6, 3))
    gm.undoable(lambda: gm.press("Ctrl+V"))
    assert [each.at for each in lurkers_of(campaign, campaign.get(Zone, place.id))] == [at(6, 3)]
