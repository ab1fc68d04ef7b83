"""Decodes a video as fast as can be, at import. Call `multimedia()` before importing this."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtMultimedia import QMediaMetaData, QMediaPlayer, QVideoFrame, QVideoSink

from ui.media.device import MediaDevice
from ui.media.sampler import Sampler
from ui.media.video_decoder import raw_frame
from vtt.media.probing import Footage

MOST_PIXELS = 4e9  # that are decoded before it skips to the end: a minute of 1080p, at 30 a second
_END = 2  # seconds
_FLAT_OUT = 1000  # times the usual speed


class VideoCheck(QObject):
    """Plays a video once through the player that will show it, and samples its frames."""

    def __init__(self, ended: Callable[[], None], start_offset: float) -> None:
        super().__init__()
        self._start_offset = start_offset  # seconds of its stated length that it does not play
        self.player = QMediaPlayer()
        self._sampler = Sampler()
        self._has_skipped = False
        self._sink = QVideoSink(self)
        self._sink.videoFrameChanged.connect(self._take)
        self.player.setVideoSink(self._sink)
        self.player.mediaStatusChanged.connect(ended)

    @property
    def has_failed(self) -> bool:
        return self.player.error() != QMediaPlayer.Error.NoError

    @property
    def is_done(self) -> bool:
        return self.has_failed or self.player.mediaStatus() == QMediaPlayer.MediaStatus.EndOfMedia

    def start(self, device: MediaDevice) -> None:
        self.player.setSourceDevice(device)
        self.player.setPlaybackRate(_FLAT_OUT)
        self.player.play()

    def footage(self) -> Footage:
        codec = self.player.metaData().stringValue(QMediaMetaData.Key.VideoCodec)
        return self._sampler.footage("" if codec == "Unspecified" else codec)

    def _take(self, frame: QVideoFrame) -> None:
        if not frame.isValid():
            return
        raw = raw_frame(frame)
        start = frame.startTime() / 1e6
        length = self.player.duration() / 1000 - self._start_offset
        affordable = raw.seconds * MOST_PIXELS / (frame.width() * frame.height())  # seconds
        self._sampler.take(raw, start, start / min(length if length > 0 else _END, affordable))
        if affordable < start < length - 2 * _END and not self._has_skipped:
            self._has_skipped = True
            self.player.setPosition(round(1000 * (length - _END)))
