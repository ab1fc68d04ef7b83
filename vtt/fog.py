"""Fog by hand: a raster of states, stored as compressed tiles, and the shapes that paint it."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vtt.grid import Point
from vtt.masks import Mask
from vtt.records import FogTile, Scene

UNSET, REVEALED, HIDDEN = 0, 1, 2
TILE = 256
Coordinates = NDArray[np.float64]


def choose_step(width: float, height: float, cell: float) -> int:
    """About 32 points to a cell, and at most 4,096 to a side."""
    return max(1, math.ceil(max(width, height) / 4096), min(4, int(cell // 32)))


def raster_size(scene: Scene) -> tuple[int, int]:
    """Rows and columns."""
    return math.ceil(scene.height / scene.fog_step), math.ceil(scene.width / scene.fog_step)


@lru_cache(maxsize=512)
def unpack(states: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.decompress(states), np.uint8).reshape(TILE, TILE)


def pack(states: NDArray[np.uint8]) -> bytes:
    return zlib.compress(states.tobytes())


def covered(scene: Scene, tiles: Iterable[FogTile]) -> Mask:
    rows, columns = raster_size(scene)
    mask = np.ones((rows + TILE, columns + TILE), bool)
    for tile in tiles:
        top, left = tile.down * TILE, tile.across * TILE
        mask[top : top + TILE, left : left + TILE] = unpack(tile.states) != REVEALED
    return mask[:rows, :columns]


def is_revealed(scene: Scene, tiles: Iterable[FogTile], point: Point) -> bool:
    if not scene.holds(point):
        return False
    across, column = divmod(int(point[0] // scene.fog_step), TILE)
    down, row = divmod(int(point[1] // scene.fog_step), TILE)
    here = (tile for tile in tiles if (tile.across, tile.down) == (across, down))
    return any(unpack(tile.states)[row, column] == REVEALED for tile in here)


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    radius: float

    def contains(self, xs: Coordinates, ys: Coordinates) -> Mask:
        """For the points of a lattice, given by its ascending coordinates."""
        inside = np.zeros((len(ys), len(xs)), bool)
        reach = self.radius
        for (ax, ay), (bx, by) in pairwise((self.points[0], *self.points)):
            if max(ax, bx) + reach < xs[0] or min(ax, bx) - reach > xs[-1]:
                continue
            if max(ay, by) + reach < ys[0] or min(ay, by) - reach > ys[-1]:
                continue
            columns = slice(*np.searchsorted(xs, [min(ax, bx) - reach, max(ax, bx) + reach + 1]))
            rows = slice(*np.searchsorted(ys, [min(ay, by) - reach, max(ay, by) + reach + 1]))
            x, y, dx, dy = xs[None, columns] - ax, ys[rows, None] - ay, bx - ax, by - ay
            along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
            inside[rows, columns] |= (x - along * dx) ** 2 + (y - along * dy) ** 2 <= reach**2
        return inside


@dataclass(frozen=True)
class Polygon:
    points: tuple[Point, ...]
    radius = 0.0

    @staticmethod
    def box(a: Point, b: Point) -> Polygon:
        return Polygon((a, (b[0], a[1]), b, (a[0], b[1])))

    def contains(self, xs: Coordinates, ys: Coordinates) -> Mask:
        inside = np.zeros((len(ys), len(xs)), bool)
        for (ax, ay), (bx, by) in pairwise((*self.points, self.points[0])):
            rows = (ay > ys) != (by > ys)
            if rows.any():
                crossing = ax + (ys[rows] - ay) * (bx - ax) / (by - ay)
                inside[rows] ^= xs[None, :] < crossing[:, None]
        return inside


Shape = Stroke | Polygon
