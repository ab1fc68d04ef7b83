"""Joins segments that lie in one line, so that nothing shows where they met."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from vtt.geometry.grid import Point, Segment

_SHARPEST_BEND = 0.05  # radians
_MOST_AT_A_JOINT = 8  # segments; trying each pair of more would be slow


def straight_runs(segments: Iterable[Segment], slack: float) -> list[Segment]:
    """Return segments as long as can be that cover these, in an order that owes nothing to theirs.

    A joint goes if the line without it passes within `slack` of it.
    """
    runs = sorted(set(map(_in_order, _without_overlaps(segments))))
    return sorted(_in_order(each) for each in _without_slight_bends(runs, slack))


def _in_order(segment: Segment) -> Segment:
    return min(segment), max(segment)


def _without_overlaps(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Yield one segment for each group that touch or overlap in exactly one line."""
    lines: dict[tuple[float, ...], list[Segment]] = defaultdict(list)
    for segment in segments:
        (x1, y1), (x2, y2) = ((round(x, 6), round(y, 6)) for x, y in segment)
        a, b = _in_order(((x1, y1), (x2, y2)))
        if length := math.dist(a, b):
            dx, dy = (b[0] - a[0]) / length, (b[1] - a[1]) / length
            lines[round(dx, 5), round(dy, 5), round(a[0] * dy - a[1] * dx, 2)].append((a, b))
    for (dx, dy, _), line in lines.items():
        along = {point: point[0] * dx + point[1] * dy for segment in line for point in segment}
        (start, end), *others = sorted(line, key=lambda segment: (along[segment[0]], segment))
        for a, b in others:
            if along[a] > along[end]:
                yield start, end
                start = a
            if along[b] > along[end]:
                end = b
        yield start, end


def _without_slight_bends(segments: list[Segment], slack: float) -> list[Segment]:
    """Return segments with each pair that meet almost in line as one."""
    strays = dict.fromkeys(segments, 0.0)  # how far each may be from the joints that it replaces
    far_ends: dict[Point, set[Point]] = defaultdict(set)
    for a, b in segments:
        far_ends[a].add(b)
        far_ends[b].add(a)
    for joint in sorted(far_ends):
        ends = far_ends[joint]
        for a, b in combinations(sorted(ends) if len(ends) <= _MOST_AT_A_JOINT else (), 2):
            if not (a in ends and b in ends) or _bend(a, joint, b) > _SHARPEST_BEND:
                continue
            halves = _in_order((a, joint)), _in_order((joint, b))
            stray = max(strays[half] for half in halves) + _off_line(a, joint, b)
            if stray <= slack:
                for half in halves:
                    del strays[half]
                strays[a, b] = stray
                ends -= {a, b}
                far_ends[a] = far_ends[a] - {joint} | {b}
                far_ends[b] = far_ends[b] - {joint} | {a}
    return list(strays)


def _bend(a: Point, joint: Point, b: Point) -> float:
    before = math.atan2(joint[1] - a[1], joint[0] - a[0])
    after = math.atan2(b[1] - joint[1], b[0] - joint[0])
    return abs(math.remainder(after - before, math.tau))


def _off_line(a: Point, joint: Point, b: Point) -> float:
    area = (b[0] - a[0]) * (joint[1] - a[1]) - (b[1] - a[1]) * (joint[0] - a[0])
    return abs(area) / math.dist(a, b)
