"""Where a wall stops just short of another, yet by too much for the gap to be sealed."""

import numpy as np

from vtt.grid import Point
from vtt.sight.seals import HAIRLINE
from vtt.sight.walls import WallMap

_WIDEST, _TOUCHING = 0.3, 1e-5  # cells
_AT_ONCE = 32


def find_gaps(walls: WallMap, cell: float) -> list[tuple[Point, Point]]:
    """Each from a loose end to the nearest point of the wall that it misses."""
    solid = ~walls.of_kind("cut")
    places = np.flatnonzero(solid)
    ends = walls.ends[places].reshape(-1, 2)
    outward = ends - walls.ends[places][:, [2, 3, 0, 1]].reshape(-1, 2)
    _, which, counts = np.unique(
        ends[:, 0] + 1j * ends[:, 1], return_inverse=True, return_counts=True
    )
    loose = np.flatnonzero(counts[which] == 1)
    loose = loose[np.lexsort((ends[loose, 0], ends[loose, 1] // (8 * cell)))]
    gaps = {}
    for first in range(0, len(loose), _AT_ONCE):
        some = loose[first : first + _AT_ONCE]
        points, reach = ends[some], _WIDEST * cell
        box = (*points.min(axis=0) - reach, *points.max(axis=0) + reach)
        near = np.flatnonzero(walls.in_box(box) & solid)
        start, along = walls.ends[near, :2], walls.ends[near, 2:] - walls.ends[near, :2]
        share = ((points[:, None] - start) * along).sum(axis=2) / ((along**2).sum(axis=1) + 1e-300)
        across = start + np.clip(share, 0, 1)[..., None] * along - points[:, None]
        away = np.hypot(across[..., 0], across[..., 1])
        away[near == places[some // 2, None]] = np.inf
        touches = away.min(axis=1) < _TOUCHING * cell
        # What lies behind an end is its own chain, or a wall that it has already crossed.
        away[(across * outward[some, None]).sum(axis=2) < -1e-9] = np.inf
        width = away.min(axis=1)
        for row in np.flatnonzero(~touches & (width >= HAIRLINE * cell) & (width <= reach)):
            a, b = points[row], points[row] + across[row, away[row].argmin()]
            middle = tuple(np.round((a + b) / 2 / reach).tolist())
            gaps[middle] = (float(a[0]), float(a[1])), (float(b[0]), float(b[1]))
    return list(gaps.values())
