"""A scene, and what makes up its map: walls, lights, drawings and fog."""

from __future__ import annotations

from typing import Literal

import msgspec

from rules.actions.barrier_kinds import DoorState
from vtt.geometry.grid import Grid, Point
from vtt.records.base import FileKey, OnScene, Record, VideoKey

Ambient = Literal["day", "dusk", "dark"]
# A curtain stops only sight and a fence only movement. A cut only divides the fog into rooms.
# One wall of terrain or foliage is seen past, and two are not. Only terrain stops movement.
WallKind = Literal[
    "wall", "door", "secret_door", "window", "curtain", "fence", "cut", "terrain", "foliage"
]
DrawingKind = Literal["pen", "line", "box", "ellipse", "text"]

MAX_WALLS = 200_000  # in a scene


class Stage(msgspec.Struct, frozen=True):
    """What makes a scene a picture with portraits before it, and no map.

    Its tokens say only who is present: their places mean nothing.
    """

    title: str = ""  # for the players, who are never told a scene's name
    speaker: int | None = None  # a token


class Storey(msgspec.Struct, frozen=True):
    """What makes a scene a floor of a building. All whose `building` is the same are its floors."""

    building: str
    level: int  # higher is farther up, and 0 is the ground


class Scene(Record, frozen=True):
    """A map with its grid and lighting. All places on it are in its pixels."""

    name: str
    width: float  # the picture is stretched to this size
    height: float
    grid: Grid
    fog_step: int  # pixels to one point of fog, fixed for good
    picture: FileKey | None = None
    sight: bool = False
    ambient: Ambient = "day"
    watcher: int | None = None  # the one token whose sight the players have, if not the party's
    folder: str = ""
    pinned: bool = True  # it has a tab
    stage: Stage | None = None
    storey: Storey | None = None
    video: VideoKey | None = None  # of a moving map, whose `picture` is one frame of it
    video_turns: int = 0  # quarters clockwise, by which the scene has been turned since

    def holds(self, point: Point) -> bool:
        """Return whether a point is on the map."""
        return 0 <= point[0] < self.width and 0 <= point[1] < self.height


class Wall(OnScene, frozen=True):
    """One straight segment of a wall, door, window or the like."""

    x1: float
    y1: float
    x2: float
    y2: float
    kind: WallKind = "wall"
    open: bool = False
    door_id: int | None = None  # shared by the segments of a door that opens as one
    locked: bool = False
    barricade: int = 0  # how strongly a door is barred; it opens only at 0
    see_through: bool = False  # a door that stops no sight, such as a gate of bars
    # It stops only what comes from its left, as the map shows it to one who goes from its first
    # end to its second. So swapping the ends flips it.
    one_way: bool = False

    @property
    def ends(self) -> tuple[Point, Point]:
        return (self.x1, self.y1), (self.x2, self.y2)

    @property
    def door_state(self) -> DoorState:
        return DoorState(self.open, self.locked, self.barricade)

    def nearest_to(self, point: Point) -> Point:
        """Return the point of this segment that is nearest to another."""
        dx, dy = self.x2 - self.x1, self.y2 - self.y1
        along = (point[0] - self.x1) * dx + (point[1] - self.y1) * dy
        share = min(max(along / (dx * dx + dy * dy or 1), 0), 1)
        return self.x1 + share * dx, self.y1 + share * dy


class Light(OnScene, frozen=True):
    """A light that stands on the map. Its ranges are in pixels."""

    x: float
    y: float
    reach: float  # of its dim light
    color: str
    intensity: float = 1  # as its map's file had it
    bright: float = 0
    cone: float = 360  # degrees
    direction: float = 0  # degrees, clockwise from the right
    on: bool = True
    flicker: bool | None = None  # None leaves that to its colour and cone

    @property
    def at(self) -> Point:
        return self.x, self.y


class Drawing(OnScene, frozen=True):
    """A stroke, shape or text that the GM has put on the map."""

    affects_sight = False

    kind: DrawingKind
    points: tuple[Point, ...]
    color: str
    width: float  # of its line; for text, its height
    public: bool
    text: str = ""


class FogTile(OnScene, frozen=True):
    """One square of a scene's fog: what is revealed, hidden or explored there."""

    across: int
    down: int
    states: bytes  # packed by `vtt.sight.fog`
