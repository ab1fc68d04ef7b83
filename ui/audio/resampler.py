"""Changes the rate of a stream of sound.

Qt's decoder could, but it drops the last frames of a file, and a loop would lose them each time.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ui.audio.samples import RATE, Samples, silence

_REACH = 24  # the frames on either side that go into each new one, at the lower of the two rates
_MOST_PHASES = 640  # exact for every usual rate
_LEAST_GROUP = 64


class Resampler:
    """Takes sound at one rate in pieces of any size, and gives it at `RATE` with no delay."""

    def __init__(self, rate: int) -> None:
        self._is_needed = rate != RATE
        self._weights, self._stride, self._reach = _filter_for(rate)
        self._pending = silence(self._reach)

    def convert(self, samples: Samples) -> Samples:
        """Return all the new frames that these and the earlier ones settle."""
        if not self._is_needed:
            return samples
        self._pending = np.concatenate((self._pending, samples))
        width = self._weights.shape[1]
        if len(self._pending) < width:
            return silence(0)
        windows = sliding_window_view(self._pending, (width, 2))[:: self._stride, 0]
        self._pending = self._pending[len(windows) * self._stride :]
        converted = np.tensordot(windows, self._weights, (1, 1))  # group, channel, frame
        return converted.transpose(0, 2, 1).reshape(-1, 2)

    def finish(self) -> Samples:
        """Return the frames that were waiting for sound that will not come."""
        owed = (len(self._pending) - self._reach) * len(self._weights) / self._stride
        return self.convert(silence(self._weights.shape[1]))[: round(owed)]


@lru_cache(maxsize=8)
def _filter_for(rate: int) -> tuple[Samples, int, int]:
    """Return a windowed sinc as a matrix, which turns one group of old frames into new ones.

    With it come the frames in such a group, and how many more it needs on either side.
    """
    ratio = Fraction(rate, RATE).limit_denominator(_MOST_PHASES)
    times = -(-_LEAST_GROUP // ratio.denominator)
    old, new = ratio.numerator * times, ratio.denominator * times
    band = min(1, new / old)
    reach = round(_REACH / band)
    offsets = np.arange(-reach, old + reach) - np.arange(new)[:, None] * old / new
    window = np.i0(8 * np.sqrt(np.maximum(1 - (offsets / reach) ** 2, 0))) - 1
    weights = np.sinc(offsets * band * 0.94) * window
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32), old, reach
