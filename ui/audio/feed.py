"""The decoded sound of one voice, on its way from the decoder's thread to the mixer's."""

import threading
from collections import deque

import numpy as np

from ui.audio.messages import Progress
from ui.audio.samples import RATE, Samples, silence


class Feed:
    """A queue of frames. The decoder keeps it a few seconds full, and the mixer takes from it."""

    def __init__(self, ahead: int) -> None:
        self.ahead = ahead  # the frames that should be waiting
        self.waiting = 0
        self.taken = 0
        self.length = 0  # of the file in frames: what it claims, until it has been decoded once
        self.is_complete = False  # no more will be put in
        self.failure = ""
        self.is_closed = False  # no more will be taken out
        self._pieces = deque[Samples]()
        self._lock = threading.Lock()

    @classmethod
    def of(cls, samples: Samples) -> "Feed":
        """Return a feed that holds a whole sound."""
        feed = cls(0)
        feed.put(samples)
        feed.is_complete = True
        return feed

    @property
    def wants_more(self) -> bool:
        return self.waiting < self.ahead and not self.is_complete and not self.is_closed

    @property
    def is_spent(self) -> bool:
        return self.is_complete and not self.waiting

    def progress(self, loops: bool) -> Progress:
        position = self.taken % self.length if loops and self.length else self.taken
        return Progress(position / RATE, self.length / RATE)

    def put(self, samples: Samples) -> None:
        with self._lock:
            self._pieces.append(samples)
            self.waiting += len(samples)

    def fail(self, reason: str) -> None:
        self.failure = reason
        self.is_complete = True

    def take(self, frames: int) -> Samples:
        """Remove that many frames and return them, with silence for any that are not there."""
        parts = []
        missing = frames
        with self._lock:
            while missing and self._pieces:
                piece = self._pieces.popleft()
                if len(piece) > missing:
                    self._pieces.appendleft(piece[missing:])
                parts.append(piece[:missing])
                missing -= len(parts[-1])
            self.waiting -= frames - missing
        self.taken += frames - missing
        if missing:
            parts.append(silence(missing))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)
