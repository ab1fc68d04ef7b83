"""Wheels, trackpads and touch screens on the GM's map, as each system reports them."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import at, contents
from tests.ui.hands import CTRL, PLAIN, alike, pixels
from ui.kit.scrolling import ScrollReader

Phase = Qt.ScrollPhase
NO_PIXELS = (0, 0)


def step(angle, moved=NO_PIXELS, phase=Phase.NoScrollPhase, keys=PLAIN, time=0):
    turn = QPoint(*moved), QPoint(*angle), Qt.MouseButton.NoButton, keys, phase
    event = QWheelEvent(QPointF(), QPointF(), *turn, False)
    event.setTimestamp(time)
    return event


@pytest.mark.parametrize(
    ("platform", "steps", "pans"),
    [
        ("cocoa", [((0, 120), (0, 2))], False),  # a wheel has pixels there too
        ("cocoa", [((0, 14), (0, 7))], False),  # a wheel that its driver smooths
        ("cocoa", [((0, 120), (0, 60), Phase.ScrollUpdate)], True),
        ("cocoa", [((0, 8), (0, 4), Phase.ScrollMomentum)], True),
        ("wayland", [((0, 16),)], False),
        ("wayland", [((0, 120), (0, 10), Phase.ScrollUpdate)], True),
        ("windows", [((0, 120),), ((0, -240),)], False),
        ("windows", [((0, 30),), ((0, 15),)], False),  # a wheel that spins freely
        ("windows", [((0, 7),), ((0, 120),), ((-11, 0),), ((0, 30),)], True),
        ("windows", [((0, 7), NO_PIXELS, Phase.NoScrollPhase, CTRL)], False),  # a pinch
        ("xcb", [((0, 120), (0, 120))], False),
        ("xcb", [((4, 23), (4, 23)), ((0, 60), (0, 60))], True),
        ("xcb", [((120, 0),)], True),  # a wheel that tilts
    ],
)
def test_fingers_pan_and_a_wheel_zooms(platform, steps, pans):
    reader = ScrollReader(platform)
    assert {reader.pans(step(*each), "by_device") for each in steps} == {pans}


def test_a_wheel_zooms_again_once_the_fingers_have_left():
    reader = ScrollReader("windows")
    steps = step((0, 7), time=1000), step((0, 120), time=1300), step((0, 120), time=1800)
    assert [reader.pans(each, "by_device") for each in steps] == [True, True, False]


class Spot:
    """A place on the map, by which to see how it has moved."""

    def __init__(self, gm, cell):
        self.gm = gm
        self.place = at(*cell)
        self.start = self.now
        self.zoom = gm.canvas.zoom

    @property
    def now(self):
        viewport, point = self.gm.point(self.place)
        return viewport.mapTo(self.gm.window, point)

    def has_moved(self, x, y, zoomed=1):
        moved = (self.now - self.start).toTuple()
        assert moved == pytest.approx((x, y), abs=2)
        assert self.gm.canvas.zoom == pytest.approx(self.zoom * zoomed)
        return True


def scroll(spot, angle, moved=NO_PIXELS, phase=Phase.NoScrollPhase, keys=PLAIN):
    window = spot.gm.window.windowHandle()
    QTest.wheelEvent(window, QPointF(spot.start), QPoint(*angle), QPoint(*moved), keys, phase)


def test_a_trackpad_pans_and_pinches_and_the_setting_overrules_it(gm, start):
    spot = Spot(gm, (4, 3))
    scroll(spot, (0, 0), phase=Phase.ScrollBegin)
    for phase in (Phase.ScrollUpdate, Phase.ScrollUpdate, Phase.ScrollMomentum):
        scroll(spot, (20, -14), (10, -7), phase)
        QApplication.processEvents()
    scroll(spot, (0, 0), phase=Phase.ScrollEnd)
    assert spot.has_moved(30, -21)
    on_screen = gm.window.screen().grabWindow(gm.window.winId())
    box = gm.canvas.rect().translated(gm.canvas.mapTo(gm.window, QPoint()))
    on_screen.grab = lambda: on_screen.copy(box)
    assert alike(pixels(on_screen), pixels(gm.canvas))

    spot = Spot(gm, (4, 3))
    pad = QTest.createTouchDevice(QInputDevice.DeviceType.TouchPad)
    places = QPointF(spot.start), QPointF(spot.start), QPointF(gm.window.mapToGlobal(spot.start))
    for _ in range(2):
        kind = Qt.NativeGestureType.ZoomNativeGesture
        pinch = QNativeGestureEvent(kind, pad, 2, *places, 0.25, QPointF())
        QApplication.sendEvent(gm.window.windowHandle(), pinch)
    assert spot.has_moved(0, 0, zoomed=1.25**2)

    spot = Spot(gm, (4, 3))
    for _ in range(15):  # a pinch on Windows
        scroll(spot, (0, -8), keys=CTRL)
    scroll(spot, (0, 80), (0, 40), Phase.ScrollMomentum, CTRL)
    assert spot.has_moved(0, 0, zoomed=1 / 1.2)

    gm.command("scrolling always zooms")
    spot = Spot(gm, (4, 3))
    scroll(spot, (0, 7))
    assert spot.has_moved(0, 0, zoomed=1.2 ** (7 / 120))
    gm.command("scrolling always pans")
    gm.window.close()
    spot = Spot(start(), (4, 3))
    scroll(spot, (0, -120))
    assert spot.has_moved(0, -60)


def test_two_fingers_move_the_map_and_one_is_the_mouse(gm):
    window = gm.window.windowHandle()
    sequence = QTest.touchEvent(window, QTest.createTouchDevice(), False)

    def touch(**fingers):
        """Each finger, `a` or `b`, is given as what it does and where."""
        for name, (what, *where) in fingers.items():
            getattr(sequence, what)("ab".index(name), *where, *([window] if where else []))
        sequence.commit()

    gm.press("G")  # the fog brush, which would paint at a press
    before = contents(gm.campaign)
    spot = Spot(gm, (6, 6))
    apart, along = QPoint(50, 0), QPoint(30, 20)
    touch(a=("press", spot.start - apart))
    touch(a=("stationary",), b=("press", spot.start + apart))
    middle = spot.start + along
    touch(a=("move", middle - apart), b=("move", middle + apart + QPoint(2, 0)))
    assert spot.has_moved(31, 20)
    touch(a=("move", middle - apart * 2), b=("move", middle + apart * 2))
    touch(a=("stationary",), b=("release", middle + apart * 2))
    touch(a=("move", spot.start))
    touch(a=("release", spot.start))
    assert spot.has_moved(30, 20, zoomed=2)
    assert contents(gm.campaign) == before

    gm.press("V", "Home")
    mara, there = Spot(gm, (2, 2)).start, Spot(gm, (3, 6)).start
    touch(a=("press", mara))
    touch(a=("move", there))
    touch(a=("stationary",), b=("press", there + apart))  # calls the drag off
    touch(a=("release", there), b=("release", there + apart))
    assert contents(gm.campaign) == before

    def drag():
        touch(a=("press", mara))
        touch(a=("move", there))
        touch(a=("release", there))

    gm.undoable(drag)
    assert gm.token("Mara").at == at(3, 6)
    ghoul = Spot(gm, (5, 2)).start
    touch(a=("press", ghoul))
    touch(a=("release", ghoul))
    assert gm.selected == ["Ghoul 1"]
