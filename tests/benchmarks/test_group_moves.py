"""Dragging and dropping groups among the walls of the crowded map, in processor time."""

import math
import time

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.test_frames import CIRCLE, SCREEN, crowded
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.ui.hands import LEFT, PLAIN


def spent(act, *arguments):
    begun = time.process_time()
    act(*arguments)
    for _ in range(3):
        QApplication.processEvents()
    return 1000 * (time.process_time() - begun)


def test_group_moves(start, campaign_path, capsys):  # noqa: F811
    crowded(campaign_path)
    gm = start(campaign_path)
    for window in (gm.window, gm.open_players()):
        window.resize(SCREEN)
    gm.settle()
    handle = gm.window.windowHandle()

    def move(point):
        place = handle.mapToGlobal(point)
        event = QMouseEvent(QEvent.Type.MouseMove, point, place, Qt.NoButton, LEFT, PLAIN)
        QApplication.sendEvent(handle, event)

    nearest = sorted(gm.window.focus.tokens, key=lambda each: math.dist(each.at, (4150, 4150)))
    heroes = [each for each in nearest if gm.campaign.sheet(each.character_id).who.hero]
    ghouls = [each for each in nearest if each not in heroes]
    for name, group in (("1 hero", heroes[:1]), ("5 heroes", heroes[:5]), ("100", ghouls[:100])):
        begin = gm._where(gm.point(group[0].at))[1]
        frames = []
        drops = []
        for length in (25, 40, 60, 75, 90):
            gm.window.focus.select(each.id for each in group)
            QTest.mousePress(handle, LEFT, PLAIN, begin)
            frames += [spent(move, begin + offset) for offset in CIRCLE[:length]]
            drops.append(spent(QTest.mouseRelease, handle, LEFT, PLAIN, begin + CIRCLE[length - 1]))
            if any(each not in gm.window.focus.tokens for each in group):
                gm.press("Ctrl+Z")
            assert all(each in gm.window.focus.tokens for each in group)
        with capsys.disabled():
            print(
                f"\n{name}: a frame {np.mean(frames):.1f} ms, p95 {np.percentile(frames, 95):.1f},"
                f" worst {max(frames):.0f}; a drop {np.mean(drops):.0f} ms, worst {max(drops):.0f}"
            )
