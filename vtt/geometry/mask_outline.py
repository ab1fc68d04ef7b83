"""The outline of a patch of a raster, as one polygon with few corners."""

import numpy as np

from vtt.geometry.rasters import Floats, Mask

_Corner = tuple[int, int]


def outline_of(mask: Mask, slack: float, least_hole: float) -> Floats:
    """Return the corners of a patch, in points of its raster, within `slack` of its true edge.

    A hole of `least_hole` points or more is cut out, by a slit from the nearest corner.
    """
    outer, *others = sorted(_loops(mask), key=_area, reverse=True)
    corners = _simplified(outer, slack)
    for hole in (_simplified(each, slack) for each in others if -_area(each) >= least_hole):
        apart = np.linalg.norm(corners[:, None] - hole, axis=2)
        here, there = np.unravel_index(apart.argmin(), apart.shape)
        round_it = hole[there:], hole[: there + 1]
        corners = np.vstack([corners[: here + 1], *round_it, corners[here:]])
    return corners


def _loops(mask: Mask) -> list[Floats]:
    """Return each closed edge of a mask: clockwise round a patch, the other way round a hole."""
    padded = np.pad(mask, 1)
    # For each side of a point: what lies beyond it, and the corners that it runs from and to.
    sides = (
        (padded[:-2, 1:-1], (0, 0), (1, 0)),
        (padded[1:-1, 2:], (1, 0), (1, 1)),
        (padded[2:, 1:-1], (1, 1), (0, 1)),
        (padded[1:-1, :-2], (0, 1), (0, 0)),
    )
    onward: dict[_Corner, list[_Corner]] = {}
    for beyond, start, end in sides:
        for y, x in np.argwhere(mask & ~beyond).tolist():
            onward.setdefault((x + start[0], y + start[1]), []).append((x + end[0], y + end[1]))
    loops = []
    for corner in sorted(onward):
        loop = []
        while onward[corner]:
            loop.append(corner)
            corner = onward[corner].pop()
        if loop:
            loops.append(np.array(loop, float))
    return loops


def _area(loop: Floats) -> float:
    """Return the area that a loop encloses, which is below 0 for a hole."""
    x, y = loop.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def _simplified(loop: Floats, slack: float) -> Floats:
    """Return those corners of a loop without which it would move by more than `slack`."""
    points = np.vstack([loop, loop[:1]])
    farthest = int(np.linalg.norm(loop - loop[0], axis=1).argmax())
    kept = [0, farthest]
    stretches = [(0, farthest), (farthest, len(loop))]
    while stretches:
        first, last = stretches.pop()
        across, down = points[last] - points[first]
        x, y = (points[first:last] - points[first]).T
        misses = np.abs(x * down - y * across) / max(np.hypot(across, down), 1e-9)
        if misses.max() > slack:
            worst = first + int(misses.argmax())
            kept.append(worst)
            stretches += [(first, worst), (worst, last)]
    return loop[sorted(kept)]
