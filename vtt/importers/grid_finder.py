"""Finds a square grid in a picture's pixels.

A grid line is a thin ridge that runs the whole way across. So each axis is reduced to how much of
a ridge each column (or row) is, and a comb is fitted to both axes at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vtt.geometry.rasters import Floats

_SMALLEST = 9  # pixels to a cell
_FEWEST = 3  # cells along the shorter side
_STRONGEST = 5  # grey levels; a wall must count no more than a faint line does
_SHORTLIST = 12
_LEAD = 0.2
_SURE = 5.8
_SURE_WITH_A_HINT = 4.0


@dataclass(frozen=True)
class Comb:
    cell: float
    x: float
    y: float
    score: float  # of the weaker axis, in deviations above chance


def find_grid(grey: Floats, hints: Iterable[float] = ()) -> Comb | None:
    """`hints` are cell sizes that need less proof, and that settle tiles against cells."""
    if min(grey.shape) < _FEWEST * _SMALLEST:
        return None
    ridges = [_ridges(grey), _ridges(grey.T)]
    shades = [[sign * each for each in ridges] for sign in (1, -1)]  # dark lines, and light ones
    cells = _likely_cells(ridges)
    fits = [(_fit(axes, cell), axes) for axes in shades for cell in cells]
    comb, axes = max(fits, key=lambda pair: pair[0].score)
    comb = _true_cell(axes, comb)
    for hint in (each for each in hints if _SMALLEST <= each <= min(grey.shape) / 2):
        hinted = max((_fit(each, hint) for each in shades), key=lambda each: each.score)
        times = hinted.cell / comb.cell
        related = abs(times - round(times)) < 0.01 and round(times) <= 2
        if hinted.score >= _SURE_WITH_A_HINT and (related or comb.score < _SURE):
            return hinted
    return comb if comb.score >= _SURE else None


def _ridges(grey: Floats) -> Floats:
    """For each column, in units of the usual noise. Dark lines are positive."""
    inner = grey[:, 2:-2]
    left, right = grey[:, :-4] - inner, grey[:, 4:] - inner
    # An edge differs on one side only, and a line on both.
    dark = np.clip(np.minimum(left, right), 0, _STRONGEST)
    light = np.clip(np.maximum(left, right), -_STRONGEST, 0)
    profile = np.pad((dark + light).mean(axis=0, dtype=np.float64), 2)
    spread = np.pad(profile, 12, "reflect")
    profile -= np.median(np.lib.stride_tricks.sliding_window_view(spread, 25), axis=1)
    noise = max(float(np.percentile(np.abs(profile), 75)), 0.004)
    return np.asarray(np.arcsinh(profile / noise))


def _likely_cells(axes: list[Floats]) -> list[float]:
    """Those whose overtones stand out of both axes' spectra."""
    longest = max(map(len, axes))
    shortest = min(map(len, axes))
    size = 16 * longest
    powers = [np.abs(np.fft.rfft(each - each.mean(), size)) ** 2 for each in axes]
    power = sum(each / (each[: size // 3].mean() + 1e-12) for each in powers) - 2
    cells = np.exp(np.arange(np.log(_SMALLEST), np.log(shortest / _FEWEST), 0.5 / longest))
    total = np.zeros(len(cells))
    count = np.minimum(cells // 3, 64)
    for overtone in range(1, int(count.max()) + 1):
        first = np.searchsorted(count, overtone)
        total[first:] += np.take(power, np.rint(overtone * size / cells[first:]).astype(np.intp))
    total /= np.sqrt(count)
    found = []
    for _ in range(_SHORTLIST):
        found.append(cell := float(cells[total.argmax()]))
        total[np.abs(cells / cell - 1) < 0.01] = -np.inf
    return found


def _teeth(profile: Floats, cell: float, shifts: Floats) -> Floats:
    """A row for each shift. Teeth beyond the picture are NaN."""
    places = shifts[:, None] + cell * np.arange(len(profile) / cell)
    return np.interp(places, np.arange(len(profile))[2:-2] + 0.5, profile[2:-2], np.nan, np.nan)


def _fit(axes: list[Floats], near: float) -> Comb:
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


def _true_cell(axes: list[Floats], comb: Comb) -> Comb:
    """Floor tiles can halve a cell. Then every second line is the stronger, along both axes."""
    if comb.cell >= 2 * _SMALLEST and (half := _fit(axes, comb.cell / 2)).score > 0.9 * comb.score:
        comb = half
    if 2 * comb.cell * _FEWEST > min(map(len, axes)):
        return comb
    shifts = []
    for profile, shift in zip(axes, (comb.x, comb.y), strict=True):
        teeth = np.nan_to_num(_teeth(np.sinh(profile), comb.cell, shift + np.linspace(-1, 1, 9)))
        # A line that falls between two pixels is wider or fainter, but not stronger both ways.
        leads = {_leader(lines[1:-1]) for lines in (teeth.mean(axis=0), teeth.max(axis=0))}
        if leads not in ({0}, {1}):
            return comb
        shifts.append(shift + comb.cell * (leads == {0}))
    return Comb(2 * comb.cell, shifts[0], shifts[1], comb.score)


def _leader(lines: Floats) -> int | None:
    """0 if the even ones are steadily the stronger, and 1 if the odd ones are."""
    turns = (lines[1:] - lines[:-1]) * (-1) ** np.arange(len(lines) - 1)
    lead = float(np.median(turns) / (np.median(np.abs(lines)) + 1e-9))
    return int(lead > 0) if abs(lead) >= _LEAD and np.mean(turns * lead > 0) >= 0.8 else None
