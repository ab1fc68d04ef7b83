"""Finds each label a place where it covers no token and no other label."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, product

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box

_GAP = 1.5  # pixels that a label keeps clear round it
_BUCKET = 96  # pixels
_MOST_RINGS_IN_ROOM = 60


@dataclass(frozen=True)
class Wanted:
    """A label to be placed by its token. All is in pixels of the screen."""

    at: Point
    reach: float  # half of the token's width
    width: float
    height: float
    needed: bool = False  # it goes as far off as it must, where another would be left out


class LabelPlaces:
    """The parts of a screen that are taken. Those who ask first get the best places."""

    def __init__(self, tokens: Iterable[tuple[Point, float]], room: Box) -> None:
        """Each token is its centre and half of its width. A needed label stays in the `room`."""
        self._taken: dict[tuple[int, int], list[Box]] = defaultdict(list)
        self._room = room
        for (x, y), reach in tokens:
            self._take((x - reach, y - reach, x + reach, y + reach))

    def place(self, label: Wanted) -> Box | None:
        """Take the best free place for a label and return it, or None if there is none."""
        for x, y in self._middles(label):
            box = _box_at(x, y, label)
            if self._is_free(box):
                self._take((box[0] - _GAP, box[1] - _GAP, box[2] + _GAP, box[3] + _GAP))
                return box
        return None

    def _middles(self, label: Wanted) -> Iterator[Point]:
        if not label.needed:
            yield from _beside(label)
            return
        x, y = label.at
        if holds(self._room, (x, y, x, y)):
            places = (each for ring in range(_MOST_RINGS_IN_ROOM) for each in _ring(label, ring))
            yield from (each for each in places if holds(self._room, _box_at(*each, label)))
        for ring in count():
            yield from _ring(label, ring)

    def _take(self, box: Box) -> None:
        for bucket in _buckets(box):
            self._taken[bucket].append(box)

    def _is_free(self, box: Box) -> bool:
        left, top, right, bottom = box
        for bucket in _buckets(box):
            for other in self._taken.get(bucket, ()):
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return False
        return True


def _beside(label: Wanted) -> list[Point]:
    """Return the middles of the places that touch a token: below, above, and then at its sides."""
    x, y = label.at
    across = label.reach + _GAP + label.width / 2
    down = label.reach + _GAP + label.height / 2
    places = [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]
    overhang = label.width / 2 - label.reach + _GAP
    if overhang > 0:  # flush with one edge of the token
        places += product((x + overhang, x - overhang), (y + down, y - down))
    return places


def _ring(label: Wanted, ring: int) -> list[Point]:
    """Return the middles of the places that are so many steps away from a token."""
    if not ring:
        return _beside(label)
    away = label.reach + _GAP + ring * max(label.height, label.reach) / 2
    turns = (math.radians(90 + 22.5 * step) for step in sorted(range(-7, 9), key=abs))
    return [
        (
            label.at[0] + (away + label.width / 2) * math.cos(turn),
            label.at[1] + (away + label.height / 2) * math.sin(turn),
        )
        for turn in turns
    ]


def _box_at(x: float, y: float, label: Wanted) -> Box:
    return x - label.width / 2, y - label.height / 2, x + label.width / 2, y + label.height / 2


def holds(outer: Box, box: Box, margin: float = 0) -> bool:
    """Return whether one box is inside another, by at least that margin."""
    left, top, right, bottom = box
    across = outer[0] + margin <= left and right <= outer[2] - margin
    return across and outer[1] + margin <= top and bottom <= outer[3] - margin


def _buckets(box: Box) -> Iterator[tuple[int, int]]:
    columns = range(int(box[0] // _BUCKET), int(box[2] // _BUCKET) + 1)
    return product(columns, range(int(box[1] // _BUCKET), int(box[3] // _BUCKET) + 1))
