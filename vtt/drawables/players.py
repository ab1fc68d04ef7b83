"""The players' view and its overlays. No type that it reaches has a field for a secret."""

import math
from dataclasses import dataclass, field
from typing import Literal

from rules.schema.system import ThemeName
from vtt.drawables.dice import ThrowView
from vtt.drawables.moods import MoodView
from vtt.drawables.values import AreaFill, CharacterView, MarkKind, SceneView, TokenView
from vtt.geometry.grid import Point

Tone = Literal["plain", "success", "failure", "hit", "miss", "critical"]


@dataclass(frozen=True)
class Glide:
    """A token's move, to be animated."""

    piece: TokenView
    points: tuple[Point, ...]  # evenly along the stretch that is seen
    stride: float  # two points that are farther apart have an unseen stretch between them
    waits: int = 0  # steps, for those ahead of it in a file

    @property
    def steps(self) -> int:
        """How long it takes. A step is the time from one point to the next."""
        return self.waits + len(self.points) - 1

    def at(self, step: float) -> Point:
        """Return where the token is after so many steps."""
        place, rest = divmod(min(max(step, self.waits), self.steps) - self.waits, 1)
        x, y = self.points[int(place)]
        to_x, to_y = self.points[min(int(place) + 1, len(self.points) - 1)]
        if math.dist((x, y), (to_x, to_y)) > self.stride:
            return x, y
        return x + (to_x - x) * rest, y + (to_y - y) * rest


@dataclass(frozen=True)
class PlayersMark:
    """What the players are given of a public `Mark`."""

    kind: MarkKind
    start: Point
    end: Point
    label: str
    width: float
    age: float
    via: tuple[Point, ...]
    cells: tuple[Point, ...]
    cell: tuple[Point, ...]
    fill: AreaFill | None = None


@dataclass(frozen=True)
class TurnRow:
    """One character, or one horde, in the turn order."""

    look: CharacterView
    acting: bool
    next: bool
    phases: tuple[int, ...]
    card: str = ""  # its name, in a game that deals them
    heroes: tuple[int, ...] = ()  # the ids of those in it who can have a phone, and are not out


@dataclass(frozen=True)
class TurnOrderView:
    """The turn order, with only those whom the players know of."""

    round: int
    phase: int  # 0 in a game without them
    rows: tuple[TurnRow, ...]


@dataclass(frozen=True)
class Hero:
    """A hero's card in the party overlay."""

    look: CharacterView
    hit_points: str
    resources: tuple[str, ...]
    acting: bool = False


@dataclass(frozen=True)
class SharedNumber:
    """A number of the shared sheet. With a `style` it is drawn as a clock or as boxes too."""

    label: str
    text: str
    style: str = ""
    filled: int = 0
    most: int = 0


@dataclass(frozen=True)
class SharedView:
    """The numbers of a shared sheet that is no secret."""

    name: str
    numbers: tuple[SharedNumber, ...]


@dataclass(frozen=True)
class FateView:
    """How one of an area's victims fared."""

    name: str
    verdict: str = ""
    escapes: bool = False  # the verdict is good for them
    damage: str = ""
    state: str = ""


@dataclass(frozen=True)
class PublicRoll:
    """The latest roll that is announced to the players, or a later change of health."""

    time: float = field(compare=False)
    title: str
    lines: tuple[str, ...]  # all that is said, apart from the dice
    outcomes: frozenset[int] = frozenset()  # the places of the lines that say what came of it
    throws: tuple[ThrowView, ...] = ()
    verdict: str = ""  # what it came to, in a few words
    tone: Tone = "plain"
    fates: tuple[FateView, ...] = ()
    sums_up: bool = False  # it tells of earlier actions, and so waits for their effects


@dataclass(frozen=True)
class Exhibit:
    """A handout, a portrait or a note, put before the players."""

    picture: bytes = field(repr=False)
    caption: str = ""
    words: str = ""  # a note's, in place of the picture
    pictures: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # among the words
    page: int = 0  # of a long note; how many there are depends on the screen


@dataclass(frozen=True)
class Invitation:
    """The address at which the players' devices join, shown as a QR code."""

    address: str
    as_typed: str


@dataclass(frozen=True)
class StageView:
    """What a scene without a map has besides its picture and its pieces."""

    title: str
    cast: tuple[int, ...]  # the pieces that stand before the picture; the rest are in the bar
    speaker: int | None


@dataclass(frozen=True)
class PlayersView(SceneView):
    """All that the players' window is told. The default is a black screen."""

    theme: ThemeName = "plain"  # a key of `ui.render.themes.THEMES`
    stage: StageView | None = None
    mood: MoodView = field(default_factory=MoodView)
    turns: TurnOrderView | None = None
    acting: tuple[int, ...] = ()  # all the pieces whose turn it is; only one wears the ring
    party: tuple[Hero, ...] = ()
    shared: SharedView | None = None
    roll: PublicRoll | None = None
    ask: str = ""  # the roll that is waited for
    exhibit: Exhibit | None = None
    interval: Exhibit | None = None
    invitation: Invitation | None = None
    marks: tuple[PlayersMark, ...] = ()
