"""Openings: the doorways and breaks in a scene's walls through which sight leaks from a room."""

import numpy as np

from vtt.geometry.grid import Grid, Point, Segment
from vtt.geometry.rasters import Floats
from vtt.records.scenes import Wall
from vtt.sight.nearby import Points, near_pairs, nearest_on, starts_and_ends
from vtt.sight.seals import HAIRLINE

_WIDEST = 3.2  # cells, between two loose ends
_WIDEST_TO_A_WALL = 2.2  # with only one, or none; more is likelier to be a part of a room
_TOUCHING = 1e-5  # cells
_ASKEW = 0.55  # radians by which a door may be out of line with the wall that it goes on from
_ROUND_A_CORNER = 1.6  # cells: the widest opening between two ends of which neither faces it
_BEARINGS = np.exp(1j * np.radians(np.arange(0, 180, 5)))


def find_openings(walls: Floats, cell: float) -> list[Segment]:
    """Return the span of each opening, from a loose end to another or to the wall that it faces.

    `walls` are rows of x1, y1, x2, y2. An end has one opening at most: the likeliest.
    """
    starts, ends = (each / cell for each in starts_and_ends(walls))
    is_a_line = np.abs(ends - starts) > _TOUCHING
    starts = starts[is_a_line]
    ends = ends[is_a_line]
    tips, outward = _loose_ends(starts, ends)
    offers = []
    for near_tips, near_walls in near_pairs(tips, starts, ends, _WIDEST):
        order = np.argsort(near_tips, kind="stable")
        which, firsts = np.unique(near_tips[order], return_index=True)
        for tip, near in zip(which.tolist(), np.split(near_walls[order], firsts)[1:], strict=True):
            offers += _offers(tip, tips, outward, starts[near], ends[near])
    taken: set[complex] = set()
    openings = []
    for _, tip, target in sorted(offers, key=lambda offer: offer[0]):
        if tip not in taken:
            taken |= {tip, target}
            openings.append((_in_pixels(tip, cell), _in_pixels(target, cell)))
    return sorted(openings)


def span_through(walls: Floats, cell: float, at: Point) -> Segment | None:
    """Return the shortest line from wall to wall through a point, if it is no wider than a door.

    That is where a door goes in a passage, whose walls have no loose ends.
    """
    starts, ends = (each / cell for each in starts_and_ends(walls))
    point = complex(*at) / cell
    near = np.abs(nearest_on(starts, ends, np.full(len(starts), point)) - point) < _WIDEST
    ahead = _clear_for(point, _BEARINGS, starts[near], ends[near])
    behind = _clear_for(point, -_BEARINGS, starts[near], ends[near])
    best = (ahead + behind).argmin()
    if ahead[best] + behind[best] > _WIDEST_TO_A_WALL:
        return None
    a, b = (point + _BEARINGS[best] * each for each in (-behind[best], ahead[best]))
    return _in_pixels(a, cell), _in_pixels(b, cell)


def doorway_in(wall: Wall, grid: Grid, at: Point) -> Segment:
    """Return the stretch of a wall, one cell long, in which a door near a point would go.

    In a wall that is square to a grid of squares, it goes from one grid line to the next.
    """
    start, end = (complex(*each) for each in wall.ends)
    length = abs(end - start)
    if length <= grid.cell:
        return wall.ends
    heading = (end - start) / length
    is_square = grid.kind == "square" and abs(heading.real * heading.imag) < _TOUCHING
    middle = complex(*(grid.snap(at) if is_square else at))
    first = min(max(((middle - start) / heading).real - grid.cell / 2, 0), length - grid.cell)
    a, b = (start + heading * each for each in (first, first + grid.cell))
    return (a.real, a.imag), (b.real, b.imag)


def _loose_ends(starts: Points, ends: Points) -> tuple[Points, Points]:
    """Return the ends that neither touch another wall nor are sealed to one, and their headings."""
    tips = np.concatenate([starts, ends])
    outward = np.exp(1j * np.angle(np.concatenate([starts - ends, ends - starts])))
    is_loose = np.ones(len(tips), bool)
    for tip, wall in near_pairs(tips, starts, ends, HAIRLINE):
        across = (nearest_on(starts[wall], ends[wall], tips[tip]) - tips[tip]) / outward[tip]
        is_sealed = (np.abs(across) < HAIRLINE) & (across.real > -_TOUCHING)
        is_loose[tip[is_sealed & (wall != tip % len(starts))]] = False
    return tips[is_loose], outward[is_loose]


def _offers(
    tip: int, tips: Points, outward: Points, starts: Points, ends: Points
) -> list[tuple[float, complex, complex]]:
    """Return the spans that one loose end could have, each after its cost. None crosses a wall."""
    point = complex(tips[tip])
    heading = complex(outward[tip])
    offers = []
    straight_on = float(_clear_for(point, outward[tip : tip + 1], starts, ends)[0])
    if straight_on <= _WIDEST_TO_A_WALL:
        offers.append((straight_on + 0.2, point, point + heading * straight_on))

    corners = np.unique(np.concatenate([starts, ends]))
    corners = corners[(np.abs(corners - point) <= _WIDEST) & (np.abs(corners - point) > _TOUCHING)]
    widths = np.abs(corners - point)
    bearings = np.asarray((corners - point) / widths, complex)
    askew = np.abs(np.angle(bearings / heading))
    in_sight = _clear_for(point, bearings, starts, ends) > widths - _TOUCHING
    is_loose = np.isin(corners, tips)
    is_round_a_corner = is_loose & (widths < _ROUND_A_CORNER) & (askew < np.pi / 2 + 0.1)
    is_ahead = np.where(
        is_loose, askew < _ASKEW, (askew < _ASKEW / 2) & (widths <= _WIDEST_TO_A_WALL)
    )
    usable = in_sight & (is_ahead | is_round_a_corner)
    costs = widths + 1.5 * askew + 0.3 * ~is_loose
    for cost, corner in zip(costs[usable].tolist(), corners[usable].tolist(), strict=True):
        offers.append((cost, point, corner))
    return offers


def _clear_for(point: complex, bearings: Points, starts: Points, ends: Points) -> Floats:
    """Return how far a ray goes from a point on each bearing before it meets a wall."""
    a = (starts - point) / bearings[:, None]
    b = (ends - point) / bearings[:, None]
    rise = b.imag - a.imag
    is_across = np.abs(rise) > _TOUCHING
    share = -a.imag / np.where(is_across, rise, 1)
    away = np.where(is_across, a.real + share * (b - a).real, np.minimum(a.real, b.real))
    meets = np.where(is_across, np.abs(share - 0.5) <= 0.5 + _TOUCHING, np.abs(a.imag) < _TOUCHING)
    return np.asarray(np.where(meets & (away > _TOUCHING), away, np.inf).min(1, initial=np.inf))


def _in_pixels(point: complex, cell: float) -> Point:
    return round(float(point.real) * cell, 6), round(float(point.imag) * cell, 6)
