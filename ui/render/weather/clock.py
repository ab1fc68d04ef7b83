"""The time of weather and flicker."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ui.media.pace import LONGEST_HOLD, is_dragging, rest_after

_FRAME = 1 / 30  # seconds
_LONGEST_STEP = 0.5  # after a pause the weather goes on from where it was


class WeatherClock(QObject):
    """Ticks once for each frame that is asked for, so a window that draws none costs nothing.

    Its time moves only at a tick, so that all parts of a picture show the same moment.
    """

    ticked = Signal()
    is_held = False  # it then moves only by `step`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.now = 0.0
        # Mist is redrawn a few rows at a time, and would show stripes if it went far in a frame.
        self.mist_time = 0.0
        self._ticked_at = time.monotonic()
        self._is_asked = False
        # This one runs out once the windows have painted, and so tells what the frame has cost.
        self._painted = QTimer(self, singleShot=True)
        self._painted.timeout.connect(self._wait)
        self._due = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._due.timeout.connect(self._hold)
        self._holding = QTimer(self, singleShot=True)
        self._holding.timeout.connect(self._tick)

    def ask_for_tick(self) -> None:
        if not (self._is_asked or self.is_held):
            self._is_asked = True
            self._painted.start(0)

    def use_gap(self) -> None:
        """Give a tick that is held back, now that a step of the drag has just been painted."""
        if self._holding.isActive():
            self._holding.start(0)

    def step(self, seconds: float) -> None:
        self.now += seconds
        self.mist_time += min(seconds, _FRAME)
        self.ticked.emit()

    def _wait(self) -> None:
        """Wait for the next frame. However slow the computer, half of its time is left free."""
        cost = min(time.monotonic() - self._ticked_at, _LONGEST_STEP / 2)
        in_a_drag = 2 * rest_after(cost)  # half of the share, since a video may be playing too
        self._due.start(round(1000 * max(_FRAME - cost, cost, in_a_drag)))

    def _hold(self) -> None:
        self._holding.start(LONGEST_HOLD if is_dragging() else 0)

    def _tick(self) -> None:
        before = self._ticked_at
        self._ticked_at = time.monotonic()
        self._is_asked = False
        self.step(min(self._ticked_at - before, _LONGEST_STEP))
