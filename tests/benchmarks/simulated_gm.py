"""A simulated GM who drags along a map's true walls, and the measure of what is traced.

Only this knows the true walls. The tracer gets the picture, the grid and the drags.
Walls are rows of two complex numbers, in cells.
"""

import numpy as np

from vtt.sight.nearby import near_pairs, nearest_on

WITHIN = 0.25  # cells between a traced wall and the true one
SPACING = 0.05  # cells between the points that are measured
AIM = 0.05  # the standard deviation of each end of a drag, in cells
DRAG = 1.5  # cells


def points_on(walls):
    """Evenly spaced points, and the heading of the wall at each."""
    along = walls[:, 1] - walls[:, 0]
    reached = np.concatenate([[0], np.cumsum(np.abs(along))])
    places = np.arange(SPACING / 2, reached[-1], SPACING)
    wall = np.searchsorted(reached, places) - 1
    headings = along[wall] / np.abs(along[wall])
    return walls[wall, 0] + headings * (places - reached[wall]), headings


def are_near(points, walls, reach=WITHIN):
    near = np.zeros(len(points), bool)
    if len(walls):
        for point, wall in near_pairs(points, *walls.T, reach):
            away = np.abs(nearest_on(*walls[wall].T, points[point]) - points[point])
            near[point[away <= reach]] = True
    return near


class TrueWalls:
    """A map's own walls, doors and windows, as far as they are on its picture."""

    def __init__(self, walls, plain, width, height):
        """`plain` says which are neither door nor window. The GM drags only along those."""
        self.walls = walls
        self.size = width, height
        self.points = self._on_picture(points_on(walls)[0])
        self.drags = self._possible_drags(walls[plain])

    def _on_picture(self, points):
        return points[self._holds(points)]

    def _holds(self, points):
        width, height = self.size
        across = np.abs(points.real - width / 2) <= width / 2 + 0.01
        return across & (np.abs(points.imag - height / 2) <= height / 2 + 0.01)

    def _possible_drags(self, walls):
        """Straight drags that keep to a wall: of full length where there is room, else half."""
        middles, headings = (each[::4] for each in points_on(walls))
        drags = np.full((len(middles), 2), np.nan, complex)
        for length in (DRAG / 2, DRAG):
            lines = middles[:, None] + headings[:, None] * np.linspace(-0.5, 0.5, 9) * length
            on_wall = are_near(lines.ravel(), walls, 0.1) & self._holds(lines.ravel())
            fits = on_wall.reshape(lines.shape).all(axis=1)
            drags[fits] = lines[fits][:, [0, -1]]
        return drags[~np.isnan(drags[:, 0])]

    def measure(self, traced):
        """The share of the true length that is found, and of the traced length that is right."""
        if not len(traced):
            return 0.0, 1.0
        right = are_near(points_on(traced)[0], self.walls)
        return are_near(self.points, traced).mean(), right.mean()

    def drag(self, rng, traced, earlier):
        """A shaky drag at a random place that is neither traced nor tried, or None if none is."""
        lines = np.linspace(*self.drags.T, 5, axis=1)
        done = np.concatenate([traced, np.reshape(earlier, (-1, 2))])
        is_open = ~are_near(lines.ravel(), done).reshape(lines.shape)
        lengths = np.abs(lines[:, -1] - lines[:, 0])
        missing = np.round(is_open.mean(axis=1) * lengths, 2)
        if missing.max() < DRAG / 3:
            return None
        return _shaky(rng, rng.choice(self.drags[missing == missing.max()]))

    def blind_drag(self, rng):
        """A shaky drag at a random place, by one who sees no preview."""
        return _shaky(rng, rng.choice(self.drags))


def _shaky(rng, drag):
    return drag + rng.normal(0, AIM, 2) + 1j * rng.normal(0, AIM, 2)
