"""Terrain, one-way walls and see-through doors, in the wall tools."""

from tests.helpers import wall_up
from tests.ui.features.test_sight import built, corner
from tests.ui.hands import RIGHT
from vtt.records.scenes import Wall


def test_terrain_is_dragged_as_a_ring_and_a_ledge_is_drawn_one_way(gm):
    gm.press("W", "7")
    gm.drag(corner(gm, 1, 5), corner(gm, 2, 6))
    gm.press("1", "9")
    gm.click(corner(gm, 4, 5))
    gm.click(corner(gm, 8, 5))
    assert [row[-1] for row in built(gm)] == ["terrain"] * 4 + ["wall"]
    assert [wall.kind for wall in gm.campaign.find(Wall) if wall.one_way] == ["wall"]


def test_a_wall_is_made_one_way_and_flipped_and_the_bar_follows_the_selection_and_undo(gm):
    wall = wall_up(gm.campaign, gm.window.focus.scene, (1, 5), (5, 5))
    bar = gm.window.toolbox.tools.wall_bar
    gm.press("Shift+W")
    gm.click(gm.point((300, 500)))
    assert not bar.flip.isVisible()
    gm.press("9")
    gm.push("Flip")
    flipped = gm.campaign.get(Wall, wall.id)
    assert (flipped.one_way, flipped.ends) == (True, wall.ends[::-1])
    gm.press("Esc")
    assert not bar.one_way.isChecked()
    gm.click(gm.point((300, 500)))
    assert bar.one_way.isChecked()
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert not (bar.one_way.isChecked() or bar.flip.isVisible())


def test_a_door_is_drawn_see_through_and_its_menu_makes_it_solid(gm):
    gm.press("W", "2")
    gm.push("See-through")
    gm.click(corner(gm, 4, 5))
    gm.click(corner(gm, 5, 5))
    assert [wall.see_through for wall in gm.campaign.find(Wall)] == [True]
    gm.press("V")
    gm.click(gm.point((450, 500)), RIGHT)
    gm.choose("Make it solid")
    assert [wall.see_through for wall in gm.campaign.find(Wall)] == [False]
