"""One voice in the mix, with its fade, volume and muffling."""

import math

import numpy as np

from ui.audio.feed import Feed
from ui.audio.muffler import Muffler
from ui.audio.samples import BLOCK, RATE, THROUGH_BLOCK, Samples, frames_in
from vtt.drawables.sounds import Voice

_GLIDE = 0.5  # the seconds in which a volume or a muffling goes to a new value
_PAUSING = 0.15  # the seconds in which a voice falls silent for a pause, or comes back
_BLOCK_SECONDS = BLOCK / RATE


class _Glide:
    """A number that takes `_GLIDE` seconds to reach each new goal, a block at a time."""

    def __init__(self, value: float) -> None:
        self.value = value
        self._goal = value
        self._step = 0.0

    def towards(self, goal: float) -> float:
        if goal != self._goal:
            self._goal = goal
            self._step = abs(goal - self.value) * _BLOCK_SECONDS / _GLIDE
        self.value = _nearer(self.value, goal, self._step)
        return self.value


class Channel:
    """Plays a voice from its feed.

    Its presence goes evenly from 0 to 1 and back, and its gain is the sine of that. So one that
    comes while another goes keeps their summed power the same.
    """

    def __init__(self, voice: Voice, feed: Feed, fades_in: bool) -> None:
        self.voice = voice
        self.feed = feed
        self.is_wanted = True
        self.has_warned = False  # that its end is near
        self._presence = 0.0 if fades_in else 1.0
        self._running = 1.0  # 0 once it is paused
        self._volume = _Glide(voice.volume)
        self._muffling = _Glide(voice.muffling)
        self._muffler = Muffler(voice.muffling)
        self._gain = 0.0 if fades_in else None  # at the end of the last block

    @property
    def has_faded_out(self) -> bool:
        return not self.is_wanted and (self._presence == 0 or not self.feed.taken)

    @property
    def is_sounding(self) -> bool:
        """Whether its last block ended above silence."""
        return bool(self._gain)

    @property
    def is_near_end(self) -> bool:
        feed = self.feed
        return feed.is_complete and feed.waiting <= frames_in(self._fade)

    @property
    def _has_its_turn(self) -> bool:
        return self.is_wanted and not self.voice.waits

    @property
    def _fade(self) -> float:
        """The seconds of its fade, which in a short track is at most half of it."""
        if self.voice.loops or not self.feed.is_complete:
            return self.voice.fade
        return min(self.voice.fade, (self.feed.taken + self.feed.waiting) / RATE / 2)

    def settle(self) -> None:
        """Finish at once any change of volume or muffling, as may be done while nobody hears."""
        self._volume = _Glide(self.voice.volume)
        self._muffling = _Glide(self.voice.muffling)
        self._muffler.muffling = self.voice.muffling
        self._running = float(not self.voice.paused)
        if self.voice.waits:
            self._presence = 0.0
        self._gain = 0.0

    def next_block(self, loudness: float) -> Samples | None:
        """Return its next block at the loudness of its kind, or None if that is silent."""
        is_behind = self.feed.waiting < BLOCK and not self.feed.is_complete  # its decoder
        is_paused = self.voice.paused and self._running == 0
        is_waiting = self.voice.waits and self._presence == 0
        if is_behind or is_paused or is_waiting:
            if not self._has_its_turn:
                self._presence = 0.0
            if self.feed.taken:
                self._gain = 0.0
            return None
        step = _BLOCK_SECONDS / max(self._fade, _BLOCK_SECONDS)
        self._presence = _nearer(self._presence, float(self._has_its_turn), step)
        self._running = _nearer(self._running, not self.voice.paused, _BLOCK_SECONDS / _PAUSING)
        volume = self._volume.towards(self.voice.volume) * self._running
        gain = math.sin(self._presence * math.pi / 2) * volume * loudness
        before = gain if self._gain is None else self._gain
        self._gain = gain
        muffling = self._muffling.towards(self.voice.muffling)
        block = self.feed.take(BLOCK)
        if before == gain == 0:
            self._muffler.muffling = muffling
            return None
        block = self._muffler.filter(block, muffling)
        if before == gain:
            return block * np.float32(gain)
        return block * (np.float32(before) + np.float32(gain - before) * THROUGH_BLOCK)


def _nearer(value: float, goal: float, step: float) -> float:
    """Return a value moved one step towards a goal, or the goal if that is within the step."""
    if abs(goal - value) <= step * 1.000001:
        return goal
    return value + math.copysign(step, goal - value)
