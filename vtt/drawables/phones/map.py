"""What a phone is told of the map. It is sent in pixels from an `Origin`, and holds no secret."""

from dataclasses import dataclass

from vtt.drawables.served import ServedFile
from vtt.drawables.values import MarkKind, Stroke
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box


@dataclass(frozen=True)
class PhoneMap:
    """The players' picture of a scene, as square tiles. Where there is none, it is black."""

    visit: int  # goes up whenever the players are shown another scene
    cell: float
    side: float  # of a tile
    tiles: tuple[tuple[float, float, ServedFile], ...]  # each with its column and row
    box: Box  # around all that shows
    is_stage: bool
    title: str  # of a stage


@dataclass(frozen=True)
class OwnToken:
    """Where the phone's own hero stands."""

    at: Point
    radius: float


@dataclass(frozen=True)
class OwnWay:
    """The way along which the phone's own hero would go, while it is in hand."""

    points: Stroke  # from where it stands
    length: str  # in a fight, with how far it may go; empty until it has been led anywhere


@dataclass(frozen=True)
class PhoneMark:
    """A public mark. A ping has no age, since the page spreads it."""

    kind: MarkKind
    points: Stroke  # a way's line, an area's outline, or the one point of a ping
    is_area: bool
    label: str
    end: Point  # where the label goes
    cells: tuple[Point, ...]  # their middles
    cell: Stroke  # the outline of each
