"""Finds each label a place where it covers no token and no other label."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box

GAP = 1.5  # pixels that a label keeps clear round it
_MOST_RINGS_IN_ROOM = 60
_MOST_BOXES = 16


class Wanted(NamedTuple):
    """A token, and the label to be placed by it. All is in pixels of the screen."""

    at: Point
    reach: float  # half of the token's width
    rank: int  # the lowest chooses first; no two have the same
    width: float = 0  # nothing, if it has no label
    height: float = 0
    needed: bool = False  # it goes as far off as it must, and is ranked before all that do not


class _Entry:
    """A token and its label's place."""

    __slots__ = ("body", "claim", "is_placed", "key", "place", "range", "rank", "waits", "wanted")

    def __init__(self, key: int, wanted: Wanted) -> None:
        (x, y), reach, self.rank, width, height, needed = wanted
        self.key = key
        self.wanted = wanted
        self.body: Box = x - reach, y - reach, x + reach, y + reach
        across = reach + width + 3 * GAP
        down = reach + height + 3 * GAP
        self.range: Box = x - across, y - down, x + across, y + down  # of the places that touch it
        self.place: Box | None = None
        self.claim: Box | None = None  # its place, with the gap round it
        self.is_placed = False  # it may have been, and have found no place
        self.waits = width > 0 and not needed  # for its turn to choose a place


class LabelPlaces:
    """The places of labels, as if each in order of rank took the best that was left.

    A label's place depends on its neighbours alone. So it is found only when it is asked for, and
    found again only when a neighbour or a neighbour's label has moved.
    """

    def __init__(self, band: float, room: Box) -> None:
        """Tokens are filed in rows, each a `band` high. A needed label stays in the `room`."""
        self.room = room
        self._band = band
        self._rows: dict[int, dict[int, _Entry]] = defaultdict(dict)
        self._entries: dict[int, _Entry] = {}
        self._needy: dict[int, _Entry] = {}
        self.needed: dict[int, Box] = {}  # the places of those, which are always known
        self._tallest = 0.0  # how far any range has reached above or below its token's centre
        self._disturbed: list[Box] = []  # where something has come or gone since `settle`

    def put(self, key: int, wanted: Wanted) -> None:
        """Add a token, or replace it. Call `settle` after the last."""
        if before := self._entries.get(key):
            if before.wanted == wanted:
                return
            self.remove(key)
        entry = self._entries[key] = _Entry(key, wanted)
        y = wanted.at[1]
        self._rows[int(y // self._band)][key] = entry
        self._tallest = max(self._tallest, y - entry.range[1])
        if wanted.needed:
            self._needy[key] = entry
        self._disturbed.append(entry.range)

    def remove(self, key: int) -> None:
        """Take a token away. Call `settle` after the last."""
        entry = self._entries.pop(key)
        del self._rows[int(entry.wanted.at[1] // self._band)][key]
        self._needy.pop(key, None)
        self._disturbed.append(entry.range)

    def settle(self) -> list[int]:
        """Bring the places that were given out up to date, and return whose have changed."""
        changed = self._place_needed()
        near = (entry for box in fewer(self._disturbed) for entry in self._near(box))
        due = {entry.rank: entry for entry in near if entry.is_placed}
        self._disturbed = []
        return changed + self._place_in_order(due)

    def place_of(self, key: int) -> Box | None:
        """Return the place of a token's label, or None if there is none."""
        entry = self._entries[key]
        if entry.wanted.needed:
            return self.needed[key]
        if entry.waits:
            self._place_in_order({entry.rank: entry})
        return entry.place

    def _place_needed(self) -> list[int]:
        before = self.needed
        now: dict[int, Box] = {}
        for entry in sorted(self._needy.values(), key=lambda each: each.rank):
            labels = [grown(each, GAP) for each in now.values()]
            now[entry.key] = next(
                box
                for box in places_for(entry.wanted, self.room)
                if _is_free(box, labels + [each.body for each in self._near(box)])
            )
        self.needed = now
        self._disturbed += [grown(box, GAP) for _, box in before.items() ^ now.items()]
        return [key for key, box in now.items() if before.get(key) != box]

    def _place_in_order(self, due: dict[int, _Entry]) -> list[int]:
        """Place these labels, those on which they depend, and those that they then displace."""
        changed = []
        needed = [grown(each, GAP) for each in self.needed.values()]
        ranks = sorted(due)
        neighbours: dict[int, list[_Entry]] = {}  # by rank
        while ranks:
            rank = ranks[0]
            entry = due[rank]
            near = neighbours[rank] = neighbours.get(rank) or self._near(entry.range)
            waited_for = [each for each in near if each.waits and each.rank < rank]
            if not waited_for:
                del due[heapq.heappop(ranks)]
                taken = needed + [each.body for each in near]
                taken += [each.claim for each in near if each.claim and each.rank < rank]
                if _move(entry, taken):
                    changed.append(entry.key)
                    waited_for = [each for each in near if each.is_placed and each.rank > rank]
            for each in waited_for:
                if each.rank not in due:
                    due[each.rank] = each
                    heapq.heappush(ranks, each.rank)
        return changed

    def _near(self, box: Box) -> list[_Entry]:
        """Return the tokens whose range meets a box."""
        left, top, right, bottom = box
        first = int((top - self._tallest) // self._band)
        last = int((bottom + self._tallest) // self._band)
        return [
            entry
            for row in map(self._rows.get, range(first, last + 1))
            if row
            for entry in row.values()
            if (its := entry.range)[0] < right and left < its[2]
            if its[1] < bottom and top < its[3]
        ]


def _move(entry: _Entry, taken: Sequence[Box]) -> bool:
    """Give a label its best free place, and return whether it was placed elsewhere before."""
    place = None
    for box in _beside(entry.wanted):
        if _is_free(box, taken):
            place = box
            break
    has_moved = entry.is_placed and place != entry.place
    entry.place = place
    entry.claim = place and grown(place, GAP)
    entry.is_placed = True
    entry.waits = False
    return has_moved


def places_for(label: Wanted, room: Box) -> Iterator[Box]:
    """Yield the places that a label may have, the best first. For a needed one they never end."""
    if not label.needed:
        yield from _beside(label)
        return
    if holds(room, (*label.at, *label.at)):
        for ring in range(_MOST_RINGS_IN_ROOM):
            yield from (box for box in _ring(label, ring) if holds(room, box))
    for ring in count():
        yield from _ring(label, ring)


def _beside(label: Wanted) -> Iterator[Box]:
    """Yield the places that touch a token: below, above, and then at its sides."""
    (x, y), reach, _, width, height, _ = label
    down = reach + GAP + height / 2
    yield _box_at(x, y + down, label)
    yield _box_at(x, y - down, label)
    across = reach + GAP + width / 2
    yield _box_at(x + across, y, label)
    yield _box_at(x - across, y, label)
    overhang = width / 2 - reach + GAP
    if overhang > 0:  # flush with one edge of the token
        for middle in (x + overhang, x - overhang):
            yield _box_at(middle, y + down, label)
            yield _box_at(middle, y - down, label)


def _ring(label: Wanted, ring: int) -> Iterator[Box]:
    """Yield the places that are so many steps away from a token."""
    if not ring:
        yield from _beside(label)
        return
    away = label.reach + GAP + ring * max(label.height, label.reach) / 2
    for step in sorted(range(-7, 9), key=abs):
        turn = math.radians(90 + 22.5 * step)
        x = label.at[0] + (away + label.width / 2) * math.cos(turn)
        y = label.at[1] + (away + label.height / 2) * math.sin(turn)
        yield _box_at(x, y, label)


def _box_at(x: float, y: float, label: Wanted) -> Box:
    across = label.width / 2
    down = label.height / 2
    return x - across, y - down, x + across, y + down


def _is_free(box: Box, taken: Sequence[Box]) -> bool:
    left, top, right, bottom = box
    for other in taken:
        if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
            return False
    return True


def fewer(boxes: Sequence[Box]) -> Sequence[Box]:
    """Return each box once, or for many one round them all, which is quicker to go through."""
    if len(boxes) <= _MOST_BOXES:
        return list(dict.fromkeys(boxes))
    return [around(boxes)]


def around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def holds(outer: Box, box: Box) -> bool:
    """Return whether one box is inside another."""
    left, top, right, bottom = box
    return outer[0] <= left and right <= outer[2] and outer[1] <= top and bottom <= outer[3]
