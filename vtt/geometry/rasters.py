"""Rasters over a scene, in square tiles. A filter gives one that is `by` smaller on every side."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Levels = NDArray[np.uint8]
Floats = NDArray[np.float64]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Tile = tuple[int, int]  # across, down
TILE = 256


def grown(levels: Levels, by: int) -> Levels:
    return _swept(levels, by, np.maximum)


def shrunk(levels: Levels, by: int) -> Levels:
    return _swept(levels, by, np.minimum)


def blurred(levels: Levels, by: int) -> Levels:
    """`by` is at most 7, or the sums would overflow."""
    size = 2 * by + 1
    wide = levels.astype(np.uint16)
    for _ in range(2):
        length = len(wide) - 2 * by
        total = wide[:length] + wide[1 : length + 1]
        for shift in range(2, size):
            total += wide[shift : shift + length]
        wide = total.T
    return (wide // np.uint16(size * size)).astype(np.uint8)


def _swept(levels: Levels, by: int, pick: np.ufunc) -> Levels:
    for _ in range(2):
        covered = 1
        while covered < 2 * by + 1:
            shift = min(covered, 2 * by + 1 - covered)
            levels = pick(levels[shift:], levels[:-shift])
            covered += shift
        levels = levels.T
    return levels


def counted(counts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For counts 2, 3: whose each of the five is (0 0 1 1 1), and its number (0 1 0 1 2)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def by_tile(points: Floats, step: int) -> Iterator[tuple[Tile, Any, Any, Any]]:
    """Each tile that has some of the points: which they are, and their rows and columns in it."""
    tiles, within = np.divmod((points // step).astype(np.intp), TILE)
    keys = (tiles[:, 1] << 20) + tiles[:, 0]
    order = np.argsort(keys)
    for chosen in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else ():
        across, down = tiles[chosen[0]].tolist()
        yield (across, down), chosen, within[chosen, 1], within[chosen, 0]
