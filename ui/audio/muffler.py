"""Muffling: a low-pass filter whose cutoff may move while it plays."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ui.audio.samples import BLOCK, RATE, THROUGH_BLOCK, Samples, silence

_WINDOW = 2048  # a block, and enough before it for the filter to have rung out
_CLEAR_HERTZ = 16_000
_MUFFLED_HERTZ = 400


def cutoff(muffling: float) -> float:
    """Return the frequency above which a muffling takes away. Equal steps are equal intervals."""
    return float(_CLEAR_HERTZ * (_MUFFLED_HERTZ / _CLEAR_HERTZ) ** muffling)


class Muffler:
    """Filters one voice, a block at a time.

    It works on spectra, since numpy has no recursive filter. A block in which the muffling
    changes is filtered both ways and blended, so there is no step to hear.
    """

    def __init__(self, muffling: float) -> None:
        self.muffling = muffling
        self._window = silence(_WINDOW)

    def filter(self, block: Samples, muffling: float) -> Samples:
        """Return the next block, going from the last muffling to this one."""
        before, self.muffling = self.muffling, muffling
        self._window = np.concatenate((self._window[BLOCK:], block))
        if before == muffling == 0:
            return block
        spectrum = np.fft.rfft(self._window, axis=0)

        def muffled_by(amount: float) -> Samples:
            if amount == 0:
                return block
            filtered = np.fft.irfft(spectrum * _response(amount), axis=0)
            return filtered[-BLOCK:].astype(np.float32, copy=False)

        if before == muffling:
            return muffled_by(muffling)
        start = muffled_by(before)
        return start + (muffled_by(muffling) - start) * THROUGH_BLOCK


@lru_cache(maxsize=64)
def _response(muffling: float) -> NDArray[np.complex64]:
    """Return what a second-order Butterworth filter does to each frequency of the window."""
    warped = np.tan(np.pi * np.fft.rfftfreq(_WINDOW))
    ratio = 1j * warped / np.tan(np.pi * cutoff(muffling) / RATE)
    response: NDArray[np.complex64] = (1 / (ratio**2 + 2**0.5 * ratio + 1)).astype(np.complex64)
    return response[:, None]
