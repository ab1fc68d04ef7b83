"""Frames on a crowded map that the comparison with the release has no row for."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.pictures import painted_map
from tests.helpers import at
from tests.ui.conftest import held_weather, shell, start, themed  # noqa: F401
from tests.ui.hands import ALT, CTRL, LEFT, PLAIN
from tests.vtt.mazes import dungeon
from vtt.drawables.cues import Cue
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import Picture
from vtt.operations import characters, lights, scenes, tokens
from vtt.records.characters import Eyes, Lamp
from vtt.session.opening import open_campaign

SCREEN = QSize(1920, 1080)
CIRCLE = [
    QPoint(round(250 * np.sin(t)), round(150 - 150 * np.cos(t)))
    for t in np.linspace(0.2, 4 * np.pi, 200)
]


def crowded(path):
    """8192 px, 3,000 walls, 500 tokens, 6 viewers and 30 lights, in the dark."""
    rng = np.random.default_rng(1)
    ends = dungeon(3000, rng, room=4)[0] * 100
    kinds = np.where(rng.random(len(ends)) < 0.06, "door", "wall").tolist()
    walls = [
        DraftWall(tuple(w[:2]), tuple(w[2:]), k) for w, k in zip(ends.tolist(), kinds, strict=True)
    ]
    spots = [*rng.uniform(3200, 5000, (8, 2)).tolist(), *rng.uniform(0, 8192, (21, 2)).tolist()]
    lamps = [DraftLight(tuple(spot), 800, "#ffb060", 1) for spot in spots]
    picture = Picture(painted_map(8192), 8192, 8192)
    with open_campaign(path) as campaign, campaign.step("Fill"):
        scene = scenes.add_scene(
            campaign, Draft("Maze", 8192, 8192, Grid(100), picture, walls, lamps)
        )
        lights.set_ambient(campaign, scene.id, "dark")
        for number, cell in enumerate(((41, 41), (42, 42), (37, 41), (45, 38), (41, 45), (38, 37))):
            hero = characters.add_character(campaign, "hero", f"Hero {number}")
            lights.set_senses(
                campaign, [hero.id], Eyes(24, 6), None if number else Lamp(4, 8, "#ffa64d")
            )
            tokens.place_character(campaign, scene.id, hero.id, at(*cell))
        monster = characters.add_character(campaign, "monster", "Ghoul")
        for spot in rng.uniform(0, 8192, (494, 2)).tolist():
            tokens.place_character(campaign, scene.id, monster.id, spot)
        campaign.bookmarks.keep_camera(scene.id, [2200, 3000, 3840, 2160])


class Stopwatch(QObject):
    """Stops when the last of the paints that an act caused is done."""

    def __init__(self, *views):
        super().__init__()
        self.paints = 0
        for view in views:
            view.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    def __call__(self, act):
        before, begun = self.paints, time.perf_counter()
        act()
        for _ in range(3):  # a scene tells its views on the next round, and they paint on the third
            QApplication.processEvents()
        took = 1000 * (time.perf_counter() - begun)
        assert self.paints > before
        return took


def move(handle, point, button):
    """With Alt, so that a token follows every pixel, and Ctrl, so that no wall stops it."""
    event = QMouseEvent(
        QEvent.Type.MouseMove,
        point,
        handle.mapToGlobal(point),
        Qt.MouseButton.NoButton,
        button,
        ALT | CTRL,
    )
    QApplication.sendEvent(handle, event)


def test_the_fog_brush_and_an_idle_map(start, campaign_path, capsys):  # noqa: F811
    crowded(campaign_path)
    gm = start(campaign_path)
    players = gm.open_players()
    for window in (gm.window, players):
        window.resize(SCREEN)
    gm.press("G")
    gm.settle()
    handle, begin = gm._where(gm.point(at(41, 41)))
    timed = Stopwatch(gm.canvas.viewport(), players)
    QTest.mousePress(handle, LEFT, PLAIN, begin)
    gm.settle()
    frames = [timed(lambda o=o: move(handle, begin + o, LEFT)) for o in CIRCLE]
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    gm.settle()
    gm.qtbot.wait(2000)
    before = timed.paints
    gm.qtbot.wait(5000)
    median, worst = np.percentile(frames, (50, 95))
    with capsys.disabled():
        print(f"\na fog brush frame: {median:.1f} ms, p95 {worst:.1f} ms")
        print(f"repaints in 5 idle seconds: {timed.paints - before}")


def test_a_drag_frame_with_an_effect_playing(start, campaign_path, capsys):  # noqa: F811
    """The effects' clock ticks at every other move, as it does for a mouse at 60 Hz."""
    crowded(campaign_path)
    gm = start(campaign_path)
    players = gm.open_players()
    for window in (gm.window, players):
        window.resize(SCREEN)
    gm.settle()
    effects, handle = players.picture.effects, gm.window.windowHandle()
    effects.clock.hold()
    blow = (
        Cue("swing", at(42, 42), 50, source=at(41, 41)),
        Cue("critical", at(42, 42), 50, text="−14", heading="Critical"),
    )
    begin = gm._where(gm.point(at(41, 41)))[1]
    QTest.mousePress(handle, LEFT, PLAIN, begin)
    spent = {False: 0.0, True: 0.0}
    for playing in (False, True) * 6:
        effects.stop()
        players.picture.play([blow] if playing else [])
        gm.settle()
        begun = time.process_time()
        for frame, offset in enumerate(CIRCLE[:100]):
            if frame % 2:
                effects.clock.step(1 / 30)
            move(handle, begin + offset, LEFT)
            for _ in range(3):
                QApplication.processEvents()
        spent[playing] += (time.process_time() - begun) * 1000 / 600
        assert effects.playing == playing
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    effects.clock.step(5)
    gm.settle()
    gm.qtbot.wait(1000)
    watch = Stopwatch(players)
    gm.qtbot.wait(2000)
    with capsys.disabled():
        print(f"\na drag frame: {spent[False]:.1f} ms, and {spent[True]:.1f} ms with an effect")
    assert watch.paints == 0
    assert spent[True] <= 1.3 * spent[False]
