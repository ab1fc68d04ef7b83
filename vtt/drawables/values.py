"""What any map window draws. These values are immutable, and hold no link to the campaign.

The players' view is made of them, so a field that can hold a secret belongs in `gm.py`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from rules.schema.system import ThemeName
from vtt.drawables.fog import FogMask
from vtt.geometry.grid import Grid, Point
from vtt.geometry.pose import Pose, Tier
from vtt.geometry.rasters import Box, Floats

Stroke = tuple[Point, ...]
MarkKind = Literal["ruler", "path", "circle", "cone", "line", "box", "ping", "pointer"]
# The ways that a wall can be drawn. The players get only wall, window, terrain, door and open
# door. The last two are marks, which the GM gets as a second row for the same wall.
STYLES = (
    *("wall", "door", "secret_door", "window", "curtain", "fence", "cut"),
    *("open door", "open secret_door", "locked door", "locked secret_door"),
    *("barred door", "barred secret_door"),
    *("terrain", "foliage", "see-through", "one-way"),
)


@dataclass(frozen=True)
class Badge:
    """A condition's icon on a token."""

    label: str
    icon: str
    rounds: int | None = None


@dataclass(frozen=True)
class CharacterView:
    """A character's appearance."""

    name: str
    side: str
    portrait: bytes | None = field(default=None, repr=False)
    health: float | None = None  # 0 to 1; None draws no bar
    badges: tuple[Badge, ...] = ()
    out: bool = False  # of the fight
    icon: str = ""  # of a thing that is no creature
    note: str = ""  # what is told of its health in words or numbers
    color: str = ""  # its own, as each hero has; without one it wears its side's
    down: bool = False  # one of its badges says that it has fallen, even if its health is not told
    figure: bytes | None = field(default=None, repr=False)  # from above, for its token on a map
    emblem: str = ""  # the icon of an enemy with no portrait, if not the usual one

    @property
    def caption(self) -> str:
        """Its name and conditions, for a tooltip."""
        return ", ".join([self.name, *(badge.label.lower() for badge in self.badges)])


@dataclass(frozen=True)
class AuraView:
    """A coloured circle around a token."""

    cells: float
    color: str


@dataclass(frozen=True)
class TokenDecor:
    """What is drawn on a token apart from its character: facing, height and aura."""

    facing: float | None = None
    height: str = ""
    aura: AuraView | None = None


@dataclass(frozen=True)
class Sketch:
    """A drawing as it is drawn."""

    kind: Literal["pen", "line", "box", "ellipse", "text"]
    points: tuple[Point, ...]
    color: str
    width: float  # of its line; for text, its height
    text: str

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """It leaves out most of the points, of which there may be thousands."""
        return hash((self.points[:1], self.points[-1:], len(self.points), len(self.text)))


@dataclass(frozen=True)
class ZoneView:
    """An area that stays on the map, or as much of it as is seen."""

    color: str
    ground: tuple[Stroke, ...]  # polygons that do not overlap
    rim: tuple[Stroke, ...]  # stretches of its edge
    blocks_sight: bool
    slows: bool


@dataclass(frozen=True)
class TokenView:
    """A token as it is drawn."""

    id: int
    at: Point
    size: float
    look: CharacterView
    acting: bool = False
    hero: bool = False
    trim: TokenDecor = TokenDecor()
    fighting: bool = False  # it is in the turn order


@dataclass(frozen=True)
class PropView:
    """A thing that the players remember, and do not see now."""

    at: Point
    size: float
    look: CharacterView
    facing: float | None


@dataclass(frozen=True)
class CutoutView:
    """A picture that lies on the map, by its key."""

    picture: str
    pose: Pose
    tier: Tier
    gaps: tuple[Box, ...] = ()  # ground on which it is not drawn
    level: int = 255  # how bright a roof is, since the fog does not lie over one


@dataclass(frozen=True)
class VideoView:
    """A moving map's video, by its key, and the quarter turns clockwise that it is shown at."""

    key: str
    turns: int = 0


@dataclass(frozen=True)
class MapBase:
    """A scene's size in pixels, its grid, and the key of its picture."""

    width: float
    height: float
    grid: Grid
    picture: str | None
    curtain: ThemeName | None = None  # of a stage: the theme that stands in for a picture
    video: VideoView | None = None  # the picture is one frame of it


@dataclass(frozen=True, eq=False)
class Lines:
    """Drawings, zones, and walls: a row of x1, y1, x2, y2 and a place in `STYLES` for each."""

    rows: Floats = field(default_factory=lambda: np.empty((0, 5)))
    sketches: tuple[Sketch, ...] = ()
    zones: tuple[ZoneView, ...] = ()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Lines)
            and np.array_equal(self.rows, other.rows)
            and self.sketches == other.sketches
            and self.zones == other.zones
        )

    def changes_from(self, before: Lines) -> list[Box]:
        """Return a box around each wall that has come, gone or changed."""
        if self.rows.shape == before.rows.shape:
            differ = (self.rows != before.rows).any(axis=1)
            rows = set(map(tuple, np.vstack([self.rows[differ], before.rows[differ]]).tolist()))
        else:
            rows = set(map(tuple, self.rows.tolist())) ^ set(map(tuple, before.rows.tolist()))
        return [(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)) for x1, y1, x2, y2, _ in rows]


@dataclass(frozen=True)
class SceneView:
    """A map and the tokens on it, as a window or an export draws them."""

    ground: MapBase | None = None
    cover: FogMask | None = None
    pieces: tuple[TokenView, ...] = ()
    lines: Lines = field(default_factory=Lines)
    cutouts: tuple[CutoutView, ...] = ()  # from the bottom up
    props: tuple[PropView, ...] = ()


@dataclass(frozen=True)
class AreaFill:
    """The ground that a shape covers once walls have cut it, or as much of that as is seen."""

    outline: Stroke = ()
    cells: tuple[Point, ...] = ()  # their middles


@dataclass(frozen=True)
class Mark:
    """A ruler, path, area or ping on the GM's map. Players get a `PlayersMark` instead."""

    kind: MarkKind
    start: Point
    end: Point
    public: bool
    label: str = ""
    width: float = 0  # of a line
    age: float = 0  # of a ping, from 0 to 1
    via: tuple[Point, ...] = ()
    cells: tuple[Point, ...] = ()  # their middles
    cell: tuple[Point, ...] = ()  # the outline of each
    seen_fill: AreaFill | None = None  # of an action's shape; it stands in for `cells`
    # For the GM alone:
    fill: AreaFill | None = None
    aside: str = ""  # more words after the label
    warns: bool = False  # it is drawn in red
