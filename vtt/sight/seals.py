"""Seals: short lines across the hairline gaps between walls, which stop what those walls stop.

Map makers leave such gaps unawares, and each would show a streak of the room behind it. Seals are
worked out from the walls and never saved, so they follow every edit and every door.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vtt.masks import Floats, Mask, counted
from vtt.sight.outline import Indices

Points = NDArray[np.complex128]  # x + iy
HAIRLINE = 0.0999  # cells; an opening a tenth of a cell wide may be meant, as an arrow slit
_TOUCHING = 1e-9  # cells
_SAMPLE_SPACING = 0.5  # cells
_AT_ONCE = 4096  # corners
# These two bound the work on absurd files: walls miles long, or thousands in one spot.
_MOST_SAMPLES = 2_000_000
_MOST_IN_A_SQUARE = 256


@dataclass(frozen=True)
class Seals:
    """Each array has a row for each seal."""

    ends: Floats  # x1, y1, x2, y2
    joined: Indices  # the places of the two walls that it joins

    def between(self, chosen: Mask) -> Floats:
        """Return the ends of those that join two of the chosen walls."""
        return self.ends[chosen[self.joined].all(axis=1)]


class _Corners:
    """The distinct points at which walls end, and the walls that end at each."""

    def __init__(self, starts: Points, ends: Points) -> None:
        wall_ends = np.concatenate([starts, ends])
        self.points, corner_of_end, self._counts = np.unique(
            wall_ends, return_inverse=True, return_counts=True
        )
        self.at_start = corner_of_end[: len(starts)]
        self.at_end = corner_of_end[len(starts) :]
        order = np.argsort(corner_of_end)
        self._walls = order % len(starts)
        self._headings = np.concatenate([ends - starts, starts - ends])[order]
        self._first = np.cumsum(self._counts) - self._counts

    def walls_at(self, corners: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a place in `corners` and a wall that ends there."""
        place, entry = self._entries(corners)
        return place, self._walls[entry]

    def has_wall_towards(self, corners: Indices, directions: Points) -> Mask:
        """Return whether a wall leaves each corner at less than a right angle to its direction."""
        place, entry = self._entries(corners)
        angles = np.abs(np.angle(self._headings[entry] / directions[place]))
        found = np.zeros(len(corners), bool)
        found[place[angles < np.pi / 2 - 1e-6]] = True
        return found

    def _entries(self, corners: Indices) -> tuple[Indices, Indices]:
        place, number = counted(np.minimum(self._counts[corners], _MOST_IN_A_SQUARE))
        return place, self._first[corners][place] + number


def find_seals(walls: Floats, solid: Mask, cell: float) -> Seals:
    """Return the seals among the solid walls, each from a corner to the wall that it just misses.

    A gap is sealed only where it is narrowest. Where a wall leads from either side towards the
    other, that wall has a narrower gap or none, which spares the short steps of a traced curve.
    """
    all_starts = walls[:, 0] + 1j * walls[:, 1]
    all_ends = walls[:, 2] + 1j * walls[:, 3]
    places = np.flatnonzero(solid & (np.abs(all_ends - all_starts) > _TOUCHING * cell))
    found_ends = [np.empty((0, 4))]
    found_joined = [np.empty((0, 2), np.intp)]
    if not len(places):
        return Seals(found_ends[0], found_joined[0])
    starts = all_starts[places]
    ends = all_ends[places]
    corners = _Corners(starts, ends)
    for corner, wall in _neighbours(corners.points, starts, ends, cell):
        along = ends[wall] - starts[wall]
        share = np.clip(((corners.points[corner] - starts[wall]) / along).real, 0, 1)
        nearest = np.where(share == 1, ends[wall], starts[wall] + share * along)
        width = np.abs(nearest - corners.points[corner])
        gaps = np.flatnonzero((width > _TOUCHING * cell) & (width < HAIRLINE * cell))
        _, once = np.unique(corner[gaps] * len(places) + wall[gaps], return_index=True)
        gaps = gaps[once]
        corner = corner[gaps]
        wall = wall[gaps]
        share = share[gaps]
        nearest = nearest[gaps]

        across = nearest - corners.points[corner]
        other_corner = np.where(share == 0, corners.at_start[wall], corners.at_end[wall])
        is_at_corner = (share == 0) | (share == 1)
        narrows = corners.has_wall_towards(corner, across)
        narrows |= is_at_corner & corners.has_wall_towards(other_corner, -across)
        narrowest = np.flatnonzero(~narrows)

        place, own_wall = corners.walls_at(corner[narrowest])
        sealed = narrowest[place]
        first = corners.points[corner[sealed]]
        last = nearest[sealed]
        found_ends.append(np.column_stack([first.real, first.imag, last.real, last.imag]))
        found_joined.append(places[np.column_stack([own_wall, wall[sealed]])])
    return Seals(np.concatenate(found_ends), np.concatenate(found_joined))


def _neighbours(
    points: Points, starts: Points, ends: Points, cell: float
) -> Iterator[tuple[Indices, Indices]]:
    """Yield, in batches, pairs of a point and a wall that include all within a hairline.

    Samples along each wall are sorted into squares, and a point looks in the four nearest to it.
    """
    lengths = np.abs(ends - starts)
    spacing = max(_SAMPLE_SPACING * cell, lengths.sum() / _MOST_SAMPLES)
    side = spacing + 2 * HAIRLINE * cell
    counts = np.ceil(lengths / spacing).astype(np.intp)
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
