"""What a campaign holds. Records are immutable; an operation puts new ones in their place."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from rules.actions.cup import Answer, Line
from rules.combat.order import Order
from rules.sheets.sheet import Applied
from vtt.geometry.grid import Grid, Point

Side = Literal["party", "enemy", "neutral"]
Ambient = Literal["day", "dusk", "dark"]
# A curtain stops only sight and a fence only movement. A cut only divides the fog into rooms.
WallKind = Literal["wall", "door", "secret_door", "window", "curtain", "fence", "cut"]
DrawingKind = Literal["pen", "line", "box", "ellipse", "text"]
EnemyHealth = Literal["rules", "word", "bar", "numbers"]
RealDice = Literal["nobody", "heroes", "everyone"]

MAX_WALLS = 200_000  # in a scene
MAX_SIZE = 10  # of a token, in cells


class Record(msgspec.Struct, frozen=True):
    id: int  # unique across the campaign, and never used again


class Favourite(msgspec.Struct, frozen=True):
    name: str
    roll: str


class Settings(Record, frozen=True):
    name: str
    system: str
    system_text: str | None = None  # a game that is not shipped travels with its campaign
    house_rules: dict[str, Any] = {}
    clock: int = 0  # seconds
    real_dice: RealDice = "nobody"
    favourites: tuple[Favourite, ...] = ()
    enemy_health: EnemyHealth = "rules"


class Handout(Record, frozen=True):
    name: str
    picture: str


class Note(Record, frozen=True):
    name: str
    text: str = ""


class Pin(Record, frozen=True):
    """Where on a map a note belongs. The players never see one."""

    scene_id: int
    note_id: int
    x: float
    y: float


class RollTable(Record, frozen=True):
    name: str
    text: str  # as it was typed or pasted
    encounter: bool = False  # all of its rows come at once


class Scene(Record, frozen=True):
    name: str
    width: float  # the picture is stretched to this size
    height: float
    grid: Grid
    fog_step: int  # pixels to one point of fog, fixed for good
    picture: str | None = None
    sight: bool = False
    ambient: Ambient = "day"
    watcher: int | None = None  # the one token whose sight the players have, if not the party's
    folder: str = ""
    pinned: bool = True  # it has a tab

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] < self.width and 0 <= point[1] < self.height


class Wall(Record, frozen=True):
    scene_id: int
    x1: float
    y1: float
    x2: float
    y2: float
    kind: WallKind = "wall"
    open: bool = False
    door_id: int | None = None  # shared by the segments of a door that opens as one
    locked: bool = False

    @property
    def ends(self) -> tuple[Point, Point]:
        return (self.x1, self.y1), (self.x2, self.y2)

    def nearest_to(self, point: Point) -> Point:
        dx, dy = self.x2 - self.x1, self.y2 - self.y1
        share = ((point[0] - self.x1) * dx + (point[1] - self.y1) * dy) / (dx * dx + dy * dy or 1)
        share = min(max(share, 0), 1)
        return self.x1 + share * dx, self.y1 + share * dy


class Light(Record, frozen=True):
    scene_id: int
    x: float
    y: float
    reach: float  # of its dim light
    color: str
    intensity: float = 1  # as its map's file had it
    bright: float = 0
    cone: float = 360  # degrees
    direction: float = 0  # degrees, clockwise from the right
    on: bool = True

    @property
    def at(self) -> Point:
        return self.x, self.y


class Lamp(msgspec.Struct, frozen=True):
    """A light's make. Its ranges are in cells."""

    bright: float
    dim: float
    color: str = "#ffffff"
    cone: float = 360


class Eyes(msgspec.Struct, frozen=True):
    """In cells."""

    reach: float | None = None
    dark: float = 0


class Thing(msgspec.Struct, frozen=True):
    """What makes a token a prop or a marker, and no creature."""

    icon: str
    blocks: bool = False


class Aura(msgspec.Struct, frozen=True):
    cells: float
    color: str
    secret: bool = False


class Drawing(Record, frozen=True):
    scene_id: int
    kind: DrawingKind
    points: tuple[Point, ...]
    color: str
    width: float  # of its line; for text, its height
    public: bool
    text: str = ""


class FogTile(Record, frozen=True):
    scene_id: int
    across: int
    down: int
    states: bytes


class Character(Record, frozen=True):
    """Heroes and monsters are in the library. A copy is one token's own character."""

    name: str
    role: Literal["hero", "monster", "copy"]
    side: Side
    inputs: dict[str, Any] = {}
    conditions: tuple[Applied, ...] = ()
    picture: str | None = None
    eyes: Eyes = Eyes()
    lamp: Lamp | None = None
    alias: str = ""  # what the players call it, if not its name
    met: bool = False  # the players have seen this copy, so its number is settled
    size: float = 1.0  # of its next token
    thing: Thing | None = None
    horde: int | None = None  # shared by those who take their turn together

    @property
    def key(self) -> str:
        return str(self.id)


def usual_side(role: str) -> Side:
    return "party" if role == "hero" else "enemy"


class Token(Record, frozen=True):
    scene_id: int
    character_id: int
    x: float  # its centre
    y: float
    size: float = 1.0
    hidden: bool = False
    facing: float = 0  # degrees, clockwise from the right
    lean: Point = (0.0, 0.0)  # off a wall that it stands on, to the side that it came from
    way: tuple[Point, ...] = ()  # the corners that its last move went round
    pointing: bool = False  # its facing is drawn
    elevation: float = 0  # in the scene's unit
    locked: bool = False
    aura: Aura | None = None

    @property
    def eye(self) -> Point:
        return self.x + self.lean[0], self.y + self.lean[1]

    @property
    def at(self) -> Point:
        return self.x, self.y


class Fight(Record, frozen=True):
    scene_id: int
    turns: Order
    fought: tuple[int, ...] = ()  # also those who have left: the fight's end concerns them too


class ActionCall(msgspec.Struct, frozen=True):
    """Who does what to whom."""

    action: str
    actor: int
    target: int | None = None
    params: dict[str, Any] = {}
    # As the table had it then:
    distance: int = 0
    engaged: int = 0
    others: tuple[int, ...] = ()
    clock: int = 0
    span: float = 1.0
    fighting: bool = False

    @property
    def cast(self) -> tuple[int, ...]:
        """All who take part."""
        targets = () if self.target is None else (self.target,)
        return self.actor, *targets, *self.others


class TrayRoll(msgspec.Struct, frozen=True):
    text: str
    character: int | None = None
    secret: bool = False
    name: str = ""
    # Once it has been rolled:
    total: str = ""
    shown: str = ""  # the total, or "success" or "failure"


class Snapshot(msgspec.Struct, frozen=True):
    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    side: Side


class Replay(msgspec.Struct, frozen=True):
    """All that it takes to play a log entry again with one answer changed."""

    answers: tuple[Answer, ...]
    deed: ActionCall | None = None
    roll: TrayRoll | None = None
    before: dict[int, Snapshot] = {}
    after: dict[int, Snapshot] = {}
    made: tuple[Token, ...] = ()  # what it put on the map
    waited: int = 0  # how far it moved the clock
    secret: bool = False  # it was rolled in secret, or started by a secret condition
    automatic: bool = False  # a turn or a timer started it
    retold: tuple[Line, ...] | None = None  # the players' lines, where a secret had a part in it


class LogEntry(Record, frozen=True):
    time: float  # Unix time
    clock: int
    title: str
    lines: tuple[Line, ...] = ()
    scene_id: int | None = None
    public: bool = False
    replay: Replay | None = None
    undone: bool = False
    corrected: bool = False
    tray: bool = False
    public_title: str = ""
    night: int = 1
    words: str = ""  # all of its text in lower case, to search in
