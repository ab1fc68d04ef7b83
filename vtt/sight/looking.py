"""Finding exactly what is seen from some points, all in the same passes of numpy.

Seen from a point, a wall is an interval of angles on which 1 / distance = u cos t + v sin t.
Between two neighbouring ends the nearest wall has the largest value, unless walls cross there.

The circles of all the viewpoints lie along one line, `_LAP` apart. Angles are rounded so that a
move along it is exact, and so an outline does not depend on which others were found with it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, counted, distinct
from vtt.sight.outline import Indices, SightOutline, distances_from_zero

_MOST_AT_ONCE = 15  # viewpoints
_LAP = 8.0
_ROUNDER = 192.0  # a sum with it has the precision of the last lap, or less
_HALF_TURN = math.pi + _ROUNDER - _ROUNDER
_CRACK = 1e-9  # radians: narrower than this is rounding between walls that meet
_FIRST_WALLS = 100  # in the nearest ring
_RING_GROWTH = 3
# Four walls just outside the unit circle, so that there is a wall in every direction.
_FRAME = np.array([[1, -1, 1, 1], [1, 1, -1, 1], [-1, 1, -1, -1], [-1, -1, 1, -1]]) * 1.01
_NO_WALLS = np.empty((0, 4))


class Viewpoint(NamedTuple):
    """A point to look from, among walls that are rows of x1, y1, x2, y2.

    In each direction the nearest wall of `terrain` is seen past, and the next is not. From on a
    wall, one side of it is seen.
    """

    walls: Floats
    origin: Point
    radius: float
    terrain: Floats = _NO_WALLS


class Lookout:
    """Gathers viewpoints until the outline of one is needed, and then finds them all together."""

    def __init__(self) -> None:
        self._waiting: list[
            tuple[Viewpoint, list[SightOutline]]
        ] = []  # each with its outline's place

    def plan(self, viewpoint: Viewpoint) -> Callable[[], SightOutline]:
        """Return a function that gives a viewpoint's outline."""
        if len(self._waiting) == _MOST_AT_ONCE:
            self._find_all()
        found: list[SightOutline] = []
        self._waiting.append((viewpoint, found))

        def outline() -> SightOutline:
            if not found:
                self._find_all()
            return found[0]

        return outline

    def _find_all(self) -> None:
        outlines = _outlines_of([viewpoint for viewpoint, _ in self._waiting])
        for (_, found), outline in zip(self._waiting, outlines, strict=True):
            found.append(outline)
        self._waiting = []


def outline_of(viewpoint: Viewpoint) -> SightOutline:
    """Return what is seen from one viewpoint."""
    return _outlines_of([viewpoint])[0]


class _Rings:
    """A viewpoint's walls, measured from its origin, to be let in a ring at a time."""

    def __init__(self, viewpoint: Viewpoint, number: int) -> None:
        walls, origin, self.radius, terrain = viewpoint
        lines = np.concatenate([walls, terrain]) if len(terrain) else walls
        while True:
            self._ends = np.subtract(lines.T, np.array([*origin, *origin])[:, None], order="C")
            distances = distances_from_zero(self._ends)
            if distances.min(initial=np.inf) >= self.radius * 1e-9:
                break
            hair = self.radius * 1e-7
            origin = origin[0] - hair, origin[1] - 0.618 * hair
        in_range = (distances < self.radius).nonzero()[0]
        self._order = in_range[distances[in_range].argsort()]
        self._distances = distances
        self._solid_count = len(walls)
        self._taken = 0
        self.origin = origin
        self.number = number
        self.shift = number * _LAP
        self.reached = 0.0  # all walls that are nearer have been let in

    def next_ring(self, count: int) -> tuple[Floats, Floats]:
        """Let in the nearest `count` walls. Return the new ones as columns: solid, and terrain."""
        total = len(self._order)
        if 2 * count < total:
            self.reached = float(self._distances[self._order[count]])
        else:
            count = total
            self.reached = self.radius
        chosen = self._order[self._taken : count]
        self._taken = count
        if self._solid_count == len(self._distances):
            return self._ends.take(chosen, axis=1), _NO_WALLS.T
        is_solid = chosen < self._solid_count
        return self._ends[:, chosen[is_solid]], self._ends[:, chosen[~is_solid]]


class _Wedges(NamedTuple):
    """The stretches of the line in each of which one wall is the nearest."""

    starts: Floats
    stops: Floats
    nearest: Indices


_OpenWedges = tuple[Floats, Indices]  # the starts of all wedges, and the count of open ones before


def _outlines_of(viewpoints: Sequence[Viewpoint]) -> list[SightOutline]:
    """Return what is seen from each of a few viewpoints.

    Most walls hide behind the nearest few, so they are let in a ring at a time, and only where a
    wedge is still open: where it reaches past the last ring.
    """
    unfinished = [_Rings(each, number) for number, each in enumerate(viewpoints)]
    found: dict[int, SightOutline] = {}
    frames = np.concatenate([_frame_at(each.radius, each.shift) for each in unfinished], axis=1)
    kept = frames
    seen_past = frames[:, :0]  # the nearest terrain so far
    open_wedges: _OpenWedges | None = None
    reached = np.zeros(len(viewpoints))
    count = _FIRST_WALLS
    while unfinished:
        solid, terrain = zip(*(each.next_ring(count) for each in unfinished), strict=True)
        shifts = [each.shift for each in unfinished]
        more = _in_open_wedges(_as_intervals(solid, shifts), open_wedges)
        if any(each.size for each in terrain):
            more_terrain = _in_open_wedges(_as_intervals(terrain, shifts), open_wedges)
            seen_past, behind = _peel(np.concatenate([seen_past, more_terrain], axis=1), frames)
            more = np.concatenate([more, behind], axis=1)
        kept = np.concatenate([kept, more], axis=1)
        starts, stops, nearest = _nearest_by_wedge(kept)
        u, v = kept[2:].take(nearest, axis=1)
        numbers = np.rint(starts / _LAP).astype(np.intp)
        sides = np.array([starts, stops]) - numbers * _LAP
        for each in unfinished:
            reached[each.number] = each.reached if each.reached < each.radius else np.inf
        # 1 / distance is least at one of a wedge's two sides.
        is_open = (u * np.cos(sides) + v * np.sin(sides)).min(axis=0) < 1 / reached[numbers]
        open_before = np.concatenate([[0], is_open.cumsum()])
        firsts = numbers.searchsorted(np.arange(len(viewpoints) + 1)).tolist()
        for each in unfinished:
            first, end = firsts[each.number : each.number + 2]
            if each.reached >= each.radius or open_before[first] == open_before[end]:
                cuts = np.concatenate([[-math.pi], sides[0, first + 1 : end], [math.pi]])
                own = np.s_[first:end]
                found[each.number] = SightOutline(each.origin, each.radius, cuts, u[own], v[own])
        unfinished = [each for each in unfinished if each.number not in found]
        if unfinished:
            open_wedges = starts, open_before
            kept = kept.take(distinct(nearest), axis=1)
            count *= _RING_GROWTH
    return [found[number] for number in range(len(viewpoints))]


@lru_cache(maxsize=128)
def _frame_at(radius: float, shift: float) -> Floats:
    """Return the frame around a circle, as intervals that are shared."""
    return _as_intervals([_FRAME.T * radius], [shift])


def _in_open_wedges(intervals: Floats, open_wedges: _OpenWedges | None) -> Floats:
    """Return the intervals that the last ring does not wholly hide."""
    if open_wedges is None:
        return intervals
    starts, open_before = open_wedges
    first = starts.searchsorted(intervals[0], "right") - 1
    after_last = starts.searchsorted(intervals[1])
    return intervals.compress(open_before[after_last] > open_before[first], axis=1)


def _peel(intervals: Floats, frames: Floats) -> tuple[Floats, Floats]:
    """Cut walls into the parts that are the nearest in their direction, and all the other parts."""
    count = intervals.shape[1]
    if not count:
        return intervals, intervals
    wedges = _nearest_by_wedge(np.concatenate([intervals, frames], axis=1))
    won = np.flatnonzero(wedges.nearest < count)
    winners = wedges.nearest[won]
    front = np.vstack([wedges.starts[won], wedges.stops[won], intervals[2:, winners]])
    # A wall's other parts run from its start, or a won wedge's end, to the next such wedge or its
    # own end. The wedges are in order, so a stable sort by wall pairs those starts and stops.
    every = np.arange(count)
    by_start = np.concatenate([every, winners])
    by_stop = np.concatenate([winners, every])
    starts = np.concatenate([intervals[0], front[1]])[np.argsort(by_start, kind="stable")]
    stops = np.concatenate([front[0], intervals[1]])[np.argsort(by_stop, kind="stable")]
    rest = np.vstack([starts, stops, intervals[2:, np.sort(by_start)]])
    return front, rest[:, stops - starts > _CRACK]


def _as_intervals(walls: Sequence[Floats], shifts: Sequence[float]) -> Floats:
    """Return walls as seen from (0, 0): four rows, of first angle, last angle, u and v.

    `walls` has the columns of each viewpoint's, and `shifts` its place along the line. A wall seen
    edge on is left out. One that passes due west, where angles wrap, becomes two.
    """
    ends = np.concatenate(walls, axis=1)
    x1, y1, x2, y2 = ends
    cross = x1 * y2 - y1 * x2
    a, b = np.arctan2(ends[1::2], ends[::2]) + _ROUNDER - _ROUNDER
    shift = np.array(shifts).repeat([each.shape[1] for each in walls])
    is_rising = cross > 0
    rows = np.array([np.where(is_rising, a, b), np.where(is_rising, b, a), y2 - y1, x1 - x2, shift])
    facing = (np.abs(a - b) > _CRACK / 100) & (cross != 0)
    rows = rows.compress(facing, axis=1)
    rows[2:4] /= cross[facing]
    wraps = rows[1] < rows[0]
    second_halves = rows.compress(wraps, axis=1)
    second_halves[0] = -_HALF_TURN
    rows[1, wraps] = _HALF_TURN
    rows = np.concatenate([rows, second_halves], axis=1)
    rows[:2] += rows[4]
    return rows[:4]


def _nearest_by_wedge(intervals: Floats) -> _Wedges:
    """Return the wedges in which the nearest wall stays the same.

    The line is cut at each end of each wall, and the wall that is nearest in the middle of a wedge
    wins it. Where another crosses the winner, the wedge is cut there too, and all is done again.
    """
    walls = np.arange(intervals.shape[1])
    cuts = distinct(intervals[:2])
    low, high, u, v = intervals
    while True:
        # An entry for each pair of a wall and a wedge that it spans.
        first = cuts.searchsorted(low)
        wall, wedge = counted(cuts.searchsorted(high) - first)
        wedge += first[wall]
        shifts = np.rint(cuts / _LAP) * _LAP
        angles = cuts - shifts
        cos, sin = np.cos(angles), np.sin(angles)
        pair_u = u[wall]
        pair_v = v[wall]
        at_start = pair_u * cos[wedge] + pair_v * sin[wedge]
        at_stop = pair_u * cos[1:][wedge] + pair_v * sin[1:][wedge]
        nearness = at_start + at_stop  # in proportion to that in the middle
        largest = np.full(len(cuts) - 1, -np.inf)
        np.maximum.at(largest, wedge, nearness)
        wins = (nearness == largest[wedge]).nonzero()[0]
        best = np.full(len(largest), -1)  # a pair; between two circles there is none
        best[wedge[wins]] = wins
        # A wall that is nearer at either side of a wedge crosses the winner inside it.
        winner = best[wedge]
        lead = np.maximum(at_start - at_start[winner], at_stop - at_stop[winner])
        rivals = (lead > 1e-11 * largest[wedge]).nonzero()[0]
        if not len(rivals):
            break
        du = pair_u[rivals] - pair_u[winner[rivals]]
        dv = pair_v[rivals] - pair_v[winner[rivals]]
        crossed = wedge[rivals]
        start = angles[crossed]
        crossings = start + (np.arctan2(-du, dv) - start) % math.pi + _ROUNDER - _ROUNDER
        end = angles[crossed + 1]
        inside = (crossings > start + _CRACK / 100) & (crossings < end - _CRACK / 100)
        if not inside.any():
            break
        cuts = distinct(np.concatenate([cuts, (crossings + shifts[crossed])[inside]]))
        walls = walls[distinct(wall[np.concatenate([best[best >= 0], rivals])])]
        low, high, u, v = intervals.take(walls, axis=1)
    real = ((cuts[1:] - cuts[:-1] > _CRACK) & (best >= 0)).nonzero()[0]
    return _joined(cuts[real], shifts[real], walls[wall[best[real]]])


def _joined(starts: Floats, shifts: Floats, nearest: Indices) -> _Wedges:
    """Join neighbouring wedges that end at one wall, and stretch each to the next in its circle."""
    is_new = np.concatenate([[True], nearest[1:] != nearest[:-1]])
    starts = starts[is_new]
    shifts = shifts[is_new]
    is_first = np.concatenate([[True], shifts[1:] != shifts[:-1]])
    stops = shifts + _HALF_TURN
    np.minimum(stops[:-1], starts[1:], out=stops[:-1])
    return _Wedges(np.where(is_first, shifts - _HALF_TURN, starts), stops, nearest[is_new])
