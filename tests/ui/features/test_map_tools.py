from functools import cached_property

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton, QWidget

from tests.helpers import at, picture, put, wall_up
from tests.ui.hands import CTRL, RIGHT, alike, pixels
from ui.features.tools.tool_set import ToolSet
from vtt.geometry.grid import Grid
from vtt.operations import scenes
from vtt.records.characters import Character
from vtt.records.scenes import Drawing, Scene, Wall


def mark(gm, slot):
    return gm.window.focus.marks.shown.get(slot)


def by_way_of(gm, start, stop, end, seen=lambda: None):
    def midway():
        gm.press("Space")
        gm.hover(end)
        seen()
        QTest.mouseRelease(gm._where(end)[0], Qt.MouseButton.LeftButton, pos=gm._where(end)[1])

    gm.drag(start, stop, midway=midway)


def test_a_drag_shows_its_waypoints_and_length_against_the_allowance(table_of):
    gm = table_of("outbreak", Shambler=[(3, 3)])
    seen = []
    gm.undoable(
        lambda: by_way_of(gm, (3, 3), (3, 9), (8, 9), lambda: seen.append(mark(gm, "path")))
    )
    assert (seen[0].via, seen[0].label, seen[0].warns) == ((at(3, 9),), "11 cells", True)
    assert seen[0].aside.startswith("too far")
    assert (gm.token("Shambler 1").at, gm.token("Shambler 1").way) == (at(8, 9), (at(3, 9),))


def test_a_wall_warns_of_a_monster_and_lets_it_pass(house):
    gm, seen = house, []
    gm.drag((5, 2), (2, 4), midway=lambda: seen.append(mark(gm, "path")))
    assert (seen[0].aside, seen[0].warns) == ("through a wall", True)
    assert gm.token("Ghoul 1").at == at(2, 4)


def test_a_dragged_party_finds_its_way_through_a_door_and_is_told_once_of_a_wall(house):
    gm, seen = house, []
    for name, cell in (("Tam", (1, 2)), ("Una", (2, 3))):
        put(gm.campaign, gm.window.focus.scene, name, at(*cell))
    players = gm.open_players()
    party = [gm.token(each).id for each in ("Mara", "Tam", "Una")]
    gm.window.focus.select(party)
    gm.drag((2, 2), (6, 2))
    assert gm.message == "A wall is in the way. Hold Ctrl to drag through it."
    gm.press("Ctrl+Z")
    gm.click(gm.point((400, 250)))
    gm.window.focus.select(party)
    gm.undoable(lambda: gm.drag((2, 3), (4, 4), midway=lambda: seen.append(mark(gm, "path"))))
    assert (seen[0].via, seen[0].warns) == ((at(3, 2), at(4, 2)), False)
    assert [gm.token(each).at for each in ("Una", "Mara", "Tam")] == [at(4, 4), at(4, 3), at(5, 3)]
    assert players.picture.busy
    gm.drag((4, 4), (4, 7), keys=CTRL)
    assert gm.message == "3 tokens went through a wall. Ctrl+Z takes the move back."


def test_in_a_fight_a_drag_finds_its_way_round_a_wall(table_of):
    gm = table_of("outbreak", Shambler=[(3, 3)])
    wall_up(gm.campaign, gm.window.focus.scene, (4, 2), (4, 5))
    gm.click((3, 3))
    gm.press("I")
    seen, shown = [], pixels(gm.canvas)
    gm.press("Shift+M")
    assert not alike(shown, pixels(gm.canvas))
    gm.drag((3, 3), (4, 3), midway=lambda: seen.append(mark(gm, "path")))
    assert (seen[0].label, "wall" in seen[0].aside) == ("5 cells", False)


def test_the_ruler_has_waypoints_and_the_scene_s_unit(gm):
    scenes.set_grid(
        gm.campaign, gm.window.focus.scene_id, Grid(100, span=5, unit="ft", diagonal="two")
    )
    gm.press("M")
    by_way_of(gm, (1, 4), (3, 6), (6, 6))
    assert mark(gm, "measure").label == "35 ft"


@pytest.fixture
def blast(gm):
    put(gm.campaign, gm.window.focus.scene, "Rat", at(6, 3), "monster")
    gm.click((2, 2))
    gm.press("M")
    gm.push("Circle")
    gm.drag((6, 2), (8, 2))
    return gm


def test_a_typed_amount_hits_all_in_an_area_as_one_step(blast):
    gm, full = blast, blast.sheet("Rat 1").value("hp")
    assert gm.canvas.tool.area_targets.names.text() == "2 inside: Ghoul 1 and Rat 1"
    assert len(mark(gm, "measure").cells) == 13
    gm.undoable(lambda: gm.type("3", "Return"))
    assert [gm.sheet(name).value("hp") for name in ("Ghoul 1", "Rat 1", "Mara")] == [
        full - 3,
        full - 3,
        full,
    ]


def test_one_action_goes_at_all_in_an_area_as_one_step(blast):
    gm = blast
    gm.press("T")
    gm.settle()
    assert "Also in the area: Rat 1" in gm.card.forecast.detail.text()
    gm.undoable(lambda: gm.throw(20, 1, 20, 1))
    assert all(gm.sheet(name).health < 1 for name in ("Ghoul 1", "Rat 1"))


def test_an_area_tells_the_players_nothing_of_walls_in_the_fog(house):
    gm = house
    players = gm.open_players()
    gm.press("M")
    gm.push("Circle")
    gm.push("Walls cut it")
    gm.drag((2, 3), (7, 3))
    assert at(6, 3) in mark(gm, "measure").cells
    assert max(x for x, _ in players.picture._marks[0].cells) < 400


@pytest.mark.parametrize("kind", ["Pen", "Line", "Box", "Ellipse"])
def test_each_shape_is_drawn_for_all_or_for_the_gm_and_erased(gm, kind):
    players = gm.open_players()
    bare = pixels(players)
    gm.press("U")
    gm.push(kind)
    gm.undoable(lambda: gm.drag((2, 5), (4, 6), (6, 7)))
    assert not alike(bare, pixels(players))
    gm.push("Eraser")
    gm.undoable(lambda: gm.drag((4, 4), (4, 9)))
    assert gm.campaign.find(Drawing) == ()
    own = pixels(gm.canvas)
    gm.push(kind)
    gm.push("Players see it")
    gm.drag((2, 5), (4, 6), (6, 7))
    assert alike(bare, pixels(players))
    assert not alike(own, pixels(gm.canvas))


def test_text_is_written_as_typed_and_fog_covers_it(gm):
    players = gm.open_players()
    bare = pixels(players)
    gm.press("U")
    gm.push("Text")
    gm.click((13, 5))
    gm.undoable(lambda: gm.type("<b>&", "Return"))
    assert gm.campaign.find(Drawing)[0].text == "<b>&"
    assert alike(bare, pixels(players))


def test_a_wall_is_drawn_and_a_door_opened_without_a_mouse(house):
    gm, had = house, len(house.campaign.find(Wall))
    gm.press("W", "Down", "Space", "Right", "Right", "Right", "Right", "Space", "Return")
    (a, b) = gm.campaign.find(Wall)[had].ends
    assert (b[0] - a[0], b[1] - a[1]) == (200, 0)
    gm.press("V", "Tab", "Right", "Shift+O")
    assert gm.campaign.get(Wall, gm.door).open


def test_a_size_2_token_on_hexes_fills_the_same_three_by_drag_and_by_keys(gm):
    scene_id, grid = gm.window.focus.scene_id, Grid(100, kind="hex-flat")
    scenes.set_grid(gm.campaign, scene_id, grid)
    gm.click(gm.point(gm.token("Mara").at))
    gm.press("Shift+T")
    gm.undoable(lambda: gm.type("2", "Return"))
    start = gm.token("Mara").at
    gm.press("Down", "Down", "Right")
    goal = gm.token("Mara").at
    gm.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    gm.drag(gm.point(start), gm.point((goal[0] + 9, goal[1] - 7)))
    assert np.allclose(grid.covered(gm.token("Mara").at, 2), grid.covered(goal, 2))
    gm.command("grid")
    kind = next(
        c
        for c in QApplication.activePopupWidget().findChildren(QComboBox)
        if c.accessibleName() == "Kind"
    )
    kind.setFocus()
    gm.undoable(lambda: gm.press("Up", "Return"))
    grid, mara = gm.window.focus.scene.grid, gm.token("Mara")
    assert (grid.kind, mara.size, len(grid.covered(mara.at, 2))) == ("hex-pointy", 2, 3)
    assert grid.snap(mara.at, 2) == pytest.approx(mara.at)


def test_boxing_three_cells_aligns_the_grid(gm):
    gm.command("align")
    gm.undoable(lambda: gm.drag(gm.point((240, 360)), gm.point((600, 720))))
    assert gm.window.focus.scene.grid == Grid(120)


def test_a_selection_gets_height_an_aura_that_follows_and_a_lock(gm):
    players = gm.open_players()
    bare = pixels(players)
    gm.press("Ctrl+A", "Shift+T", "Tab")
    gm.type("3", "Tab")
    gm.undoable(lambda: gm.type("2", "Return"))
    assert {(t.elevation, t.aura.cells) for t in gm.window.focus.tokens} == {(3, 2)}
    assert not alike(bare, pixels(players))
    mara, seen = gm.token("Mara").id, []
    gm.drag((2, 2), (2, 5), midway=lambda: seen.append(gm.canvas.pieces.shown_at(mara)))
    assert seen == [at(2, 5)]
    gm.undoable(lambda: gm.press("Ctrl+L"))
    gm.drag((2, 5), (2, 8))
    gm.press("Right")
    assert (gm.token("Mara").at, "locked" in gm.message) == (at(2, 5), True)


def test_damage_and_healing_go_to_the_whole_selection(gm):
    gm.press("Ctrl+A", "Shift+D")
    gm.undoable(lambda: gm.type("4", "Return"))
    gm.press("Shift+D")
    gm.type("+1", "Return")
    assert {s.value("max_hp") - s.value("hp") for s in map(gm.sheet, ("Mara", "Ghoul 1"))} == {3}


def test_tokens_are_copied_and_moved_between_scenes(gm):
    first = gm.window.focus.scene_id
    gm.press("Ctrl+A", "Ctrl+C", "Ctrl+Shift+N")
    gm.hover((9, 9))
    gm.undoable(lambda: gm.press("Ctrl+V"))
    assert [t.at for t in gm.window.focus.tokens] == [at(9, 9), at(12, 9)]
    assert len(gm.campaign.find(Character, role="hero")) == 1
    gm.click((12, 9))
    gm.command("move to another")
    gm.choose("Blank scene")
    gm.undoable(lambda: gm.click((7, 7)))
    assert gm.window.focus.tokens[-1].at == at(7, 7)
    assert (gm.window.focus.scene_id, len(gm.window.focus.tokens)) == (first, 3)


def test_a_dropped_picture_becomes_a_token_a_prop_or_a_portrait(gm, tmp_path):
    (path := tmp_path / "Owlbear.png").write_bytes(picture())
    gm.undoable(lambda: gm.drop_files(path, spot=gm.point(at(4, 6)), becomes="Token"))
    assert gm.token("Owlbear 1").at == at(4, 6)
    gm.drop_files(path, spot=gm.point(at(7, 6)), becomes="Prop")
    assert gm.campaign.sheet(gm.window.focus.selected_characters[0]).prop
    gm.drop_files(path, spot=gm.point(at(2, 2)), becomes="Mara’s portrait")
    assert gm.campaign.get(Character, gm.id("Mara")).picture
    gm.press("Escape", "I")
    assert sorted(name.strip("*") for name in gm.order) == ["Ghoul 1", "Mara", "Owlbear 1"]


def test_a_pasted_picture_is_a_map_with_heroes_on_it_in_a_few_gestures(gm):
    image = QImage(900, 600, QImage.Format.Format_RGB32)
    image.fill(QColor("teal"))
    QApplication.clipboard().setImage(image)
    gm.press("Ctrl+V", "Return")
    gm.settle()
    gm.click(gm.point((450, 300)), RIGHT)
    gm.undoable(lambda: gm.choose("Bring the heroes here"))
    assert (gm.window.focus.scene.width, gm.token("Mara").scene_id) == (
        900,
        gm.campaign.find(Scene)[1].id,
    )


def test_a_marker_is_no_creature_and_a_crate_is_in_the_way(gm):
    for name, cell in (("Marker", (3, 6)), ("Crate", (5, 6))):
        gm.hover(cell)
        gm.press("Escape", "Menu")
        gm.press("Down", "Down", "Right")
        gm.undoable(lambda name=name: gm.choose(name))
    assert [gm.sheet(name).blocks for name in ("Marker", "Crate")] == [False, True]


def test_the_palette_finds_scenes_and_characters(gm):
    ghoul = gm.token("Ghoul 1")
    gm.press("Ctrl+Shift+N")
    gm.command("ghoul 1")
    assert (gm.window.focus.scene_id, gm.selected) == (ghoul.scene_id, ["Ghoul 1"])
    gm.command("blank scene 2")
    assert gm.window.focus.scene.name == "Blank scene 2"


@pytest.mark.parametrize("game", ["outbreak", "abde", "audnd"])
def test_every_control_has_an_accessible_name(table_of, game):
    gm = table_of(game)
    gm.window.focus.select_character(gm.campaign.find(Character)[0].id)
    gm.window.cast.turn_to(gm.window.initiative)
    for name, member in vars(ToolSet).items():
        if isinstance(member, cached_property) and name != "wall_bar":
            gm.window.toolbox._use(name)
    gm.press("Shift+P")
    controls = [
        w
        for w in gm.window.findChildren(QWidget)
        if w.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not w.focusProxy()
        and not w.objectName().startswith(("qt_", "Scroll"))
    ]
    nameless = [
        w
        for w in controls
        if not QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)
        and not isinstance(w.parent().parent(), QComboBox)
    ]
    assert len(controls) > 60
    assert [(type(w).__name__, type(w.parent()).__name__) for w in nameless] == []


def test_every_tool_says_what_it_does(gm):
    hints = set()
    for key in ("M", "U", "A", "O", "R", "G", "P", "W", "Shift+W", "L", "V"):
        gm.press(key)
        hints.add(gm.window.hint.text())
    assert len(hints - {""}) == 11


def test_the_options_of_a_tool_that_was_made_late_are_up_to_date_and_next_for_tab(table_of):
    gm = table_of("d20")
    toolbox = gm.window.toolbox
    for key, name in ("U", "draw"), ("L", "lights"), ("W", "walls"):
        assert toolbox.tools.if_made(name) is None
        gm.window.canvas.setFocus()
        gm.press(key)
        for _ in range(3):
            gm.press("Tab")
            assert toolbox.tools.named(name).options.isAncestorOf(QApplication.focusWidget())
    times = toolbox.tools.lights.options.findChildren(QPushButton)
    assert gm.window.focus.scene.ambient.capitalize() in [b.text() for b in times if b.isChecked()]
