"""Where a wall stops just short of another, yet by too much for the gap to be sealed."""

import numpy as np

from vtt.geometry.grid import Segment
from vtt.sight.nearby import near_pairs, nearest_on, starts_and_ends
from vtt.sight.seals import HAIRLINE
from vtt.sight.walls import WallMap

_WIDEST = 0.3  # cells
_TOUCHING = 1e-5  # cells


def find_gaps(walls: WallMap, cell: float) -> list[Segment]:
    """Return each gap, from a loose end to the nearest point of the wall that it misses."""
    starts, ends = starts_and_ends(walls.ends[~walls.of_kind("cut")])
    tips = np.concatenate([starts, ends])
    outward = np.concatenate([starts - ends, ends - starts])
    _, point_of_tip, counts = np.unique(tips, return_inverse=True, return_counts=True)
    loose = np.flatnonzero(counts[point_of_tip] == 1)
    reach = _WIDEST * cell
    gaps = {}
    for place, wall in near_pairs(tips[loose], starts, ends, reach):
        tip = loose[place]
        across = nearest_on(starts[wall], ends[wall], tips[tip]) - tips[tip]
        width = np.abs(across)
        is_another = wall != tip % len(starts)
        # What lies behind an end is its own chain, or a wall that it has already crossed.
        is_ahead = (across * outward[tip].conj()).real >= -1e-9
        is_closed = (width < _TOUCHING * cell) | (is_ahead & (width < HAIRLINE * cell))
        is_gap = is_another & is_ahead & (width <= reach)
        is_gap &= ~np.isin(tip, tip[is_another & is_closed])
        # Each end keeps its narrowest gap. Two ends that miss each other share one, by its middle.
        by_width = np.flatnonzero(is_gap)[np.argsort(width[is_gap])]
        _, narrowest = np.unique(tip[by_width], return_index=True)
        for pair in by_width[narrowest]:
            a = complex(tips[tip[pair]])
            b = a + complex(across[pair])
            middle = (a + b) / 2 / reach
            gaps[round(middle.real), round(middle.imag)] = (a.real, a.imag), (b.real, b.imag)
    return list(gaps.values())
