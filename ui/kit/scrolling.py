"""Tells two fingers on a trackpad from a mouse's wheel. Qt reports both as wheel events.

The device that an event names is no guide: on macOS and Wayland a mouse may be called a touchpad.
"""

from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent

Scrolling = Literal["by_device", "pans", "zooms"]

NOTCH = 120  # of a wheel, in the units of Qt's angles
_FINEST_WHEEL_STEP = NOTCH // 8  # of a wheel that spins freely
_PIXELS_A_NOTCH = 60
_PAUSE = 400  # milliseconds without a step, after which the fingers have left the trackpad
_WITH_PHASES = "cocoa", "wayland"  # the platforms that say when fingers land and lift


class ScrollReader:
    """Decides which wheel events pan. It remembers the last, since one step alone may not tell."""

    def __init__(self, platform: str) -> None:
        self._has_phases = platform.startswith(_WITH_PHASES)
        self._fingers_at: int | None = None  # the time of their last step

    def pans(self, event: QWheelEvent, setting: Scrolling) -> bool:
        """Return whether the event pans. If not, it zooms."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False  # which is also how Windows reports a pinch
        if setting == "by_device":
            return self._is_from_fingers(event) or bool(event.angleDelta().x())
        return setting == "pans"

    def _is_from_fingers(self, event: QWheelEvent) -> bool:
        if event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return True
        if self._has_phases:
            return False
        step = event.angleDelta()
        is_uneven = step.y() % _FINEST_WHEEL_STEP or step.x() % NOTCH
        goes_on = self._fingers_at is not None and event.timestamp() - self._fingers_at < _PAUSE
        self._fingers_at = event.timestamp() if is_uneven or goes_on else None
        return self._fingers_at is not None


def scrolled_pixels(event: QWheelEvent) -> QPointF:
    """Return how far the event would move a page. With Shift, a wheel moves it sideways."""
    if event.phase() != Qt.ScrollPhase.NoScrollPhase:
        return QPointF(event.pixelDelta())
    step = QPointF(event.angleDelta()) * _PIXELS_A_NOTCH / NOTCH
    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x():
        return step.transposed()
    return step


def scrolled_notches(event: QWheelEvent) -> float:
    """Return how many notches the event is worth as a zoom. Momentum is worth none."""
    if event.phase() == Qt.ScrollPhase.NoScrollPhase:
        return event.angleDelta().y() / NOTCH
    if event.phase() == Qt.ScrollPhase.ScrollMomentum:
        return 0
    return event.pixelDelta().y() / _PIXELS_A_NOTCH
