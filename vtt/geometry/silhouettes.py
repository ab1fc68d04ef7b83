"""A picture's shape, small enough to be kept with its record.

It says where a picture is clear, faint or solid, so no rule needs to decode one.
"""

import zlib
from functools import lru_cache

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.pose import Pose
from vtt.geometry.rasters import Floats, Levels, grown

SIDE = 128  # points each way, whatever the picture's shape
CLEAR = 0
FAINT = 1  # a shadow, a glow or an edge
SOLID = 2


def silhouette_of(opacity: Floats) -> bytes:
    """Return the silhouette of a picture, given its opacity from 0 to 1 at `SIDE` points each way.

    What is faint is grown by a point, so that no thin part falls between those of a coarser raster.
    """
    faint = grown(np.pad((opacity > 0.002).view(np.uint8), 1), 1)
    return zlib.compress((faint + (opacity >= 0.5)).astype(np.uint8).tobytes(), 9)


def densities(silhouette: bytes, pose: Pose, x: Floats, y: Floats) -> Levels:
    """Return CLEAR, FAINT or SOLID for each point of a scene. `x` and `y` are broadcast."""
    right, down = pose.on_axes(x, y)
    columns, rows = (
        np.clip((each + 1) * (SIDE / 2) + 1, 0, SIDE + 1).astype(np.uint8)
        for each in (-right if pose.flipped else right, down)
    )
    return _with_clear_border(silhouette)[rows, columns]


def density_at(silhouette: bytes, pose: Pose, at: Point) -> int:
    return int(densities(silhouette, pose, np.array(at[:1]), np.array(at[1:]))[0])


@lru_cache(maxsize=1024)
def _with_clear_border(silhouette: bytes) -> Levels:
    return np.pad(np.frombuffer(zlib.decompress(silhouette), np.uint8).reshape(SIDE, SIDE), 1)
