"""Fog by hand and what was explored: states in compressed tiles, and shapes to paint them."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import TILE, Floats, Mask, by_tile
from vtt.records import FogTile, Scene

UNSET, REVEALED, HIDDEN = 0, 1, 2  # what is unset follows sight
BY_HAND, EXPLORED = 3, 4  # the bits of a state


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
    return zlib.compress(states.tobytes(), 1)


BLANK = pack(np.zeros((TILE, TILE), np.uint8))


def by_hand_at(scene: Scene, tiles: Iterable[FogTile], points: Floats) -> NDArray[np.uint8]:
    """Off the map, all is hidden."""
    found = np.full(len(points), HIDDEN, np.uint8)
    found[((points >= 0) & (points < (scene.width, scene.height))).all(axis=1)] = UNSET
    painted = {(tile.across, tile.down): tile.states for tile in tiles if has_hand(tile.states)}
    for tile, chosen, rows, columns in by_tile(points, scene.fog_step) if painted else ():
        if tile in painted:
            found[chosen] |= unpack(painted[tile])[rows, columns] & BY_HAND
    return np.minimum(found, HIDDEN)


@lru_cache(maxsize=4096)
def has_hand(states: bytes) -> bool:
    return bool((unpack(states) & BY_HAND).any())


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    radius: float

    def contains(self, xs: Floats, ys: Floats) -> Mask:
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

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        inside = np.zeros((len(ys), len(xs)), bool)
        for (ax, ay), (bx, by) in pairwise((*self.points, self.points[0])):
            rows = (ay > ys) != (by > ys)
            if rows.any():
                crossing = ax + (ys[rows] - ay) * (bx - ax) / (by - ay)
                inside[rows] ^= xs[None, :] < crossing[:, None]
        return inside


class Shape(Protocol):
    @property
    def points(self) -> Sequence[Point]: ...

    @property
    def radius(self) -> float:
        """How far it can reach beyond the box of its points."""

    def contains(self, xs: Floats, ys: Floats) -> Mask: ...
