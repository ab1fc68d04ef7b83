"""A hall that fills both windows at 1080p, for the benchmarks of what moves on a map."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.test_frames import CIRCLE, SCREEN, move
from tests.ui.hands import LEFT, PLAIN
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft, DraftWall
from vtt.operations import characters, lights, scenes, tokens
from vtt.session.opening import open_campaign

MOUSE_PAUSE = 0.012  # seconds from one move being painted to the next, which makes about 60 Hz


def open_hall(start, campaign_path, picture, ambient=None):
    """Open both windows on a pillared hall, with 5 heroes and 45 ghouls in sight."""
    pillars = [DraftWall((x, y), (x + 60, y)) for x in range(240, 1800, 360) for y in (120, 960)]
    with open_campaign(campaign_path) as campaign:
        scene = scenes.add_scene(campaign, Draft("Hall", 1920, 1080, Grid(60), picture, pillars))
        if ambient:
            lights.set_ambient(campaign, scene.id, ambient)
        ghoul = characters.add_character(campaign, "monster", "Ghoul")
        heroes = [characters.add_character(campaign, "hero", f"Hero {each}") for each in range(5)]
        for number, who in enumerate(heroes + [ghoul] * 45):
            place = 150 + 180 * (number % 10), 510 + 120 * ((number // 10 + 2) % 5 - 2)
            tokens.place_character(campaign, scene.id, who.id, place)
    gm = start(campaign_path)
    gm.players = gm.open_players()
    for window in (gm.window, gm.players):
        window.resize(SCREEN)
    gm.command("view: fit all")
    gm.settle()
    assert len(gm.players.picture.view.pieces) == 50
    return gm


def run_for(seconds):
    """Unlike qtbot's wait, it sleeps between events, and lets other threads run."""
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(int(1000 * seconds))
    loop.exec()


def drag(gm):
    """The milliseconds from when each move of the mouse was due, until it was painted."""
    handle, begin = gm._where(gm.point(gm.token("Hero 4").at))
    QTest.mousePress(handle, LEFT, PLAIN, begin)
    waits = []
    for offset in CIRCLE:
        due = time.perf_counter() + MOUSE_PAUSE
        run_for(MOUSE_PAUSE)
        move(handle, begin + offset, LEFT)
        for _ in range(3):
            QApplication.processEvents()
        waits.append(1000 * (time.perf_counter() - due))
    move(handle, begin, LEFT)
    QTest.mouseRelease(handle, LEFT, PLAIN, begin)
    return waits
