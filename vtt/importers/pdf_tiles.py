"""Finds the pictures on a page that are only strips or tiles of a larger one."""

from collections.abc import Callable, Iterator

import numpy as np

from vtt.geometry.rasters import Floats, Mask

_WIDEST_SEAM = 0.6  # points; or else a pixel and a half
_MOST_OVERLAP = 24  # pixels
_LEAST_FILLED = 0.9  # of the box around all the tiles of a picture


def tiles_together(boxes: Floats, pixels: Floats) -> list[list[int]]:
    """Return the rows that make up each picture.

    A row of `boxes` is a tile's left, top, right and bottom, and one of `pixels` its width and
    height. Tiles belong together if they are equally fine and meet edge to edge.
    """
    sizes = boxes[:, 2:] - boxes[:, :2]
    fineness = pixels / sizes

    def shared_with(tile: int) -> Floats:
        """Return how far each tile overlaps this one, across and down."""
        ends = np.minimum(boxes[:, 2:], boxes[tile, 2:])
        return np.asarray(ends - np.maximum(boxes[:, :2], boxes[tile, :2]))

    def touching(tile: int) -> Mask:
        shared = shared_with(tile)
        smaller = np.minimum(sizes, sizes[tile])
        seam = np.maximum(_WIDEST_SEAM, 1.5 / fineness[tile])
        overlap = np.minimum(smaller / 4, _MOST_OVERLAP / fineness[tile])
        meets = (shared >= -seam) & (shared <= overlap)
        alongside = shared > smaller / 4
        # A tile's size may have been rounded by a pixel.
        slack = 0.03 * fineness[tile] + 1 / smaller
        as_fine = (abs(fineness - fineness[tile]) <= slack).all(axis=1)
        return np.asarray(as_fine & (meets & alongside[:, ::-1]).any(axis=1))

    def sharing_a_side(tile: int) -> Mask:
        whole = shared_with(tile) >= 0.98 * np.maximum(sizes, sizes[tile])
        return np.asarray(touching(tile) & whole.any(axis=1))

    def fills_its_box(tiles: list[int]) -> bool:
        around = boxes[tiles, 2:].max(axis=0) - boxes[tiles, :2].min(axis=0)
        return bool(sizes[tiles].prod(axis=1).sum() >= _LEAST_FILLED * around.prod())

    pictures: list[list[int]] = []
    for tiles in _connected(list(range(len(boxes))), touching):
        pictures += [tiles] if fills_its_box(tiles) else _connected(tiles, sharing_a_side)
    return pictures


def _connected(tiles: list[int], neighbours: Callable[[int], Mask]) -> Iterator[list[int]]:
    """Yield the groups of these tiles in which each can be reached from any other."""
    left = set(tiles)
    for first in tiles:
        if first not in left:
            continue
        left.remove(first)
        group = [first]
        for tile in group:
            found = left.intersection(np.flatnonzero(neighbours(tile)).tolist())
            left -= found
            group += found
        yield sorted(group)
