"""Fog painted by hand and what was explored, and the shapes that paint them.

Each point of a scene's raster has one byte of state, and these are kept in compressed tiles.
"""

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
from vtt.records.scenes import FogTile, Scene

# A state's two low bits say what was painted by hand.
UNSET = 0  # follows sight
REVEALED = 1
HIDDEN = 2
# Masks for the bits of a state.
BY_HAND = 3
EXPLORED = 4


def choose_step(width: float, height: float, cell: float) -> int:
    """Return the pixels between the points of a scene's raster.

    That makes about 32 points to a cell, and at most 4,096 to a side.
    """
    return max(1, math.ceil(max(width, height) / 4096), min(4, int(cell // 32)))


def raster_size(scene: Scene) -> tuple[int, int]:
    """Return the rows and columns of a scene's raster."""
    return math.ceil(scene.height / scene.fog_step), math.ceil(scene.width / scene.fog_step)


@lru_cache(maxsize=512)
def unpack(states: bytes) -> NDArray[np.uint8]:
    """Return a stored tile's states as an array, which is shared and read-only."""
    return np.frombuffer(zlib.decompress(states), np.uint8).reshape(TILE, TILE)


def pack(states: NDArray[np.uint8]) -> bytes:
    return zlib.compress(states.tobytes(), 1)


BLANK = pack(np.zeros((TILE, TILE), np.uint8))


def by_hand_at(scene: Scene, tiles: Iterable[FogTile], points: Floats) -> NDArray[np.uint8]:
    """Return UNSET, REVEALED or HIDDEN for each point. Off the map, all is hidden."""
    found = np.full(len(points), HIDDEN, np.uint8)
    found[((points >= 0) & (points < (scene.width, scene.height))).all(axis=1)] = UNSET
    painted = {(tile.across, tile.down): tile.states for tile in tiles if has_hand(tile.states)}
    if not painted:
        return found
    for tile, chosen, rows, columns in by_tile(points, scene.fog_step):
        if tile in painted:
            found[chosen] |= unpack(painted[tile])[rows, columns] & BY_HAND
    return np.minimum(found, HIDDEN)


def is_known_at(scene: Scene, tiles: Iterable[FogTile], points: Floats) -> Mask:
    """Return which points are explored or revealed, and not hidden by hand."""
    stored = {(tile.across, tile.down): tile.states for tile in tiles}
    states = np.zeros(len(points), np.uint8)
    for tile, chosen, rows, columns in by_tile(points, scene.fog_step):
        if tile in stored:
            states[chosen] = unpack(stored[tile])[rows, columns]
    return np.asarray((states > 0) & (states & HIDDEN == 0))


@lru_cache(maxsize=4096)
def has_hand(states: bytes) -> bool:
    """Return whether any of a stored tile was painted by hand."""
    return bool((unpack(states) & BY_HAND).any())


@lru_cache(maxsize=4096)
def has_explored(states: bytes) -> bool:
    return bool((unpack(states) & EXPLORED).any())


@lru_cache(maxsize=512)
def painted_with(states: bytes, state: int) -> Mask:
    """Return which points of a stored tile were painted with a state. The array is shared."""
    return np.asarray(unpack(states) & BY_HAND == state)


@dataclass(frozen=True)
class Stroke:
    """The shape that a round brush leaves along a line of points."""

    points: tuple[Point, ...]
    radius: float

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        """Return which points of a lattice are within the radius of any leg."""
        inside = np.zeros((len(ys), len(xs)), bool)
        reach = self.radius
        for (ax, ay), (bx, by) in pairwise((self.points[0], *self.points)):
            if max(ax, bx) + reach < xs[0] or min(ax, bx) - reach > xs[-1]:
                continue
            if max(ay, by) + reach < ys[0] or min(ay, by) - reach > ys[-1]:
                continue
            columns = slice(*np.searchsorted(xs, [min(ax, bx) - reach, max(ax, bx) + reach + 1]))
            rows = slice(*np.searchsorted(ys, [min(ay, by) - reach, max(ay, by) + reach + 1]))
            x, y = xs[None, columns] - ax, ys[rows, None] - ay
            dx, dy = bx - ax, by - ay
            along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
            inside[rows, columns] |= (x - along * dx) ** 2 + (y - along * dy) ** 2 <= reach**2
        return inside


@dataclass(frozen=True)
class Polygon:
    """The shape inside a closed line of points."""

    points: tuple[Point, ...]
    radius = 0.0

    @staticmethod
    def box(a: Point, b: Point) -> Polygon:
        """Return the rectangle that has these opposite corners."""
        return Polygon((a, (b[0], a[1]), b, (a[0], b[1])))

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        """Return which points of a lattice have an odd number of edges to their right."""
        inside = np.zeros((len(ys), len(xs)), bool)
        for (ax, ay), (bx, by) in pairwise((*self.points, self.points[0])):
            rows = (ay > ys) != (by > ys)
            if rows.any():
                crossing = ax + (ys[rows] - ay) * (bx - ax) / (by - ay)
                inside[rows] ^= xs[None, :] < crossing[:, None]
        return inside


class Shape(Protocol):
    """An area that fog can be painted with."""

    @property
    def points(self) -> Sequence[Point]: ...

    @property
    def radius(self) -> float:
        """How far it can reach beyond the box of its points."""

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        """Return which points of a lattice are inside, given its ascending coordinates."""
