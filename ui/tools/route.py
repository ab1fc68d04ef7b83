"""The way of a token that is being dragged, and what the map says of it."""

import numpy as np

from vtt.campaign import Campaign
from vtt.grid import Point
from vtt.operations.move_costs import allowances, cells_left
from vtt.operations.moves import way_of
from vtt.reach import Reach
from vtt.records import Character, Token
from vtt.seen import in_view, is_seen
from vtt.surroundings import show_length
from vtt.view import Mark

_LONGEST_TRAIL = 150


class Route:
    def __init__(self, campaign: Campaign, token: Token, reach: Reach | None) -> None:
        self._campaign, self.token = campaign, token
        self._reach = reach if reach and reach.token.id == token.id else None
        self._limited = allowances(campaign, token)[0] > 0
        self._left = cells_left(campaign, token)
        self._to = token.at
        self._chosen: list[Point] = []
        self._trail: list[Point] = []  # where the drag has been since the last stop
        self.stops: list[Point] = []

    @property
    def trail(self) -> list[Point]:
        return self._trail[:: len(self._trail) // _LONGEST_TRAIL + 1]

    def add_stop(self) -> None:
        if (step := self._step(self._to)) not in self._chosen[-1:] and self._to != self.token.at:
            self._chosen, self._trail = [*self.stops, step], []

    def lead_to(self, to: Point) -> Mark:
        """Straight; else round the walls, by the shortest way within reach or as the drag went."""
        campaign, token, self._to = self._campaign, self.token, to
        scene = campaign.lookout(token.scene_id).scene
        if (step := self._step(scene.grid.snap(to, token.size))) in self._trail:
            del self._trail[self._trail.index(step) :]  # going back takes that stretch back
        self._trail.append(step)
        self.stops = [each for each in self._chosen if each != self._step(to)]
        way, clear = way_of(campaign, token, to, (), self.stops)
        if not clear and self._reach and not self.stops:
            self.stops = [self._step(each) for each in self._reach.corners_to(to) or ()]
        if not clear:
            way, clear = way_of(campaign, token, to, self.trail, self.stops)
        cells = round(scene.grid.length([token.at, *way[1:]]), 1 if scene.grid.exact else 0)
        over = self._limited and round(cells) > self._left
        left = show_length(campaign, scene.id, self._left)
        asides = [f"too far: {left} left" if over else f"of {left}"] * self._limited + [
            "through a wall"
        ] * (not clear)
        # The players' must not tell them where in the dark an enemy goes, or a wall ends.
        ours = campaign.get(Character, token.character_id).side == "party"
        telling = np.array(way[1 : -1 if ours else None]).reshape(-1, 2)
        public = is_seen(campaign, token) and bool(in_view(campaign, scene.id, telling).all())
        label, aside = show_length(campaign, scene.id, cells), " · ".join(asides)
        return Mark(
            "path",
            token.at,
            to,
            public,
            label,
            via=tuple(way[1:-1]),
            aside=aside,
            warns=over or not clear,
        )

    def _step(self, point: Point) -> Point:
        return point[0] - self.token.x, point[1] - self.token.y
