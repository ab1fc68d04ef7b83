"""Finds a square grid in a picture's pixels.

A grid line is a thin ridge that runs the whole way across. So each axis is reduced to how much of
a ridge each column (or row) is, and a comb is fitted to both axes at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from vtt.geometry.rasters import Floats, Levels, blurred, grown

_SMALLEST_CELL = 9  # pixels to a cell
_FEWEST_CELLS = 3  # cells along the shorter side
_STRONGEST_RIDGE = 5  # grey levels; a wall must count no more than a faint line does
_BAND = 64  # rows that are worked on at once, to spare memory
_SHORTLIST = 12  # cell sizes that are tried
_LEAST_LEAD = 0.2  # of a line's strength, by which every second one must be the stronger
_FAINTEST_LINE = 0.25  # of the strongest, as `_ridges` compresses them
# The scores at which a comb is believed.
_SURE = 5.8
_SURE_WITH_A_HINT = 4.0
_GRAIN = 4  # grey levels by which empty paper varies
_INK = 24  # grey levels by which a mark on a page differs from its neighbour
_DENSE = 0.3  # the share of ink from which a patch is hatching or text, and no lone line


@dataclass(frozen=True)
class Comb:
    """Evenly spaced lines both ways: their spacing, their offsets, and how well they fit."""

    cell: float
    x: float
    y: float
    score: float  # of the weaker axis, in deviations above chance
    # How many lines there are, if they cover only a part of the picture. Then `x` and `y` are in
    # the middle of that part.
    lines_seen: float | None = None

    @property
    def is_sure(self) -> bool:
        """Whether it is to be believed with no hint."""
        return self.score >= _SURE


def find_grid(grey: Floats, hints: Iterable[float] = ()) -> Comb | None:
    """Return the grid in a grey picture, or None if none stands out.

    `hints` are cell sizes that need less proof, and that settle tiles against cells.
    """
    hints = list(hints)
    return _best_comb(grey, hints) or _comb_on_a_page(grey, hints)


def _comb_on_a_page(grey: Floats, hints: list[float]) -> Comb | None:
    """Return the grid of a plan that is drawn in ink on a mostly empty page, if there is one.

    Its few dotted lines are outweighed by hatching and text. So those are wiped, and the page is
    cut down to the lines that are left.
    """
    sample = grey[::8, ::8]
    if np.mean(np.abs(sample - np.median(sample)) < _GRAIN) < 0.5:
        return None
    ink = np.zeros(grey.shape, bool)
    ink[1:, 1:] = np.abs(grey[1:, 1:] - grey[1:, :-1]) > _INK
    ink[1:, 1:] |= np.abs(grey[1:, 1:] - grey[:-1, 1:]) > _INK
    levels: Levels = np.pad(ink, 9).view(np.uint8) * np.uint8(255)
    dense = grown(blurred(levels, 6), 3) > 255 * _DENSE
    rows, columns = np.nonzero(ink & ~dense)
    if not len(rows):
        return None
    top, bottom = np.percentile(rows, (1, 99)).astype(int).tolist()
    left, right = np.percentile(columns, (1, 99)).astype(int).tolist()
    top = max(0, top - 4)
    left = max(0, left - 4)
    part = np.where(dense, np.nan, grey)[top : bottom + 5, left : right + 5]
    comb = _best_comb(part, hints)
    if comb is None:
        return None
    rows_seen, columns_seen = (side / comb.cell for side in part.shape)
    x = left + comb.x + comb.cell * (columns_seen // 2)
    y = top + comb.y + comb.cell * (rows_seen // 2)
    return replace(comb, x=x, y=y, lines_seen=max(rows_seen, columns_seen))


def _best_comb(grey: Floats, hints: list[float]) -> Comb | None:
    """Return the comb that fits a picture best, if it is to be believed. NaN is no line."""
    if min(grey.shape) < _FEWEST_CELLS * _SMALLEST_CELL:
        return None
    ridges = [_ridges(grey), _ridges(grey.T)]
    shades = [[sign * each for each in ridges] for sign in (1, -1)]  # dark lines, and light ones
    cells = _likely_cells(ridges)
    fits = [(_fit_comb(axes, cell), axes) for axes in shades for cell in cells]
    comb, axes = max(fits, key=lambda pair: pair[0].score)
    if _is_one_box(axes, comb):
        return None
    comb = _halve_or_double(axes, comb)
    for hint in (each for each in hints if _SMALLEST_CELL <= each <= min(grey.shape) / 2):
        hinted = max((_fit_comb(each, hint) for each in shades), key=lambda each: each.score)
        ratio = hinted.cell / comb.cell
        related = abs(ratio - round(ratio)) < 0.01 and round(ratio) <= 2
        if hinted.score >= _SURE_WITH_A_HINT and (related or not comb.is_sure):
            return hinted
    return comb if comb.is_sure else None


def _is_one_box(axes: list[Floats], comb: Comb) -> bool:
    """Return whether a comb rests on two lines each way, and its other teeth on nothing.

    Some comb fits the sides of any lone room or frame, and on a clean picture it scores well.
    """
    for profile, shift in zip(axes, (comb.x, comb.y), strict=True):
        teeth = _teeth(profile, comb.cell, np.array([shift]))[0]
        teeth = teeth[np.isfinite(teeth)]
        lines = np.sum(teeth > _FAINTEST_LINE * teeth.max(initial=0))
        if lines > 2 or lines == len(teeth):
            return False
    return True


def _ridges(grey: Floats) -> Floats:
    """Return how much of a thin line each column is. Dark lines are positive.

    Each pixel is compared with those two to its left and right, and each column is averaged. A
    running median takes out slow changes. The result is in units of the usual noise, compressed so
    that a few strong lines cannot outweigh many faint ones.
    """
    total = np.zeros(grey.shape[1] - 4)
    for top in range(0, len(grey), _BAND):
        band = np.ascontiguousarray(grey[top : top + _BAND])
        inner = band[:, 2:-2]
        left, right = band[:, :-4] - inner, band[:, 4:] - inner
        # An edge differs on one side only, and a line on both.
        dark = np.minimum(np.fmax(np.minimum(left, right), 0), _STRONGEST_RIDGE)
        light = np.maximum(np.fmin(np.maximum(left, right), 0), -_STRONGEST_RIDGE)
        total += (dark + light).sum(axis=0, dtype=np.float64)
    profile = np.pad(total / len(grey), 2)
    spread = np.pad(profile, 12, "reflect")
    profile -= np.median(np.lib.stride_tricks.sliding_window_view(spread, 25), axis=1)
    noise = max(float(np.percentile(np.abs(profile), 75)), 0.004)
    return np.asarray(np.arcsinh(profile / noise))


def _likely_cells(axes: list[Floats]) -> list[float]:
    """Return the cell sizes whose overtones stand out most in both axes' spectra.

    Lines at one spacing make a peak at its frequency and at each multiple, so each size is scored
    by the sum of the power there. Sizes within 1% of one that is chosen are passed over.
    """
    longest = max(map(len, axes))
    shortest = min(map(len, axes))
    size = 16 * longest
    powers = [np.abs(np.fft.rfft(each - each.mean(), size)) ** 2 for each in axes]
    power = sum(each / (each[: size // 3].mean() + 1e-12) for each in powers) - 2
    cells = np.exp(
        np.arange(np.log(_SMALLEST_CELL), np.log(shortest / _FEWEST_CELLS), 0.5 / longest)
    )
    total = np.zeros(len(cells))
    count = np.minimum(cells // 3, 64)
    for overtone in range(1, int(count.max()) + 1):
        first = np.searchsorted(count, overtone)
        total[first:] += np.take(power, np.rint(overtone * size / cells[first:]).astype(np.intp))
    total /= np.sqrt(count)
    found = []
    for _ in range(_SHORTLIST):
        cell = float(cells[total.argmax()])
        found.append(cell)
        total[np.abs(cells / cell - 1) < 0.01] = -np.inf
    return found


def _teeth(profile: Floats, cell: float, shifts: Floats) -> Floats:
    """Return a profile's value at each tooth of a comb, with a row for each shift of the comb.

    Teeth beyond the picture are NaN.
    """
    places = shifts[:, None] + cell * np.arange(len(profile) / cell)
    return np.interp(places, np.arange(len(profile))[2:-2] + 0.5, profile[2:-2], np.nan, np.nan)


def _fit_comb(axes: list[Floats], near: float) -> Comb:
    """Return the best comb whose cell is about `near`, trying every shift by half a pixel."""
    combs = []
    for cell in near * (1 + np.array([0, -1, 1, -2, 2, -3, 3]) * 0.5 / max(map(len, axes))):
        shifts = np.arange(0, cell, 0.5)
        best = []
        for profile in axes:
            teeth = _teeth(profile, cell, shifts)
            count = np.maximum(np.isfinite(teeth).sum(axis=1), 1)
            scores = np.nansum(teeth, axis=1) / np.sqrt(count) / (profile.std() + 1e-9)
            best.append((float(scores.max()), float(shifts[scores.argmax()])))
        (across, x), (down, y) = best
        combs.append((across + down, Comb(float(cell), x, y, min(across, down))))
    return max(combs, key=lambda pair: pair[0])[1]


def _halve_or_double(axes: list[Floats], comb: Comb) -> Comb:
    """Return a comb with half or twice the cell, if that is the true grid, or else itself.

    A comb also fits every second line of a finer grid. And floor tiles can halve a cell: then every
    second line is the stronger, along both axes.
    """
    if comb.cell >= 2 * _SMALLEST_CELL:
        half = _fit_comb(axes, comb.cell / 2)
        if half.score > 0.9 * comb.score:
            comb = half
    if 2 * comb.cell * _FEWEST_CELLS > min(map(len, axes)):
        return comb
    shifts = []
    for profile, shift in zip(axes, (comb.x, comb.y), strict=True):
        teeth = np.nan_to_num(_teeth(np.sinh(profile), comb.cell, shift + np.linspace(-1, 1, 9)))
        # A line that falls between two pixels is wider or fainter, but not stronger both ways.
        leads = {
            _stronger_alternate(lines[1:-1]) for lines in (teeth.mean(axis=0), teeth.max(axis=0))
        }
        if leads not in ({0}, {1}):
            return comb
        # The first tooth was left out above, so the even lines are those one cell on.
        shifts.append(shift + comb.cell if leads == {0} else shift)
    return Comb(2 * comb.cell, shifts[0], shifts[1], comb.score)


def _stronger_alternate(lines: Floats) -> int | None:
    """Return 0 if the even lines are steadily the stronger, 1 if the odd are, or None."""
    odd_minus_even = (lines[1:] - lines[:-1]) * (-1) ** np.arange(len(lines) - 1)
    lead = float(np.median(odd_minus_even) / (np.median(np.abs(lines)) + 1e-9))
    if abs(lead) >= _LEAST_LEAD and np.mean(odd_minus_even * lead > 0) >= 0.8:
        return 1 if lead > 0 else 0
    return None
