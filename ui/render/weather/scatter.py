"""Puts particles on a sheet, and takes them off again, touching no other pixel.

Asking Qt to draw each of a thousand would take several times as long.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ui.render.weather.particles import Flock
from ui.render.weather.sheet import Pixels, Sheet
from vtt.geometry.rasters import Levels

_RED_AND_BLUE = np.uint32(0xFF00FF)
_GREEN = np.uint32(0xFF00)
_SOLID = np.uint32(0xFF000000)


class Scatter:
    """The particles that are on one sheet, with the pixels that they cover."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._covered: list[tuple[NDArray[np.intp], Pixels]] = []

    def lift(self) -> None:
        """Leave the sheet as it was without them."""
        while self._covered:
            places, pixels = self._covered.pop()
            self._sheet.flat[places] = pixels

    def put(self, flocks: Iterable[Flock], shown: Levels) -> None:
        """Draw particles, each pixel as far as it is `shown`, which is laid out as the sheet is."""
        sheet = self._sheet
        corner = sheet.margin * (sheet.stride + 1)
        for flock in flocks:
            sprite = flock.sprite
            middles = flock.y.astype(np.intp) * sheet.stride + flock.x.astype(np.intp) + corner
            kept = shown.take(middles).nonzero()[0]
            if not len(kept):
                continue
            places = middles[kept, None] + (sprite.down * sheet.stride + sprite.across)
            opacity = (256 * flock.opacity[kept, None]).astype(np.uint32) * sprite.opacity
            opacity *= shown.take(places)
            opacity >>= 16
            under = sheet.flat.take(places)
            self._covered.append((places, under))
            sheet.flat[places] = _blended(under, sprite.color, opacity)


def _blended(under: Pixels, over: Pixels, opacity: Pixels) -> Pixels:
    """Return one colour over another, with red and blue worked out in one number."""
    rest = 256 - opacity
    red_and_blue = (under & _RED_AND_BLUE) * rest
    red_and_blue += (over & _RED_AND_BLUE) * opacity
    red_and_blue &= _RED_AND_BLUE << 8
    green = (under & _GREEN) * rest
    green += (over & _GREEN) * opacity
    green &= _GREEN << 8
    green |= red_and_blue
    green >>= 8
    green |= _SOLID
    return green
