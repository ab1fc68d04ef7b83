"""Turns a stroke's many points into a few straight segments, square where the wall is."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vtt.sight.nearby import Points
from vtt.tracing.lines import Line, crossing

# What one more segment costs, in the squared cells by which points may miss theirs instead.
_SLANTED_COST = 0.045
_SQUARE_COST = 0.02
_LONGEST = 300  # points that are tried as one segment; longer walls are put together after
_NEARLY_SQUARE = 0.09  # cells by which the ends of a square wall may seem to be out of line
_ON_A_GRID_LINE = 0.14  # cells
_ON_A_HALF_LINE = 0.06
_ROUNDED_CORNER = 0.85  # cells: the longest piece that may be only a walker's way round a corner
_HOOK = 0.5  # cells: the longest piece that may be only a walker's stumble at a wall's end


@dataclass(frozen=True)
class _Piece:
    """Some of a stroke's points, and the line through them."""

    points: Points
    through: complex
    heading: complex

    @property
    def is_square(self) -> bool:
        return self.heading in (1, 1j)

    @property
    def length(self) -> float:
        return float(abs(self.points[-1] - self.points[0]))

    def nearest(self, point: complex) -> complex:
        return self.through + self.heading * ((point - self.through) / self.heading).real


def straightened(stroke: Points, grid_corner: complex | None) -> list[Line]:
    """Return a chain of segments along a stroke. Those near a line of a square grid lie on it."""
    pieces = [_fitted(stroke[a : b + 1], grid_corner) for a, b in pairwise(_breaks(stroke))]
    pieces = _merged(_without_stumbles(_merged(pieces, grid_corner)), grid_corner)
    corners = [pieces[0].nearest(complex(pieces[0].points[0]))]
    for before, after in pairwise(pieces):
        corners += _joint(before, after)
    corners.append(pieces[-1].nearest(complex(pieces[-1].points[-1])))
    return [(a, b) for a, b in pairwise(corners) if abs(b - a) > 1e-3]


def _breaks(stroke: Points) -> list[int]:
    """Return where to break a stroke so that misses and segments together cost least."""
    points = stroke - stroke.mean()
    x, y = points.real, points.imag
    sums = np.cumsum([np.ones(len(x)), x, y, x * x, y * y, x * y], axis=1)
    sums = np.pad(sums, ((0, 0), (1, 0)))
    least = np.zeros(len(stroke))
    came_from = [0]
    for last in range(1, len(stroke)):
        first = max(0, last - _LONGEST)
        count, sx, sy, sxx, syy, sxy = sums[:, last + 1, None] - sums[:, first:last]
        across = sxx - sx * sx / count
        down = syy - sy * sy / count
        slanted = (across + down) / 2 - np.hypot((across - down) / 2, sxy - sx * sy / count)
        costs = np.minimum(slanted + _SLANTED_COST, np.minimum(across, down) + _SQUARE_COST)
        costs += least[first:last]
        came_from.append(first + int(costs.argmin()))
        least[last] = costs.min()
    breaks = [len(stroke) - 1]
    while breaks[-1]:
        breaks.append(came_from[breaks[-1]])
    return breaks[::-1]


def _fitted(points: Points, grid_corner: complex | None) -> _Piece:
    """Return the line that fits some points, made square if it nearly is."""
    middle = complex(points.mean())
    heading = complex(np.exp(0.5j * np.angle(((points - middle) ** 2).sum())))
    square = 1 + 0j if abs(heading.real) > abs(heading.imag) else 1j
    misses = [(((points - middle) / each).imag ** 2).sum() for each in (heading, square)]
    is_cheaper = misses[1] + _SQUARE_COST <= misses[0] + _SLANTED_COST
    out_of_line = abs((heading / square).imag) * abs(points[-1] - points[0]) / 2
    if not (is_cheaper or out_of_line <= _NEARLY_SQUARE):
        return _Piece(points, middle, heading)
    return _squared(points, square, grid_corner)


def _squared(points: Points, square: complex, grid_corner: complex | None) -> _Piece:
    """Return the line across or down that fits some points, on the grid if it nearly is."""
    aside = float(np.median((points / square).imag))
    if grid_corner is not None:
        off = aside - (grid_corner / square).imag
        for spacing, pull in ((1, _ON_A_GRID_LINE), (0.5, _ON_A_HALF_LINE)):
            if abs(miss := off - round(off / spacing) * spacing) <= pull:
                aside -= miss
                break
    return _Piece(points, 1j * square * aside, square)


def _merged(pieces: list[_Piece], grid_corner: complex | None) -> list[_Piece]:
    """Return the pieces with neighbours as one, where one line passes close to all their points."""
    merged = pieces[:1]
    for piece in pieces[1:]:
        points = np.concatenate([merged[-1].points, piece.points[1:]])
        if piece.is_square and piece.heading == merged[-1].heading:
            both = _squared(points, piece.heading, grid_corner)
        else:
            both = _fitted(points, grid_corner)
        misses = np.abs(((both.points - both.through) / both.heading).imag)
        if misses.max() < (0.28 if both.is_square else 0.1) and _run_alike(merged[-1], piece):
            merged[-1] = both
        else:
            merged.append(piece)
    return merged


def _run_alike(first: _Piece, second: _Piece) -> bool:
    return abs((first.heading / second.heading).imag) < 0.12


def _without_stumbles(pieces: list[_Piece]) -> list[_Piece]:
    """Return the pieces but for short ones that cut a corner, or that hook off a straight wall."""
    kept: list[_Piece] = []
    for piece, after in zip(pieces, [*pieces[1:], None], strict=True):
        before = kept[-1] if kept else None
        neighbours = [each for each in (before, after) if each]
        among_walls = all(each.is_square or each.length > 1.5 for each in neighbours)
        if before and after:
            is_stumble = piece.length < _ROUNDED_CORNER and _cuts_corner(before, piece, after)
        else:
            is_stumble = piece.length < _HOOK and any(each.length > _HOOK for each in neighbours)
        if not (is_stumble and among_walls):
            kept.append(piece)
    return kept


def _cuts_corner(before: _Piece, piece: _Piece, after: _Piece) -> bool:
    middle = complex(piece.points.mean())
    if _run_alike(before, after):
        return abs(before.nearest(middle) - after.nearest(middle)) < 0.25
    corner = crossing(before.through, before.heading, after.through, after.heading)
    return abs(corner - middle) < 0.35


def _joint(before: _Piece, after: _Piece) -> list[complex]:
    """Return the corner between two pieces, or the two of a step from one line to the other."""
    near = complex(before.points[-1] + after.points[0]) / 2
    if not _run_alike(before, after):
        corner = crossing(before.through, before.heading, after.through, after.heading)
        if abs(corner - near) < min(0.5, before.length, after.length):
            return [corner]
    on_square = [each.nearest(near) for each in (before, after) if each.is_square]
    return on_square or [(before.nearest(near) + after.nearest(near)) / 2]
