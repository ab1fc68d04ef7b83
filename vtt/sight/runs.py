"""Outlines on the fog's raster, as runs along its rows. Runs unite at no cost for their size."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.rasters import TILE, Floats, Levels, Tile, counted
from vtt.sight.outline import SightOutline

Runs = NDArray[np.intp]  # rows of: row, first column, column after the last; by ascending row


@dataclass(frozen=True)
class Raster:
    """A scene's points. A tile is worked on with a border, so that it needs no neighbour."""

    step: int
    rows: int
    columns: int
    border: int

    @property
    def size(self) -> int:
        return TILE + 2 * self.border

    @cached_property
    def whole(self) -> bytes:
        """The part that fills a tile."""
        starts = np.arange(self.size, dtype=np.int32) * self.size
        return np.stack([starts, starts + self.size], axis=1).tobytes()

    def corner(self, tile: Tile) -> tuple[int, int]:
        """The column and row at which its border starts."""
        return tile[0] * TILE - self.border, tile[1] * TILE - self.border

    def centres(self, tile: Tile) -> tuple[Floats, Floats]:
        left, top = self.corner(tile)
        places = np.arange(self.size) + 0.5
        return (left + places) * self.step, (top + places) * self.step


@dataclass(frozen=True, eq=False)
class SeenArea:
    outline: SightOutline
    radius: float
    raster: Raster

    @cached_property
    def runs(self) -> Runs:
        """The points whose centres are inside."""
        step = self.raster.step
        border = self.raster.border
        x, y = (self.outline.corners / step - 0.5).T
        centre_x, centre_y = (each / step - 0.5 for each in self.outline.origin)
        radius = self.radius / step
        top = max(centre_y - radius, -border)
        bottom = min(centre_y + radius, -(-self.raster.rows // TILE) * TILE + border)
        after = np.arange(1, len(x) + 1) % len(x)
        marks = np.ceil(np.minimum(np.maximum(y, top), max(top, bottom))).astype(np.intp)
        edge, row = counted(np.abs(marks[after] - marks))
        row += np.minimum(marks, marks[after])[edge]
        to = after[edge]
        at = x[edge] + (row - y[edge]) * (x[to] - x[edge]) / (y[to] - y[edge])
        half = np.sqrt(np.maximum(0, radius**2 - (row - centre_y) ** 2))
        at = np.ceil(np.minimum(np.maximum(at, centre_x - half), centre_x + half)).astype(np.intp)
        order = np.argsort((row << 32) + at)
        runs = np.array([row[order[::2]], at[order[::2]], at[order[1::2]]])
        return runs[:, runs[2] > runs[1]]

    @cached_property
    def parts(self) -> dict[Tile, bytes]:
        """Its runs in each tile and that tile's border, as starts and ends along the flat tile.

        As bytes they are keys, so a tile that a door leaves as it was is not worked out again.
        """
        raster = self.raster
        found = {}
        rows, starts, ends = self.runs
        size = raster.size
        border = raster.border
        for down in _tiles_over(rows[0], rows[-1] + 1, raster.rows, border) if len(rows) else ():
            first, last = np.searchsorted(rows, (down * TILE - border, (down + 1) * TILE + border))
            if first == last:
                continue
            band = self.runs[1:, first:last].T
            along = (rows[first:last] - down * TILE + border) * size
            acrosses = _tiles_over(
                starts[first:last].min(), ends[first:last].max(), raster.columns, border
            )
            lefts = np.array(acrosses, np.intp)[:, None, None] * TILE - border
            flats = (np.minimum(np.maximum(band - lefts, 0), size) + along[:, None]).astype(
                np.int32
            )
            for across, flat, kept in zip(
                acrosses, flats, flats[..., 1] > flats[..., 0], strict=True
            ):
                if part := flat[kept].tobytes():
                    found[across, down] = part
        return found


def _tiles_over(start: int, end: int, length: int, border: int) -> range:
    return range(max(0, (start - border) // TILE), min(length - 1, end - 1 + border) // TILE + 1)


def painted(parts: Iterable[bytes], raster: Raster) -> Levels:
    """255 where any of these parts of areas is, over their tile and its border."""
    # With starts and ends each sorted, a point is outside between an end and the next start.
    flat = np.sort(np.frombuffer(b"".join(parts), np.int32).reshape(-1, 2), axis=0)
    bounds = np.concatenate([[0], flat.ravel(), [raster.size**2]])
    np.minimum(bounds[2:-1:2], bounds[3::2], out=bounds[2:-1:2])
    values = np.zeros(len(bounds) - 1, np.uint8)
    values[1::2] = 255
    return np.repeat(values, bounds[1:] - bounds[:-1]).reshape(raster.size, raster.size)
