"""The gestures that move a picture: the wheel, a trackpad, and two fingers on a touch screen."""

from typing import ClassVar

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QEventPoint,
    QGuiApplication,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from ui.kit.scrolling import Scrolling, ScrollReader, scrolled_notches, scrolled_pixels

_ZOOM_A_NOTCH = 1.2
_LEAST_PINCH = 0.08  # of the fingers' distance; they wobble by less as they pan
_WAIT_FOR_SECOND = 150  # milliseconds that a resting finger waits before it presses
_TAP_SLACK = 24  # pixels between the taps of a double tap
_TOUCH_SCREEN = QInputDevice.DeviceType.TouchScreen


class PanAndZoom(QObject):
    """Turns the events that a widget hands to `take` into pans and zooms.

    One finger on a touch screen is passed on as the mouse, but only once it is clear that no second
    is coming. Qt's own stand-in presses at once, so every pinch would begin by using the tool.
    """

    scrolling: ClassVar[Scrolling] = "by_device"  # this computer's setting, for every view

    panned = Signal(QPointF)  # the picture is to move by so many pixels
    zoomed = Signal(float, QPointF, bool)  # by a factor, about a point; whether more steps follow
    interrupted = Signal()  # the press that a finger made is void, and no release will come

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        platform = QGuiApplication.platformName()
        self._reader = ScrollReader(platform)
        # A Mac has no touch screen, and would report every finger on its trackpad.
        widget.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents, platform != "cocoa")
        widget.ungrabGesture(Qt.GestureType.PanGesture)  # or a scroll area would pan as well
        self._landed: QPointF | None = None  # where a lone finger did, until it presses
        self._is_pressed = False
        self._last_tap: QPointF | None = None
        self._pair: QLineF | None = None  # between two fingers, as last seen
        self._spread = 0.0  # their distance, to which the zoom has been fitted
        self._is_pinching = False
        self._waiting = QTimer(self, singleShot=True, interval=_WAIT_FOR_SECOND)
        self._waiting.timeout.connect(self._press)
        self._tapped = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())

    def take(self, event: QEvent) -> bool:
        """Handle an event of the widget, and return whether nothing else should."""
        if isinstance(event, QWheelEvent):
            self._scroll(event)
        elif isinstance(event, QNativeGestureEvent):
            self._pinch_on_trackpad(event)
        elif isinstance(event, QTouchEvent) and event.deviceType() == _TOUCH_SCREEN:
            self._touch(event)
        elif not _echoes_a_finger(event):
            return False
        event.accept()
        return True

    def _scroll(self, event: QWheelEvent) -> None:
        if not self._reader.pans(event, self.scrolling):
            if notches := scrolled_notches(event):
                self.zoomed.emit(_ZOOM_A_NOTCH**notches, event.position(), bool(notches % 1))
            return
        is_coasting = event.phase() == Qt.ScrollPhase.ScrollMomentum
        pixels = scrolled_pixels(event)
        if not (pixels.isNull() or (is_coasting and event.buttons())):
            self.panned.emit(pixels)

    def _pinch_on_trackpad(self, event: QNativeGestureEvent) -> None:
        kind = event.gestureType()
        if kind == Qt.NativeGestureType.ZoomNativeGesture:
            # Qt hands the widget this event with its position still in the window's coordinates.
            at = self._widget.mapFromGlobal(event.globalPosition())
            self.zoomed.emit(max(1 + event.value(), 0.1), at, True)
        elif kind == Qt.NativeGestureType.PanNativeGesture and event.fingerCount() <= 2:
            self.panned.emit(event.delta())

    def _touch(self, event: QTouchEvent) -> None:
        points = sorted(event.points(), key=QEventPoint.id)
        down = [each.position() for each in points if each.state() != QEventPoint.State.Released]
        if event.type() == QEvent.Type.TouchCancel:
            self._drop_finger()
        elif len(points) > 1:
            self._drop_finger()
            if event.isBeginEvent() or event.isEndEvent():
                self._pair = None  # these may be other fingers than before
            if len(down) > 1:
                self._follow_pair(QLineF(down[0], down[1]))
        elif event.type() == QEvent.Type.TouchBegin:
            self._landed = points[0].position()
            self._waiting.start()
        else:
            self._follow_finger(points[0].position(), has_lifted=not down)

    def _follow_pair(self, pair: QLineF) -> None:
        before = self._pair
        self._pair = pair
        spread = max(pair.length(), 1)
        if before is None:
            self._spread = spread
            self._is_pinching = False
            return
        self.panned.emit(pair.center() - before.center())
        self._is_pinching |= abs(spread / self._spread - 1) > _LEAST_PINCH
        if self._is_pinching:
            self.zoomed.emit(spread / self._spread, pair.center(), True)
            self._spread = spread

    def _follow_finger(self, at: QPointF, has_lifted: bool) -> None:
        if self._landed is not None:
            if has_lifted or (at - self._landed).manhattanLength() >= _TAP_SLACK / 2:
                self._press()
            if has_lifted:
                self._last_tap = at
                self._tapped.start()
        if self._is_pressed:
            self._is_pressed = not has_lifted
            self._send(QEvent.Type.MouseButtonRelease if has_lifted else QEvent.Type.MouseMove, at)

    def _press(self) -> None:
        at = self._landed
        assert at is not None
        self._landed = None
        self._waiting.stop()
        last = self._last_tap if self._tapped.isActive() else None
        self._tapped.stop()
        is_double = last is not None and (at - last).manhattanLength() < _TAP_SLACK
        self._send(QEvent.Type.MouseMove, at)
        self._is_pressed = True
        self._send(
            QEvent.Type.MouseButtonDblClick if is_double else QEvent.Type.MouseButtonPress, at
        )

    def _drop_finger(self) -> None:
        self._landed = None
        self._waiting.stop()
        if self._is_pressed:
            self._is_pressed = False
            self.interrupted.emit()

    def _send(self, kind: QEvent.Type, at: QPointF) -> None:
        left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        event = QMouseEvent(
            kind,
            at,
            self._widget.mapToGlobal(at),
            none if kind == QEvent.Type.MouseMove else left,
            left if self._is_pressed else none,
            QGuiApplication.keyboardModifiers(),
        )
        QApplication.sendEvent(self._widget, event)


def _echoes_a_finger(event: QEvent) -> bool:
    """Return whether it is a mouse event that Windows sends as well as a finger's own.

    The right click that it makes of a long press is none, since it is a finger's way to a menu.
    """
    return (
        isinstance(event, QMouseEvent)
        and event.deviceType() == _TOUCH_SCREEN
        and event.button() != Qt.MouseButton.RightButton
    )
