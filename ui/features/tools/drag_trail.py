"""The way of a token that is being dragged, and what the map says of it."""

import numpy as np

from vtt.board.board import Board
from vtt.board.drag_ways import is_stopped_by_walls, short_detour, short_of_walls, way_of
from vtt.board.reach import Reach, reach_of
from vtt.board.zones import move_cost, without_secret_zones
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import show_length
from vtt.records.characters import Character, Token
from vtt.secrecy.visibility import in_view, is_seen

_LONGEST_TRAIL = 150


class DragTrail:
    """The way that a token takes during one drag.

    `stops` and `trail` are offsets from where the token started, so that others can follow them.
    """

    def __init__(self, campaign: Campaign, token: Token, reach: Reach | None) -> None:
        self._campaign = campaign
        self.token = token
        self._reach = reach if reach and reach.token.id == token.id else None
        self._limited = allowances(campaign, token)[0] > 0
        self._cells_left = cells_left(campaign, token)
        board = campaign.board(token.scene_id).for_mover(token)
        if self._reach and (known := without_secret_zones(board)) is not board:
            self._reach = reach_of(known, token, self._cells_left)  # or a way would bend round one
        self._waypoints: list[Point] = []  # the waypoints that the GM has set
        self._trail: list[Point] = []  # where the drag has been since the last stop
        self._last_clear = token.at  # the latest place that it could walk to
        self._clear = True
        self.stops: list[Point] = []
        self.way = [token.eye, token.at]
        self.stopped = False  # by a wall, short of the pointer

    @property
    def trail(self) -> list[Point]:
        """Where the drag has been since the last stop, thinned out if that is long."""
        return self._trail[:: len(self._trail) // _LONGEST_TRAIL + 1]

    @property
    def end(self) -> Point:
        return self.way[-1]

    def add_stop(self) -> None:
        """Set a waypoint where the way now ends."""
        offset = self._offset_of(self.end)
        if offset not in self._waypoints[-1:] and self.end != self.token.at:
            self._waypoints = [*self.stops, offset]
            self._trail = []

    def lead_to(self, to: Point, through_walls: bool) -> None:
        """Follow the pointer, as far as the walls let one of the party."""
        campaign = self._campaign
        token = self.token
        board = campaign.board(token.scene_id)
        self._find_way(to)
        if not (self._clear or through_walls):
            detour = short_detour(board, token, self._last_clear, to)
            self._trail[-1:] = [self._offset_of(point) for point in detour]
            self._find_way(to)
        self.stopped = not (self._clear or through_walls) and is_stopped_by_walls(board, token)
        if self.stopped:
            self._trail.pop()
            self._find_way(short_of_walls(board, token, self._last_clear, to))
        if self.stopped and not self._clear:  # a waypoint was set beyond a wall
            self._waypoints = []
            self._trail = []
            self._find_way(short_of_walls(board, token, token.at, to))
        if self._clear and not campaign.sight(token.scene_id).walls.is_on_a_wall(self.end):
            self._last_clear = self.end

    def mark(self) -> Mark:
        """Return the path to draw."""
        campaign = self._campaign
        token = self.token
        way = self.way
        scene = campaign.sight(token.scene_id).scene
        cells = round(scene.grid.length([token.at, *way[1:]]), 1 if scene.grid.exact else 0)
        cost = round(move_cost(campaign.board(scene.id), token, [token.at, *way[1:]]))
        over = self._limited and cost > self._cells_left
        # The cost is for the GM alone: it may come of ground that the players do not see.
        asides = [f"costs {show_length(campaign, scene.id, cost)}"] if cost > round(cells) else []
        if self._limited:
            left = show_length(campaign, scene.id, self._cells_left)
            asides.append(f"too far: {left} left" if over else f"of {left}")
        if self.stopped:
            asides.append("a wall: hold Ctrl to pass")
        elif not self._clear:
            asides.append("through a wall")
        # The players' path must not tell them where in the dark an enemy goes, or a wall ends.
        in_party = campaign.get(Character, token.character_id).side == "party"
        must_be_seen = np.array(way[1:-1] if in_party else way[1:]).reshape(-1, 2)
        public = is_seen(campaign, token) and bool(in_view(campaign, scene.id, must_be_seen).all())
        return Mark(
            "path",
            token.at,
            self.end,
            public,
            show_length(campaign, scene.id, cells),
            via=tuple(way[1:-1]),
            aside=" · ".join(asides),
            warns=over or self.stopped or not self._clear,
        )

    def _find_way(self, to: Point) -> None:
        """Go straight; else round what is in the way, as the reach does or as the drag went."""
        campaign = self._campaign
        token = self.token
        grid = campaign.sight(token.scene_id).scene.grid
        board = campaign.board(token.scene_id)
        offset = self._offset_of(grid.snap(to, token.size))
        if offset in self._trail:
            del self._trail[self._trail.index(offset) :]  # going back takes that stretch back
        self._trail.append(offset)
        self.stops = [each for each in self._waypoints if each != self._offset_of(to)]
        self.way, self._clear = way_of(board, token, to, (), self.stops)
        if self._reach and not self.stops and (not self._clear or self._is_slowed_too_much(board)):
            self.stops = [self._offset_of(each) for each in self._reach.corners_to(to) or ()]
            self.way, self._clear = way_of(board, token, to, (), self.stops)
        if not self._clear:
            self.way, self._clear = way_of(board, token, to, self.trail, self.stops)

    def _is_slowed_too_much(self, board: Board) -> bool:
        """Return whether it is difficult ground that makes the way too long."""
        cost = round(move_cost(without_secret_zones(board), self.token, self.way))
        return cost > max(self._cells_left, round(board.grid.length(self.way)))

    def _offset_of(self, point: Point) -> Point:
        return point[0] - self.token.x, point[1] - self.token.y
