"""Exact line of sight from one point.

Seen from there, a wall is an interval of angles on which 1 / distance = u cos t + v sin t. Between
two neighbouring ends of intervals the nearest wall has the largest value, unless walls cross there.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box, Floats, Mask, counted, distinct

Indices = NDArray[np.intp]
_Ring = tuple[Floats, Indices]  # its cuts, and the count of open wedges before each
_CRACK = 1e-9  # radians: narrower than this is rounding between walls that meet
_FIRST_WALLS = 160  # in the nearest ring; a second ring costs more than so many walls do
# Four walls just outside the unit circle, so that there is a wall in every direction.
_FRAME = np.array([[1, -1, 1, 1], [1, 1, -1, 1], [-1, 1, -1, -1], [-1, -1, 1, -1]]) * 1.01
_NO_WALLS = np.empty((0, 4))


@dataclass(frozen=True, eq=False)
class SightOutline:
    """What can be seen from `origin`, as a fan of wedges.

    Wedge i runs from the angle cuts[i] to cuts[i + 1]. It ends at the wall on which u[i] x + v[i] y
    = 1, with x and y measured from the origin.
    """

    origin: Point
    radius: float
    cuts: Floats
    u: Floats
    v: Floats

    @cached_property
    def corners(self) -> Floats:
        """The corners of its polygon, two for each wedge. `radius` does not trim them."""
        angles = np.stack([self.cuts[:-1], self.cuts[1:]], axis=1)
        cos, sin = np.cos(angles), np.sin(angles)
        # A hair short, so that a point on a wall is seen from neither side.
        far = (1 - 1e-9) / (self.u[:, None] * cos + self.v[:, None] * sin)
        return np.stack([far * cos, far * sin], axis=2).reshape(-1, 2) + self.origin

    @cached_property
    def box(self) -> Box:
        left, top = np.maximum(self.corners.min(axis=0), np.subtract(self.origin, self.radius))
        right, bottom = np.minimum(self.corners.max(axis=0), np.add(self.origin, self.radius))
        return float(left), float(top), float(right), float(bottom)

    def holds(self, points: Floats, within: float = math.inf) -> Mask:
        """Return which points are seen: in range, and short of their wedge's wall."""
        x = points[:, 0] - self.origin[0]
        y = points[:, 1] - self.origin[1]
        wedge = self.cuts[1:-1].searchsorted(np.arctan2(y, x))
        short_of_wall = self.u[wedge] * x + self.v[wedge] * y < 1 - 1e-9
        return np.asarray(short_of_wall & (x * x + y * y <= min(self.radius, within) ** 2))

    def meets(self, wall: Floats) -> bool:
        """Return whether a wall is in what is seen, or on its edge.

        It is if, in any wedge that it spans or touches, some of it is not past that wedge's wall.
        """
        x1, y1, x2, y2 = (wall - (*self.origin, *self.origin)).tolist()
        dx, dy = x2 - x1, y2 - y1
        along = min(max(-(x1 * dx + y1 * dy) / (dx * dx + dy * dy + 1e-300), 0), 1)
        away = math.hypot(x1 + along * dx, y1 + along * dy)
        if away > self.radius:
            return False
        hair = self.radius * 1e-6
        if away < 10 * hair:
            return True
        if x1 * y2 < y1 * x2:  # so that the angle rises from its start to its end
            x1, y1, dx, dy = x2, y2, -dx, -dy
        start = math.atan2(y1, x1)
        span = math.atan2(abs(x1 * dy - y1 * dx), x1 * (x1 + dx) + y1 * (y1 + dy))
        slack = 2 * hair / away

        def share_at(angle: float, otherwise: float) -> float:
            """Return how far along the wall the ray at an angle crosses it."""
            cos, sin = math.cos(angle), math.sin(angle)
            if not start < angle < start + span or dx * sin == dy * cos:
                return otherwise
            return min(max((y1 * cos - x1 * sin) / (dx * sin - dy * cos), 0), 1)

        inner_cuts = self.cuts[1:-1]
        for turn in (0, math.tau, -math.tau):  # angles wrap due west
            low, high = start - slack - turn, start + span + slack - turn
            if low > math.pi or high < -math.pi:
                continue
            first, last = inner_cuts.searchsorted((low, high)).tolist()
            for wedge in range(first, last + 1):
                left, right = (self.cuts[wedge : wedge + 2] + turn).tolist()
                u, v = float(self.u[wedge]), float(self.v[wedge])
                for share in (share_at(left - slack, 0), share_at(right + slack, 1)):
                    if u * (x1 + share * dx) + v * (y1 + share * dy) <= 1 + hair * math.hypot(u, v):
                        return True
        return False


def look(walls: Floats, origin: Point, radius: float, terrain: Floats = _NO_WALLS) -> SightOutline:
    """Return what is seen from a point among walls, which are rows of x1, y1, x2, y2.

    In each direction the nearest wall of `terrain` is seen past, and the next is not.

    Most walls hide behind the nearest few, so they are let in a ring at a time, and only where a
    wedge is still open: where it reaches past the last ring. From on a wall, one side of it is
    seen.
    """
    ends = np.concatenate([walls, terrain]) - (*origin, *origin)
    distance = _distances_from_zero(ends)
    if len(ends) and distance.min() < radius * 1e-9:
        hair = radius * 1e-7
        return look(walls, (origin[0] - hair, origin[1] - 0.618 * hair), radius, terrain)
    frame = _frame_at(radius)
    kept = frame
    seen_past = frame[:, :0]  # the nearest terrain so far
    solid = np.s_[: len(walls)]
    not_solid = np.s_[len(walls) :]
    reached = 0.0
    count = _FIRST_WALLS
    last_ring: _Ring | None = None
    while True:
        ring = np.partition(distance, count)[count] if 2 * count < len(ends) else radius
        ring = min(ring, radius)
        in_ring = (distance >= reached) & (distance < ring)
        more = _in_open_wedges(ends[solid].compress(in_ring[solid], axis=0), last_ring)
        if len(terrain):
            more_terrain = _in_open_wedges(ends[not_solid][in_ring[not_solid]], last_ring)
            seen_past, behind = _peel(np.concatenate([seen_past, more_terrain], axis=1), frame)
            more = np.concatenate([more, behind], axis=1)
        kept = np.concatenate([kept, more], axis=1)
        cuts, nearest = _nearest_by_wedge(kept)
        u = kept[2, nearest]
        v = kept[3, nearest]
        if ring >= radius:
            return SightOutline(origin, radius, cuts, u, v)
        cos, sin = np.cos(cuts), np.sin(cuts)
        # 1 / distance is least at one of a wedge's two sides.
        least_nearness = np.minimum(u * cos[:-1] + v * sin[:-1], u * cos[1:] + v * sin[1:])
        is_open = least_nearness * ring < 1
        if not is_open.any():
            return SightOutline(origin, radius, cuts, u, v)
        last_ring = cuts, np.concatenate([[0], np.cumsum(is_open)])
        kept = kept[:, distinct(nearest)]
        reached = ring
        count *= 5


@lru_cache(maxsize=32)
def _frame_at(radius: float) -> Floats:
    """Return the frame around a circle, as intervals that are shared."""
    return _as_intervals(_FRAME * radius)


def _in_open_wedges(ends: Floats, last_ring: _Ring | None) -> Floats:
    """Return as intervals the walls that the last ring does not wholly hide."""
    intervals = _as_intervals(ends)
    if last_ring is None:
        return intervals
    cuts, open_before = last_ring
    first = cuts.searchsorted(intervals[0], "right") - 1
    after_last = cuts.searchsorted(intervals[1])
    return intervals.compress(open_before[after_last] > open_before[first], axis=1)


def _peel(intervals: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """Cut walls into the parts that are the nearest in their direction, and all the other parts."""
    count = intervals.shape[1]
    if not count:
        return intervals, intervals
    cuts, nearest = _nearest_by_wedge(np.concatenate([intervals, frame], axis=1))
    won = np.flatnonzero(nearest < count)
    winners = nearest[won]
    front = np.vstack([cuts[won], cuts[won + 1], intervals[2:, winners]])
    # A wall's other parts run from its start, or a won wedge's end, to the next such wedge or its
    # own end. The wedges are in order, so a stable sort by wall pairs those starts and stops.
    every = np.arange(count)
    by_start = np.concatenate([every, winners])
    by_stop = np.concatenate([winners, every])
    starts = np.concatenate([intervals[0], front[1]])[np.argsort(by_start, kind="stable")]
    stops = np.concatenate([front[0], intervals[1]])[np.argsort(by_stop, kind="stable")]
    rest = np.vstack([starts, stops, intervals[2:, np.sort(by_start)]])
    return front, rest[:, stops - starts > _CRACK]


def distances(walls: Floats, point: Point) -> Floats:
    """Return the distance from a point to the nearest part of each wall."""
    return _distances_from_zero(walls - (*point, *point))


def _distances_from_zero(ends: Floats) -> Floats:
    """Return how far each wall is from (0, 0), by projecting that point on it."""
    x, y, x2, y2 = ends.T
    dx, dy = x2 - x, y2 - y
    along = np.minimum(np.maximum(-(x * dx + y * dy) / (dx * dx + dy * dy + 1e-300), 0), 1)
    x, y = x + along * dx, y + along * dy
    result: Floats = np.sqrt(x * x + y * y)
    return result


def _as_intervals(ends: Floats) -> Floats:
    """Return walls as seen from (0, 0): four rows, of first angle, last angle, u and v.

    A wall seen edge on is left out. One that passes due west, where angles wrap, becomes two.
    """
    x1, y1, x2, y2 = ends.T
    cross = x1 * y2 - y1 * x2
    a = np.arctan2(y1, x1)
    b = np.arctan2(y2, x2)
    rows = np.array([np.where(cross > 0, a, b), np.where(cross > 0, b, a), y2 - y1, x1 - x2])
    facing = (np.abs(a - b) > _CRACK / 100) & (cross != 0)
    rows = rows.compress(facing, axis=1)
    rows[2:] /= cross[facing]
    wraps = rows[1] < rows[0]
    second_halves = rows.compress(wraps, axis=1)
    second_halves[0] = -math.pi
    rows[1, wraps] = math.pi
    return np.concatenate([rows, second_halves], axis=1)


def _nearest_by_wedge(intervals: Floats) -> tuple[Floats, Indices]:
    """Return the angles where the nearest wall changes, and that wall in each wedge.

    The circle is cut at each end of each wall, and the wall that is nearest in the middle of a
    wedge wins it. Where another crosses the winner, the wedge is cut there too, and all is done
    again.
    """
    walls = np.arange(intervals.shape[1])
    cuts = distinct(intervals[:2])
    while True:
        low, high, u, v = intervals.take(walls, axis=1)
        # An entry for each pair of a wall and a wedge that it spans.
        first = cuts.searchsorted(low)
        wall, wedge = counted(cuts.searchsorted(high) - first)
        wedge += first[wall]
        pair_u = u[wall]
        pair_v = v[wall]
        middles = (cuts[:-1] + cuts[1:]) / 2
        nearness = pair_u * np.cos(middles)[wedge] + pair_v * np.sin(middles)[wedge]
        largest = np.full(len(middles), -np.inf)
        np.maximum.at(largest, wedge, nearness)
        best = np.zeros(len(middles), np.intp)
        wins = nearness == largest[wedge]
        best[wedge[wins]] = wall[wins]
        # A wall that is nearer at either side of a wedge crosses the winner inside it.
        du = pair_u - u[best][wedge]
        dv = pair_v - v[best][wedge]
        cos, sin = np.cos(cuts), np.sin(cuts)
        lead = np.maximum(
            du * cos[wedge] + dv * sin[wedge], du * cos[wedge + 1] + dv * sin[wedge + 1]
        )
        rivals = (lead > 1e-11 * largest[wedge]).nonzero()[0]
        if not len(rivals):
            return _merge_wedges(cuts, walls[best])
        start = cuts[wedge[rivals]]
        end = cuts[wedge[rivals] + 1]
        crossings = start + (np.arctan2(-du[rivals], dv[rivals]) - start) % math.pi
        inside = (crossings > start + _CRACK / 100) & (crossings < end - _CRACK / 100)
        if not inside.any():
            return _merge_wedges(cuts, walls[best])
        cuts = distinct(np.concatenate([cuts, crossings[inside]]))
        walls = walls[distinct(np.concatenate([best, wall[rivals]]))]


def _merge_wedges(cuts: Floats, nearest: Indices) -> tuple[Floats, Indices]:
    """Drop the wedges that are mere cracks, and join neighbours that end at one wall."""
    wide = np.flatnonzero(cuts[1:] - cuts[:-1] > _CRACK)
    nearest = nearest[wide]
    new = np.concatenate([[True], nearest[1:] != nearest[:-1]])
    cuts = np.concatenate([cuts[wide[new]], [math.pi]])
    cuts[0] = -math.pi
    return cuts, nearest[new]
