"""Pixels that both Qt and numpy can work on."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

Pixels = NDArray[np.uint32]
OPAQUE = QImage.Format.Format_RGB32
CLEAR = QImage.Format.Format_ARGB32_Premultiplied


class Sheet:
    """An image inside a wider array, so that a particle at its edge needs no clipping.

    Its images share the array's memory, and so must not outlive it.
    """

    def __init__(self, size: QSize, kind: QImage.Format, margin: int = 0) -> None:
        self.size = size
        self.margin = margin
        self.stride = size.width() + 2 * margin
        self._kind = kind
        self.flat: Pixels = np.zeros((size.height() + 2 * margin) * self.stride, np.uint32)
        self.image = self.field(0, 1)

    def field(self, first: int, every: int) -> QImage:
        """Return an image of every so many rows, as a television's field is of every second."""
        start = (self.margin + first) * self.stride + self.margin
        rows = len(range(first, self.size.height(), every))
        memory = self.flat[start:].data
        return QImage(memory, self.size.width(), rows, 4 * self.stride * every, self._kind)


def pixels_of(image: QImage) -> Pixels:
    """Return a 32-bit image's pixels, to be read while the image lives."""
    rows = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return rows[:, : image.width()]


def image_of(pixels: Pixels) -> QImage:
    """Return a copy of premultiplied pixels as an image."""
    rows, columns = pixels.shape
    return QImage(np.ascontiguousarray(pixels).data, columns, rows, 4 * columns, CLEAR).copy()
