"""Listens to a `SoundPlayer` with no sound card, no second process and no clock.

Every test in tests/ui has the `ear` fixture in place of the sound process. The decoders and the
mixer are the real ones, and time passes for them only in `listen`:

    ear.listen(3)  # let the fades finish
    assert strength(ear.listen(0.5), 440) > 0.1
"""

import io
import time
import wave

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop

from rules.errors import Refusal
from ui.audio import messages
from ui.audio.mixer import Mixer
from ui.audio.samples import BLOCK, RATE, frames_in, silence
from ui.media.library import multimedia

SPEAKERS = messages.Device("speakers", "Speakers")


def tone(hertz, seconds=1.0, volume=0.5, rate=RATE):
    return volume * np.cos(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def wav(samples, rate=RATE):
    """The bytes of a WAV file, with a channel for each column."""
    samples = np.reshape(samples, (len(samples), -1))
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        writer.writeframes(np.round(samples * 32767).astype("<i2").tobytes())
    return file.getvalue()


def strength(samples, hertz):
    """The amplitude of one frequency in the left channel. A mono file plays at 0.707 in each."""
    window = np.hanning(len(samples))
    wave = np.exp(2j * np.pi * hertz * np.arange(len(samples)) / RATE)
    return 2 * abs((samples[:, 0] * window) @ wave) / window.sum()


class Ear:
    """Stands in for the process of the player that last started one."""

    def __init__(self):
        self.orders = []  # all that any player has ordered
        self._open_file = self._report = self._mixer = self._decoders = None
        self._obeyed = 0

    @property
    def one_shots(self):
        return [each for each in self.orders if isinstance(each, messages.PlayOnce)]

    def listen(self, seconds):
        """Let that long pass, and return the mix: 48,000 frames a second, in two columns."""
        if not self._report:
            return silence(frames_in(seconds))
        if not self._mixer:
            multimedia()
            from ui.audio.decoders import Decoders

            self._decoders = Decoders(self._open)
            self._mixer = Mixer(self._decoders.open_feed, self._tell)
        return np.concatenate([self._block() for _ in range(-(-frames_in(seconds) // BLOCK))])

    def start(self, open_file, report):
        self.close()
        self._open_file, self._report = open_file, report
        return self

    def send(self, order):
        self.orders.append(messages.prepared(order))
        if isinstance(order, messages.UseDevice):
            self._report(messages.Devices((SPEAKERS,), SPEAKERS))

    def close(self):
        if self._mixer:
            for feed in self._mixer.feeds:
                feed.is_closed = True
            self._decoders.tend()
            QCoreApplication.processEvents()
            self._decoders.deleteLater()
            QCoreApplication.sendPostedEvents(self._decoders, QEvent.Type.DeferredDelete)
        self._open_file = self._report = self._mixer = self._decoders = None
        self._obeyed = len(self.orders)

    def _open(self, key):
        try:
            return self._open_file(key)
        except Refusal as refusal:
            raise OSError(str(refusal)) from None

    def _tell(self, report):
        self._report(report)
        self._has_told = True

    def _block(self):
        for order in self.orders[self._obeyed :]:
            if not isinstance(order, messages.UseDevice):
                self._mixer.obey(order)
        self._obeyed = len(self.orders)
        self._mixer.start_voices()
        give_up = time.monotonic() + 60
        while any(self._is_behind(feed) for feed in self._mixer.feeds):
            assert time.monotonic() < give_up, "a decoder is stuck"
            self._decoders.tend()
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
            time.sleep(0)
        self._has_told = False
        block = self._mixer.next_block()
        if self._has_told:
            QCoreApplication.processEvents()
        return block

    def _is_behind(self, feed):
        """Whether the next block could depend on how fast a decoder is."""
        return feed.wants_more and feed.waiting < feed.ahead - 5.5 * RATE
