"""A GM's mouse and keys. Each sends its events and returns, with no turn of the event loop."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT = Qt.MouseButton.LeftButton
RIGHT = Qt.MouseButton.RightButton
NO_BUTTON = Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
LIFTED = Qt.KeyboardModifier.ControlModifier  # over walls, as the release moves every token
UNSNAPPED = Qt.KeyboardModifier.AltModifier


class Hands:
    """Mouse events enter at the window, so that Qt routes them. Points are the window's."""

    def __init__(self, window, canvas):
        self._window = window
        self._canvas = canvas
        self._held = NO_BUTTON

    def spot(self, place):
        """Return the point of the window that shows a place of the scene."""
        point = self._canvas.on_screen(place)
        assert self._canvas.viewport().rect().contains(point), f"{place} is off the screen"
        return self._canvas.viewport().mapTo(self._window, point)

    def press(self, point, button=LEFT, kind=QEvent.Type.MouseButtonPress):
        self._held = button
        self._send(kind, point, button, PLAIN)

    def move(self, point, keys=PLAIN):
        self._send(QEvent.Type.MouseMove, point, NO_BUTTON, keys)

    def release(self, point, keys=PLAIN):
        button = self._held
        self._held = NO_BUTTON
        self._send(QEvent.Type.MouseButtonRelease, point, button, keys)

    def click(self, point):
        self.press(point)
        self.release(point)

    def second_click(self, point):
        self.press(point, kind=QEvent.Type.MouseButtonDblClick)
        self.release(point)

    def wheel(self, point, notches):
        viewport = self._canvas.viewport()
        spot = viewport.mapFrom(self._window, point)
        turn = QPoint(), QPoint(0, 120 * notches), NO_BUTTON, PLAIN, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(viewport, QWheelEvent(spot, spot, *turn, False))

    def key(self, name):
        chord = QKeySequence(name)[0]
        QTest.keyPress(self._keyboard(), chord.key(), chord.keyboardModifiers())
        QTest.keyRelease(self._keyboard(), chord.key(), chord.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self._keyboard(), text)

    def _keyboard(self):
        window = QApplication.activePopupWidget() or QApplication.activeWindow() or self._window
        return window.focusWidget() or window

    def _send(self, kind, point, button, keys):
        on_desktop = QPointF(self._window.mapToGlobal(point))
        event = QMouseEvent(kind, QPointF(point), on_desktop, button, self._held, keys)
        QApplication.sendEvent(self._window.windowHandle(), event)
