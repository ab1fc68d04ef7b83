"""The places that a group takes around its leader, at the end of a way."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rules.sheets.lazy import lazy
from vtt.board.board import Board
from vtt.board.drag_ways import standing_at
from vtt.board.standing_room import StandingRoom
from vtt.board.way_finder import Search, is_walkable
from vtt.geometry.grid import Point
from vtt.records.characters import Token

_ROUND_A_PILLAR = 1.5  # cells more than the straight line, by which a place is still on this side
_NEAR = 6  # cells from the leader, within which such a way round is looked for
_FIRST_STEP = 1.6  # cells
_LONGEST_FILE = 120  # cells
_AGAINST_A_WALL = 0.26  # cells by which a token may overhang one, where no grid says where to stand


class Lead(NamedTuple):
    """The leader's way."""

    way: Sequence[Point]  # from its eye
    stops: Sequence[Point] = ()  # the corners that are the GM's waypoints
    clear: bool = True  # of walls


class Berth(NamedTuple):
    """Where one of the group ends."""

    token: Token
    place: Point
    behind: float  # cells behind the leader, or less than 0 ahead of it
    in_shape: bool = True


class Arrival:
    """The ground where a leader ends, as its group takes places on it."""

    def __init__(self, board: Board, leader: Token, lead: Lead, others: StandingRoom) -> None:
        self._board = board
        self._lead = lead
        self._others = others
        came_from, self._end = lead.way[-2:]
        self._heading = self._end[0] - came_from[0], self._end[1] - came_from[1]
        self.eye = standing_at(board, leader, self._end, came_from).eye
        self.room = StandingRoom(board.grid)
        self.berths: list[Berth] = []
        self.straight: set[int] = set()  # the ids of those who can go straight to their own places
        self.settle(leader, self._end)

    @lazy
    def is_open_to_all(self) -> bool:
        """Whether the leader's way can be walked by one who cannot climb through a window."""
        return is_walkable(self._board.walls, self._lead.way)

    @lazy
    def _search(self) -> Search:
        return Search(self._board, self.eye)

    def settle(self, token: Token, place: Point) -> None:
        """Give a token the place that it has in the group's shape."""
        cells = math.dist(place, self._end) / self._board.grid.cell
        self._take(Berth(token, place, cells if self.is_behind(place) else -cells))

    def _take(self, berth: Berth) -> None:
        self.berths.append(berth)
        if self._board.presence(berth.token).blocks:
            self.room.take(berth.place, berth.token.size)

    def is_behind(self, place: Point) -> bool:
        """Return whether a place lies back the way that the leader came."""
        across, down = place[0] - self._end[0], place[1] - self._end[1]
        return across * self._heading[0] + down * self._heading[1] < 0

    def has_room(self, token: Token, place: Point) -> bool:
        """Return whether a place is on the map and free, with no wall through the token."""
        board = self._board
        if not board.scene.holds(place):
            return False
        is_free = self.room.is_free(place, token.size) and self._others.is_free(place, token.size)
        if board.presence(token).blocks and not is_free:
            return False
        if board.walls.is_on_a_wall(place):
            return False
        cells = board.grid.covered(place, token.size)
        return len(cells) == 1 or bool(board.walls.can_walk(place, np.array(cells)).all())

    def is_round_a_pillar(self, place: Point) -> bool:
        """Return whether a place is near, and barely farther to walk to than the crow flies."""
        cells = self._board.grid.distance(self._end, place)
        return cells <= _NEAR and bool(self._search.way_to(place, cells + _ROUND_A_PILLAR))

    def way_to(self, berth: Berth) -> list[Point]:
        """Return the way from the leader to a follower's place."""
        round_walls = None if berth.in_shape else self._search.way_to(berth.place)
        return round_walls or [self.eye, berth.place]

    def line_up(self, tokens: Sequence[Token]) -> None:
        """Give tokens the nearest free places behind the leader, or failing that ahead of it."""
        spots: dict[float, Iterator[tuple[Point, float]]] = {}  # by size
        for token in tokens:
            for spot, behind in spots.setdefault(token.size, self._spots()):
                place = self._board.grid.snap(spot, token.size)
                if self.has_room(token, place) and self._stands_well(token, spot, place):
                    self._take(Berth(token, place, behind, in_shape=False))
                    break

    def _stands_well(self, token: Token, spot: Point, place: Point) -> bool:
        """Return whether a place is come to from its spot, and without a grid is off the walls."""
        board = self._board
        if board.grid.kind == "none":
            clearance = (token.size / 2 - _AGAINST_A_WALL) * board.grid.cell
            return board.walls.nearest(place, max(clearance, 0), board.walls.stop_moves) is None
        return place == spot or is_walkable(board.walls, [spot, place])

    def _spots(self) -> Iterator[tuple[Point, float]]:
        """Yield the spots behind the leader and then the rest, each with how far behind it is."""
        lies_behind: dict[Point, bool] = {}
        ahead = []
        for spot, cells, before in self._search.places():
            if cells > _LONGEST_FILE:
                break
            if before is None or cells < _FIRST_STEP:
                lies_behind[spot] = self.is_behind(spot)
            else:
                lies_behind[spot] = lies_behind[before]
            if lies_behind[spot]:
                yield spot, cells
            else:
                ahead.append((spot, -cells))
        yield from ahead
