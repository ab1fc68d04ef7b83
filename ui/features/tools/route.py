"""The way of a token that is being dragged, and what the map says of it."""

import numpy as np

from vtt.board.reach import Reach
from vtt.board.ways import is_stopped_by_walls, short_detour, short_of_walls, way_of
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.queries.allowances import allowances, cells_left
from vtt.queries.lengths import show_length
from vtt.records import Character, Token
from vtt.secrecy.visibility import in_view, is_seen

_LONGEST_TRAIL = 150


class Route:
    """One drag of the token that is held."""

    def __init__(self, campaign: Campaign, token: Token, reach: Reach | None) -> None:
        self._campaign = campaign
        self.token = token
        self._reach = reach if reach and reach.token.id == token.id else None
        self._limited = allowances(campaign, token)[0] > 0
        self._left = cells_left(campaign, token)
        self._chosen: list[Point] = []
        self._trail: list[Point] = []  # where the drag has been since the last stop
        self._last_clear = token.at  # the latest place that it could walk to
        self._clear = True
        self.stops: list[Point] = []
        self.way = [token.eye, token.at]
        self.stopped = False  # by a wall, short of the pointer

    @property
    def trail(self) -> list[Point]:
        return self._trail[:: len(self._trail) // _LONGEST_TRAIL + 1]

    @property
    def end(self) -> Point:
        return self.way[-1]

    def add_stop(self) -> None:
        if (step := self._step(self.end)) not in self._chosen[-1:] and self.end != self.token.at:
            self._chosen = [*self.stops, step]
            self._trail = []

    def lead_to(self, to: Point, through_walls: bool) -> None:
        """Follow the pointer, as far as the walls let one of the party."""
        campaign = self._campaign
        token = self.token
        self._find_way(to)
        if not (self._clear or through_walls):
            self._trail[-1:] = map(
                self._step,
                short_detour(campaign.board(token.scene_id), token, self._last_clear, to),
            )
            self._find_way(to)
        self.stopped = not (self._clear or through_walls) and is_stopped_by_walls(
            campaign.board(token.scene_id), token
        )
        if self.stopped:
            self._trail.pop()
            self._find_way(
                short_of_walls(campaign.board(token.scene_id), token, self._last_clear, to)
            )
        if self.stopped and not self._clear:  # a waypoint was set beyond a wall
            self._chosen = []
            self._trail = []
            self._find_way(short_of_walls(campaign.board(token.scene_id), token, token.at, to))
        if self._clear and not campaign.sight(token.scene_id).walls.is_on_a_wall(self.end):
            self._last_clear = self.end

    def mark(self) -> Mark:
        """Return the path to draw."""
        campaign = self._campaign
        token = self.token
        way = self.way
        scene = campaign.sight(token.scene_id).scene
        cells = round(scene.grid.length([token.at, *way[1:]]), 1 if scene.grid.exact else 0)
        over = self._limited and round(cells) > self._left
        asides = []
        if self._limited:
            left = show_length(campaign, scene.id, self._left)
            asides.append(f"too far: {left} left" if over else f"of {left}")
        if self.stopped:
            asides.append("a wall: hold Ctrl to pass")
        elif not self._clear:
            asides.append("through a wall")
        # The players' must not tell them where in the dark an enemy goes, or a wall ends.
        ours = campaign.get(Character, token.character_id).side == "party"
        telling = np.array(way[1 : -1 if ours else None]).reshape(-1, 2)
        public = is_seen(campaign, token) and bool(in_view(campaign, scene.id, telling).all())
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
        """Go straight; else round the walls, the shortest way within reach or as the drag went."""
        campaign = self._campaign
        token = self.token
        grid = campaign.sight(token.scene_id).scene.grid
        if (step := self._step(grid.snap(to, token.size))) in self._trail:
            del self._trail[self._trail.index(step) :]  # going back takes that stretch back
        self._trail.append(step)
        self.stops = [each for each in self._chosen if each != self._step(to)]
        self.way, self._clear = way_of(campaign.board(token.scene_id), token, to, (), self.stops)
        if not self._clear and self._reach and not self.stops:
            self.stops = [self._step(each) for each in self._reach.corners_to(to) or ()]
        if not self._clear:
            self.way, self._clear = way_of(
                campaign.board(token.scene_id), token, to, self.trail, self.stops
            )

    def _step(self, point: Point) -> Point:
        return point[0] - self.token.x, point[1] - self.token.y
