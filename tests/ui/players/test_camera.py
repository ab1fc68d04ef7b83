"""The players' camera directs by itself, and gives way to the GM."""

from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import QRectF, QSize

from tests.helpers import at, dice, put, reveal, wall_up
from tests.ui.hands import alike, pixels
from ui.players import camera
from vtt.drawables.fog import FogMask
from vtt.drawables.players import PlayersView
from vtt.drawables.presentation import PresentationSettings
from vtt.drawables.values import CharacterView, MapBase, TokenView
from vtt.geometry.grid import Grid
from vtt.operations import fights, moves, scenes, tokens
from vtt.session.players_presenter import recall_settings

SIZE = QSize(1920, 1080)
FREE = QRectF(320, 0, 1600, 960)
GROUND = MapBase(6000, 6000, Grid(100), None)


def fight_of(*cells):
    look = CharacterView("Orc", "enemy")
    pieces = (TokenView(n, at(*cell), 1, look, fighting=True) for n, cell in enumerate(cells))
    return PlayersView(GROUND, FogMask({}, 4), tuple(pieces))


def aim(view, frame=None, **settings):
    return camera.aimed(PresentationSettings(frame=frame, **settings), view, SIZE, FREE, False)


def on_screen(view, frame):
    xs, ys = zip(*(piece.at for piece in view.pieces), strict=True)
    box = QRectF(min(xs) - 50, min(ys) - 50, max(xs) - min(xs) + 100, max(ys) - min(ys) + 100)
    return camera.to_screen(frame, GROUND, SIZE).mapRect(box), box


def share_of_the_room(shown):
    return max(shown.width() / FREE.width(), shown.height() / FREE.height())


@pytest.mark.parametrize("seed", range(5))
def test_a_fight_fills_half_of_the_free_room_and_the_camera_seldom_moves(seed):
    rng, frame, cuts = Random(seed), None, 0
    cells = [(rng.randint(24, 36), rng.randint(27, 33)) for _ in range(6)]
    for turn in range(120):
        x, y = cells[turn % 6]
        to_x, to_y = rng.choice(cells)
        step = (
            min(max(to - now, -3), 3) + rng.randint(-1, 1) for to, now in ((to_x, x), (to_y, y))
        )
        cells[turn % 6] = x + next(step), y + next(step)
        view = fight_of(*cells)
        before, frame = frame, aim(view, frame)
        cuts += frame != before
        shown, _ = on_screen(view, frame)
        assert FREE.contains(shown)
        assert share_of_the_room(shown) >= 0.499
    assert cuts <= 20


@pytest.mark.parametrize("far", [(10, 11), (11, 11), (12, 10), (12, 11), (13, 12), (14, 10)])
def test_a_huddle_fills_half_too(far):
    view = fight_of((10, 10), far)
    assert share_of_the_room(on_screen(view, aim(view))[0]) >= 0.499


def test_a_duel_side_by_side_is_shown_with_some_ground_round_it():
    view = fight_of((10, 10), (11, 10))
    assert share_of_the_room(on_screen(view, aim(view))[0]) == pytest.approx(1 / 3)


def test_neither_a_step_nor_a_death_moves_it_and_at_true_scale_nothing_does():
    view = fight_of((10, 10), (11, 10), (20, 14))
    frame = aim(view)
    assert aim(fight_of((9, 10), (11, 11), (20, 14)), frame) == frame
    *rest, last = view.pieces
    dead = replace(last, look=replace(last.look, out=True))
    assert aim(replace(view, pieces=(*rest, dead)), frame) == frame
    far = fight_of((40, 40), (44, 44))
    assert aim(far, frame) != frame
    assert aim(far, frame, true_scale=True) == frame


def test_a_fight_too_wide_to_read_is_shown_round_the_one_who_acts():
    view = fight_of((2, 2), (55, 50), (52, 47))
    first, second, third = view.pieces
    view = replace(view, pieces=(first, replace(second, acting=True), third))
    shown, _ = on_screen(replace(view, pieces=(second, third)), aim(view))
    assert FREE.contains(shown) and shown.height() > FREE.height() / 2


def start_fight(gm):
    order = {gm.id("Mara"): 9, gm.id("Ghoul 1"): 5}
    fights.join_fight(gm.campaign, gm.window.focus.scene_id, order, dice())


def test_it_eases_into_a_fight_and_ends_as_sharp_as_a_cut(gm):
    players = gm.open_players()
    picture, widths = players.picture, []
    picture.spoiled.connect(lambda _: widths.append(round(picture.in_view.width())))
    start_fight(gm)
    gm.qtbot.waitUntil(lambda: not picture.busy)
    assert len(set(widths)) > 2 and widths == sorted(widths, reverse=True)
    eased = pixels(players)
    gm.press("Shift+R")
    assert not picture.busy and alike(pixels(players), eased)


def test_with_motion_reduced_it_cuts(gm):
    picture = gm.open_players().picture
    gm.window.projector.change(reduced_motion=True)
    before = picture.in_view
    start_fight(gm)
    assert not picture.busy and picture.in_view.width() < before.width()


def test_rooms_that_are_only_remembered_are_left_behind(house):
    gm, scene = house, house.window.focus.scene
    wall_up(gm.campaign, scene, (24, 14), (28, 14), (28, 18), (24, 18), (24, 14))
    picture = gm.open_players().picture
    gm.window.projector.change(reduced_motion=True)
    moves.move_tokens(gm.campaign, {gm.token("Mara").id: at(25, 15)})
    assert picture.view.cover.open_box[0] < 200
    assert picture.in_view.contains(QRectF(2400, 1400, 400, 400))
    assert not picture.in_view.contains(*at(2, 2))


def test_a_hidden_fighter_draws_no_look_until_it_is_shown(gm):
    scene = gm.window.focus.scene
    reveal(gm.campaign, scene, (0, 0), (3000, 2000))
    start_fight(gm)
    picture = gm.open_players().picture
    before = picture.settings.frame
    with gm.campaign.step("Lurk"):
        lurker = put(gm.campaign, scene, "Lurker", at(25, 15), "monster")
        tokens.set_hidden(gm.campaign, [lurker.id], True)
        fights.join_fight(gm.campaign, scene.id, {lurker.character_id: 7}, dice())
    gm.press("N")
    assert picture.settings.frame == before
    tokens.set_hidden(gm.campaign, [lurker.id], False)
    assert picture.settings.frame != before


def test_the_gms_frame_is_clear_of_the_overlays_and_stays_with_its_scene(gm):
    first, picture = gm.window.focus.scene_id, gm.open_players().picture
    gm.press(*"++", "Shift+V")
    assert picture.free.bottom() < picture.size.height()
    assert picture.free.adjusted(-1, -1, 1, 1).contains(picture.to_screen.mapRect(gm.canvas.camera))
    held = picture.settings.frame
    start_fight(gm)
    second = scenes.add_blank_scene(gm.campaign).id
    for scene_id, mode in ((second, "action"), (first, "held")):
        gm.window.focus.show_scene(scene_id)
        gm.open_players()
        assert picture.settings.camera == mode
        gm.window.projector.presenter.save()
        assert recall_settings(gm.campaign) == picture.settings
    assert picture.settings.frame == held
