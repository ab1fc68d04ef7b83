"""The one form that sound has in this layer: frames of two floats, 48,000 to the second."""

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
BLOCK = 960  # the frames that are mixed at a time: 20 ms
FRAME_BYTES = 8

Samples = NDArray[np.float32]

# How far through a block each of its frames is. Whatever changes does so along this, never at once.
THROUGH_BLOCK: Samples = np.linspace(1 / BLOCK, 1, BLOCK, dtype=np.float32)[:, None]


def silence(frames: int) -> Samples:
    return np.zeros((frames, 2), np.float32)


def frames_in(seconds: float) -> int:
    return round(seconds * RATE)


def stereo(samples: NDArray[np.floating], rate: int) -> Samples:
    """Return a short sound of one or two channels, at any rate, in this layer's form."""
    sound = np.nan_to_num(samples).reshape(len(samples), -1)
    if rate != RATE:
        frames = round(len(sound) * RATE / rate)
        spectrum = np.fft.rfft(sound, axis=0)
        sound = np.fft.irfft(spectrum, frames, axis=0) * (frames / len(sound))
    return np.ascontiguousarray(np.broadcast_to(sound, (len(sound), 2)), np.float32)
