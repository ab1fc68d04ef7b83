"""Finds the walls that are near each of many points, without trying every pair."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.rasters import Floats, counted
from vtt.sight.outline import Indices

Points = NDArray[np.complex128]  # x + iy
_SAMPLE_SPACING = 5  # times the reach
_AT_ONCE = 4096  # points
# These two bound the work on absurd files: walls miles long, or thousands in one spot.
_MOST_SAMPLES = 2_000_000
_MOST_IN_A_SQUARE = 512


def starts_and_ends(walls: Floats) -> tuple[Points, Points]:
    """Return the two ends of each row of x1, y1, x2, y2."""
    return walls[:, 0] + 1j * walls[:, 1], walls[:, 2] + 1j * walls[:, 3]


def nearest_on(starts: Points, ends: Points, points: Points) -> Points:
    """Return the point of each wall that is nearest to its own one of the points."""
    along = ends - starts
    share = ((points - starts) * along.conj()).real / (np.abs(along) ** 2 + 1e-300)
    return np.where(share >= 1, ends, starts + np.maximum(share, 0) * along)


def near_pairs(
    points: Points, starts: Points, ends: Points, reach: float
) -> Iterator[tuple[Indices, Indices]]:
    """Yield, in batches, pairs of a point and a wall that include all those within reach.

    All the pairs of one point are in one batch.
    Samples along each wall are sorted into squares, and a point looks in the four nearest to it.
    """
    lengths = np.abs(ends - starts)
    spacing = max(_SAMPLE_SPACING * reach, lengths.sum() / _MOST_SAMPLES)
    side = spacing + 2 * reach
    counts = (lengths // spacing).astype(np.intp) + 1
    wall, number = counted(counts)
    samples = starts[wall] + (ends - starts)[wall] * ((number + 0.5) / counts[wall])
    squares = _square_of(samples / side)
    order = np.argsort(squares)
    squares = squares[order]
    wall = wall[order]
    for first in range(0, len(points), _AT_ONCE):
        top_left = _square_of(points[first : first + _AT_ONCE] / side - (0.5 + 0.5j))
        # A square's number is followed by that of the one below it, so each range is two squares.
        tops = np.concatenate([top_left, top_left + (1 << 32)])
        low = np.searchsorted(squares, tops)
        high = np.searchsorted(squares, tops + 2)
        place, number = counted(np.minimum(high - low, 2 * _MOST_IN_A_SQUARE))
        yield first + place % len(top_left), wall[low[place] + number]


def _square_of(points: Points) -> Indices:
    """Return a number for the unit square that each point is in."""
    columns = np.floor(points.real).astype(np.intp)
    rows = np.floor(points.imag).astype(np.intp)
    return (columns << 32) + rows
