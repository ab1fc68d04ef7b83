"""A moving map in both windows: what moves, what never shows, and when a decoder runs."""

from itertools import count
from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QTransform
from PySide6.QtTest import QTest

from tests.art import GREEN, lay
from tests.helpers import at, reveal
from tests.ui.hands import LEFT, PLAIN, alike, pixels
from tests.ui.moving_maps import STILL, Reel, filled
from ui.media import playback
from ui.players.camera_move import CameraMove
from ui.players.lens import Lens
from vtt.drawables.fog import REMEMBERED_LEVEL
from vtt.drawables.presentation import Shot
from vtt.geometry.rasters import TILE
from vtt.operations import moves, scenes
from vtt.operations.scene_turning import RIGHT, turn_scene

RED, YELLOW = (200, 0, 0), (200, 200, 0)


def seen_by_players(players, place):
    point = players.picture.to_screen.map(QPointF(*place)).toPoint()
    return players.image().pixelColor(point).getRgb()[:3]


def seen_by_gm(gm, place):
    point = gm.canvas.on_screen(place)
    return tuple(pixels(gm.canvas.viewport())[point.y(), point.x()])


def out_of_sight(cover, width, height):
    """Which pixels of a frame of that size, on a blank scene, touch ground that is not in sight."""
    unseen = np.ones((2000 + TILE * cover.step, 3000 + TILE * cover.step), bool)
    for (across, down), patch in cover.patches.items():
        dark = (patch.level <= REMEMBERED_LEVEL).repeat(cover.step, 0).repeat(cover.step, 1)
        side = len(dark)
        unseen[down * side :, across * side :][:side, :side] = dark
    return unseen[:2000, :3000].reshape(height, -1, width, 3000 // width).any(axis=(1, 3))


def test_one_decoder_runs_for_as_long_as_any_window_shows_the_map(gm):
    reel, scene, spot = Reel(gm), gm.window.focus.scene, at(7, 7)
    reel.put_on(scene.id)
    held = seen_by_gm(gm, spot)
    assert reel.states == []  # the GM's map holds the still

    players = gm.open_players()
    assert seen_by_players(players, spot) == STILL
    reel.give(filled(RED))
    assert (seen_by_players(players, spot), seen_by_gm(gm, spot)) == (RED, held)

    gm.command("play moving maps")
    reel.give(filled(YELLOW))
    assert seen_by_players(players, spot) == seen_by_gm(gm, spot) == YELLOW
    assert reel.states == ["playing"]

    handle, point = gm._where((2, 2))
    QTest.mousePress(handle, LEFT, PLAIN, point)
    reel.give(filled(RED))
    assert (seen_by_players(players, spot), seen_by_gm(gm, spot)) == (RED, YELLOW)
    reel.give(filled(YELLOW))
    assert seen_by_players(players, spot) == YELLOW
    QTest.mouseRelease(handle, LEFT, PLAIN, point)

    gm.window.commands["reduced_motion"].trigger()
    assert reel.states == ["closed"]
    assert (seen_by_players(players, spot), seen_by_gm(gm, spot)) == (STILL, held)
    gm.window.commands["reduced_motion"].trigger()
    gm.command("play moving maps")
    reel.give(filled(RED))

    gm.window.projector.toggle_freeze()  # which the players must not notice
    reel.give(filled(YELLOW))
    assert seen_by_players(players, spot) == YELLOW
    gm.window.projector.toggle_freeze()

    gm.window.projector.toggle_blackout()
    assert set(reel.states) == {"closed"}
    assert not pixels(players).any()
    gm.window.projector.toggle_blackout()
    reel.give(filled(RED))

    gm.window.commands["live_preview"].trigger()  # or that would go on showing it
    players.hide()
    for _ in range(10):
        reel.give(filled(RED))
    assert reel.states[-1] == "paused"
    players.show()
    gm.qtbot.waitUntil(lambda: reel.states[-1] == "playing")
    players.close()
    assert set(reel.states) == {"closed"}


def test_nothing_that_a_frame_has_out_of_sight_reaches_the_players(house):
    """Mara has been through the east room, and sees the ground south of it."""
    gm, reel, scene = house, Reel(house), house.window.focus.scene
    reel.put_on(scene.id)
    players = gm.open_players()
    for cell in ((6, 3), (6, 7)):
        moves.move_tokens(gm.campaign, {gm.token("Mara").id: at(*cell)})
    picture, projector = players.picture, gm.window.projector

    def check(width, height):
        plain = filled(RED, width, height)
        telling = plain.copy()
        telling[out_of_sight(picture.view.cover, width, height)] = 255
        reel.give(plain)
        before = pixels(players)
        assert (before == RED).all(axis=2).any()
        reel.give(telling)
        assert np.array_equal(pixels(players), before)

    for size, shot in (((300, 200), 700), ((1500, 1000), 2300), ((1500, 1000), 9100)):
        projector.change(camera="held", frame=Shot(653.3, 551.7, shot))
        check(*size)
    projector.change(frame=Shot(600, 500, 1400))
    reel.give(filled(RED))
    assert seen_by_players(players, at(7, 6)) == RED
    red, _, blue = seen_by_players(players, at(7, 2))  # remembered: the still, dimmed
    assert red == 0 < blue < STILL[2]
    projector.displays.set_lens(Lens(turns=1, corners=((0.06, 0.03), (0.95, 0), (1, 1), (0, 0.9))))
    check(600, 400)
    handle, point = gm._where((12, 12))
    QTest.mousePress(handle, LEFT, PLAIN, point)  # in a drag, frames are drawn another way
    projector.change(frame=Shot(620, 510, 1100))
    check(600, 400)
    QTest.mouseRelease(handle, LEFT, PLAIN, point)

    move = picture.findChild(CameraMove)
    move.begin(picture.to_screen, QTransform.fromScale(1.3, 1.3), picture.size)
    move.setCurrentTime(move.duration() // 2)
    images = []
    for unseen in (RED, (255, 255, 255)):  # with no event between, so that the camera stays put
        frame = filled(RED)
        frame[out_of_sight(picture.view.cover, 600, 400)] = unseen
        reel.show_at_once(frame)
        images.append(picture.image().copy())
    assert move.under_way
    assert images[0] == images[1]


def test_a_frame_that_is_the_still_looks_as_the_still_does(house):
    gm, reel, scene = house, Reel(house), house.window.focus.scene
    reel.put_on(scene.id)
    lay(gm.campaign, scene, (1, 3, 2, 4), GREEN)
    lay(gm.campaign, scene, (3, 3, 4, 4), GREEN, "over")
    players = gm.open_players()
    players.resize(QSize(803, 517))
    gm.command("view: fit all")
    gm.settle()
    still = pixels(players)
    reel.give(filled(STILL))
    assert reel.videos.playbacks[gm.window.focus.scene.video].frame
    assert alike(pixels(players), still)


def test_a_frame_keeps_to_its_own_scene_and_turns_with_it(gm):
    reel, first, campaign = Reel(gm), gm.window.focus.scene, gm.campaign
    second = scenes.add_blank_scene(campaign)
    reveal(campaign, second, (0, 0), (3000, 2000))
    reel.put_on(first.id)
    reel.put_on(second.id, b"another")
    gm.window.focus.show_scene(first.id)
    players = gm.open_players()
    reel.give(filled(RED))

    gm.window.focus.show_scene(second.id)
    gm.window.projector.show_scene()
    players.picture.fade.stop()
    assert seen_by_players(players, at(7, 7)) == STILL
    assert reel.states == ["closed", "playing"]

    corner = filled(RED)
    corner[:200, :300] = YELLOW
    reel.give(corner)
    turn_scene(campaign, second.id, RIGHT)
    gm.settle()
    quarters = [(x, y) for y in (850, 2250) for x in (550, 1550)]
    assert [seen_by_players(players, each) for each in quarters] == [RED, YELLOW, RED, RED]
    assert reel.states == ["closed", "playing"]


def test_a_heavy_video_is_slowed_and_the_gm_is_told_once(gm, monkeypatch):
    reel, said = Reel(gm), []
    reel.put_on(gm.window.focus.scene.id)
    gm.open_players()
    gm.window.live.said.connect(said.append)
    ticks = count(0, 10_000)  # so each frame is far too late
    monkeypatch.setattr(playback, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    for _ in range(7):
        reel.give(filled(RED))
    assert reel.opened[-1].speed == 0.5
    (message,) = said
    assert "is too heavy for this computer" in message


def test_a_video_that_fails_gives_way_to_its_still_and_says_why_once(gm):
    reel, said = Reel(gm), []
    gm.window.live.refused.connect(said.append)
    reel.put_on(gm.window.focus.scene.id)
    players = gm.open_players()
    for _ in range(2):
        reel.give(filled(RED))
        reel.opened[-1].failed.emit("It is broken.")
        assert set(reel.states) == {"closed"}
        assert seen_by_players(players, at(7, 7)) == STILL
        for _ in range(2):
            gm.window.projector.toggle_blackout()
    assert said == [f"{gm.window.focus.scene.name} shows its still. It is broken."]
