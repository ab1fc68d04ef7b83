"""Makes one endless stream of a file that is decoded again and again."""

import numpy as np

from ui.audio.samples import Samples, silence
from ui.audio.seams import SIDE, Ends, joined

LONGEST_KEPT = 10  # seconds; a shorter loop is decoded once, and then repeated from memory
_LEAST_REPEAT = 4096  # frames


class Looper:
    """Takes each pass of a file in pieces, and holds its end back to be joined to its start."""

    def __init__(self, rate: int, ends: Ends) -> None:
        self.period = 0  # the frames of one time round, once that is known
        self.repeat: Samples | None = None  # of a short loop: what follows its first pass for ever
        self._rate = rate
        self._ends = ends
        self._side = round(SIDE * rate)
        self._seen = 0  # frames of this pass
        self._kept: list[Samples] = []  # the start of the first pass
        self._held = silence(0)
        self._seam: Samples | None = None

    def take(self, piece: Samples) -> Samples:
        """Take the next piece of a pass, and return what can be played so far."""
        start, self._seen = self._seen, self._seen + len(piece)
        if self._seam is not None:
            piece = piece[max(self._side - start, 0) :]  # the seam has played that
        elif start <= LONGEST_KEPT * self._rate:
            self._kept.append(piece)
        sound = np.concatenate((self._held, piece))
        self._held = sound[-self._side :]
        return sound[: -self._side]

    def end_pass(self) -> Samples:
        """Return the rest of a pass, and the seam that leads into the next."""
        frames, self._seen = self._seen, 0
        held, self._held = self._held, silence(0)
        if self._seam is not None:
            return self._seam
        start, self._kept = np.concatenate(self._kept), []
        side = min(self._side, frames // 2)
        rest, tail = held[: len(held) - side], held[len(held) - side :]
        self._seam = joined(tail, start[:side], self._rate, self._ends)
        self.period = frames - 2 * side + len(self._seam)
        if frames <= LONGEST_KEPT * self._rate:
            cycle = np.concatenate((start[side : frames - side], self._seam))
            self.repeat = np.tile(cycle, (-(-_LEAST_REPEAT // len(cycle)), 1))
        return np.concatenate((rest, self._seam))
