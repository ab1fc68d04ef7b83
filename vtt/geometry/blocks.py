"""A rectangle of the points of a scene's raster, and masks that cover just that."""

from __future__ import annotations

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from vtt.geometry.rasters import TILE, Box, Floats, Levels, Mask, Tile, grown, shrunk

_Part = tuple[slice, slice]
_HEADER = struct.Struct("<4i")


@dataclass(frozen=True)
class Block:
    """Some rows and columns of a raster that lies in tiles. They may go past the scene's edge."""

    columns: range
    rows: range
    step: int  # pixels to a point

    @classmethod
    def around(cls, box: Box, step: int, margin: int) -> Block:
        """Return the points of a box of the scene, and so many more on each side."""
        left, top = (math.floor(each / step) - margin for each in box[:2])
        right, bottom = (math.ceil(each / step) + margin for each in box[2:])
        return cls(range(left, right), range(top, bottom), step)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def centres(self) -> tuple[Floats, Floats]:
        """The x of each column's middle, and the y of each row's, in the scene's pixels."""
        xs, ys = (np.arange(each.start, each.stop) + 0.5 for each in (self.columns, self.rows))
        return xs * self.step, ys * self.step

    @cached_property
    def parts(self) -> dict[Tile, tuple[_Part, _Part]]:
        """By tile, the place of the points that it has of these: in the tile, and in the block."""
        return {
            (across, down): ((tile_rows, tile_columns), (rows, columns))
            for (down, tile_rows, rows), (across, tile_columns, columns) in product(
                _by_tile(self.rows), _by_tile(self.columns)
            )
        }

    def gather(self, mask_of: Callable[[Tile, _Part], Mask | None]) -> Mask:
        """Return a mask put together from a part of each tile. None is a part with nothing set."""
        found = np.zeros(self.shape, bool)
        for tile, (in_tile, in_block) in self.parts.items():
            if (part := mask_of(tile, in_tile)) is not None:
                found[in_block] = part
        return found

    def at(self, mask: Mask, points: Floats) -> Mask:
        """Return what one of its masks says of some points of the scene."""
        x, y = (points // self.step - (self.columns.start, self.rows.start)).astype(np.intp).T
        is_inside = (x >= 0) & (x < len(self.columns)) & (y >= 0) & (y < len(self.rows))
        return np.asarray(is_inside & mask[y * is_inside, x * is_inside])

    def boxes(self, mask: Mask) -> tuple[Box, ...]:
        """Return boxes that make up a mask: the runs of its rows, with those that match joined."""
        stride = mask.shape[1] + 2
        flat = _bordered(mask, 1)[1:-1].ravel()
        rows, columns = np.divmod(np.flatnonzero(flat[1:] != flat[:-1]), stride)
        runs = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
        tops: dict[tuple[int, int, int], int] = {}  # by the row below a box, and its two sides
        for row, left, right in runs:
            tops[row + 1, left, right] = tops.pop((row, left, right), row)
        x, y = self.columns.start, self.rows.start
        step = float(self.step)
        return tuple(
            ((x + left) * step, (y + top) * step, (x + right) * step, (y + bottom) * step)
            for (bottom, left, right), top in tops.items()
        )

    def pack(self, mask: Mask) -> bytes:
        """Return one of its masks as bytes, which also say where it lies."""
        edges = self.columns.start, self.columns.stop, self.rows.start, self.rows.stop
        return _HEADER.pack(*edges) + zlib.compress(np.packbits(mask).tobytes(), 1)

    @classmethod
    def unpack(cls, packed: bytes, step: int) -> tuple[Block, Mask]:
        left, right, top, bottom = _HEADER.unpack_from(packed)
        block = cls(range(left, right), range(top, bottom), step)
        bits = np.frombuffer(zlib.decompress(packed[_HEADER.size :]), np.uint8)
        points = np.unpackbits(bits, count=math.prod(block.shape))
        return block, points.reshape(block.shape).view(bool)

    def mask_from(self, packed: bytes) -> Mask:
        """Return what a packed mask, of this block or any other, says of these points."""
        return self.part_of(*Block.unpack(packed, self.step))

    def part_of(self, other: Block, mask: Mask) -> Mask:
        """Return what another block's mask says of these points. Beyond it, none is set."""
        found = np.zeros(self.shape, bool)
        rows, other_rows = _shared(self.rows, other.rows)
        columns, other_columns = _shared(self.columns, other.columns)
        found[rows, columns] = mask[other_rows, other_columns]
        return found


def widened(mask: Mask, by: int) -> Mask:
    """Return the points that are within `by` of one that is set."""
    return grown(_bordered(mask, by), by).view(bool)


def narrowed(mask: Mask, by: int) -> Mask:
    """Return the points around which all within `by` are set. None beyond the edge is."""
    return shrunk(_bordered(mask, by), by).view(bool)


def _bordered(mask: Mask, by: int) -> Levels:
    """Return a mask with a clear border. For a small one, `np.pad` takes many times as long."""
    rows, columns = mask.shape
    bordered = np.zeros((rows + 2 * by, columns + 2 * by), np.uint8)
    bordered[by : by + rows, by : by + columns] = mask
    return bordered


def _shared(one: range, other: range) -> tuple[slice, slice]:
    """Return the place in each of two ranges of the points that are in both."""
    first = max(one.start, other.start)
    stop = max(first, min(one.stop, other.stop))
    return slice(first - one.start, stop - one.start), slice(
        first - other.start, stop - other.start
    )


def _by_tile(points: range) -> Iterator[tuple[int, slice, slice]]:
    """Yield each tile that has some of these points, with their places in it and among them."""
    for tile in range(points.start // TILE, (points.stop - 1) // TILE + 1):
        first = max(points.start, tile * TILE)
        stop = min(points.stop, (tile + 1) * TILE)
        in_tile = slice(first - tile * TILE, stop - tile * TILE)
        yield tile, in_tile, slice(first - points.start, stop - points.start)
