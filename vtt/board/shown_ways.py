"""The ways that a player may lead a hero: among the walls and creatures that the players know."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from vtt.board.board import Board
from vtt.board.way_finder import Known, Search, is_walkable, joined, pulled_taut
from vtt.board.zones import places_along
from vtt.geometry.grid import Point
from vtt.records.characters import Token
from vtt.sight.walls import WallMap

Way = Sequence[Point]  # from a token's eye

_SAMPLES = 2  # to a cell, at which a way must be on shown ground
_ONE_STEP = 1.5  # cells, which takes in a diagonal


@dataclass(frozen=True)
class ShownWays:
    """Finds one hero's ways. It is given no secret, so no way can bend round one."""

    board: Board  # as the players know it
    token: Token
    is_shown: Known
    cost_of: Callable[[Way], float]  # in cells
    most: float  # that a way may cost

    def towards(self, goal: Point, last: Way) -> Way:
        """Return the way to a place, or as far towards it as the hero may go.

        If there is none, it goes on from the end of the `last` one until something stops it.
        """
        way = self._way_to(goal)
        if way is None:
            edge = self._edge_between(last[-1], goal)
            way = self._way_to(edge) or joined(last, [edge])
        return self.as_far_as_allowed(way)

    def as_far_as_allowed(self, way: Way, walls: WallMap | None = None) -> Way:
        """Return the longest beginning of a way that is allowed, and crosses none of more walls."""
        for part in self._beginnings(way):
            if self._allows(part) and (walls is None or is_walkable(walls, part)):
                return part
        return [self.token.eye]

    def _beginnings(self, way: Way) -> Iterator[Way]:
        """Yield a way, and then ever shorter parts of it that end in a cell."""
        grid = self.board.grid
        for leg, place in reversed(places_along(grid, way, self.token.size)[1:]):
            if math.dist(place, self.token.at) > grid.cell / 100:
                yield joined(way[:leg], [grid.snap(place, self.token.size)])

    def _allows(self, way: Way) -> bool:
        return (
            self.board.grid.length(way) < self.most + 0.5  # which is quicker than its cost
            and round(self.cost_of(way)) <= self.most
            and self._has_room_at(way[-1])
            and self._is_open(way)
        )

    def _has_room_at(self, place: Point) -> bool:
        board = self.board
        others = (each for each in board.blocking() if each.id != self.token.id)
        near = (self.token.size + 1) * board.grid.cell
        return not any(
            math.dist(place, each.at) < near + each.size * board.grid.cell
            and board.grid.apart(place, self.token.size, each.at, each.size) < 0.5
            and abs(each.elevation - self.token.elevation) < board.grid.span / 2
            for each in others
        )

    def _is_open(self, way: Way) -> bool:
        """Return whether a way crosses no wall, and keeps to ground that is shown.

        A hero who sees may take a last step into the unseen, as under a roof or into the dark.
        """
        scene = self.board.scene
        legs = pairwise(way)
        points = np.array([each for leg in legs for each in scene.grid.between(*leg, _SAMPLES)])
        unseen = points[~self.is_shown(points)]
        step = _ONE_STEP * scene.grid.cell if scene.sight else 0
        is_last_step = all(math.dist(each, way[-1]) < step for each in unseen.tolist())
        return is_last_step and scene.holds(way[-1]) and is_walkable(self.board.walls, way)

    def _way_to(self, goal: Point) -> Way | None:
        """Return the straight way if it is open, or else one round the walls, however long."""
        straight = [self.token.eye, goal]
        if self._is_open(straight):
            return straight
        if not (self.board.scene.holds(goal) and self.is_shown(np.array([goal]))[0]):
            return None
        found = self._search.way_to(goal)
        if found is None:
            return None
        taut = pulled_taut(self.board, found, self.token.size)
        return next(filter(self._is_open, (taut, found)), None)

    @cached_property
    def _search(self) -> Search:
        return Search(self.board, self.token.eye, known=self.is_shown, toll=math.inf)

    def _edge_between(self, start: Point, goal: Point) -> Point:
        """Return the last place that is open on the straight way between two."""
        edge = start
        for _, place in places_along(self.board.grid, [start, goal], self.token.size)[1:]:
            if not self._is_open([start, place]):
                break
            edge = place
        return edge
