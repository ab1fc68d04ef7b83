"""Plays a WebM or MP4 without its sound. Call `multimedia()` before importing this."""

from PySide6.QtCore import QTimer
from PySide6.QtMultimedia import QMediaPlayer, QVideoFrame, QVideoSink

from ui.media.decoder import DAMAGED_VIDEO, Decoder
from ui.media.device import MediaDevice, discard
from ui.media.frames import RawFrame

_USUAL_SECONDS = 1 / 30  # of a frame that does not say
_PATIENCE = 10_000  # milliseconds, for the first frame
_NO_FRAME = "This computer cannot decode its video. Export that as H.264 or VP9, and swap it in."


def raw_frame(frame: QVideoFrame) -> RawFrame:
    seconds = (frame.endTime() - frame.startTime()) / 1e6
    return RawFrame(seconds if seconds > 0 else _USUAL_SECONDS, QVideoFrame(frame).toImage)


class VideoDecoder(Decoder):
    """Qt's player, which decodes on its own threads, and reads on past the seam ahead of time."""

    def __init__(self, device: MediaDevice) -> None:
        super().__init__()
        self._device = device
        self._sink = QVideoSink(self)
        self._sink.videoFrameChanged.connect(self._pass_on)
        self._player = QMediaPlayer(self)
        self._player.setVideoSink(self._sink)
        self._player.setLoops(QMediaPlayer.Loops.Infinite)
        self._player.errorOccurred.connect(self._fail)
        # A codec that only another computer's graphics card had gives no frame, and no error.
        self._first_frame = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._first_frame.timeout.connect(lambda: self.failed.emit(_NO_FRAME))
        self._first_frame.start()
        self._player.setSourceDevice(self._device)

    def play(self) -> None:
        self._player.play()

    def pause(self) -> None:
        self._player.pause()

    def set_speed(self, speed: float) -> None:
        self._player.setPlaybackRate(speed)

    def close(self) -> None:
        self._first_frame.stop()
        discard(self._player, self._device)

    def _pass_on(self, frame: QVideoFrame) -> None:
        if self._device.failed:
            self._fail()
        elif frame.isValid():
            self._first_frame.stop()
            self.decoded.emit(raw_frame(frame))

    def _fail(self) -> None:
        self.failed.emit(DAMAGED_VIDEO)
