"""The limiter, which keeps many loud voices from clipping."""

import numpy as np

from ui.audio.samples import BLOCK, RATE, Samples

_STRIDE = 96  # 2 ms: how far it looks ahead, and so the delay that it adds
_RECOVERY = 0.5  # how much of the full gain comes back in a second
_KNOTS = np.arange(0, BLOCK + 1, _STRIDE)
_FRAMES = np.arange(BLOCK)

DELAY = _STRIDE


class Limiter:
    """Turns the mix down just before a peak that would clip, and slowly up again.

    A mix that never passes full scale comes through unchanged.
    """

    def __init__(self) -> None:
        self._held = np.zeros((_STRIDE, 2), np.float32)
        self._gain = 1.0

    def limit(self, block: Samples) -> Samples:
        """Take the next block, and return one that is `DELAY` frames behind it."""
        sound = np.concatenate((self._held, block))
        self._held = sound[BLOCK:]
        peaks = np.abs(sound).reshape(-1, 2 * _STRIDE).max(axis=1)
        if self._gain == 1 and peaks.max() <= 1:
            return sound[:BLOCK]
        gains = [self._gain]
        for peak in np.maximum(peaks[:-1], peaks[1:]).tolist():  # on either side of each knot
            gains.append(min(1 / max(peak, 1), gains[-1] + _RECOVERY * _STRIDE / RATE))
        self._gain = gains[-1]
        curve = np.interp(_FRAMES, _KNOTS, gains).astype(np.float32)
        limited: Samples = sound[:BLOCK] * curve[:, None]
        return limited
