"""Finds a grid of hexes in a picture's pixels.

The sides of hexes face three ways, so their spectrum has evenly spaced peaks along three rays.
Those suggest a few sizes. For each, all the picture's hexes are laid on top of one another, and
that mean hex must show a line along the whole of every side.

The search is for hexes with a point up. Those with a side up are found in the picture transposed.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.rasters import Floats

ROW = math.sqrt(3) / 2  # from one row of regular hexes to the next, in cells

_SMALLEST_CELL = 10  # pixels
_FEWEST_CELLS = 3  # each way
_MOST_STRETCH = 1.2  # many programs draw hexes a little wide or narrow, to fit whole pixels
_STRONGEST_LINE = 6  # grey levels; a wall must count no more than a faint line does
_PEAKS = 8  # of the spectrum, that are followed up
_OVERTONES = 8
_SHORTLIST = 2  # sizes whose mean hex is looked at
_WORTH_A_LOOK = 2.5  # the score in the spectrum from which it is
_DETAIL = 32  # waves across the mean hex
_TILE = 168, 96  # points down and across at which the mean hex is drawn
_LINE_WIDTHS = 0.012, 0.025, 0.05  # in cells
_WEAKEST_PIECE = 0.3  # of a side, against the mean of all the pieces
_SURE = 7.0  # deviations above chance

Waves = NDArray[np.complex128]


@dataclass(frozen=True)
class Honeycomb:
    """Hexes in a picture, and how well they fit. For flat ones, rows run down the picture."""

    cell: float  # from a hex's middle to the next in its row
    row: float  # from one row to the next
    along: float = 0  # the middle of one hex, along the rows and across them
    across: float = 0
    flat: bool = False
    strength: float = 0  # of its lines, in grey levels
    score: float = 0  # in deviations above chance; 0 if the lines are not those of hexes

    def scaled(self, scale: float) -> "Honeycomb":
        """Return the same hexes in a picture that is so many times as large."""
        return replace(
            self,
            cell=scale * self.cell,
            row=scale * self.row,
            along=scale * self.along,
            across=scale * self.across,
        )


def find_hexes(grey: Floats) -> Honeycomb | None:
    """Return the hexes in a grey picture, or None if none stand out."""
    if min(grey.shape) < _FEWEST_CELLS * _SMALLEST_CELL:
        return None
    for marks, scale in _markings(grey):
        fits = []
        spectrum = _spectrum(marks)
        for flat in (False, True):
            facing = marks.T if flat else marks
            for cell, row in _likely_sizes(spectrum.T if flat else spectrum):
                fits.append(replace(_fit(facing, cell, row), flat=flat))
        best = max(fits, key=lambda each: each.score, default=None)
        if best and best.score >= _SURE:
            facing = marks.T if best.flat else marks
            # Hexes laid on top of one another at half their size look faintly like hexes too.
            double = _fit(facing, 2 * best.cell, 2 * best.row)
            fit = _refined(facing, double if double.score > best.score else best)
            return replace(fit, flat=best.flat).scaled(scale)
    return None


def _markings(grey: Floats) -> Iterator[tuple[Floats, int]]:
    """Yield what may mark hexes, each with the pixels to one of its own.

    First come lines, dark or light. Then come edges, for hexes that differ only in colour.
    """
    yield _lines(grey), 1
    even = grey[: len(grey) // 2 * 2, : grey.shape[1] // 2 * 2]
    half = (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4
    down, across = np.gradient(half)
    yield np.minimum(np.sqrt(down * down + across * across), _STRONGEST_LINE), 2


def _lines(grey: Floats) -> Floats:
    """Return how much darker each pixel is than those a little way from it."""
    padded = np.pad(grey, 3, "edge")
    around = padded[:-6, 3:-3] + padded[6:, 3:-3] + padded[3:-3, :-6] + padded[3:-3, 6:]
    return np.clip(around / 4 - grey, -_STRONGEST_LINE, _STRONGEST_LINE)


def _spectrum(marks: Floats) -> Floats:
    """Return how far each wave stands out from those around it, by its frequency down and across.

    Hexes lean both ways alike, so each is the weaker of a wave and its mirror image.
    """
    rows, columns = (math.ceil(side / 128) * 128 for side in marks.shape)
    heights = np.abs(np.fft.rfft2(marks - marks.mean(), (rows, columns)))[:, : columns // 2]
    heights = np.minimum(heights, np.roll(heights[::-1], 1, axis=0))[: rows // 2]
    blocks = heights.reshape(rows // 64, 32, columns // 64, 32)
    usual = blocks.mean(axis=(1, 3), keepdims=True) + 1e-3
    return np.asarray(np.log1p((blocks / usual) ** 2).reshape(heights.shape))


def _likely_sizes(spectrum: Floats) -> list[tuple[float, float]]:
    """Return the cells and rows of the hexes that best explain a spectrum's slanting peaks."""
    height, width = (2 * side for side in spectrum.shape)
    down = np.arange(len(spectrum))[:, None] / height
    across = np.arange(spectrum.shape[1]) / width
    on_ray = (down < 2 * ROW * _MOST_STRETCH * across) & (down > 2 * ROW / _MOST_STRETCH * across)
    places = np.argwhere(on_ray)
    heights = spectrum[on_ray]
    largest = min(width, height) / _FEWEST_CELLS
    sizes = []
    for _ in range(_PEAKS):
        peak = places[heights.argmax()]
        heights[(np.abs(places - peak) <= 2).all(axis=1)] = 0
        for overtone in range(1, _OVERTONES + 1):
            cell = overtone * width / peak[1]
            row = 1.5 * overtone * height / peak[0]
            if _SMALLEST_CELL <= cell <= largest:
                sizes.append(_best_size_near(spectrum, cell, row, 0.7 / peak))
    if sizes:
        # The first peaks of large hexes are faint, so a later one may be taken for the first.
        _, cell, row = max(sizes)
        slack = np.array([row / height, cell / width]) / 8
        for times in range(2, int(min(_OVERTONES, largest / cell)) + 1):
            sizes.append(_best_size_near(spectrum, times * cell, times * row, slack))
    found: list[tuple[float, float]] = []
    for score, cell, row in sorted(sizes, reverse=True):
        is_new = all(abs(cell / each[0] - 1) + abs(row / each[1] - 1) > 0.02 for each in found)
        if is_new and score >= _WORTH_A_LOOK:
            found.append((cell, row))
    return found[:_SHORTLIST]


def _best_size_near(
    spectrum: Floats, cell: float, row: float, slack: Floats
) -> tuple[float, float, float]:
    """Return a score, and the cell and row whose overtones stand out most.

    `slack` is the share by which the row and the cell may be off.
    """
    height, width = (2 * side for side in spectrum.shape)
    trials = np.linspace(-1, 1, 15)
    rows = row * (1 + slack[0] * trials)[:, None, None]
    cells = cell * (1 + slack[1] * trials)[None, :, None]
    overtones = np.arange(1, min(cell / 5, 2 * _DETAIL))

    def heights(down: Floats, across: Floats) -> Floats:
        places = np.rint(down * height).astype(np.intp), np.rint(across * width).astype(np.intp)
        last = np.array(spectrum.shape) - 1
        return np.asarray(spectrum[np.minimum(places[0], last[0]), np.minimum(places[1], last[1])])

    slanting = heights(1.5 * overtones / rows, overtones / cells)
    upright = heights(np.zeros(1), 2 * overtones / cells)
    by_chance = 0.7
    above = slanting + np.minimum(upright, slanting) / 2 - 1.5 * by_chance
    scores = above.sum(axis=2) / math.sqrt(len(overtones))
    at_row, at_cell = np.argwhere(scores >= scores.max() - 1e-6).mean(axis=0).round().astype(int)
    return float(scores.max()), float(cells.flat[at_cell]), float(rows.flat[at_row])


def _frequencies() -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """Return the waves that make up a mean hex: so many down two rows, and across one cell."""
    most_down = round(2 * ROW * _DETAIL)
    return np.arange(-most_down, most_down + 1), np.arange(_DETAIL + 1)


def _mean_hex(marks: Floats, cell: float, row: float) -> Waves:
    """Return the part of a picture that repeats as such hexes do, as waves."""
    down, across = _frequencies()
    angles = np.outer(np.arange(marks.shape[1]) + 0.5, math.tau * across / cell)
    sums = marks @ np.hstack([np.cos(angles), np.sin(angles)]).astype(marks.dtype)
    cosines, sines = np.hsplit(sums, 2)
    turns = np.outer(down / (2 * row), np.arange(len(marks)) + 0.5)
    waves = np.exp(-1j * math.tau * turns) @ (cosines - 1j * sines) / marks.size
    staggered = (down[:, None] + across) % 2 == 0
    in_pixels = np.hypot(down[:, None] / (2 * row), across / cell) < 0.45
    return np.asarray(waves * (staggered & in_pixels))


@cache
def _pieces(width: float) -> Waves:
    """Return filters for lines of that width, at places around a hex's middle.

    The first nine lie on the thirds of three sides. The last three lie on spokes, where a grid of
    triangles has lines and hexes have none.
    """
    down, across = _frequencies()
    y = down[:, None] / (2 * ROW)
    side = 1 / math.sqrt(3)
    on_sides = product((0, 60, 120), [0.5], (-side / 3, 0, side / 3))
    on_spokes = product((0, 60, 120), [0], [side / 2])
    filters = []
    for degrees, out, aside in (*on_sides, *on_spokes):
        cos = math.cos(math.radians(degrees))
        sin = math.sin(math.radians(degrees))
        over = across * cos + y * sin
        along = y * cos - across * sin
        sharpness = (math.tau * width * over) ** 2
        line = sharpness * np.exp(-sharpness / 2) * np.sinc(along * side / 3)
        filters.append(line * np.exp(1j * math.tau * (over * out + along * aside)))
    return np.array(filters)


def _drawn(waves: Waves) -> Floats:
    """Return waves as pictures of one cell by two rows."""
    down, across = _frequencies()
    whole = np.zeros((*waves.shape[:-2], _TILE[0], _TILE[1] // 2 + 1), np.complex64)
    whole[..., down, : len(across)] = waves
    return np.asarray(np.fft.irfft2(whole, _TILE, norm="forward"))


def _fit(marks: Floats, cell: float, row: float) -> Honeycomb:
    """Return where hexes of that size lie best, with whichever width and shade of line."""
    waves = _mean_hex(marks, cell, row)
    down, across = _frequencies()
    fits = []
    for width in _LINE_WIDTHS:
        filtered = waves * _pieces(width)
        sides = _drawn(filtered[:9].mean(axis=0))
        chance = 1.5 * np.median(np.abs(sides)) + 1e-6
        for place in (sides.argmax(), sides.argmin()):
            y, x = (np.unravel_index(place, _TILE) / np.array(_TILE)).tolist()
            shift = np.exp(1j * math.tau * (down[:, None] * y + across * x))
            pieces = (filtered * shift * np.where(across, 2, 1)).real.sum(axis=(1, 2))
            strength = float(abs(sides.flat[place]))
            shares = pieces / (sides.flat[place] or 1)
            are_hexes = shares[:9].min() >= _WEAKEST_PIECE and shares[9:].mean() < _WEAKEST_PIECE
            score = float(strength / chance) if are_hexes else 0
            fits.append(Honeycomb(cell, row, x * cell, y * 2 * row, False, strength, score))
    return max(fits, key=lambda each: (each.score >= _SURE, each.strength * bool(each.score)))


def _refined(marks: Floats, rough: Honeycomb) -> Honeycomb:
    """Return the hexes of nearly that size whose mean is the sharpest."""
    weights = np.abs(_pieces(_LINE_WIDTHS[0])[:9].mean(axis=0))
    size = np.array([rough.cell, rough.row])
    for drift, axis in product((0.04, 0.015), (0, 1)):  # in cells, by the far side
        step = np.eye(2)[axis] * drift * size[axis] * rough.cell / marks.shape[1 - axis]
        less, same, more = (
            float((np.abs(_mean_hex(marks, *(size + sign * step))) * weights).sum())
            for sign in (-1, 0, 1)
        )
        bend = max(2 * same - less - more, 1e-9)
        size += step * np.clip((more - less) / (2 * bend), -1.5, 1.5)
    fit = _fit(marks, *size.tolist())
    return fit if fit.score >= _SURE else rough
