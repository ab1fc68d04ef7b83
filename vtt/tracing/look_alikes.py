"""From one drag to the straight segments that look like it and join it."""

from collections.abc import Iterator

import numpy as np

from vtt.media.pictures import Watch
from vtt.sight.nearby import Points
from vtt.tracing.following import Follower
from vtt.tracing.likeness import Likeness
from vtt.tracing.lines import Line, runs_of
from vtt.tracing.samples import laid_on_wall
from vtt.tracing.straightening import straightened
from vtt.tracing.surface import Surface

_NEEDED = 0.45  # the likeness of a wall, until the GM tightens or loosens it
_FOR_EACH_TIGHTNESS = 0.09
_LEAST_DISTINCT = 0.72  # a sample that is less so is taken for floor
_CLEARLY_DISTINCT = 0.9  # one that is less so is also tried as a wider wall
_WIDELY_DISTINCT = 0.95  # and must then be more so, since at that scale much stands out
_WIDE = 2.5  # times the usual width
_NARROWEST_DOORWAY = 0.75  # cells
_CLEAR = 0.8  # the likeness of a wall in which a doorway can be told from a shadow
_FADING = 0.65  # of that wall's likeness, at the sides of a doorway
_GONE = 0.42  # and in most of it
_SPACING = 0.08  # cells between the places that are tried for a doorway
_SLIPS = np.linspace(-0.14, 0.14, 8)[:, None]  # cells by which a segment may be off its wall


def lines_like(
    surface: Surface,
    drag: Line,
    tightness: int,
    done: Points,
    grid_corner: complex | None,
    watch: Watch,
) -> list[Line] | None:
    """Return the walls that look like a drag and join it, or None if it is along no wall."""
    if (learned := _learned(surface, drag)) is None:
        return None
    likeness, sample, unit = learned
    needed = _NEEDED + _FOR_EACH_TIGHTNESS * tightness
    follower = Follower(likeness, needed, done / unit, watch)
    return [
        (a * unit, b * unit)
        for stroke in follower.strokes_from(*sample)
        for start, end in straightened(stroke * unit, grid_corner)
        for a, b in _without_doorways((start / unit, end / unit), likeness)
    ]


def _learned(surface: Surface, drag: Line) -> tuple[Likeness, Line, float] | None:
    """Return a drag's likeness and its sample, with the cells that are their unit of length."""
    best = None
    for unit, least in ((1, _LEAST_DISTINCT), (_WIDE, _WIDELY_DISTINCT)):
        scaled = surface.in_units_of(unit)
        if sample := laid_on_wall(scaled, drag[0] / unit, drag[1] / unit):
            likeness = Likeness(scaled, *sample)
            if likeness.distinctness >= least:
                best = likeness, sample, unit
            if likeness.distinctness >= _CLEARLY_DISTINCT:
                break
    return best


def _without_doorways(line: Line, likeness: Likeness) -> Iterator[Line]:
    """Yield the stretches of a clear, straight wall between the places where it plainly stops.

    A walk gets across a doorway on anything half like the wall, such as the edge of a floor.
    """
    start, end = line
    length = abs(end - start)
    if length < 2 * _NARROWEST_DOORWAY:
        yield line
        return
    heading = (end - start) / length
    tried = np.linspace(start, end, 10)[1:-1] + 1j * heading * _SLIPS
    at_slips = likeness.of(tried.ravel(), np.full(tried.size, heading)).reshape(tried.shape)
    slip = np.average(_SLIPS[:, 0], weights=at_slips.mean(axis=1).clip(1e-3) ** 4)
    points = np.linspace(start, end, int(length / _SPACING) + 1, dtype=complex)
    found = likeness.of_either_side(points + 1j * heading * slip, np.full(len(points), heading))
    is_wall = np.ones(len(points), bool)
    if (usual := np.median(found)) > _CLEAR:
        for first, last in runs_of(found < _FADING * usual):
            is_wide = (last - first + 2) * _SPACING >= _NARROWEST_DOORWAY
            is_gone = np.median(found[first : last + 1]) < _GONE * usual
            is_wall[first : last + 1] = not (is_wide and is_gone)
    for first, last in runs_of(is_wall):
        if last > first:
            yield complex(points[first]), complex(points[last])
