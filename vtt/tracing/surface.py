"""A scene's picture at the scale that tracing works at, and the profiles that are read from it.

Places are complex numbers in cells, and a heading is such a number of length 1.
"""

import copy
import math

import numpy as np
from numpy.typing import NDArray

from rules.errors import Refusal
from vtt.geometry.rasters import Levels, Mask
from vtt.media.pictures import Watch, reason_for, stretched, unwatched, vips, watched
from vtt.sight.nearby import Points

Profiles = NDArray[np.float32]  # for each place, a row for each of `ACROSS`, of five measures

_POINTS_TO_A_CELL = 32
_MOST_POINTS = 36_000_000  # of four bytes each; a larger map is read more coarsely
_MARGIN = 1.0  # cells of mirrored picture, in which a wall along the edge has its other half
_ONE_SIDE = np.array([1, 2, 3, 4, 5.5, 7.5, 10, 14]) / _POINTS_TO_A_CELL
ACROSS = np.concatenate([-_ONE_SIDE[::-1], [0], _ONE_SIDE])  # cells to the side of a place
_ALONG = np.linspace(-0.22, 0.22, 8)
# For each of `_ALONG`, the matrix that turns and moves a row of points across a wall into place.
_PATCH = np.array([np.broadcast_arrays(along, ACROSS, 1) for along in _ALONG], np.float32)
_AT_ONCE = 512  # profiles, so that their points stay in the processor's cache


class Surface:
    """A picture as points of red, green, blue and roughness, a fixed number to a cell."""

    def __init__(
        self, picture: bytes, width: float, height: float, watch: Watch = unwatched
    ) -> None:
        """Decode a stored picture that spans so many cells."""
        self.width = width
        self.height = height
        padded = (width + 2 * _MARGIN) * (height + 2 * _MARGIN)
        scale = min(_POINTS_TO_A_CELL, math.sqrt(_MOST_POINTS / padded))
        columns = max(2, round(width * scale))
        rows = max(2, round(height * scale))
        self._scale = columns / width, rows / height
        self._margin = math.ceil(_MARGIN * scale)
        try:
            self._points = _read_points(picture, columns, rows, self._margin, watch)
        except vips().Error as error:
            raise Refusal(f"Nothing can be traced: {reason_for(error)}.") from None

    def in_units_of(self, cells: float) -> "Surface":
        """Return the same picture as if its cells were that many times as large."""
        scaled = copy.copy(self)
        scaled.width = self.width / cells
        scaled.height = self.height / cells
        scaled._scale = self._scale[0] * cells, self._scale[1] * cells
        return scaled

    def holds(self, places: Points, margin: float = 0.1) -> Mask:
        """Return which places are on the picture, or within a margin of it."""
        across = np.abs(places.real - self.width / 2) <= self.width / 2 + margin
        return across & (np.abs(places.imag - self.height / 2) <= self.height / 2 + margin)

    def at(self, places: Points) -> Levels:
        """Return the four levels of the point at each place, in a new last axis."""
        across, down = self._scale
        return self._levels(places.real * across + self._margin, places.imag * down + self._margin)

    def profiles(self, places: Points, headings: Points) -> Profiles:
        """Return what lies across a short line through each place, averaged along that line.

        The measures are the four levels, and how much the green changes along the line.
        """
        found = np.empty((len(places), len(ACROSS), 5), np.float32)
        across, down = self._scale
        x = [headings.real * across, headings.imag * -across, places.real * across + self._margin]
        y = [headings.imag * down, headings.real * down, places.imag * down + self._margin]
        moves = np.array([x, y], np.float32).transpose(0, 2, 1)
        for first in range(0, len(places), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            columns, rows = moves[:, None, part] @ _PATCH
            levels = self._levels(columns, rows).astype(np.int16)
            green = levels[..., 1].copy()
            found[part, :, :4] = levels.sum(axis=0, dtype=np.int16)
            found[part, :, 4] = np.abs(green[1:] - green[:-1]).sum(axis=0, dtype=np.int16)
        found /= len(_ALONG)
        return found

    def _levels(self, columns: NDArray[np.floating], rows: NDArray[np.floating]) -> Levels:
        indices = rows.astype(np.int32)
        indices *= self._points.shape[1]
        indices += columns.astype(np.int32)
        return self._points.take(indices, mode="clip")[..., None].view(np.uint8)


def _read_points(
    picture: bytes, columns: int, rows: int, margin: int, watch: Watch
) -> NDArray[np.uint32]:
    """Return a picture at that size with a mirrored margin, each point's four levels as one."""
    small = stretched(picture, columns, rows)
    with watched(small, watch):
        rgb = small.write_to_memory()
    colours = vips().Image.new_from_memory(rgb, columns, rows, 3, "uchar")
    colours = colours.embed(
        margin, margin, columns + 2 * margin, rows + 2 * margin, extend="mirror"
    )
    roughness = colours[1].sobel()
    levels = colours.bandjoin(roughness).write_to_memory()
    return np.frombuffer(levels, np.uint32).reshape(colours.height, colours.width)
