"""Lays pictures over one another, turned, mirrored and faded, to make one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.errors import Cancelled
from vtt.geometry.grid import Point
from vtt.media.pictures import Picture, Watch, read_picture, vips

Rgb = tuple[int, int, int]
WHITE = (255, 255, 255)
_STRIP = 4_000_000  # pixels that are blended at once


@dataclass(frozen=True)
class Piece:
    """Where and how a picture lies on a scene. A negative width or height mirrors it."""

    middle: Point
    width: float
    height: float
    degrees: float = 0  # clockwise, about its middle
    opacity: float = 1
    tint: Rgb = WHITE

    @property
    def extent(self) -> Point:
        """The width and height of the upright box around it."""
        cos = abs(math.cos(math.radians(self.degrees)))
        sin = abs(math.sin(math.radians(self.degrees)))
        width = abs(self.width)
        height = abs(self.height)
        return width * cos + height * sin, width * sin + height * cos

    def meets(self, width: float, height: float) -> bool:
        """Return whether its box reaches into a scene of that size."""
        across, down = self.extent
        x, y = self.middle
        return -across / 2 < x < width + across / 2 and -down / 2 < y < height + down / 2


class Collage:
    """A picture in the making, with `scale` pixels to each of the scene's."""

    def __init__(self, width: float, height: float, scale: float, color: Rgb) -> None:
        self._scale = scale
        rows = max(1, round(height * scale))
        columns = max(1, round(width * scale))
        self._pixels = np.empty((rows, columns, 3), np.uint8)
        self._pixels[:] = color

    def lay(self, source: Any, piece: Piece, watch: Watch) -> None:
        """Lay an image that `with_alpha` gave over all that is there."""
        image, left, top = self._placed(source, piece)
        rows, columns, _ = self._pixels.shape
        first = max(0, left)
        last = min(columns, left + image.width)
        bottom = min(rows, top + image.height)
        if first >= last:
            return
        step = max(1, _STRIP // (last - first))
        for y in range(max(0, top), bottom, step):
            if not watch(y / rows):
                raise Cancelled
            under = self._pixels[y : min(y + step, bottom), first:last]
            strip = image.crop(first - left, y - top, last - first, len(under))
            under[:] = _blended(strip, piece, under).numpy().reshape(under.shape)

    def finish(self, watch: Watch) -> Picture:
        data = _image_of(self._pixels).jpegsave_buffer(Q=95, subsample_mode="off")
        return read_picture(bytes(data), watch)

    def _placed(self, source: Any, piece: Piece) -> tuple[Any, int, int]:
        """Return a piece's pixels, premultiplied, and the place of their top left corner."""
        x, y = (each * self._scale for each in piece.middle)
        quarters, slant = divmod(piece.degrees % 360, 90)
        image = source.fliphor() if piece.width < 0 else source
        image = image.flipver() if piece.height < 0 else image
        image = image.rot(f"d{int(quarters) % 4 * 90}")
        width = abs(piece.width) * self._scale
        height = abs(piece.height) * self._scale
        if quarters % 2:
            width, height = height, width
        # Each edge is rounded by itself, so that neighbours meet without a seam.
        left = _nearest(x - width / 2)
        top = _nearest(y - height / 2)
        columns = max(1, _nearest(x + width / 2) - left)
        rows = max(1, _nearest(y + height / 2) - top)
        if slant and not image.hasalpha():
            image = image.bandjoin(255)
        if image.hasalpha():
            image = image.premultiply()
        if (columns, rows) != (image.width, image.height):
            image = image.resize(columns / image.width, vscale=rows / image.height, kernel="linear")
        if not slant:
            return image, left, top
        image = image.rotate(slant)
        return image, _nearest(x - image.width / 2), _nearest(y - image.height / 2)


def with_alpha(picture: Picture) -> Any:
    """Return a picture as an sRGB image that keeps its alpha, and can be read in any order."""
    image = vips().Image.new_from_buffer(picture.data, "").autorot()
    if image.get_typeof("icc-profile-data"):
        image = image.icc_transform("srgb")
    image = image.colourspace("srgb")
    return image[:4] if image.hasalpha() else image[:3]


def _blended(over: Any, piece: Piece, under: NDArray[np.uint8]) -> Any:
    """Return a strip of a piece, laid over the pixels that are under it."""
    if not over.hasalpha() and piece.opacity == 1 and piece.tint == WHITE:
        return over
    cover = over[3] * (piece.opacity / 255) if over.hasalpha() else piece.opacity
    colour = over[:3] * [piece.opacity * each / 255 for each in piece.tint]
    return (colour + _image_of(under) * (1 - cover) + 0.5).cast("uchar")


def _image_of(pixels: NDArray[np.uint8]) -> Any:
    rows, columns, bands = pixels.shape
    whole = np.ascontiguousarray(pixels)
    return (
        vips()
        .Image.new_from_memory(whole.data, columns, rows, bands, "uchar")
        .copy(interpretation="srgb")
    )


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)
