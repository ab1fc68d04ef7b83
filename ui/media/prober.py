"""Opens and decodes sounds and videos for the importers, on whichever thread they run."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QThread, QTimer

from rules.errors import Cancelled, Refusal
from ui.media.animation_decoder import frames_of_animation
from ui.media.device import MediaDevice, discard
from ui.media.library import multimedia
from ui.media.sampler import Sampler
from vtt.disk.os_errors import reason_of
from vtt.media.files import Opener
from vtt.media.pictures import Watch, unwatched
from vtt.media.probing import Footage, Tracks
from vtt.media.video_files import start_offset

_LOOK_EVERY = 50  # milliseconds
_PATIENCE = 30  # seconds in which a decoder must get somewhere
_UNREADABLE = "it is damaged, cut short or of a kind that cannot be played"


class MediaProber:
    """The `Prober` of `vtt/media/probing.py`. It loads nothing until it is given a file."""

    def __init__(self) -> None:
        self._loaded = threading.Event()

    def load(self, watch: Watch = unwatched) -> None:
        """Load Qt's multimedia, or refuse with what is missing.

        Its backend belongs to the thread that first uses it, so that must be the window's.
        """
        multimedia()
        application = QCoreApplication.instance()
        assert application is not None
        if QThread.currentThread() == application.thread():
            self._start_backend()
        elif not self._loaded.is_set():
            QTimer.singleShot(0, application, self._start_backend)
        while not self._loaded.wait(_LOOK_EVERY / 1000):
            if not watch(0):
                raise Cancelled

    def _start_backend(self) -> None:
        multimedia().QAudioDecoder()
        self._loaded.set()

    def tracks_of(self, opener: Opener, watch: Watch = unwatched) -> Tracks:
        """Open a file, and say what it holds."""
        self.load(watch)
        player = multimedia().QMediaPlayer()
        status = player.MediaStatus
        loop = QEventLoop()
        player.mediaStatusChanged.connect(loop.quit)
        with _reading(player, opener) as device:
            player.setSourceDevice(device)
            _wait(loop, lambda: player.mediaStatus() != status.LoadingMedia, device, watch)
            if player.mediaStatus() != status.LoadedMedia:
                raise Refusal(_UNREADABLE)
            sound = bool(player.audioTracks())
            seconds = max(0, player.duration() / 1000 - _start_offset(opener))
            return Tracks(sound, bool(player.videoTracks()), seconds)

    def seconds_of_sound(self, opener: Opener, watch: Watch) -> float:
        """Decode all of a file's sound, and return how long it really lasts."""
        self.load(watch)
        decoder = multimedia().QAudioDecoder()
        loop = QEventLoop()
        seconds = 0.0

        def take_buffer() -> None:
            nonlocal seconds
            buffer = decoder.read()
            if buffer.isValid():
                seconds += buffer.frameCount() / buffer.format().sampleRate()

        decoder.bufferReady.connect(take_buffer)
        decoder.isDecodingChanged.connect(loop.quit)
        with _reading(decoder, opener) as device:
            decoder.setSourceDevice(device)
            decoder.start()
            _wait(loop, lambda: not decoder.isDecoding(), device, watch)
            if decoder.error() != decoder.Error.NoError:
                raise Refusal(_UNREADABLE)
        return seconds

    def footage_of_video(self, opener: Opener, watch: Watch) -> Footage:
        """Decode a video's frames: all, or of a very long one the start and the end."""
        self.load(watch)
        from ui.media.video_check import VideoCheck

        loop = QEventLoop()
        check = VideoCheck(loop.quit, _start_offset(opener))
        with _reading(check.player, opener) as device:
            check.start(device)
            _wait(loop, lambda: check.is_done, device, watch)
            if check.has_failed:
                raise Refusal(_UNREADABLE)
            return check.footage()

    def footage_of_animation(self, opener: Opener, frames: int, watch: Watch) -> Footage:
        """Decode a GIF or WebP that says that it has so many frames."""
        sampler = Sampler()
        with opener() as file:
            for number, frame in enumerate(frames_of_animation(MediaDevice(file))):
                if not watch(number / frames):
                    raise Cancelled
                sampler.take(frame, sampler.seconds, number / frames)
        return sampler.footage()


def _start_offset(opener: Opener) -> float:
    try:
        with opener() as file:
            return start_offset(file)
    except OSError as error:
        raise Refusal(reason_of(error)) from None


@contextmanager
def _reading(player: QObject, opener: Opener) -> Iterator[MediaDevice]:
    """Give a device for a player or a decoder, and end both afterwards."""
    try:
        device = MediaDevice(opener())
    except OSError as error:
        raise Refusal(reason_of(error)) from None
    try:
        yield device
    finally:
        discard(player, device)
    if device.failed:
        raise Refusal("a part of it cannot be read from its disk")


def _wait(loop: QEventLoop, is_done: Callable[[], bool], device: MediaDevice, watch: Watch) -> None:
    """Run this thread's events until the work is done, is cancelled, or has stuck."""
    timer = QTimer(interval=_LOOK_EVERY)
    timer.timeout.connect(loop.quit)
    timer.start()
    reached = 0
    moved_at = time.monotonic()
    try:
        while not is_done():
            if device.pos() != reached:
                reached = device.pos()
                moved_at = time.monotonic()
            if time.monotonic() - moved_at > _PATIENCE:
                raise Refusal(_UNREADABLE)
            if not watch(reached / (device.size() or 1)):
                raise Cancelled
            loop.exec()
    finally:
        timer.stop()
