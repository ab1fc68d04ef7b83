"""Follows a wall from a sample, and then each wall that branches from it.

Only places next to what has been found are looked at. So the work grows with the length of the
walls and not with the picture, and nothing is found that does not join the sample.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from rules.errors import Cancelled
from vtt.geometry.rasters import Floats
from vtt.media.pictures import Watch
from vtt.sight.nearby import Points
from vtt.tracing.likeness import Likeness
from vtt.tracing.walking import STEP, pairings, steps_along

_MOST_WEAK_STEPS = 5
_WEAK = 0.55  # of the likeness that is needed: followed, if the wall is then clear again
_LEAST_EVIDENCE = 0.18  # for a branch: its length, times the likeness that it has to spare
_PAST_A_DOOR = 0.1  # more likeness is needed of a wall that goes on after an opening
_SIDES = np.array([-0.45, -0.3, 0.3, 0.45])[:, None]  # cells, where a true wall has no twin

# Each of these tables is for a point of a stroke that is at 0 and faces 1.
# Where a branch may leave a stroke.
_SHIFTS, _FORKS = pairings(
    np.array([-1, 0, 1]) * STEP / 3, np.radians([90, -90, 66, -66, 114, -114, 42, -42, 138, -138])
)
_SIDE_TURNS = np.exp(1j * _FORKS)
_SIDE_PLACES = _SHIFTS + _SIDE_TURNS * 0.5 / np.abs(_SIDE_TURNS.imag)
# Where a wall may go on from a stroke's end: round a corner, or after a door.
_REACHES, _CORNERS = pairings(np.arange(-0.2, 0.66, 0.07), np.radians(np.arange(-135, 136, 15)))
_GAPS, _BENDS = pairings(np.arange(0.7, 2.9, 0.3), np.radians(np.arange(-26, 27, 2)))
_END_TURNS = np.exp(1j * np.concatenate([_CORNERS, 1.6 * _BENDS]))
_END_PLACES = np.concatenate([_REACHES + 0.45 * np.exp(1j * _CORNERS), _GAPS * np.exp(1j * _BENDS)])
_END_DOUBTS = np.concatenate([np.zeros(len(_CORNERS)), np.full(len(_GAPS), _PAST_A_DOOR)])


class _Trodden:
    """The places that strokes have passed, each with the headings that they had there."""

    _SQUARE = 0.15  # cells

    def __init__(self) -> None:
        self._headings: defaultdict[tuple[int, int], list[complex]] = defaultdict(list)

    def add(self, place: complex, heading: complex) -> None:
        x, y = self._square(place)
        for near in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            self._headings[near].append(heading)

    def has(self, place: complex, heading: complex) -> bool:
        """Return whether a stroke passes near that place, more along that heading than across."""
        return any(abs((other / heading).real) > 0.7 for other in self.passes(place))

    def passes(self, place: complex) -> list[complex]:
        """Return the headings of the strokes that pass near a place."""
        return self._headings.get(self._square(place), [])

    def _square(self, place: complex) -> tuple[int, int]:
        return round(place.real / self._SQUARE), round(place.imag / self._SQUARE)


@dataclass(frozen=True, order=True)
class _Lead:
    """A place next to a stroke that looks like the wall. The likeliest sorts first."""

    rank: float
    place: complex = field(compare=False)
    heading: complex = field(compare=False)
    likeness: float = field(compare=False)
    doubt: float = field(compare=False)  # the likeness that it needs beyond the usual


class Follower:
    """Finds the strokes of one sample: smooth lines of points along the middles of its walls."""

    def __init__(self, likeness: Likeness, needed: float, done: Points, watch: Watch) -> None:
        """`needed` is the likeness of a wall. A stroke stops at the segments that are `done`."""
        self._likeness = likeness
        self._needed = needed
        # A sample that is hard to tell from the floor would branch all over it.
        self._needed_to_branch = needed + 2 * max(0, 0.95 - likeness.distinctness)
        self._watch = watch
        self._trodden = _Trodden()
        self._leads: list[_Lead] = []
        for start, end in done.tolist():
            self._tread(_points_between(start, end))

    def strokes_from(self, start: complex, end: complex) -> Iterator[Points]:
        """Yield the stroke through a sample, and then those that join it, the likeliest first."""
        stroke, _ = self._lengthened(_points_between(start, end), (end - start) / abs(end - start))
        self._go_on_from(stroke)
        yield stroke
        tried = _Trodden()
        while self._leads:
            lead = heapq.heappop(self._leads)
            if self._trodden.has(lead.place, lead.heading) or tried.has(lead.place, lead.heading):
                continue
            tried.add(lead.place, lead.heading)
            stroke, likenesses = self._lengthened(np.array([lead.place]), lead.heading)
            if self._is_wall(stroke, np.array([lead.likeness, *likenesses]) - lead.doubt):
                self._go_on_from(stroke)
                yield stroke

    def _lengthened(self, points: Points, heading: complex) -> tuple[Points, list[float]]:
        """Return a line lengthened at both ends, and the likeness of each point that is new."""
        own = _Trodden()
        for place in points[:-4].tolist():
            own.add(place, heading)
        ahead, of_ahead = self._walk(complex(points[-1]), heading, own)
        own = _Trodden()
        so_far = np.concatenate([points, ahead])
        if len(so_far) > 4:
            for each in zip(so_far[4:].tolist(), _headings(so_far)[4:].tolist(), strict=True):
                own.add(*each)
        behind, of_behind = self._walk(complex(points[0]), -heading, own)
        return np.concatenate([behind[::-1], so_far]), of_ahead + of_behind

    def _walk(
        self, place: complex, heading: complex, own: _Trodden
    ) -> tuple[list[complex], list[float]]:
        """Return the points of a walk until the wall ends or meets a stroke, with likenesses."""
        points: list[complex] = []
        likenesses: list[float] = []
        sure = 0  # how many of the points are kept, unless the wall goes on
        for step in steps_along(self._likeness, place, heading, self._needed * _WEAK):
            if not self._watch(0):
                raise Cancelled
            points.append(step.place)
            likenesses.append(step.likeness)
            has_met = any(each.has(step.place, step.heading) for each in (self._trodden, own))
            if not step.is_blind and (has_met or step.likeness >= self._needed):
                sure = len(points)
            if has_met or len(points) - sure > _MOST_WEAK_STEPS:
                break
            if len(points) > 4:
                own.add(points[-5], step.heading)
        return points[:sure], likenesses[:sure]

    def _is_wall(self, stroke: Points, likenesses: Floats) -> bool:
        """Return whether a branch is long and like enough. Rubble winds, and is as like beside."""
        if len(stroke) < 3:
            return False
        headings = _headings(stroke)
        sides = (stroke + 1j * headings * _SIDES).ravel()
        beside = self._likeness.of(sides, np.tile(headings, len(_SIDES))).clip(0).mean()
        winding = np.abs(np.angle(headings[1:] / headings[:-1])).mean()
        spare = np.minimum(likenesses - beside - 0.8 * winding, 1) - self._needed_to_branch
        return bool(spare.sum() * STEP >= _LEAST_EVIDENCE)

    def _tread(self, stroke: Points) -> None:
        for each in zip(stroke.tolist(), _headings(stroke).tolist(), strict=True):
            self._trodden.add(*each)

    def _go_on_from(self, stroke: Points) -> None:
        """Take a stroke as found, and look for leads along its sides and past its free ends."""
        ends = stroke[[0, -1]]
        back = min(5, len(stroke) - 1)
        outward = np.exp(1j * np.angle(ends - stroke[[back, -1 - back]]))
        is_free = [not self._trodden.passes(each) for each in ends.tolist()]
        self._look(ends[is_free], outward[is_free], _END_PLACES, _END_TURNS, _END_DOUBTS)
        self._tread(stroke)
        headings = _headings(stroke)
        for first in range(0, len(stroke), 32):
            part = slice(first, first + 32)
            self._look(stroke[part], headings[part], _SIDE_PLACES, _SIDE_TURNS, np.zeros(1))

    def _look(
        self, points: Points, headings: Points, offsets: Points, turns: Points, doubts: Floats
    ) -> None:
        """Try a table of places from each of some points, and keep the leads among them."""
        places = (points[:, None] + headings[:, None] * offsets).ravel()
        turned = (headings[:, None] * turns).ravel()
        found = self._likeness.of(places, turned)
        doubts = np.resize(doubts, len(places))
        promising = found - doubts > self._needed_to_branch
        columns = doubts - found, places, turned, found, doubts
        for row in zip(*(each[promising].tolist() for each in columns), strict=True):
            heapq.heappush(self._leads, _Lead(*row))


def _headings(stroke: Points) -> Points:
    return np.asarray(np.exp(1j * np.angle(np.gradient(stroke))))


def _points_between(start: complex, end: complex) -> Points:
    return np.linspace(start, end, max(2, round(abs(end - start) / STEP) + 1), dtype=complex)
