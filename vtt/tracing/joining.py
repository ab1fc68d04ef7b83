"""Fits new segments to those that there are: none is doubled, and ends that nearly meet do."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from vtt.sight.nearby import Points, nearest_on
from vtt.tracing.lines import Line, apart_from, around, as_array, crossing, distances

_REACHES = 0.3, 0.65  # cells by which an end may move; the near ones are all joined first
_TOUCHING = 1e-6
_SHORTEST_SPUR = 0.4  # cells, of a segment with one loose end
_SHORTEST_ALONE = 0.8  # with two


def without_doubles(lines: Iterable[Line], old: Points) -> list[Line]:
    """Return what the lines add to the old ones. Where two double each other, the longer stays."""
    kept = old
    for line in sorted(lines, key=lambda each: -abs(each[1] - each[0])):
        kept = np.concatenate([kept, as_array(apart_from(line, kept))])
    return [(a, b) for a, b in kept[len(old) :].tolist()]


@dataclass(frozen=True)
class _Join:
    """One way to tie up a loose end."""

    cost: float
    point: complex
    moved: tuple[tuple[int, int], ...]  # the ends that go to the point; with none, a bridge does


class Network:
    """Segments whose loose ends can be tied up. An end is a segment's row and its side, 0 or 1."""

    def __init__(self, new: Iterable[Line], earlier: Points, fixed: Points) -> None:
        """`earlier` segments may be lengthened to meet a new one, and `fixed` ones never change."""
        self._lines = np.concatenate([fixed, earlier, as_array(new)])
        self._first_movable = len(fixed)
        self._first_new = len(fixed) + len(earlier)

    @property
    def lines(self) -> list[Line]:
        """All but the fixed segments, as they are now."""
        return [(a, b) for a, b in self._lines[self._first_movable :].tolist()]

    def join(self) -> None:
        """Tie up each loose end that is near another segment, unless both are earlier ones."""
        for reach in _REACHES:
            for row in range(self._first_movable, len(self._lines)):
                for side in (0, 1):
                    if self._is_loose(row, side):
                        self._tie(row, side, reach)

    def drop_spurs(self, spared: Points) -> None:
        """Drop the short new segments that lead nowhere, but for those near the `spared` points."""
        for row in reversed(range(self._first_new, len(self._lines))):
            line = self._lines[row]
            loose = self._is_loose(row, 0) + self._is_loose(row, 1)
            is_short = abs(line[1] - line[0]) < (0, _SHORTEST_SPUR, _SHORTEST_ALONE)[loose]
            if is_short and not (distances(spared, line[None]) < 0.2).any():
                self._lines = np.delete(self._lines, row, axis=0)

    def round_ends(self, grid_corner: complex) -> None:
        """Move each new loose end that is on a grid line to a corner or half cell close by."""
        for row in range(self._first_new, len(self._lines)):
            for side in (0, 1):
                end, other = self._lines[row, [side, 1 - side]].tolist()
                mark = grid_corner + complex(np.round((end - grid_corner) * 2)) / 2
                is_in_line = abs(((mark - end) / (end - other)).imag) < _TOUCHING
                is_close = abs(mark - end) < min(0.2, abs(end - other) / 2)
                if is_in_line and is_close and self._is_loose(row, side):
                    self._lines[row, side] = mark

    def _is_earlier(self, row: int) -> bool:
        return self._first_movable <= row < self._first_new

    def _others_near(self, row: int, point: complex, reach: float) -> list[int]:
        near = np.flatnonzero(around(self._lines, point, point, reach))
        return [each for each in near.tolist() if each != row]

    def _is_loose(self, row: int, side: int) -> bool:
        end = self._lines[row, side : side + 1]
        others = self._lines[self._others_near(row, complex(end[0]), _TOUCHING)]
        return not (distances(end, others) < _TOUCHING).any()

    def _tie(self, row: int, side: int, reach: float) -> None:
        end = complex(self._lines[row, side])
        joins = [
            join
            for other in self._others_near(row, end, 1.5 * reach)
            if not (self._is_earlier(row) and self._is_earlier(other))
            for join in self._joins(row, side, other, reach)
        ]
        if not joins:
            return
        best = min(joins, key=lambda join: join.cost)
        for each in best.moved:
            self._lines[each] = best.point
        if not best.moved:
            self._lines = np.concatenate([self._lines, [[end, best.point]]])

    def _joins(self, row: int, side: int, other: int, reach: float) -> Iterator[_Join]:
        """Yield the ways to tie an end to another segment. The best is where their lines cross."""
        end, root = self._lines[row, [side, 1 - side]].tolist()
        a, b = self._lines[other].tolist()
        starts, ends = self._lines[other, :, None]
        nearest_to_root, nearest = nearest_on(starts, ends, np.array([root, end])).tolist()
        if abs(nearest_to_root - root) < _TOUCHING:
            return
        length = abs(end - root)
        heading = (end - root) / length
        if abs(((b - a) / heading).imag) > 0.4 * abs(b - a):
            point = crossing(end, heading, a, b - a)
            growth = ((point - end) / heading).real
            if -min(reach, 0.6 * length) <= growth <= reach:
                yield from self._joins_at(point, abs(growth), (row, side), other, reach)
        gap = (nearest - end) / heading
        if abs(gap) <= reach and gap.real > -0.1 and abs(nearest - root) > length / 2:
            is_square = min(abs(heading.real), abs(heading.imag)) < _TOUCHING
            keeps_its_line = abs(gap.imag) < (_TOUCHING if is_square else 0.12)
            yield _Join(abs(gap) + 0.3, nearest, ((row, side),) if keeps_its_line else ())

    def _joins_at(
        self, point: complex, cost: float, end: tuple[int, int], other: int, reach: float
    ) -> Iterator[_Join]:
        """Yield the way for an end to meet another segment at a point of that one's line."""
        a, b = self._lines[other].tolist()
        side = int(abs(b - point) < abs(a - point))
        slack = abs((a, b)[side] - point)
        is_on_it = 0 <= ((point - a) / (b - a)).real <= 1
        can_move = other >= self._first_movable and self._is_loose(other, side)
        if can_move and slack <= (_SHORTEST_SPUR if is_on_it else reach):
            yield _Join(cost + slack / 2, point, (end, (other, side)))
        elif is_on_it:
            yield _Join(cost, point, (end,))
