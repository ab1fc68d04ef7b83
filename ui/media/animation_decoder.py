"""Plays an animated GIF or WebP. Qt reads those as images, so they need no multimedia module."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QImageReader

from rules.errors import Refusal
from ui.kit.worker import Worker
from ui.media.decoder import DAMAGED_VIDEO, Decoder
from ui.media.device import MediaDevice
from ui.media.frames import RawFrame

# Browsers take a delay of so many milliseconds or fewer as none given, and artists rely on that.
_NO_DELAY = 10
_USUAL_DELAY = 100


def frames_of_animation(device: MediaDevice) -> Iterator[RawFrame]:
    """Yield an animation's frames once through, or as many as can be read."""
    device.seek(0)
    reader = QImageReader(device)
    reader.setAutoTransform(True)
    while not (image := reader.read()).isNull():
        delay = reader.nextImageDelay()
        yield RawFrame((delay if delay > _NO_DELAY else _USUAL_DELAY) / 1000, _giving(image))


def _giving(image: QImage) -> Callable[[], QImage]:
    return lambda: image


class AnimationDecoder(Decoder):
    """Reads one frame ahead on a thread, so that starting over takes no time that is seen."""

    def __init__(self, device: MediaDevice) -> None:
        super().__init__()
        self._device = device
        self._frames: Iterator[RawFrame] = iter(())
        self._worker = Worker(self)
        self._next: RawFrame | None = None
        self._due = 0.0  # by the monotonic clock
        self._speed = 1.0
        self._is_playing = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._give_next)
        self._read_ahead()

    def play(self) -> None:
        self._is_playing = True
        self._wait_until_due()

    def pause(self) -> None:
        self._is_playing = False
        self._timer.stop()

    def set_speed(self, speed: float) -> None:
        self._speed = speed

    def close(self) -> None:
        self.pause()
        self._device.close_file()
        self._worker.close()
        self._frames = iter(())

    def _read_ahead(self) -> None:
        self._worker.run(self._read, self._keep, lambda refusal: self.failed.emit(str(refusal)))

    def _read(self, cancelled: object) -> RawFrame:
        """Return the next frame, which after the last is the first. It runs on the worker."""
        frame = next(self._frames, None)
        if frame is None:
            self._frames = frames_of_animation(self._device)
            frame = next(self._frames, None)
        if frame is None or self._device.failed:
            raise Refusal(DAMAGED_VIDEO)
        return frame

    def _keep(self, frame: RawFrame) -> None:
        self._next = frame
        self._wait_until_due()

    def _wait_until_due(self) -> None:
        if self._is_playing and self._next:
            now = time.monotonic()
            self._due = max(self._due, now)  # time that was lost is not made up for
            self._timer.start(round(1000 * (self._due - now)))

    def _give_next(self) -> None:
        frame = self._next
        assert frame is not None
        self._next = None
        self._due += frame.seconds / self._speed
        self._read_ahead()
        self.decoded.emit(frame)
