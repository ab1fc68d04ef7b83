"""What a map window draws. These values hold no link to the campaign, and cannot be changed."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from vtt.geometry.grid import Grid, Point
from vtt.geometry.rasters import TILE, Box, Floats, Levels, Mask, Tile, by_tile

Glow = NDArray[np.uint32]  # premultiplied ARGB
MarkKind = Literal["ruler", "path", "circle", "cone", "line", "box", "ping", "pointer"]
CameraMode = Literal["shown", "map", "follow", "mirror", "held"]
Edge = Literal["bottom", "left", "top", "right"]  # each a quarter turn on
SIDES: tuple[Edge, ...] = get_args(Edge)
CONE = math.atan(0.5)  # to each side: a cone is as wide at its end as it is long
STYLES = (
    *("wall", "door", "secret_door", "window", "curtain", "fence", "cut"),
    *("open door", "open secret_door", "locked door", "locked secret_door"),
)


@dataclass(frozen=True)
class Badge:
    label: str
    icon: str
    rounds: int | None = None
    secret: bool = False


@dataclass(frozen=True)
class CharacterView:
    """A character's appearance."""

    name: str
    side: str
    portrait: bytes | None = field(default=None, repr=False)
    health: float | None = None  # 0 to 1; None draws no bar
    badges: tuple[Badge, ...] = ()
    out: bool = False
    icon: str = ""  # of a thing that is no creature
    note: str = ""  # what is told of its health in words or numbers

    @property
    def caption(self) -> str:
        return ", ".join([self.name, *(badge.label.lower() for badge in self.badges)])


@dataclass(frozen=True)
class TokenDecor:
    """What a token has that its character has not."""

    facing: float | None = None
    height: str = ""
    locked: bool = False
    aura: tuple[float, str, bool] | None = None  # its cells, its colour, and whether it is secret


@dataclass(frozen=True)
class Sketch:
    """A drawing as it is drawn."""

    kind: str
    points: tuple[Point, ...]
    color: str
    width: float
    public: bool
    text: str


@dataclass(frozen=True)
class TokenView:
    """A token as it is drawn."""

    id: int
    at: Point
    size: float
    look: CharacterView
    acting: bool = False
    hidden: bool = False
    hero: bool = False
    trim: TokenDecor = TokenDecor()


@dataclass(frozen=True)
class MapBase:
    width: float
    height: float
    grid: Grid
    picture: str | None


@dataclass(frozen=True, eq=False)
class FogPatch:
    """How much of one tile of the map shows, from 0 to 255, and the colour of the light on it."""

    level: Levels
    glow: Glow | None = None
    _pooled: dict[int, Levels] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.level.flags.writeable = False

    def pooled(self, by: int) -> Levels:
        """The darkest of each square of so many points, a power of two."""
        if by > 1 and by not in self._pooled:
            finer = self.pooled(by // 2)
            rows = np.minimum(finer[::2], finer[1::2])
            self._pooled[by] = np.minimum(rows[:, ::2], rows[:, 1::2])
        return self._pooled.get(by, self.level)

    @cached_property
    def box(self) -> Box | None:
        return _box_of(self.level > 0)

    def differences(self, other: FogPatch) -> Box | None:
        differ = self.level != other.level
        if self.glow is not other.glow:
            own, theirs = (0 if each.glow is None else each.glow for each in (self, other))
            differ |= own != theirs
        return _box_of(differ)

    def looks_like(self, other: FogPatch) -> bool:
        return self.differences(other) is None


def _box_of(mask: Mask) -> Box | None:
    if not len(rows := np.flatnonzero(mask.any(axis=1))):
        return None
    columns = np.flatnonzero(mask.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


@dataclass(frozen=True, eq=False)
class FogMask:
    """Where there is no patch, nothing shows."""

    patches: Mapping[Tile, FogPatch]
    step: int  # pixels to one point of a patch

    @cached_property
    def open_box(self) -> Box | None:
        """Around all that shows."""
        boxes = [self._placed(tile, p.box) for tile, p in self.patches.items() if p.box]
        if not boxes:
            return None
        left, top, right, bottom = zip(*boxes, strict=True)
        return min(left), min(top), max(right), max(bottom)

    def changes_from(self, before: FogMask) -> list[Box]:
        boxes = []
        for tile in self.patches.keys() | before.patches.keys():
            old = before.patches.get(tile)
            new = self.patches.get(tile)
            if old is not new and (either := new or old):
                box = new.differences(old) if old and new else either.box
                boxes += [self._placed(tile, box)] if box else []
        return boxes

    def shows(self, points: Floats) -> Mask:
        found = np.zeros(len(points), bool)
        for tile, chosen, rows, columns in by_tile(points, self.step):
            if patch := self.patches.get(tile):
                found[chosen] = patch.level[rows, columns] > 0
        return found

    def _placed(self, tile: Tile, box: Box) -> Box:
        x = tile[0] * TILE
        y = tile[1] * TILE
        step = self.step
        return (x + box[0]) * step, (y + box[1]) * step, (x + box[2]) * step, (y + box[3]) * step


@dataclass(frozen=True, eq=False)
class Lines:
    """Drawings, and walls: a row of x1, y1, x2, y2 and a place in `STYLES` for each."""

    rows: Floats = field(default_factory=lambda: np.empty((0, 5)))
    sketches: tuple[Sketch, ...] = ()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Lines)
            and np.array_equal(self.rows, other.rows)
            and self.sketches == other.sketches
        )

    def changes_from(self, before: Lines) -> list[Box]:
        """Of the walls."""
        if self.rows.shape == before.rows.shape:
            differ = (self.rows != before.rows).any(axis=1)
            rows = set(map(tuple, np.vstack([self.rows[differ], before.rows[differ]]).tolist()))
        else:
            rows = set(map(tuple, self.rows.tolist())) ^ set(map(tuple, before.rows.tolist()))
        return [(min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d, _ in rows]


@dataclass(frozen=True)
class Glide:
    piece: TokenView
    points: tuple[Point, ...]  # evenly along the stretch that is seen

    def at(self, share: float) -> Point:
        place, rest = divmod(share * (len(self.points) - 1), 1)
        (x, y) = self.points[int(place)]
        (to_x, to_y) = self.points[min(int(place) + 1, len(self.points) - 1)]
        return x + (to_x - x) * rest, y + (to_y - y) * rest


@dataclass(frozen=True)
class Mark:
    """What the GM's hand shows. Only a public one reaches the players."""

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
    # For the GM alone:
    aside: str = ""
    warns: bool = False


@dataclass(frozen=True)
class TurnRow:
    look: CharacterView
    acting: bool
    next: bool
    phases: tuple[int, ...]


@dataclass(frozen=True)
class TurnOrderView:
    round: int
    phase: int  # 0 in a game without them
    rows: tuple[TurnRow, ...]


@dataclass(frozen=True)
class Hero:
    look: CharacterView
    hit_points: str
    resources: tuple[str, ...]


@dataclass(frozen=True)
class PublicRoll:
    time: float = field(compare=False)
    title: str
    lines: tuple[str, ...]
    outcomes: frozenset[int] = frozenset()  # the places of those that say what came of it


@dataclass(frozen=True)
class Exhibit:
    picture: bytes = field(repr=False)
    caption: str = ""
    words: str = ""  # a note's, in place of the picture
    pictures: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # among the words


@dataclass(frozen=True)
class PlayersView:
    """All that the players' window is told. The default is a black screen."""

    ground: MapBase | None = None
    cover: FogMask | None = None
    pieces: tuple[TokenView, ...] = ()
    lines: Lines = field(default_factory=Lines)
    turns: TurnOrderView | None = None
    party: tuple[Hero, ...] = ()
    roll: PublicRoll | None = None
    ask: str = ""
    exhibit: Exhibit | None = None
    interval: Exhibit | None = None


class Shot(msgspec.Struct, frozen=True):
    """Where a camera looks: its centre and its width, in the scene's pixels."""

    x: float
    y: float
    width: float


class PresentationSettings(msgspec.Struct, frozen=True):
    """How the GM has set the players' window."""

    scene_id: int | None = None
    camera: CameraMode = "shown"
    frame: Shot | None = None
    locked: bool = False
    true_scale: bool = False
    figures: bool = False  # real ones stand for the heroes
    sides: dict[str, Edge | None] = {}  # of the table, for each overlay; None is off
    exhibit: int | None = None  # a handout, a note, or a character for its portrait
    words: str = ""  # the note's, as it was when shown: they must not watch it being written
    interval: int | None = None  # a handout

    def side_of(self, overlay: str) -> Edge | None:
        return self.sides.get(overlay, "bottom")
