"""Keeps a few of the frames that are decoded at import, from which the still is chosen."""

import numpy as np
from PySide6.QtGui import QImage

from ui.media.frames import RawFrame, opaque
from vtt.media.pictures import PicturePreview
from vtt.media.probing import Footage

_SAMPLES = 7
_GAP = 1.5  # frames; a phone's come unevenly


class Sampler:
    """Counts frames, and keeps some that are evenly spread."""

    def __init__(self) -> None:
        self.frames = 0
        self.seconds = 0.0
        self._first_gap: float | None = None
        self._samples: list[PicturePreview] = []

    def take(self, frame: RawFrame, start: float, share: float) -> None:
        """Take a frame that starts at that second, that share of the way through the samples."""
        is_gap = self.frames and start - self.seconds > _GAP * frame.seconds
        if is_gap and self._first_gap is None and share < 1:  # later, frames are skipped on purpose
            self._first_gap = self.seconds
        self.frames += 1
        self.seconds = max(self.seconds, start + frame.seconds)
        is_due = len(self._samples) <= share * _SAMPLES < _SAMPLES
        # If the first gave no image, none will.
        if self.frames == 1 or (is_due and self._samples):
            image = frame.to_image()
            if not image.isNull():
                self._samples.append(_pixels_of(image))

    def footage(self, codec: str = "") -> Footage:
        return Footage(self.frames, self.seconds, tuple(self._samples), codec, self._first_gap)


def _pixels_of(image: QImage) -> PicturePreview:
    image = opaque(image).convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return PicturePreview(rows[:, : 3 * image.width()].tobytes(), image.width(), image.height())
