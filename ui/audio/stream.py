"""Decodes one stored file into a feed, a little ahead of the mixer and never whole."""

import io
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QMetaObject, QObject, Qt, QTimer
from PySide6.QtMultimedia import QAudioDecoder, QAudioFormat

from ui.audio.feed import Feed
from ui.audio.looper import Looper
from ui.audio.resampler import Resampler
from ui.audio.samples import FRAME_BYTES, RATE, Samples
from ui.audio.seams import Ends, ends_of
from ui.media.device import MediaDevice, discard

_UNREADABLE = "Its file is damaged, or is not a sound that can be played."
_LOUDEST = 4  # a file of floats can hold anything
_BATCH_SECONDS = 0.5  # a decoder's own buffers are too small to be worth a call to numpy each


class Stream(QObject):
    """Keeps a feed full from one file.

    Qt's decoder cannot seek, so each pass of a loop has a new one. The very first reads only
    far enough to learn the file's rate.
    """

    def __init__(
        self, feed: Feed, open_file: Callable[[], io.RawIOBase], loops: bool, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.feed = feed
        self._open_file = open_file
        self._loops = loops
        self._ends: Ends = "exact"
        self._rate = 0
        self._frames = 0  # that this pass has given
        self._is_probing = True
        self._batch = bytearray()
        self._resampler = Resampler(RATE)
        self._looper: Looper | None = None
        self._decoding: tuple[QAudioDecoder, MediaDevice] | None = None
        self._start_pass()

    def top_up(self) -> None:
        """Put more in the feed if it wants more. Each read has the decoder make the next buffer."""
        if self._looper and self._looper.repeat is not None:
            while self.feed.wants_more:
                self._put(self._looper.repeat)
        elif self._decoding and self.feed.wants_more and self._decoding[0].bufferAvailable():
            self._read(self._decoding[0])

    def close(self) -> None:
        if self._decoding:
            discard(*self._decoding)
            self._decoding = None

    def _start_pass(self) -> None:
        self.close()
        if self.feed.is_closed:
            return
        try:
            file = self._open_file()
            self._ends = ends_of(file.read(4) or b"")
        except OSError as error:
            self.feed.fail(str(error))
            return
        device = MediaDevice(file)
        decoder = QAudioDecoder()
        self._decoding = decoder, device
        self._frames = 0
        self._is_probing = not self._rate
        if self._rate:
            decoder.setAudioFormat(stereo_floats(self._rate))
        decoder.bufferReady.connect(self.top_up)
        decoder.isDecodingChanged.connect(self._notice_stop)
        decoder.setSourceDevice(device)
        # Called by Qt, it opens the file without holding Python's lock, which the mixer needs.
        QMetaObject.invokeMethod(decoder, "start", Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(0, self, self._notice_failure_to_start)

    def _notice_failure_to_start(self) -> None:
        if self._decoding and self._decoding[0].errorString():
            self._fail()

    def _notice_stop(self, is_decoding: bool) -> None:
        if not is_decoding:
            QTimer.singleShot(0, self, self._end_pass)

    def _read(self, decoder: QAudioDecoder) -> None:
        buffer = decoder.read()
        if self._is_probing:
            self._learn_rate(decoder, buffer.format().sampleRate())
        elif buffer.byteCount():
            self._batch += buffer.constData()
            if len(self._batch) >= _BATCH_SECONDS * self._rate * FRAME_BYTES:
                self._put_batch()

    def _learn_rate(self, decoder: QAudioDecoder, rate: int) -> None:
        if self._rate or rate <= 0:
            return
        self._rate = rate
        self._resampler = Resampler(rate)
        self._looper = Looper(rate, self._ends) if self._loops else None
        self.feed.length = max(decoder.duration(), 0) * RATE // 1000
        decoder.blockSignals(True)
        QTimer.singleShot(0, self, self._start_pass)

    def _put_batch(self) -> None:
        decoded = np.frombuffer(self._batch, np.float32).reshape(-1, 2)
        self._batch = bytearray()
        samples = np.nan_to_num(decoded.clip(-_LOUDEST, _LOUDEST), copy=False)
        self._frames += len(samples)
        self._put(self._looper.take(samples) if self._looper else samples)

    def _put(self, samples: Samples) -> None:
        converted = self._resampler.convert(samples)
        if len(converted):
            self.feed.put(converted)

    def _end_pass(self) -> None:
        if not self._decoding:
            return
        self._put_batch()
        if not self._frames or self._decoding[1].failed:
            self._fail()
            return
        self.close()
        if self._looper:
            self._put(self._looper.end_pass())
            self.feed.length = self._looper.period * RATE // self._rate
            if self._looper.repeat is None:
                self._start_pass()
            self.top_up()
        else:
            self.feed.put(self._resampler.finish())
            self.feed.length = self._frames * RATE // self._rate
            self.feed.is_complete = True

    def _fail(self) -> None:
        self.close()
        self.feed.fail(_UNREADABLE)


def stereo_floats(rate: int) -> QAudioFormat:
    form = QAudioFormat()
    form.setSampleRate(rate)
    form.setChannelConfig(QAudioFormat.ChannelConfig.ChannelConfigStereo)
    form.setSampleFormat(QAudioFormat.SampleFormat.Float)
    return form
