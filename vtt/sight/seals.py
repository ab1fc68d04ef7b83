"""Seals: short lines across the hairline gaps between walls, which stop what those walls stop.

Map makers leave such gaps unawares, and each would show a streak of the room behind it. Seals are
worked out from the walls and never saved, so they follow every edit and every door.
"""

from dataclasses import dataclass

import numpy as np

from vtt.geometry.rasters import Floats, Mask, counted
from vtt.sight.nearby import Points, near_pairs, nearest_on, starts_and_ends
from vtt.sight.outline import Indices

HAIRLINE = 0.0999  # cells; an opening a tenth of a cell wide may be meant, as an arrow slit
_TOUCHING = 1e-9  # cells
# These two bound the work on absurd files, with thousands of walls in one spot.
_MOST_AT_A_CORNER = 32
_MOST_SEALS = 200_000


@dataclass(frozen=True)
class Seals:
    """The seals of a scene, as arrays with a row for each."""

    ends: Floats  # x1, y1, x2, y2
    joined: Indices  # the places of the two walls that it joins

    def between(self, chosen: Mask) -> Floats:
        """Return the ends of those that join two of the chosen walls."""
        return self.among(chosen).ends

    def among(self, chosen: Mask) -> "Seals":
        """Return those that join two of the chosen walls."""
        kept = chosen[self.joined].all(axis=1)
        return Seals(self.ends[kept], self.joined[kept])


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
        """Return pairs of a place in `corners` and an index into the sorted wall ends."""
        place, number = counted(np.minimum(self._counts[corners], _MOST_AT_A_CORNER))
        return place, self._first[corners][place] + number


def find_seals(walls: Floats, solid: Mask, cell: float) -> Seals:
    """Return the seals among the solid walls, each from a corner to the wall that it just misses.

    A gap is sealed only where it is narrowest. Where a wall leads from either side towards the
    other, that wall has a narrower gap or none, which spares the short steps of a traced curve.
    """
    all_starts, all_ends = starts_and_ends(walls)
    places = np.flatnonzero(solid & (np.abs(all_ends - all_starts) > _TOUCHING * cell))
    found_ends = [np.empty((0, 4))]
    found_joined = [np.empty((0, 2), np.intp)]
    if not len(places):
        return Seals(found_ends[0], found_joined[0])
    starts = all_starts[places]
    ends = all_ends[places]
    corners = _Corners(starts, ends)
    for corner, wall in near_pairs(corners.points, starts, ends, HAIRLINE * cell):
        # Keep each pair of a corner and a wall that are a hairline apart, once.
        nearest = nearest_on(starts[wall], ends[wall], corners.points[corner])
        width = np.abs(nearest - corners.points[corner])
        gaps = np.flatnonzero((width > _TOUCHING * cell) & (width < HAIRLINE * cell))
        _, once = np.unique(corner[gaps] * len(places) + wall[gaps], return_index=True)
        gaps = gaps[once]
        corner = corner[gaps]
        wall = wall[gaps]
        nearest = nearest[gaps]

        # Drop the gaps that are narrower somewhere else.
        across = nearest - corners.points[corner]
        is_at_start = nearest == starts[wall]
        is_at_corner = is_at_start | (nearest == ends[wall])
        other_corner = np.where(is_at_start, corners.at_start[wall], corners.at_end[wall])
        narrows = corners.has_wall_towards(corner, across)
        narrows |= is_at_corner & corners.has_wall_towards(other_corner, -across)
        narrowest = np.flatnonzero(~narrows)

        # A gap gets a seal for each wall that ends at its corner.
        place, own_wall = corners.walls_at(corner[narrowest])
        sealed = narrowest[place]
        first = corners.points[corner[sealed]]
        last = nearest[sealed]
        found_ends.append(np.column_stack([first.real, first.imag, last.real, last.imag]))
        found_joined.append(places[np.column_stack([own_wall, wall[sealed]])])
        if sum(map(len, found_ends)) > _MOST_SEALS:
            break
    return Seals(np.concatenate(found_ends), np.concatenate(found_joined))
