"""Cutting public drawings down to the parts that are not under fog."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from vtt.drawables.values import FogMask, FogPatch, Sketch
from vtt.geometry.rasters import TILE, Floats, Mask, Tile, counted

# Fonts are not known here. These are on the small side, in text heights, so that writing that
# only comes near shown ground is left out.
_LETTER_WIDTH = 0.45
_LETTER_HEIGHT = 0.6
_ELLIPSE_SIDES = 360

_FogUnder = tuple[tuple[Tile, FogPatch], ...]


class SketchClipper:
    """Clips sketches to a fog mask, each one again only when the fog near it has changed."""

    def __init__(self) -> None:
        self._clipped: dict[Sketch, tuple[_FogUnder, tuple[Sketch, ...]]] = {}
        self._tiles: dict[tuple[Sketch, int], tuple[range, range]] = {}

    def clip(self, sketches: Iterable[Sketch], cover: FogMask) -> tuple[Sketch, ...]:
        """Return what shows of each sketch, in order."""
        clipped = {}
        tiles = {}
        shown: list[Sketch] = []
        for sketch in sketches:
            key = sketch, cover.step
            tiles[key] = self._tiles.get(key) or _tiles_near(sketch, cover.step)
            columns, rows = tiles[key]
            fog = tuple(
                (tile, patch)
                for tile, patch in cover.patches.items()
                if tile[0] in columns and tile[1] in rows
            )
            fog_before, parts = self._clipped.get(sketch, (None, ()))
            if fog != fog_before:
                parts = shown_parts(sketch, cover) if fog else ()
            clipped[sketch] = fog, parts
            shown += parts
        self._clipped = clipped
        self._tiles = tiles
        return tuple(shown)


def shown_parts(sketch: Sketch, cover: FogMask) -> tuple[Sketch, ...]:
    """Return the sketch if all of it shows, or else the stretches of it that do, as pen strokes.

    A stretch goes on a little way into the fog, so that no cut end is seen. Writing is not cut:
    it is given whole if any of it shows.
    """
    if sketch.kind == "text":
        return (sketch,) if _text_shows(sketch, cover) else ()
    reach = sketch.width / 2 + 2 * cover.step
    points, is_corner = points_along(_corners(sketch), reach)
    near = _near_shown_ground(points, reach, cover)
    if near.all():
        return (sketch,)
    parts = []
    for start, stop in np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2):
        stretch = slice(max(start - 1, 0), stop + 1)
        kept = is_corner[stretch].copy()
        kept[[0, -1]] = True
        stroke = tuple((x, y) for x, y in points[stretch][kept].tolist())
        parts.append(replace(sketch, kind="pen", points=stroke))
    return tuple(parts)


def _tiles_near(sketch: Sketch, step: int) -> tuple[range, range]:
    """Return the columns and rows of the fog tiles that can decide what shows of a sketch."""
    points = np.array(sketch.points)
    margin = sketch.width * (1 + len(sketch.text)) + 2 * step
    left, top = (points.min(axis=0) - margin) // (TILE * step)
    right, bottom = (points.max(axis=0) + margin) // (TILE * step)
    return range(int(left), int(right) + 1), range(int(top), int(bottom) + 1)


def _text_shows(sketch: Sketch, cover: FogMask) -> bool:
    across = np.linspace(-0.5, 0.5, 4 * len(sketch.text) + 1) * len(sketch.text) * _LETTER_WIDTH
    down = np.linspace(-0.5, 0.5, 5) * _LETTER_HEIGHT
    points = np.array(list(product(across, down))) * sketch.width + sketch.points[0]
    return bool(cover.shows(points).any())


def _corners(sketch: Sketch) -> Floats:
    """Return the corners of the line that a stroke or a shape follows."""
    points = np.array(sketch.points, float)
    low = points.min(axis=0)
    size = points.max(axis=0) - low
    if sketch.kind == "box":
        return np.asarray(low + size * [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    if sketch.kind == "ellipse":
        angles = np.linspace(0, math.tau, _ELLIPSE_SIDES + 1)
        return np.asarray(low + size * (1 + np.column_stack([np.cos(angles), np.sin(angles)])) / 2)
    return points


def points_along(corners: Floats, spacing: float) -> tuple[Floats, Mask]:
    """Return points along a line, at most `spacing` apart, and which of them are its corners."""
    legs = np.diff(corners, axis=0)
    counts = np.clip(np.ceil(np.hypot(*legs.T) / spacing), 1, 100_000).astype(np.intp)
    leg, number = counted(counts)
    points = corners[leg] + legs[leg] * (number / counts[leg])[:, None]
    return np.vstack([points, corners[-1:]]), np.append(number == 0, True)


def _near_shown_ground(points: Floats, reach: float, cover: FogMask) -> Mask:
    """Return which points have shown ground within `reach`."""
    near = cover.shows(points)
    steps = np.linspace(-1, 1, 2 * min(math.ceil(reach / (2 * cover.step)), 6) + 1)
    offsets = reach * np.array([each for each in product(steps, steps) if math.hypot(*each) <= 1])
    around = (points[~near, None] + offsets).reshape(-1, 2)
    near[~near] = cover.shows(around).reshape(-1, len(offsets)).any(axis=1)
    return near
