import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QImage, QTransform

from tests.helpers import at, dice, encode, levels, picture, put, reveal, wall_up
from tests.ui.hands import RIGHT, alike, pixels
from ui.render.layers import MapContent
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import read_picture, vips
from vtt.operations import lights, moves, scenes, sheets, tokens
from vtt.operations.fog import paint_fog
from vtt.records.characters import Character
from vtt.sight.fog import REVEALED, Stroke


def test_what_is_hidden_or_under_fog_changes_no_pixel(gm):
    players, scene = gm.open_players(), gm.window.focus.scene
    before = pixels(players)
    lurker = put(gm.campaign, scene, "Lurker", at(10, 5), "monster")
    assert (pixels(players) == before).all()
    tokens.set_hidden(gm.campaign, [lurker.id], True)
    moves.move_tokens(gm.campaign, {lurker.id: at(5, 5)})
    gm.click((5, 5))
    gm.press("+")
    assert (pixels(players) == before).all()
    gm.press("H")
    assert (pixels(players) != before).any()
    tokens.delete_tokens(gm.campaign, [lurker.id], dice())
    assert (pixels(players) == before).all()


@pytest.mark.parametrize("previewed", [False, True])
def test_no_covered_pixel_of_the_picture_tints_the_screen_at_any_zoom(gm, previewed):
    """Two pictures that differ in every covered pixel must look the same."""
    rng, views = np.random.default_rng(1), []
    backdrop, art = (
        gm.open_players().picture.backdrop,
        rng.integers(0, 256, (1500, 2100, 3), np.uint8),
    )
    for twin in (False, True):
        if twin:
            step = views[0].cover.step
            secret = (levels(views[0]) == 0).repeat(step, 0).repeat(step, 1)[:1500, :2100]
            art = np.where(secret[..., None], 255 - art, art)
        image = read_picture(encode(art))
        scene = scenes.add_scene(
            gm.campaign, Draft("Noise", 2100, 1500, Grid(70, drawn=False), image)
        )
        reveal(gm.campaign, scene, (0, 301), (1033, 900))
        paint_fog(gm.campaign, scene.id, Stroke(((900, 700), (2000, 1400)), 170), REVEALED)
        wall_up(gm.campaign, scene, (12, 1), (19, 2.3), (15, 6.1), (12, 1))
        lights.set_sight(gm.campaign, scene.id, True)
        put(gm.campaign, scene, "Scout", (1550, 300))
        views.append(gm.window.live.players_views.view(scene.id))
        backdrop.art.offer(image.key, image.preview)
        if previewed:
            backdrop.art._pyramids[image.key] = None
        backdrop.art.pyramid(image.key)
    gm.settle()
    for zoom in (0.07, 0.13, 0.249, 0.26, 0.5, 0.51, 0.77, 1, 1.3, 4.1):
        camera = QTransform(zoom, 0, 0, zoom, 400.3 - 1200 * zoom, 250.6 - 600 * zoom)
        black, *images = (QImage(800, 500, QImage.Format.Format_RGB32) for _ in range(3))
        black.fill(0xFF000000)
        for view, image in zip(views, images, strict=True):
            backdrop.content = MapContent(view.ground, view.cover)
            backdrop.paint(image, image.rect(), camera)
        assert images[0] == images[1] != black


def test_the_players_stay_on_their_scene_until_another_is_sent(gm):
    players = gm.open_players()
    before = pixels(players)
    gm.command("new blank")
    assert (pixels(players) == before).all()
    gm.press("Shift+F5")
    gm.settle()
    assert not pixels(players).any()
    assert gm.window.players_controls.status.text() == "Players: Blank scene 2"


def test_blackout_and_freeze(gm):
    players = gm.open_players()
    before = pixels(players)
    gm.press("F")
    gm.drag((2, 2), (4, 4))
    gm.press("D", "Ctrl+B")
    assert not pixels(players).any()
    gm.press("Ctrl+B", "Esc")
    assert (pixels(players) == before).all()
    gm.press("F")
    assert (pixels(players) != before).any()
    gm.press("F5")
    assert gm.window.projector.displays.window is None


def test_all_four_corners_of_a_very_large_picture_show_in_both_windows(gm, tmp_path):
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)]
    image = vips().Image.black(9046, 12050, bands=3)
    for place, color in enumerate(colors):
        image = image.insert(
            vips().Image.black(600, 600).new_from_image(color), place % 2 * 8446, place // 2 * 11450
        )
    image.copy(interpretation="srgb").write_to_file(tmp_path / "big.jpg")
    gm.drop_files(tmp_path / "big.jpg")
    gm.command("reveal the whole")
    for opened in (lambda: gm.canvas, gm.open_players):
        shown = pixels(view := opened())
        for place, color in enumerate(colors):
            spot = QPointF(300 + place % 2 * 8446, 300 + place // 2 * 11450)
            to_screen = view.viewportTransform() if view is gm.canvas else view.picture.to_screen
            corner = to_screen.map(spot).toPoint()
            assert shown[corner.y(), corner.x()].tolist() == pytest.approx(color, abs=5)


def test_the_window_opens_black_and_so_does_a_new_campaign_s(gm, shell):
    gm.press("F5")
    gm.come_back()
    assert not pixels(gm.window.projector.displays.window).any()
    gm.press("Shift+F5")
    assert pixels(gm.window.projector.displays.window).any()
    gm.command("fresh demo")
    assert shell.window is not gm.window
    assert not pixels(shell.window.projector.displays.window).any()


def test_the_gm_s_own_words_for_a_condition_stay_private_unless_ticked(gm):
    players = gm.open_players()
    gm.click((2, 2))
    for name, tick in (("charmed", False), ("stunned", False), ("on fire", True)):
        gm.press("C")
        gm.type(name)
        if tick:
            gm.press(*["Tab"] * (len(gm.campaign.game.system.conditions) + 3), "Space")
        gm.press("Return")
    assert [badge.label for badge in players.picture.view.pieces[0].look.badges] == [
        "Stunned",
        "on fire",
    ]


def test_the_gm_can_hand_the_players_a_view_and_take_it_back(gm):
    players = gm.open_players()
    whole = players.picture.in_view
    gm.press(*"+++++", "Shift+V")
    sent = players.picture.to_screen.mapRect(gm.canvas.in_view)
    assert sent.height() == pytest.approx(players.picture.free.height(), rel=0.02)
    gm.press("Shift+R")
    assert players.picture.in_view == whole


def test_the_frame_on_the_gm_s_map_moves_their_view_and_mirroring_follows_the_gm_s(gm):
    players = gm.open_players()
    before, grip = players.picture.in_view, gm.window.frame_handle.tab().center()
    gm.drag((gm.canvas.viewport(), grip), (gm.canvas.viewport(), grip + QPoint(60, -20)))
    moved = (players.picture.in_view.center() - before.center()) * gm.canvas.zoom
    assert moved.toTuple() == pytest.approx((60, -20), abs=2)
    gm.command("mirror my view")
    gm.drag((8, 8), (4, 6), button=RIGHT)
    clear = players.picture.to_screen.inverted()[0].mapRect(players.picture.free)
    apart = clear.center() - gm.canvas.in_view.center()
    assert apart.manhattanLength() < 6


def test_figures_stand_in_for_heroes(gm):
    players = gm.open_players()
    gm.command("leave out the heroes")
    assert players.picture.pieces.at(QPointF(*at(2, 2))) is None
    assert players.picture.pieces.at(QPointF(*at(5, 2)))


def test_an_overlay_turns_to_any_side_and_all_comes_back_behind_a_blackout(gm, start):
    players, projector = gm.open_players(), gm.window.projector

    def party(window):
        place = window.picture.layout.places["party"]
        return place, pixels(window)[place.top() :, place.left() :][
            : place.height(), : place.width()
        ]

    upright = party(players)[1]
    for quarters, side in enumerate(("left", "top", "right"), 1):
        projector.change(sides={"party": side})
        place, turned = party(players)
        assert np.abs(np.rot90(turned, quarters).astype(int) - upright).mean() < 8
        assert (
            side
            == min((place.left(), "left"), (place.top(), "top"), (960 - place.right(), "right"))[1]
        )
    gm.press(*"+++", "Shift+V")
    seen = pixels(players)
    gm.command("new blank")
    gm.window.close()
    gm = start()
    gm.press("F5")
    gm.come_back()
    players = gm.window.projector.displays.window
    assert not pixels(players).any()
    gm.press("B")
    assert alike(pixels(players), seen)


def test_a_picture_is_a_handout_or_the_interval_screen(gm, tmp_path):
    (tmp_path / "letter.png").write_bytes(picture(320, 180, (10, 200, 90)))
    players = gm.open_players()
    before = pixels(players)
    for use, corner_too, key in (("exhibit", False, "Shift+H"), ("interval", True, "Shift+B")):
        gm.window.exhibits.add_picture(tmp_path / "letter.png", use)
        gm.settle()
        green = np.abs(pixels(players).astype(int) - (10, 200, 90)).max(axis=2) < 4
        assert (green[270, 480], green[2, 2]) == (True, corner_too)
        gm.press(key)
        assert alike(pixels(players), before)


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ("as the rules", (None, "")),
        ("as a word", (None, "hurt")),
        ("as a bar", (0.75, "")),
        ("in numbers", (0.75, "9/12")),
    ],
)
def test_an_enemy_s_health_shows_as_the_gm_allows(gm, how, told):
    sheets.type_value(gm.campaign, gm.id("Ghoul 1"), "hp", "9")
    players = gm.open_players()
    gm.command(f"health {how}")
    look = players.picture.view.pieces[1].look
    assert (look.health, look.note) == told


def test_the_table_is_told_which_roll_is_waited_for(table_of):
    gm = table_of("biohazard")
    hero, *_ = gm.campaign.find(Character, role="hero")
    gm.drag_from_library(hero.name, at(2, 2))
    gm.drag_from_library(gm.campaign.find(Character, role="monster")[0].name, at(3, 2))
    view = lambda: gm.window.projector.picture.view  # noqa: E731
    gm.open_players()
    gm.window.commands["real_heroes"].trigger()
    gm.click((2, 2))
    gm.act((3, 2))
    assert view().ask == "Officer, bullet 1, to hit: d20, 8 or under"
    assert view().party[0].resources
    gm.press("Esc")
    assert view().ask == ""


def test_showing_a_scene_that_is_all_covered_says_how_to_reveal_it(gm):
    gm.command("cover the whole map")
    gm.open_players()
    assert "Press R to reveal" in gm.message
