"""Frames on a crowded map, from the input event to the finished paint of both windows."""

import time
import timeit

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.pictures import painted_map
from tests.helpers import at
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.ui.hands import ALT, CTRL, LEFT, PLAIN, RIGHT
from tests.vtt.mazes import dungeon
from ui.players.lens import Lens
from vtt.board.reach import reach_of
from vtt.drawables.cues import Cue
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import Picture
from vtt.operations import characters, lights, scenes, tokens
from vtt.records.characters import Eyes, Lamp, Token
from vtt.records.scenes import Wall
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


def blit():
    source, target = (QImage(SCREEN, QImage.Format.Format_RGB32) for _ in range(2))
    source.fill(0xFF336699)

    def copy():
        with QPainter(target) as painter:
            painter.drawImage(0, 0, source)

    return 1000 * float(np.median(timeit.repeat(copy, number=1, repeat=200)))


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


def test_frames(start, campaign_path, capsys):  # noqa: F811
    crowded(campaign_path)
    gm = start(campaign_path)
    players = gm.open_players()
    for window in (gm.window, players):
        window.resize(SCREEN)
    gm.settle()
    handle, times, timed = gm.window.windowHandle(), {}, Stopwatch(gm.canvas.viewport(), players)

    def spot(place):
        return gm._where(gm.point(place))[1]

    def frames(name, button, begin, offsets):
        QTest.mousePress(handle, button, PLAIN, begin)
        gm.settle()
        times[name] = [timed(lambda o=o: move(handle, begin + o, button)) for o in offsets]

    frames("a drag frame", LEFT, begin := spot(at(41, 41)), CIRCLE)
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    displays = gm.window.projector.displays
    displays.set_lens(Lens(corners=((0.06, 0.03), (0.95, 0), (1, 1), (0.01, 0.94))))
    frames("a drag frame with keystone", LEFT, begin, CIRCLE)
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    displays.set_lens(Lens())
    frames("a pan frame", RIGHT, begin, [2 * each for each in CIRCLE])
    QTest.mouseRelease(handle, RIGHT, PLAIN, begin)

    times["dropping a hero"], here = [], at(41, 41)
    for cell in [(43, 40), (40, 43), (43, 43), (40, 40), (41, 41)] * 8:
        QTest.mousePress(handle, LEFT, PLAIN, spot(here))
        QTest.mouseMove(handle, to := spot(here := at(*cell)))
        gm.settle()
        times["dropping a hero"].append(
            timed(lambda to=to: QTest.mouseRelease(handle, LEFT, CTRL, to))
        )
        assert gm.token("Hero 0").at == here

    doors = sorted(
        gm.campaign.find(Wall, kind="door"), key=lambda w: np.hypot(w.x1 - 4150, w.y1 - 4150)
    )
    times["opening a door"] = []
    for door in doors[:8] * 5:
        was, middle = gm.campaign.get(Wall, door.id).open, spot(np.mean(door.ends, axis=0).tolist())
        QTest.mousePress(handle, LEFT, PLAIN, middle)
        gm.settle()
        times["opening a door"].append(
            timed(lambda at=middle: QTest.mouseRelease(handle, LEFT, PLAIN, at))
        )
        assert gm.campaign.get(Wall, door.id).open != was

    gm.press("G")
    frames("a fog brush frame", LEFT, begin, CIRCLE)
    gm.press("Esc", "V")
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    times["a zoom step"] = [timed(lambda f=f: gm.wheel(begin, f)) for f in ([1] * 5 + [-1] * 5) * 3]

    hero = gm.token("Hero 0")
    times["the cells within a move of 12"] = [
        1000 * each
        for each in timeit.repeat(
            lambda: reach_of(gm.campaign.board(hero.scene_id), hero, 12).cells, number=1, repeat=40
        )
    ]

    horde = sorted(
        (
            each
            for each in gm.window.focus.tokens
            if not gm.campaign.sheet(each.character_id).who.hero
        ),
        key=lambda each: np.hypot(each.x - 4150, each.y - 4150),
    )[:100]
    gm.window.focus.select(each.id for each in horde)
    times["moving 100 tokens"] = []
    for across in [100, -100] * 15:
        here = gm.campaign.get(Token, horde[0].id).at
        QTest.mousePress(handle, LEFT, PLAIN, spot(here))
        QTest.mouseMove(handle, to := spot((here[0] + across, here[1])))
        gm.settle()
        was = gm.campaign.get(Token, horde[-1].id).x
        times["moving 100 tokens"].append(
            timed(lambda to=to: QTest.mouseRelease(handle, LEFT, CTRL, to))
        )
        assert gm.campaign.get(Token, horde[-1].id).x == was + across

    gm.settle()
    gm.qtbot.wait(2000)  # for the last glide to end
    before = timed.paints
    gm.qtbot.wait(5000)
    idle, one = timed.paints - before, blit()
    with capsys.disabled():
        print(f"\none blit: {one:.2f} ms; repaints in 5 idle seconds: {idle}")
        for name, took in times.items():
            median, worst = np.percentile(took, (50, 95))
            print(f"{name}: {median:.1f} ms, p95 {worst:.1f} ms, {worst / one:.1f} blits")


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
