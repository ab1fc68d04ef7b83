"""One drag of the selected tokens: where each would end, and the move that a drop makes."""

import math
from collections.abc import Sequence

from rules.actions.cup import Cup
from ui.features.tools.drag_trail import DragTrail
from vtt.board.marching import March
from vtt.board.reach import Reach
from vtt.campaign.campaign import Campaign
from vtt.drawables.values import Mark
from vtt.geometry.grid import Point
from vtt.operations.moves import walk_ways
from vtt.queries.characters import name_of_tokens
from vtt.records.characters import Token
from vtt.secrecy.known_ground import known_ground
from vtt.text.key_names import native_keys


class GroupDrag:
    """The held token, which the pointer leads, and any who follow it."""

    def __init__(
        self, campaign: Campaign, held: Token, followers: Sequence[Token], reach: Reach | None
    ) -> None:
        self._campaign = campaign
        self._held = held
        self._followers = followers
        self._reach = reach
        self._lifted = False
        self.places: dict[int, Point] = {}  # none, if the held one is back where it began
        self._begin()

    def _begin(self) -> None:
        campaign = self._campaign
        scene_id = self._held.scene_id
        self._board = campaign.board(scene_id)
        self._trail = DragTrail(campaign, self._held, self._reach)
        known = known_ground(campaign, scene_id)
        self._march = March(self._board, self._held, self._followers, known)
        self._asked: tuple[Point, bool] | None = None

    def lead_to(self, to: Point, lifted: bool) -> bool:
        """Follow the pointer, and return whether anything has changed."""
        board = self._campaign.board(self._held.scene_id)
        if board.walls is not self._board.walls:  # a key has opened or shut a door
            self._reach = None
            self._begin()
        if (to, lifted) == self._asked:
            return False
        across, down = to[0] - self._held.x, to[1] - self._held.y
        shifted = ((each.x + across, each.y + down) for each in self._followers)
        if lifted and not all(map(board.scene.holds, shifted)):
            return False
        self._asked = to, lifted
        self._lifted = lifted
        self._trail.lead_to(to, lifted)
        is_back = math.dist(self._trail.end, self._held.at) < 1e-6
        self.places = {} if is_back else self._march.places(self._trail.lead, lifted)
        return True

    def add_stop(self) -> None:
        """Set a waypoint where the held token now is."""
        self._trail.add_stop()

    def mark(self) -> Mark | None:
        """Return the path to draw."""
        return self._trail.mark() if self.places else None

    @property
    def hindrance(self) -> str:
        """What the GM is told, once for the whole group, if a drop would not do as was asked."""
        if self._trail.way_is_unseen:
            return "A wall is in the way. The way round it is unexplored: drag along that to go."
        if self._trail.stopped:
            return native_keys("A wall is in the way. Hold Ctrl to drag through it.")
        left = [each.id for each in self._followers if each.id not in self.places]
        if left and self.places:
            who = name_of_tokens(self._campaign, left)
            return (
                f"{who} found no way to follow. Hold {native_keys('Ctrl')} to drag through walls."
            )
        return ""

    def drop(self, cup: Cup) -> list[str]:
        """Make the move, and return what the rules would object to."""
        walks = [
            each._replace(token=self._campaign.get(Token, each.token.id))  # as it is by now
            for each in self._march.walks(self._trail.lead, self._lifted)
        ]
        name = name_of_tokens(self._campaign, list(self.places))
        with self._campaign.step(f"Move {name}"):
            return walk_ways(self._campaign, walks, cup, self._lifted)
