"""Brightens a dark map for the GM, who must prepare on it. The players see it as it was painted."""

from functools import lru_cache

import numpy as np

_VOID = 10  # a pixel this dark is the black around the rooms, and says nothing about them
_READABLE = 110  # the level, out of 255, to which a dark map's floors are raised
_DARK = 90  # a map whose floors are above this is left as it is
_FLOORS = 0.75  # the quantile that stands for its floors, which are lighter than rock and water
_MOST_GAIN = 6.0


def gain_for(rgb: bytes) -> float:
    """Return how many times brighter a picture's darkest tones should be, from a small copy."""
    levels = np.frombuffer(rgb, np.uint8).reshape(-1, 3).max(axis=1)
    painted = np.sort(levels[levels > _VOID])
    floor = int(painted[int(_FLOORS * len(painted))]) if painted.size else 255
    if floor > _DARK:
        return 1
    return min(_MOST_GAIN, _READABLE * (255 - floor) / (floor * (255 - _READABLE)))


def brightened(rgb: bytes, gain: float) -> bytes:
    """Return pixels with their dark tones raised. Black and white stay, so nothing clips."""
    return rgb if gain == 1 else rgb.translate(_curve(gain))


@lru_cache(maxsize=8)
def _curve(gain: float) -> bytes:
    tones = np.arange(256) / 255
    return np.round(255 * gain * tones / (1 + (gain - 1) * tones)).astype(np.uint8).tobytes()
