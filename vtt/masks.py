"""Yes-or-no rasters over a scene."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def grown(mask: Mask, by: int) -> Mask:
    """True wherever a true point is within `by`, across and down."""
    result = mask.copy()
    for view in (result, result.T):
        reached = 0
        while reached < by:
            shift = min(reached + 1, by - reached)
            view[shift:] |= view[:-shift].copy()
            view[:-shift] |= view[shift:].copy()
            reached += shift
    return result
