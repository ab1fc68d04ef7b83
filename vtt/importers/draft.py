"""A map that has been read but is not yet a scene. Positions are in the scene's pixels."""

from dataclasses import dataclass, field

from vtt.grid import Grid, Point
from vtt.pictures import Picture
from vtt.records import WallKind


@dataclass(frozen=True)
class DraftWall:
    a: Point
    b: Point
    kind: WallKind = "wall"
    open: bool = False
    door: int | None = None  # the same for segments that open as one


@dataclass(frozen=True)
class DraftLight:
    at: Point
    reach: float
    color: str
    intensity: float


@dataclass
class Draft:
    name: str
    width: float
    height: float
    grid: Grid
    picture: Picture | None = None
    walls: list[DraftWall] = field(default_factory=list)
    lights: list[DraftLight] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
