"""What is seen, laid on the fog's raster as runs along its rows.

Uniting runs costs the same however large an area they cover.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import TILE, Floats, Levels, Tile, counted
from vtt.sight.outline import SightOutline

Runs = NDArray[np.intp]  # rows of: row, first column, column after the last; by ascending row


@dataclass(frozen=True)
class Raster:
    """The lattice of points over a scene, `step` pixels apart.

    A tile is worked on with a border around it, so that it needs no neighbour.
    """

    step: int
    rows: int
    columns: int
    border: int

    @property
    def size(self) -> int:
        """The side of a tile with its border."""
        return TILE + 2 * self.border

    @cached_property
    def whole(self) -> bytes:
        """The part (see `SeenArea.parts`) that fills a tile and its border."""
        starts = np.arange(self.size, dtype=np.int32) * self.size
        return np.stack([starts, starts + self.size], axis=1).tobytes()

    @cached_property
    def inner(self) -> tuple[slice, slice]:
        """Where a tile lies within its border."""
        inner = slice(self.border, self.border + TILE)
        return inner, inner

    def corner(self, tile: Tile) -> tuple[int, int]:
        """Return the column and row at which a tile's border starts."""
        return tile[0] * TILE - self.border, tile[1] * TILE - self.border

    def centres(self, tile: Tile) -> tuple[Floats, Floats]:
        """Return the x of each column and the y of each row of a tile and its border."""
        left, top = self.corner(tile)
        places = np.arange(self.size) + 0.5
        return (left + places) * self.step, (top + places) * self.step


@dataclass(frozen=True, eq=False)
class SeenArea:
    """What is in line of sight of a point and within a radius, on a scene's raster."""

    origin: Point
    find_outline: Callable[[], SightOutline]  # called late, so that many are found together
    radius: float
    raster: Raster
    wider: SeenArea | None = None  # one with the same outline, from whose runs these are cut

    @cached_property
    def outline(self) -> SightOutline:
        return self.find_outline()

    def within(self, radius: float) -> SeenArea:
        """Return the part of it that is within a smaller radius."""
        return SeenArea(self.origin, self.find_outline, radius, self.raster, self)

    @cached_property
    def runs(self) -> Runs:
        """The runs of points whose centres are inside."""
        runs = self._cut_from(self.wider.runs) if self.wider else self._traced()
        return runs.compress(runs[2] > runs[1], axis=1)

    def _cut_from(self, wider: Runs) -> Runs:
        """Return a wider area's runs, with their ends pulled in to the circle."""
        runs = wider.copy()
        left, right = np.ceil(self._chords(wider[0])).astype(np.intp)
        np.maximum(runs[1], left, out=runs[1])
        np.minimum(runs[2], right, out=runs[2])
        return runs

    def _chords(self, rows: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """Return where each row enters the circle and where it leaves, in columns."""
        step = self.raster.step
        centre_x, centre_y = (each / step - 0.5 for each in self.outline.origin)
        half_chord = np.sqrt(np.maximum(0, (self.radius / step) ** 2 - (rows - centre_y) ** 2))
        return centre_x - half_chord, centre_x + half_chord

    def _traced(self) -> Runs:
        """Return the runs of the outline, of which some may be empty.

        Each edge of the outline is crossed with each row that it spans, and the crossings are
        pulled in to the circle. Sorted along a row, they are in turn the start and the end of a
        run.
        """
        step = self.raster.step
        border = self.raster.border
        x, y = (self.outline.corners / step - 0.5).T
        centre_y = self.outline.origin[1] / step - 0.5
        radius = self.radius / step
        top = max(centre_y - radius, -border)
        tiles_down = math.ceil(self.raster.rows / TILE)
        bottom = min(centre_y + radius, tiles_down * TILE + border)
        next_corner = np.arange(1, len(x) + 1) % len(x)
        corner_rows = np.ceil(np.minimum(np.maximum(y, top), max(top, bottom))).astype(np.intp)
        start, row = counted(np.abs(corner_rows[next_corner] - corner_rows))
        row += np.minimum(corner_rows, corner_rows[next_corner])[start]
        end = next_corner[start]
        crossing = x[start] + (row - y[start]) * (x[end] - x[start]) / (y[end] - y[start])
        left, right = self._chords(row)
        column = np.ceil(np.minimum(np.maximum(crossing, left), right)).astype(np.intp)
        order = ((row << 32) + column).argsort(kind="stable")  # quick on sorted stretches
        column = column[order]
        return np.array([row[order[::2]], column[::2], column[1::2]])

    @cached_property
    def tiles_in_reach(self) -> frozenset[Tile]:
        """The tiles that it might have a part on, for all that its radius says."""
        raster = self.raster
        reach = self.radius / raster.step + 2
        x, y = (each / raster.step for each in self.origin)
        across = _tiles_over(int(x - reach), int(x + reach), raster.columns, raster.border)
        down = _tiles_over(int(y - reach), int(y + reach), raster.rows, raster.border)
        return frozenset(product(across, down))

    @cached_property
    def parts(self) -> dict[Tile, bytes]:
        """Its runs in each tile and that tile's border, as starts and ends along the flat tile.

        As bytes they are keys, so a tile that a door leaves as it was is not worked out again.
        """
        raster = self.raster
        rows, starts, ends = self.runs
        if not len(rows):
            return {}
        size = raster.size
        border = raster.border
        tiles_down = _tiles_over(int(rows[0]), int(rows[-1]) + 1, raster.rows, border)
        tiles_across = _tiles_over(int(starts.min()), int(ends.max()), raster.columns, border)
        # The runs are clipped to every column of tiles at once, and those that are left are listed
        # by column and then by row. So each tile's are one stretch of the list.
        lefts = np.array(tiles_across, np.intp)[:, None] * TILE - border
        clipped = np.minimum(np.maximum(self.runs[1:, None] - lefts, 0), size)
        filled = (clipped[1] > clipped[0]).ravel().nonzero()[0]
        flat_runs = (clipped + rows * size).reshape(2, -1).take(filled, axis=1).T
        flat_runs = flat_runs.astype(np.int32, order="C")
        tops = np.array(tiles_down, np.intp) * TILE - border
        in_column = rows.searchsorted(tops[:, None] + (0, size))
        column_starts = np.arange(len(tiles_across))[:, None, None] * len(rows)
        stretches = filled.searchsorted(column_starts + in_column).tolist()
        return {
            (across, down): (flat_runs[first:last] - (down * TILE - border) * size).tobytes()
            for across, column in zip(tiles_across, stretches, strict=True)
            for down, (first, last) in zip(tiles_down, column, strict=True)
            if first < last
        }


def _tiles_over(start: int, end: int, length: int, border: int) -> range:
    """Return the tiles along one axis that, with their borders, meet a range of points."""
    return range(max(0, (start - border) // TILE), min(length - 1, end - 1 + border) // TILE + 1)


def box_of_part(part: bytes, raster: Raster) -> tuple[slice, slice]:
    """Return the rows and columns that a part of an area lies in, on its tile with the border."""
    flat = np.frombuffer(part, np.int32)
    rows = flat[::2] // raster.size
    row_starts = rows * raster.size
    left = int((flat[::2] - row_starts).min())
    right = int((flat[1::2] - row_starts).max())
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(left, right)


def painted(parts: Iterable[bytes], raster: Raster, level: int = 255) -> Levels:
    """Return a tile and its border: `level` where any of these parts of areas is, and else 0."""
    # With starts and ends each sorted, a point is outside between an end and the next start.
    runs = np.frombuffer(b"".join(parts), np.int32)
    bounds = np.empty(len(runs) + 2, np.intp)
    bounds[0] = 0
    bounds[-1] = raster.size**2
    starts, ends = np.sort(runs[::2]), np.sort(runs[1::2])
    np.minimum(ends[:-1], starts[1:], out=ends[:-1])
    bounds[1:-1:2] = starts
    bounds[2:-1:2] = ends
    values = np.zeros(len(bounds) - 1, np.uint8)
    values[1::2] = level
    return values.repeat(bounds[1:] - bounds[:-1]).reshape(raster.size, raster.size)
