"""What a campaign holds. Records are immutable; an operation puts new ones in their place."""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_type_hints

import msgspec

from rules.actions.answers import Answer
from rules.actions.barrier_kinds import Barrier, DoorState
from rules.actions.log_lines import Line
from rules.combat.order import Order, Used
from rules.schema.system import ThemeName
from rules.sheets.sheet import Applied
from vtt.geometry.crop import Crop
from vtt.geometry.grid import Grid, Point

Side = Literal["party", "enemy", "neutral"]
Ambient = Literal["day", "dusk", "dark"]
# A curtain stops only sight and a fence only movement. A cut only divides the fog into rooms.
# One wall of terrain or foliage is seen past, and two are not. Only terrain stops movement.
WallKind = Literal[
    "wall", "door", "secret_door", "window", "curtain", "fence", "cut", "terrain", "foliage"
]
DrawingKind = Literal["pen", "line", "box", "ellipse", "text"]
EnemyHealth = Literal["rules", "word", "bar", "numbers"]
RealDice = Literal["nobody", "heroes", "everyone"]

# The key of a file that is stored in the campaign, such as a picture. A record's own field of this
# type, or of `FileKey | None`, is what keeps the file from being swept away.
FileKey = Annotated[str, msgspec.Meta(title="stored file")]

MAX_WALLS = 200_000  # in a scene
MAX_SIZE = 10  # of a token, in cells


class Record(msgspec.Struct, frozen=True):
    """One thing that a campaign stores, as a row of its kind's table."""

    id: int  # unique across the campaign, and never used again


class OnScene(Record, frozen=True):
    """A record that lies on one scene, and is copied and deleted with it."""

    affects_sight: ClassVar[bool] = True  # a change to it can alter what the players see

    scene_id: int


@cache
def file_fields(kind: type[Record]) -> tuple[str, ...]:
    """Return the names of the fields in which a kind of record holds the key of a stored file."""
    hints = get_type_hints(kind, include_extras=True)
    return tuple(name for name, hint in hints.items() if hint in (FileKey, FileKey | None))


def files_of(record: Record) -> list[str]:
    """Return the keys of the stored files that a record uses."""
    keys = (getattr(record, name) for name in file_fields(type(record)))
    return [key for key in keys if key]


class Favourite(msgspec.Struct, frozen=True):
    """A roll that is saved under a name in the dice tray."""

    name: str
    roll: str


class OwnCondition(msgspec.Struct, frozen=True):
    """A condition that the GM made up, as it was last given."""

    name: str
    icon: str
    public: bool = False


class Settings(Record, frozen=True):
    """What holds for the whole campaign, which has exactly one of these."""

    name: str
    system: str
    system_text: str | None = None  # a game that is not shipped travels with its campaign
    house_rules: dict[str, Any] = {}
    clock: int = 0  # seconds
    real_dice: RealDice = "nobody"
    favourites: tuple[Favourite, ...] = ()
    enemy_health: EnemyHealth = "rules"
    wait: int = 0  # seconds that are still to pass, while the clock has stopped for the GM
    turns_from: int = 0  # when the last fight ended; turns outside a fight count from then
    shared: dict[str, Any] = {}  # what was entered on the campaign's own sheet
    theme: ThemeName | None = None  # of the players' screen, if not the game's own
    own_conditions: tuple[OwnCondition, ...] = ()  # the latest first


class Handout(Record, frozen=True):
    """A picture to show the players."""

    name: str
    picture: FileKey


class Note(Record, frozen=True):
    """A page of the GM's notes, in the markup of `vtt.text.note_markup`."""

    name: str
    text: str = ""
    folder: str = ""  # such as "Places/Harbour"


class Pin(OnScene, frozen=True):
    """The place on a map where a note belongs. The players never see one."""

    affects_sight = False

    note_id: int
    x: float
    y: float


class RollTable(Record, frozen=True):
    """A random table, or a saved encounter."""

    name: str
    text: str  # as it was typed or pasted
    encounter: bool = False  # all of its rows come at once


class Stage(msgspec.Struct, frozen=True):
    """What makes a scene a picture with portraits before it, and no map.

    Its tokens say only who is present: their places mean nothing.
    """

    title: str = ""  # for the players, who are never told a scene's name
    speaker: int | None = None  # a token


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

    @property
    def at(self) -> Point:
        return self.x, self.y


class Lamp(msgspec.Struct, frozen=True):
    """A kind of light, such as a torch that a character carries. Its ranges are in cells."""

    bright: float
    dim: float
    color: str = "#ffffff"
    cone: float = 360


class Eyes(msgspec.Struct, frozen=True):
    """How far a character sees, in cells."""

    reach: float | None = None  # None for no limit
    dark: float = 0  # without any light


class Thing(msgspec.Struct, frozen=True):
    """What makes a token a prop or a marker, and no creature."""

    icon: str
    blocks: bool = False


class Aura(msgspec.Struct, frozen=True):
    """A coloured area that is drawn round a token."""

    cells: float
    color: str
    secret: bool = False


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


class Character(Record, frozen=True):
    """A hero, monster or prop, with the values of its sheet.

    Heroes and monsters are in the library. A copy is one token's own character.
    """

    name: str
    role: Literal["hero", "monster", "copy"]
    side: Side
    inputs: dict[str, Any] = {}  # what was entered on its sheet; totals are derived
    conditions: tuple[Applied, ...] = ()
    picture: FileKey | None = None
    eyes: Eyes = Eyes()
    lamp: Lamp | None = None
    alias: str = ""  # what the players call it, if not its name
    met: bool = False  # the players have seen this copy, so its number is settled
    size: float = 1.0  # of its next token
    thing: Thing | None = None
    horde: int | None = None  # shared by those who take their turn together
    idle_turn: Used | None = None  # outside a fight; its `round` is when that turn began
    original: FileKey | None = None  # the whole portrait, from which `picture` is cut
    crop: Crop | None = None  # where it is cut
    color: str = ""  # of its rim, if one was chosen

    @property
    def whole_picture(self) -> str | None:
        """The key of all that there is of its portrait."""
        return self.original or self.picture


def is_token_copy(record: Record) -> bool:
    """Return whether a record is one token's own character, and so not in the library."""
    return isinstance(record, Character) and record.role == "copy"


def usual_side(role: str) -> Side:
    """Return the side that a new character of that role is on."""
    return "party" if role == "hero" else "enemy"


class Token(OnScene, frozen=True, cache_hash=True):
    """A character's figure on a scene."""

    character_id: int
    x: float  # its centre
    y: float
    size: float = 1.0
    hidden: bool = False
    facing: float = 0  # degrees, clockwise from the right
    lean: Point = (0.0, 0.0)  # its eye's offset from a wall under it, to the side it came from
    way: tuple[Point, ...] = ()  # the corners that its last move went round
    pointing: bool = False  # its facing is drawn
    elevation: float = 0  # in the scene's unit
    locked: bool = False
    aura: Aura | None = None

    @property
    def eye(self) -> Point:
        """The point that it sees from."""
        return self.x + self.lean[0], self.y + self.lean[1]

    @property
    def at(self) -> Point:
        return self.x, self.y


class Fight(OnScene, frozen=True):
    """The fight under way on a scene, with its order of turns."""

    affects_sight = False

    turns: Order
    fought: tuple[int, ...] = ()  # also those who have left: the fight's end concerns them too


class ActionCall(msgspec.Struct, frozen=True):
    """One use of an action: who does what to whom, and in what situation."""

    action: str
    actor: int
    target: int | None = None
    params: dict[str, Any] = {}
    # The situation at the table when it was called:
    distance: int = 0
    engaged: int = 0
    others: tuple[int, ...] = ()
    clock: int = 0
    span: float = 1.0
    fighting: bool = False
    barrier: Barrier = ""
    door: DoorState | None = None
    offsets: dict[int, tuple[int, int]] = {}
    distances: dict[int, int] = {}
    linked: tuple[int, ...] = ()
    spent: dict[int, dict[str, int]] = {}
    cards: dict[int, int] = {}
    in_area: bool = False  # it is one of several, at each who is in an area that was drawn

    @property
    def cast(self) -> tuple[int, ...]:
        """The ids of all who take part."""
        targets = () if self.target is None else (self.target,)
        return self.actor, *targets, *self.others, *self.linked


class TrayRoll(msgspec.Struct, frozen=True):
    """A roll that was typed in the dice tray."""

    text: str
    character: int | None = None
    secret: bool = False
    name: str = ""
    # Once it has been rolled:
    total: str = ""
    shown: str = ""  # the total, or "success" or "failure"


class Snapshot(msgspec.Struct, frozen=True):
    """The part of a character, or of the shared sheet, that an action can change, at one moment."""

    inputs: dict[str, Any]
    conditions: tuple[Applied, ...]
    side: Side


class HealthChange(msgspec.Struct, frozen=True):
    """Harm or healing that the players saw."""

    who: int
    heals: bool
    amount: str = ""  # only if they may know it


class Witnessed(msgspec.Struct, frozen=True):
    """What the players saw of an action, for their screen's effects. It holds no secret."""

    aims: tuple[tuple[int, int], ...] = ()  # who, and at whom; at itself if it has no target
    attack: bool = False
    blast: bool = False  # it struck an area
    verdict: str = ""  # such as "Hit"; none if it could not fail
    success: bool = True
    critical: bool = False
    changes: tuple[HealthChange, ...] = ()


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
    followed_by: tuple[int, ...] = ()  # the entries of the conditions' actions that it set off
    witnessed: Witnessed | None = None


class LogEntry(Record, frozen=True):
    """One entry of the log, in the GM's words and in the players'."""

    time: float  # Unix time
    clock: int  # the game's time, in seconds
    title: str
    lines: tuple[Line, ...] = ()
    scene_id: int | None = None
    public: bool = False
    replay: Replay | None = None
    undone: bool = False
    corrected: bool = False  # a later entry has replaced it
    tray: bool = False  # it is a roll from the dice tray
    public_title: str = ""
    night: int = 1
    words: str = ""  # all of its text in lower case, to search in
