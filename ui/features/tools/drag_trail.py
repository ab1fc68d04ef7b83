"""The way of a token that is being dragged, and what the map says of it."""

import math

import numpy as np

from vtt.board.berths import Lead
from vtt.board.drag_ways import is_stopped_by_walls, short_of_walls
from vtt.board.reach import Reach, reach_of
from vtt.board.way_finder import Search, WayFinder, is_walkable, joined, pulled_taut
from vtt.board.zones import move_cost, without_secret_zones
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import show_length
from vtt.records.characters import Character, Token
from vtt.secrecy.known_ground import known_ground
from vtt.secrecy.visibility import in_view, is_seen
from vtt.text.key_names import native_keys

_DETOUR = 1.5  # cells; a pointer that clips a door's frame is still leading by hand
_LONGEST_DETOURED = 12  # cells
_TRAIL_STEP = 0.3  # cells between the points of a trail, at the least


class DragTrail:
    """The way that a token takes during one drag.

    It goes straight if it can, or else as the pointer led it round the walls. Once the pointer has
    crossed a wall, a way is found for it.
    """

    def __init__(self, campaign: Campaign, token: Token, reach: Reach | None) -> None:
        self._campaign = campaign
        self.token = token
        self._reach = reach if reach and reach.token.id == token.id else None
        self._limited = allowances(campaign, token)[0] > 0
        self._cells_left = cells_left(campaign, token)
        self._board = board = campaign.board(token.scene_id).for_mover(token)
        if self._reach and (known := without_secret_zones(board)) is not board:
            self._reach = reach_of(known, token, self._cells_left)  # or a way would bend round one
        self._minds_walls = is_stopped_by_walls(board, token)
        self._known = known_ground(campaign, token.scene_id) if self._minds_walls else None
        self._go_on_from(Lead([token.eye]))
        self.lead = Lead([token.eye, token.at])
        self.stopped = False  # by a wall, short of the pointer
        self.way_is_unseen = False  # there is one round that wall, which the party does not know

    def _go_on_from(self, fixed: Lead) -> None:
        self._fixed = fixed  # the way as far as the last waypoint
        start = fixed.way[-1]
        self._finder = WayFinder(self._board, start, self.token.size, self._known)
        self._trail = [start]  # a walkable line from there to where the pointer last could be met
        self._meant = self._trail  # the latest one that the GM led by hand, or that the party knows
        self._by_hand = True

    @property
    def end(self) -> Point:
        return self.lead.way[-1]

    def add_stop(self) -> None:
        """Set a waypoint where the way now ends, unless that is on a wall and so has no side."""
        way, stops, clear = self.lead
        is_new = self.end not in (self.token.at, self._fixed.way[-1])
        if is_new and not self._board.walls.is_on_a_wall(self.end):
            self._go_on_from(Lead(way, [*stops, self.end], clear))

    def lead_to(self, to: Point, through_walls: bool) -> None:
        """Follow the pointer, as far as the walls let one of the party."""
        board = self._board
        may_pass = through_walls or not self._minds_walls
        if not (self._fixed.clear or may_pass):  # a waypoint was set beyond a wall
            self._go_on_from(Lead([self.token.eye]))
        rest = self._way_to(to, through_walls)
        self.stopped = rest is None and not may_pass
        self.way_is_unseen = self.stopped and self._finder.has_unseen_way_to(to)
        if self.stopped:
            last = self._meant[-1] if len(self._meant) > 1 or self._fixed.stops else self.token.at
            end = short_of_walls(board, self.token, last, to)
            rest = self._taut([*self._meant, end])
        way = joined(self._fixed.way, rest or [to])
        self.lead = Lead(way, self._fixed.stops, self._fixed.clear and rest is not None)

    def mark(self) -> Mark:
        """Return the path to draw."""
        campaign = self._campaign
        token = self.token
        way, _, clear = self.lead
        scene = self._board.scene
        cells = round(scene.grid.length([token.at, *way[1:]]), 1 if scene.grid.exact else 0)
        cost = round(move_cost(self._board, token, [token.at, *way[1:]]))
        over = self._limited and cost > self._cells_left
        # The cost is for the GM alone: it may come of ground that the players do not see.
        asides = [f"costs {show_length(campaign, scene.id, cost)}"] if cost > round(cells) else []
        if self._limited:
            left = show_length(campaign, scene.id, self._cells_left)
            asides.append(f"too far: {left} left" if over else f"of {left}")
        if self.way_is_unseen:
            asides.append("the way round is unexplored")
        elif self.stopped:
            asides.append(native_keys("a wall: hold Ctrl to pass"))
        elif not clear:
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
            warns=over or self.stopped or not clear,
        )

    def _way_to(self, to: Point, through_walls: bool) -> list[Point] | None:
        """Return the way on from the last waypoint, or None if the walls leave none."""
        straight = [self._fixed.way[-1], to]
        if is_walkable(self._board.walls, straight):
            self._by_hand = True
            self._keep(straight)
            return (self._is_slowed_too_much(straight) and self._within_reach(to)) or straight
        led = self._led_to(to, may_detour=not through_walls)
        found = self._within_reach(to)
        if not (found or through_walls or (led and self._by_hand)):
            found = self._finder.way_to(to)
            found = found and pulled_taut(self._board, found, self.token.size)
        if found:
            self._by_hand = self._by_hand and led is not None
        if trail := found or led:
            self._keep(trail)
        return found or (led and self._taut(led))

    def _led_to(self, to: Point, may_detour: bool) -> list[Point] | None:
        """Return the trail with one more step, if that crosses no wall or only clips one."""
        board = self._board
        trail = self._trail
        if to in trail:
            return trail[: trail.index(to) + 1]  # going back takes that stretch back
        if is_walkable(board.walls, [trail[-1], to]):
            return [*trail, to]
        most = board.grid.distance(trail[-1], to) + _DETOUR
        if not may_detour or most > _LONGEST_DETOURED:
            return None
        detour = Search(board, trail[-1]).way_to(to, most + 0.1)
        return detour and joined(trail, detour)

    def _within_reach(self, to: Point) -> list[Point] | None:
        """Return the way by which a fighter's move reaches a place, round creatures too."""
        corners = self._reach.corners_to(to) if self._reach and not self._fixed.stops else None
        way = [self.token.eye, *(corners or ()), to]
        if corners and is_walkable(self._board.walls, way) and self._finder.allows(way):
            return way
        return None

    def _keep(self, trail: list[Point]) -> None:
        """Keep a trail to go on from. A point on a wall has no side, so it cannot end on one."""
        board = self._board
        if len(trail) > 1 and board.walls.is_on_a_wall(trail[-1]):
            if len(trail) == 2:
                return
            trail = trail[:-1]
        is_crowded = len(trail) > 3 and math.dist(*trail[-3:-1]) < _TRAIL_STEP * board.grid.cell
        if is_crowded and is_walkable(board.walls, [trail[-3], trail[-1]]):
            trail = [*trail[:-2], trail[-1]]
        self._trail = trail
        # An unseen room that the pointer has only swept over is no place to be left in.
        if self._by_hand or self._known is None or self._known(np.array(trail[-1:]))[0]:
            self._meant = trail

    def _taut(self, trail: list[Point]) -> list[Point]:
        return pulled_taut(self._board, trail, size=0)

    def _is_slowed_too_much(self, way: list[Point]) -> bool:
        """Return whether it is difficult ground that makes a way too long."""
        if self._reach is None:
            return False
        cost = round(move_cost(without_secret_zones(self._board), self.token, way))
        return cost > max(self._cells_left, round(self._board.grid.length(way)))
