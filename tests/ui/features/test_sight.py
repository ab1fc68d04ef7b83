import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject

from tests.helpers import at, contents, encode, levels, put, wall_up
from tests.ui.hands import ALT, CTRL, RIGHT, SHIFT, alike, pixels
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import Picture, vips
from vtt.operations import lights, scenes, tokens, walls
from vtt.operations.fog import forget_explored
from vtt.records.characters import Character, Eyes, Lamp
from vtt.records.scenes import Light, Wall


def corner(gm, x, y):
    """A little off, as a hand is."""
    return gm.point((x * 100 + 7, y * 100 - 6))


def built(gm):
    return sorted(
        (*(round(v) / 100 for v in (w.x1, w.y1, w.x2, w.y2)), w.kind)
        for w in gm.campaign.find(Wall)
    )


def names(players):
    return [piece.look.name for piece in players.picture.view.pieces]


def test_walls_are_drawn_as_a_room_or_a_chain_and_a_door_goes_into_one(gm):
    gm.press("W")
    gm.drag(corner(gm, 1, 3), corner(gm, 4, 6))
    for spot in ((4, 3), (7, 3), (7, 9)):
        gm.click(corner(gm, *spot))
    gm.press("Ctrl+Z")
    gm.click(corner(gm, 9, 5))
    gm.press("Return", "2")
    for spot in ((4, 4), (4, 5)):
        gm.click(corner(gm, *spot))
    assert built(gm) == [
        (1, 3, 4, 3, "wall"),
        (1, 6, 1, 3, "wall"),
        (4, 3, 4, 4, "wall"),
        (4, 3, 7, 3, "wall"),
        (4, 4, 4, 5, "door"),
        (4, 5, 4, 6, "wall"),
        (4, 6, 1, 6, "wall"),
        (7, 3, 9, 5, "wall"),
    ]
    gm.press("1")
    gm.drag(gm.point((920, 500)), gm.point((1100, 500)), keys=ALT)
    assert gm.window.toolbox.tools.wall_bar.next_gap.text() == "1 gap"
    gm.push("Close them")
    assert not gm.window.toolbox.tools.wall_bar.next_gap.isVisible()


def test_walls_are_moved_split_retyped_and_deleted(gm):
    wall_up(gm.campaign, gm.window.focus.scene, (1, 5), (5, 5), (5, 9))
    gm.click((2, 2))
    gm.press("Shift+W")
    gm.drag(gm.point((500, 500)), corner(gm, 6, 5))
    gm.drag(gm.point((300, 500)), gm.point((303, 604)))
    assert built(gm) == [(1, 6, 6, 6, "wall"), (6, 6, 5, 9, "wall")]
    gm.click(corner(gm, 3, 6), times=2)
    gm.click(gm.point((200, 600)))
    gm.push("Window")
    gm.drag(gm.point((340, 520)), gm.point((700, 1000)))
    gm.press("Del")
    assert (built(gm), gm.selected) == ([(1, 6, 3, 6, "window")], ["Mara"])


def test_one_click_opens_a_door_and_its_menu_locks_it(house):
    gm, players, door = house, house.open_players(), house.point((400, 250))
    gm.click(door)
    assert names(players) == ["Mara", "Ghoul"]
    gm.click(door, RIGHT)
    gm.choose("Lock")
    gm.click(door)
    assert (names(players), gm.message[:19]) == (["Mara"], "That door is locked")
    gm.click((2, 2))
    gm.press("Right", "Right")
    assert (gm.token("Mara").at, gm.message[:6]) == (at(3, 2), "A wall")


def test_a_drag_reveals_nothing_until_the_drop_and_undo_takes_it_back(house):
    gm, players = house, house.open_players()
    before, view, during = pixels(players), players.picture.view, []
    gm.drag((2, 2), (6, 3), keys=CTRL, midway=lambda: during.append(players.picture.view))
    assert during == [view]
    assert names(players) == ["Mara", "Ghoul"]
    gm.press("Ctrl+Z")
    gm.settle()
    assert alike(pixels(players), before)


def test_both_rooms_show_whoever_is_selected_and_a_preview_is_the_gm_s_alone(house):
    gm = house
    put(gm.campaign, gm.window.focus.scene, "Tam", at(12, 9))
    players, before = gm.open_players(), contents(gm.campaign)
    shown, own = pixels(players), gm.canvas.backdrop.cover
    gm.click((2, 2))
    gm.click((5, 2))
    gm.press("Y")
    seen = gm.canvas.backdrop.cover.shows(np.array([at(6, 3), at(2, 3)]))
    assert (seen.tolist(), contents(gm.campaign)) == ([True, False], before)
    assert (pixels(players) == shown).all()
    gm.press("Esc")
    assert gm.canvas.backdrop.cover is own
    gm.click((2, 2))
    gm.press("Shift+Y")
    assert names(players) == ["Mara"]


def test_a_door_a_monster_a_torch_and_a_secret_door_change_no_pixel_from_behind_a_wall(house):
    gm, scene = house, house.window.focus.scene
    lights.set_ambient(gm.campaign, scene.id, "dark")
    lights.set_senses(gm.campaign, [gm.id("Mara")], Eyes(dark=5), None)
    walls.retype_walls(gm.campaign, [gm.door], "wall")
    players = gm.open_players()
    before = pixels(players)
    walls.retype_walls(gm.campaign, [gm.door], "secret_door")
    lights.add_light(gm.campaign, scene.id, (410, 250), Lamp(3, 6, "#ff0000"))
    wall_up(gm.campaign, scene, (4.5, 1), (4.5, 2), kind="door")
    tokens.delete_tokens(gm.campaign, [gm.token("Ghoul 1").id])
    players.picture.redraw()
    assert (pixels(players) == before).all()


def test_no_frame_of_a_scene_change_shows_anything_while_no_hero_is_there(gm):
    players, frames = gm.open_players(), []
    gm.press("B")
    picture = Picture(encode(np.full((800, 800, 3), 200, np.uint8)), 800, 800)
    scene = scenes.add_scene(gm.campaign, Draft("Lair", 800, 800, Grid(100), picture))
    lights.set_sight(gm.campaign, scene.id, True)
    put(gm.campaign, scene, "Lich", at(3, 3), "monster")
    gm.window.focus.show_scene(scene.id)

    class Camera(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                frames.append(players.image().copy())
                frames.append(list(players.picture.view.pieces))
            return False

    players.installEventFilter(camera := Camera())
    gm.press("Shift+F5")
    gm.settle()
    players.removeEventFilter(camera)
    assert frames and not any(frames[1::2]) and not pixels(players).any()
    assert all(
        (np.array(each.constBits()).view(np.uint32) == 0xFF000000).all() for each in frames[::2]
    )


def test_redrawing_only_what_changed_gives_the_same_picture_as_redrawing_it_all(house):
    gm, players = house, house.open_players()
    lights.set_ambient(gm.campaign, gm.window.focus.scene_id, "dusk")
    lights.set_senses(gm.campaign, [gm.id("Mara")], Eyes(), Lamp(1, 3, "#ff8000"))
    for act in (
        lambda: gm.click(gm.point((400, 250))),
        lambda: gm.drag((2, 2), (2, 4)),
        lambda: gm.drag((9, 9), (8, 7), button=RIGHT),
        lambda: gm.press("Ctrl+Z"),
    ):
        kept = [pixels(view) for view in (gm.canvas, players)]
        act()
        gm.settle()
        for view in (gm.canvas, players):
            piecemeal = pixels(view).astype(int)
            getattr(view, "picture", view).redraw()
            assert (np.abs(pixels(view) - piecemeal).max(axis=2) > 24).sum() < 30
        assert (kept[0] != pixels(gm.canvas)).any()


def test_lights_are_placed_changed_aimed_put_out_and_carried(house):
    gm = house
    gm.press("L")
    gm.push("Dark")
    forget_explored(gm.campaign, gm.window.focus.scene_id)
    players, form = gm.open_players(), gm.canvas.tool.form
    assert not levels(players.picture.view).any()
    gm.click((2, 4))
    gm.click(form.cone)
    gm.type("90", "Return")
    gm.drag((2, 4), (2, 3))
    gm.drag((2, 3), (2, 1), keys=SHIFT)
    (light,) = gm.campaign.find(Light)
    assert (light.cone, light.reach, light.direction) == pytest.approx((90, 800, -90), abs=3)
    assert light.at == pytest.approx(at(2, 3), abs=4)
    gm.click((2, 3), times=2)
    assert not levels(players.picture.view).any()  # placing and aiming it explored nothing
    for _ in range(2):
        gm.click((2, 3), times=2)
    assert levels(players.picture.view).max() == 78
    gm.press("Del", "Esc")
    gm.click((2, 2))
    gm.press("Shift+L")
    gm.push("Torch")
    gm.press("Return")
    assert (gm.campaign.find(Light), gm.campaign.get(Character, gm.id("Mara")).lamp.dim) == ((), 8)
    assert levels(players.picture.view).max() == 255


def test_a_room_is_cut_by_a_drag_and_revealed_by_a_click(house):
    gm, players = house, house.open_players()
    gm.press("O")
    gm.drag(corner(gm, 6, 5), corner(gm, 6, 1))
    gm.click((7, 3))
    assert players.picture.view.cover.shows(np.array([at(6, 4), at(5, 4)])).tolist() == [
        True,
        False,
    ]
    gm.click(gm.point((600, 300)), RIGHT)
    gm.click((7, 3))
    assert players.picture.view.cover.shows(np.array([at(6, 4), at(5, 4)])).all()


def test_a_large_picture_shows_as_a_preview_first_and_its_tiles_can_be_put_off(gm, tmp_path):
    vips().Image.black(9000, 9000).new_from_image([200, 40, 40]).write_to_file(tmp_path / "big.jpg")
    art, progress = gm.canvas.backdrop.art, gm.window.stage.progress

    def cancel(job):
        progress.cancel_button.click()

    art.started.connect(cancel)
    gm.drop_files(tmp_path / "big.jpg")
    art.started.disconnect(cancel)
    key = gm.window.focus.scene.picture
    gm.command("reveal the whole")
    assert (art.pyramid(key), art.preview(key).width()) == (None, 1125)
    assert pixels(gm.canvas)[200, 300].tolist() == pytest.approx([200, 40, 40], abs=4)
    gm.command("finish preparing")
    gm.settle()
    assert (art.pyramid(key).width, art.preview(key)) == (9000, None)


def test_nothing_is_painted_while_nothing_happens(house, qtbot):
    gm, players, painted = house, house.open_players(), []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            painted.extend([watched] * (event.type() == QEvent.Type.Paint))
            return False

    gm.drag((2, 2), (2, 3))
    gm.settle()
    qtbot.wait(200)  # the live preview follows a little later
    watch = Watch()
    for view in (gm.canvas.viewport(), players):
        view.installEventFilter(watch)
    qtbot.wait(300)
    assert painted == []


def test_a_door_lies_in_a_wall_that_is_off_the_grid(gm):
    wall_up(gm.campaign, gm.window.focus.scene, (1, 6.15), (8, 6.15))
    gm.press("W", "2")
    gm.click(gm.point((300, 611)))
    gm.click(gm.point((400, 611)))
    assert [w.kind for w in gm.campaign.find(Wall)].count("door") == 1
    assert {round(y) for w in gm.campaign.find(Wall) for _, y in w.ends} == {615}


def test_cutting_tokens_works_with_any_tool_in_hand(gm):
    gm.click((5, 2))
    gm.press("L", "Ctrl+X")
    assert len(gm.window.focus.tokens) == 1
