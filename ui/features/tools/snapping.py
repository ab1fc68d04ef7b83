"""Where a point goes when a wall is drawn or moved."""

import math

import numpy as np

from ui.canvas.tool import Pointer
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Mask
from vtt.sight.scene_sight import SceneSight

MAGNET = 9  # screen pixels


def end_near(
    scene_sight: SceneSight, at: Point, reach: float, among: Mask | None = None
) -> Point | None:
    """Return the nearest end of a wall within `reach`, of all or those in the mask `among`."""
    near = scene_sight.walls.around(at, reach)
    ends = scene_sight.walls.ends[near if among is None else near & among].reshape(-1, 2)
    away = np.hypot(*(ends - at).T)
    if not len(away) or away.min() > reach:
        return None
    x, y = ends[away.argmin()].tolist()
    return x, y


def snapped(
    scene_sight: SceneSight, pointer: Pointer, zoom: float, among: Mask | None = None
) -> Point:
    """Return where the pointer puts a wall's end, always within the scene.

    That is another wall's end, else a corner or half cell of the grid, and on any wall that is
    near. Alt turns the snapping off.
    """
    scene = scene_sight.scene
    at = pointer.at
    reach = MAGNET / zoom
    if not pointer.alt:
        if end := end_near(scene_sight, at, reach, among):
            return end
        corner = scene.grid.corner(at)
        half = scene.grid.landmark(at)
        for point, pull in ((corner, reach), (half, reach / 2)):
            if math.dist(point, at) <= pull:
                at = point
                break
        near = (scene_sight.walls.nearest(each, reach * 0.6, among) for each in (at, pointer.at))
        if wall := next(filter(None, near), None):
            at = wall.nearest_to(at)
    return min(max(at[0], 0), scene.width), min(max(at[1], 0), scene.height)
