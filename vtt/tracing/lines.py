"""Segments as pairs of complex numbers, in cells, and what is left of them beside others."""

from collections.abc import Iterable, Iterator

import numpy as np

from vtt.geometry.rasters import Floats, Mask
from vtt.sight.nearby import Points, nearest_on

Line = tuple[complex, complex]

_SAME_WALL = 0.25  # cells between two lines that stand for one wall
_CROSSING = 0.75  # cells: the longest stretch that is so near to a wall by only crossing it
_SPACING = 0.05  # cells
_SHORTEST_REST = 0.15


def as_array(lines: Iterable[Line]) -> Points:
    return np.array(list(lines), complex).reshape(-1, 2)


def crossing(first: complex, heading: complex, second: complex, other_heading: complex) -> complex:
    """Return where two lines cross that are not parallel, each given by a point and a heading."""
    share = ((second - first) / other_heading).imag / (heading / other_heading).imag
    return first + heading * share


def around(lines: Points, start: complex, end: complex, reach: float) -> Mask:
    """Return which lines have a bounding box within reach of that of a segment."""
    near = np.ones(len(lines), bool)
    for values, a, b in ((lines.real, start.real, end.real), (lines.imag, start.imag, end.imag)):
        near &= np.minimum(values[:, 0], values[:, 1]) <= max(a, b) + reach
        near &= np.maximum(values[:, 0], values[:, 1]) >= min(a, b) - reach
    return near


def distances(points: Points, lines: Points) -> Floats:
    """Return how far each point is from each line, with a row for each point."""
    return np.abs(nearest_on(lines[:, 0], lines[:, 1], points[:, None]) - points[:, None])


def apart_from(line: Line, others: Points) -> Iterator[Line]:
    """Yield the stretches of a line that do not double any of the others."""
    start, end = line
    near = others[around(others, start, end, _SAME_WALL)]
    points = np.linspace(start, end, int(abs(end - start) / _SPACING) + 2, dtype=complex)
    doubles = np.asarray((distances(points, near) < _SAME_WALL).any(axis=1))
    if doubles.all():
        return
    for first, last in runs_of(doubles):
        if abs(points[last] - points[first]) < _CROSSING:
            doubles[first : last + 1] = False
    if not doubles.any():
        yield line
        return
    for first, last in runs_of(~doubles):
        if abs(points[last] - points[first]) >= _SHORTEST_REST:
            yield complex(points[first]), complex(points[last])


def outside_box(line: Line, corner: complex, opposite: complex) -> Iterator[Line]:
    """Yield the stretches of a line that are not in a box."""
    start, end = line
    enter = 0.0
    leave = 1.0
    for axis in (1, 1j):
        a, b = (start / axis).real, (end / axis).real
        low, high = sorted(((corner / axis).real, (opposite / axis).real))
        if abs(b - a) > 1e-9:
            near, far = sorted(((low - a) / (b - a), (high - a) / (b - a)))
            enter = max(enter, near)
            leave = min(leave, far)
        elif not low <= a <= high:
            leave = 0.0
    if enter >= leave:
        yield line
        return
    rests = (start, start + (end - start) * enter), (start + (end - start) * leave, end)
    yield from (each for each in rests if abs(each[1] - each[0]) >= _SHORTEST_REST)


def outside_stretch(line: Line, start: complex, end: complex) -> Iterator[Line]:
    """Yield what is left of a line without a stretch, which is all of it unless that lies on it."""
    along = end - start
    a, b = ((each - start) / along for each in line)
    if max(abs(a.imag), abs(b.imag)) * abs(along) > _SAME_WALL / 2:
        yield line
        return
    length = abs(along)
    for first, last in outside_box((a * length, b * length), -1j, length + 1j):
        is_whole = (first, last) == (a * length, b * length)
        yield line if is_whole else (start + first * along / length, start + last * along / length)


def runs_of(mask: Mask) -> list[list[int]]:
    """Return the first and last index of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list((edges.reshape(-1, 2) - (0, 1)).tolist())
