"""Array types and filters for rasters, which lie over a scene in square tiles.

Each filter returns a raster that is `by` points smaller on every side.
"""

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
    """Return the highest level within `by` points of each point."""
    return _pick_in_squares(levels, by, np.maximum)


def shrunk(levels: Levels, by: int) -> Levels:
    """Return the lowest level within `by` points of each point."""
    return _pick_in_squares(levels, by, np.minimum)


def blurred(levels: Levels, by: int) -> Levels:
    """Return the mean level within `by` points of each point, summed one axis at a time.

    `by` is at most 7, or the sums would overflow.
    """
    size = 2 * by + 1
    wide = levels.astype(np.uint16)
    for _ in range(2):
        length = len(wide) - 2 * by
        total = wide[:length] + wide[1 : length + 1]
        for shift in range(2, size):
            total += wide[shift : shift + length]
        wide = total.T
    return (wide // np.uint16(size * size)).astype(np.uint8)


def _pick_in_squares(levels: Levels, by: int, pick: np.ufunc) -> Levels:
    """Return the maximum or minimum of the square around each point.

    Along each axis in turn, the raster is combined with a shifted copy of itself. Each pass doubles
    the width that is covered. It is laid out flat, which numpy runs through quickest, and what
    wraps from one row to the next is cut off at the end.
    """
    rows, columns = levels.shape
    flat = levels.ravel()
    for stride in (columns, 1):
        covered = 1
        while covered < 2 * by + 1:
            shift = min(covered, 2 * by + 1 - covered)
            flat = pick(flat[shift * stride :], flat[: -shift * stride])
            covered += shift
    shape = max(0, rows - 2 * by), max(0, columns - 2 * by)
    return np.ndarray(shape, flat.dtype, flat, strides=(columns * flat.itemsize, flat.itemsize))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Return each value once, in order. `np.unique` would import masked arrays, which is slow."""
    ordered = np.sort(values, axis=None)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def box_of(mask: Mask) -> Box | None:
    """Return the box around the points that are set. Bytes are searched quicker than arrays."""
    flat = mask.tobytes()
    first = flat.find(1)
    if first < 0:
        return None
    top = first // mask.shape[1]
    bottom = flat.rfind(1) // mask.shape[1] + 1
    columns = np.bitwise_or.reduce(mask[top:bottom].view(np.uint8), axis=0).tobytes()
    return columns.find(1), top, columns.rfind(1) + 1, bottom


def counted(counts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Expand counts into an entry for each thing counted: whose it is, and its number there.

    Counts of 2 and 3 give the owners 0 0 1 1 1 and the numbers 0 1 0 1 2. This is a nested loop,
    done as arrays.
    """
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def by_tile(points: Floats, step: int) -> Iterator[tuple[Tile, Any, Any, Any]]:
    """Yield each tile that has some of the points, with their indices, rows and columns."""
    if not len(points):
        return
    tiles, within = np.divmod((points // step).astype(np.intp), TILE)
    keys = (tiles[:, 1] << 20) + tiles[:, 0]
    order = np.argsort(keys)
    group_starts = np.flatnonzero(np.diff(keys[order])) + 1
    for chosen in np.split(order, group_starts):
        across, down = tiles[chosen[0]].tolist()
        yield (across, down), chosen, within[chosen, 1], within[chosen, 0]
