"""One video as it plays: from its decoder's frames to the one that the windows draw."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from rules.errors import Refusal
from ui.kit.worker import Worker
from ui.media.decoder import Decoder
from ui.media.frames import Frame, RawFrame
from ui.media.pace import LONGEST_HOLD, Pace, is_dragging, rest_after

_MOST_UNSEEN = 8  # frames in a row that no window has drawn
_NO_IMAGE = "This computer cannot show its video’s colours. Export that in 8 bits, and swap it in."


class Playback(QObject):
    """Takes one frame at a time through conversion, on a thread, and then the windows' painting.

    Of those that come meanwhile only the latest waits, so nothing queues up before the mouse.
    It plays only while its frames are drawn, so a window that is hidden in any way costs nothing.
    """

    advanced = Signal()  # `frame` is another
    failed = Signal(str)
    slowed = Signal()

    def __init__(
        self, open_decoder: Callable[[], Decoder], converter: Worker, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.is_playing = False
        self.pace = Pace()
        self._open_decoder = open_decoder
        self._decoder: Decoder | None = None
        self._converter = converter
        self._waiting: RawFrame | None = None
        self._is_converting = False
        self._ready: tuple[float, Frame] | None = None  # converted, and how long it is to stay
        self._is_over = False
        self._unseen = 0
        self._halvings = 0  # the most that the last frame was drawn with
        self._shown_at = 0.0
        self._starting = self._timer(self._start)
        self._holding = self._timer(self._show)
        self._painting = self._timer(self._rest)
        self._resting = self._timer(self._convert_next)

    @property
    def busy(self) -> bool:
        """Whether a frame is on its way to the screen."""
        timers = self._holding, self._painting, self._resting
        return self._is_converting or any(each.isActive() for each in timers)

    def keep_playing(self, halvings: int = 0) -> None:
        """Note that a window is drawing it, halved so often. That starts it, if need be."""
        self._unseen = 0
        self._halvings = max(self._halvings, halvings)
        if not (self.is_playing or self._is_over):
            self._starting.start()  # not amid the painting

    def use_gap(self) -> None:
        """Show a frame that is held back, now that a step of the drag has just been painted."""
        if self._holding.isActive():
            self._holding.start(0)

    def close(self) -> None:
        self._is_over = True
        self.is_playing = False
        self.frame = self._waiting = self._ready = None
        for timer in (self._starting, self._holding, self._painting, self._resting):
            timer.stop()
        self._is_converting = False
        if self._decoder:
            self._decoder.close()
            self._decoder = None

    def _timer(self, then: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(then)
        return timer

    def _start(self) -> None:
        if self._decoder is None:
            try:
                self._decoder = self._open_decoder()
            except Refusal as refusal:
                self._fail(str(refusal))
                return
            self._decoder.setParent(self)
            self._decoder.decoded.connect(self._take)
            self._decoder.failed.connect(self._fail, Qt.ConnectionType.QueuedConnection)
        self.is_playing = True
        self.pace.excuse()
        self._decoder.play()

    def _take(self, raw: RawFrame) -> None:
        if not (self.is_playing and self._decoder):
            return
        if self._unseen >= _MOST_UNSEEN:
            self.is_playing = False
            self._decoder.pause()
        elif seconds := self.pace.pick(raw.seconds):
            self._waiting = RawFrame(seconds, raw.to_image)
            self._convert_next()

    def _convert_next(self) -> None:
        raw = self._waiting
        if raw and not self.busy:
            self._waiting = None
            self._is_converting = True
            self._converter.run(
                partial(_converted, raw, self._halvings),
                partial(self._hold, raw.seconds),
                lambda refusal: self._fail(str(refusal)),
            )

    def _hold(self, seconds: float, frame: Frame) -> None:
        self._is_converting = False
        if self._is_over:
            return
        self._ready = seconds, frame
        if is_dragging():
            self._holding.start(LONGEST_HOLD)
        else:
            self._show()

    def _show(self) -> None:
        assert self._ready is not None
        seconds, self.frame = self._ready
        self._ready = None
        self._unseen += 1
        self._halvings = 0
        self._shown_at = time.monotonic()
        self.advanced.emit()
        self._painting.start()  # it fires once the windows have painted
        if is_dragging():
            self.pace.excuse()
        elif self.pace.note_shown(seconds, self._shown_at) and self._decoder:
            self._decoder.set_speed(self.pace.gear.speed)
            self.slowed.emit()

    def _rest(self) -> None:
        """Go on to the next frame: during a drag, only after a rest that suits this one's cost."""
        if is_dragging():
            self._resting.start(round(1000 * rest_after(time.monotonic() - self._shown_at)))
        else:
            self._convert_next()

    def _fail(self, why: str) -> None:
        if not self._is_over:
            self.close()
            self.advanced.emit()
            self.failed.emit(why)


def _converted(raw: RawFrame, halvings: int, cancelled: object) -> Frame:
    image = raw.to_image()
    if image.isNull():
        raise Refusal(_NO_IMAGE)
    frame = Frame(image)
    frame.halved(halvings)
    return frame
