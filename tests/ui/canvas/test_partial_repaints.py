"""What a pan or a drag leaves on the screens, against the same painted whole."""

from random import Random

import numpy as np
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication

from tests.benchmarks.compare.inside.screens import on_screen, pixels, share_changed
from tests.helpers import at
from tests.ui.hands import PLAIN, RIGHT
from ui.render.mark_art import mark_parts, paint_mark
from vtt.drawables.values import Mark


def test_a_pan_leaves_nothing_behind_and_paints_only_what_is_new(gm):
    rng = Random(0)
    gm.open_players()
    gm.canvas.zoom_by(1.7)
    gm.window.focus.marks.put("ruler", Mark("ruler", at(1, 1), at(12, 3), True, "11 cells"))
    gm.settle()
    viewport = gm.canvas.viewport()
    handle, grip = gm._where((viewport, QPoint(300, 300)))
    QTest.mousePress(handle, RIGHT, PLAIN, grip)
    shares_painted = []
    for _ in range(12):
        for _ in range(rng.choice([1, 1, 3])):  # moves may come quicker than paints
            grip += QPoint(rng.choice([-1, 1]) * rng.randint(10, 70), rng.randint(-50, 50))
            QTest.mouseMove(handle, grip)
        QApplication.sendPostedEvents()  # no timers, or the preview might change meanwhile
        area = sum(each.width() * each.height() for each in gm.canvas._being_painted)
        shares_painted.append(area / viewport.width() / viewport.height())
        panned = on_screen(viewport)
        gm.window.repaint()
        assert share_changed(panned, on_screen(viewport)) < 2e-5
    QTest.mouseRelease(handle, RIGHT, PLAIN, grip)
    assert np.median(shares_painted) < 0.5
    gm.settle()
    before = on_screen(viewport)
    gm.canvas.verticalScrollBar().triggerAction(QAbstractSlider.SliderAction.SliderSingleStepAdd)
    QApplication.sendPostedEvents()
    assert share_changed(before, on_screen(viewport)) > 0.01


def test_a_mark_paints_only_in_its_parts(themed):
    rng = Random(0)
    room = QSize(700, 500)
    to_screen = QTransform(0.7, 0, 0, 0.7, -30, 12)
    image = QImage(room, QImage.Format.Format_RGB32)
    for _ in range(60):
        start, end, *via = (
            (rng.uniform(-300, 1300), rng.uniform(-300, 1000))
            for _ in range(rng.choice([2, 2, 4, 12]))
        )
        kind = rng.choice(["path", "ruler", "cone"])
        via = () if kind == "cone" else tuple(via)
        mark = Mark(kind, start, end, rng.random() < 0.5, "7 cells", via=via)
        unit = rng.choice([13, 24, 48])
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            paint_mark(painter, mark, to_screen, unit, room)
            for part in mark_parts(mark, to_screen, unit, room):
                painter.fillRect(part, Qt.GlobalColor.white)
        assert pixels(image).min() == 255
