"""One frame of a moving map: as a decoder gives it, and as it is drawn."""

import math
from collections.abc import Callable

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter

from vtt.media.pictures import FLOOR


class RawFrame(msgspec.Struct, frozen=True):
    """A frame that is not yet an image. One that is dropped never becomes one."""

    seconds: float  # that it stays for
    to_image: Callable[[], QImage]  # for any thread; the image is null if it cannot be made


class Frame:
    """An opaque image with its halvings, since a draw that shrinks by more than half shimmers."""

    def __init__(self, image: QImage) -> None:
        self.image = opaque(image)
        self._halvings = [self.image]

    def halved(self, times: int) -> QImage:
        """Return the image, halved so many times."""
        while len(self._halvings) <= times:
            last = self._halvings[-1]
            size = math.ceil(last.width() / 2), math.ceil(last.height() / 2)
            stretch = Qt.AspectRatioMode.IgnoreAspectRatio
            smooth = Qt.TransformationMode.SmoothTransformation
            self._halvings.append(last.scaled(*size, stretch, smooth))
        return self._halvings[times]


def halvings_for(scale: float) -> int:
    """Return how often to halve a frame that has `scale` pixels of the screen to each of its."""
    return max(0, math.ceil(-math.log2(scale) - 1e-9) - 1)


def opaque(image: QImage) -> QImage:
    """Return an image in the screen's format, with a still's floor behind its clear parts."""
    if not image.hasAlphaChannel():
        return image.convertToFormat(QImage.Format.Format_RGB32)
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(QColor(*FLOOR))
    with QPainter(flat) as painter:
        painter.drawImage(0, 0, image)
    return flat
