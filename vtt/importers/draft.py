"""A map that has been read but is not yet a scene. Positions are in the scene's pixels."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from rules.errors import Refusal
from rules.numbers import plural
from vtt.geometry.grid import Grid, Point
from vtt.geometry.pose import Pose
from vtt.importers.data_errors import explain_data_error
from vtt.importers.sounds import SoundDraft
from vtt.media.cutouts import Art
from vtt.media.pictures import Picture
from vtt.records.moods import Mood
from vtt.records.scenes import MAX_WALLS, Ambient, Drawing, Storey, WallKind

T = TypeVar("T")
Finite = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
NO_PICTURE = "it has no picture, and none lies beside it, so its floor is plain"
_NOUNS = {"secret_door": "secret door", "terrain": "terrain wall", "foliage": "foliage wall"}


@dataclass(frozen=True)
class DraftWall:
    """One straight piece of wall, door or window, from `a` to `b`."""

    a: Point
    b: Point
    kind: WallKind = "wall"
    open: bool = False
    door: int | None = None  # the same for segments that open as one
    locked: bool = False
    see_through: bool = False  # a door that stops no sight
    one_way: bool = False  # it stops only what comes from the left of the way from `a` to `b`


@dataclass(frozen=True)
class DraftLight:
    """A light that is fixed on the map."""

    at: Point
    reach: float
    color: str
    intensity: float
    bright: float | None = None  # half of its reach, unless given
    cone: float = 360
    direction: float = 0
    on: bool = True


@dataclass(frozen=True)
class DraftTrack:
    """A sound file that a map names."""

    file: Path
    name: str  # if the map gives it one
    volume: float  # as a slider's place


@dataclass(frozen=True)
class DraftPlacedSound:
    """A sound that comes from one point of the map."""

    track: DraftTrack
    at: Point
    reach: float
    on: bool
    muffled: bool


@dataclass(frozen=True)
class DraftMusic:
    """A map's music: one track, or a playlist."""

    name: str
    tracks: list[DraftTrack]
    shuffle: bool


@dataclass(frozen=True)
class DraftNote:
    """A note in Markdown, pinned to a place on the map."""

    name: str
    text: str
    at: Point


@dataclass(frozen=True)
class DraftEnd:
    """One end of stairs or the like. The other may be on another map of the same import."""

    name: str  # by which another leads to it
    at: Point
    leads_to: str = ""
    hidden: bool = False
    indoors: bool = False  # the names hold only among the floors of its own building


@dataclass
class Draft:
    """All that an importer found in one map file, with remarks for the GM on what it lost."""

    name: str
    width: float
    height: float
    grid: Grid
    picture: Picture | None = None
    walls: list[DraftWall] = field(default_factory=list)
    lights: list[DraftLight] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    notes: list[DraftNote] = field(default_factory=list)
    tables: dict[str, str] = field(default_factory=dict)  # each roll table's text, by its name
    drawings: list[Drawing] = field(default_factory=list)
    cutouts: list[tuple[Art, Pose]] = field(default_factory=list)  # from the bottom up
    ends: list[DraftEnd] = field(default_factory=list)
    sounds: list[DraftPlacedSound] = field(default_factory=list)
    loops: list[DraftTrack] = field(default_factory=list)
    music: DraftMusic | None = None
    recordings: dict[Path, SoundDraft] = field(default_factory=dict)  # the tracks that will play
    storey: Storey | None = None
    ambient: Ambient = "day"
    mood: Mood | None = None
    sight: bool | None = None  # on if it has walls, unless given
    grid_is_a_find: bool = False  # it was found in the pixels, and is for the GM to confirm
    used: list[Path] = field(default_factory=list)  # the files that went into it

    @property
    def tracks(self) -> list[DraftTrack]:
        """All the sound files that it names."""
        music = self.music.tracks if self.music else []
        return [*music, *self.loops, *(each.track for each in self.sounds)]

    def keep_within_picture(self, walls: list[DraftWall], lights: list[DraftLight]) -> None:
        """Take the walls and lights that reach the picture, and remark on the rest.

        A cropped export carries the geometry of its whole canvas.
        """
        outside = [wall.kind for wall in walls if not self._is_on_picture(wall.a, wall.b)]
        self.walls = [
            wall for wall in walls if wall.a != wall.b and self._is_on_picture(wall.a, wall.b)
        ]
        self.lights = [each for each in lights if self._is_on_picture(each.at, each.at, each.reach)]
        counts = {_NOUNS.get(kind, kind): outside.count(kind) for kind in dict.fromkeys(outside)}
        counts["light"] = len(lights) - len(self.lights)
        self.remark_left_out(counts, "lying outside the picture")

    def remark_left_out(self, counts: dict[str, int], why: str) -> None:
        """Add a remark such as "2 walls, 1 light left out, …", from a count for each noun."""
        if named := [plural(count, noun) for noun, count in counts.items() if count]:
            self.remarks.append(f"{', '.join(named)} left out, {why}")

    def _is_on_picture(self, a: Point, b: Point, margin: float = 1e-6) -> bool:
        """Whether any of the segment is on the picture, by clipping it to each pair of edges."""
        enter = 0.0
        leave = 1.0
        for start, end, size in ((a[0], b[0], self.width), (a[1], b[1], self.height)):
            if start == end:
                if not -margin <= start <= size + margin:
                    return False
                continue
            near, far = sorted((edge - start) / (end - start) for edge in (-margin, size + margin))
            enter = max(enter, near)
            leave = min(leave, far)
        return enter <= leave


def ambient_for(darkness: float) -> Ambient:
    """Return the light of a scene whose darkness is this, from 0 for none to 1."""
    if darkness >= 0.75:
        return "dark"
    if darkness >= 0.35:
        return "dusk"
    return "day"


def validated(document: Any, shape: type[T], whose: str) -> T:
    """Return a map's data in this shape, or refuse it and say where it is wrong."""
    try:
        return msgspec.convert(document, shape, strict=False)
    except msgspec.ValidationError as error:
        problem = explain_data_error(str(error))
    except UnicodeError:
        problem = "some of its text is damaged"
    raise Refusal(f"its data is not as {whose} should be: {problem}")


def check_wall_count(count: int) -> None:
    if count > MAX_WALLS:
        raise Refusal(f"it has over {MAX_WALLS:,} walls")
