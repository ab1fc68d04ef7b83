"""Brightens a dark map for the GM, who must prepare on it. The players see it as it was painted."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

_VOID = 10  # a pixel this dark is the black around the rooms, and says nothing about them
_READABLE = 110  # the level, out of 255, to which a dark map's floors are raised
_DARK = 90  # a map whose floors are above this is left as it is
_FLOORS = 75  # the percentile that stands for its floors, which are lighter than rock and water
_MOST_GAIN = 6.0


def gain_for(picture: QImage) -> float:
    """Return how many times brighter a picture's darkest tones should be, from a small copy."""
    levels = _pixels(picture)[..., :3].max(axis=2)
    painted = levels[levels > _VOID]
    floor = float(np.percentile(painted, _FLOORS)) if painted.size else 255
    if floor > _DARK:
        return 1
    return min(_MOST_GAIN, _READABLE * (255 - floor) / (floor * (255 - _READABLE)))


def brightened(picture: QImage, gain: float) -> QImage:
    """Return a picture with its dark tones raised. Black and white stay, so nothing clips."""
    tones = np.arange(256) / 255
    curve = np.round(255 * gain * tones / (1 + (gain - 1) * tones)).astype(np.uint8)
    raised = bytes(picture.constBits()).translate(curve.tobytes())
    size = picture.width(), picture.height(), picture.bytesPerLine()
    return QImage(raised, *size, picture.format()).copy()


def _pixels(picture: QImage) -> NDArray[np.uint8]:
    """Return a 32-bit picture's bytes, by row, column and channel."""
    flat = np.frombuffer(picture.constBits(), np.uint8)
    return flat.reshape(picture.height(), picture.width(), 4)
