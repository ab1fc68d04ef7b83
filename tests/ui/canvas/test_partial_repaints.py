"""What a pan or a drag leaves on the screens, against the same painted whole."""

from random import Random

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication

from tests.benchmarks.compare.inside.screens import on_screen, pixels, share_changed
from tests.helpers import at
from tests.ui.hands import PLAIN, RIGHT
from ui.players.plates import unit_of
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


def test_a_drag_s_length_keeps_off_names_and_follows_them(gm):
    players = gm.open_players().picture
    viewport = gm.canvas.viewport()
    ghoul = gm.token("Ghoul 1")
    gm.settle()

    def look():
        QApplication.sendPostedEvents()
        return on_screen(viewport), pixels(players.image())

    for window, to_screen, pieces, unit in [
        (0, gm.canvas.viewportTransform(), gm.canvas.pieces, 13),
        (1, players.to_screen, players.pieces, unit_of(players.size)),
    ]:
        under = to_screen.map(QPointF(*ghoul.at))
        names = pieces.name_plates(to_screen, QRectF(0, 0, 2000, 2000))
        name = min(names, key=lambda each: (each.center() - under).manhattanLength())
        left, top, right, bottom = name.toRect().getCoords()
        inside = np.s_[top:bottom, left:right]
        end = to_screen.inverted()[0].map(name.center() + QPointF(-unit, 1.8 * unit)).toTuple()
        before = look()[window][inside]
        gm.window.focus.marks.put(
            "ruler", Mark("ruler", (end[0] - 50, end[1]), end, True, "1 cell")
        )
        gm.settle()
        assert players._marks
        assert share_changed(before, look()[window][inside]) == 0

        pieces.preview({ghoul.id: at(1, 4)})
        in_parts = look()[window]
        gm.window.repaint()
        players.redraw()
        assert share_changed(in_parts, look()[window]) < 2e-5
        pieces.preview({})
        gm.window.focus.marks.put("ruler", None)
        gm.settle()
