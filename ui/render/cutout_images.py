"""The pictures that lie on maps, decoded in the background at the sizes that they are drawn."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rules.errors import Refusal
from ui.kit.fetcher import Fetcher
from vtt.media.cutouts import LARGEST, Pixels, pixels_of

_Wanted = tuple[str, int]  # a picture's key, and the most pixels that it is to have each way
_SIDES = [1 << power for power in range(4, LARGEST.bit_length())]
_BYTES_KEPT = 400_000_000
_IN_USE = 10  # seconds; one drawn so lately stays, or a screen that needs more would never be done


def image_of(pixels: Pixels) -> QImage:
    """Return decoded pixels in the form that Qt draws fastest."""
    size = pixels.width, pixels.height, 4 * pixels.width
    image = QImage(pixels.rgba, *size, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class CutoutImages(QObject):
    """Keeps each picture at the powers of two that are in use: Qt shrinks well only by half."""

    ready = Signal()
    failed = Signal(str)

    def __init__(self, read_bytes: Callable[[str], bytes], parent: QObject) -> None:
        """`read_bytes` is called on another thread."""
        super().__init__(parent)
        self._read_bytes = read_bytes
        self._fetcher = Fetcher(self, self._decode, self._take)
        self._images: OrderedDict[_Wanted, QImage] = OrderedDict()
        self._bytes = 0
        self._last_used: dict[_Wanted, float] = {}
        self._whole_at: dict[str, int] = {}  # by key, the least side that has all of a picture
        self._waits = False
        self.broken: set[str] = set()

    def image(self, key: str, longer_side: float) -> QImage | None:
        """Return a picture to draw so many pixels long, or until `ready` the nearest there is."""
        side = next((each for each in _SIDES if each >= longer_side), LARGEST)
        wanted = key, min(side, self._whole_at.get(key, LARGEST))
        if wanted not in self._images and key not in self.broken:
            if self._waits:
                return self._keep(wanted, self._decode(wanted))
            self._fetcher.want(wanted)
        if wanted in self._images:
            return self._use(wanted)
        nearest = sorted(_SIDES, key=lambda each: abs(math.log2(each / side)))
        return next(filter(None, (self._images.get((key, each)) for each in nearest)), None)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Decode each picture as it is asked for, or refuse, as an export must."""
        self._waits = True
        self.broken.clear()
        try:
            yield
        finally:
            self._waits = False

    def try_again(self, keys: set[str]) -> None:
        """Forget that these were broken, now that they may have been mended."""
        if keys & self.broken:
            self.broken -= keys
            self.ready.emit()

    def close(self) -> None:
        self._fetcher.close()

    def _decode(self, wanted: _Wanted) -> Pixels:
        key, side = wanted
        return pixels_of(self._read_bytes(key), side)

    def _take(self, done: dict[_Wanted, Pixels | Refusal]) -> None:
        for wanted, result in done.items():
            if isinstance(result, Pixels):
                self._keep(wanted, result)
            elif wanted[0] not in self.broken:
                self.broken.add(wanted[0])
                self.failed.emit(str(result))
        self.ready.emit()

    def _keep(self, wanted: _Wanted, pixels: Pixels) -> QImage:
        """Keep a picture in memory, in place of those that were used longest ago."""
        key, side = wanted
        if pixels.is_whole:
            side = next(each for each in _SIDES if each >= max(pixels.width, pixels.height))
            self._whole_at[key] = side
        if (key, side) not in self._images:
            self._images[key, side] = image_of(pixels)
            self._bytes += len(pixels.rgba)
        image = self._use((key, side))
        while self._bytes > _BYTES_KEPT:
            oldest = next(iter(self._images))
            if time.monotonic() - self._last_used[oldest] < _IN_USE:
                break
            del self._last_used[oldest]
            self._bytes -= self._images.pop(oldest).sizeInBytes()
        return image

    def _use(self, wanted: _Wanted) -> QImage:
        self._images.move_to_end(wanted)
        self._last_used[wanted] = time.monotonic()
        return self._images[wanted]
